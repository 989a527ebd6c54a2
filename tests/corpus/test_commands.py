import json
import signal

import pytest

import plainly
from plainly.cli import main

POSTS = ["c u tmrw, ok?", "see you tomorrow", "See the cars"]


@pytest.fixture
def run(tmp_path, monkeypatch, capfd):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(signal, "signal", lambda *_: None)
    (tmp_path / "posts.txt").write_text("\n".join(POSTS) + "\n")
    rows = "".join(f'{row},"{post}"\n' for row, post in enumerate(POSTS))
    (tmp_path / "posts.csv").write_text(f"id,text\n{rows}")

    def run(arguments):
        with pytest.raises(SystemExit) as ended:
            main(arguments.split())
        return ended.value.code, *capfd.readouterr()

    return run


def test_stats_as_json_are_the_librarys(run, tmp_path):
    expected = json.loads(json.dumps(plainly.stats(POSTS * 2, lang="en").to_dict()))
    assert run("stats -i posts.csv posts.txt --lang en --top 0 -o out.json")[0] == 0
    assert json.loads((tmp_path / "out.json").read_text()) == expected
    _, out, _ = run("stats posts.csv --lang en --top 1 --json")
    assert json.loads(out)["frequencies"] == {"see": 2}


def test_stats_as_a_table(run):
    status, out, _ = run("stats -i posts.txt --lang en --top 1")
    lines = [line.split() for line in out.splitlines()]
    assert status == 0
    assert lines[:4] == [["texts", "3"], ["tokens", "12"], ["words", "10"], ["types", "9"]]
    assert lines[-2:] == [["en:", "3", "texts"], ["see", "(3)"]]


def test_groups_come_from_a_column(run, tmp_path):
    rows = "good,lovely cakes\n" * 40 + "bad,awful queues\n" * 40 + ",no label\n"
    (tmp_path / "rated.csv").write_text(f"label,text\n{rows}")
    _, out, _ = run("stats rated.csv --lang en --by label")
    assert out.endswith("good: 40 texts\n  cakes (40), lovely (40)\n")
    assert "no column 'rating'" in run("report rated.csv --by rating -o out.html")[2]


def test_the_report_is_the_librarys(run, tmp_path):
    pipeline = plainly.Pipeline(["normalize", "stem"], threshold=0.7)
    expected = plainly.report(POSTS, title="Report on posts.csv", lang="en", pipeline=pipeline)
    options = "--lang en --steps normalize,stem --threshold 0.7"
    assert run(f"report -i posts.csv -o report.html {options}")[0] == 0
    assert (tmp_path / "report.html").read_text("utf-8") == expected.to_html()


@pytest.mark.parametrize("command", ["stats", "report"])
@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("-i absent.txt -o out", "absent.txt"),
        ("-i posts.txt -o posts.txt", "is an input"),
        ("-i posts.txt -o absent/out", "no such folder"),
        ("-i posts.csv --column post -o out", "post"),
        ("-i posts.txt --lang xx -o out", "unknown language"),
    ],
)
def test_a_failure_is_one_line_and_writes_nothing(run, tmp_path, command, arguments, cause):
    status, out, error = run(f"{command} {arguments}")
    assert (status, out, len(error.splitlines())) == (1, "", 1)
    assert cause in error
    assert sorted(path.name for path in tmp_path.iterdir()) == ["posts.csv", "posts.txt"]
