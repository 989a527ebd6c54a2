"""A compact table of counts that keeps a hash of each key, not the key.

It mistakes an absent key for a stored one once in thousands.
"""

import numpy as np

from plainly.engine.arrays import I32, I64, U8
from plainly.engine.fingerprints import home_slot, probe
from plainly.engine.kernel import kernel
from plainly.engine.machine import mix

#: Logarithms are stored in whole steps of this many to the natural logarithm.
STEPS = 12
#: Word ids fit in this many bits, so that three make one key.
ID_BITS = 19


@kernel
def value_of(table: I32, key: int) -> int:
    """The value from 1 to 255 that is stored under `key`, or 0."""
    code = mix(mix(1, key), 0)
    return int(table[probe(table, home_slot(code, len(table) - 1), code & 0xFFFF, 8)] & 0xFF)


def value_table(keys: I64, values: U8) -> I32:
    """A table whose last slot is empty, so that every search ends."""
    table = np.zeros(len(keys) * 10 // 7 + 2, np.int32)
    _store_values(table, keys, values)
    return table


@kernel
def _store_values(table: I32, keys: I64, values: U8) -> None:
    for entry in range(len(keys)):
        code = mix(mix(1, keys[entry]), 0)
        slot = probe(table, home_slot(code, len(table) - 1), code & 0xFFFF, 8)
        if slot < len(table) - 1 and table[slot] == 0:
            table[slot] = (code & 0xFFFF) << 8 | values[entry]
