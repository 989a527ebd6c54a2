import subprocess
import sys


def run(folder, *arguments):
    command = [sys.executable, "-m", "plainly", *arguments]
    return subprocess.run(command, cwd=folder, capture_output=True, encoding="utf-8")


def test_mine_then_explain(tmp_path):
    (tmp_path / "posts.txt").write_text("see you tomorrow at noon\nsee you tmrw at noon\n" * 20)
    done = run(tmp_path, "train", "dictionary", "posts.txt", "-o", "mined.tsv")
    assert done.returncode == 0, done.stderr
    assert (tmp_path / "mined.tsv").read_text().splitlines()[1].startswith("tmrw\ttomorrow\t0.")
    (tmp_path / "in.csv").write_text("id,text\n1,see you tmrw\n2,\n")
    done = run(tmp_path, "normalize", "--explain", "--replacements", "mined.tsv", "-i", "in.csv")
    assert "1,see you tmrw,see you [tmrw → tomorrow: vowels dropped]\n" in done.stdout, done.stderr


def test_a_bad_setting_is_one_line(tmp_path):
    done = run(tmp_path, "train", "dictionary", "posts.txt", "-o", "out.tsv", "--window", "9")
    assert done.returncode != 0
    assert len(done.stderr.splitlines()) == 1
    assert "window must be 1, 2 or 3" in done.stderr
