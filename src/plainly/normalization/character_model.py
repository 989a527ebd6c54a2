"""A character 5-gram model of a language's words, counted from its lexicon when that is loaded.

It tells a plausible new word from a slip, and respells words that no list holds.
"""

import math
from typing import NamedTuple

import numpy as np

from plainly.engine.arrays import I32, I64, U8, U16, U8Matrix
from plainly.engine.kernel import inline_kernel, kernel
from plainly.engine.machine import mix
from plainly.engine.word_table import WordTable
from plainly.normalization.alphabet import EDGE, LETTERS, ROW
from plainly.normalization.lexicon import STEPS

ORDER = 5
BEAM = 4
_SLOT_BITS = 20
_SMOOTHING = 10.0  # the weight of a shorter history, in counts
#: A count stops here, and then says nothing. The chances of a letter without any history.
_FULL, _ANY_LETTER, _UNSEEN_LETTER = 0xFFFF, 0.03, 1e-4
_LEAST_CHANCE = 1e-200
_LOW = LETTERS - 1
_NO_GUESS = 1 << 20
_MOST_VARIANTS = 24


class CharacterModel(NamedTuple):
    counts: U16  # of n-grams, hashed without their keys
    letters: U8  # those in use
    variants: U8Matrix  # [letter]: itself and the letters whose base it is, ended by 0


class Beam(NamedTuple):
    """Two sets of `BEAM` guesses, which take turns to be read and written."""

    words: U8Matrix
    lengths: I32
    costs: I32
    histories: I64


def empty_beam() -> Beam:
    sizes, costs = np.zeros((2, 2 * BEAM), np.int32)
    return Beam(np.zeros((2 * BEAM, ROW), np.uint8), sizes, costs, np.zeros(2 * BEAM, np.int64))


def count_characters(words: WordTable, ids: I32, bases: U8) -> CharacterModel:
    counts, uses = np.zeros(1 << _SLOT_BITS, np.uint16), np.zeros(LETTERS, np.int32)
    _count(words, ids, counts, uses)
    uses[EDGE] = 0
    letters = np.flatnonzero(uses > len(ids) // 2000).astype(np.uint8)
    variants = np.zeros((LETTERS, _MOST_VARIANTS), np.uint8)
    variants[:, 0] = np.arange(LETTERS)
    for letter in letters[(bases[letters] != letters) & (bases[letters] != 0)].tolist():
        row = variants[bases[letter]]
        row[min(np.count_nonzero(row), _MOST_VARIANTS - 2)] = letter
    return CharacterModel(counts, letters, variants)


@inline_kernel
def _slot(history: int, order: int) -> int:
    gram = history & ((1 << 7 * order) - 1) | 1 << 7 * order
    return mix(0, gram) & (1 << _SLOT_BITS) - 1


@inline_kernel
def _count_grams(counts: U16, history: int) -> None:
    for order in range(1, ORDER + 1):
        slot = _slot(history, order)
        counts[slot] += counts[slot] < _FULL


@kernel
def _count(words: WordTable, ids: I32, counts: U16, uses: I32) -> None:
    for word in ids:
        history, end = EDGE, words.offsets[word + 1]
        _count_grams(counts, history)
        for at in range(words.offsets[word], end + 1):
            letter = words.data[at] & _LOW if at < end else EDGE
            history = history << 7 | letter
            uses[letter] += 1
            _count_grams(counts, history)


@inline_kernel
def _letter_chance(counts: U16, history: int) -> float:
    """Of the last letter of `history`, which holds seven bits a letter."""
    seen, out_of = counts[_slot(history, 1)] + 0, _FULL
    chance = _ANY_LETTER if seen else _UNSEEN_LETTER
    for order in range(2, ORDER + 1):
        # No n-gram is commoner than its parts, which undoes most collisions.
        out_of = min(out_of, counts[_slot(history >> 7, order - 1)] + 0)
        seen = min(seen, out_of, counts[_slot(history, order)] + 0)
        if out_of < _FULL:
            chance = (seen + _SMOOTHING * chance) / (out_of + _SMOOTHING)
    return chance


@inline_kernel
def _cost(chance: float) -> int:
    return int(-STEPS * math.log(chance))


@kernel
def surprisal(counts: U16, word: U8, length: int) -> tuple[int, int]:
    """Of a whole word, and of its least likely letter."""
    history, total, least = EDGE, 1.0, 1.0
    for at in range(length + 1):
        history = history << 7 | (word[at] & _LOW if at < length else EDGE)
        chance = _letter_chance(counts, history)
        total, least = total * chance, min(least, chance)
    return _cost(max(total, _LEAST_CHANCE)), _cost(least)


@kernel
def _extend(counts: U16, beam: Beam, source: int, letter: int, times: int, first: int) -> None:
    """Put a guess with `letter` added `times` among those from `first` on, if it is good enough."""
    history, cost, length = beam.histories[source], beam.costs[source] + 0, beam.lengths[source] + 0
    for _ in range(times):
        history = history << 7 | letter & _LOW
        cost += _cost(_letter_chance(counts, history))
    worst = first
    for guess in range(first + 1, first + BEAM):
        worst = guess if beam.costs[guess] > beam.costs[worst] else worst
    if cost < beam.costs[worst]:
        for at in range(length + times):
            beam.words[worst, at] = beam.words[source, at] if at < length else letter
        beam.lengths[worst], beam.costs[worst] = length + times, cost
        beam.histories[worst] = history


@kernel
def respell(model: CharacterModel, word: U8, length: int, unstretch: bool, beam: Beam) -> int:
    """The row of the likeliest spelling that adds diacritics, or else shortens each long run.

    The spelling ends with an EDGE, which its length counts.
    """
    for guess in range(BEAM):
        beam.costs[guess] = _NO_GUESS
    beam.costs[0], beam.lengths[0], beam.histories[0] = 0, 0, EDGE
    at = old = 0
    while at <= length:
        letter, new = word[at] + 0 if at < length else EDGE, BEAM - old
        is_run = unstretch and at + 2 < length and word[at + 1] == word[at + 2] == letter
        for guess in range(new, new + BEAM):
            beam.costs[guess] = _NO_GUESS
        for guess in range(old, old + BEAM):
            for option in range(1 + is_run if unstretch else _MOST_VARIANTS):
                written = (
                    letter
                    if unstretch or option == 0
                    else model.variants[letter & _LOW, option] + 0
                )
                if written == 0 or beam.costs[guess] == _NO_GUESS:
                    break
                _extend(model.counts, beam, guess, written, 1 + option * unstretch, new)
        at, old = at + (3 if is_run else 1), new
    best = old
    for guess in range(old + 1, old + BEAM):
        best = guess if beam.costs[guess] < beam.costs[best] else best
    return best
