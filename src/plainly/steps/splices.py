"""Replaces spans of a column of texts, and remembers where everything came from.

A place is a byte's position in the buffer, where one byte stands between texts. So the end of one
text is never the start of the next.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from plainly.engine.arrays import F32, I64
from plainly.engine.spans import gather
from plainly.engine.texts import MAX_CHARACTERS, Texts, too_long
from plainly.forms.words import offsets_of, take

Mask = NDArray[np.bool_]


class Changes(NamedTuple):
    """In order, and not overlapping."""

    starts: I64
    ends: I64
    replacements: Texts
    confidences: F32 | None = None  # only a model's changes have them

    @property
    def shifts(self) -> I64:
        """How far the text before each change moves; last, the text after them all."""
        return offsets_of(np.diff(self.replacements.offsets) - (self.ends - self.starts))

    def forward(self, starts: I64) -> I64:
        """Where spans between the changes start, once those are made."""
        return starts + self.shifts[np.searchsorted(self.ends, starts, "right")]

    def only(self, chosen: Mask) -> "Changes":
        if chosen.all():
            return self
        rows = np.flatnonzero(chosen)
        confidences = None if self.confidences is None else self.confidences[rows]
        return Changes(
            self.starts[rows], self.ends[rows], take(self.replacements, rows), confidences
        )


class Splice(NamedTuple):
    """The changes that one step made."""

    step: str
    changes: Changes

    def back(self, starts: I64, ends: I64) -> tuple[I64, I64]:
        """Where spans were. One that reaches into a replacement takes in all that it replaced."""
        old, shifts, far = self.changes, self.changes.shifts, np.iinfo(np.int64).max
        new_starts, new_ends = old.starts + shifts[:-1], old.ends + shifts[1:]
        after = np.searchsorted(new_ends, starts, "right")
        starts = np.minimum(starts - shifts[after], np.append(old.starts, far)[after])
        before = np.searchsorted(new_starts, ends, "left")
        is_inside = ends <= np.append(0, new_ends)[before]
        ends = np.where(is_inside, np.append(0, old.ends)[before], ends - shifts[before])
        return np.minimum(starts, ends), np.maximum(starts, ends)


class Page:
    """Some texts, addressed by places."""

    def __init__(self, texts: Texts) -> None:
        first, last = texts.offsets.item(0), texts.offsets.item(-1)
        self.texts = Texts(texts.data[first:last], texts.offsets - first)
        #: Text `i` is from `starts[i]` up to `starts[i + 1] - 1`.
        self.starts: I64 = self.texts.offsets + np.arange(1, len(texts.offsets) + 1)

    def rows_at(self, places: I64) -> I64:
        return np.searchsorted(self.starts, places, "right") - 1

    def cut(self, starts: I64, ends: I64) -> Texts:
        between = self.rows_at(starts) + 1
        return slices(self.texts.data, starts - between, ends - between)

    def characters(self, *places: I64) -> list[NDArray[np.int32]]:
        """Places as Python counts them: in characters, from the start of their text."""
        rows = self.rows_at(places[0])
        trailing = np.flatnonzero(self.texts.data & 0xC0 == 0x80)
        first = self.texts.offsets - np.searchsorted(trailing, self.texts.offsets)
        offsets = [own - rows - 1 for own in places]
        return [
            (at - np.searchsorted(trailing, at) - first[rows]).astype(np.int32) for at in offsets
        ]

    def places(self, rows: I64, characters: NDArray[Any]) -> I64:
        leads = np.flatnonzero(np.append(self.texts.data, 0) & 0xC0 != 0x80)
        places: I64 = (
            leads[np.searchsorted(leads, self.texts.offsets)[rows] + characters] + rows + 1
        )
        return places

    def spliced(self, changes: Changes) -> "Page":
        data, new, rows = self.texts.data, changes.replacements, self.rows_at(changes.starts)
        offsets = self.texts.offsets + changes.shifts[np.searchsorted(changes.starts, self.starts)]
        if (largest := int(np.diff(offsets).max())) > 4 * MAX_CHARACTERS:
            raise too_long(largest)
        starts, ends = np.empty((2, 2 * len(rows) + 1), np.int32)
        starts[0], starts[2::2] = 0, changes.ends - rows - 1
        ends[-1], ends[:-1:2] = len(data), changes.starts - rows - 1
        starts[1::2], ends[1::2] = new.offsets[:-1] + len(data), new.offsets[1:] + len(data)
        joined = gather(np.concatenate((data, new.data[: new.offsets[-1]])), starts, ends)
        return Page(Texts(joined.data, offsets))


def slices(data: NDArray[np.uint8], starts: NDArray[Any], ends: NDArray[Any]) -> Texts:
    return gather(data, starts.astype(np.int32), ends.astype(np.int32))


def traced_back(splices: Sequence[Splice], starts: I64, ends: I64) -> tuple[I64, I64]:
    for splice in reversed(splices):
        starts, ends = splice.back(starts, ends)
    return starts, ends


def overlapped(starts: I64, ends: I64, other_starts: I64, other_ends: I64) -> I64:
    """For each span the first of the others, which are in order, that it reaches into; or -1."""
    nearest = np.searchsorted(other_ends, starts, "right")
    return np.where(np.append(other_starts, np.iinfo(np.int64).max)[nearest] < ends, nearest, -1)
