"""A linear chain of labels: the best path (Viterbi) and each label's probability.

Both work on odds, not their logs. Each step is scaled by the total of the step before, so that
nothing overflows and no step waits for a division. `width` is the padded number of labels.
"""

from typing import NamedTuple

import numpy as np

from plainly.engine.arrays import I32, F32Matrix
from plainly.engine.kernel import inline_kernel
from plainly.engine.simd import (
    LANES,
    add,
    divide,
    exp,
    load,
    maximum,
    multiply,
    padded,
    reduce_max,
    reduce_sum,
    splat,
    store,
    subtract,
    where_greater,
)

_NEGLIGIBLE = -18.0


class Transitions(NamedTuple):
    """Odds, padded with zeros."""

    onward: F32Matrix  # by label and next label
    back: F32Matrix  # by label and the label before


class Chain(NamedTuple):
    """By token and label, but for the last."""

    odds: F32Matrix
    forward: F32Matrix  # the odds of the tokens up to this one, in any scale
    shares: F32Matrix  # probabilities
    behind: F32Matrix  # two rows, for the token at hand and the one after it


def transitions_of(logs: F32Matrix) -> Transitions:
    odds = np.pad(np.exp(logs), (0, padded(len(logs)) - len(logs)))
    return Transitions(odds, odds.T.copy())


def empty_chain(tokens: int, labels: int) -> Chain:
    rows = np.empty((3 * tokens + 2, padded(labels)), np.float32)
    return Chain(rows[:tokens], rows[tokens : 2 * tokens], rows[2 * tokens : -2], rows[-2:])


@inline_kernel
def to_odds(scores: F32Matrix, size: int, width: int) -> None:
    """Turn scores into odds against each token's best label. Minus infinity rules a label out."""
    never = splat(-np.inf)
    for token in range(size):
        best = never
        for first in range(0, width, LANES):
            best = maximum(load(scores, token, first), best)
        best = reduce_max(best)
        for first in range(0, width, LANES):
            own = load(scores, token, first)
            odds = exp(maximum(subtract(own, best), splat(_NEGLIGIBLE)))
            store(scores, token, first, where_greater(own, never, odds, splat(0)))


@inline_kernel
def _carry(
    odds: F32Matrix, row: int, transitions: F32Matrix, out: F32Matrix, to: int, width: int
) -> None:
    """Write the odds of the labels one step on from those of a `row`."""
    total = splat(0)
    for first in range(0, width, LANES):
        total = add(total, load(odds, row, first))
    scale = divide(splat(1), reduce_sum(total))
    for first in range(0, width, LANES):
        even = odd = splat(0)
        for block in range(0, width, LANES):
            for pair in range(LANES // 2):
                label, other = block + 2 * pair, block + 2 * pair + 1
                even = add(even, multiply(splat(odds[row, label]), load(transitions, label, first)))
                odd = add(odd, multiply(splat(odds[row, other]), load(transitions, other, first)))
        store(out, to, first, multiply(add(even, odd), scale))


@inline_kernel
def forward_backward(chain: Chain, size: int, width: int, transitions: Transitions) -> None:
    """Fill `forward` and `shares` for the first `size` tokens."""
    odds, forward, shares, behind = chain
    for token in range(size):
        if token:
            _carry(forward, token - 1, transitions.onward, forward, token, width)
        for first in range(0, width, LANES):
            paths = load(forward, token, first) if token else splat(1)
            store(forward, token, first, multiply(paths, load(odds, token, first)))
    for token in range(size - 1, -1, -1):
        row, total = token & 1, splat(0)
        if token < size - 1:
            _carry(behind, 1 - row, transitions.back, behind, row, width)
        for first in range(0, width, LANES):
            paths = load(behind, row, first) if token < size - 1 else splat(1)
            store(behind, row, first, multiply(paths, load(odds, token, first)))
            paths = multiply(paths, load(forward, token, first))
            store(shares, token, first, paths)
            total = add(total, paths)
        total = reduce_sum(total)
        for first in range(0, width, LANES):
            store(shares, token, first, divide(load(shares, token, first), total))


@inline_kernel
def best_path(chain: Chain, width: int, transitions: Transitions, path: I32) -> None:
    """Overwrites `forward` with the best paths' odds, and `shares` with their last steps."""
    odds, best, links, _ = chain
    size, scale = len(path), splat(1)
    for token in range(size):
        top = splat(0)
        for first in range(0, width, LANES):
            most, link = splat(token == 0), splat(0)
            for block in range(0, width if token else 0, LANES):
                for lane in range(LANES):
                    before = block + lane
                    so_far = splat(best[token - 1, before])
                    through = multiply(so_far, load(transitions.onward, before, first))
                    link = where_greater(through, most, add(splat(block), splat(lane)), link)
                    most = maximum(through, most)
            most = multiply(multiply(most, scale), load(odds, token, first))
            store(best, token, first, most)
            store(links, token, first, link)
            top = maximum(top, most)
        scale = divide(splat(1), reduce_max(top))
    winner, highest = 0, np.float32(0)
    for label in range(width if size else 0):
        found = best[size - 1, label]
        winner, highest = label if found > highest else winner, max(found, highest)
    for token in range(size - 1, -1, -1):
        path[token] = winner
        winner = int(links[token, winner])
