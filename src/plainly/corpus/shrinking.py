"""What each step of a pipeline removes: how the vocabulary shrinks, and what falls together.

Only what a step changes is counted. The vocabulary after it is worked out from that at the end.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from plainly.corpus.tally import Tally, counted_rows, summed
from plainly.engine.alignment import Alignment
from plainly.engine.arrays import I32
from plainly.engine.spans import gather
from plainly.engine.text_buffer import buffer_of
from plainly.engine.texts import Texts, numbers_to_arrow
from plainly.engine.workspace import borrow_workspace
from plainly.stages.chunk import Chunk
from plainly.stages.config import Config
from plainly.stages.planner import fill, run
from plainly.steps.step import Step, TextStep
from plainly.tokens.table import Rendering, render

_GROUPS, _MEMBERS, _DROPPED = 8, 6, 20

Counted = list[tuple[str, int]]


class Group(NamedTuple):
    """Forms that were distinct before a step, and are `form` after it."""

    form: str
    commonest: Counted
    size: int


class Effect(NamedTuple):
    step: str
    #: After the step. Here types are distinct tokens of every kind, and case counts.
    tokens: int
    types: int
    #: The tokens that it changed or dropped.
    touched: int = 0
    dropped: Sequence[tuple[str, int]] = ()
    group_count: int = 0
    groups: Sequence[Group] = ()


class _Turnover(NamedTuple):
    """Tables of `counted_rows`, or their tallies."""

    removed: Any
    added: Any
    pairs: Any  # what became of each removed token; nothing if it was dropped


class Shrinking:
    def __init__(self, config: Config, steps: Sequence[Step]) -> None:
        self._config, self._steps, self._input = config, steps, Tally("form")
        self._changes = [
            _Turnover(Tally("form"), Tally("form"), Tally("before", "after")) for _ in steps
        ]

    def of_chunk(self, texts: Texts) -> tuple[Any, list[_Turnover | None]]:
        """For any thread; `add` takes the answers in order."""
        with borrow_workspace() as workspace:
            chunk, changes = Chunk(self._config, texts, workspace), list[_Turnover | None]()
            old = _tokens_of(chunk)
            given = _counted(chunk.store.spellings(old.forms))
            for step in self._steps:
                starts, ends = _run_traced(chunk, step, old.rendering)
                new = _tokens_of(chunk)
                is_same = np.array_equal(old.forms, new.forms)
                changes.append(None if is_same else _compared(old, new, starts, ends))
                old = new
        return given, changes

    def add(self, chunk: tuple[Any, list[_Turnover | None]]) -> None:
        self._input.add(chunk[0])
        for tallies, changes in zip(self._changes, chunk[1], strict=True):
            for tally, counted in zip(tallies, changes or (), strict=False):
                tally.add(counted)

    def effects(self) -> list[Effect]:
        """The first stands for the input."""
        forms = self._input.table()
        effects = [Effect("input", _total(forms), len(forms))]
        for step, (removed, added, changed) in zip(self._steps, self._changes, strict=True):
            kept = _combined(forms, removed.table(), -1)
            forms, pairs = _combined(kept, added.table(), 1), changed.table()
            is_dropped = pc.equal(pairs["after"], "")
            dropped = _commonest(pairs.filter(is_dropped), _DROPPED)
            groups = _groups(pairs.filter(pc.invert(is_dropped)), kept)
            effects.append(
                Effect(step.name, _total(forms), len(forms), removed.total, dropped, *groups)
            )
        return effects


class _Snapshot(NamedTuple):
    forms: I32
    rendering: Rendering


def _tokens_of(chunk: Chunk) -> _Snapshot:
    """Cut on a fork, so that looking does not settle a text's language early."""
    table = fill(chunk.fork(), "table").table
    return _Snapshot(table.forms, render(chunk.store, table))


def _run_traced(chunk: Chunk, step: Step, old: Rendering) -> tuple[I32, I32]:
    """Run a step, and tell for each token that it leaves the span of `old` that it came from."""
    if isinstance(step, TextStep):
        depth = len(chunk.alignment.rewrites) + chunk.is_edited
        _, starts, ends = _tokens_of(run(chunk, [step])).rendering
        return Alignment(chunk.alignment.rewrites[depth:]).back(starts, ends)
    before = fill(chunk, *step.requires).table
    chunk.table = before._replace(starts=old.starts, ends=old.ends)
    after = run(chunk, [step]).table
    first, last = old.starts.searchsorted(after.starts), old.ends.searchsorted(after.ends)
    chunk.table = after._replace(starts=before.starts[first], ends=before.ends[last])
    return after.starts, after.ends


def _compared(before: _Snapshot, after: _Snapshot, starts: I32, ends: I32) -> _Turnover:
    old, new = before.rendering, after.rendering
    old_text, new_text = buffer_of(old.texts).data, buffer_of(new.texts).data
    # Each old token became the new ones from `first` up to `stop`.
    first, stop = np.searchsorted(ends, old.starts, "right"), np.searchsorted(starts, old.ends)
    is_dropped = stop <= first
    shares = np.zeros(len(first) + 1, bool)  # with the token before it, as in a merge
    shares[1:-1] = (first[1:] < stop[:-1]) & ~is_dropped[1:] & ~is_dropped[:-1]
    alone = np.flatnonzero((stop - first == 1) & ~shares[:-1] & ~shares[1:])
    same = alone[before.forms[alone] == after.forms[first[alone]]]
    removed = np.delete(np.arange(len(first)), same)
    added = np.delete(np.arange(len(starts)), first[same])

    opening, closing = removed[~shares[removed]], removed[~shares[removed + 1]]
    after_starts = np.append(new.starts, np.int32(1))[
        np.where(is_dropped[opening], -1, first[opening])
    ]
    after_ends = np.append(new.ends, np.int32(1))[
        np.where(is_dropped[opening], -1, stop[closing] - 1)
    ]
    pairs = {
        "before": gather(old_text, old.starts[opening], old.ends[closing]).to_arrow(),
        "after": gather(new_text, after_starts, after_ends).to_arrow(),
    }
    return _Turnover(
        _counted(gather(old_text, old.starts[removed], old.ends[removed])),
        _counted(gather(new_text, new.starts[added], new.ends[added])),
        counted_rows(pairs),
    )


def _counted(forms: Texts) -> Any:
    return counted_rows({"form": forms.to_arrow()})


def _total(table: Any) -> int:
    return int(table["count"].to_numpy().sum())


def _combined(forms: Any, others: Any, sign: int) -> Any:
    if len(others) == 0:
        return forms
    counts = np.concatenate((forms["count"].to_numpy(), sign * others["count"].to_numpy()))
    both = summed({"form": pa.concat_tables([forms, others])["form"]}, numbers_to_arrow(counts))
    return both.filter(pc.greater(both["count"], 0))


def _commonest(pairs: Any, limit: int) -> Counted:
    top = pairs.sort_by([("count", "descending"), ("before", "ascending")])[:limit]
    return list(zip(top["before"].to_pylist(), top["count"].to_pylist(), strict=True))


def _groups(changed: Any, kept: Any) -> tuple[int, list[Group]]:
    """How many there are, and those with the most tokens outside their commonest form."""
    if len(changed) == 0:
        return 0, []
    kept = kept.filter(pc.is_in(kept["form"], changed["after"].unique()))
    kept = kept.select(["form", "form", "count", "first"]).rename_columns(changed.column_names)
    pairs = pa.concat_tables([changed, kept])
    pairs = summed({"before": pairs["before"], "after": pairs["after"]}, pairs["count"])
    sums = [("count", "sum"), ("count", "max")]
    groups = pairs.group_by("after", use_threads=False).aggregate(sums).sort_by("after")
    absorbed = groups["count_sum"].to_numpy() - groups["count_max"].to_numpy()
    count, largest = int(np.count_nonzero(absorbed)), []
    for row in np.argsort(-absorbed, kind="stable")[: min(count, _GROUPS)].tolist():
        form = groups["after"][row]
        members = pairs.filter(pc.equal(pairs["after"], form))
        largest.append(Group(form.as_py(), _commonest(members, _MEMBERS), len(members)))
    return count, largest
