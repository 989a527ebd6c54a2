import json

import pandas as pd
import pyarrow.parquet as pq
import pytest

from plainly.errors import InputError


def test_a_row_keeps_its_very_characters(convert):
    lines = [
        '{"id":1234567890123456789012,"x":1.10,"y":NaN,"text":"=caf\\u00e9 \u2028"}',
        '{ "text" : "cut \\ud83d", "n": {"a": [1e2]} }',
        '{"text":null}',
        "{}",
    ]
    assert convert.text({"a.jsonl": "\r\n\n".join(lines)}, "out.jsonl").split("\n") == [
        lines[0][:-1] + ', "loud": "=CAFÉ \u2028"}',
        lines[1][:-2] + ', "loud": "CUT \\ud83d"}',
        '{"text":null, "loud": null}',
        '{"loud": null}',
        "",
    ]
    assert "3 blank lines" in convert.said


@pytest.mark.parametrize("column", [None, "post.text", "Post.Text"])
def test_a_nested_field(convert, column):
    rows = '{"by": "ana", "post": {"text": "c u"}}\n{"by": "bo", "post": null}\n'
    result = convert.text({"a.jsonl": rows}, "out.jsonl", column=column)
    assert [json.loads(line)["loud"] for line in result.splitlines()] == ["C U", None]


def test_a_field_is_replaced_only_when_asked(convert):
    files = {"a.jsonl": '{"text": "a"}\n{ "loud" : {"x": "}"} ,"n":1.10,"text":"b"}\n'}
    with pytest.raises(InputError, match="'loud' already"):
        convert(files, "out.jsonl")
    result = convert.text(files, "out.jsonl", overwrite=True)
    assert result.splitlines()[1] == '{"n":1.10, "text":"b", "loud": "B"}'


def test_keys_that_come_late_get_columns(convert, small_blocks):
    rows = [{"id": 2**62 + 1, "text": "a", "mixed": 1}] * 30
    rows += [{"text": "b", "mixed": "x", "tags": ["é"], "user": {"n": 1}, "ok": True}]
    files = {"a.jsonl": "".join(json.dumps(row) + "\n" for row in rows)}
    lines = convert.text(files).splitlines()
    assert lines[:2] == ["id,text,mixed,tags,user,ok,loud", f"{2**62 + 1},a,1,,,,A"]
    assert lines[-1] == ',b,x,"[""é""]","{""n"": 1}",true,B'
    table = pq.read_table(convert(files, "out.parquet")).to_pylist()
    assert (table[0]["id"], table[0]["mixed"]) == (2**62 + 1, "1")
    assert table[-1] == rows[-1] | {"id": None, "loud": "B"}


def test_repeated_names_of_a_table_stay_apart(convert):
    result = convert.text({"a.csv": "n,n,n_2,text\n001,2,3,=a\n"}, "out.jsonl")
    assert json.loads(result) == {"n": "001", "n_3": "2", "n_2": "3", "text": "=a", "loud": "=A"}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('{"text": "a"}\n\n{"text": "b\n', "line 3: not a JSON object on one line"),
        ('{"text": "a"}\n{"text": 5}\n', "line 2: text is not text: 5"),
        ('{"text": "a"}\n"b"\n', "line 2: not a JSON object"),
        ('{"text": "a"},\n', "line 1: more follows"),
        ('[{"text": "a"}, {"text": "b', "row 2 is not JSON"),
        ('[{"text": "a"} {"text": "b"}]', "a comma or ] must follow row 1"),
        ('[{"text": "a"}', "a comma or ] must follow row 1"),
        ('[{"text": "a"}, 5]', "row 2: not a JSON object"),
        ('{"status": "all fine", "data": [{"text": "a"}]}', "seems to hold the whole table"),
        ('{"id": [1, 2], "text": ["a", "b"]}', "seems to hold the whole table"),
        ('{"text": "a"}\n' + '{"a":' * 100_000, "line 2: .* too large"),
    ],
    ids=range(11),
)
def test_a_fault_is_named(convert, content, message):
    with pytest.raises(InputError, match=message):
        convert({"a.jsonl": content}, "out.jsonl")


def test_bad_rows_can_be_skipped_by_name(convert):
    content = '{"text": 1}\n{"text": "a"}\nnope\n'
    result = convert.text({"a.jsonl": content}, "out.jsonl", skip_bad_rows=True)
    assert result == '{"text": "a", "loud": "A"}\n'
    assert "line 1" in convert.said
    assert "line 3" in convert.said


@pytest.mark.parametrize("indent", [None, 2])
def test_an_array_of_objects(convert, small_blocks, indent):
    rows = [{"id": number, "text": 'é],\n"' * number, "more": [{"a": 1}]} for number in range(90)]
    files = {"a.json": json.dumps(rows, indent=indent, ensure_ascii=False)}
    expected = [row | {"loud": row["text"].upper()} for row in rows]
    assert json.loads(convert.text(files, "out.json")) == expected
    assert list(map(json.loads, convert.text(files, "out.jsonl").splitlines())) == expected
    assert json.loads(convert.text({"a.json": " [ ]"}, "out.json")) == []


def test_lines_that_are_named_json_stay_lines(convert):
    assert convert.text({"a.json": '{"text": "a"}\n'}, "out.json") == '{"text": "a", "loud": "A"}\n'


@pytest.mark.parametrize("column", [None, "text"])
@pytest.mark.parametrize("options", [{}, {"indent": 1}, {"orient": "index"}, {"orient": "records"}])
def test_a_frame_from_pandas(convert, options, column):
    frame = pd.DataFrame({"id": [7, 8], "text": ["c u", "so long"]})
    result = convert.text({"a.json": frame.to_json(**options)}, column=column)
    assert result == "id,text,loud\n7,c u,C U\n8,so long,SO LONG\n"


def test_a_frame_with_its_own_index(convert):
    frame = pd.DataFrame({"text": ["c u"]}, [5])
    assert convert.text({"a.json": frame.to_json()}) == "index,text,loud\n5,c u,C U\n"
    for saved in (frame.set_axis(["a"]).to_json(), frame.to_json(orient="split")):
        with pytest.raises(InputError, match='orient="records"'):
            convert({"a.json": saved})
