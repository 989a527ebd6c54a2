"""Fits a field by stochastic gradient descent with AdaGrad.

A token may allow several labels. The likelihood is then that of all the paths that they allow,
which lets a corpus without a label for names, say, teach languages all the same.
"""

from typing import NamedTuple

import numpy as np

from plainly.engine.arrays import F32, F64, I32, U8, F32Matrix, I32Matrix, U8Matrix
from plainly.engine.kernel import inline_kernel, kernel
from plainly.tagging.chain import Chain, Transitions, forward_backward, to_odds
from plainly.tagging.features import (
    CONTEXT_FEATURES,
    FIRST_HASHED_ROW,
    context_features,
    outline_text,
)
from plainly.tagging.field import (
    Field,
    Lattice,
    Source,
    add_row,
    empty_lattice,
    field_of,
    own_features,
    vacancies,
)
from plainly.tagging.model import TRANSITION_LIMIT
from plainly.tagging.roles import FIRST, SECOND

_SMALLEST_SLOPE = 0.004  # a token that is this close to right teaches nothing


class Settings(NamedTuple):
    epochs: int = 10
    rate: float = 0.06
    damping: float = 0.3  # added to the sum of squared slopes, so that rare features move less
    dropout: float = 0.25  # the share of tokens whose letters are hidden, as if they were new
    #: Words count the same for the first and the second role, whatever language fills them.
    tie_roles: bool = False


class Weights(NamedTuple):
    features: F32Matrix
    transitions: F32Matrix  # logs


class _Step(NamedTuple):
    """Scratch space for one text."""

    rows: I32Matrix
    counts: I32
    slopes: F32Matrix
    transition_slopes: F32Matrix


def fit(
    source: Source,
    allowed: U8Matrix,
    texts: I32,
    start: Weights,
    role_labels: int,
    capital_nouns: U8,
    settings: Settings,
) -> Weights:
    """The mean of the weights over the later epochs. A text may be listed more than once."""
    field = field_of(start.transitions, role_labels, capital_nouns)
    padding = field.bars.shape[1] - len(start.transitions)
    weights = Weights(np.pad(start.features, [(0, 0), (0, padding)]), start.transitions.copy())
    squares = Weights(*(np.full_like(array, settings.damping) for array in weights))
    mean = Weights(*map(np.zeros_like, start))
    longest, labels = int(np.diff(source.tokens.firsts)[texts].max()), allowed.shape[1]
    lattice = empty_lattice(longest, labels)
    step = _Step(
        np.empty((longest, lattice.rows.shape[1]), np.int32),
        np.empty(longest, np.int32),
        np.empty((longest, labels), np.float32),
        np.empty((labels, labels), np.float32),
    )
    chance, averaged = np.random.default_rng(0), range(settings.epochs // 2, settings.epochs)
    for epoch in range(settings.epochs):
        order, draws = chance.permutation(texts), chance.random(100_003)
        _epoch(field, source, allowed, order, draws, settings, weights, squares, lattice, step)
        if epoch in averaged:
            for total, array in zip(mean, weights, strict=True):
                total += array[:, :labels] / len(averaged)
    return Weights(mean.features, mean.transitions.clip(-TRANSITION_LIMIT, TRANSITION_LIMIT))


@kernel
def _add_expected(chain: Chain, size: int, odds: Transitions, sign: float, step: _Step) -> None:
    """Add how often each label and transition is expected to be used."""
    forward, transitions, labels = chain.forward, odds.onward, len(step.transition_slopes)
    forward_backward(chain, size, len(transitions), odds)
    for at in range(size):
        for label in range(labels):
            share = chain.shares[at, label]
            step.slopes[at, label] += sign * share
            if at == 0 or share < 1e-4:
                continue
            total = 0.0
            for before in range(labels):
                total += forward[at - 1, before] * transitions[before, label]
            for before in range(labels):
                through = forward[at - 1, before] * transitions[before, label]
                step.transition_slopes[before, label] += sign * share * through / total


@inline_kernel
def _descend(weights: F32, squares: F32, label: int, slope: float, rate: float) -> None:
    squares[label] += slope * slope
    weights[label] -= rate * slope / np.sqrt(squares[label])


@kernel
def _update(size: int, step: _Step, settings: Settings, weights: Weights, squares: Weights) -> None:
    labels = len(weights.transitions)
    for at in range(size):
        for label in range(labels):
            slope = step.slopes[at, label]
            if abs(slope) < _SMALLEST_SLOPE:
                continue
            for row in step.rows[at, : step.counts[at]]:
                own, own_squares = weights.features[row], squares.features[row]
                if settings.tie_roles and label <= SECOND and row >= FIRST_HASHED_ROW:
                    _descend(own, own_squares, FIRST, slope, settings.rate)
                    own[SECOND] = own[FIRST]
                else:
                    _descend(own, own_squares, label, slope, settings.rate)
    for before in range(labels):
        row_of, squares_of = weights.transitions[before], squares.transitions[before]
        for label in range(labels):
            slope = step.transition_slopes[before, label]
            _descend(row_of, squares_of, label, slope, 2 * settings.rate)


@kernel
def _epoch(
    field: Field,
    source: Source,
    allowed: U8Matrix,
    order: I32,
    draws: F64,
    settings: Settings,
    weights: Weights,
    squares: Weights,
    lattice: Lattice,
    step: _Step,
) -> None:
    tokens, labels, drawn = source.tokens, allowed.shape[1], 0
    onward, back = field.transitions
    for text in order:
        first, stop = tokens.firsts[text], tokens.firsts[text + 1]
        facts, roles = source.described.facts[first:stop], source.described.roles[text]
        odds = lattice.chain.odds
        outline_text(facts, lattice.outline)
        for at in range(stop - first):
            rows, count, drawn = step.rows[at], CONTEXT_FEATURES, (drawn + 1) % len(draws)
            context_features(facts, at, roles, field.capital_nouns, lattice.outline, rows)
            if draws[drawn] >= settings.dropout:
                count += own_features(source, first + at, lattice.letters, rows[count:])
            step.counts[at] = count
            odds[at] = 0
            for row in rows[:count]:
                add_row(weights.features, row, odds, at, len(onward))
            add_row(field.bars, vacancies(roles, tokens.kinds[first + at]), odds, at, len(onward))
        to_odds(odds, stop - first, len(onward))
        step.slopes[: stop - first] = 0
        step.transition_slopes[:] = 0
        _add_expected(lattice.chain, stop - first, field.transitions, 1.0, step)
        for at in range(stop - first):
            best = 0.0
            for label in range(labels):
                best = max(best, odds[at, label] * allowed[first + at, label])
            for label in range(labels if best else 0):
                odds[at, label] *= allowed[first + at, label] / best
        _add_expected(lattice.chain, stop - first, field.transitions, -1.0, step)
        _update(stop - first, step, settings, weights, squares)
        for before in range(labels):
            for label in range(labels):
                step_odds = np.exp(weights.transitions[before, label])
                onward[before, label] = back[label, before] = step_odds
