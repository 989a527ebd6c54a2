"""Runs boosted trees over features that are bytes."""

from typing import NamedTuple

import numpy as np

from plainly.engine.arrays import F32, U8
from plainly.engine.kernel import kernel

DEPTH = 6
LEAVES = 1 << DEPTH
#: After each run of this many trees, a score below that run's floor is given up.
RUN = 16
_CERTAIN = 4.0  # log odds


class Forest(NamedTuple):
    """Complete trees of `LEAVES` slots each: node `n` has the children `2n` and `2n + 1`."""

    features: U8
    thresholds: U8
    leaves: F32
    floors: F32  # one per run


NO_TREES = Forest(
    np.zeros(0, np.uint8), np.zeros(0, np.uint8), np.zeros(0, np.float32), np.zeros(0, np.float32)
)


@kernel
def log_odds(forest: Forest, features: U8, patient: bool) -> float:
    """The sum of the trees. Unless `patient`, it stops early once the answer is clear."""
    total = 0.0
    for run in range(len(forest.floors)):
        for tree in range(run * RUN, (run + 1) * RUN):
            root, node = (tree & 0xFFFF) * LEAVES, 1  # the mask shows that no index is negative
            for _ in range(DEPTH):
                at = root + node
                node = 2 * node + (features[forest.features[at]] > forest.thresholds[at])
            total += forest.leaves[root + (node & (LEAVES - 1))]
        if total < forest.floors[run] and not patient:
            return -100.0
        if total > _CERTAIN and not patient:
            break
    return total
