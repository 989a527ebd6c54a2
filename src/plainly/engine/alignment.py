"""Changes to the spans of a text buffer, and the way back from changed texts to the input."""

from typing import NamedTuple

import numpy as np

from plainly.engine.arrays import F32, I32, I64, Flags
from plainly.engine.kernel import kernel
from plainly.engine.ragged import offsets_of
from plainly.engine.spans import take
from plainly.engine.text_buffer import TextBuffer
from plainly.engine.texts import MAX_CHARACTERS, Texts, too_long
from plainly.engine.unicode import copy_bytes

_FAR = np.iinfo(np.int32).max


class Changes(NamedTuple):
    """Spans of a buffer, in order and not overlapping, and what replaces each."""

    starts: I32
    ends: I32
    replacements: Texts

    @property
    def shifts(self) -> I64:
        """How far the text before each change moves; last, the text after them all."""
        return offsets_of(np.diff(self.replacements.offsets) - (self.ends - self.starts))

    def only(self, chosen: Flags) -> "Changes":
        if chosen.all():
            return self
        rows = chosen.nonzero()[0]
        return Changes(self.starts[rows], self.ends[rows], take(self.replacements, rows))

    def forward(self, starts: I32, ends: I32) -> tuple[I32, I32]:
        """Where spans between the changes are, once those are made."""
        shifts = self.shifts[self.ends.searchsorted(starts, "right")].astype(np.int32)
        return starts + shifts, ends + shifts

    def back(self, starts: I32, ends: I32) -> tuple[I32, I32]:
        """Where spans were. One that reaches into a replacement takes in all that it replaced."""
        shifts = self.shifts.astype(np.int32)
        new_starts, new_ends = self.starts + shifts[:-1], self.ends + shifts[1:]
        after = new_ends.searchsorted(starts, "right")
        starts = np.minimum(starts - shifts[after], np.append(self.starts, np.int32(_FAR))[after])
        before = new_starts.searchsorted(ends, "left")
        is_inside = ends <= np.append(0, new_ends)[before]
        ends = np.where(is_inside, np.append(np.int32(0), self.ends)[before], ends - shifts[before])
        return np.minimum(starts, ends), np.maximum(starts, ends)


def spliced(buffer: TextBuffer, count: int, changes: Changes) -> Texts:
    """The buffer's texts with the changes made, and everything between those as it was."""
    room = buffer.starts.item(count) + changes.replacements.offsets.item(-1)
    out = Texts(np.empty(room, np.uint8), np.empty(count + 1, np.int64))
    _splice(buffer, changes, out)
    return within_limit(out)


def within_limit(texts: Texts) -> Texts:
    """Steps may lengthen a text, but not without end."""
    most = 4 * MAX_CHARACTERS
    if len(texts.data) > most and (longest := int(np.diff(texts.offsets).max())) > most:
        raise too_long(longest)
    return texts


@kernel
def _splice(buffer: TextBuffer, changes: Changes, out: Texts) -> None:
    at = change = out.offsets[0] = 0
    new, bounds = changes.replacements
    for text in range(len(out.offsets) - 1):
        copied, end = buffer.starts[text], buffer.starts[text + 1] - 1
        while change < len(changes.starts) and changes.starts[change] <= end:
            at = copy_bytes(buffer.data, copied, changes.starts[change], out.data, at)
            at = copy_bytes(new, bounds[change], bounds[change + 1], out.data, at)
            copied = changes.ends[change]
            change += 1
        at = out.offsets[text + 1] = copy_bytes(buffer.data, copied, end, out.data, at)


def overlapped(starts: I32, ends: I32, other_starts: I32, other_ends: I32) -> I64:
    """For each span the first of the others, which are in order, that it reaches into; or -1."""
    nearest = other_ends.searchsorted(starts, "right")
    return np.where(np.append(other_starts, _FAR)[nearest] < ends, nearest, -1)


class Cause(NamedTuple):
    """The spans that one step changed. They are selected only if edits are asked for."""

    step: str
    depth: int  # the number of rewrites before it: its spans are of the texts after those
    starts: I32
    ends: I32
    chosen: Flags | I64 | slice
    confidences: F32 | None  # of the chosen spans; only a model's changes have them


class NetEdits(NamedTuple):
    """What all the steps did, as spans of the input and of the output."""

    starts: I32
    ends: I32
    new_starts: I32
    new_ends: I32
    steps: list[str]  # for each, the names of the steps that took part
    confidences: F32


class Alignment(NamedTuple):
    """How the input became the present texts."""

    rewrites: tuple[Changes, ...] = ()
    causes: tuple[Cause, ...] = ()

    def back(self, starts: I32, ends: I32, depth: int | None = None) -> tuple[I32, I32]:
        """The spans of the input that these came from, after `depth` rewrites or after all."""
        for changes in reversed(self.rewrites[:depth]):
            starts, ends = changes.back(starts, ends)
        return starts, ends

    def edits(self) -> NetEdits:
        """Changes to the same stretch of the input become one edit."""
        starts, ends, growth = self._stretches()
        shifts = offsets_of(growth).astype(np.int32)
        names = list(dict.fromkeys(cause.step for cause in self.causes))
        involved, confidences = np.zeros(len(starts) + 1, np.int64), np.ones(len(starts) + 1, "f4")
        for step, depth, own_starts, own_ends, chosen, own_confidences in self.causes:
            first, last = self.back(own_starts[chosen], own_ends[chosen], depth)
            edits = overlapped(first - (first == last), last + (first == last), starts, ends)
            involved[edits] |= 1 << names.index(step)
            if own_confidences is not None:
                np.minimum.at(confidences, edits, own_confidences)
        sets = involved[:-1].tolist()
        named = {
            bits: ", ".join(name for bit, name in enumerate(names) if bits >> bit & 1)
            for bits in set(sets)
        }
        steps = list(map(named.__getitem__, sets))
        return NetEdits(
            starts, ends, starts + shifts[:-1], ends + shifts[1:], steps, confidences[:-1]
        )

    def _stretches(self) -> tuple[I32, I32, I64]:
        """The stretches of the input that changed, and the bytes that each gained."""
        nothing = np.empty(0, np.int32)
        parts = [(nothing, nothing, np.empty(0, np.int64))]
        for depth, changes in enumerate(self.rewrites):
            parts.append((*self.back(changes.starts, changes.ends, depth), np.diff(changes.shifts)))
        starts, ends, growth = map(np.concatenate, zip(*parts, strict=True))
        # An insertion belongs to the changes that it touches.
        left, right = 2 * starts - (starts == ends), 2 * ends + (starts == ends)
        order = left.argsort(kind="stable")
        reached = np.append(-1, np.maximum.accumulate(right[order]))[:-1]
        firsts = (left[order] >= reached).nonzero()[0]
        ends, growth = (
            np.maximum.reduceat(ends[order], firsts),
            np.add.reduceat(growth[order], firsts),
        )
        return starts[order][firsts], ends, growth
