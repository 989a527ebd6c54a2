"""Finds the pieces of pre-tokens in the lexeme store, through a small two-way cache.

The cache holds no pieces, only where the store has them. It spares a common pre-token the store's
locks and three reads from memory, which would double the time to encode.
"""

from typing import Any, NamedTuple
from weakref import ref

import numpy as np

from plainly.engine.arrays import I32, I64
from plainly.engine.kernel import inline_kernel, kernel
from plainly.engine.lexemes import Attribute, LexemeStore
from plainly.engine.machine import load_eight, mix, prefetch
from plainly.engine.ragged import Ragged
from plainly.engine.simd import BLOCK
from plainly.engine.word_table import ABSENT, WordTable, add_word, hash_bytes
from plainly.subwords.pre_tokens import PreTokens

_SHORT = 12  # bytes; a pre-token this short and the place of its pieces fit in two numbers
_SETS, _SET_SIZE = 1 << 15, 4  # two ways of two numbers; the first is for proven pre-tokens
_SIZE_BITS, _START_BITS = 6, 25
_RUN, _AHEAD = 128, 8  # how far ahead the cache and the store are fetched
_OPENING = 1 << 13  # pre-tokens that fill an empty cache with the commonest, before the rest
_UNUSED = -1
_LOW_HALF = 0xFFFFFFFF
# For each size, the bits past a pre-token's end. They are set, since no text holds the byte 0xFF.
_BEYOND = np.array(
    [[0] * size + [0xFF] * (16 - size) for size in range(_SHORT + 1)], np.uint8
).view(np.int64)


class PiecePlaces(NamedTuple):
    """Per pre-token: where its pieces start among the store's, and how many they are."""

    starts: I32
    sizes: I32
    firsts: I32  # where they start once they are gathered
    missed: I32  # scratch
    keys: tuple[I64, I64, I64, I64]  # scratch


def empty_places(size: int) -> PiecePlaces:
    starts, sizes, firsts, missed = (np.zeros(size + BLOCK, np.int32) for _ in range(4))
    heads, tails, slots, steps = np.empty((4, _RUN), np.int64)
    return PiecePlaces(starts, sizes, firsts, missed, (heads, tails, slots, steps))


class RecentPreTokens:
    """For one attribute, and one thread at a time."""

    def __init__(self, attribute: Attribute[Ragged]) -> None:
        self._attribute = attribute
        self._slots = np.empty(_SETS * _SET_SIZE, np.int64)
        self._store: ref[LexemeStore] | None = None

    def locate(self, store: LexemeStore, cut: PreTokens, count: int, places: PiecePlaces) -> Any:
        """Fill in the places, and return the items that they point into."""
        if self._store is not None and self._store() is store:
            items = self._locate(store, cut, count, places)
            if not store.is_full:  # else it may have dropped the rows that the cache knows
                return items
        self._slots.fill(_UNUSED)
        self._store = ref(store)
        if count > _OPENING and not store.is_full:
            self._locate(store, cut, _OPENING, places)
            return self.locate(store, cut, count, places)
        return self._locate(store, cut, count, places)

    def _locate(self, store: LexemeStore, cut: PreTokens, count: int, places: PiecePlaces) -> Any:
        missed = places.missed[: _recall(self._slots, cut, count, places)]
        lexemes = np.empty(len(missed), np.int32)
        store.intern(_intern, cut, missed, lexemes)
        rows, (items, offsets) = store.look_up(self._attribute, lexemes)
        _note(self._slots, cut, rows, offsets, places)
        return items


@inline_kernel
def _key(cut: PreTokens, token: int) -> tuple[int, int, int]:
    """A pre-token's first bytes as two numbers, and their slot. A long one's tail is too large."""
    start, end = cut.bounds[token] + 0, cut.bounds[token + 1]
    size = min(end - start, _SHORT)
    head = load_eight(cut.data, start) | _BEYOND[size, 0]
    tail = (load_eight(cut.data, start + 8) | _BEYOND[size, 1]) & _LOW_HALF
    slot = _SET_SIZE * (mix(head, tail << 29) >> 20 & (_SETS - 1))
    return head, tail | (end - start > _SHORT) << 32, slot


@inline_kernel
def _take(recent: I64, way: int, head: int, tail: int, places: PiecePlaces, token: int) -> bool:
    """Copy a way's place, and say whether it is the right one."""
    rest = recent[way + 1]
    places.starts[token] = rest >> 32 + _SIZE_BITS
    places.sizes[token] = rest >> 32 & (1 << _SIZE_BITS) - 1
    return bool((recent[way] == head) & (rest & _LOW_HALF == tail))


@kernel
def _recall(recent: I64, cut: PreTokens, count: int, places: PiecePlaces) -> int:
    """Take the places of recent pre-tokens, and list the others as missed. Returns their number."""
    heads, tails, slots, steps = places.keys
    misses = 0
    for first in range(0, count, _RUN):
        run = min(_RUN, count - first)
        for step in range(run):
            heads[step], tails[step], slots[step] = _key(cut, first + step)
            prefetch(recent, slots[step])
        doubts = 0
        for step in range(run):
            steps[doubts] = step
            doubts += not _take(recent, slots[step], heads[step], tails[step], places, first + step)
        for step in steps[:doubts]:
            slot, places.missed[misses] = slots[step], first + step
            if _take(recent, slot + 2, heads[step], tails[step], places, first + step):
                for at in (slot, slot + 1):
                    recent[at], recent[at + 2] = recent[at + 2], recent[at]
            else:  # an earlier swap may have moved it to the first way
                misses += not _take(recent, slot, heads[step], tails[step], places, first + step)
    return int(np.int64(misses))


@kernel
def _intern(table: WordTable, cut: PreTokens, missed: I32, lexemes: I32) -> bool:
    data, bounds = cut.data, cut.bounds
    for miss in range(len(missed)):
        soon = missed[min(miss + _AHEAD, len(missed) - 1)]
        code = hash_bytes(data, bounds[soon], bounds[soon + 1], table.seed)
        prefetch(table.slots, code & (len(table.slots) - 1))
        lexemes[miss] = add_word(table, data, bounds[missed[miss]], bounds[missed[miss] + 1])
        if lexemes[miss] == ABSENT:
            return False
    return True


@kernel
def _note(recent: I64, cut: PreTokens, rows: I32, offsets: I64, places: PiecePlaces) -> None:
    for miss in range(len(rows)):
        soon = min(miss + 2 * _AHEAD, len(rows) - 1)
        prefetch(offsets, rows[soon])
        prefetch(recent, _key(cut, places.missed[soon])[2])
        token, start = places.missed[miss], offsets[rows[miss]]
        size = offsets[rows[miss] + 1] - start
        places.starts[token], places.sizes[token] = start, size
        head, tail, slot = _key(cut, token)
        if (tail <= _LOW_HALF) & (size >> _SIZE_BITS == 0) & (start >> _START_BITS == 0):
            slot += 2 * ((recent[slot + 1] != _UNUSED) & (recent[slot] != head))
            recent[slot], recent[slot + 1] = head, (start << _SIZE_BITS | size) << 32 | tail
