"""Runs gradient-boosted trees over features that are bytes."""

from typing import Any, NamedTuple

import numpy as np

from plainly.engine.arrays import F32, U8, U8Matrix
from plainly.engine.kernel import kernel

DEPTH = 6
LEAVES = 1 << DEPTH
#: The sum is looked at after each run of this many trees.
RUN = 16
#: Log odds beyond this, either way, settle the answer.
SETTLED = 6.5


class Forest(NamedTuple):
    """Complete trees of `LEAVES` slots each: node `n` has the children `2n` and `2n + 1`."""

    features: U8
    thresholds: U8
    leaves: F32


NO_TREES = Forest(np.zeros(0, np.uint8), np.zeros(0, np.uint8), np.zeros(0, np.float32))


def followed_by(first: Forest, second: Forest) -> Forest:
    tables: Any = zip(first, second, strict=True)
    return Forest(*map(np.concatenate, tables))


def is_sound(forest: Forest, features: int) -> bool:
    size = len(forest.leaves)
    agree = len(forest.features) == len(forest.thresholds) == size and size % (RUN * LEAVES) == 0
    return bool(agree and (forest.features < features).all() and np.isfinite(forest.leaves).all())


@kernel
def log_odds(forest: Forest, features: U8, total: float, limit: float) -> float:
    """`total` plus the trees. It stops early once the sum is beyond `limit`, either way."""
    for run in range(len(forest.leaves) // (RUN * LEAVES)):
        for tree in range(run * RUN, (run + 1) * RUN):
            root, node = tree * LEAVES, 1
            for _ in range(DEPTH):
                at = root + node
                node = 2 * node + (features[forest.features[at]] > forest.thresholds[at])
            total += forest.leaves[root + (node & (LEAVES - 1))]
        if abs(total) > limit:
            break
    return total


@kernel
def add_log_odds(forest: Forest, rows: U8Matrix, limit: float, totals: F32) -> None:
    for row in range(len(totals)):
        totals[row] = log_odds(forest, rows[row], totals[row] + 0.0, limit)
