import pickle

import pyarrow as pa
import pytest

import plainly
from plainly.analysis.shapes import batch_of
from plainly.engine.texts import MAX_CHARACTERS


def test_a_text_gives_one_result_and_an_iterable_a_list():
    assert plainly.tokenize("so good😂 #lunch") == ["so", "good", "😂", "#lunch"]
    assert plainly.normalize(iter(["c u tmrw", None, float("nan"), ""])) == [
        "see you tomorrow",
        None,
        None,
        "",
    ]
    assert plainly.normalize(None) is None
    assert plainly.detect([]) == []
    assert plainly.analyze([]).to_arrow().num_rows == 0


@pytest.mark.parametrize("kind", [pa.string(), pa.large_string(), pa.string_view()])
def test_an_arrow_column_gives_a_column(kind):
    column = pa.array(["skipped", "c u tmrw", None, "wo bist du?"], kind)[1:]
    assert plainly.normalize(column).to_pylist() == ["see you tomorrow", None, "wo bist du?"]
    assert isinstance(plainly.tokenize(column), pa.Array)
    chunked = plainly.detect(pa.chunked_array([column, column]))
    assert isinstance(chunked, pa.ChunkedArray)
    assert chunked.to_pylist() == ["en", None, "de"] * 2


def test_docs_read_as_a_sequence_and_as_a_table():
    docs = plainly.analyze(["é 😂 c u tmrw", None, "a \ud83c b"], lang="en")
    assert len(docs) == 3
    assert docs[1] is None
    assert docs[:2] == [plainly.analyze("é 😂 c u tmrw", lang="en"), None]
    assert docs[-1].text == "a \ud83c b"
    assert pickle.loads(pickle.dumps(docs[0])) == docs[0]
    edit = docs[0].edits[-1]
    assert (edit.start, edit.end, edit.original, edit.replacement) == (8, 12, "tmrw", "tomorrow")
    table = docs.to_arrow()
    table.validate(full=True)
    assert table["text"].to_pylist() == ["é 😂 c u tmrw", None, "a \ufffd b"]


def test_given_tokens_stay_one_to_one():
    given = [["c", "u", "tmrw!!", "New York", "", "@ana", ":)"], None, []]
    first, missing, empty = plainly.analyze_tokens(given, lang="en")
    assert [token.text for token in first.tokens] == given[0]
    assert [token.norm for token in first.tokens][:4] == ["see", "you", "tomorrow!!", "New York"]
    assert [token.kind for token in first.tokens][-2:] == ["mention", "emoticon"]
    assert first.normalized == "see you tomorrow!! New York  @ana :)"
    assert (missing, empty.tokens) == (None, [])


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: plainly.normalize(["a", 5]), "index 1 is not text"),
        (lambda: plainly.normalize(b"a"), "not bytes"),
        (lambda: plainly.normalize("a", lang="xx"), "xx"),
        (lambda: plainly.normalize("a", threads=0), "threads must be"),
        (lambda: plainly.analyze("a", lang="en", languages=["en"]), "not both"),
        (lambda: plainly.analyze_tokens(["a b"]), "not a list of tokens"),
        (lambda: plainly.tokenize("a" * (MAX_CHARACTERS + 1)), "the limit is 20,000,000"),
        (lambda: plainly.tokenize(pa.array(["", "a" * (MAX_CHARACTERS + 1)])), "index 1"),
        (lambda: plainly.detect(pa.array([b"\xff"]).view(pa.string())), "not valid text"),
    ],
)
def test_bad_input_names_the_cause(call, message):
    with pytest.raises(plainly.InputError, match=message):
        call()


@pytest.mark.parametrize(
    ("kilobytes", "threads", "chunks"), [(100, 2, 1), (400, 1, 1), (400, 2, 2), (1200, 2, 4)]
)
def test_each_thread_gets_as_many_chunks(kilobytes, threads, chunks):
    sizes = batch_of(["x" * 99] * 10 * kilobytes).map(lambda texts: texts.size, threads, int)
    assert (len(sizes), sum(sizes)) == (chunks, 10 * kilobytes)
    assert max(sizes) - min(sizes) <= 2
