"""Fits the model's few free weights on training text that was kept out of it."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from plainly.language.identifier import Identifier
from plainly.language.model import VOTE_BASE, VOTE_MOST, Backoff, IdentifierModel
from plainly.language.standalone import predict
from plainly.training.language.dev_sets import DevSet
from plainly.training.language.scripts import traits_of

_MISLABELLED = 0.01  # bounds the loss on one text, since some labels are wrong
_ROUNDS = 3
_TYPICAL_LETTERS = 9  # with the closing mark
_TYPICAL_SPELLING = -14.0  # the score of such a word's letters
_USELESS_CEILING = -19.0


class Hyperparameters(NamedTuple):
    letter_scale: float = 1.0
    letter_bonus: float = -2.5
    length_bonus: float = 0.6  # for each letter of an unlisted word
    letter_blend: float = 0.02
    short_lift: float = 0.08  # for each word, for a label with a short list
    borrower_lift: float = 0.5
    heir_cost: float = 2.8
    heir_distance: float = 2.4
    heir_ceiling: float = -15.5
    heir_tilt: float = 2.2
    loan_cost: float = 3.7
    guest_cost: float = 11.5
    growth: float = 3.8
    slope: float = 0.1
    vote_base: float = 7.2
    vote_most: float = 12.0
    scale: float = 1.0
    damping: float = 0.37


_STEPS = Hyperparameters(
    0.08, 0.7, 0.12, 0.06, 0.06, 0.4, 0.4, 0.7, 0.8, 0.5, 0.7, 1.0, 0.8, 0.05, 1.2, 1.5, 0.1, 0.05
)


def tuned(identifier: Identifier, hyper: Hyperparameters) -> Identifier:
    """`identifier` is as assembled: see `likeness.heirs_of` for what its heirs hold."""
    model = _with_letters(identifier.model, hyper)
    votes = model.votes.copy()
    spaced = [traits_of(script).spaced for script in range(len(votes))]
    votes[spaced, VOTE_BASE], votes[spaced, VOTE_MOST] = hyper.vote_base, hyper.vote_most
    settings = model.settings._replace(
        letter_blend=hyper.letter_blend,
        loan_cost=hyper.loan_cost,
        slope=hyper.slope,
        scale=hyper.scale,
        damping=hyper.damping,
        growth=hyper.growth,
        guest_cost=hyper.guest_cost,
        quick_words=1 << 30,
    )
    lift = model.lift * np.float32(hyper.borrower_lift)
    lift[model.heirs.labels] += np.maximum(model.heirs.ceilings, 0) * np.float32(hyper.short_lift)
    heirs = _priced(model.heirs, hyper)
    return identifier.with_model(
        model._replace(lift=lift, votes=votes, heirs=heirs, settings=settings)
    )


def _with_letters(model: IdentifierModel, hyper: Hyperparameters) -> IdentifierModel:
    """The scale and the bonus for length leave a typical word's score alone."""
    scale = np.float32(hyper.letter_scale)
    bonus = hyper.letter_bonus + (1 - hyper.letter_scale) * _TYPICAL_SPELLING
    return model._replace(
        grams=model.grams._replace(weights=model.grams.weights * scale),
        per_word=model.per_word * scale + np.float32(bonus - _TYPICAL_LETTERS * hyper.length_bonus),
        per_letter=model.per_letter * scale + np.float32(hyper.length_bonus),
        per_gram=model.per_gram * scale,
        settings=model.settings._replace(row_step=model.settings.row_step * float(scale)),
    )


def _priced(heirs: Backoff, hyper: Hyperparameters) -> Backoff:
    distances, shortness = heirs.costs * hyper.heir_distance, heirs.ceilings
    costs = np.maximum(hyper.heir_cost + distances, 0.1)
    ceilings = hyper.heir_ceiling + hyper.heir_tilt * shortness - distances
    kept = np.flatnonzero(ceilings > _USELESS_CEILING)
    return Backoff(
        np.searchsorted(kept, heirs.firsts).astype(np.int32),
        heirs.labels[kept],
        costs[kept].astype(np.float32),
        ceilings[kept].astype(np.float32),
    )


def loss(identifier: Identifier, dev_set: DevSet) -> float:
    labels, confidences, scores = predict(identifier, dev_set.texts, dev_set.prior)
    rows = np.flatnonzero(labels)
    behind = scores[rows, dev_set.labels[rows]] - scores[rows, labels[rows]]
    return float(-np.log(np.exp(behind) * confidences[rows] + _MISLABELLED).mean())


def fit_hyperparameters(identifier: Identifier, dev_sets: Sequence[DevSet]) -> Hyperparameters:
    """Coordinate descent on the log loss, with shrinking steps."""

    def total(hyper: Hyperparameters) -> float:
        candidate = tuned(identifier, hyper)
        return sum(dev_set.weight * loss(candidate, dev_set) for dev_set in dev_sets)

    hyper = Hyperparameters()
    least = total(hyper)
    for shrink in 0.7 ** np.arange(_ROUNDS):
        for name, step in _STEPS._asdict().items():
            start = hyper
            for move in (step * float(shrink), -step * float(shrink)):
                while True:
                    moved = hyper._replace(**{name: getattr(hyper, name) + move})
                    if (found := total(moved)) > least - 3e-4:
                        break
                    hyper, least = moved, found
                if hyper is not start:
                    break
    return hyper
