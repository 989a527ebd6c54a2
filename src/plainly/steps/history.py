"""Sums up what all the steps did to a draft, in terms of its original."""

from typing import NamedTuple

import numpy as np

from plainly.engine.arrays import F32, I32, I64
from plainly.engine.texts import Texts, from_strings
from plainly.forms.words import offsets_of, take
from plainly.steps.draft import Draft
from plainly.steps.splices import Mask, traced_back


class NetEdits(NamedTuple):
    starts: I64  # in the original
    ends: I64
    replacements: Texts
    steps: Texts  # their names
    confidences: F32


def net_edits(draft: Draft) -> NetEdits:
    """Changes to the same stretch of the original become one edit."""
    nothing = np.empty(0, np.int64)
    parts = [(nothing, nothing, nothing, nothing, np.empty(0, np.float32))]
    for number, (_, changes) in enumerate(draft.splices):
        size, sure = len(changes.starts), changes.confidences
        spans = traced_back(draft.splices[:number], changes.starts, changes.ends)
        sure = np.ones(size, np.float32) if sure is None else sure
        parts.append((*spans, np.diff(changes.shifts), np.full(size, number), sure))
    starts, ends, growth, steps, confidences = map(np.concatenate, zip(*parts, strict=True))
    # An insertion belongs to the changes that it touches.
    left, right = 2 * starts - (starts == ends), 2 * ends + (starts == ends)
    order = np.argsort(left, kind="stable")
    is_first = _opens_group(left[order], right[order])
    firsts = np.flatnonzero(is_first)
    starts, ends = starts[order][firsts], np.maximum.reduceat(ends[order], firsts)
    shifts = offsets_of(np.add.reduceat(growth[order], firsts))
    involved = np.zeros((len(firsts), len(draft.splices) + 1), bool)
    involved[np.cumsum(is_first) - 1, steps[order]] = True
    packed = np.packbits(involved, axis=1)
    _, examples, rows = np.unique(
        packed.view(f"V{packed.shape[1]}").ravel(), return_index=True, return_inverse=True
    )
    reasons = [
        ", ".join(draft.splices[number].step for number in np.flatnonzero(involved[example]))
        for example in examples
    ]
    return NetEdits(
        starts,
        ends,
        draft.page.cut(starts + shifts[:-1], ends + shifts[1:]),
        take(from_strings(reasons), rows),
        np.minimum.reduceat(confidences[order], firsts),
    )


def forms_of(draft: Draft, ends: I64, firsts: I32) -> Texts:
    """What became of the original's tokens, which end at `ends`; empty for one that is gone."""
    tokens = draft.tokens
    rows = draft.page.rows_at(tokens.starts)
    owners = np.searchsorted(ends, draft.origins(tokens.starts, tokens.ends)[0], "right")
    owners = np.minimum(owners, firsts[rows + 1] - 1)
    is_owned = owners >= firsts[rows]
    tokens, owners = tokens.only(is_owned), owners[is_owned]
    first = np.flatnonzero(np.diff(owners, prepend=-1))
    starts, stops = np.ones((2, len(ends)), np.int64)
    starts[owners[first]] = tokens.starts[first]
    stops[owners[first]] = np.maximum.reduceat(tokens.ends, first)
    return draft.page.cut(starts, stops)


def _opens_group(starts: I64, ends: I64) -> Mask:
    """For spans in the order of their starts: whether each overlaps none before it."""
    return starts >= np.append(-1, np.maximum.accumulate(ends))[:-1]
