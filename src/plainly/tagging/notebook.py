"""The tokens that one thread has met, each with a row of notes.

A row stands for a spelling in lower case and a kind of token. All that it holds follows from
those, so words that differ only in their capitals are worked out once.
"""

from collections.abc import Hashable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from plainly.engine.arrays import I32, U8, I32Matrix
from plainly.engine.kernel import inline_kernel, kernel
from plainly.engine.machine import prefetch
from plainly.engine.unicode import Unicode, fold_word, unicode_tables
from plainly.engine.word_table import ABSENT, WordTable, add_word, empty_table
from plainly.tagging.spelling import (
    MARKS,
    MAX_LETTERS,
    NUMERAL,
    PICTURE,
    STOP,
    TAG,
    read_letters,
)
from plainly.tagging.words import ROW, SHAPE, WORD_FACTS, WordNotes
from plainly.tokens import kinds
from plainly.tokens.scanner import Tokens

_LONGEST = 96  # bytes of a token that are read
_BYTES_PER_ROW = 16
_FIRST_ROOM, _BATCH_ROOM, _GROWTH = 1 << 11, 1 << 15, 4  # rows: for a few texts, and for many
_AHEAD = 16  # tokens: memory is asked for this long before it is read
_NIBBLE = 4
_FULL_STOP, _QUESTION_MARK, _EXCLAMATION_MARK, _COLON, _QUOTE = b'.?!:"'


class Index(NamedTuple):
    spellings: WordTable  # each ends in a byte for its kind
    #: By word id, once it is met: its row plus one, above four bits each of shape and kind.
    shortcuts: I32
    folded: U8
    letters: I32


class Notebook:
    """Its notes take memory only for the rows in use."""

    def __init__(self, capacity: int, width: int, seed: int) -> None:
        self._capacity, self._width, self._seed = capacity, width, seed
        self._start(capacity)

    def _start(self, rows: int) -> None:
        self._index = Index(
            empty_table(rows, rows * _BYTES_PER_ROW, self._seed),
            np.zeros(self._capacity, np.int32),
            np.zeros(2 * _LONGEST, np.uint8),
            np.zeros(MAX_LETTERS, np.int32),
        )
        self.notes = empty_notes(self._index.spellings, _FIRST_ROOM, self._width)
        #: What taggers keep by row.
        self.extras: dict[Hashable, Any] = {}

    def find_rows(self, data: U8, tokens: Tokens, wanted: U8, out: I32Matrix) -> None:
        """Fill the wanted texts' `ROW` and `SHAPE`. A full notebook starts afresh."""
        growth = 1
        while not _find_rows(unicode_tables(), data, tokens, wanted, self._index, out):
            self._start(growth * (len(self._index.spellings.offsets) - 1))
            growth = _GROWTH
        spellings, noted, facts, costs = self.notes
        if spellings.used.item() > len(facts):
            room = max(_GROWTH * len(facts), _BATCH_ROOM, spellings.used.item())
            grown = (regrown(matrix, noted.item(), room) for matrix in (facts, costs))
            self.notes = WordNotes(spellings, noted, *grown)


def empty_notes(spellings: WordTable, room: int, width: int) -> WordNotes:
    facts, costs = np.empty((room, WORD_FACTS), np.int32), np.empty((room, width), np.uint8)
    return WordNotes(spellings, np.zeros(1, np.int64), facts, costs)


def regrown(matrix: NDArray[Any], kept: int, room: int) -> NDArray[Any]:
    """The first `kept` rows of a matrix, and more that take no memory until they are written."""
    grown = np.empty((room, matrix.shape[1]), matrix.dtype)
    grown[:kept] = matrix[:kept]
    return grown


@inline_kernel
def _shape_of_sign(kind: int, first_byte: int) -> int:
    if kind == kinds.PUNCT:
        ends = first_byte in (_FULL_STOP, _QUESTION_MARK, _EXCLAMATION_MARK, _COLON, _QUOTE)
        return STOP if ends else MARKS
    if kinds.kind_is(kind, kinds.NUMERIC):
        return NUMERAL
    return TAG if kinds.kind_is(kind, kinds.REFERENCE) else PICTURE


@inline_kernel
def _look_up(unicode: Unicode, data: U8, start: int, end: int, kind: int, index: Index) -> int:
    """What a token's shortcut holds. Its row is ABSENT if there is no room."""
    if kind == kinds.WORD:
        shape = read_letters(unicode, data, start, end, index.letters)[1]
    else:
        shape = _shape_of_sign(kind, data[start])
    end = start if shape == TAG else min(end, start + _LONGEST)  # no link or user is learned
    length = fold_word(unicode.lower_shift, data, start, end, index.folded)
    index.folded[length] = kind
    row = add_word(index.spellings, index.folded, 0, length + 1)
    return ((row + 1) << _NIBBLE | shape) << _NIBBLE | kind


@kernel
def _find_rows(
    unicode: Unicode, data: U8, tokens: Tokens, wanted: U8, index: Index, out: I32Matrix
) -> bool:
    shortcuts, nibble = index.shortcuts, (1 << _NIBBLE) - 1
    for text in range(len(wanted)):
        for token in range(tokens.firsts[text], tokens.firsts[text + 1] if wanted[text] else 0):
            prefetch(shortcuts, tokens.words[min(token + _AHEAD, len(out) - 1)])
            word, kind = tokens.words[token], kinds.MODEL_KINDS[tokens.kinds[token]] + 0
            found = shortcuts[word] + 0 if word != ABSENT else 0
            if found == 0 or found & nibble != kind:
                start, end = tokens.starts[token], tokens.ends[token]
                found = _look_up(unicode, data, start, end, kind, index)
                if found >> 2 * _NIBBLE == 0:
                    return False
                if word != ABSENT:
                    shortcuts[word] = found
            out[token, ROW] = (found >> 2 * _NIBBLE) - 1
            out[token, SHAPE] = found >> _NIBBLE & nibble
    return True
