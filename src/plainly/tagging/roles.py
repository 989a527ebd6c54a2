"""Chooses each text's likely languages, and gives each token its cost in those.

A text has three roles to fill: a first language, a second one, and English. The tagger learns
over roles, so it needs no labelled data for the languages that fill them.

A language earns a role by what it saves on its best stretches of words, less a fee at each end
of a stretch. So a few small words in a row count, and the same words far apart do not.
"""

from typing import NamedTuple

import numpy as np

from plainly.engine.arrays import F32, I16, I32, U8, I32Matrix, U8Matrix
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
    WordNotes,
    copy_facts,
)
from plainly.tokens.kinds import WORD

FIRST, SECOND, ENGLISH = range(3)
ROLES = 3
#: In place of a role's label: nothing fills it; choose what fills it.
VACANT, OPEN = 0, -1
TOKEN_FACTS = COSTS + ROLES
#: In place of a text's field.
UNWANTED = -1
#: In place of a prior.
RULED_OUT = -(1 << 30)
_FULL_SAY, _LESS_SAY = 16, 10
# In `UNITS`: the fee for each end of a stretch, and where a sign is there. A text's edges are free.
_SWITCH, _PAUSE = 14, 7
#: The most that a word saves, and if it is in another script than the text's languages.
_MOST, _MOST_IF_ALIEN = 8 * UNITS, 20 * UNITS
_RARE = 17 * UNITS  # a word that is rarer than this in every language counts for less
_DRIFT = 1  # for each word of the text: what some language gains by chance


class Priors(NamedTuple):
    """In `UNITS`, for an OPEN first and second role."""

    labels: I32Matrix  # padded
    #: What the words' rivals must save for the labels to be looked at.
    bars: I32
    surcharges: I32  # by the label in the first role: what a second language must save on top


class Casting(NamedTuple):
    """What decides on roles and fields, whatever the text."""

    priors: Priors
    chiefs: I32  # by label: the one that stands for its language
    fields: U8Matrix  # by the labels of the first and the second role


class Described(NamedTuple):
    facts: I32Matrix  # by token
    roles: I32Matrix  # by text: labels of the language identifier
    fields: I32  # by text


class Standings(NamedTuple):
    """Scratch space, by padded label."""

    gains: I32
    leads: I16  # of being inside a stretch over being outside


@inline_kernel
def _say(facts: I32) -> int:
    """How much a word counts in the choice: a name or a rare string says little."""
    if facts[NAME_CLASS] >= LIKELY_NAME:
        return _FULL_SAY // 2 if facts[SHAPE] == SMALL else _FULL_SAY // 8
    say = _LESS_SAY if TITLE <= facts[SHAPE] <= CAMEL else _FULL_SAY
    return say * _LESS_SAY // _FULL_SAY if facts[RARITY] > _RARE else say


@inline_kernel
def _at_stake(facts: I32, so_far: int) -> int:
    """The limit applies before a label's own cost, so that the better of two good labels wins."""
    if facts[IS_HAN] and so_far < HIGHEST_COST:
        return 0  # the languages that write these share most of their words
    alien = so_far == HIGHEST_COST and facts[LENGTH] > 3
    return min(so_far, _MOST_IF_ALIEN if alien else _MOST)


@inline_kernel
def _extend(lead: int, fee: int, stake: int, cost: int, say: int) -> tuple[int, int]:
    """A stretch may end or begin for a `fee`, and then comes a word. Return the gain and lead."""
    # Every step is cut to 16 bits, so that a loop over the labels takes many at once.
    narrow, limit = np.int16(lead), np.int16(fee)
    kept = min(narrow, limit)
    saved = np.int16(np.int16(stake) - np.int16(cost))
    weighed = np.int16(np.int16(saved * np.int16(say)) >> 4)
    return int(np.int16(narrow - kept)), int(np.int16(max(kept, np.int16(-limit)) + weighed))


@inline_kernel
def _so_far(facts: I32) -> int:
    return int(min(facts[COSTS + FIRST], facts[COSTS + SECOND], facts[COSTS + ENGLISH]))


@kernel
def _gain(facts: I32Matrix, column: int) -> int:
    """What a language saves, whose costs are in a `column` of the facts."""
    gain, lead, fee = 0, 0, 0
    for token in range(len(facts)):
        own = facts[token]
        if own[KIND] != WORD:
            fee = min(fee, _PAUSE)
            continue
        so_far = min(own[COSTS + FIRST], own[COSTS + SECOND]) + 0
        so_far = so_far if column == IN_ENGLISH else _so_far(own)
        gained, lead = _extend(lead, fee, _at_stake(own, so_far), own[column], _say(own))
        gain, fee = gain + gained, _SWITCH
    return gain + max(lead, 0)


@kernel
def _best_label(
    facts: I32Matrix, costs: U8Matrix, roles: I32, prior: I32, least: int, standings: Standings
) -> int:
    """The label whose stretches save the most beyond its prior, or VACANT if under `least`."""
    gains, leads = standings
    for token in range(len(facts)):
        for line in range(0, len(gains), 64):
            prefetch(costs, facts[token, ROW] * len(gains) + line)
    for label in range(len(gains)):
        gains[label], leads[label] = prior[label], 0
    fee = words = 0
    for token in range(len(facts)):
        own = facts[token]
        if own[KIND] != WORD:
            fee = min(fee, _PAUSE)
            continue
        row = costs[own[ROW]]
        stake, say = _at_stake(own, _so_far(own)), _say(own)
        for label in range(len(gains)):
            gained, leads[label] = _extend(leads[label], fee, stake, row[label], say)
            gains[label] += gained
        fee, words = _SWITCH, words + 1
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
def cast_roles(
    firsts: I32,
    wanted: U8,
    notes: WordNotes,
    casting: Casting,
    english_hurdles: F32,
    standings: Standings,
    out: Described,
) -> None:
    """Fill the wanted texts' OPEN role, their field, and the rest of their tokens' facts.

    English loses its role in a text whose words say less for it than the text's hurdle. The
    first two roles change places where a specialist wants that.
    """
    priors, chiefs, fields = casting
    costs = notes.costs
    for text in range(len(wanted)):
        if not wanted[text]:
            out.fields[text] = UNWANTED
            continue
        roles, facts = out.roles[text], out.facts[firsts[text] : firsts[text + 1]]
        copy_facts(notes.facts, firsts[text], firsts[text + 1], out.facts)
        role = FIRST if roles[FIRST] == OPEN else SECOND
        _fill_costs(facts, costs, roles)
        if roles[role] == OPEN:
            roles[role] = VACANT
            least = priors.surcharges[roles[FIRST]]
            if _gain(facts, RIVAL) >= priors.bars[role] + least:
                best = _best_label(facts, costs, roles, priors.labels[role], least, standings)
                roles[role] = chiefs[best]
        first, second, hurdle = roles[FIRST], roles[SECOND], english_hurdles[text] * UNITS
        if second != VACANT and fields[second, first] and not fields[first, second]:
            roles[FIRST], roles[SECOND] = second, first
        if roles[role] != VACANT:
            _fill_costs(facts, costs, roles)
        if hurdle and _gain(facts, IN_ENGLISH) < hurdle:
            roles[ENGLISH] = VACANT
        out.fields[text] = fields[roles[FIRST], roles[SECOND]]
