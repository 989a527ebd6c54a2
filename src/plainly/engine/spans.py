"""Copies spans of bytes out into a column of their own."""

import numpy as np

from plainly.engine.arrays import I32, U8
from plainly.engine.kernel import kernel
from plainly.engine.texts import Texts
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


@kernel
def _gather(data: U8, starts: I32, ends: I32, out: Texts) -> None:
    at = out.offsets[0] = 0
    for span in range(len(starts)):
        at = out.offsets[span + 1] = copy_bytes(data, starts[span], ends[span], out.data, at)
