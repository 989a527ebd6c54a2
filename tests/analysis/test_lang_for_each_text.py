import pickle

import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import plainly
from plainly import InputError, Pipeline

TEXTS = ["die cats", "die Katzen", None, "l'eau des chats", "the dogs were barking", ""]
CODES = ["en", "de", "de", "fr", None, ""]
METHODS = "tokenize split_sentences normalize expand tag run trace analyze".split()  # noqa: SIM905


@pytest.mark.parametrize("name", METHODS)
def test_each_text_gets_the_answer_for_its_own_code(name):
    method = getattr(Pipeline.preset("search"), name)
    expected = [method(text, lang=code or None) for text, code in zip(TEXTS, CODES, strict=True)]
    assert method(TEXTS, lang=CODES) == expected


@pytest.mark.parametrize("column", [pa.array, pd.Series, pl.Series])
def test_columns_of_many_chunks(column):
    search, times = Pipeline.preset("search"), 4000
    found = search.normalize(pa.array(TEXTS * times), lang=column(CODES * times), threads=2)
    assert found.to_pylist() == search.normalize(TEXTS, lang=CODES) * times


def test_docs_tables_and_given_tokens():
    docs = plainly.analyze(TEXTS, lang=CODES)
    languages = ["en", "de", None, "fr", "en", "und"]
    assert [docs[row] and docs[row].lang for row in range(len(docs))] == languages
    assert pickle.loads(pickle.dumps(docs)) == docs
    assert plainly.analyze_table(TEXTS, ["lang"], lang=CODES)["lang"].to_pylist() == languages
    given = plainly.analyze_tokens([(text and text.split()) or None for text in TEXTS], lang=CODES)
    assert [doc and doc.lang for doc in given][:5] == languages[:5]
    assert plainly.analyze([], lang=[]).to_arrow().num_rows == 0


def test_languages_limits_the_texts_without_a_code():
    table = plainly.analyze_table(["a", "the dog"], ["lang"], lang=["fr", None], languages=["de"])
    assert table["lang"].to_pylist() == ["fr", "de"]


@pytest.mark.parametrize(
    ("codes", "message"),
    [(["en"], "1 codes, but there are 2 texts"), (["en", 3], "index 1"), (["en", "zz"], "zz")],
)
def test_bad_codes_are_refused(codes, message):
    with pytest.raises(InputError, match=message):
        plainly.normalize(["a", "b"], lang=codes)
