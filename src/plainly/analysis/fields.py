"""The fields of `Doc` and `Token`, each as a column that is made from a chunk's annotation."""

from collections.abc import Callable

import numpy as np

from plainly.analysis.annotation import Annotation
from plainly.analysis.answers import Column, Lists, Names, Numbers, OptionalTexts, Records
from plainly.analysis.doc import Doc, Edit, Sentence, Token
from plainly.analysis.views import LazyColumns, Views
from plainly.engine.arrays import I32
from plainly.engine.ragged import offsets_of, ranges
from plainly.engine.spans import gather
from plainly.engine.text_buffer import buffer_of, in_characters
from plainly.engine.texts import Texts, from_strings
from plainly.forms import columns
from plainly.forms.parts import part_ids
from plainly.normalization.reasons import reason_for
from plainly.steps.rewrites import Correct, Normalize
from plainly.tokens.kinds import KIND_NAMES
from plainly.tokens.row_edits import WORDS_OF
from plainly.tokens.table import render


def docs_of(found: Annotation) -> Views:
    return Views(Doc, LazyColumns(_DOC_COLUMNS, found), found.written.count)


def _tokens(found: Annotation) -> Lists:
    firsts = found.written.tokens.firsts
    return Lists(Views(Token, LazyColumns(_TOKEN_COLUMNS, found), firsts.item(-1)), firsts)


def _located(found: Annotation, firsts: I32, starts: I32, ends: I32) -> list[Column]:
    """The start, the end and the text of spans of the input."""
    buffer = found.input_buffer
    offsets = (Numbers(in_characters(buffer, firsts, places)) for places in (starts, ends))
    return [*offsets, gather(buffer.data, starts, ends)]


def _sentences(found: Annotation) -> Lists:
    starts, ends, firsts = found.filled("sentences").sentences
    start, end, text = _located(found, firsts, *found.in_input(starts, ends))
    return Lists(Records(Sentence, {"text": text, "start": start, "end": end}), firsts)


def _edits(found: Annotation) -> Lists:
    final, edits = found.final, found.final.alignment.edits()
    firsts = edits.starts.searchsorted(found.input_buffer.starts[: final.count + 1]).astype(
        np.int32
    )
    start, end, originals = _located(found, firsts, edits.starts, edits.ends)
    replacements = gather(buffer_of(final.texts).data, edits.new_starts, edits.new_ends)
    reasons = [
        reason_for(original, replacement) if steps in (Normalize.name, Correct.name) else steps
        for steps, original, replacement in zip(
            edits.steps, originals.to_list(), replacements.to_list(), strict=True
        )
    ]
    own: dict[str, Column] = {
        "start": start,
        "end": end,
        "original": originals,
        "replacement": replacements,
        "reason": from_strings(reasons),
        "confidence": Numbers(edits.confidences),
    }
    return Lists(Records(Edit, own), firsts)


def _offsets(found: Annotation, side: int) -> Numbers:
    firsts = found.written.tokens.firsts
    return Numbers(in_characters(found.input_buffer, firsts, found.token_spans[side]))


def _norms(found: Annotation) -> Texts:
    """With steps, what became of each token; empty for one that is gone."""
    if not (stepped := found.stepped):
        return found.standard_words.spellings
    table, rendering = stepped.table, render(stepped.store, stepped.table)
    firsts, texts = (
        found.written.tokens.firsts,
        np.arange(stepped.count).repeat(np.diff(table.firsts)),
    )
    origins, _ = stepped.alignment.back(table.starts, table.ends)
    owners = np.minimum(found.token_spans[1].searchsorted(origins, "right"), firsts[texts + 1] - 1)
    rows = (owners >= firsts[texts]).nonzero()[0]
    owners, shifts = owners[rows], texts[rows] + 1
    leads = np.diff(owners, prepend=-1).nonzero()[0]
    starts, ends = np.zeros((2, firsts.item(-1)), np.int32)
    starts[owners[leads]] = (rendering.starts[rows] - shifts)[leads]
    ends[owners[leads]] = np.maximum.reduceat(rendering.ends[rows] - shifts, leads)
    return gather(rendering.texts.data, starts, ends)


def _natives(found: Annotation) -> OptionalTexts:
    natives = found.filled("natives").natives
    return OptionalTexts(gather(natives.data, natives.starts, natives.ends))


def _parts(found: Annotation) -> Lists:
    words = found.standard_words
    rows, (pieces, offsets) = words.store.look_up(WORDS_OF, part_ids(words))
    split = rows.nonzero()[0]
    starts, sizes = offsets.take(rows[split]), np.zeros(len(rows), np.int64)
    sizes[split] = offsets[1:].take(rows[split]) - starts
    parts = words.store.spellings(pieces.forms[ranges(starts, sizes[split])])
    return Lists(parts, offsets_of(sizes).astype(np.int32))


def _language(found: Annotation) -> Names:
    chunk = found.stepped or found.written
    return Names(chunk.config.identifier.labels, chunk.labels)


_DOC_COLUMNS: dict[str, Callable[[Annotation], Column]] = {
    "text": lambda found: found.written.input,
    "lang": _language,
    "confidence": lambda found: Numbers((found.stepped or found.written).confidences),
    "normalized": lambda found: found.final.texts,
    "tokens": _tokens,
    "edits": _edits,
    "sentences": _sentences,
}
_TOKEN_COLUMNS: dict[str, Callable[[Annotation], Column]] = {
    "text": lambda found: gather(found.input_buffer.data, *found.token_spans),
    "start": lambda found: _offsets(found, 0),
    "end": lambda found: _offsets(found, 1),
    "kind": lambda found: Names(KIND_NAMES, found.written.tokens.kinds.astype(np.int32)),
    "norm": _norms,
    "lang": lambda found: Names(*found.written.tags[:2]),
    "confidence": lambda found: Numbers(found.written.tags.confidences),
    "native": _natives,
    "parts": _parts,
    "lemma": lambda found: columns.lemmas(found.standard_words),
    "stem": lambda found: columns.stems(found.standard_words),
    "is_stop": lambda found: Numbers(columns.are_stop_words(found.standard_words)),
}
