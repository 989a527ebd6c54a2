"""Fits the model's few free weights on training text that was kept out of it."""

import random
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from plainly.engine.arrays import I64
from plainly.language.identifier import Choice, Identifier
from plainly.language.model import VOTE_BASE, VOTE_MOST
from plainly.language.standalone import judge
from plainly.training.language.scripts import traits_of
from plainly.training.language.sources import Source

_COMMON = -6.0  # the log prior of the rarest labels that single words are tried among
_MISLABELLED = 0.01  # bounds the loss on one text, since some labels are wrong
_ROUNDS = 2


class Knobs(NamedTuple):
    letter_bonus: float = -5.0
    letter_blend: float = 0.1
    lift: float = 0.0  # for each word, for a label with a short list
    heir_cost: float = 0.6
    heir_ceiling: float = -3.0
    heir_tilt: float = 0.5
    loan_cost: float = 4.0
    slope: float = 0.1
    vote_base: float = 7.0
    vote_most: float = 12.0
    scale: float = 1.1
    damping: float = 0.3
    guest_cost: float = 8.0


_STEPS = Knobs(1.0, 0.1, 0.08, 0.6, 1.0, 0.5, 1.0, 0.05, 1.5, 2.0, 0.1, 0.06, 1.0)


class Trial(NamedTuple):
    texts: list[str]
    labels: I64
    choice: Choice


def tuned(identifier: Identifier, knobs: Knobs) -> Identifier:
    model = identifier.model
    votes = model.votes.copy()
    spaced = [traits_of(script).spaced for script in range(len(votes))]
    votes[spaced, VOTE_BASE], votes[spaced, VOTE_MOST] = knobs.vote_base, knobs.vote_most
    shortness = model.heirs.ceilings + np.float32(np.log(20_000))
    heirs = model.heirs._replace(
        costs=model.heirs.costs + np.float32(knobs.heir_cost),
        ceilings=model.heirs.ceilings
        + np.float32(knobs.heir_ceiling)
        + shortness * knobs.heir_tilt,
    )
    by_label = np.zeros_like(model.per_word)
    by_label[model.heirs.labels] = shortness
    settings = model.settings._replace(
        letter_blend=knobs.letter_blend,
        loan_cost=knobs.loan_cost,
        slope=knobs.slope,
        scale=knobs.scale,
        damping=knobs.damping,
        guest_cost=knobs.guest_cost,
        quick_words=1 << 30,
    )
    per_word = model.per_word + np.float32(knobs.letter_bonus)
    lift = (model.lift + np.maximum(by_label, 0) * knobs.lift).astype(np.float32)
    model = model._replace(
        lift=lift, votes=votes, heirs=heirs, per_word=per_word, settings=settings
    )
    return identifier.with_model(model)


def make_trials(identifier: Identifier, held_out: Mapping[str, Sequence[Source]]) -> list[Trial]:
    """Informal texts, passages from an unseen genre, and single words and pairs."""
    chance, prior = random.Random(0), identifier.model.prior
    informal, passages, short = [], [], []
    for label, sources in held_out.items():
        index = identifier.labels.index(label)
        for source in sources:
            texts = chance.sample(source.texts, len(source.texts))
            if source.social:
                informal += [(index, text) for text in texts[: 2500 if label == "en" else 80]]
            elif source.name == "tatoeba" and prior[index] > _COMMON:
                informal += [(index, text) for text in texts[:10]]
            elif source.name == "udhr":
                passages += [(index, " ".join(text.split()[-20:])[:160]) for text in texts[:25]]
            if source.name in ("udhr", "ntrex") and prior[index] >= _COMMON:
                words = {word for text in texts for word in text.split() if word.islower()}
                long = sorted(word for word in words if len(word) > 4 and word.isalpha())
                chance.shuffle(long)
                short += [(index, word) for word in long[:40]]
                pairs = zip(long[40:70:2], long[41:70:2], strict=False)
                short += [(index, " ".join(pair)) for pair in pairs]
    common = np.where(prior >= _COMMON, np.float32(0), -np.inf)
    common[0] = -np.inf
    everything = identifier.choice(None)
    return [
        Trial([text for _, text in rows], np.array([label for label, _ in rows]), choice)
        for rows, choice in (
            (informal, everything),
            (passages, everything),
            (short, Choice(common)),
        )
    ]


def loss(identifier: Identifier, trial: Trial) -> float:
    labels, confidences, scores = judge(identifier, trial.texts, trial.choice)
    rows = np.flatnonzero(labels)
    behind = scores[rows, trial.labels[rows]] - scores[rows, labels[rows]]
    return float(-np.log(np.exp(behind) * confidences[rows] + _MISLABELLED).mean())


def fit_knobs(identifier: Identifier, trials: Sequence[Trial]) -> Knobs:
    """Coordinate descent on the log loss, with shrinking steps."""

    def total(knobs: Knobs) -> float:
        candidate = tuned(identifier, knobs)
        return sum(loss(candidate, trial) for trial in trials)

    knobs = Knobs()
    least = total(knobs)
    for shrink in 0.7 ** np.arange(_ROUNDS):
        for name, step in _STEPS._asdict().items():
            start = knobs
            for move in (step * float(shrink), -step * float(shrink)):
                while True:
                    moved = knobs._replace(**{name: getattr(knobs, name) + move})
                    if (found := total(moved)) > least - 2e-4:
                        break
                    knobs, least = moved, found
                if knobs is not start:
                    break
    return knobs
