"""The word table: gives each distinct byte string a dense id.

It serves both as the growing table of words met so far and as a model's fixed vocabulary.
Any array that words are read from needs eight bytes of padding after the last word.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from plainly.engine.arrays import I32, I64, U8
from plainly.engine.kernel import inline_kernel, kernel
from plainly.engine.machine import load_eight, mix
from plainly.engine.texts import Texts, from_strings
from plainly.engine.unicode import copy_bytes

ABSENT = -1
_PADDING = np.zeros(8, np.uint8)
_ID_BITS = 0x3FFFFFF  # a slot holds id + 1, under five bits of the hash


class WordTable(NamedTuple):
    """Word `i` is `data[offsets[i]:offsets[i + 1]]`."""

    slots: I32  # open addressing; a power of two long, and never full
    offsets: I32
    data: U8
    used: I64  # one item: the number of words
    seed: int


def empty_table(words: int, data_bytes: int, seed: int = 0) -> WordTable:
    return WordTable(
        np.zeros(1 << (words * 3 // 2 + 1).bit_length(), np.int32),
        np.zeros(words + 1, np.int32),
        np.zeros(data_bytes + 8, np.uint8),
        np.zeros(1, np.int64),
        seed,
    )


def table_of(words: Sequence[str] | Texts) -> WordTable:
    """A table in which each of the distinct `words` has its position as its id."""
    texts = padded(words if isinstance(words, Texts) else from_strings(words))
    table = empty_table(texts.size, int(texts.offsets[-1]))
    add_words(table, texts, np.empty(texts.size, np.int32))
    if table.used[0] != texts.size:
        raise ValueError("the words of a table must be distinct")
    return table


def words_of(table: WordTable) -> list[str]:
    return Texts(table.data, table.offsets[: table.used[0] + 1].astype(np.int64)).to_list()


def is_sound(table: WordTable) -> bool:
    """Whether kernels can search a stored table without leaving its arrays or looping."""
    size, ids = len(table.slots), table.slots & _ID_BITS
    return bool(
        size & (size - 1) == 0
        and table.used.tolist() == [len(table.offsets) - 1]
        and np.count_nonzero(table.slots) == np.count_nonzero(ids) < size
        and ids.max() < len(table.offsets)
        and (np.diff(table.offsets, prepend=0, append=len(table.data) - 8) >= 0).all()
    )


def padded(texts: Texts) -> Texts:
    """With the bytes after the last word that hashing needs."""
    start, end = texts.offsets.item(0), texts.offsets.item(-1)
    offsets = texts.offsets - start if start else texts.offsets
    return Texts(np.concatenate((texts.data[start:end], _PADDING)), offsets)


@inline_kernel
def _block(data: U8, at: int, end: int) -> int:
    """Up to eight bytes from `at`, with those past `end` zeroed."""
    block = load_eight(data, at)
    return block if end - at >= 8 else block & ~(-1 << (8 * (end - at)))


@inline_kernel
def hash_bytes(data: U8, start: int, end: int, seed: int) -> int:
    """A 64-bit hash, of either sign. Stored models depend on its exact result."""
    state = mix(seed, end - start)
    while start < end:
        state = mix(state, _block(data, start, end))
        start += 8
    return state


@inline_kernel
def _holds(table: WordTable, word: int, data: U8, start: int, end: int) -> bool:
    shift = table.offsets[word] - start
    if table.offsets[word + 1] - shift != end:
        return False
    while start < end:
        if _block(data, start, end) != _block(table.data, start + shift, end + shift):
            return False
        start += 8
    return True


@inline_kernel
def _probe(table: WordTable, data: U8, start: int, end: int) -> tuple[int, int, int]:
    """The word's id or ABSENT, the slot where the search ended, and the hash's tag."""
    code = hash_bytes(data, start, end, table.seed)
    tag = (code >> 32) & 0x7FFFFFFF & ~_ID_BITS
    mask = len(table.slots) - 1
    slot = code & mask
    while table.slots[slot] != 0:
        word = (table.slots[slot] & _ID_BITS) - 1
        if table.slots[slot] & ~_ID_BITS == tag and _holds(table, word, data, start, end):
            return word, slot, tag
        slot = (slot + 1) & mask
    return ABSENT, slot, tag


@kernel
def find_word(table: WordTable, data: U8, start: int, end: int) -> int:
    """The id of `data[start:end]`, or ABSENT."""
    return _probe(table, data, start, end)[0]


@inline_kernel
def add_word(table: WordTable, data: U8, start: int, end: int) -> int:
    """The id of `data[start:end]`, new if need be; ABSENT if the table has no room for it."""
    word, slot, tag = _probe(table, data, start, end)
    if word != ABSENT:
        return word
    word = int(table.used[0])
    if word + 1 == len(table.offsets) or table.offsets[word] + end - start + 8 > len(table.data):
        return ABSENT
    table.offsets[word + 1] = copy_bytes(data, start, end, table.data, table.offsets[word])
    table.slots[slot] = tag | (word + 1)
    table.used[0] = word + 1
    return word


@kernel
def add_words(table: WordTable, words: Texts, ids: I32) -> bool:
    """Fill `ids` for as many of the first words, and say whether all fitted."""
    for word in range(len(ids)):
        ids[word] = add_word(table, words.data, words.offsets[word], words.offsets[word + 1])
        if ids[word] == ABSENT:
            return False
    return True
