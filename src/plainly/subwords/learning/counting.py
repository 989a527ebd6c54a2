"""Counts the words of a stream of texts, split just as the encoder will split them."""

import os
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from plainly.engine.arrays import I32, I64, U8
from plainly.engine.kernel import kernel
from plainly.engine.texts import Texts
from plainly.engine.word_table import WordTable, add_word, empty_table
from plainly.errors import InputError
from plainly.subwords.scheme import Scheme
from plainly.subwords.splits import ADDED, END, START
from plainly.subwords.trie import NO_PIECE

_MAX_WORDS, _MAX_BYTES = 1 << 25, 1 << 29  # twice these is what a word table can address


class WordCounts(NamedTuple):
    """The distinct words, in the order in which they were first seen."""

    words: Texts
    counts: I64


class _PreTokenCounts:
    def __init__(self) -> None:
        self._table = empty_table(0, 0)
        self._counts = np.zeros(0, np.int64)

    def add(self, data: U8, starts: I32, ends: I32) -> None:
        used = int(self._table.used[0])
        words, size = used + len(starts), int(self._table.offsets[used] + (ends - starts).sum())
        if words > len(self._counts) or size + 8 > len(self._table.data):
            self._grow(words, size)
        _count(self._table, data, starts, ends, self._counts)

    def _grow(self, words: int, size: int) -> None:
        if words >= _MAX_WORDS or size >= _MAX_BYTES:
            raise InputError("the corpus has too many distinct words: learn from a sample of it")
        old, used = self._table, self._table.used[0]
        words = max(2 * words, len(self._counts))
        self._table = empty_table(
            words, max(2 * size, len(old.data)), int.from_bytes(os.urandom(7))
        )
        counts = np.zeros(words, np.int64)
        _count(self._table, old.data, old.offsets[:used], old.offsets[1 : used + 1], counts)
        counts[:used] = self._counts[:used]
        self._counts = counts

    def result(self) -> WordCounts:
        used = self._table.used[0]
        offsets = self._table.offsets[: used + 1].astype(np.int64)
        return WordCounts(Texts(self._table.data[: offsets[-1]], offsets), self._counts[:used])


def count_words(chunks: Iterable[Texts], scheme: Scheme) -> WordCounts:
    tally, padding = _PreTokenCounts(), np.zeros(8, np.uint8)
    for data, _, rows in map(scheme.split, chunks):
        is_word = rows[:, ADDED] == NO_PIECE
        tally.add(np.append(data, padding), rows[:, START][is_word], rows[:, END][is_word])
    return tally.result()


@kernel
def _count(table: WordTable, data: U8, starts: I32, ends: I32, counts: I64) -> None:
    for word in range(len(starts)):
        counts[add_word(table, data, starts[word], ends[word])] += 1
