"""Loops over labels, written so that the compiler turns them into SIMD code."""

import numpy as np

from plainly.engine.arrays import F32
from plainly.engine.kernel import inline_kernel, kernel


@kernel
def argmax(values: F32) -> int:
    """The first index of the largest value, of which there must be one."""
    # A maximum of floats does not vectorize, so they become integers in the same order.
    bits, best = values.view(np.int32), -(1 << 63)
    for index in range(len(bits)):
        ordered = bits[index] ^ ((bits[index] >> 31) & 0x7FFFFFFF)
        best = max(best, (ordered << 32) - index)
    return -best & 0xFFFFFFFF


@inline_kernel
def largest(values: F32) -> float:
    return float(values[argmax(values)]) if len(values) else -np.inf


@inline_kernel
def padded(count: int) -> int:
    """`count` rounded up: a loop's last few items cost more than a whole block of them."""
    return (count + 7) & -8 if count < 48 else (count + 63) & -64
