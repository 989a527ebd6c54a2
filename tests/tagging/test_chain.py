"""The chain's kernels against counting every path."""

from itertools import pairwise, product

import numpy as np
import pytest

from plainly.engine.arrays import I32
from plainly.engine.kernel import kernel
from plainly.tagging.chain import (
    Chain,
    Transitions,
    best_path,
    empty_chain,
    forward_backward,
    to_odds,
    transitions_of,
)


@kernel
def run(chain: Chain, transitions: Transitions, path: I32) -> None:
    width = chain.odds.shape[1]
    to_odds(chain.odds, len(path), width)
    best_path(chain, width, transitions, path)
    forward_backward(chain, len(path), width, transitions)


def decode(scores, transitions):
    size, labels = scores.shape
    chain, path = empty_chain(size, labels), np.empty(size, np.int32)
    chain.odds[:] = -np.inf
    chain.odds[:, :labels] = scores
    run(chain, transitions_of(transitions.astype(np.float32)), path)
    return tuple(path.tolist()), chain.shares[:, :labels]


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.parametrize(("size", "labels"), [(1, 2), (5, 4), (4, 8), (3, 9), (3, 17)])
def test_path_and_probabilities_are_those_of_all_paths(size, labels, seed):
    chance = np.random.default_rng(seed)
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
