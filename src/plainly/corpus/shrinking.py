"""What each step of a pipeline removes: how the vocabulary shrinks, and what falls together.

Only what a step changes is counted. The vocabulary after it is worked out from that at the end.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from plainly.analysis.stepping import Runner
from plainly.corpus.tally import Tally, counted_rows, summed
from plainly.engine.texts import Texts, numbers_to_arrow
from plainly.forms.words import take
from plainly.steps.draft import Draft, Spans
from plainly.steps.splices import Page, Splice, traced_back
from plainly.steps.token_edits import differ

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


class _Changes(NamedTuple):
    """Tables of `counted_rows`, or their tallies."""

    removed: Any
    added: Any
    pairs: Any  # what became of each removed token; nothing if it was dropped


class Shrinking:
    def __init__(self, runner: Runner) -> None:
        self._runner, self._input = runner, Tally("form")
        self._changes = [
            _Changes(Tally("form"), Tally("form"), Tally("before", "after")) for _ in runner.steps
        ]

    def of_piece(self, texts: Texts) -> tuple[Any, list[_Changes | None]]:
        """For any thread; `add` takes the answers in order."""
        draft = Draft(texts, self._runner)
        tokens, changes = draft.peek(), list[_Changes | None]()
        given = _counted(draft.page.cut(tokens.starts, tokens.ends))
        for step in self._runner.steps:
            page, before, done = draft.page, tokens, len(draft.splices)
            step.apply(draft)
            if splices := draft.splices[done:]:
                tokens = draft.peek()
            changes.append(
                _compared(page, before, splices, draft.page, tokens) if splices else None
            )
        return given, changes

    def add(self, piece: tuple[Any, list[_Changes | None]]) -> None:
        self._input.add(piece[0])
        for tallies, changes in zip(self._changes, piece[1], strict=True):
            for tally, counted in zip(tallies, changes or (), strict=False):
                tally.add(counted)

    def effects(self) -> list[Effect]:
        """The first stands for the input."""
        forms = self._input.table()
        effects = [Effect("input", _total(forms), len(forms))]
        for step, (removed, added, changed) in zip(self._runner.steps, self._changes, strict=True):
            kept = _combined(forms, removed.table(), -1)
            forms, pairs = _combined(kept, added.table(), 1), changed.table()
            is_dropped = pc.equal(pairs["after"], "")
            dropped = _commonest(pairs.filter(is_dropped), _DROPPED)
            groups = _groups(pairs.filter(pc.invert(is_dropped)), kept)
            effects.append(
                Effect(step.name, _total(forms), len(forms), removed.total, dropped, *groups)
            )
        return effects


def _compared(
    old_page: Page, old: Spans, splices: Sequence[Splice], new_page: Page, new: Spans
) -> _Changes:
    old_forms, new_forms = old_page.cut(old.starts, old.ends), new_page.cut(new.starts, new.ends)
    starts, ends = traced_back(splices, new.starts, new.ends)
    # Each old token became the new ones from `first` up to `stop`.
    first, stop = np.searchsorted(ends, old.starts, "right"), np.searchsorted(starts, old.ends)
    is_dropped = stop <= first
    shares = np.zeros(len(first) + 1, bool)  # with the token before it, as in a merge
    shares[1:-1] = (first[1:] < stop[:-1]) & ~is_dropped[1:] & ~is_dropped[:-1]
    alone = np.flatnonzero((stop - first == 1) & ~shares[:-1] & ~shares[1:])
    same = alone[~differ(take(old_forms, alone), take(new_forms, first[alone]))]
    removed = np.delete(np.arange(len(first)), same)
    added = np.delete(np.arange(len(starts)), first[same])

    opening, closing = removed[~shares[removed]], removed[~shares[removed + 1]]
    after_starts = np.append(new.starts, 1)[np.where(is_dropped[opening], -1, first[opening])]
    after_ends = np.append(new.ends, 1)[np.where(is_dropped[opening], -1, stop[closing] - 1)]
    pairs = {
        "before": old_page.cut(old.starts[opening], old.ends[closing]).to_arrow(),
        "after": new_page.cut(after_starts, after_ends).to_arrow(),
    }
    return _Changes(
        _counted(take(old_forms, removed)), _counted(take(new_forms, added)), counted_rows(pairs)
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
