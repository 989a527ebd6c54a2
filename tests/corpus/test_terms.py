import math
import random
from collections import Counter

import pandas as pd
import pyarrow as pa
import pytest

import plainly
from plainly.corpus import stream
from plainly.errors import InputError


def test_each_language_has_its_own_readable_terms():
    english = ["The Batteries are not charging tmrw", "my batteries, oh my batteries are dead"]
    german = ["Die Straße ist nicht gesperrt", "Wir stehen auf der Straße und warten"]
    terms = plainly.stats(english + german, languages=["en", "de"]).top_terms(None)
    assert (terms["en"][0], terms["de"][0]) == (("batteries", 2), ("straße", 2))
    assert {"charging", "tomorrow"} <= dict(terms["en"]).keys()
    assert not {"the", "not", "die", "nicht"} & dict(terms["en"] + terms["de"]).keys()


def test_scores_are_those_of_the_paper_however_the_corpus_is_cut(monkeypatch):
    chance, words = random.Random(0), ["apple", "river", "window", "garden", "engine", "letter"]
    weights = {
        "a": [9, 1, 1, 3, 3, 3],
        "b": [1, 9, 1, 3, 3, 3],
        7: [1, 1, 9, 3, 3, 3],
        None: [1] * 6,
    }
    labels = chance.choices(list(weights), k=600)
    posts = [" ".join(chance.choices(words, weights[label], k=3)) for label in labels]
    posts[5] = None
    pairs = Counter(
        (str(label), word)
        for label, post in zip(labels, posts, strict=True)
        if label and post
        for word in set(post.split())
    )

    def score(group, word):
        everywhere = sum(count for key, count in pairs.items() if key[1] == word)
        size = sum(count for key, count in pairs.items() if key[0] == group)
        prior = 500 * everywhere / pairs.total()
        inside, outside = pairs[group, word] + prior, everywhere - pairs[group, word] + prior
        delta = math.log(inside / (size + 500 - inside))
        delta -= math.log(outside / (pairs.total() - size + 500 - outside))
        return round(delta / math.sqrt(1 / inside + 1 / outside), 2)

    stats = plainly.stats(posts, by=labels, lang="en")
    assert stats.distinctive_terms(1) == {
        group: [(word, pairs[group, word], score(group, word))]
        for group, word in [("a", "apple"), ("b", "river"), ("7", "window")]
    }
    monkeypatch.setattr(stream, "CHUNK_BYTES", 500)
    monkeypatch.setattr(stream, "_TEXTS_AT_ONCE", 170)
    for by in (iter(labels), pd.Series(labels), pa.array([it and str(it) for it in labels])):
        assert plainly.stats(iter(posts), by=by, lang="en", threads=2).to_dict() == stats.to_dict()


def test_groups_that_are_alike_have_no_terms():
    stats = plainly.stats(["green apples"] * 20, by=["a", "b"] * 10, lang="en")
    assert (stats.groups, stats.distinctive_terms()) == ({"a": 10, "b": 10}, {"a": [], "b": []})


@pytest.mark.parametrize(
    ("by", "message"),
    [("label", "a value for each"), ([1], "fewer"), ([1] * 2000, "more"), (range(1001), "groups")],
)
def test_bad_groups_are_named(by, message):
    with pytest.raises(InputError, match=message):
        plainly.stats(["a"] * 1001, by=by, lang="en")
