"""The language of each text of a chunk, or its likeliest few."""

from typing import NamedTuple

import numpy as np

from plainly.analysis.answers import Lists, Names, Numbers, Records
from plainly.engine.texts import Texts
from plainly.errors import InputError
from plainly.language.standalone import CONFIDENCE, LABEL, SCORES, predict_chunk
from plainly.stages.config import Config

_NUMBERS = float, int, np.floating


class Guess(NamedTuple):
    """A language that a text may be in, and the probability that it is."""

    lang: str
    confidence: float


def detect_chunk(config: Config, min_confidence: float, texts: Texts) -> Names:
    if not (isinstance(min_confidence, _NUMBERS) and 0 <= min_confidence <= 1):
        raise InputError(f"min_confidence must be from 0 to 1, not {min_confidence!r:.40}")
    detail = CONFIDENCE if min_confidence else LABEL
    labels, confidences, _ = predict_chunk(
        config.identifier, texts, config.log_prior, config.conventions, detail
    )
    if min_confidence:
        labels[confidences < min_confidence] = 0
    return Names(config.identifier.labels, labels)


def rank_chunk(config: Config, top: int | None, texts: Texts) -> Lists:
    """The `top` allowed languages of each text, best first; none for a text without a language."""
    if top is not None and not (isinstance(top, int | np.integer) and top >= 1):
        raise InputError(f"top must be a whole number of 1 or more, or None, not {top!r:.40}")
    labels, confidences, scores = predict_chunk(
        config.identifier, texts, config.log_prior, config.conventions, SCORES
    )
    ranked = np.argsort(-scores, axis=1, kind="stable")[:, :top]
    scores = np.take_along_axis(scores, ranked, axis=1)
    rows, places = np.nonzero(scores > -np.inf)
    probabilities = confidences[rows] * np.exp(scores[rows, places] - scores[rows, 0])
    names = Names(config.identifier.labels, ranked[rows, places].astype(np.int32))
    guesses = Records(Guess, {"lang": names, "confidence": Numbers(probabilities)})
    return Lists(guesses, np.searchsorted(rows, np.arange(len(labels) + 1)).astype(np.int32))
