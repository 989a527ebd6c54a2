import json
import random
from collections import Counter
from itertools import islice, product

import numpy as np
import pyarrow as pa
import pytest

import plainly
from plainly.corpus import stream, tally

POSTS = [
    "c u tmrw at the game :) #gamenight",
    "The cars and the car were gonna be LATE, sooo late!",
    "She sang what he sings: http://example.com/a",
    "I dont know, @ana. Do you? 😀 12",
    "",
]


@pytest.fixture
def small_pieces(monkeypatch):
    monkeypatch.setattr(stream, "CHUNK_BYTES", 300)
    monkeypatch.setattr(stream, "_TEXTS_AT_ONCE", 70)
    monkeypatch.setattr(tally, "_FEWEST_TO_MERGE", 10)


def shuffled_posts(count):
    chance, words = random.Random(0), " ".join(POSTS).split()
    return [" ".join(chance.choices(words, k=chance.randrange(12))) for _ in range(count)]


@pytest.mark.parametrize(
    ("text", "tokens", "words", "types"),
    [
        (
            "They picnicked by the pool, then lay back on the grass and looked at the stars.",
            18,
            16,
            14,
        ),
        ("He stepped out into the hall, was delighted to encounter a water brother.", 15, 13, 13),
        ("The THE the", 3, 3, 1),
        (":) 12", 2, 0, 0),
    ],
)
def test_tokens_words_and_types(text, tokens, words, types):
    stats = plainly.stats(text, lang="en")
    assert (stats.texts, stats.tokens, stats.words, stats.types) == (1, tokens, words, types)


def test_counts_are_those_of_the_docs(small_pieces):
    posts = shuffled_posts(300)
    tokens = [token for doc in plainly.analyze(posts, lang="en") for token in doc.tokens]
    words = [token for token in tokens if token.kind == "word"]
    written = [word.text.lower() for word in words]
    stats = plainly.stats(iter(posts), lang="en", threads=2)
    assert stats.kinds == Counter(token.kind for token in tokens)
    assert stats.most_common() == Counter(written).most_common()
    assert stats.growth == [(size, len(set(written[:size]))) for size, _ in stats.growth]
    assert stats.normalized_types == len({it for word in words for it in word.norm.lower().split()})
    assert stats.lemmas == len({it for word in words for it in word.lemma.lower().split()})
    assert stats.lemmas < stats.normalized_types


def test_chunks_threads_and_shapes_change_nothing(request):
    posts = [*shuffled_posts(200), None]
    whole = plainly.stats(posts, lang="en", threads=1)
    request.getfixturevalue("small_pieces")
    for texts in (iter(posts), pa.chunked_array([posts[:7], posts[7:]])):
        assert plainly.stats(texts, lang="en", threads=3) == whole
    assert (whole.texts, whole.missing, whole.languages) == (200, 1, {"en": 200})


def test_the_words_of_a_stray_language_are_lemmatized_too():
    english, dutch = "The cars were here and the car is there", "Het huis en de huizen zijn mooi"
    alone, mixed = (plainly.stats([english] * 200 + more) for more in ([], [dutch]))
    assert mixed.lemmas == alone.lemmas + len(dutch.split()) - 1  # huizen is huis


def test_heaps_is_recovered_from_a_corpus_that_follows_it():
    k, beta, size = 3.0, 0.7, 60_000
    names = np.array(["zq" + "".join(it) for it in islice(product("bdgkpt", repeat=5), 7000)])
    known = np.minimum(np.arange(1, size + 1), k * np.arange(1, size + 1) ** beta).astype(int)
    is_new = np.diff(known, prepend=0) > 0
    words = names[np.where(is_new, known - 1, np.random.default_rng(0).integers(known))]
    fit = plainly.stats(map(" ".join, words.reshape(-1, 20)), lang="und").heaps
    assert (fit.k, fit.beta) == pytest.approx((k, beta), rel=0.03)


@pytest.mark.parametrize("texts", [[], [None], [""], iter([]), ["\ud800 a\x00b"]])
def test_an_empty_or_odd_corpus_gives_valid_json(texts):
    counted = json.loads(json.dumps(plainly.stats(texts, lang="en").to_dict(), allow_nan=False))
    assert counted["heaps"] is counted["zipf"] is None
    assert sum(counted["frequencies"].values()) == counted["words"]


def test_a_value_that_is_not_text_is_located(small_pieces):
    with pytest.raises(plainly.InputError, match="after 70 texts, the value at index 5 is not"):
        plainly.stats(iter(["a"] * 75 + [3]), lang="en")
