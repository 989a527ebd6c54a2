"""Counts a corpus's edits, and keeps a place in the texts for each distinct one."""

import heapq
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import repeat
from typing import Any, NamedTuple

import numpy as np

from plainly.analysis.views import Views
from plainly.corpus.privacy import Hidden, HiddenByRow, masked_span
from plainly.corpus.statistics import ranked
from plainly.normalization.edit_classes import CLASSES, edit_class

_CONTEXT = 48  # characters on each side
_THRESHOLDS = (0.5, 0.6, 0.7, 0.8, 0.9, 0.95, 0.99)
#: Confidences are summed in whole parts, so that no sum depends on how the corpus was cut.
_PARTS = 1_000_000


class Quote(NamedTuple):
    before: str
    original: str
    replacement: str
    after: str
    reason: str
    confidence: float


@dataclass(slots=True)
class EditGroup:
    """All the edits that write one word for another, whatever their case."""

    count: int
    first: Quote
    least_confident: Quote
    doubt: int  # the sum of what their confidences lack, in _PARTS

    @property
    def confidence(self) -> float:
        """The mean."""
        return 1 - self.doubt / (_PARTS * self.count)


def surroundings(text: str, start: int, end: int, hidden: Sequence[Hidden]) -> tuple[str, str]:
    """What stands before and after a span, masked."""
    left, right = max(start - _CONTEXT, 0), end + _CONTEXT
    before = "…" * (left > 0) + masked_span(text, left, start, hidden)
    return before, masked_span(text, end, right, hidden) + "…" * (right < len(text))


class Edits:
    def __init__(
        self,
        analyzed: Views | None = None,
        hidden: HiddenByRow | None = None,
        languages: Iterable[str] | None = None,
    ) -> None:
        """With `languages`, one for each edit, the edits of each language are counted apart."""
        #: By the original, the replacement and the language.
        self.changes: dict[tuple[str, str, str], EditGroup] = {}
        #: By the language of the text.
        self.edited_texts: Counter[str] = Counter()
        #: The edits that reach each threshold.
        self.confident: Counter[float] = Counter()
        if analyzed is not None:
            self._count(analyzed, hidden or {}, repeat("") if languages is None else languages)

    def add(self, later: "Edits") -> None:
        self.edited_texts += later.edited_texts
        self.confident += later.confident
        for key, change in later.changes.items():
            self._note(key, change)

    @property
    def total(self) -> int:
        return sum(change.count for change in self.changes.values())

    def by_reason(self) -> dict[str, int]:
        """An edit counts once for each of its reasons."""
        counts: Counter[str] = Counter()
        for change in self.changes.values():
            for reason in set(change.first.reason.split(" + ")):
                counts[reason] += change.count
        return ranked(counts)

    def by_class(self) -> dict[str, int]:
        counts = dict.fromkeys(CLASSES, 0)
        for (original, replacement, _), change in self.changes.items():
            counts[edit_class(original, replacement)] += change.count
        return counts

    def commonest(self, limit: int) -> list[EditGroup]:
        return heapq.nlargest(limit, self.changes.values(), key=lambda change: change.count)

    def least_confident(self, limit: int) -> list[Quote]:
        examples = (change.least_confident for change in self.changes.values())
        return heapq.nsmallest(limit, examples, key=lambda example: example.confidence)

    def _count(self, analyzed: Views, hidden: HiddenByRow, languages: Iterable[str]) -> None:
        columns: Any = analyzed.columns
        of_edits = iter(languages)
        lists = (columns[name].to_list() for name in ("text", "lang", "edits"))
        for row, (text, language, edits) in enumerate(zip(*lists, strict=True)):
            own = hidden.get(row, ())
            self.edited_texts[language] += bool(edits)
            for edit in edits:
                before, after = surroundings(text, edit.start, edit.end, own)
                example = Quote(
                    before, edit.original, edit.replacement, after, edit.reason, edit.confidence
                )
                key = edit.original.lower(), edit.replacement.lower(), next(of_edits)
                doubt = round(_PARTS * (1 - edit.confidence))
                self._note(key, EditGroup(1, example, example, doubt))
        confidences = columns["edits"].items.columns["confidence"].values
        for threshold in _THRESHOLDS:
            self.confident[threshold] = int(np.count_nonzero(confidences >= threshold))

    def _note(self, key: tuple[str, str, str], later: EditGroup) -> None:
        if (known := self.changes.setdefault(key, later)) is not later:
            known.count += later.count
            known.doubt += later.doubt
            if later.least_confident.confidence < known.least_confident.confidence:
                known.least_confident = later.least_confident
