"""Hash tables that keep a fingerprint of each key in place of the key, with linear probing.

A slot holds a fingerprint above some bits of value, and 0 if it is free. A table needs a free
slot, or a search would not end. An absent key passes for a stored one if their fingerprints agree.
"""

from collections.abc import Callable
from typing import Any

from plainly.engine.arrays import I32, U16
from plainly.engine.kernel import inline_kernel


@inline_kernel
def home_slot(code: int, size: int) -> int:
    """Where the search for a hash starts, in a table of any size (Lemire's range reduction)."""
    return ((code >> 32 & 0x7FFFFFFF) * size) >> 31


def _probe_for(table_type: Any) -> Callable[[Any, int, int, int], int]:
    @inline_kernel
    def probe(slots: table_type, slot: int, fingerprint: int, value_bits: int) -> int:
        while slots[slot] != 0 and slots[slot] >> value_bits != fingerprint:
            slot = slot + 1 if slot + 1 < len(slots) else 0
        return slot

    return probe


#: `probe(slots, home, fingerprint, value_bits)`: the key's slot, or the free one that it would get.
probe, probe_16_bits = _probe_for(I32), _probe_for(U16)
