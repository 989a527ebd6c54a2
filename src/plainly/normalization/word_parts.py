"""A Bloom filter of every start and every end of a lexicon's words.

A slip lies between a word's longest known start and its longest known end, and few letters continue
both. So the words that are one edit away take a few look-ups, however rare they are.
"""

import numpy as np

from plainly.engine.arrays import I32, U8
from plainly.engine.kernel import inline_kernel, kernel
from plainly.engine.machine import mix
from plainly.engine.word_table import WordTable

#: The hashes of an empty start and an empty end. Each letter is mixed in, from the outside.
NO_START, NO_END = 1 << 8, 1 << 9
_BITS_PER_WORD = 16


def word_parts(words: WordTable, ids: I32) -> U8:
    bits = np.zeros(1 << (_BITS_PER_WORD * len(ids) // 8 + 1).bit_length(), np.uint8)
    _mark_parts(words, ids, bits)
    return bits


@inline_kernel
def is_part(bits: U8, code: int) -> bool:
    return bool(bits[code >> 3 & len(bits) - 1] >> (code & 7) & 1)


@kernel
def _mark_parts(words: WordTable, ids: I32, bits: U8) -> None:
    for word in ids:
        first, stop = words.offsets[word], words.offsets[word + 1]
        start, end = NO_START, NO_END
        for at in range(stop - first):
            start, end = (
                mix(start, words.data[first + at] + 0),
                mix(end, words.data[stop - 1 - at] + 0),
            )
            bits[start >> 3 & len(bits) - 1] |= 1 << (start & 7)
            bits[end >> 3 & len(bits) - 1] |= 1 << (end & 7)
