"""Steps that rewrite words by the pipeline's models."""

from dataclasses import dataclass

import numpy as np

from plainly.engine.lexemes import SPACE
from plainly.normalization.norms import KEPT, Norms, replacement_ids
from plainly.stages.chunk import Chunk
from plainly.steps.step import Step
from plainly.steps.token_edits import rewrite_rows
from plainly.tokens.kinds import KIND_TRAITS, SIGN
from plainly.tokens.table import touching_rows


@dataclass(frozen=True)
class Rewrite(Step):
    def _apply_norms(self, chunk: Chunk, norms: Norms) -> None:
        if norms.used.item():
            rows, forms = replacement_ids(chunk.store, norms)
            confidences = np.where(
                norms.reasons[rows] > KEPT, norms.confidences[rows], np.float32(1)
            )
            rewrite_rows(chunk, self.name, rows, forms, confidences)


@dataclass(frozen=True)
class Normalize(Rewrite):
    """`c u tmrw` → `see you tomorrow`, with the pipeline's normalizer and settings."""

    name = "normalize"
    requires = ("text_languages", "table", "norms")

    def apply(self, chunk: Chunk) -> None:
        self._apply_norms(chunk, chunk.norms)


@dataclass(frozen=True)
class Correct(Rewrite):
    """`a probelm` → `a problem`: spelling only."""

    name = "correct"
    requires = ("text_languages", "table", "corrections")

    def apply(self, chunk: Chunk) -> None:
        self._apply_norms(chunk, chunk.corrections)


@dataclass(frozen=True)
class Expand(Rewrite):
    """`imho she's late` → `in my humble opinion she is late`."""

    name = "expand"
    requires = ("expansions",)

    def apply(self, chunk: Chunk) -> None:
        if not (found := chunk.expansions):
            return
        rows = np.fromiter(found, np.int64, len(found))
        forms = chunk.store.add_strings(list(found.values()))
        _space_after(chunk)
        rewrite_rows(chunk, self.name, rows, forms)


def _space_after(chunk: Chunk) -> None:
    """A short form that ends in a sign may touch the next word: `w/food`, `No.4`."""
    table, found = chunk.table, chunk.expansions
    touches = touching_rows(table).tobytes() + b"\0"
    touching = [
        row + 1
        for row in found
        if touches[row + 1]
        and not KIND_TRAITS.item(table.kinds.item(row + 1)) & SIGN
        and found.get(row + 1) != ""
        and not chunk.store.spelling(table.forms.item(row))[-1].isalnum()
    ]
    if touching:
        gaps = table.gaps.copy()
        gaps[touching] = SPACE
        chunk.edit(table._replace(gaps=gaps))
