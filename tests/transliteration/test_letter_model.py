"""A small model, trained here, against plain references."""

import random
from itertools import product

import numpy as np
import pytest

import plainly
from plainly.engine.model_file import save_model
from plainly.training.transliteration.alignment import align
from plainly.training.transliteration.corpus import TransliterationCorpus
from plainly.training.transliteration.shipped import train
from plainly.transliteration.letters import BEAM, COST_STEP, EDGE_NODE, empty_beam, search
from plainly.transliteration.model import KIND, VERSION
from plainly.transliteration.transliterator import load_transliterator

SYLLABLES = [("ka", "का"), ("ka", "क"), ("kha", "खा"), ("mi", "मि"), ("mi", "मी"), ("ru", "रु")]


@pytest.fixture(scope="module")
def pairs():
    rng = random.Random(0)
    words = (rng.choices(SYLLABLES, k=rng.randint(1, 4)) for _ in range(400))
    return [tuple(map("".join, zip(*word, strict=True))) for word in words]


@pytest.fixture(scope="module")
def stored(pairs):
    return train(TransliterationCorpus(pairs, {"कामी": 5.0}, [["कामी"]]))


def load(stored, folder):
    save_model(folder / "model", KIND, VERSION, stored)
    return load_transliterator(folder / "model").model.letters


def step(model, node, graphone):
    """The cost of `graphone` after `node`, and the node that it leads to."""
    for child in range(model.child_firsts[node], model.child_firsts[node + 1]):
        if model.graphones[child] == graphone:
            return COST_STEP * model.costs[child], child
    cost, reached = step(model, model.suffixes[node], graphone)
    return cost + COST_STEP * model.backoffs[node], reached


def test_an_alignment_spells_both_words(pairs):
    for pair, graphones in zip(pairs, align(pairs), strict=True):
        assert tuple(map("".join, zip(*graphones, strict=True))) == pair


def test_the_probabilities_after_any_history_add_up_to_one(stored, tmp_path):
    model = load(stored, tmp_path)
    for node in range(0, len(model.costs), 7):
        costs = [step(model, node, graphone)[0] for graphone in range(model.natives.size)]
        assert np.exp(-np.array(costs)).sum() == pytest.approx(1, abs=0.08)


@pytest.mark.parametrize("word", ["ka", "kami", "khru", "mika", "zk"])
def test_the_search_finds_the_cheapest_spelling(stored, tmp_path, word):
    model, totals = load(stored, tmp_path), []
    letters = np.frombuffer(word.encode(), np.uint8)
    choices = [range(*model.letter_firsts[letter : letter + 2]) for letter in letters - ord("a")]
    for graphones in product(*choices, [0]):
        node, total = EDGE_NODE, 0
        for graphone in graphones:
            cost, node = step(model, node, graphone)
            total += cost
        totals.append(total)
    beam = empty_beam(model)
    assert search(model, letters, 0, len(word), beam) > 0
    assert beam.costs[(len(word) + 1) * BEAM] == pytest.approx(min(totals), abs=1e-3)


def test_a_trie_that_leaves_its_arrays_is_refused(stored, tmp_path):
    with pytest.raises(plainly.ModelError, match="n-grams are out of range"):
        load(stored._replace(children=stored.children + np.uint16(1)), tmp_path)
