"""A linear chain of labels: the best path (Viterbi) and each label's probability.

Both work on odds, not their logs, and scale every step so that nothing overflows.
"""

import numpy as np

from plainly.engine.arrays import F32, I32, F32Matrix, U8Matrix
from plainly.engine.kernel import kernel

_NEGLIGIBLE = -18.0
_LEAST_ODDS = float(np.exp(_NEGLIGIBLE))


@kernel
def to_odds(scores: F32) -> None:
    """Turn a token's scores into odds against its best label. Minus infinity rules one out."""
    best = scores[0]
    for score in scores:
        best = max(best, score)
    for label in range(len(scores)):
        behind = scores[label] - best
        if behind > _NEGLIGIBLE:
            scores[label] = np.exp(behind)
        else:
            scores[label] = _LEAST_ODDS if behind > -np.inf else 0.0


@kernel
def forward_backward(
    odds: F32Matrix, transitions: F32Matrix, forward: F32Matrix, backward: F32Matrix
) -> None:
    """Afterwards `forward * backward` is the probability of each label at each token."""
    size, labels = odds.shape
    for token in range(size):
        total = np.float32(0)
        for label in range(labels):
            paths = np.float32(token == 0)
            for before in range(labels if token and odds[token, label] else 0):
                paths += forward[token - 1, before] * transitions[before, label]
            forward[token, label] = paths * odds[token, label]
            total += forward[token, label]
        for label in range(labels):
            forward[token, label] /= total
    for token in range(size - 1, -1, -1):
        total = np.float32(0)
        for label in range(labels):
            paths = np.float32(token == size - 1)
            for after in range(labels if token < size - 1 and odds[token, label] else 0):
                paths += (
                    transitions[label, after] * odds[token + 1, after] * backward[token + 1, after]
                )
            backward[token, label] = paths
            total += forward[token, label] * paths
        for label in range(labels):
            backward[token, label] /= total


@kernel
def best_path(
    odds: F32Matrix, transitions: F32Matrix, best: F32Matrix, links: U8Matrix, path: I32
) -> None:
    size, labels = odds.shape
    top, winner = np.float32(1), 0
    for token in range(size):
        scale, top = np.float32(1) / top, np.float32(0)
        for label in range(labels):
            most, link = np.float32(token == 0), 0
            for before in range(labels if token and odds[token, label] else 0):
                through = best[token - 1, before] * transitions[before, label]
                if through > most:
                    most, link = through, before
            best[token, label], links[token, label] = most * scale * odds[token, label], link
            if best[token, label] > top:
                top, winner = best[token, label], label
    for token in range(size - 1, -1, -1):
        path[token] = winner
        winner = links[token, winner]
