"""Which languages the words of a call's texts may have, and how much evidence each one needs."""

from collections.abc import Iterable, Sequence

import numpy as np

from plainly.engine.arrays import F32, I32, I32Matrix
from plainly.tagging.languages import TaggerLanguages, is_romanized
from plainly.tagging.roles import (
    ENGLISH,
    FIRST,
    OPEN,
    ROLES,
    RULED_OUT,
    SECOND,
    VACANT,
    RolePolicy,
    RolePriors,
)
from plainly.tagging.words import UNITS

#: In nats: the evidence that a language of the best prior needs to be a text's first beside
#: English, and to be its second.
_FIRST_THRESHOLD, _SECOND_THRESHOLD = 1.25, 2.5
#: The first threshold is lower by this share of `TaggerLanguages.mixing`.
_MIXING_BONUS = 0.5
#: The evidence that English needs in a text of another language whose own script is Latin.
_ENGLISH_THRESHOLD = 2.5
#: Below this log prior, the identifier knows few of a language's words, so many look foreign.
_WELL_KNOWN, _BARELY_KNOWN = -4.0, -6.0
#: For each nat below the first, so much more is asked of English, and of a second language.
_ENGLISH_PENALTY, _SECOND_PENALTY = 1.5, 3.5


def role_policy(
    languages: TaggerLanguages, text_labels: Sequence[str], allowed: Iterable[str] | None
) -> RolePolicy:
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
    return RolePolicy(roles, english_thresholds(languages)[own] * latin, open_priors(languages))


def english_thresholds(languages: TaggerLanguages) -> F32:
    """By language. One that often mixes with English has none."""
    thresholds = _ENGLISH_THRESHOLD + _ENGLISH_PENALTY * _obscurity(languages)
    lowered: F32 = np.maximum(thresholds - languages.mixing[: len(thresholds)], 0)
    return lowered


def open_priors(languages: TaggerLanguages) -> RolePriors:
    """For words of any language."""
    logs = languages.log_odds
    first = logs + _MIXING_BONUS * languages.mixing[: len(logs)] - _FIRST_THRESHOLD
    labels = _in_units(languages, first, logs - _SECOND_THRESHOLD)
    penalties = (UNITS * _SECOND_PENALTY * _obscurity(languages)).astype(np.int32)
    penalties[[VACANT, *languages.english_kin]] = 0  # what those lack, English supplies
    return RolePriors(labels, -labels.max(axis=1), penalties, languages.main_labels)


def _obscurity(languages: TaggerLanguages) -> F32:
    return (_WELL_KNOWN - languages.prior).clip(0, -_BARELY_KNOWN)


def _limited(
    languages: TaggerLanguages, own: I32, roles: I32Matrix, admitted: set[int]
) -> RolePolicy:
    others = sorted(admitted - {VACANT, languages.english})
    if languages.english not in admitted:
        roles[:, ENGLISH] = VACANT
    if len(others) <= 2:
        roles[:, :ENGLISH] = [*others, VACANT, VACANT][:2]
        swapped = (own != VACANT) & (roles[:, SECOND] == own)
        roles[swapped, :ENGLISH] = roles[swapped, SECOND::-1]
    logs = np.full(len(languages.codes), -np.inf, np.float32)
    logs[others] = 0
    labels = _in_units(languages, logs - _FIRST_THRESHOLD, logs - _SECOND_THRESHOLD)
    no_penalties = np.zeros(len(logs), np.int32)
    priors = RolePriors(labels, np.zeros(2, np.int32), no_penalties, languages.main_labels)
    return RolePolicy(roles, np.zeros(len(own), np.float32), priors)


def _in_units(languages: TaggerLanguages, first: F32, second: F32) -> I32Matrix:
    labels = np.full((2, languages.width), RULED_OUT, np.int32)
    labels[:, : len(first)] = np.maximum(UNITS * np.stack((first, second)), RULED_OUT)
    return labels
