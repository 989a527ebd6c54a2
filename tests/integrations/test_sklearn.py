import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn import config_context
from sklearn.base import clone
from sklearn.compose import make_column_transformer
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.model_selection import GridSearchCV
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline

import plainly
from plainly.errors import InputError
from plainly.sklearn import Analyzer, Normalizer

POSTS = ["i luv u so much", "this is sooo bad", "luv it so much!", "bad, just bad"] * 2
LABELS = [1, 0, 1, 0] * 2


def test_the_transformer_keeps_the_shape():
    expected = plainly.normalize(POSTS, lang="en")
    normalizer = Normalizer(lang="en")
    assert normalizer.transform(POSTS) == normalizer.transform(np.array(POSTS)) == expected
    assert normalizer.transform(np.array([POSTS] * 2).T).T.tolist() == [expected] * 2
    frame = pd.DataFrame({"text": POSTS, "n": LABELS}, index=[3] * 8)
    columns = make_column_transformer((normalizer, ["text"])).set_output(transform="pandas")
    result = columns.fit_transform(frame)["normalizer__text"]
    assert (result.tolist(), list(result.index)) == (expected, [3] * 8)


def test_the_analyzer_gives_standard_words():
    assert Analyzer(ngram_range=(1, 2))("Good day, @ana") == [
        *["good", "day", "@ana"],
        *["good day", "day @ana"],
    ]
    assert Analyzer(lowercase=False, skip=["mention"])("Good day, @ana") == ["Good", "day", ","]
    assert Analyzer(lang="en")(POSTS[0]) == plainly.normalize(POSTS[0], lang="en").lower().split()
    assert Analyzer()(None) == []


def test_bad_parameters_are_named():
    with pytest.raises(InputError, match="qq"):
        Normalizer(lang="qq").fit(POSTS)
    with pytest.raises(InputError, match="skip takes"):
        Analyzer(skip="url")("hi")


def test_both_clone_pickle_and_run_in_processes():
    model = make_pipeline(
        Normalizer(pipeline=plainly.Pipeline(), languages=["en", "de"]),
        CountVectorizer(analyzer=Analyzer(lang="en")),
        MultinomialNB(),
    )
    grid = {"countvectorizer__analyzer__ngram_range": [(1, 1), (1, 2)]}
    search = GridSearchCV(clone(model), grid, cv=2, n_jobs=2, error_score="raise").fit(
        POSTS, LABELS
    )
    assert pickle.loads(pickle.dumps(search)).predict(POSTS).tolist() == LABELS


def test_lower_case_follows_the_language():
    assert Analyzer(lang="tr")("İstanbul Işık") == ["istanbul", "ışık"]


@pytest.mark.parametrize("output", ["pandas", "polars"])
@pytest.mark.parametrize("make", [list, np.array, lambda posts: pd.Series(posts, name="text")])
def test_a_vectorizer_gets_the_texts_whatever_the_output(output, make):
    with config_context(transform_output=output):
        model = make_pipeline(Normalizer(lang="en"), CountVectorizer()).fit(make(["c u tmrw"]))
    assert set(model[-1].vocabulary_) == {"see", "you", "tomorrow"}


@pytest.mark.parametrize("output", ["default", "pandas", "polars"])
def test_columns_go_by_their_names(output):
    frame = pd.DataFrame({"a": ["c u tmrw"], "b": ["Good day"]})
    normalizer = clone(Normalizer(lang="en").set_output(transform=output)).fit(frame)
    result = normalizer.transform(frame[["b", "a"]])
    assert type(result).__module__.startswith(output.replace("default", "pandas"))
    assert list(result.columns) == list(normalizer.get_feature_names_out()) == ["a", "b"]
    assert list(result["a"]) == ["see you tomorrow"]
    with pytest.raises(InputError, match="in fit"):
        normalizer.transform(frame.rename(columns={"b": "c"}))
