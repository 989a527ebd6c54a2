"""Loops over labels, written so that the compiler turns them into SIMD code."""

import numpy as np

from plainly.engine.arrays import F32
from plainly.engine.kernel import inline_kernel, kernel


@inline_kernel
def _ordered(bits: int) -> int:
    """A float's bits as an integer of the same order, and back: floats' maxima do not vectorize."""
    narrow = np.int32(bits)
    return int(np.int32(narrow ^ np.int32(np.int32(narrow >> 31) & 0x7FFFFFFF)))


@kernel
def largest(values: F32) -> float:
    """Of one or more values."""
    bits, best = values.view(np.int32), np.int32(-(1 << 31))
    for index in range(len(bits)):
        best = max(best, np.int32(_ordered(bits[index])))
    return float(np.int32(_ordered(int(best))).view(np.float32))


@kernel
def argmax(values: F32) -> int:
    """The first index of the largest value, of which there must be one."""
    best, first = np.float32(largest(values)), np.int32(len(values) - 1)
    for index in range(len(values)):
        first = min(first, np.int32(index) if values[index] == best else np.int32(len(values)))
    return int(first)


@inline_kernel
def padded(count: int) -> int:
    """`count` rounded up: a loop's last few items cost more than a whole block of them."""
    return (count + 7) & -8 if count < 48 else (count + 63) & -64
