import random

import numpy as np
import pytest
from scipy import sparse
from scipy.spatial.distance import cdist

import plainly
from plainly.errors import InputError
from plainly.training.dictionary import (
    Settings,
    mine_dictionary,
    read_posts,
    search_settings,
    write_dictionary,
)
from plainly.training.dictionary.contexts import count_contexts, ngrams_of
from plainly.training.dictionary.settings import MEASURES
from plainly.training.dictionary.similarity import BACKGROUND, most_similar

FRAMES = {
    "see you {} at noon": ["tomorrow", "tmrw"],
    "i will love you {} and ever": ["forever", "4eva"],
    "we met {} in town": ["Adam", "Obama"],
    "it is on the {} now": ["web", "youtube"],
    "there is {} on my shoe": ["shit", "shyte", "shiz"],
    "a big {} of cake": ["piece", "timer"],
}
WORDS = {word for frame, forms in FRAMES.items() for word in frame.format(forms[0]).split()}
POSTS = [frame.format(form) for frame, forms in FRAMES.items() for form in forms * 20]
MINED = {"tmrw": "tomorrow", "4eva": "forever"}


def mined(posts=POSTS, **settings):
    return {
        e.written: e.standard for e in mine_dictionary(posts, WORDS, settings=Settings(**settings))
    }


@pytest.mark.parametrize("measure", MEASURES)
def test_keeps_variants_and_drops_mere_neighbours(measure):
    assert mined(measure=measure, min_score=0.6) == MINED


def test_limits():
    assert mined(min_count=21) == mined(min_length=6) == {}
    assert mined(top=1) == {"tmrw": "tomorrow"}
    assert "shit" not in mined(min_score=0).values()
    assert "obama" not in mined(min_score=0)


def test_order_and_missing_posts_do_not_matter():
    shuffled = random.Random(0).sample(POSTS, len(POSTS))
    assert mined([None, "", *shuffled]) == mined()


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ({"window": 1}, [2, 2]),
        ({"window": 3}, [2] * 6),
        ({"window": 3, "positional": False}, [2, 4, 6]),
        ({"window": 3, "ngram": 2}, [2] * 4),
        ({"window": 3, "ngram": 3}, [2] * 2),
        ({"window": 3, "dictionary_only": True}, [2] * 3),
        ({"window": 3, "ngram": 2, "dictionary_only": True}, [2]),
    ],
)
def test_kinds_of_context(settings, expected):
    posts, settings = read_posts(["a a x word a x y"] * 2, ["a"]), Settings(**settings)
    grams = ngrams_of(posts, settings.ngram, settings.dictionary_only)
    counts = count_contexts(posts, grams, np.array([posts.words.index("word")]), settings)
    assert sorted(counts.data) == expected


@pytest.mark.parametrize("measure", MEASURES)
def test_rankings_are_those_of_the_dense_formulas(measure):
    rng = np.random.default_rng(0)
    unknown, known = (rng.random((n, 40)) * (rng.random((n, 40)) < 0.6) for n in (5, 30))
    p, q = (counts / counts.sum(axis=1, keepdims=True) for counts in (unknown, known))
    if measure == "kl":
        smooth = (1 - BACKGROUND) * q + BACKGROUND * known.sum(axis=0) / known.sum()
        distances = -p @ np.log(smooth).T
    else:
        distances = cdist(p, q, {"js": "jensenshannon"}.get(measure, measure))
    found = most_similar(sparse.csr_array(unknown), sparse.csr_array(known), measure, 8)
    assert found == distances.argsort(axis=1)[:, :8].tolist()


def test_search_tries_everything_and_finds_the_cut():
    posts = read_posts(POSTS, WORDS)
    trials = search_settings(posts, MINED | {"youtube": "youtube", "timer": "timer"})
    assert len({trial.settings for trial in trials}) == 96
    assert trials[0][1:] == (1, 1, 1)
    assert mined(**vars(trials[0].settings)) == MINED
    with pytest.raises(InputError, match="no known pair"):
        search_settings(posts, {"u": "you"})


def test_the_file_loads_as_replacements(tmp_path):
    write_dictionary(mine_dictionary(POSTS, WORDS), tmp_path / "mined.tsv")
    assert plainly.Pipeline(replacements=tmp_path / "mined.tsv").normalize("Tmrw") == "Tomorrow"


@pytest.mark.parametrize(
    "settings", [{"window": 4}, {"window": 1, "ngram": 2}, {"measure": "l1"}, {"top": 0}]
)
def test_bad_settings(settings):
    with pytest.raises(InputError):
        Settings(**settings)


def test_nothing_to_mine():
    assert mine_dictionary(["hello", " "], ["world"]) == []
    with pytest.raises(InputError, match="no posts"):
        mine_dictionary([], WORDS)
    with pytest.raises(InputError, match="no words"):
        mine_dictionary(POSTS, [])
