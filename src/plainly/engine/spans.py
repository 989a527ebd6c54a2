"""Copies spans of bytes out into a column of their own."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from plainly.engine.arrays import I32, U8
from plainly.engine.kernel import inline_kernel, kernel
from plainly.engine.machine import load_eight
from plainly.engine.texts import Texts, from_strings
from plainly.engine.unicode import copy_bytes


def gather(data: U8, starts: I32, ends: I32) -> Texts:
    out = Texts(np.empty(_size(starts, ends), np.uint8), np.empty(len(starts) + 1, np.int64))
    _gather(data, starts, ends, out)
    return out


@kernel
def _size(starts: I32, ends: I32) -> int:
    size = 0
    for span in range(len(starts)):
        size += ends[span] - starts[span]
    return size


@inline_kernel
def copy_word(data: U8, start: int, end: int, out: U8, at: int) -> int:
    """Copy a span to `out[at:]` if there is room, and return where the copy ends.

    Up to eight bytes after it may be spoilt, since whole blocks spare most words a loop.
    """
    stop = at + end - start
    if end + 8 <= len(data) and stop + 8 <= len(out):
        while True:
            block = load_eight(data, start)
            for byte in range(8):
                out[at + byte] = block >> 8 * byte
            start, at = start + 8, at + 8
            if start >= end:
                break
    elif stop <= len(out):
        copy_bytes(data, start, end, out, at)
    return stop


@kernel
def _gather(data: U8, starts: I32, ends: I32, out: Texts) -> None:
    at = out.offsets[0] = 0
    for span in range(len(starts)):
        at = out.offsets[span + 1] = copy_word(data, starts[span], ends[span], out.data, at)


def take(strings: Texts, rows: NDArray[Any]) -> Texts:
    offsets = strings.offsets
    return gather(strings.data, offsets[rows].astype(np.int32), offsets[1:][rows].astype(np.int32))


def replaced(strings: Texts, replacements: Mapping[int, str]) -> Texts:
    """The column with new strings in some of its rows."""
    new, rows = from_strings(list(replacements.values())), list(replacements)
    used, offsets = strings.offsets.item(-1), strings.offsets.astype(np.int32)
    starts, ends = offsets[:-1].copy(), offsets[1:].copy()
    starts[rows], ends[rows] = new.offsets[:-1] + used, new.offsets[1:] + used
    return gather(np.concatenate((strings.data[:used], new.data)), starts, ends)
