"""Masks of texts or tokens. For one short text, `np.ones` and `any` cost as much as a kernel."""

import numpy as np

from plainly.engine.arrays import U8, Flags


def all_of(count: int) -> U8:
    mask = np.empty(count, np.uint8)
    mask.fill(1)
    return mask


def is_all_zero(numbers: U8) -> bool:
    return numbers.tobytes() == bytes(len(numbers))


def holds_any(mask: U8 | Flags) -> bool:
    """Of a mask of zeros and ones."""
    return 1 in mask.tobytes()
