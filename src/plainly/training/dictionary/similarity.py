"""Finds the words whose contexts are most alike.

Each measure is rewritten as a sum over the contexts that two words share, plus a term for the
candidate alone, so that an inverted index gives the exact ranking.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from plainly.engine.arrays import F32, I32, I64
from plainly.engine.kernel import kernel

#: KL divergence needs smoothing: this share of a candidate's contexts is that of all words.
BACKGROUND = 0.5


class _Sparse(NamedTuple):
    firsts: I64
    indexes: I32
    values: F32


def most_similar(unknown: Any, known: Any, measure: str, most: int) -> list[list[int]]:
    """For each row of counts in `unknown`, the nearest rows of `known` that share a context."""
    background = known.sum(axis=0, dtype=np.float64) / max(known.sum(dtype=np.float64), 1)
    power = 2 if measure == "cosine" else 1
    unknown, known = _scaled(unknown, power), _scaled(known, power)
    own_terms = np.zeros(known.shape[0], np.float32)
    if measure == "euclidean":
        own_terms -= known.power(2).sum(axis=1) / 2
    elif measure == "kl":
        odds = (1 - BACKGROUND) / BACKGROUND
        known.data = np.log1p(odds * known.data / background[known.indices])
    queries, index = _as_arrays(unknown), _as_arrays(known.tocsc())
    shared, found = np.empty(known.shape[0], np.float32), []
    for row in range(unknown.shape[0]):
        _sum_shared(queries, row, index, measure == "js", shared)
        near = np.flatnonzero(shared)
        distances = -(shared + own_terms)[near]
        if len(near) > most:
            close = distances <= np.partition(distances, most - 1)[most - 1]
            near, distances = near[close], distances[close]
        found.append(near[np.argsort(distances, kind="stable")[:most]].tolist())
    return found


def _scaled(counts: Any, power: int) -> Any:
    """Rows that sum to 1, or with a power of 2 rows of length 1."""
    scaled = counts.astype(np.float64)
    norms = scaled.power(power).sum(axis=1) ** (1 / power)
    scaled.data /= np.repeat(norms, np.diff(scaled.indptr))
    return scaled


def _as_arrays(matrix: Any) -> _Sparse:
    return _Sparse(
        matrix.indptr.astype(np.int64),
        matrix.indices.astype(np.int32),
        matrix.data.astype(np.float32),
    )


@kernel
def _sum_shared(queries: _Sparse, row: int, index: _Sparse, shannon: bool, shared: F32) -> None:
    """Sums products; or for Jensen-Shannon, what each shared context takes off the divergence."""
    for word in range(len(shared)):
        shared[word] = 0
    for entry in range(queries.firsts[row], queries.firsts[row + 1]):
        context, p = queries.indexes[entry], queries.values[entry]
        for at in range(index.firsts[context], index.firsts[context + 1]):
            q = index.values[at]
            gain = p * math.log1p(q / p) + q * math.log1p(p / q) if shannon else p * q
            shared[index.indexes[at]] += gain
