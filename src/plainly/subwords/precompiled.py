"""SentencePiece's precompiled normalizer: a darts-clone double array from strings to new ones.

It is applied as Hugging Face `tokenizers` does, which differs from SentencePiece: a short grapheme
is replaced whole by the entry of its shortest prefix, and any other character by character.
"""

import base64
from functools import partial
from typing import NamedTuple

import numpy as np

from plainly.engine.arrays import U8, U32
from plainly.engine.kernel import inline_kernel, kernel
from plainly.engine.unicode import code_point
from plainly.subwords.characters import CONTROL, EXTEND, PREPEND, kinds_table
from plainly.subwords.normalizers import put_replacement
from plainly.subwords.splits import (
    ADDED,
    END,
    SOURCE,
    START,
    Splits,
    SplitStep,
    character_end,
    put_split,
    put_unchanged,
    rewritten,
)
from plainly.subwords.trie import NO_PIECE

_SHORT_GRAPHEME = 5  # bytes
_NO_ENTRY = -1
_IS_VALUE, _HAS_VALUE, _IS_FAR = 1 << 31, 1 << 8, 1 << 9
_CARRIAGE_RETURN, _LINE_FEED = b"\r\n"


class _CharsMap(NamedTuple):
    units: U32
    strings: U8  # each ends in a zero byte
    kinds: U8


def precompiled_step(encoded: str) -> SplitStep:
    stored = base64.b64decode(encoded)
    size = int.from_bytes(stored[:4], "little")
    units = np.frombuffer(stored, "<u4", size // 4, 4).astype(np.uint32)
    strings = np.frombuffer(f"{stored[4 + size :].decode()}\0".encode(), np.uint8)
    if len(units) == 0:
        raise ValueError("the precompiled_charsmap is empty")
    kinds = kinds_table(extenders=EXTEND, prependers=PREPEND, grapheme_controls=CONTROL)
    return partial(rewritten, _normalize, _CharsMap(units, strings, kinds))


@inline_kernel
def _offset(unit: int) -> int:
    return (unit >> 10) << (8 if unit & _IS_FAR else 0)


@inline_kernel
def _entry(table: _CharsMap, data: U8, start: int, end: int) -> int:
    """Where the string for the shortest listed prefix starts. A damaged table has no entries."""
    units = table.units
    node = _offset(units[0])
    for at in range(start, end):
        node ^= data[at]
        if data[at] == 0 or node >= len(units) or units[node] & (_IS_VALUE | 0xFF) != data[at]:
            break
        unit = int(np.int64(units[node]))
        node ^= _offset(unit)
        if unit & _HAS_VALUE and node < len(units):
            entry = int(np.int64(units[node])) & ~_IS_VALUE
            is_sound = entry < len(table.strings) and table.strings[entry] & 0xC0 != 0x80
            return entry if is_sound else _NO_ENTRY
    return _NO_ENTRY


@inline_kernel
def _grapheme_end(kinds: U8, data: U8, start: int, end: int) -> int:
    """By UAX #29, less its rules for Hangul, emoji and conjuncts, which join no short graphemes."""
    kind, at = kinds[code_point(data, start)], character_end(data, start)
    if kind == CONTROL:
        return at + (data[start] == _CARRIAGE_RETURN and at < end and data[at] == _LINE_FEED)
    while at < end:
        following = kinds[code_point(data, at)]
        if following != EXTEND and (kind != PREPEND or following == CONTROL):
            break
        kind, at = following, character_end(data, at)
    return at


@kernel
def _normalize(table: _CharsMap, splits: Splits, out: Splits) -> tuple[int, int]:
    data, strings = splits.data, table.strings
    at = count = 0
    for row in range(len(splits.rows)):
        start, last, first = splits.rows[row, START] + 0, splits.rows[row, END] + 0, at
        added, source = splits.rows[row, ADDED], splits.rows[row, SOURCE]
        done = grapheme_end = start
        while start < last and added == NO_PIECE:
            entry, end = _NO_ENTRY, start
            if start == grapheme_end:
                end = grapheme_end = _grapheme_end(table.kinds, data, start, last)
                if character_end(data, start) < end <= start + _SHORT_GRAPHEME:
                    entry = _entry(table, data, start, end)
            if entry == _NO_ENTRY:
                end = character_end(data, start)
                entry = _entry(table, data, start, end)
            if entry != _NO_ENTRY:
                stop = entry
                while strings[stop]:
                    stop += 1
                at = put_unchanged(splits, done, start, out, at)
                at, done = put_replacement(splits, start, end, strings, entry, stop, out, at), end
            start = end
        at = put_unchanged(splits, done, last, out, at)
        count = put_split(out.rows, count, first, at, added, source)
    return at, count
