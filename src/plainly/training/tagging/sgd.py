"""Fits a CRF by averaged stochastic gradient descent with AdaGrad (Duchi, Hazan and Singer, 2011).

A token may allow several labels. The likelihood is then the marginal one of all the paths that
they allow, which lets a corpus without a label for names, say, teach languages all the same.
"""

from typing import NamedTuple

import numpy as np

from plainly.engine.arrays import F32, F64, I32, U8, F32Matrix, I32Matrix, U8Matrix
from plainly.engine.kernel import inline_kernel, kernel
from plainly.engine.unicode import Unicode, unicode_tables
from plainly.tagging.crf import Transitions, Trellis, empty_trellis, forward_backward, to_potentials
from plainly.tagging.decoding import Crf, add_row, crf_of, vacancies
from plainly.tagging.features import (
    CONTEXT_FEATURES,
    FIRST_HASHED_ROW,
    MOST_WORD_FEATURES,
    TextSummary,
    context_features,
    empty_summary,
    summarize_text,
    word_features,
)
from plainly.tagging.model import TRANSITION_LIMIT
from plainly.tagging.roles import FIRST, SECOND
from plainly.tagging.spelling import MAX_LETTERS
from plainly.tagging.words import KIND
from plainly.training.tagging.observing import ObservedTexts

_SMALLEST_GRADIENT = 0.004  # a token that is this close to right teaches nothing


class SgdSettings(NamedTuple):
    epochs: int = 10
    learning_rate: float = 0.06
    damping: float = 0.3  # added to the sum of squared gradients, so that rare features move less
    dropout: float = 0.25  # the share of tokens whose letters are hidden, as if they were new
    #: Words count the same for the first and the second role, whatever language fills them.
    tie_roles: bool = False


class CrfWeights(NamedTuple):
    features: F32Matrix
    transitions: F32Matrix  # logs


class _SgdScratch(NamedTuple):
    """For one text."""

    summary: TextSummary
    trellis: Trellis
    letters: I32
    features: I32Matrix  # by token
    counts: I32  # of those features
    gradients: F32Matrix  # by token and label
    transition_gradients: F32Matrix


def fit(
    texts: ObservedTexts,
    allowed: U8Matrix,
    start: CrfWeights,
    role_labels: int,
    capital_nouns: U8,
    settings: SgdSettings,
) -> CrfWeights:
    """The mean of the weights over the later epochs. `allowed` is by token and label."""
    crf, sizes = crf_of(start.transitions, role_labels, capital_nouns), texts.observed.sizes()
    padding = crf.masks.shape[1] - len(start.transitions)
    weights = CrfWeights(np.pad(start.features, [(0, 0), (0, padding)]), start.transitions.copy())
    squares = CrfWeights(*(np.full_like(array, settings.damping) for array in weights))
    mean = CrfWeights(*map(np.zeros_like, start))
    longest, labels = int(sizes.max()), allowed.shape[1]
    scratch = _SgdScratch(
        empty_summary(longest),
        empty_trellis(longest, labels),
        np.empty(MAX_LETTERS, np.int32),
        np.empty((longest, CONTEXT_FEATURES + MOST_WORD_FEATURES), np.int32),
        np.empty(longest, np.int32),
        np.empty((longest, labels), np.float32),
        np.empty((labels, labels), np.float32),
    )
    rng, averaged = np.random.default_rng(0), range(settings.epochs // 2, settings.epochs)
    filled, unicode = np.flatnonzero(sizes).astype(np.int32), unicode_tables()
    for epoch in range(settings.epochs):
        order, draws = rng.permutation(filled), rng.random(100_003)
        _epoch(unicode, crf, texts, allowed, order, draws, settings, weights, squares, scratch)
        if epoch in averaged:
            for total, array in zip(mean, weights, strict=True):
                total += array[:, :labels] / len(averaged)
    return CrfWeights(mean.features, mean.transitions.clip(-TRANSITION_LIMIT, TRANSITION_LIMIT))


@kernel
def _add_expectations(size: int, transitions: Transitions, sign: float, out: _SgdScratch) -> None:
    """Add the expected count of each label and transition to the gradients."""
    forward, onward, labels = out.trellis.forward, transitions.onward, len(out.transition_gradients)
    forward_backward(out.trellis, size, len(onward), transitions)
    for at in range(size):
        for label in range(labels):
            marginal = out.trellis.marginals[at, label]
            out.gradients[at, label] += sign * marginal
            if at == 0 or marginal < 1e-4:
                continue
            total = 0.0
            for before in range(labels):
                total += forward[at - 1, before] * onward[before, label]
            for before in range(labels):
                through = forward[at - 1, before] * onward[before, label]
                out.transition_gradients[before, label] += sign * marginal * through / total


@kernel
def _find_gradients(allowed: U8Matrix, transitions: Transitions, scratch: _SgdScratch) -> None:
    """From a text's emission scores: the expectations over all paths, less over the allowed."""
    (size, labels), potentials = allowed.shape, scratch.trellis.potentials
    to_potentials(potentials, size, len(transitions.onward))
    scratch.gradients[:size] = 0
    scratch.transition_gradients[:] = 0
    _add_expectations(size, transitions, 1.0, scratch)
    for at in range(size):
        best = 0.0
        for label in range(labels):
            best = max(best, potentials[at, label] * allowed[at, label])
        for label in range(labels if best else 0):
            potentials[at, label] *= allowed[at, label] / best
    _add_expectations(size, transitions, -1.0, scratch)


@inline_kernel
def _adagrad_step(weights: F32, squares: F32, label: int, gradient: float, rate: float) -> None:
    squares[label] += gradient * gradient
    weights[label] -= rate * gradient / np.sqrt(squares[label])


@kernel
def _update(
    size: int, scratch: _SgdScratch, settings: SgdSettings, weights: CrfWeights, squares: CrfWeights
) -> None:
    labels, rate = len(weights.transitions), settings.learning_rate
    for at in range(size):
        for label in range(labels):
            gradient = scratch.gradients[at, label]
            if abs(gradient) < _SMALLEST_GRADIENT:
                continue
            for row in scratch.features[at, : scratch.counts[at]]:
                own, own_squares = weights.features[row], squares.features[row]
                if settings.tie_roles and label <= SECOND and row >= FIRST_HASHED_ROW:
                    _adagrad_step(own, own_squares, FIRST, gradient, rate)
                    own[SECOND] = own[FIRST]
                else:
                    _adagrad_step(own, own_squares, label, gradient, rate)
    for before in range(labels):
        own, own_squares = weights.transitions[before], squares.transitions[before]
        for label in range(labels):
            gradient = scratch.transition_gradients[before, label]
            _adagrad_step(own, own_squares, label, gradient, 2 * rate)


@kernel
def _epoch(
    unicode: Unicode,
    crf: Crf,
    texts: ObservedTexts,
    allowed: U8Matrix,
    order: I32,
    draws: F64,
    settings: SgdSettings,
    weights: CrfWeights,
    squares: CrfWeights,
    scratch: _SgdScratch,
) -> None:
    observed, spellings = texts
    onward, back = crf.transitions
    scores, width, drawn = scratch.trellis.potentials, len(onward), 0
    for text in order:
        first, stop = observed.firsts[text], observed.firsts[text + 1]
        facts, roles = observed.facts[first:stop], observed.roles[text]
        summarize_text(facts, scratch.summary)
        for at in range(len(facts)):
            rows, count, drawn = scratch.features[at], CONTEXT_FEATURES, (drawn + 1) % len(draws)
            context_features(facts, at, roles, crf.capital_nouns, scratch.summary, rows)
            if draws[drawn] >= settings.dropout:
                count += word_features(
                    unicode, spellings, first + at, scratch.letters, rows[count:]
                )
            scratch.counts[at] = count
            scores[at] = 0
            for row in rows[:count]:
                add_row(weights.features, row, scores, at, width)
            add_row(crf.masks, vacancies(roles, facts[at, KIND]), scores, at, width)
        _find_gradients(allowed[first:stop], crf.transitions, scratch)
        _update(len(facts), scratch, settings, weights, squares)
        for before in range(len(weights.transitions)):
            for label in range(len(weights.transitions)):
                potential = np.exp(weights.transitions[before, label])
                onward[before, label] = back[label, before] = potential
