import gzip
import subprocess
import sys

import pytest

from plainly import subwords

WORDS = ["low"] * 5 + ["lowest"] * 2 + ["newer"] * 6 + ["wider"] * 3 + ["new"] * 2
LINES = "\n".join(WORDS) + "\n"


def run(folder, arguments, stdin=""):
    command = [sys.executable, "-c", "from plainly.cli import main; main()", "train", "subwords"]
    return subprocess.run(
        command + arguments.split(), cwd=folder, input=stdin, capture_output=True, text=True
    )


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "words.txt").write_text(LINES)
    rows = "".join(f"{row},{word}\n" for row, word in enumerate(WORDS))
    (tmp_path / "words.csv.gz").write_bytes(gzip.compress(f"id,post\n{rows}".encode()))
    return tmp_path


@pytest.mark.parametrize("source", ["words.txt", "words.csv.gz --column post", "-"])
def test_the_command_learns_what_the_library_does(folder, source):
    done = run(folder, f"{source} -o out.json --merges 8 --end-of-word _", LINES)
    assert done.returncode == 0, done.stderr
    expected = subwords.train(WORDS, merges=8, end_of_word="_")
    assert subwords.load(folder / "out.json").vocab == expected.vocab


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("absent.txt -o out.json", "absent.txt"),
        ("words.txt -o words.txt", "is an input"),
        ("words.txt -o absent/out.json", "no such folder"),
        ("words.txt -o out.json --algorithm lzw", "algorithm must be one of"),
    ],
)
def test_a_failure_is_one_line_and_writes_nothing(folder, arguments, cause):
    done = run(folder, arguments)
    assert (done.returncode, len(done.stderr.splitlines())) == (1, 1)
    assert cause in done.stderr
    assert sorted(path.name for path in folder.iterdir()) == ["words.csv.gz", "words.txt"]
    assert (folder / "words.txt").read_text() == LINES
