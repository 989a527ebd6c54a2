"""`plainly.review`: the edits and unknown words of a corpus, as a table for a person to mark."""

import re
from collections.abc import Iterable
from typing import Any

import numpy as np
import pyarrow as pa

from plainly.analysis.annotation import Annotation, annotate
from plainly.analysis.answers import Names
from plainly.analysis.configs import Languages
from plainly.analysis.doc import DOC_FIELDS
from plainly.analysis.fields import docs_of
from plainly.analysis.pipeline import Pipeline
from plainly.corpus.edits import Edits, surroundings
from plainly.corpus.privacy import HiddenByRow, Privacy
from plainly.corpus.statistics import checked
from plainly.corpus.stream import GroupedBatch, Stream, batches_of
from plainly.corpus.tally import Tally
from plainly.corpus.unknown import frequent_unknown, kept_words
from plainly.engine.texts import Texts
from plainly.engine.workspace import borrow_workspace
from plainly.errors import InputError
from plainly.normalization.shipped import shipped_languages

#: These enclose the word in its context. Every encoding that a spreadsheet saves in has them.
OPENING, CLOSING = "[[", "]]"
SCHEMA = pa.schema(
    {
        "original": pa.string(),
        "replacement": pa.string(),
        "verdict": pa.string(),
        "should_be": pa.string(),
        "context": pa.string(),
        "lang": pa.string(),
        "count": pa.int64(),
        "confidence": pa.float64(),
        "reason": pa.string(),
    }
)
_UNKNOWN_WORD = "unknown word"
_BLANKS = re.compile(r"[\s\0-\x1f\x7f]+")
_DOUBLED_BRACKET = re.compile(r"([\[\]])(?=\1)")


def review(
    texts: Any,
    *,
    top: int | None = 200,
    mask: bool = True,
    lang: str | None = None,
    languages: Languages = None,
    pipeline: Pipeline | None = None,
    threads: int | None = None,
) -> Any:
    """Read an iterable or a column of texts once, for an Arrow table of what is worth checking.

    It has the `top` distinct edits with the most expected mistakes, and then the `top` commonest
    unknown words that were left alone; all of both for None. Fill in `verdict` or `should_be`, and
    give the table to `train_normalizer`. With `mask`, the contexts show no personal details.
    """
    return review_of(batches_of(texts), top, mask, lang, languages, pipeline, threads)


def review_of(
    batches: Iterable[GroupedBatch],
    top: int | None,
    mask: bool,
    lang: str | None,
    languages: Languages,
    pipeline: Pipeline | None,
    threads: int | None,
) -> Any:
    if top is not None and (not isinstance(top, int) or top < 1):
        raise InputError(f"top must be a whole number from 1, or None for all, not {top!r:.40}")
    config = checked(pipeline)._configs.of(lang, languages)
    privacy = Privacy(checked(pipeline).steps, mask)
    edits, kept, quotes = Edits(), Tally("word", "language"), _FirstUses()

    def of_chunk(texts: Texts, _: Any) -> tuple[Any, ...]:
        analyzed = docs_of(found := annotate(config, None, DOC_FIELDS, texts))
        columns: Any = analyzed.columns
        tokens, own = columns["tokens"], _normalizer_languages(found)
        details, hidden = privacy.of_chunk(tokens)
        edited = np.searchsorted(
            _places(tokens, "end"), _places(columns["edits"], "start"), "right"
        )
        counted, counted_tokens = kept_words(tokens.items.columns, own)
        uses = counted, counted_tokens.take(counted["first"]), columns, hidden
        return Edits(analyzed, hidden, own.take(edited).to_pylist()), counted, uses, details

    collectors: tuple[Any, ...] = (edits, kept, quotes, privacy)
    for parts in Stream(batches, threads).map(of_chunk):
        for collector, part in zip(collectors, parts, strict=True):
            collector.add(part)

    rows = _edit_rows(edits)[:top]
    own_words = {word.lower() for word in checked(pipeline).keep}
    unknown = frequent_unknown(
        kept.table(), config.normalizing, (top or len(kept)) + len(own_words)
    )
    for word, language, count in [it for it in unknown if it.word not in own_words][:top]:
        rows.append(_row(*quotes.of[word, language], language, count) | {"reason": _UNKNOWN_WORD})
    masks = privacy.masks_of(row["original"] for row in rows)
    shown = [row for row in rows if masks[row["original"]] == row["original"]]
    return pa.Table.from_pylist(shown, SCHEMA)


def _edit_rows(edits: Edits) -> list[dict[str, Any]]:
    """Each shows its first use. The least confident one would be no fair sample of the others."""
    ranked = sorted(edits.changes.items(), key=lambda item: (-item[1].doubt, -item[1].count))
    return [
        _row(group.first.before, group.first.original, group.first.after, language, group.count)
        | {
            "replacement": group.first.replacement,
            "confidence": round(group.confidence, 2),
            "reason": group.first.reason,
        }
        for (_, _, language), group in ranked
    ]


def _row(before: str, word: str, after: str, language: str, count: int) -> dict[str, Any]:
    left, right = (_DOUBLED_BRACKET.sub(r"\1 ", side) for side in (before, after))
    context = _BLANKS.sub(" ", f"{left}{OPENING}{word}{CLOSING}{right}").strip()
    return {"original": word, "context": context, "lang": language, "count": count}


class _FirstUses:
    def __init__(self) -> None:
        #: By a word and its language: what stands before it, the word as written, and what after.
        self.of: dict[tuple[str, str], tuple[str, str, str]] = {}

    def add(self, uses: tuple[Any, Any, Any, HiddenByRow]) -> None:
        """Takes a chunk's counted words, the token where each first stands, and its columns."""
        counted, first_tokens, columns, hidden = uses
        texts, tokens = columns["text"].to_list(), columns["tokens"]
        places = first_tokens.to_numpy().astype(int)
        rows = tokens.firsts.searchsorted(places, "right") - 1
        starts, ends = (tokens.items.columns[it].values[places].tolist() for it in ("start", "end"))
        keys = zip(counted["word"].to_pylist(), counted["language"].to_pylist(), strict=True)
        for key, row, start, end in zip(keys, rows.tolist(), starts, ends, strict=True):
            if key not in self.of:
                before, after = surroundings(texts[row], start, end, hidden.get(row, ()))
                self.of[key] = before, texts[row][start:end], after


def _places(spans: Any, side: str) -> Any:
    """For the tokens or edits of a chunk: numbers that rise with their text, and place in it."""
    rows = np.repeat(np.arange(len(spans.firsts) - 1, dtype=np.int64), np.diff(spans.firsts))
    return (rows << 32) + spans.items.columns[side].values


def _normalizer_languages(found: Annotation) -> Any:
    """For each token, the language of the normalizer that may change it, and so can be taught."""
    chunk = found.written
    config, names = chunk.config, list(chunk.config.identifier.labels)
    chosen = np.repeat(chunk.labels, np.diff(chunk.tokens.firsts[: chunk.count + 1]))
    if config.normalizing.follows_words(None if config.label is None else names[config.label]):
        with borrow_workspace(chunk.store) as workspace:
            buffer, tokens = chunk.buffer, chunk.tokens
            division = config.words.divide(workspace, buffer, tokens, chunk.labels, chunk.tags)
        for guest, (_, own) in division.guests.items() if division else ():
            chosen[np.flatnonzero(own)] = len(names)
            names.append(f"{guest}-Latn" if f"{guest}-Latn" in shipped_languages() else guest)
    return Names(names, chosen).to_arrow()
