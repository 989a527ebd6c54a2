"""A linear chain of labels: the best path (Viterbi) and each label's probability.

Both work on odds, not their logs. Each step is scaled by the total of the step before, so that
nothing overflows and no step waits for a division. `width` is the padded number of labels.
"""

from typing import NamedTuple

import numpy as np

from plainly.engine.arrays import I32, F32Matrix
from plainly.engine.kernel import inline_kernel
from plainly.tagging.lanes import (
    LANES,
    exponential,
    if_above,
    larger,
    largest_of,
    load,
    minus,
    over,
    padded,
    plus,
    spread,
    store,
    sum_of,
    times,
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
    never = spread(-np.inf)
    for token in range(size):
        best = never
        for first in range(0, width, LANES):
            best = larger(load(scores, token, first), best)
        best = largest_of(best)
        for first in range(0, width, LANES):
            own = load(scores, token, first)
            odds = exponential(larger(minus(own, best), spread(_NEGLIGIBLE)))
            store(scores, token, first, if_above(own, never, odds, spread(0)))


@inline_kernel
def _carry(
    odds: F32Matrix, row: int, transitions: F32Matrix, out: F32Matrix, to: int, width: int
) -> None:
    """Write the odds of the labels one step on from those of a `row`."""
    total = spread(0)
    for first in range(0, width, LANES):
        total = plus(total, load(odds, row, first))
    scale = over(spread(1), sum_of(total))
    for first in range(0, width, LANES):
        even = odd = spread(0)
        for block in range(0, width, LANES):
            for pair in range(LANES // 2):
                label, other = block + 2 * pair, block + 2 * pair + 1
                even = plus(even, times(spread(odds[row, label]), load(transitions, label, first)))
                odd = plus(odd, times(spread(odds[row, other]), load(transitions, other, first)))
        store(out, to, first, times(plus(even, odd), scale))


@inline_kernel
def forward_backward(chain: Chain, size: int, width: int, transitions: Transitions) -> None:
    """Fill `forward` and `shares` for the first `size` tokens."""
    odds, forward, shares, behind = chain
    for token in range(size):
        if token:
            _carry(forward, token - 1, transitions.onward, forward, token, width)
        for first in range(0, width, LANES):
            paths = load(forward, token, first) if token else spread(1)
            store(forward, token, first, times(paths, load(odds, token, first)))
    for token in range(size - 1, -1, -1):
        row, total = token & 1, spread(0)
        if token < size - 1:
            _carry(behind, 1 - row, transitions.back, behind, row, width)
        for first in range(0, width, LANES):
            paths = load(behind, row, first) if token < size - 1 else spread(1)
            store(behind, row, first, times(paths, load(odds, token, first)))
            paths = times(paths, load(forward, token, first))
            store(shares, token, first, paths)
            total = plus(total, paths)
        total = sum_of(total)
        for first in range(0, width, LANES):
            store(shares, token, first, over(load(shares, token, first), total))


@inline_kernel
def best_path(chain: Chain, width: int, transitions: Transitions, path: I32) -> None:
    """Overwrites `forward` with the best paths' odds, and `shares` with their last steps."""
    odds, best, links, _ = chain
    size, scale = len(path), spread(1)
    for token in range(size):
        top = spread(0)
        for first in range(0, width, LANES):
            most, link = spread(token == 0), spread(0)
            for block in range(0, width if token else 0, LANES):
                for lane in range(LANES):
                    before = block + lane
                    so_far = spread(best[token - 1, before])
                    through = times(so_far, load(transitions.onward, before, first))
                    link = if_above(through, most, plus(spread(block), spread(lane)), link)
                    most = larger(through, most)
            most = times(times(most, scale), load(odds, token, first))
            store(best, token, first, most)
            store(links, token, first, link)
            top = larger(top, most)
        scale = over(spread(1), largest_of(top))
    winner, highest = 0, np.float32(0)
    for label in range(width if size else 0):
        found = best[size - 1, label]
        winner, highest = label if found > highest else winner, max(found, highest)
    for token in range(size - 1, -1, -1):
        path[token] = winner
        winner = int(links[token, winner])
