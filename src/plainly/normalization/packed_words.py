"""Sorted words as a model file holds them, front-coded. They are hashed when it is loaded."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from plainly.engine.arrays import U8
from plainly.engine.kernel import kernel
from plainly.engine.texts import Texts, from_strings
from plainly.engine.unicode import copy_bytes
from plainly.engine.word_table import WordTable, add_word, empty_table
from plainly.errors import ModelError
from plainly.normalization.alphabet import LONGEST, ROW

_LONGEST = ROW - 8
#: Each word starts with a byte of this plus the number of bytes to cut from the word before it.
#: One stream of cuts and letters deflates best, since whole paradigms recur in it.
_CUT = 256 - _LONGEST - 1
#: Precedes a letter that would pass for a cut.
_ESCAPE = _CUT - 1


class PackedWords(NamedTuple):
    stream: U8
    size: int  # the number of words
    letters: int  # their bytes in all


def pack_words(words: Sequence[str]) -> PackedWords:
    """Distinct words of at most 40 bytes. Each keeps its position as its id."""
    texts = from_strings(words)
    stream = np.empty(2 * len(texts.data) + len(words), np.uint8)
    return PackedWords(stream[: _pack(texts, stream)], len(words), len(texts.data))


@kernel
def _pack(words: Texts, out: U8) -> int:
    at = before = 0
    for word in range(len(words.offsets) - 1):
        start, end = words.offsets[word], words.offsets[word + 1]
        shared = 0
        while shared < min(start - before, end - start):
            if words.data[before + shared] != words.data[start + shared]:
                break
            shared += 1
        out[at] = _CUT + start - before - shared
        at += 1
        for byte in words.data[start + shared : end]:
            out[at] = _ESCAPE
            at += byte >= _ESCAPE
            out[at] = byte
            at += 1
        before = start
    return at


def unpacked(packed: PackedWords, longest: int = LONGEST) -> WordTable:
    if 0 <= packed.size <= len(packed.stream) and 0 <= packed.letters <= packed.size * ROW:
        table = empty_table(packed.size, packed.letters)
        is_whole = _unpack(packed.stream, np.zeros(ROW, np.uint8), table)
        if (
            is_whole
            and table.used[0] == packed.size
            and np.diff(table.offsets).max(initial=0) <= longest
        ):
            return table
    raise ModelError("a normalizer is damaged: a list of its words is wrong")


@kernel
def _unpack(stream: U8, word: U8, table: WordTable) -> bool:
    at = length = count = 0
    while at < len(stream):
        length -= stream[at] - _CUT
        if stream[at] < _CUT or length < 0:
            return False
        at += 1
        while at < len(stream) and stream[at] < _CUT and length < _LONGEST:
            at += stream[at] == _ESCAPE and at + 1 < len(stream)
            word[length] = stream[at]
            at, length = at + 1, length + 1
        if add_word(table, word, 0, length) != count:
            return False
        count += 1
    return True


@kernel
def copy_word(table: WordTable, word: int, out: U8) -> int:
    """Write the word with this id into `out`, and return its length."""
    return copy_bytes(table.data, table.offsets[word], table.offsets[word + 1], out, 0)
