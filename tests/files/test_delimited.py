import bz2
import csv
import gzip
import io
import lzma
import random
import re

import pytest

from plainly.errors import InputError

ROWS = [
    ["id", "text", "note"],
    ["00123", "café, c u “tmrw”", "NA"],
    ["1234567890123456789", 'she said "hi"; ok', ""],
    ["", "two\nlines", "1,50"],
    ["4", "", " spaced "],
]


def written(rows, **dialect):
    out = io.StringIO()
    csv.writer(out, **{"lineterminator": "\n"} | dialect).writerows(rows)
    return out.getvalue()


def parsed(text, **dialect):
    return list(csv.reader(io.StringIO(text, newline=""), **dialect))


def with_answers(rows, at=1):
    return [[*rows[0], "loud"], *([*row, row[at].upper()] for row in rows[1:])]


CLEAN = written(ROWS)
SAVED = {
    "clean.csv": CLEAN,
    "capitals.CSV": CLEAN,
    "mark.csv": CLEAN.encode("utf-8-sig"),
    "utf16.csv": CLEAN.encode("utf-16"),
    "utf16be.csv": ("\ufeff" + CLEAN).encode("utf-16-be"),
    "cp1252.csv": CLEAN.encode("cp1252"),
    "crlf.csv": written(ROWS, lineterminator="\r\n"),
    "unended.csv": CLEAN.removesuffix("\n"),
    "semicolons.csv": written(ROWS, delimiter=";"),
    "tabs.csv": written(ROWS, delimiter="\t"),
    "excel.tsv": written(ROWS, delimiter="\t", lineterminator="\r\n").encode("utf-16"),
    "bars.csv": written(ROWS, delimiter="|"),
    "quoted.csv": written(ROWS, quoting=csv.QUOTE_ALL),
    "quoted.tsv": written(ROWS, delimiter="\t", quoting=csv.QUOTE_ALL),
    "title.csv": "Posts of March\n" + CLEAN,
    "title-named-text.csv": "Text\n\n" + CLEAN,
    "title-named-post.csv": "Post\n" + CLEAN,
    "padded-title.csv": "Posts of March,,\n,,\n" + CLEAN,
    "comma-title.csv": "Posts, March, 2024\n\n" + written(ROWS, delimiter=";"),
    "quote-title.csv": '"Best" posts\n' + CLEAN,
    "details.csv": "Exported,2024-01-01\nBy,Ana\n\n" + CLEAN,
    "sep.csv": "sep=;\n" + written(ROWS, delimiter=";"),
    "blank.csv": "\n" + written([*ROWS[:2], [], ["  "], *ROWS[2:], ["", "", ""], []]),
    "trailing.csv": written([ROWS[0], *([*row, ""] for row in ROWS[1:])]),
    "packed.csv.gz": gzip.compress(CLEAN.encode("cp1252")),
    "packed.csv.xz": lzma.compress(CLEAN.encode()),
    "packed.csv.bz2": bz2.compress(CLEAN.encode()),
}


@pytest.mark.parametrize("column", [None, "text", " TEXT"])
@pytest.mark.parametrize("name", SAVED)
def test_however_it_was_saved_the_result_is_the_same(convert, name, column):
    assert convert.text({name: SAVED[name]}, column=column) == written(with_answers(ROWS))


def test_what_is_left_out_is_reported(convert):
    convert({"a.csv": "My posts\n\nid,text\n1,hi\n\n,\n"})
    assert "left out 1 title row above the header in row 3: 'My posts'" in convert.said
    assert "left out 2 blank rows" in convert.cautions


@pytest.mark.parametrize("seed", range(60))
def test_any_cells_come_out_as_they_went_in(convert, small_blocks, seed):
    chance = random.Random(seed)
    pieces = [*"ab ,;\t\"'\n|\\0é😂上\u2028\x85", "\r\n", "NA"]
    width, delimiter = chance.randint(2, 4), chance.choice(",;\t")
    rows = [["text", "b", "c", "d"][:width]]
    for _ in range(chance.randint(0, 80)):
        cells = ("".join(chance.choices(pieces, k=chance.randint(0, 9))) for _ in range(width - 1))
        rows.append([*cells, "end"])
    data = written(rows, delimiter=delimiter).encode(chance.choice(["utf-8", "utf-16"]))
    result = convert.text({"a.csv": data}, column="text", formula_guard=False)
    assert parsed(result) == with_answers(rows, 0)


def test_one_column_keeps_its_commas_and_empty_cells(convert):
    rows = [["tweet"], ["a, b; c"], [""], ["d; e"], ["message"]]
    assert parsed(convert.text({"a.csv": written(rows)})) == with_answers(rows, 0)


def test_one_column_needs_no_quotes_around_commas(convert):
    assert convert.text({"a.csv": "text\nhi, you\nbye, you\n"}, "out.txt") == "HI, YOU\nBYE, YOU\n"


def test_a_cell_that_says_text_is_not_a_header(convert):
    rows = [["kind", "words"], ["text", "hi there"], ["message", "bye for now"]]
    with pytest.raises(InputError, match="give --header 1 if it names the columns"):
        convert({"a.csv": written(rows)})
    assert parsed(convert.text({"a.csv": written(rows)}, header=1)) == with_answers(rows)


@pytest.mark.parametrize("title", ["Export, März\n", "Stand;März\n\n"])
def test_unusual_names_below_a_title(convert, title):
    rows = [["nr", "Beitrag", "n"], ["1", "na, du da", "1"], ["2", "bis bald", "2"]]
    saved = title + written(rows, delimiter=";")
    assert parsed(convert.text({"a.csv": saved})) == with_answers(rows)


def test_a_space_after_each_comma(convert):
    saved = 'id, text\n1, "a, b"\n2,"c"\n'
    assert convert.text({"a.csv": saved}) == 'id,text,loud\n1,"a, b","A, B"\n2,c,C\n'


def test_a_huge_cell(convert):
    rows = [["id", "text"], ["1", 'so, "long"\n' * 500_000], ["2", "short"]]
    assert convert.text({"a.csv": written(rows)}) == written(with_answers(rows))


@pytest.mark.parametrize(
    "texts",
    [
        ['"never closed', "plain", 'closed here"', "last"],
        ['"hi" she said', 'a "b" c'],
        ['"all of it"', "a, b"],
        ['"', '"'],
        ['""wow""', '"x""y"'],
        ["plain"] * 100 + ['"late'],
    ],
)
@pytest.mark.parametrize("last", [True, False])
def test_stray_quotes_in_tsv_are_text(convert, small_blocks, texts, last):
    rows = [["id", "text"], *([str(number), text] for number, text in enumerate(texts))]
    rows = rows if last else [row[::-1] for row in rows]
    result = convert.text({"a.tsv": "".join("\t".join(row) + "\n" for row in rows)}, "out.tsv")
    assert [line.split("\t") for line in result.splitlines()] == with_answers(rows, int(last))


def test_excel_quotes_commas_in_tsv(convert):
    assert parsed(convert.text({"a.tsv": 'id\ttext\n1\t"a, b"\n'}))[1] == ["1", "a, b", "A, B"]


def test_options_override_what_is_found(convert):
    data = 'да:"нет\n'.encode("cp1251")
    options = {"encoding": "cp1251", "delimiter": ":", "quotes": False, "header": 0, "column": "2"}
    assert parsed(convert.text({"a.csv": data}, **options))[1] == ["да", '"нет', '"НЕТ']
    assert convert.text({"a.csv": "text,b\nc,text\n1,x\n"}, header=2) == "c,text,loud\n1,x,X\n"


def test_cp1252_that_shows_only_late(convert, small_blocks):
    rows = [["id", "text"], *[["1", "plain words"]] * 200, ["2", "café"]]
    assert parsed(convert.text({"a.csv": written(rows).encode("cp1252")})) == with_answers(rows)
    assert "read as cp1252" in convert.said


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_short_and_messy_texts_keep_their_encoding(convert, encoding):
    chance = random.Random(0)
    alphabet = "aé ’€ñ…ß" if encoding == "cp1252" else "aé ’😂上жÃ©\u200d\ufffd░"
    for _ in range(150):
        text = "".join(chance.choices(alphabet, k=chance.choice([1, 2, 5, 90])))
        text = re.sub("[éñß]", r"\g<0>a", text)  # or it might be UTF-8 as well
        try:
            result = convert.text({"a.txt": text.encode(encoding)}, "out.txt")
        except InputError:  # a jumble of 8-bit signs could be in any encoding
            assert encoding == "cp1252"
            result = convert.text({"a.txt": None}, "out.txt", encoding=encoding)
        assert result == text.upper() + "\n"


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        ("id,text\n1,a\n2,b,c\n", {}, "row 3: 3 cells, but the header has 2"),
        ('id,text\n1,"a\nb"\n2\n', {}, r"row 3 \(line 4\): 1 cell,"),
        ('id,text\n1,"open\n2,b\n', {}, r"row 2 \(lines 2 to 3\): a quoted cell is not closed"),
        ("id,text\n1,hi, you\n2,bye, you\n", {}, "row 2: 3 cells, but the header has 2"),
        ("id,words\n1,a\n", {"column": "text"}, "no column 'text'; there are 'id', 'words'"),
        ("text,text\na,b\n", {"column": "text"}, "2 columns are called 'text'"),
        ("q,a\nhow so,like so\n", {"header": 1}, "say with --column .*'q', 'a'"),
        ("text,loud\na,b\n", {}, "there is a column 'loud' already"),
        ("", {}, "the file is empty"),
        ("text\né\n".encode() + b"a\n" * 50 + b"\xff\n", {}, "line 53: not valid utf-8"),
        ("text\nhi\n".encode("utf-16-le"), {}, "give its --encoding"),
        ("text\n", {"encoding": "nope"}, "unknown encoding: nope"),
        ("text\n", {"delimiter": "ab"}, "one character"),
        ("text\n", {"header": 4}, "row 4 has no column names"),
    ],
)
def test_a_fault_is_named_and_nothing_is_written(convert, tmp_path, content, options, message):
    with pytest.raises(InputError, match=message):
        convert({"a.csv": content}, **options)
    assert [path.name for path in tmp_path.iterdir()] == ["a.csv"]


def test_bad_rows_can_be_skipped_by_name(convert):
    result = convert.text({"a.csv": 'id,text\n1,a,b\n2,"x"y\n3,c\n'}, skip_bad_rows=True)
    assert result == "id,text,loud\n3,c,C\n"
    assert "row 2: 3 cells" in convert.said
    assert "row 3: a quoted cell" in convert.said


RUN = ["=1+1", "=)", "+SUM(A1)", "-2+3+cmd|' /C calc'!A0", "@SUM(1)", "@a\nlog10(2)", "- a | b"]
RUN += ["-SUM (A1)", "+A1&B1", "\t=1", "\thi", " =1", "＝1", "@SUM (1)", "@A1&B1", "-2*3", "+$A$1"]
RUN += ["-total", "+Sheet2!B7", '+"a"&"b"', "@a+SUM (1)", "-[1]x!y"]
KEPT = ["@ana hi", "-5", "+1 (555) 010", "@ana so sad :(", "@ana hi (really)", "a=b", "f(x)", "-"]
KEPT += ["- see you soon", "+1 agreed", "-1e-05", "-inf", "+1-555-0100", "@ab12 hi", "-_-", "-5%"]


@pytest.mark.parametrize(("output", "delimiter"), [("out.csv", ","), ("out.tsv", "\t")])
def test_only_cells_that_would_run_are_guarded(convert, output, delimiter):
    rows = [["=id", "text"], *([text, text] for text in RUN + KEPT)]
    result = parsed(convert.text({"a.csv": written(rows)}, output), delimiter=delimiter)
    guarded = ["'" + text for text in RUN] + KEPT
    assert result == with_answers([["'=id", "text"], *([text, text] for text in guarded)])
    assert f"before {3 * len(RUN) + 1} cells" in convert.cautions


@pytest.mark.parametrize("column", [None, "text"])
def test_a_title_as_wide_as_the_table(convert, column):
    saved = "Exported by,Ana\nid,text\n1,see you soon\n2,good night\n"
    expected = "id,text,loud\n1,see you soon,SEE YOU SOON\n2,good night,GOOD NIGHT\n"
    assert convert.text({"a.csv": saved}, column=column) == expected
    assert "left out 1 title row" in convert.said


@pytest.mark.parametrize(
    ("saved", "message"),
    [
        ("who,said\nana,post\nbo,see you soon\n", "row 1 may be the header or data"),
        ("text,text\nsee you,good night\n", "2 columns are called 'text'; rename"),
    ],
)
def test_an_unclear_header_is_named(convert, saved, message):
    with pytest.raises(InputError, match=message):
        convert({"a.csv": saved})


@pytest.mark.parametrize(
    ("saved", "header"),
    [
        ("Report,,\nDate:,2024-01-01,\nid,user,answer\n", "id,user,answer"),
        ("id,,\n", "id,,"),
        ("id,user,What did you think?\n", "id,user,What did you think?"),
    ],
)
def test_a_header_without_a_usual_name_is_told_by_its_cells(convert, saved, header):
    rows = ["1,ana,see you soon", "2,bo,good night all"]
    lines = convert.text({"a.csv": saved + "\n".join(rows)}).splitlines()
    assert [line.rpartition(",")[0] for line in lines] == [header, *rows]


@pytest.mark.parametrize(
    "saved",
    [
        "Exported by,Ana\nid,answer\n1,see you soon\n2,good night\n",
        "Feedback\nhello, there my friend\ngood night, all\nsee you, soon\n",
        "thx mate\nsee you tomorrow\n",
        "thx\nsee you tomorrow\n",
        "1,thx\n2,see you tomorrow\n",
        "ham\tGo until jurong point\nspam\tFree entry in a draw\n",
        "post,hello there\ncomment,good night\npost,bye now\n",
        "hello you\nmessage\nsee you\n",
        "hello there my friend\ngood night all\n",
        "1,hello there my friend\n2,good night all\n",
    ],
)
def test_no_post_becomes_the_header(convert, saved):
    with pytest.raises(InputError, match="may be the header or data"):
        convert({"a.csv": saved})


def test_one_bad_row_does_not_garble_the_rows_before_it(convert):
    saved = "id,text\n1,schöne Grüße\n".encode() + "2,café olé\n".encode("cp1252")
    with pytest.raises(InputError, match="line 3: not valid utf-8"):
        convert({"a.csv": saved})


def test_one_column_of_unicode_text(convert):
    saved = 'text\r\n"hello, you"\r\n'.encode("utf-16")
    assert convert.text({"a.txt": saved}, column="text") == 'text,loud\n"hello, you","HELLO, YOU"\n'


def test_the_guard_can_be_switched_off(convert):
    assert convert.text({"a.csv": "text\n=a\n"}, formula_guard=False) == "text,loud\n=a,=A\n"


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        ("cp1251", "Привет, как у тебя дела сегодня"),
        ("gbk", "今天天气很好我们一起去公园玩"),
        ("cp1250", "Zażółć gęślą jaźń, właśnie będą święta"),
        ("shift_jis", "今日はとても良い天気ですね"),
    ],
)
@pytest.mark.parametrize("plain_rows", [0, 300])
def test_another_encoding_is_refused_until_it_is_named(convert, encoding, text, plain_rows):
    rows = [["id", "text"], *[["1", "plain words"]] * plain_rows, *[["2", text]] * 3]
    files = {"a.csv": written(rows).encode(encoding)}
    with pytest.raises(InputError, match="--encoding"):
        convert(files)
    assert parsed(convert.text(files, encoding=encoding)) == with_answers(rows)


@pytest.mark.parametrize("gap", [0, 100])
def test_a_stray_byte_before_utf8_garbles_nothing(convert, small_blocks, gap):
    saved = b"text\nit\x92s late\n" + b"plain words\n" * gap + "schöne Grüße\n".encode()
    with pytest.raises(InputError, match=r"line 2: not valid utf-8|UTF-8 after bytes that are not"):
        convert({"a.csv": saved})


@pytest.mark.parametrize("character", "é上😂")
def test_a_character_across_the_edge_of_a_block(convert, small_blocks, character):
    for before in range(252, 257):
        text = f"{'a' * before}{character} b\n"
        assert convert.text({"a.txt": text}, "out.txt") == text.upper()


@pytest.mark.parametrize("label", ["good", "very good"])
def test_labels_are_not_taken_for_the_texts(convert, label):
    with pytest.raises(InputError, match=r"--column.*'review', 'review_body'"):
        convert({"a.csv": f"id,review,review_body\n1,{label},it works as it should\n"})


def test_the_index_of_pandas_shows_the_header(convert):
    result = convert.text({"a.csv": ",answer\n0,see you\n1,good night\n"})
    assert result.splitlines()[:2] == [",answer,loud", "0,see you,SEE YOU"]


def test_a_blank_row_of_one_column_is_an_empty_text(convert):
    assert convert.text({"a.csv": "text\na\n\nb\n"}, "out.txt") == "A\n\nB\n"
    assert convert.text({"a.csv": None}, drop_text=True) == 'loud\nA\n""\nB\n'


POSTS = ["the parcel came late", "it works as it should", "would not buy again"]


@pytest.mark.parametrize(
    ("header", "row", "at"),
    [
        ("Comments", "{post}", 0),
        ("feedback", "{post}", 0),
        ("comment_text,toxic", "{post},no", 0),
        ("asin,reviewText", "B0{n}X,{post}", 1),
        ("Review Text,Shop", "{post},Leeds", 0),
        ("ID,Anmerkung", "T-{n},{post}", 1),
        ("Timestamp,Anything else?", "2024/01/02 9:0{n} AM GMT+1,{post}", 1),
        ("created_at,utterance", "Wed Oct 10 20:19:2{n} +0000 2018,{post}", 1),
        ("stars,opinion", "{stars},{post}", 1),
    ],
)
def test_everyday_headers_need_no_option(convert, header, row, at):
    stars = ["5", "NA", "3"]
    lines = [header, *(row.format(post=it, n=n, stars=stars[n]) for n, it in enumerate(POSTS))]
    saved = "\n".join(lines)
    assert parsed(convert.text({"a.csv": saved})) == with_answers(parsed(saved), at)


def test_any_names_above_labels_and_prose_are_a_header(convert):
    rows = [[label, post] for label in ("ham", "spam") for post in POSTS * 4]
    named = [["v1", "v2"], *rows]
    assert parsed(convert.text({"a.csv": written(named)})) == with_answers(named)
    for unclear in ([["ham", "ok"], *rows], [["odd", "see you"], *rows], [*named, ["odd", "a b"]]):
        with pytest.raises(InputError, match="may be the header or data"):
            convert({"a.csv": written(unclear)})


@pytest.mark.parametrize(
    "saved",
    [
        *(f"{it},loved it\n3,it was good\n4,not at all\n" for it in ("NA", "#N/A", "null", "\\N")),
        "unknown,loved it\n2024-01-02,it was good\n2024-01-03,not at all\n",
        "user,hello there\nassistant,good day to you\n",
        "question,why\nanswer,just so\nquestion,but why\n",
        "good question\nsee you soon\n",
        "nice review,pos\nnot for me,neg\n",
    ],
)
def test_a_missing_value_or_a_label_is_no_name(convert, saved):
    with pytest.raises(InputError, match="may be the header or data"):
        convert({"a.csv": saved})
