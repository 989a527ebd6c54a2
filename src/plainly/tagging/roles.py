"""Chooses each text's likely languages, and gives each token its cost in those.

A text has three roles to fill: a first language, a second one, and English. The tagger learns
over roles, so it needs no labelled data for the languages that fill them.
"""

from typing import NamedTuple

import numpy as np

from plainly.engine.arrays import F32, I32, U8, I32Matrix
from plainly.engine.kernel import inline_kernel, kernel
from plainly.engine.words import ABSENT
from plainly.language.model import Model
from plainly.language.word_scores import largest
from plainly.tagging.spelling import LIKELY_NAME, SMALL, TITLE
from plainly.tagging.words import (
    HIGHEST_COST,
    LENGTH,
    NAME_CLASS,
    SHAPE,
    UNITS,
    WORD_FACTS,
    Knowledge,
    Scratch,
    WordNotes,
    note_token,
)
from plainly.tokens.kinds import WORD
from plainly.tokens.scanner import Tokens

FIRST, SECOND, ENGLISH = range(3)
ROLES = 3
#: In place of a role's label: nothing fills it; choose what fills it.
VACANT, OPEN = 0, -1
#: A token's facts are those of its word, and then its cost in each role.
COSTS = WORD_FACTS
TOKEN_FACTS = COSTS + ROLES

# A word speaks for a new language by what it saves beyond a toll, up to a limit.
_TOLL, _MOST = 2 * UNITS, 8 * UNITS
_DRIFT = 0.1  # nats a word: what some language gains on any long text by chance


class Described(NamedTuple):
    facts: I32Matrix  # by token
    roles: I32Matrix  # by text: labels of the language identifier


@inline_kernel
def _say(facts: I32) -> float:
    """How much a word counts in the choice: a name says little about its text's languages."""
    if facts[NAME_CLASS] >= LIKELY_NAME:
        return 0.5 if facts[SHAPE] == SMALL else 0.1
    return 0.6 if facts[SHAPE] == TITLE else 1.0


@inline_kernel
def _english_gain(facts: I32Matrix) -> float:
    gain = 0.0
    for token in range(len(facts)):
        row = facts[token]
        saved = min(row[COSTS + FIRST], row[COSTS + SECOND]) - row[COSTS + ENGLISH] - _TOLL
        gain += _say(row) * min(max(saved, 0), _MOST) / UNITS
    return gain


@inline_kernel
def _add_gains(costs: U8, so_far: int, weight: float, gains: F32) -> None:
    """The limit applies before a label's own cost, so that the better of two good labels wins."""
    base, scale = min(so_far - _TOLL, _MOST), np.float32(weight / UNITS)
    for label in range(len(costs)):
        saved = np.float32(base) - np.float32(costs[label])
        gains[label] += scale * max(saved, np.float32(0))


@inline_kernel
def _best_label(gains: F32, prior: F32, words: int, roles: I32) -> int:
    for label in range(len(gains)):
        gains[label] += prior[label]
    for role in range(ROLES):
        gains[max(roles[role], VACANT)] = -np.inf
    best = np.float32(largest(gains))
    if best > _DRIFT * words:
        for label in range(len(gains)):
            if gains[label] == best:
                return label
    return VACANT


@kernel
def describe_texts(
    model: Model,
    known: Knowledge,
    data: U8,
    tokens: Tokens,
    wanted: U8,
    priors: tuple[F32, F32],
    english_hurdles: F32,
    notes: WordNotes,
    scratch: Scratch,
    gains: F32,
    out: Described,
) -> None:
    """Fill the wanted texts' facts, and their OPEN role by that role's prior.

    English loses its role in a text whose words say less for it than the text's hurdle.
    """
    spare = len(notes.facts) - 1
    for text in range(len(out.roles)):
        if not wanted[text]:
            continue
        roles = out.roles[text]
        open_role = FIRST if roles[FIRST] == OPEN else SECOND
        while True:  # once to choose, if there is a choice, and once with the choice made
            choosing, words = roles[open_role] == OPEN, 0
            if choosing:
                gains[:] = 0
            for token in range(tokens.firsts[text], tokens.firsts[text + 1]):
                kind, row = tokens.kinds[token], tokens.words[token] + 0
                row = spare if row == ABSENT else row
                facts, costs = notes.facts[row], notes.costs[row]
                if row == spare or facts[LENGTH] == 0:
                    start, end = tokens.starts[token], tokens.ends[token]
                    note_token(model, known, data, start, end, kind, scratch, facts, costs)
                for fact in range(WORD_FACTS):
                    out.facts[token, fact] = facts[fact]
                cheapest = HIGHEST_COST
                for role in range(ROLES):
                    filled = kind == WORD and roles[role] > VACANT
                    cost = costs[roles[role]] + 0 if filled else HIGHEST_COST
                    out.facts[token, COSTS + role], cheapest = cost, min(cheapest, cost)
                words += kind == WORD
                if choosing and kind == WORD and cheapest > _TOLL:
                    _add_gains(costs, cheapest, _say(facts), gains)
            if not choosing:
                break
            prior = priors[0] if open_role == FIRST else priors[1]
            roles[open_role] = _best_label(gains, prior, words, roles)
            if roles[open_role] == VACANT:
                break
        own = out.facts[tokens.firsts[text] : tokens.firsts[text + 1]]
        if english_hurdles[text] and _english_gain(own) < english_hurdles[text]:
            roles[ENGLISH] = VACANT
