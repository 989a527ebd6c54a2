"""Parquet and Excel, whose cells have types."""

import datetime
import decimal
import gzip
import json

import openpyxl
import pandas as pd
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


def test_timestamps_from_spark_keep_their_years_and_others_their_nanoseconds(convert, tmp_path):
    days = [datetime.datetime(9999, 12, 31), datetime.datetime(1, 1, 2)]
    far = pa.table({"text": ["a", "b"], "at": days, "inner": [{"at": [day]} for day in days]})
    for table in (far, TYPED.select(["text", "at"])):
        options = {"use_deprecated_int96_timestamps": True, "store_schema": False}
        pq.write_table(table, tmp_path / "a.parquet", **options)
        result = pq.read_table(convert({"a.parquet": None}, "out.parquet"))
        assert result.drop_columns(["text", "loud"]).equals(table.drop_columns("text"))


def test_sparks_own_list_of_columns_does_not_hide_the_new_one(convert, tmp_path):
    stale = {"org.apache.spark.sql.parquet.row.metadata": "{}", "origin": "a test"}
    pq.write_table(TYPED.replace_schema_metadata(stale), tmp_path / "a.parquet")
    assert pq.read_schema(convert({"a.parquet": None}, "out.parquet")).metadata == {
        b"origin": b"a test"
    }


def test_pandas_reads_long_ids_back_whole(convert, tmp_path):
    def read_back(*names, **options):
        return pd.read_parquet(convert(dict.fromkeys(names), "out.parquet", **options))

    ids = [2**62 + 1, pd.NA]
    frame = pd.DataFrame({"id": pd.array(ids, "Int64"), "text": ["a", "b"]}, ["x", "y"])
    frame.to_parquet(tmp_path / "a.parquet")
    frame.assign(loud=pd.array(ids, "Int64")).to_parquet(tmp_path / "b.parquet")
    (tmp_path / "c.jsonl").write_text(f'{{"id": {ids[0]}, "text": "a"}}\n{{"text": "b"}}\n')
    both = read_back("a.parquet", "b.parquet", overwrite=True)
    assert (both.id.tolist(), both.loud.tolist()) == (ids * 2, ["A", "B"] * 2)
    assert both.index.tolist() == ["x", "y"] * 2
    assert read_back("b.parquet", overwrite=True).id.tolist() == ids
    assert read_back("c.jsonl", "a.parquet").id.tolist() == ids * 2


def test_repeated_names_stay_apart_in_parquet(convert):
    frame = pd.read_parquet(convert({"a.csv": "n,n,text\n1,2,a\n"}, "out.parquet"))
    assert frame.to_dict("records") == [{"n": "1", "n_2": "2", "text": "a", "loud": "A"}]


def test_a_parquet_folder_has_its_partition_columns(convert, tmp_path):
    table = pa.table(
        {"text": ["a", "b", "c"], "year": [2023, 2024, None], "code": ["007", "x/y", "007"]}
    )
    pq.write_to_dataset(table, tmp_path / "posts", partition_cols=["year", "code"])
    (tmp_path / "posts" / "_SUCCESS").touch()
    result = pq.read_table(convert({"posts": None}, "out.parquet"))
    assert result.equals(table.append_column("loud", [["A", "B", "C"]]))
    with pytest.raises(InputError, match="a part of the input"):
        convert({"posts": None}, "posts/out.parquet")
    (tmp_path / "posts" / "_delta_log").mkdir()
    with pytest.raises(InputError, match="deleted rows"):
        convert({"posts": None})


@pytest.mark.parametrize("lost", ["2 sheets", "formulas", "links", "comments", "text boxes"])
def test_a_workbook_is_not_replaced_at_a_loss(convert, tmp_path, lost):
    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_column(0, 0, ["text", "hi"])
        {
            "2 sheets": book.add_worksheet,
            "formulas": lambda: sheet.write_formula(2, 0, "=A2", value="hi"),
            "links": lambda: sheet.write_url(2, 0, "https://example.org", string="hi"),
            "comments": lambda: sheet.write_comment(1, 0, "look"),
            "text boxes": lambda: sheet.insert_textbox(1, 2, "look"),
        }[lost]()
    before = (tmp_path / "a.xlsx").read_bytes()
    for files in ({"b.txt": "a"}, {"a.xlsx": None}):
        with pytest.raises(InputError, match=f"has {lost}, which would be lost"):
            convert(files, "a.xlsx", overwrite=True)
    assert (tmp_path / "a.xlsx").read_bytes() == before


def test_a_sheet_keeps_its_name_and_its_empty_texts(convert, tmp_path):
    convert({"a.txt": "a"}, "a.xlsx")
    book = openpyxl.load_workbook(tmp_path / "a.xlsx")
    book.active.title, book.active["A4"] = "June", "b"
    book.active.delete_cols(2)
    book.save(tmp_path / "a.xlsx")
    output = convert({"a.xlsx": None}, "a.xlsx", overwrite=True)
    assert openpyxl.load_workbook(output).sheetnames == ["June"]
    assert cells(output) == [["text", "loud"], ["a", "A"], [None, None], ["b", "B"]]


def test_a_cell_holds_so_many_utf16_units(convert):
    assert cells(convert({"a.txt": "😂" * 16_383}, "out.xlsx"))[1][0] == "😂" * 16_383
    with pytest.raises(InputError, match="has 40,000 characters"):
        convert({"a.txt": "😂" * 20_000}, "out.xlsx")


def test_decimals_and_early_dates_in_a_workbook(convert, tmp_path):
    long = "1234567890123456.78"
    table = {
        "text": ["a", "b"],
        "price": [decimal.Decimal("19.90"), decimal.Decimal(long)],
        "day": [datetime.date(1850, 6, 1), DAY.date()],
        "at": [datetime.datetime(1900, 1, 1, 12), DAY],
    }
    pq.write_table(pa.table(table), tmp_path / "a.parquet")
    assert cells(convert({"a.parquet": None}, "out.xlsx"))[1:] == [
        ["a", 19.9, "1850-06-01", "1900-01-01 12:00:00", "A"],
        ["b", long, DAY, DAY, "B"],
    ]


@pytest.mark.parametrize("unit", ["s", "ms", "us", "ns"])
def test_a_duration_as_text_has_its_unit(convert, tmp_path, unit):
    table = pa.table({"text": ["a", "b"], "took": pa.array([-90, None], pa.duration(unit))})
    pq.write_table(table, tmp_path / "a.parquet")
    assert convert.text({"a.parquet": None}) == f"text,took,loud\na,-90 {unit},A\nb,,B\n"
    lines = convert.text({"a.parquet": None}, "out.jsonl")
    assert f'"took": "-90 {unit}"' in lines
    assert '"took": null' in lines
