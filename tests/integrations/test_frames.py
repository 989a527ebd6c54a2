import pickle

import datasets
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import plainly
from plainly.errors import NotTextError

POSTS = ["c u tmrw", None, "Wo bist du denn heute? 😀", "", "c u tmrw"]
FUNCTIONS = [plainly.normalize, plainly.detect, plainly.tokenize]
DTYPES = [
    object,
    "str",
    "string[python]",
    "string[pyarrow]",
    pd.ArrowDtype(pa.string()),
    "category",
]

each_function = pytest.mark.parametrize("function", FUNCTIONS, ids=lambda it: it.__name__)


def listed(series):
    return [None if gone else value for value, gone in zip(series, series.isna(), strict=True)]


@each_function
@pytest.mark.parametrize("dtype", DTYPES, ids=str)
@pytest.mark.parametrize("rows", [slice(None), slice(1, 2), slice(0), slice(None, None, -2)])
def test_pandas_keeps_index_name_and_missing_values(function, dtype, rows):
    series = pd.Series(POSTS, list("vwxyv"), dtype, "post").iloc[rows]
    result = function(series)
    assert (result.name, list(result.index)) == ("post", list(series.index))
    assert listed(result) == function(POSTS[rows])
    if function is not plainly.tokenize and dtype != "category":
        assert result.dtype == series.dtype


def test_each_kind_of_missing_value_stays_itself():
    missing = [None, np.nan, pd.NA, pd.NaT]
    result = plainly.detect(pd.Series(["hello there", *missing], dtype=object))
    assert all(new is old for new, old in zip(result[1:], missing, strict=True))
    assert plainly.normalize(missing) == [None] * 4
    assert plainly.normalize(pd.Series([np.nan, np.nan])).isna().all()


def test_a_lone_surrogate_does_not_stop_a_column():
    series = pd.Series(["Good morning \ud83d", None], dtype=object)
    assert plainly.normalize(series).tolist() == ["Good morning \ufffd", None]


def test_a_frame_with_tokens_can_be_saved_and_exploded(tmp_path):
    frame = pd.DataFrame({"text": POSTS[:2]}).assign(tokens=lambda it: plainly.tokenize(it.text))
    assert listed(frame.tokens.explode()) == ["c", "u", "tmrw", None]
    frame.to_parquet(tmp_path / "a.parquet")
    assert list(pd.read_parquet(tmp_path / "a.parquet").tokens[0]) == ["c", "u", "tmrw"]


@pytest.mark.parametrize(
    ("values", "message"),
    [
        (pd.Series(["a", 5]), "index 1 is not text: 5"),
        (pd.Series(["a", b"b"], [7, 9]), r"index 9 \(position 1\) is not text"),
        (pd.Series(["a", 1.5], ["x", "y"], "category"), r"index 'y' \(position 1\)"),
        (pl.Series([None, 5]), "index 1 is not text: 5"),
        (pd.DataFrame({"text": ["a"]}), "not a whole table"),
        (pl.DataFrame({"text": ["a"]}), "not a whole table"),
    ],
)
def test_what_is_not_text_is_named(values, message):
    with pytest.raises(NotTextError, match=message):
        plainly.normalize(values)


@each_function
@pytest.mark.parametrize("dtype", [pl.String, pl.Categorical, pl.Enum(sorted({*POSTS} - {None}))])
def test_polars_series_and_lazy_queries(function, dtype):
    frame = pl.DataFrame([pl.Series("post", POSTS, dtype)])
    result = function(frame["post"])
    assert (result.name, result.to_list()) == ("post", function(POSTS))
    query = frame.lazy().with_columns(new=function(pl.col("post")))
    assert query.collect_schema()["new"] == result.dtype
    for engine in ("in-memory", "streaming"):
        assert query.collect(engine=engine)["new"].to_list() == function(POSTS)
    assert len(pickled := pickle.dumps(query)) < 10_000
    assert pickle.loads(pickled).collect()["new"].to_list() == function(POSTS)


@pytest.mark.parametrize("make", [pd.Series, pl.Series])
def test_analyzing_a_series(make):
    assert plainly.analyze(make(POSTS)) == plainly.analyze(POSTS)
    expected = plainly.analyze_tokens(plainly.tokenize(POSTS))
    assert plainly.analyze_tokens(plainly.tokenize(make(POSTS))) == expected


@pytest.mark.parametrize("processes", [None, 2])
def test_datasets(processes):
    data = datasets.Dataset.from_dict({"text": POSTS})
    result = data.map(
        lambda batch: {"normalized": plainly.normalize(batch["text"])},
        batched=True,
        num_proc=processes,
    )
    assert list(result["normalized"]) == plainly.normalize(data["text"]) == plainly.normalize(POSTS)


def test_datasets_hashes_an_imported_function_alike_before_and_after_use():
    from plainly import normalize

    def clean(batch):
        return {"normalized": normalize(batch["text"])}

    before = datasets.fingerprint.Hasher.hash(clean)
    normalize("thx a lot")
    assert datasets.fingerprint.Hasher.hash(clean) == before
    assert pickle.loads(pickle.dumps(normalize)) is normalize


def test_queries_with_noise_subwords_or_a_vocabulary_pickle():
    posts = ["good morning to all of you", "good night"]
    tokenizer = plainly.subwords.train(posts, merges=5)
    for function in (plainly.add_noise, tokenizer.encode, plainly.Vocabulary.build(posts).encode):
        query = pl.LazyFrame({"post": posts}).select(function(pl.col("post")))
        assert query.collect()["post"].to_list() == function(posts)
        assert pickle.loads(pickle.dumps(query)).collect().equals(query.collect())


def test_columns_of_views_and_of_objects():
    views = pd.Series(
        pa.array(["c u", None], pa.string_view()), dtype=pd.ArrowDtype(pa.string_view())
    )
    assert plainly.normalize(views, lang="en").tolist() == ["see you", pd.NA]
    objects = pl.Series(["c u", None], dtype=pl.Object)
    assert plainly.normalize(objects, lang="en").to_list() == ["see you", None]


def test_lang_may_be_a_polars_expression():
    posts = pl.LazyFrame({"post": ["vc", "vc", None], "code": ["pt", "en", "pt"]})
    own = plainly.Pipeline(replacements={"pt": {"vc": "você"}})
    query = posts.select(own.normalize(pl.col("post"), lang=pl.col("code")))
    assert query.collect().to_dict(as_series=False) == {"post": ["você", "vc", None]}
