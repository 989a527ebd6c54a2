"""Chooses each text's likely languages, and gives each token its cost in those.

A text has three roles to fill: a first language, a second one, and English. The tagger learns
over roles, so it needs no labelled data for the languages that fill them.

A language's gain is the cost that it saves on its best spans of words, less a penalty at each end
of a span: a two-state Viterbi pass, run for all languages at once. So a few small words in a row
count, and the same words far apart do not.
"""

from typing import NamedTuple

import numpy as np

from plainly.engine.arrays import F32, I16, I32, I32Matrix, U8Matrix
from plainly.engine.kernel import inline_kernel, kernel
from plainly.engine.machine import prefetch
from plainly.tagging.spelling import CAMEL, LIKELY_NAME, SMALL, TITLE
from plainly.tagging.words import (
    COSTS,
    HIGHEST_COST,
    IN_ENGLISH,
    IS_HAN,
    KIND,
    LENGTH,
    NAME_CLASS,
    RARITY,
    RIVAL,
    ROW,
    SHAPE,
    UNITS,
)
from plainly.tokens.kinds import WORD

FIRST, SECOND, ENGLISH = range(3)
ROLES = 3
#: In place of a role's label: nothing fills it; choose what fills it.
VACANT, OPEN = 0, -1
#: In place of a prior.
RULED_OUT = -(1 << 30)
_FULL_WEIGHT, _LOW_WEIGHT = 16, 10
# In `UNITS`: the penalty for each end of a span, and at a sign. A text's edges are free.
_SWITCH_PENALTY, _PAUSE_PENALTY = 14, 7
#: The most that a word saves, and if it is in another script than the text's languages.
_MOST, _MOST_IF_ALIEN = 8 * UNITS, 20 * UNITS
_RARE = 17 * UNITS  # a word that is rarer than this in every language counts for less
_DRIFT = 1  # for each word of the text: what some language gains by chance


class RolePriors(NamedTuple):
    """In `UNITS`, for an OPEN first and second role."""

    labels: I32Matrix  # padded
    thresholds: I32  # what the words' rivals must gain for the labels to be searched
    penalties: I32  # by the label in the first role: what a second language must gain on top
    main_labels: I32  # by label: the one that stands for its language


class RolePolicy(NamedTuple):
    roles: I32Matrix  # by the label of the text: how its roles start out
    english_thresholds: F32  # likewise, in nats: English loses its role if it gains less
    priors: RolePriors


class GainScratch(NamedTuple):
    """By padded label."""

    gains: I32
    leads: I16  # of being inside a span over being outside


@inline_kernel
def _word_weight(facts: I32) -> int:
    """How much a word counts in the choice: a name or a rare string shows little."""
    if facts[NAME_CLASS] >= LIKELY_NAME:
        return _FULL_WEIGHT // 2 if facts[SHAPE] == SMALL else _FULL_WEIGHT // 8
    weight = _LOW_WEIGHT if TITLE <= facts[SHAPE] <= CAMEL else _FULL_WEIGHT
    return weight * _LOW_WEIGHT // _FULL_WEIGHT if facts[RARITY] > _RARE else weight


@inline_kernel
def _most_saving(facts: I32, lowest: int) -> int:
    """The limit applies before a label's own cost, so that the better of two good labels wins."""
    if facts[IS_HAN] and lowest < HIGHEST_COST:
        return 0  # the languages that write these share most of their words
    alien = lowest == HIGHEST_COST and facts[LENGTH] > 3
    return min(lowest, _MOST_IF_ALIEN if alien else _MOST)


@inline_kernel
def _extend(lead: int, penalty: int, saving: int, cost: int, weight: int) -> tuple[int, int]:
    """A span may end or begin for a `penalty`, and then comes a word. Return the gain and lead."""
    # Every step is cut to 16 bits, so that a loop over the labels takes many at once.
    narrow, limit = np.int16(lead), np.int16(penalty)
    kept = min(narrow, limit)
    saved = np.int16(np.int16(saving) - np.int16(cost))
    weighed = np.int16(np.int16(saved * np.int16(weight)) >> 4)
    return int(np.int16(narrow - kept)), int(np.int16(max(kept, np.int16(-limit)) + weighed))


@inline_kernel
def _lowest_cost(facts: I32) -> int:
    return int(min(facts[COSTS + FIRST], facts[COSTS + SECOND], facts[COSTS + ENGLISH]))


@kernel
def _gain(facts: I32Matrix, column: int) -> int:
    """What a language saves, whose costs are in a `column` of the facts."""
    gain, lead, penalty = 0, 0, 0
    for token in range(len(facts)):
        own = facts[token]
        if own[KIND] != WORD:
            penalty = min(penalty, _PAUSE_PENALTY)
            continue
        lowest = min(own[COSTS + FIRST], own[COSTS + SECOND]) + 0
        lowest = lowest if column == IN_ENGLISH else _lowest_cost(own)
        gained, lead = _extend(
            lead, penalty, _most_saving(own, lowest), own[column], _word_weight(own)
        )
        gain, penalty = gain + gained, _SWITCH_PENALTY
    return gain + max(lead, 0)


@kernel
def _best_label(
    facts: I32Matrix, costs: U8Matrix, roles: I32, prior: I32, least: int, scratch: GainScratch
) -> int:
    """The label whose spans save the most beyond its prior, or VACANT if under `least`."""
    gains, leads = scratch.gains[: len(prior)], scratch.leads[: len(prior)]
    for token in range(len(facts)):
        for line in range(0, len(gains), 64):
            prefetch(costs, facts[token, ROW] * len(gains) + line)
    for label in range(len(gains)):
        gains[label], leads[label] = prior[label], 0
    penalty = words = 0
    for token in range(len(facts)):
        own = facts[token]
        if own[KIND] != WORD:
            penalty = min(penalty, _PAUSE_PENALTY)
            continue
        row = costs[own[ROW]]
        saving, weight = _most_saving(own, _lowest_cost(own)), _word_weight(own)
        for label in range(len(gains)):
            gained, leads[label] = _extend(leads[label], penalty, saving, row[label], weight)
            gains[label] += gained
        penalty, words = _SWITCH_PENALTY, words + 1
    for role in range(ROLES):
        gains[roles[role]] = RULED_OUT
    best = np.int32(RULED_OUT)
    for label in range(len(gains)):
        gains[label] += max(np.int32(leads[label]), np.int32(0))
        best = max(best, gains[label])
    for label in range(len(gains) if best > least + _DRIFT * words else 0):
        if gains[label] == best:
            return label
    return VACANT


@kernel
def _fill_costs(facts: I32Matrix, costs: U8Matrix, roles: I32) -> None:
    first, second, english = roles[FIRST], roles[SECOND], roles[ENGLISH]
    for token in range(len(facts)):
        own = facts[token]
        row, is_word = own[ROW], own[KIND] == WORD
        own[COSTS + FIRST] = costs[row, first] + 0 if first > VACANT and is_word else HIGHEST_COST
        own[COSTS + SECOND] = (
            costs[row, second] + 0 if second > VACANT and is_word else HIGHEST_COST
        )
        own[COSTS + ENGLISH] = own[IN_ENGLISH] if english != VACANT else HIGHEST_COST


@kernel
def assign_roles(
    facts: I32Matrix,
    costs: U8Matrix,
    policy: RolePolicy,
    label: int,
    crf_of: U8Matrix,
    scratch: GainScratch,
    roles: I32,
) -> int:
    """Fill the `roles` of a text that has this `label`, and its tokens' COSTS. Return its CRF.

    The first two roles change places where a specialist CRF wants that.
    """
    priors, threshold = policy.priors, policy.english_thresholds[label] * UNITS
    for role in range(ROLES):
        roles[role] = policy.roles[label, role]
    role = FIRST if roles[FIRST] == OPEN else SECOND
    _fill_costs(facts, costs, roles)
    if roles[role] == OPEN:
        roles[role] = VACANT
        least = priors.penalties[roles[FIRST]]
        if _gain(facts, RIVAL) >= priors.thresholds[role] + least:
            best = _best_label(facts, costs, roles, priors.labels[role], least, scratch)
            roles[role] = priors.main_labels[best]
    first, second = roles[FIRST], roles[SECOND]
    if second != VACANT and crf_of[second, first] and not crf_of[first, second]:
        roles[FIRST], roles[SECOND] = second, first
    if roles[role] != VACANT:
        _fill_costs(facts, costs, roles)
    if threshold and _gain(facts, IN_ENGLISH) < threshold:
        roles[ENGLISH] = VACANT
    return int(crf_of[roles[FIRST], roles[SECOND]])
