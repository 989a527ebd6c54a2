"""A fixed map from two small numbers to a third, for BPE's merges.

It is a cuckoo table, so a look-up reads two slots at once and never branches.
"""

from itertools import count

import numpy as np
from numpy.typing import ArrayLike

from plainly.engine.arrays import I64
from plainly.engine.kernel import inline_kernel, kernel
from plainly.engine.machine import mix
from plainly.errors import ModelError

_BITS = 21  # a slot holds left, right and value
#: The value of a pair that is not in the table. Every number in it is smaller.
NO_VALUE = (1 << _BITS) - 1
_EMPTY = -1
_MAX_EVICTIONS = 500


def pair_table(lefts: ArrayLike, rights: ArrayLike, values: ArrayLike) -> I64:
    """The slots for these distinct pairs."""
    columns = np.array([lefts, rights, values], np.int64)
    if columns.max(initial=0) >= NO_VALUE:
        raise ModelError(f"the vocabulary is too large: the limit is {NO_VALUE:,} entries")
    entries = (columns[0] << 2 * _BITS) | (columns[1] << _BITS) | columns[2]
    sizes = (1 << bits for bits in count((len(entries) * 9 // 4).bit_length()))
    tables = (np.full(size, _EMPTY, np.int64) for size in sizes)
    return next(slots for slots in tables if _fill(slots, entries))


@inline_kernel
def _homes(slots: I64, key: int) -> tuple[int, int]:
    code = mix(0, key)
    mask = (len(slots) - 1) & 0xFFFFFFF  # the constant shows the compiler that no index is negative
    return (code >> 8) & mask, (code >> 36) & mask


@inline_kernel
def value_of(slots: I64, left: int, right: int) -> int:
    """The pair's value, or NO_VALUE; always that if either is -1."""
    key = (left << _BITS) | right
    home, other_home = _homes(slots, key)
    # The key's own slot is left with its value, and any other with more than NO_VALUE.
    one = np.uint64(slots[home] ^ (key << _BITS))
    other = np.uint64(slots[other_home] ^ (key << _BITS))
    return int(np.int64(min(min(one, other), np.uint64(NO_VALUE))))


@kernel
def _fill(slots: I64, entries: I64) -> bool:
    for entry in entries:
        slot = -1
        for _ in range(_MAX_EVICTIONS):
            home, other_home = _homes(slots, entry >> _BITS)
            slot = other_home if slot == home else home
            entry, slots[slot] = slots[slot], entry
            if entry == _EMPTY:
                break
        else:
            return False
    return True
