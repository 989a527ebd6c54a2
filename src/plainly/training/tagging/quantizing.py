"""Turns fitted weights into a tagger's file."""

from collections.abc import Sequence

import numpy as np

from plainly.tagging.features import FIRST_HASHED_ROW
from plainly.tagging.model import WEIGHT_STEP, PackedCrfs
from plainly.training.tagging.sgd import CrfWeights


def pack(crfs: Sequence[CrfWeights], smallest: float) -> PackedCrfs:
    """Hashed weights below `smallest` are dropped; in a later CRF, changes below it are."""
    gaps, weights, base = [], [], np.zeros_like(crfs[0].features)
    for crf in crfs:
        change = crf.features - base
        hashed = change[FIRST_HASHED_ROW:]
        hashed[np.abs(hashed) < smallest] = 0
        steps = np.rint(change / WEIGHT_STEP).astype(np.int16)
        rows = np.flatnonzero(steps.any(axis=1))
        gaps.append(np.diff(rows, prepend=0))
        weights.append(steps[rows])
        base = crfs[0].features
    return PackedCrfs(
        np.cumsum([0, *map(len, gaps)]).astype(np.int32),
        np.concatenate(gaps).astype(np.int32),
        np.concatenate(weights),
        np.concatenate([crf.transitions for crf in crfs]),
    )
