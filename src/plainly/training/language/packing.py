"""Packs features and their weights into the table that the scorer searches."""

import numpy as np

from plainly.engine.arrays import F32, F64, I64
from plainly.engine.simd import BLOCK
from plainly.language.feature_table import LEVELS, PAYLOAD, PAYLOAD_BITS, FeatureTable


def quantized(weights: F64, levels: int = LEVELS) -> tuple[F32, I64]:
    """A table of values, and each weight's index in it. Few distinct weights stay exact."""
    values = np.unique(weights)
    if len(values) > levels:
        finite = values[np.isfinite(values)]
        evenly = np.linspace(finite[0], finite[-1], levels - (len(finite) < len(values)))
        values = np.concatenate([values[np.isinf(values)], evenly])
    table = np.zeros(LEVELS, np.float32)
    table[: len(values)] = values
    return table, np.searchsorted((values[1:] + values[:-1]) / 2, weights).astype(np.int64)


def pack(codes: I64, payloads: I64, weights: F32, entries_per_bucket: float) -> FeatureTable:
    """Fewer entries a bucket take more room, and make a chance match of fingerprints rarer."""
    count = int(len(codes) / entries_per_bucket) + 1
    buckets = ((codes & 0xFFFFFFFF) * count) >> 32
    entries = codes >> (32 + PAYLOAD_BITS) << PAYLOAD_BITS | payloads
    order = np.argsort((buckets << 32) + (entries & ~PAYLOAD) - payloads % LEVELS, kind="stable")
    starts = np.searchsorted(buckets[order], np.arange(count + 1)).astype(np.int32)
    entries = np.pad(entries[order], (0, max(BLOCK - len(entries), 0)))
    return FeatureTable(starts, entries.astype(np.int32), weights)


def empty_table() -> FeatureTable:
    return FeatureTable(
        np.zeros(2, np.int32), np.zeros(BLOCK, np.int32), np.zeros(LEVELS, np.float32)
    )


def weights_table(
    codes: I64, labels: I64, weights: F64, entries_per_bucket: float, levels: int = LEVELS
) -> FeatureTable:
    table, indices = quantized(weights, levels)
    return pack(codes, labels * LEVELS + indices, table, entries_per_bucket)
