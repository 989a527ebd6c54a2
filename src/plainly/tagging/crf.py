"""Inference in a linear-chain CRF (Lafferty, McCallum and Pereira, 2001), in SIMD vectors.

Viterbi gives the best path, and forward-backward each label's marginal probability. Both work on
potentials, not their logs. Each step is scaled by the total of the step before, so that nothing
overflows and no step waits for a division. `width` is the padded number of labels.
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
    """Potentials, padded with zeros."""

    onward: F32Matrix  # by label and next label
    back: F32Matrix  # by label and the label before


class Trellis(NamedTuple):
    """By token and label, but for the last."""

    potentials: F32Matrix
    forward: F32Matrix  # the potentials of the tokens up to this one, in any scale
    marginals: F32Matrix  # probabilities
    backward: F32Matrix  # two rows, for the token at hand and the one after it


def transitions_of(log_weights: F32Matrix) -> Transitions:
    potentials = np.pad(np.exp(log_weights), (0, padded(len(log_weights)) - len(log_weights)))
    return Transitions(potentials, potentials.T.copy())


def empty_trellis(tokens: int, labels: int) -> Trellis:
    rows = np.empty((3 * tokens + 2, padded(labels)), np.float32)
    return Trellis(rows[:tokens], rows[tokens : 2 * tokens], rows[2 * tokens : -2], rows[-2:])


@inline_kernel
def to_potentials(scores: F32Matrix, size: int, width: int) -> None:
    """Exponentiate emission scores, less each token's best. Minus infinity rules a label out."""
    never = splat(-np.inf)
    for token in range(size):
        best = never
        for first in range(0, width, LANES):
            best = maximum(load(scores, token, first), best)
        best = reduce_max(best)
        for first in range(0, width, LANES):
            own = load(scores, token, first)
            potentials = exp(maximum(subtract(own, best), splat(_NEGLIGIBLE)))
            store(scores, token, first, where_greater(own, never, potentials, splat(0)))


@inline_kernel
def _propagate(
    potentials: F32Matrix, row: int, transitions: F32Matrix, out: F32Matrix, to: int, width: int
) -> None:
    """Write the potentials of the labels one step on from those of a `row`."""
    total = splat(0)
    for first in range(0, width, LANES):
        total = add(total, load(potentials, row, first))
    scale = divide(splat(1), reduce_sum(total))
    for first in range(0, width, LANES):
        even = odd = splat(0)
        for block in range(0, width, LANES):
            for pair in range(LANES // 2):
                label, other = block + 2 * pair, block + 2 * pair + 1
                even = add(
                    even, multiply(splat(potentials[row, label]), load(transitions, label, first))
                )
                odd = add(
                    odd, multiply(splat(potentials[row, other]), load(transitions, other, first))
                )
        store(out, to, first, multiply(add(even, odd), scale))


@inline_kernel
def forward_backward(trellis: Trellis, size: int, width: int, transitions: Transitions) -> None:
    """Fill `forward` and `marginals` for the first `size` tokens."""
    potentials, forward, marginals, backward = trellis
    for token in range(size):
        if token:
            _propagate(forward, token - 1, transitions.onward, forward, token, width)
        for first in range(0, width, LANES):
            paths = load(forward, token, first) if token else splat(1)
            store(forward, token, first, multiply(paths, load(potentials, token, first)))
    for token in range(size - 1, -1, -1):
        row, total = token & 1, splat(0)
        if token < size - 1:
            _propagate(backward, 1 - row, transitions.back, backward, row, width)
        for first in range(0, width, LANES):
            paths = load(backward, row, first) if token < size - 1 else splat(1)
            store(backward, row, first, multiply(paths, load(potentials, token, first)))
            paths = multiply(paths, load(forward, token, first))
            store(marginals, token, first, paths)
            total = add(total, paths)
        total = reduce_sum(total)
        for first in range(0, width, LANES):
            store(marginals, token, first, divide(load(marginals, token, first), total))


@inline_kernel
def viterbi(trellis: Trellis, width: int, transitions: Transitions, path: I32) -> None:
    """Overwrites `forward` with the best paths' scores, and `marginals` with backpointers."""
    potentials, best, backpointers, _ = trellis
    size, scale = len(path), splat(1)
    for token in range(size):
        top = splat(0)
        for first in range(0, width, LANES):
            most, backpointer = splat(token == 0), splat(0)
            for block in range(0, width if token else 0, LANES):
                for lane in range(LANES):
                    before = block + lane
                    so_far = splat(best[token - 1, before])
                    through = multiply(so_far, load(transitions.onward, before, first))
                    backpointer = where_greater(
                        through, most, add(splat(block), splat(lane)), backpointer
                    )
                    most = maximum(through, most)
            most = multiply(multiply(most, scale), load(potentials, token, first))
            store(best, token, first, most)
            store(backpointers, token, first, backpointer)
            top = maximum(top, most)
        scale = divide(splat(1), reduce_max(top))
    winner, highest = 0, np.float32(0)
    for label in range(width if size else 0):
        found = best[size - 1, label]
        winner, highest = label if found > highest else winner, max(found, highest)
    for token in range(size - 1, -1, -1):
        path[token] = winner
        winner = int(backpointers[token, winner])
