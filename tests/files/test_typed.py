"""Parquet and Excel, whose cells have types."""

import datetime
import decimal
import gzip
import json

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import xlsxwriter
from hypothesis import given, settings
from hypothesis import strategies as st

from plainly.errors import InputError
from plainly.files.values import as_json

TYPED = pa.table(
    {
        "id": pa.array([2**63 + 1, None], pa.uint64()),
        "text": pa.array(["=c u", None]).dictionary_encode(),
        "at": pa.array([1_700_000_000_000_000_001, None], pa.timestamp("ns")),
        "price": [decimal.Decimal("1.50"), None],
        "score": [1.0, float("inf")],
        "raw": [b"\xff", None],
        "user": [{"name": 'a"\n', "tags": [1, None]}, None],
        "pairs": pa.array([[("k", 1)], None], pa.map_(pa.string(), pa.int8())),
    },
    metadata={"origin": "a test"},
)


def test_parquet_is_exact(convert, tmp_path):
    pq.write_table(TYPED, tmp_path / "a.parquet")
    packed = gzip.compress((tmp_path / "a.parquet").read_bytes())
    for files in ({"a.parquet": None}, {"a.parquet.gz": packed}):
        result = pq.read_table(convert(files, "out.parquet"))
        assert result["loud"].to_pylist() == ["=C U", None]
        assert result.drop_columns("loud").equals(pq.read_table(tmp_path / "a.parquet"))
        assert result.schema.metadata[b"origin"] == b"a test"


def test_parquet_to_other_formats(convert, tmp_path):
    pq.write_table(TYPED, tmp_path / "a.parquet")
    first, second = map(json.loads, convert.text({"a.parquet": None}, "out.jsonl").splitlines())
    assert first == {
        "id": 2**63 + 1,
        "text": "=c u",
        "at": "2023-11-14 22:13:20.000000001",
        "price": 1.5,
        "score": 1.0,
        "raw": "/w==",
        "user": {"name": 'a"\n', "tags": [1, None]},
        "pairs": [{"key": "k", "value": 1}],
        "loud": "=C U",
    }
    assert set(second.values()) == {None}
    assert convert.text({"a.parquet": None}).splitlines()[2] == ",,,,inf,,,,"
    row = cells(convert({"a.parquet": None}, "out.xlsx"))[1]
    assert row[:3] == [str(2**63 + 1), "=c u", "2023-11-14 22:13:20.000000001"]


def test_parquet_fields_faults_and_no_rows(convert, tmp_path):
    pq.write_table(TYPED, tmp_path / "a.parquet")
    assert convert.text({"a.parquet": None}, "out.txt", column="user.name") == 'A" \n\n'
    with pytest.raises(InputError, match="'id' holds uint64, not text"):
        convert({"a.parquet": None}, column="id")
    with pytest.raises(InputError, match="not a Parquet file"):
        convert({"b.parquet": "id,text\n"})
    pq.write_table(TYPED[:0], tmp_path / "a.parquet")
    result = pq.read_table(convert({"a.parquet": None}, "out.parquet"))
    assert (result.num_rows, result.column_names) == (0, [*TYPED.column_names, "loud"])


RECORD = st.fixed_dictionaries(
    {
        'a "name"': st.none() | st.text(),
        "numbers": st.none() | st.lists(st.floats(allow_nan=False, allow_infinity=False)),
    }
)


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.lists(st.none() | st.lists(st.none() | RECORD, max_size=3), min_size=1, max_size=4))
def test_json_of_a_column_reads_back_the_same(values):
    kind = pa.list_(pa.struct({'a "name"': pa.string(), "numbers": pa.list_(pa.float64())}))
    written = as_json(pa.array([None, *values], kind)[1:]).to_pylist()
    assert repr(list(map(json.loads, written))) == repr(pa.array(values, kind).to_pylist())


def save(path, **sheets):
    book = openpyxl.Workbook()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(path)


def cells(path):
    sheet = openpyxl.load_workbook(path).active
    assert all(cell.data_type != "f" and not cell.hyperlink for row in sheet for cell in row)
    return [list(row) for row in sheet.values]


DAY = datetime.datetime(2024, 1, 2)
SHEET = [
    ["id", "Text ", "day"],
    ["00123", "=hi()", DAY],
    [7, 2024, None],
    [1.5, "http://a.b", True],
]


def test_a_workbook_keeps_its_types_and_runs_nothing(convert, tmp_path):
    save(tmp_path / "a.xlsx", posts=[["My posts"], [], *SHEET[:2], [], *SHEET[2:]])
    answers = ["loud", "=HI()", "2024", "HTTP://A.B"]
    expected = [[*row, answer] for row, answer in zip(SHEET, answers, strict=True)]
    assert cells(convert({"a.xlsx": None}, "out.xlsx", column="text")) == expected
    assert convert.text({"a.xlsx": None}).splitlines()[1] == "00123,'=hi(),2024-01-02,'=HI()"
    assert pq.read_table(convert({"a.xlsx": None}, "out.parquet"))["id"].to_pylist() == [
        "00123",
        "7",
        "1.5",
    ]


def test_a_formula_gives_its_result(convert, tmp_path):
    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_column(0, 0, ["text", "plain"])
        sheet.write_formula(2, 0, '="a"&"b"', value="ab")
        sheet.write_formula(3, 0, "=yay", value="#NAME?")
    assert convert.text({"a.xlsx": None}, "out.txt") == "PLAIN\nAB\n=YAY\n"


def test_any_text_survives_a_workbook(convert):
    texts = ["a\x01b\rc", "<r>&</r>", " pad ", "#N/A", "{=1}", "😂", "1e5"]
    convert({"a.jsonl": "".join(json.dumps({"text": text}) + "\n" for text in texts)}, "b.xlsx")
    result = convert.text({"b.xlsx": None}, "out.jsonl", overwrite=True)
    assert [json.loads(line)["text"] for line in result.splitlines()] == texts


def test_sheets(convert, tmp_path):
    save(tmp_path / "a.xlsx", about=[["made by Ana"]], posts=[["text"], ["hi"]])
    assert convert.text({"a.xlsx": None}, "out.txt") == "HI\n"
    assert "only the sheet 'posts'" in convert.said
    save(tmp_path / "a.xlsx", may=[["text"], ["a"]], june=[["text"], ["b"]])
    assert convert.text({"a.xlsx": None}, "out.txt", sheet="June") == "B\n"
    with pytest.raises(InputError, match="say with --sheet"):
        convert({"a.xlsx": None})


def test_what_a_workbook_cannot_hold_or_is_not_one(convert, tmp_path):
    with pytest.raises(InputError, match="row 2, column 'text' has 40,000 characters"):
        convert({"a.txt": "a" * 40_000}, "out.xlsx")
    assert not (tmp_path / "out.xlsx").exists()
    with pytest.raises(InputError, match=r"not an \.xlsx workbook"):
        convert({"a.xlsx": "id,text\n"})
