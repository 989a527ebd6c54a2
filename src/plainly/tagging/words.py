"""What is known about a token out of context. It is worked out once for each distinct word."""

from typing import NamedTuple

import numpy as np

from plainly.engine.arrays import F32, I32, U8, I32Matrix, U8Matrix
from plainly.engine.kernel import inline_kernel, kernel
from plainly.engine.unicode import Unicode
from plainly.language.model import Model
from plainly.language.word_scores import WordScratch, add_word_scores, largest, word_scratch
from plainly.tagging.spelling import (
    MARKS,
    MAX_LETTERS,
    NUMERAL,
    PICTURE,
    STOP,
    TAG,
    hash_letters,
    name_class,
    read_letters,
)
from plainly.tokens import kinds

# Columns of a word's facts. A row whose LENGTH is 0 has not been worked out yet.
LENGTH, SHAPE, CODE, ENDING, NAME_CLASS, RARITY, SPREAD = range(7)
WORD_FACTS = 7
#: A cost says how much less likely a word is in a language than in its best one, in nats times:
UNITS = 8
HIGHEST_COST = 255
_NEARBY = 3 * UNITS
_IMPOSSIBLE = -1e4
_FULL_STOP, _QUESTION_MARK, _EXCLAMATION_MARK, _COLON, _QUOTE = b'.?!:"'


class Knowledge(NamedTuple):
    unicode: Unicode
    names: I32
    #: Rows of a label, another whose score it may take (as `hi` that of `hi-Latn`), and a toll.
    stand_ins: I32Matrix


class WordNotes(NamedTuple):
    """Rows by word id. The last row serves the tokens that have no id."""

    facts: I32Matrix
    costs: U8Matrix  # by label of the language identifier


class Scratch(NamedTuple):
    word: WordScratch
    letters: I32
    totals: F32


def empty_notes(capacity: int, labels: int) -> WordNotes:
    rows = capacity + 1
    return WordNotes(np.zeros((rows, WORD_FACTS), np.int32), np.zeros((rows, labels), np.uint8))


def empty_scratch(_room: int) -> Scratch:
    word = word_scratch()
    return Scratch(word, np.zeros(MAX_LETTERS, np.int32), np.zeros_like(word.own))


@inline_kernel
def _shape_of_sign(kind: int, first_byte: int) -> int:
    if kind == kinds.PUNCT:
        ends = first_byte in (_FULL_STOP, _QUESTION_MARK, _EXCLAMATION_MARK, _COLON, _QUOTE)
        return STOP if ends else MARKS
    if kind == kinds.NUMBER or kind >= kinds.PHONE:
        return NUMERAL
    return TAG if kinds.URL <= kind <= kinds.HASHTAG else PICTURE


@inline_kernel
def _note_costs(own: F32, stand_ins: I32Matrix, facts: I32, costs: U8) -> None:
    best, spread = np.float32(largest(own)), 0
    for label in range(len(costs)):
        cost = np.int32(min((best - own[label]) * np.float32(UNITS), np.float32(HIGHEST_COST)))
        costs[label] = cost
        spread += int(cost < _NEARBY)
    for row in range(len(stand_ins)):
        label, other, toll = stand_ins[row, 0], stand_ins[row, 1], stand_ins[row, 2]
        costs[label] = min(costs[label] + 0, costs[other] + toll)
    facts[RARITY], facts[SPREAD] = int(max(-float(best), 0.0) * UNITS), spread


@kernel
def note_token(
    model: Model,
    known: Knowledge,
    data: U8,
    start: int,
    end: int,
    kind: int,
    scratch: Scratch,
    facts: I32,
    costs: U8,
) -> None:
    """Fill the facts of the token `data[start:end]`, and its costs if it is a word."""
    letters = scratch.letters
    if kinds.URL <= kind <= kinds.HASHTAG:
        end = start  # nothing is learned about a particular link or user
    length, shape = read_letters(known.unicode, data, start, end, letters)
    facts[LENGTH] = length
    facts[CODE] = hash_letters(letters, 0, length) >> 32 if end > start else kind
    facts[ENDING] = hash_letters(letters, max(length - 3, 0), length) >> 32
    if kind != kinds.WORD:
        facts[SHAPE] = _shape_of_sign(kind, data[start])
        facts[NAME_CLASS] = facts[RARITY] = facts[SPREAD] = 0
        return
    facts[SHAPE] = shape
    facts[NAME_CLASS] = name_class(known.names, letters, length)
    own = scratch.word.own[: len(costs)]
    own[:] = _IMPOSSIBLE  # only the labels of the word's script get a score
    add_word_scores(model, data, start, end, scratch.word, scratch.totals)
    _note_costs(own, known.stand_ins, facts, costs)
