"""A compact map from a feature's hash to the weights that it gives some labels.

Features themselves are not stored. An entry is 32 bits: a fingerprint of the hash, a label, and
an index into 256 weights. A feature's entries lie together in the bucket that its hash picks.
"""

from typing import NamedTuple

import numpy as np

from plainly.engine.arrays import F32, I32
from plainly.engine.kernel import inline_kernel
from plainly.engine.simd import BLOCK, count_at_most

LEVELS = 256
MAX_LABELS = 384
PAYLOAD_BITS = 17
PAYLOAD = (1 << PAYLOAD_BITS) - 1
#: A payload from here on is no label and weight, but the number of a row of weights.
FIRST_ROW = MAX_LABELS * LEVELS
MAX_ROWS = PAYLOAD + 1 - FIRST_ROW


class FeatureTable(NamedTuple):
    """Bucket `i` is `entries[buckets[i]:buckets[i + 1]]`, by fingerprint and then best first."""

    buckets: I32
    entries: I32  # padded to `BLOCK`, if there are fewer
    weights: F32


def is_sound(table: FeatureTable, labels: int, *, rows: bool) -> bool:
    """Whether kernels can search a stored table, and use its labels, inside their arrays."""
    buckets = table.buckets
    if len(buckets) < 2 or buckets[0] != 0 or max(buckets[-1], BLOCK) != len(table.entries):
        return False
    for start in range(0, len(table.entries), 1 << 16):  # in blocks that stay in the cache
        payloads = table.entries[start : start + (1 << 16)] & PAYLOAD
        stray = payloads >= labels * LEVELS
        if (stray & (payloads < FIRST_ROW) if rows else stray).any():
            return False
    return bool(
        (buckets[1:] >= buckets[:-1]).all()
        and len(table.weights) == LEVELS
        and (table.weights < np.inf).all()
    )


@inline_kernel
def bucket_of(code: int, buckets: int) -> int:
    return ((code & 0xFFFFFFFF) * buckets) >> 32


@inline_kernel
def fingerprint_of(code: int) -> int:
    return code >> (32 + PAYLOAD_BITS)


@inline_kernel
def find_feature(table: FeatureTable, code: int) -> tuple[int, int]:
    """The range of entries of the feature whose hash is `code`; empty if it has none."""
    bucket = bucket_of(code, len(table.buckets) - 1)
    lowest, entries = fingerprint_of(code) << PAYLOAD_BITS, table.entries
    first = stop = at = table.buckets[bucket] + 0
    end = table.buckets[bucket + 1]
    while True:
        block = min(at, len(entries) - BLOCK)
        mask = ((1 << min(end - at, BLOCK)) - 1) << (at - block)
        first += count_at_most(entries, block, mask * (lowest > -(1 << 31)), lowest - 1)
        stop += count_at_most(entries, block, mask, lowest | PAYLOAD)
        at += BLOCK
        if at >= end or stop < at:
            return first, stop


@inline_kernel
def label_of(entry: int) -> int:
    return (entry & PAYLOAD) >> 8


@inline_kernel
def weight_of(table: FeatureTable, entry: int) -> float:
    return float(table.weights[entry & (LEVELS - 1)])
