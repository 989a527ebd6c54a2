"""Guesses standard words that no list holds, by learned rewrite rules and a model of letters.

This is what restores diacritics and endings in languages with more forms than any dictionary.
"""

from typing import NamedTuple

import numpy as np

from plainly.engine.arrays import I32, U8, I32Matrix, U8Matrix
from plainly.engine.kernel import inline_kernel, kernel
from plainly.engine.machine import mix
from plainly.engine.unicode import copy_bytes
from plainly.normalization.alphabet import LONGEST, ROW
from plainly.normalization.hashed import STEPS, value_of

ORDER = 5
WORD_END = 0x7F  # stands before and after a word, in rules and in the model of letters
WORD_START = int.from_bytes(bytes([WORD_END] * (ORDER - 1)))
RULE_LETTERS = 4
# A rule is a row: its cost, then each side as a length and the letters.
RULE_COST, WRITTEN_SIDE, STANDARD_SIDE, RULE_SIZE = 0, 1, 2 + RULE_LETTERS, 3 + 2 * RULE_LETTERS
BEAM = 4
COST, LENGTH, HISTORY, CODE = range(4)  # of a guess
NO_GUESS = 1 << 20
_BACK_OFF = STEPS
_REPEAT_COST = STEPS
_WIDTH = 6 * STEPS  # a guess that is this much worse than the best is given up


class Rewriter(NamedTuple):
    letter_costs: I32  # hashed: minus the logarithm of a letter's chance after those before it
    rules: U8Matrix
    firsts: I32  # [byte]: the first rule whose written side starts with it
    edit_chances: I32  # hashed by `edit_key`: how often an edit is made where it can be


class Guesses(NamedTuple):
    """`BEAM` rows for each number of letters read."""

    words: U8Matrix
    states: I32Matrix


def empty_guesses() -> Guesses:
    rows = (ROW + 1) * BEAM
    return Guesses(np.zeros((rows, ROW), np.uint8), np.zeros((rows, 4), np.int32))


@kernel
def _letter_cost(letter_costs: I32, letters: int) -> int:
    """The cost of the last of `letters`, which are packed a byte each."""
    for order in range(ORDER, 0, -1):
        cost = value_of(letter_costs, letters & ((1 << 8 * order) - 1))
        if cost:
            return cost + (ORDER - order) * _BACK_OFF
    return 255


@inline_kernel
def _with_letter(history: int, letter: int) -> int:
    return (history & 0xFFFFFFFF) << 8 | letter


@kernel
def oddness(letter_costs: I32, word: U8, length: int) -> int:
    """How unlike the language's words a spelled word looks."""
    cost, history = 0, WORD_START
    for at in range(length + 1):
        history = _with_letter(history, word[at] + 0 if at < length else WORD_END)
        cost += _letter_cost(letter_costs, history)
    return cost


@kernel
def edit_key(written: U8, size: int, word: U8, length: int, start: int, end: int) -> int:
    """Names what differs between two words, but for `start` and `end` letters that they share.

    With -1 for either, the edge of the word is a part of the edit.
    """
    key = mix(1, (start < 0) + 2 * (end < 0))
    for at in range(max(start, 0), size - max(end, 0)):
        key = mix(key, written[at])
    for at in range(max(start, 0), length - max(end, 0)):
        key = mix(key, 256 + word[at])
    return key


@kernel
def _extend(
    letter_costs: I32, guesses: Guesses, guess: int, more: U8, size: int, cost: int, read: int
) -> None:
    """Offer a guess with `more[:size]` added to the beam of those that have read `read` letters."""
    states = guesses.states
    length, history, code = (
        states[guess, LENGTH],
        states[guess, HISTORY] + 0,
        states[guess, CODE] + 0,
    )
    cost += states[guess, COST]
    for at in range(size):
        history, code = _with_letter(history, more[at]), mix(code, more[at]) >> 33
        cost += _letter_cost(letter_costs, history)
    worst = read * BEAM
    for rival in range(read * BEAM, (read + 1) * BEAM):
        if states[rival, COST] + _WIDTH < cost:
            return
        if states[rival, CODE] == code and states[rival, COST] != NO_GUESS:
            worst = rival
            break
        if states[rival, COST] > states[worst, COST]:
            worst = rival
    if cost < states[worst, COST] and length + size <= LONGEST:
        copy_bytes(guesses.words[guess], 0, length, guesses.words[worst], 0)
        states[worst, LENGTH] = copy_bytes(more, 0, size, guesses.words[worst], length)
        states[worst, COST], states[worst, HISTORY], states[worst, CODE] = cost, history, code


@inline_kernel
def _applies(rule: U8, word: U8, at: int) -> bool:
    for letter in range(1, rule[WRITTEN_SIDE]):
        if word[at + letter] != rule[WRITTEN_SIDE + 1 + letter]:
            return False
    return True


@kernel
def rewrite(rewriter: Rewriter, word: U8, length: int, guesses: Guesses) -> int:
    """Search for likelier spellings, and return the first of the `BEAM` rows that hold them.

    Each ends in WORD_END. `word[length]` is overwritten.
    """
    states, costs = guesses.states, rewriter.letter_costs
    word[length] = WORD_END
    for guess in range((length + 2 + RULE_LETTERS) * BEAM):
        states[guess, COST] = NO_GUESS
    states[0, COST], states[0, LENGTH], states[0, HISTORY], states[0, CODE] = 0, 0, WORD_START, 1
    for guess in range((length + 1) * BEAM):
        if states[guess, COST] == NO_GUESS:
            continue
        at = guess // BEAM
        _extend(costs, guesses, guess, word[at:], 1, 0, at + 1)
        if at > 0 and word[at] == word[at - 1]:
            _extend(costs, guesses, guess, word, 0, _REPEAT_COST, at + 1)
        for row in range(rewriter.firsts[word[at]], rewriter.firsts[word[at] + 1]):
            rule = rewriter.rules[row]
            read = at + rule[WRITTEN_SIDE]
            if read <= length + 1 and _applies(rule, word, at):
                more, size = rule[STANDARD_SIDE + 1 :], rule[STANDARD_SIDE]
                _extend(costs, guesses, guess, more, size, rule[RULE_COST], read)
    return (length + 1) * BEAM
