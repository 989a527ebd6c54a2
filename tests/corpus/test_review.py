import csv
import io
import json
import signal

import openpyxl
import pyarrow.parquet as pq
import pytest

import plainly
from plainly import InputError
from plainly.cli import main
from plainly.training.normalization.marks import (
    Mark,
    is_review_table,
    language_of_marks,
    marks_in,
    read_marks,
)

POSTS = [
    "=1+1 see you tmrw at the office, mail ann@example.org",
    "we meet tmrw\nwith the zorblax team",
    "ask the zorblax team, or call +1 202 555 0143 pls",
    "no voy a la fiesta xq tengo mucho trabajo",
]


@pytest.fixture
def run(tmp_path, monkeypatch, capfd):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(signal, "signal", lambda *_: None)
    with (tmp_path / "posts.csv").open("w", newline="") as file:
        csv.writer(file).writerows([("id", "text"), *enumerate(POSTS)])

    def run(arguments):
        with pytest.raises(SystemExit) as ended:
            main(arguments.split())
        return ended.value.code, *capfd.readouterr()

    return run


def by_word(table):
    return {row["original"]: row for row in table.to_pylist()}


def test_a_row_for_each_distinct_edit_and_then_the_unknown_words():
    rows = by_word(plainly.review([*POSTS, None]))
    assert set(rows) == {"tmrw", "pls", "xq", "zorblax"}
    assert [rows["tmrw"][it] for it in ("replacement", "count", "lang")] == ["tomorrow", 2, "en"]
    assert rows["xq"]["lang"] == "es"
    assert list(rows.values())[-1] == dict.fromkeys(rows["xq"]) | {
        "original": "zorblax",
        "context": "we meet tmrw with the [[zorblax]] team",
        "lang": "en",
        "count": 2,
        "reason": "unknown word",
    }


def test_edits_are_ranked_by_their_expected_mistakes():
    posts = ["c u tmrw"] * 5 + ["ur rite, thx", "wat r u doing 2nite", "pls cum ovr"]
    expected = {}
    for edit in (edit for doc in plainly.analyze(posts, lang="en") for edit in doc.edits):
        pair = edit.original, edit.replacement
        expected[pair] = expected.get(pair, 0) + 1 - edit.confidence
    rows = plainly.review(iter(posts), lang="en", top=4).to_pylist()
    found = [expected[row["original"], row["replacement"]] for row in rows if row["replacement"]]
    assert found == pytest.approx(sorted(expected.values(), reverse=True)[:4], abs=1e-4)


def test_contexts_are_masked_unless_that_is_refused():
    masked, plain = (str(plainly.review(POSTS, mask=it).to_pylist()) for it in (True, False))
    for detail in ("ann@example.org", "555 0143"):
        assert detail in plain
        assert detail not in masked


def test_a_guest_word_has_the_language_of_the_normalizer_that_changes_it():
    rows = by_word(plainly.review(["mujhe nhi pata yaar kya karna hai, call me tomorrow plz okay"]))
    assert (rows["nhi"]["lang"], rows["plz"]["lang"]) == ("hi-Latn", "en")


def test_threads_and_chunks_change_nothing():
    posts = POSTS * 1500
    table = plainly.review(posts, threads=2)
    assert table.equals(plainly.review(iter(posts[:4] + posts[4:][::-1]), threads=1))
    assert by_word(table)["zorblax"]["count"] == 3000


def test_no_texts_and_bad_arguments():
    assert plainly.review([]).column_names == plainly.review(["", "fine"]).column_names
    with pytest.raises(InputError, match="top"):
        plainly.review(POSTS, top=-1)


def test_the_command_writes_the_librarys_table(run, tmp_path):
    expected = plainly.review(POSTS)
    for ending in ("parquet", "json", "xlsx"):
        assert run(f"review -i posts.csv -o out.{ending}")[0] == 0
    assert pq.read_table(tmp_path / "out.parquet").to_pylist() == expected.to_pylist()
    assert json.loads((tmp_path / "out.json").read_text()) == expected.to_pylist()
    head, *rows = openpyxl.load_workbook(tmp_path / "out.xlsx").active.values
    assert [dict(zip(head, row, strict=True)) for row in rows] == expected.to_pylist()
    _, out, notes = run("review posts.csv")
    contexts = {row["original"]: row["context"] for row in csv.DictReader(io.StringIO(out))}
    assert contexts["tmrw"] == "'=1+1 see you [[tmrw]] at the office, mail <email>"
    assert "apostrophe" in notes
    assert "not .txt" in run("review posts.csv -o out.txt")[2]


def test_the_command_takes_pipeline_options_and_may_find_nothing(run, tmp_path):
    (tmp_path / "keep.txt").write_text("tmrw\nzorblax\npls\nxq\n")
    assert run("review posts.csv --keep keep.txt --to json")[1] == "[]\n"


def test_marks_are_not_overwritten(run, tmp_path):
    path = tmp_path / "review.csv"
    for _ in range(2):
        assert run("review posts.csv -o review.csv")[0] == 0
    path.write_text(marked := path.read_text().replace("tomorrow,,", "tomorrow,right,"))
    assert "has marked rows" in run("review posts.csv -o review.csv")[2]
    assert path.read_text() == marked


HEADER = ["original", "replacement", "verdict", "should_be", "context", "lang", "count"]
ROWS = [
    ["tmrw", "tomorrow", "Right ", "", "'=1+1 see you [[tmrw]] at the offi…", "en", 2],
    ["wat", "what", "wrong", "", '…ent to angkor [[wat]], "the" temple; wow', "en", 1],
    ["thx", "thanks", "", "", "[[thx]] a lot", "en", 1],
    ["rite", "write", "", "right", "'tis [ [[rite]]] now", "en", 1],
    ["02-Mar", "", "", "to three", "one [[2-3]]", "", 1],
    ["vc", "você", "yes", "", "acho que [[vc]] vai", "pt", 1],
    ["pt", "", "", "patient", "", "en", ""],
]
MARKS = [
    Mark("=1+1 see you ", "tmrw", " at the", "tomorrow", "en"),
    Mark("to angkor ", "wat", ', "the" temple; wow', "wat", "en"),
    Mark("'tis [ ", "rite", "] now", "right", "en"),
    Mark("one ", "2-3", "", "to three", ""),
    Mark("acho que ", "vc", " vai", "você", "pt"),
    Mark("", "pt", "", "patient", "en"),
]


def saved(path, rows, delimiter=",", encoding="utf-8"):
    with path.open("w", newline="", encoding=encoding) as file:
        csv.writer(file, delimiter=delimiter).writerows(rows)
    return path


@pytest.mark.parametrize(
    ("name", "delimiter", "encoding"),
    [
        ("a.csv", ",", "utf-8-sig"),
        ("a.csv", ";", "cp1252"),
        ("a.tsv", "\t", "utf-8"),
        ("a.txt", "\t", "utf-16"),
    ],
)
def test_marks_are_read_as_spreadsheets_save_them(tmp_path, name, delimiter, encoding):
    path = saved(tmp_path / name, [HEADER, *ROWS, [""] * 7], delimiter, encoding)
    assert is_review_table(path)
    assert read_marks(path) == MARKS


def test_marks_are_read_from_a_workbook_with_moved_columns(tmp_path):
    book = openpyxl.Workbook()
    for row in [HEADER, *ROWS, ["u", "you", False, None, "a [[u]] bend", "en", 1]]:
        book.active.append(["note", *(cell if cell != "" else None for cell in row[::-1])])
    book.save(tmp_path / "a.xlsx")
    assert read_marks(tmp_path / "a.xlsx") == [*MARKS, Mark("a ", "u", " bend", "u", "en")]


def test_pairs_are_no_review_table_whatever_their_name(tmp_path):
    for name in ("a.norm", "a.tsv", "a.csv", "a"):
        (tmp_path / name).write_text("verdict\tverdict\ncontext\tcontext\n")
        assert not is_review_table(tmp_path / name)


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        (["u", "you", "", "", "c [[u]]"], "no marked row"),
        (["u", "you", "your", "", "c [[u]]"], "row of 'u': the verdict is 'your'"),
        (["u", "you", "right", "your", "c [[u]]"], "marked right, but"),
        (["zorb", "", "wrong", "", "a [[zorb]]"], "write its form"),
        (["moze", "mo?e", "right", "", "[[moze]] tak"], "lost in saving"),
    ],
)
def test_unclear_marks_are_refused(tmp_path, row, cause):
    with pytest.raises(InputError, match=cause):
        read_marks(saved(tmp_path / "a.csv", [HEADER, [*row, "en", 1]]))


def test_marks_are_divided_by_language():
    with pytest.raises(InputError, match=r"several languages: en \(4\), pt \(1\).*--lang"):
        language_of_marks(MARKS)
    assert [mark.written for mark in marks_in(MARKS, "pt")] == ["2-3", "vc"]
    with pytest.raises(InputError, match="no marked row is in de"):
        marks_in(MARKS[:3], "de")
