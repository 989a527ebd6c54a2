"""Strings on their way to the model: rewritten by normalizers, and cut by pre-tokenizers.

It plays the part of `PreTokenizedString` in Hugging Face `tokenizers`, for many strings at once.
"""

from collections.abc import Callable
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from plainly.engine.arrays import I32, I64, U8, I32Matrix
from plainly.engine.kernel import inline_kernel, kernel
from plainly.engine.spans import gather
from plainly.engine.texts import SURROGATES, Texts
from plainly.engine.unicode import put_code_point, width
from plainly.errors import InputError
from plainly.subwords.trie import NO_PIECE

#: A split's bytes, the added token that it is (else NO_PIECE), and the string that it comes from.
START, END, ADDED, SOURCE, _FIELDS = range(5)
BLANK = ord(" ")
_MOST_BYTES = 1 << 29
_SPARE = 64  # bytes


class Splits(NamedTuple):
    """The splits are in order, and none is empty."""

    data: U8
    origins: I32  # per byte: the place in its source string of a byte of its character
    rows: I32Matrix


#: A normalizer or a pre-tokenizer. It leaves added tokens as they are.
SplitStep: TypeAlias = Callable[[Splits], Splits]


class Tiling(NamedTuple):
    """What a model makes of splits: the piece that starts at a byte has its id and end there."""

    ids: I32
    ends: I32


def splits_of(texts: Texts, *, aligned: bool) -> Splits:
    """A split for each text. Unless `aligned`, origins are left out here and in every step."""
    data = texts.data[texts.offsets.item(0) : texts.offsets.item(-1)]
    origins = np.empty(len(data) if aligned else 0, np.int32)
    rows = np.empty((texts.size, _FIELDS), np.int32)
    return Splits(data, origins, rows[: _lay_out(texts.offsets, origins, rows)])


@kernel
def _lay_out(offsets: I64, origins: I32, rows: I32Matrix) -> int:
    count = 0
    for text in range(len(offsets) - 1):
        start, end = offsets[text] - offsets[0], offsets[text + 1] - offsets[0]
        count = put_split(rows, count, start, end, NO_PIECE, text)
        for at in range(start, min(end, len(origins))):
            origins[at] = at - start
    return count


def strings_of(splits: Splits) -> list[str]:
    return gather(splits.data, splits.rows[:, START].copy(), splits.rows[:, END].copy()).to_list()


def byte_size(text: str) -> int:
    return len(text.encode("utf-8", SURROGATES))


def resplit(cut: Callable[..., int], settings: Any, splits: Splits) -> Splits:
    """Run the kernel `cut(settings, splits, rows)`, which writes new rows and counts them."""
    rows = np.empty((len(splits.data) + 1, _FIELDS), np.int32)
    return Splits(splits.data, splits.origins, rows[: cut(settings, splits, rows)])


def rewritten(write: Callable[..., tuple[int, int]], settings: Any, splits: Splits) -> Splits:
    """Run the kernel `write(settings, splits, out)`, which counts the bytes and rows it needs."""
    room = 2 * len(splits.data) + _SPARE
    while room < _MOST_BYTES:
        data, origins = np.empty(room, np.uint8), np.empty(len(splits.origins) and room, np.int32)
        rows = np.empty_like(splits.rows)
        size, count = write(settings, splits, Splits(data, origins, rows))
        if size + _SPARE <= room:
            return Splits(data[:size], origins[:size], rows[:count])
        room = size + _SPARE
    raise InputError(f"the tokenizer's normalizer makes a text longer than {_MOST_BYTES:,} bytes")


@inline_kernel
def put_split(rows: I32Matrix, count: int, start: int, end: int, added: int, source: int) -> int:
    """Append a split unless it is empty, and return the new count."""
    rows[count, START], rows[count, END] = start, end
    rows[count, ADDED], rows[count, SOURCE] = added, source
    return count + (start < end)


@inline_kernel
def put_point(splits: Splits, read: int, point: int, out: Splits, at: int) -> int:
    """Write a character that comes from the one at `read`, if there is room. Returns its end."""
    if at + 4 > len(out.data):
        return at + 4
    end = put_code_point(out.data, at, point)
    for byte in range(at, min(end, len(out.origins))):
        out.origins[byte] = splits.origins[read]
    return end


@inline_kernel
def put_unchanged(splits: Splits, start: int, end: int, out: Splits, at: int) -> int:
    if at + end - start <= len(out.data):
        for step in range(end - start):
            out.data[at + step] = splits.data[start + step]
            if len(out.origins):
                out.origins[at + step] = splits.origins[start + step]
    return at + end - start


@inline_kernel
def character_start(data: U8, end: int) -> int:
    """Where the character that ends at `end` starts."""
    end -= 1
    while data[end] & 0xC0 == 0x80:
        end -= 1
    return end


@inline_kernel
def character_end(data: U8, start: int) -> int:
    return start + width(data[start])
