"""The CRF's kernels against counting every path."""

from itertools import pairwise, product

import numpy as np
import pytest

from plainly.engine.arrays import I32
from plainly.engine.kernel import kernel
from plainly.tagging.crf import (
    Transitions,
    Trellis,
    empty_trellis,
    forward_backward,
    to_potentials,
    transitions_of,
    viterbi,
)


@kernel
def run(trellis: Trellis, transitions: Transitions, path: I32) -> None:
    width = trellis.potentials.shape[1]
    to_potentials(trellis.potentials, len(path), width)
    viterbi(trellis, width, transitions, path)
    forward_backward(trellis, len(path), width, transitions)


def decode(scores, transitions):
    size, labels = scores.shape
    trellis, path = empty_trellis(size, labels), np.empty(size, np.int32)
    trellis.potentials[:] = -np.inf
    trellis.potentials[:, :labels] = scores
    run(trellis, transitions_of(transitions.astype(np.float32)), path)
    return tuple(path.tolist()), trellis.marginals[:, :labels]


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
