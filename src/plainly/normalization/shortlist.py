"""The best few candidates for one written word, kept while its sources are searched."""

from typing import NamedTuple

import numpy as np

from plainly.engine.arrays import I32, I64, U8, I32Matrix, U8Matrix
from plainly.engine.kernel import kernel
from plainly.engine.unicode import copy_bytes
from plainly.normalization.alphabet import LONGEST, ROW
from plainly.normalization.channel import GRID_SIZE, TOO_COSTLY, number_letters, writing_cost
from plainly.normalization.features import LISTED
from plainly.normalization.hashed import STEPS

SIZE, SOURCE, LISTING, FREQUENCY, COST, RANK_SCORE = range(6)  # of an entry
COUNT, CAPACITY, FLOOR, WRITTEN_SIZE, READ_SIZE = range(5)  # of the list
MOST_CANDIDATES = 24
NOT_LISTED = -1
_LISTED_BONUS = 1000
_DEAREST = 255 * 4
_SPREAD = 2 * STEPS  # per place on the list: how far below the best a candidate may be


class Shortlist(NamedTuple):
    words: U8Matrix  # spelled
    entries: I32Matrix
    state: I64
    written: U8  # the word in hand, spelled
    read: U8  # the same with its digits read out, as the numbers of its letters
    letters: U8  # scratch
    grid: I32  # scratch


def empty_shortlist() -> Shortlist:
    written, read, letters = (np.zeros(ROW, np.uint8) for _ in range(3))
    words = np.zeros((MOST_CANDIDATES, ROW), np.uint8)
    entries = np.zeros((MOST_CANDIDATES, 6), np.int32)
    grid = np.zeros(GRID_SIZE, np.int32)
    return Shortlist(words, entries, np.zeros(5, np.int64), written, read, letters, grid)


@kernel
def _equal(word: U8, start: int, end: int, other: U8, size: int) -> bool:
    if end - start != size:
        return False
    for at in range(size):
        if word[start + at] != other[at]:
            return False
    return True


@kernel
def _weakest(entries: I32Matrix, count: int) -> int:
    weakest = 0
    for entry in range(1, count):
        if entries[entry, RANK_SCORE] < entries[weakest, RANK_SCORE]:
            weakest = entry
    return weakest


@kernel
def offer(
    shortlist: Shortlist,
    numbers: U8,
    costs: U8,
    word: U8,
    start: int,
    end: int,
    frequency: int,
    source: int,
    listing: int,
) -> None:
    """Put `word[start:end]` on the list if it is new and among the best."""
    state, entries, size = shortlist.state, shortlist.entries, end - start
    bonus = _LISTED_BONUS if source == LISTED else 0
    limit = frequency + bonus - state[FLOOR]
    if limit <= 0 or not 0 < size <= LONGEST:
        return
    if _equal(word, start, end, shortlist.written, state[WRITTEN_SIZE]):
        return
    for entry in range(state[COUNT]):
        if _equal(word, start, end, shortlist.words[entry], entries[entry, SIZE]):
            return
    number_letters(numbers, word, start, end, shortlist.letters)
    cost = writing_cost(
        costs, shortlist.letters, size, shortlist.read, state[READ_SIZE], limit, shortlist.grid
    )
    if cost >= limit and (cost == TOO_COSTLY or source != LISTED):
        return
    entry = state[COUNT] if state[COUNT] < state[CAPACITY] else _weakest(entries, state[COUNT])
    state[COUNT] = max(state[COUNT], entry + 1)
    entries[entry, SIZE] = copy_bytes(word, start, end, shortlist.words[entry], 0)
    entries[entry, SOURCE], entries[entry, LISTING] = source, listing
    entries[entry, FREQUENCY], entries[entry, COST] = frequency, min(cost, _DEAREST)
    entries[entry, RANK_SCORE] = frequency + bonus - cost
    state[FLOOR] = max(state[FLOOR], frequency - cost - _SPREAD * (state[CAPACITY] // 2 + 1))
    if state[COUNT] == state[CAPACITY]:
        state[FLOOR] = max(state[FLOOR], entries[_weakest(entries, state[COUNT]), RANK_SCORE])
