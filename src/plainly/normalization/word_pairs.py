"""Sets of two words in a row, as sorted hashes, for tests that every token must pass quickly."""

import numpy as np

from plainly.engine.arrays import I64, U8
from plainly.engine.kernel import inline_kernel, kernel
from plainly.engine.machine import mix
from plainly.engine.word_table import WordTable, hash_bytes
from plainly.normalization.alphabet import BLANK

#: In place of a word's hash: any second word; an empty word, a sign or a text's edge.
ANY_WORD, NO_WORD = -1, 0


@kernel
def word_hash(word: U8, start: int, end: int) -> int:
    return hash_bytes(word, start, end, 0) & 0x7FFFFFFF if end > start else NO_WORD


@inline_kernel
def _key(first: int, second: int) -> int:
    return mix(mix(0, first), second)


@kernel
def has_pair(pairs: I64, first: int, second: int) -> bool:
    """For the hashes of two words."""
    key, low, high = _key(first, second), 0, len(pairs)
    while low < high:
        middle = (low + high) // 2
        low, high = (middle + 1, high) if pairs[middle] < key else (low, middle)
    return low < len(pairs) and pairs[low] == key


def pair_set(phrases: WordTable, wanted: U8) -> I64:
    """Of the `wanted` phrases that have a blank. Each is also held with ANY_WORD as its second."""
    keys = np.empty(2 * len(wanted), np.int64)
    return np.unique(keys[: _write_keys(phrases, wanted, keys)])


@kernel
def _write_keys(phrases: WordTable, wanted: U8, keys: I64) -> int:
    count = 0
    for phrase in range(len(wanted)):
        start, end = phrases.offsets[phrase], phrases.offsets[phrase + 1]
        for at in range(start, end if wanted[phrase] else start):
            if phrases.data[at] == BLANK:
                first = word_hash(phrases.data, start, at)
                keys[count] = _key(first, ANY_WORD)
                keys[count + 1] = _key(first, word_hash(phrases.data, at + 1, end))
                count += 2
                break
    return count
