"""Keeps personal details out of what a report quotes."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict
from types import SimpleNamespace
from typing import Any, NamedTuple

import pyarrow.compute as pc

from plainly.analysis.doc import Doc
from plainly.analysis.pipeline import Pipeline
from plainly.corpus.tally import Tally, counted_rows
from plainly.engine.texts import from_strings
from plainly.steps import Mask, UnescapeHtml, UnescapeUnicode
from plainly.tokens.kinds import PERSONAL, kinds_with
from plainly.traits import lingua_franca


class Hidden(NamedTuple):
    """A token that is not to be shown."""

    start: int
    end: int
    kind: str


HiddenByRow = dict[int, list[Hidden]]


class Privacy:
    """Hides the personal kinds of token, and any others that the pipeline's steps mask."""

    def __init__(self, steps: Iterable[object] | None, enabled: bool) -> None:
        masked = [kind for step in steps or () if isinstance(step, Mask) for kind in step.kinds]
        self.kinds = tuple(dict.fromkeys([*kinds_with(PERSONAL), *masked])) if enabled else ()
        self._seen = Tally("form", "kind")

    def of_chunk(self, tokens: Any) -> tuple[Any, HiddenByRow]:
        """The hidden tokens among a chunk's: counted, for `add`, and by the row of their text."""
        columns = tokens.items.columns
        kinds = columns["kind"].to_arrow()
        is_hidden = pc.is_in(kinds, from_strings(self.kinds).to_arrow())
        places, kinds = pc.indices_nonzero(is_hidden), kinds.filter(is_hidden)
        rows = tokens.firsts.searchsorted(places.to_numpy().astype(int), "right") - 1
        starts, ends = (columns[it].to_arrow().take(places).to_pylist() for it in ("start", "end"))
        by_row: HiddenByRow = {}
        for row, *token in zip(rows.tolist(), starts, ends, kinds.to_pylist(), strict=True):
            by_row.setdefault(row, []).append(Hidden(*token))
        forms = pc.utf8_lower(columns["text"].to_arrow().take(places))
        return counted_rows({"form": forms, "kind": kinds}), by_row

    def add(self, counted: Any) -> None:
        self._seen.add(counted)

    def masks_of(self, forms: Iterable[str]) -> dict[str, str]:
        """What to show for each of these words or phrases.

        Some details are known only by their context, and others only once escapes are undone.
        """
        forms = list(dict.fromkeys(forms))
        if not self.kinds:
            return dict(zip(forms, forms, strict=True))
        seen, lowered = self._seen.table(), pc.utf8_lower(from_strings(forms).to_arrow())
        kinds = seen["kind"].take(pc.index_in(lowered, seen["form"])).to_pylist()
        undo = [UnescapeUnicode(), UnescapeHtml()]
        plain, masked = (
            Pipeline(steps).normalize(forms, lang=lingua_franca())
            for steps in (undo, [*undo, Mask(self.kinds)])
        )
        return {
            form: _mask(kind) if kind else form if after == before else after
            for form, kind, before, after in zip(forms, kinds, plain, masked, strict=True)
        }


def _mask(kind: str) -> str:
    return f"<{kind}>"


def masked_span(text: str, start: int, end: int, hidden: Sequence[Hidden]) -> str:
    """`text[start:end]`, with a mask for each hidden token that it holds all or a part of."""
    parts = []
    for at in range(bisect_right(hidden, start, key=lambda token: token.end), len(hidden)):
        if hidden[at].start >= end:
            break
        parts += [text[start : hidden[at].start], _mask(hidden[at].kind)]
        start = hidden[at].end
    return "".join(parts) + text[start:end]


def masked_doc(doc: Doc, hidden: Sequence[Hidden]) -> Any:
    """Stands for `doc` in a drawing: with masks, and the other tokens and edits moved to fit."""

    def moved(spans: Iterable[Any]) -> Iterator[Any]:
        for span in spans:
            if not any(it.start < span.end and span.start < it.end for it in hidden):
                start = len(masked_span(doc.text, 0, span.start, hidden))
                places = {"start": start, "end": start + span.end - span.start}
                yield SimpleNamespace(**asdict(span) | places)

    return SimpleNamespace(
        text=masked_span(doc.text, 0, len(doc.text), hidden),
        lang=doc.lang,
        confidence=doc.confidence,
        tokens=list(moved(doc.tokens)),
        edits=list(moved(doc.edits)),
    )


def masked_counts(
    counts: Iterable[tuple[str, int]], masks: dict[str, str]
) -> list[tuple[str, int]]:
    merged: Counter[str] = Counter()
    for form, count in counts:
        merged[masks[form]] += count
    return merged.most_common()
