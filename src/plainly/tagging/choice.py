"""Which languages the words of a call's texts may have, and how much each must show first."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from plainly.engine.arrays import F32, I32, I32Matrix
from plainly.tagging.languages import Languages, is_romanized
from plainly.tagging.roles import ENGLISH, FIRST, OPEN, ROLES, RULED_OUT, SECOND, VACANT, Priors
from plainly.tagging.words import UNITS

#: In nats: what the words must say for a language of the best prior beside English, and for one
#: more beside those.
_FIRST_HURDLE, _SECOND_HURDLE = 1.25, 2.5
#: The first hurdle is lower by this share of `Languages.mixing`.
_MIXING_BONUS = 0.5
#: What they must say for English in a text of another language whose own script is Latin.
_ENGLISH_HURDLE = 2.5
#: Below this log prior, the identifier knows few of a language's words, so many look foreign.
_WELL_KNOWN, _BARELY_KNOWN = -4.0, -6.0
#: For each nat below the first, so much more is asked of English, and of a second language.
_ENGLISH_SURCHARGE, _SECOND_SURCHARGE = 1.5, 3.5


class Choice(NamedTuple):
    roles: I32Matrix  # by the label of the text: how its roles start out
    english_hurdles: F32  # likewise
    priors: Priors


def choice_of(
    languages: Languages, text_labels: Sequence[str], allowed: Iterable[str] | None
) -> Choice:
    """For texts that have one of `text_labels`, and words of the `allowed` labels or any."""
    own = languages.labels_of(text_labels)
    foreign = (own != languages.english) & (own != VACANT)
    roles = np.full((len(own), ROLES), languages.english, np.int32)
    roles[:, FIRST] = np.where(foreign, own, OPEN)
    roles[:, SECOND] = np.where(foreign, OPEN, VACANT)
    if allowed is not None:
        return _limited(languages, own, roles, set(languages.labels_of(allowed).tolist()))
    edited = foreign & ~np.array([is_romanized(label) for label in text_labels], bool)
    scripts = [languages.identifier.scripts.get(label, "Latn") for label in text_labels]
    latin = edited & (np.array(scripts, str) == "Latn")
    roles[edited & (languages.prior[own] < _BARELY_KNOWN), SECOND] = VACANT
    return Choice(roles, english_hurdles(languages)[own] * latin, open_priors(languages))


def english_hurdles(languages: Languages) -> F32:
    """By language. One that often mixes with English has none."""
    hurdles = _ENGLISH_HURDLE + _ENGLISH_SURCHARGE * _obscurity(languages)
    lowered: F32 = np.maximum(hurdles - languages.mixing[: len(hurdles)], 0)
    return lowered


def open_priors(languages: Languages) -> Priors:
    logs = languages.log_odds
    first = logs + _MIXING_BONUS * languages.mixing[: len(logs)] - _FIRST_HURDLE
    labels = _in_units(languages, first, logs - _SECOND_HURDLE)
    surcharges = (UNITS * _SECOND_SURCHARGE * _obscurity(languages)).astype(np.int32)
    surcharges[[VACANT, *languages.english_kin]] = 0  # what those lack, English supplies
    return Priors(labels, -labels.max(axis=1), surcharges)


def _obscurity(languages: Languages) -> F32:
    return (_WELL_KNOWN - languages.prior).clip(0, -_BARELY_KNOWN)


def _limited(languages: Languages, own: I32, roles: I32Matrix, admitted: set[int]) -> Choice:
    others = sorted(admitted - {VACANT, languages.english})
    if languages.english not in admitted:
        roles[:, ENGLISH] = VACANT
    if len(others) <= 2:
        roles[:, :ENGLISH] = [*others, VACANT, VACANT][:2]
        swapped = (own != VACANT) & (roles[:, SECOND] == own)
        roles[swapped, :ENGLISH] = roles[swapped, SECOND::-1]
    logs = np.full(len(languages.codes), -np.inf, np.float32)
    logs[others] = 0
    labels = _in_units(languages, logs - _FIRST_HURDLE, logs - _SECOND_HURDLE)
    priors = Priors(labels, np.zeros(2, np.int32), np.zeros(len(logs), np.int32))
    return Choice(roles, np.zeros(len(own), np.float32), priors)


def _in_units(languages: Languages, first: F32, second: F32) -> I32Matrix:
    labels = np.full((2, languages.width), RULED_OUT, np.int32)
    labels[:, : len(first)] = np.maximum(UNITS * np.stack((first, second)), RULED_OUT)
    return labels
