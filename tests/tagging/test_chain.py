"""The chain's kernels against counting every path."""

from itertools import pairwise, product

import numpy as np
import pytest

from plainly.tagging.chain import best_path, forward_backward, to_odds


def decode(scores, transitions):
    odds = scores.astype(np.float32)
    for row in odds:
        to_odds(row)
    steps = np.exp(transitions).astype(np.float32)
    forward, backward = np.empty((2, *odds.shape), np.float32)
    path = np.empty(len(odds), np.int32)
    best_path(odds, steps, forward, np.empty(odds.shape, np.uint8), path)
    forward_backward(odds, steps, forward, backward)
    return tuple(path.tolist()), forward * backward


@pytest.mark.parametrize("seed", range(20))
def test_path_and_probabilities_are_those_of_all_paths(seed):
    chance = np.random.default_rng(seed)
    size, labels = chance.integers(1, 6), chance.integers(2, 5)
    scores, transitions = chance.normal(0, 2, (size, labels)), chance.normal(0, 2, (labels, labels))
    scores[chance.integers(size), 0] = -np.inf
    odds = {
        path: np.exp(scores[range(size), path].sum() + sum(transitions[s] for s in pairwise(path)))
        for path in product(range(labels), repeat=size)
    }
    expected = np.zeros((size, labels))
    for path, weight in odds.items():
        expected[range(size), path] += weight / sum(odds.values())
    path, probabilities = decode(scores, transitions)
    assert path == max(odds, key=odds.get)
    np.testing.assert_allclose(probabilities, expected, atol=1e-5)


def test_a_long_chain_of_extreme_scores_does_not_overflow():
    chance = np.random.default_rng(0)
    scores = chance.normal(0, 200, (20_000, 5))
    _, probabilities = decode(scores, chance.choice([-8.0, 8.0], (5, 5)))
    np.testing.assert_allclose(probabilities.sum(axis=1), 1, atol=1e-4)
