import gzip
import lzma
import os
import stat
import sys

import pyarrow as pa
import pytest

import plainly
from plainly.errors import InputError
from plainly.extras import MissingExtraError
from plainly.files.job import Job
from plainly.files.reading import read_texts


@pytest.mark.parametrize(
    ("content", "lines"),
    [
        ("a\n\n b \n", ["A", "", " B "]),
        ("a\r\nb", ["A", "B"]),
        ("a\rb\r", ["A", "B"]),
        ("a\rb\n", ["A", "B"]),
        ("a\rb\r\n", ["A", "B"]),
        ("a\rb\x0b\u2028c\nd\n", ["A\rB\x0b\u2028C", "D"]),
        ("=a()\n", ["=A()"]),
        ("", []),
    ],
)
def test_a_line_out_for_each_line_in(convert, content, lines):
    assert convert.text({"a.txt": content}, "out.txt") == "".join(f"{line}\n" for line in lines)


def test_batches_stay_in_order(convert, small_blocks):
    content = "".join(f"é{number}\r\n" for number in range(3000))
    assert convert.text({"a.txt": content}, "out.txt") == content.upper().replace("\r", "")


def test_several_files_are_lined_up_by_name(convert):
    files = {
        "a.csv": "id,text\n1,a\n",
        "b.tsv": "Text \tID\tmore\nb\t2\tx\n",
        "c.jsonl": '{"text": "c"}\n',
    }
    assert convert.text(files) == "id,text,more,loud\n1,a,,A\n2,b,x,B\n,c,,C\n"


def test_a_folder_gets_a_file_for_each(convert, tmp_path):
    (tmp_path / "done").mkdir()
    done = convert({"a.txt.gz": gzip.compress(b"a\n"), "b.csv": "text\nb\n"}, "done")
    assert gzip.decompress((done / "a.txt.gz").read_bytes()) == b"A\n"
    assert (done / "b.csv").read_text() == "text,loud\nb,B\n"


def test_a_column_is_replaced_only_when_asked(convert):
    files = {"a.csv": "loud,text\nold,a\n"}
    assert convert.text(files, prefix="new_") == "loud,text,new_loud\nold,a,A\n"
    assert convert.text(files, overwrite=True) == "loud,text\nA,a\n"


def test_the_input_is_replaced_only_when_asked(convert, tmp_path):
    path = tmp_path / "a.txt"
    path.write_text("a\n")
    path.chmod(0o600)
    (tmp_path / "link.txt").symlink_to(path)
    for output in ("a.txt", "link.txt", "."):
        with pytest.raises(InputError, match="is an input"):
            convert({"a.txt": None}, output)
    convert({"a.txt": None}, "link.txt", overwrite=True)
    assert (path.read_text(), stat.S_IMODE(path.stat().st_mode)) == ("A\n", 0o600)


def test_a_failure_keeps_the_earlier_output(convert, tmp_path, small_blocks):
    (tmp_path / "out.csv").write_text("earlier")
    with pytest.raises(InputError, match="row 502"):
        convert({"a.csv": "id,text\n" + "1,a\n" * 500 + "2\n"})
    assert (tmp_path / "out.csv").read_text() == "earlier"
    assert len(list(tmp_path.iterdir())) == 2


def test_a_named_pipe_is_written_to_and_not_replaced(convert, tmp_path):
    os.mkfifo(tmp_path / "pipe")
    reader = os.open(tmp_path / "pipe", os.O_RDONLY | os.O_NONBLOCK)
    convert({"a.txt": "a\n"}, "pipe")
    assert os.read(reader, 10) == b"A\n"
    os.close(reader)


@pytest.mark.parametrize(
    ("files", "output", "options", "message"),
    [
        ({"a.csv": None}, "out.csv", {}, "no such file"),
        ({"a.txt": "a"}, "no/out.csv", {}, "no such folder"),
        ({"a.doc": "a"}, "out.csv", {}, r"unknown ending \.doc.*--format"),
        ({"a.txt": "a"}, "out.xls", {}, r"unknown ending \.xls.*--to"),
        ({"a.txt": "a"}, "out.conllu", {}, "only `plainly analyze`"),
        ({"a.txt": "a"}, "out.csv", {"column": "body"}, "plain text has no columns"),
        ({"a.txt.gz": "not gzip"}, "out.csv", {}, "cannot be decompressed"),
        ({"a.txt.xz": lzma.compress(b"a\n" * 99)[:-9]}, "out.csv", {}, "cannot be decompressed"),
    ],
)
def test_a_fault_is_named(convert, files, output, options, message):
    with pytest.raises(InputError, match=message):
        convert(files, output, **options)


def test_a_missing_package_names_its_extra(convert, monkeypatch):
    monkeypatch.delitem(sys.modules, "plainly.files.excel", raising=False)
    monkeypatch.setitem(sys.modules, "openpyxl", None)
    with pytest.raises(MissingExtraError, match=r"openpyxl is not installed.*plainly\[xlsx\]"):
        convert({"a.txt": "a"}, "out.xlsx")


def test_read_texts(tmp_path):
    (tmp_path / "a.csv").write_text("id;text\n1;c u\n")
    assert list(read_texts(tmp_path / "a.csv")) == [["c u"]]


@pytest.mark.parametrize("name", ["a.txt", "a.csv", "a.jsonl"])
def test_an_endless_line_is_refused_before_it_is_read_whole(
    convert, small_blocks, monkeypatch, name
):
    monkeypatch.setattr("plainly.files.decoding.LONGEST_LINE", 1000)
    with pytest.raises(InputError, match="a line has over 1,000 characters"):
        convert({name: b"a" * 100_000 + b"\xff\xfe"}, encoding="utf-8")


def test_a_refused_text_is_placed_in_its_file(tmp_path, small_blocks, monkeypatch):
    monkeypatch.setattr("plainly.engine.texts.MAX_CHARACTERS", 100)
    (tmp_path / "a.txt").write_text("abc\n" * 130 + "a" * 101 + "\n")
    job = Job(lambda texts: {"lang": plainly.detect(texts)})
    with pytest.raises(InputError, match=r"a\.txt: after 128 texts, the text at index 2 has 101"):
        job.run([tmp_path / "a.txt"], tmp_path / "b.txt")


def test_a_long_file_of_carriage_returns_that_ends_in_a_line_feed(convert, small_blocks):
    assert convert.text({"a.txt": "a b\r" * 500 + "c\n"}, "out.txt") == "A B\n" * 500 + "C\n"


def test_zstandard(convert):
    frames = [pa.compress(part, "zstd", asbytes=True) for part in (b"text\na\n", b"b\n")]
    output = convert({"a.csv.zst": b"".join(frames)}, "out.csv.zst")
    assert pa.input_stream(output).read() == b"text,loud\na,A\nb,B\n"
    with pytest.raises(InputError, match="cannot be decompressed"):
        convert({"a.csv.zst": frames[0][:-3]})


@pytest.mark.parametrize("output", ["out.csv", "out.jsonl", "out.json", "out.parquet", "out.xlsx"])
@pytest.mark.parametrize(
    "files",
    [
        {"a.csv": "id,user,text\n7,ana,secret\n"},
        {"a.jsonl": '{"id": 7, "user": "ana", "post": {"text": "secret"}}\n'},
    ],
)
def test_columns_can_be_left_out(convert, files, output):
    written = convert(files, output, drop_text=True, drop=("User",))
    assert convert.text({written.name: None}, "back.csv", "new_", column="loud") == (
        "id,loud,new_loud\n7,SECRET,SECRET\n"
    )
    with pytest.raises(InputError, match="--drop: there is no column 'usr'"):
        convert(files, output, drop=("usr",))


@pytest.mark.parametrize(
    ("name", "content", "column"),
    [
        ("a.csv", "text,code\na,pt\nb,\n", "code"),
        ("a.jsonl", '{"text": "a", "m": {"code": "pt"}}\n{"text": "b"}\n', "m.code"),
    ],
)
def test_a_column_of_language_codes(tmp_path, name, content, column):
    (tmp_path / name).write_text(content)
    job = Job(lambda texts, lang=(): {"given": pa.array(lang, pa.string())}, lang_column=column)
    job.run([tmp_path / name], tmp_path / "out.txt")
    assert (tmp_path / "out.txt").read_text() == "pt\n\n"
