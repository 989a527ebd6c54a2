"""The dependency bank: which words depend on each other, and how far apart they stand."""

from typing import NamedTuple

import numpy as np

from plainly.engine.arrays import I32, F32Matrix
from plainly.engine.kernel import inline_kernel, kernel
from plainly.engine.word_table import ABSENT, WordTable
from plainly.normalization.han_baldwin.hashed import ID_BITS, STEPS, value_of

#: Dependencies span at most this many tokens. A window has as many on each side of its middle.
REACH = 3
#: For each place in the window: whether the bank has the dependency, and its count's logarithm.
FEATURES = 4 * REACH


class Bank(NamedTuple):
    words: WordTable
    counts: I32  # hashed by `triple_key`: 1 + the logarithm of a count


@inline_kernel
def triple_key(first: int, second: int, offset: int) -> int:
    """Two words, of which one depends on the other, and how far the second stands behind."""
    return (offset << ID_BITS | first) << ID_BITS | second


def dependency_features(bank: Bank, window: I32, candidates: I32) -> F32Matrix:
    """A row for each candidate in the middle of `window`. Words are the bank's ids, or ABSENT."""
    features = np.zeros((len(candidates), FEATURES), np.float32)
    _describe(bank.counts, window, candidates, features)
    return features


@kernel
def _describe(counts: I32, window: I32, candidates: I32, features: F32Matrix) -> None:
    for row in range(len(candidates)):
        for place in range(2 * REACH):
            offset = place // 2 + 1
            other = window[REACH + offset if place % 2 else REACH - offset]
            if other == ABSENT or candidates[row] == ABSENT:
                continue
            first, second = (candidates[row], other) if place % 2 else (other, candidates[row])
            count = value_of(counts, triple_key(first, second, offset))
            if count:
                features[row, place] = 1
                features[row, 2 * REACH + place] = (count - 1) / STEPS
