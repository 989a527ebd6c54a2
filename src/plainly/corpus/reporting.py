"""`plainly.report`: what a corpus holds, and what normalizing it would do."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path
from typing import Any

from plainly.analysis.annotation import annotate
from plainly.analysis.doc import DOC_FIELDS
from plainly.analysis.fields import docs_of
from plainly.analysis.pipeline import Languages, Pipeline
from plainly.analysis.shapes import Batch
from plainly.corpus.edits import Edits
from plainly.corpus.mixing import Mixing
from plainly.corpus.page import page_of
from plainly.corpus.piece import piece_of
from plainly.corpus.shrinking import Effect, Shrinking
from plainly.corpus.statistics import Stats, Totals, checked
from plainly.corpus.stream import Stream, batches_of
from plainly.corpus.tally import Tally
from plainly.corpus.unknown import Unknown, count_kept_words, frequent_unknown
from plainly.engine.texts import Texts
from plainly.steps.presets import preset_steps
from plainly.whole_file import whole_file

#: Shown for a pipeline without steps, since it has the most that lose something.
_USUAL_PRESET = "search"
_UNKNOWN_WORDS = 60


@dataclass(frozen=True)
class Report:
    title: str
    stats: Stats
    mixing: Mixing = field(repr=False)
    edits: Edits = field(repr=False)
    unknown: list[Unknown] = field(repr=False)
    #: The input, and then each step.
    steps: list[Effect] = field(repr=False)
    #: The preset that the steps are from, if the pipeline has none.
    preset: str | None = field(repr=False)
    #: The languages of the texts that a normalizer serves.
    served: frozenset[str] = field(repr=False)
    language_names: dict[str, str] = field(repr=False)

    def to_html(self) -> str:
        """One page that needs no other file, no network and no script."""
        return page_of(self)

    def save(self, path: str | PathLike[str]) -> None:
        with whole_file(Path(path)) as draft:
            draft.write_bytes(self.to_html().encode())


def report(
    texts: Any,
    *,
    title: str = "Corpus report",
    lang: str | None = None,
    languages: Languages = None,
    pipeline: Pipeline | None = None,
    threads: int | None = None,
) -> Report:
    """Read an iterable or a column of texts once, for a page to `save`."""
    return report_on(batches_of(texts), title, lang, languages, pipeline, threads)


def report_on(
    batches: Iterable[Batch],
    title: str,
    lang: str | None,
    languages: Languages,
    pipeline: Pipeline | None,
    threads: int | None,
) -> Report:
    config, steps = checked(pipeline)._config(lang, languages), checked(pipeline).steps
    preset = _USUAL_PRESET if steps is None else None
    shrinking = Shrinking(config, preset_steps(_USUAL_PRESET) if steps is None else steps)
    stream, totals, mixing, edits = Stream(batches, threads), Totals(), Mixing(), Edits()
    kept = Tally("word", "language")

    def of_piece(texts: Texts) -> tuple[Any, ...]:
        analyzed = docs_of(found := annotate(config, None, DOC_FIELDS, texts))
        counts, effects = totals.of_piece(piece_of(found)), shrinking.of_piece(texts)
        return counts, Mixing(analyzed), Edits(analyzed), count_kept_words(analyzed), effects

    collectors: tuple[Any, ...] = (totals, mixing, edits, kept, shrinking)
    for parts in stream.map(of_piece):
        for collector, part in zip(collectors, parts, strict=True):
            collector.add(part)
    stats = totals.stats(stream)
    return Report(
        title,
        stats,
        mixing,
        edits,
        frequent_unknown(kept.table(), config.normalizing, _UNKNOWN_WORDS),
        shrinking.effects(),
        preset,
        frozenset(filter(config.normalizing.for_language, stats.languages)),
        dict(config.identifier.names),
    )
