"""`plainly.report`: what a corpus holds, and what normalizing it would do."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path
from typing import Any

from plainly.analysis.annotation import annotate
from plainly.analysis.configs import Languages
from plainly.analysis.doc import DOC_FIELDS
from plainly.analysis.fields import docs_of
from plainly.analysis.pipeline import Pipeline
from plainly.corpus.chunk import chunk_of
from plainly.corpus.edits import Edits
from plainly.corpus.mixing import Mixing
from plainly.corpus.page import page_of
from plainly.corpus.privacy import Privacy, masked_counts
from plainly.corpus.shrinking import Effect, Shrinking
from plainly.corpus.statistics import Stats, Totals, checked
from plainly.corpus.stream import GroupedBatch, Stream, batches_of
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
    #: Hides personal details in the forms that the page shows.
    privacy: Privacy = field(repr=False, compare=False)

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
    by: Any = None,
    mask: bool = True,
    lang: str | None = None,
    languages: Languages = None,
    pipeline: Pipeline | None = None,
    threads: int | None = None,
) -> Report:
    """Read an iterable or a column of texts once, for a page to `save`.

    `by` has a value for each text, and makes groups to compare. With `mask`, the page shows no
    addresses, handles, phone numbers or other kinds of token that the pipeline masks.
    """
    return report_on(batches_of(texts, by), title, mask, lang, languages, pipeline, threads)


def report_on(
    batches: Iterable[GroupedBatch],
    title: str,
    mask: bool,
    lang: str | None,
    languages: Languages,
    pipeline: Pipeline | None,
    threads: int | None,
) -> Report:
    config, steps = checked(pipeline)._configs.of(lang, languages), checked(pipeline).steps
    preset = _USUAL_PRESET if steps is None else None
    shrinking = Shrinking(config, preset_steps(_USUAL_PRESET) if steps is None else steps)
    stream, totals, mixing, edits = Stream(batches, threads), Totals(), Mixing(), Edits()
    kept = Tally("word", "language")
    privacy = Privacy(steps, mask)

    def of_chunk(texts: Texts, groups: Any) -> tuple[Any, ...]:
        analyzed = docs_of(found := annotate(config, None, DOC_FIELDS, texts))
        counts, effects = totals.of_chunk(chunk_of(found), groups), shrinking.of_chunk(texts)
        details, hidden = privacy.of_chunk(analyzed.columns["tokens"])
        quoting = Mixing(analyzed, hidden), Edits(analyzed, hidden)
        return counts, *quoting, count_kept_words(analyzed), effects, details

    collectors: tuple[Any, ...] = (totals, mixing, edits, kept, shrinking, privacy)
    for parts in stream.map(of_chunk):
        for collector, part in zip(collectors, parts, strict=True):
            collector.add(part)
    stats = totals.stats(stream)
    return Report(
        title,
        stats,
        mixing,
        edits,
        frequent_unknown(kept.table(), config.normalizing, _UNKNOWN_WORDS),
        _masked_effects(shrinking.effects(), privacy),
        preset,
        frozenset(filter(config.normalizing.for_language, stats.languages)),
        dict(config.identifier.names),
        privacy,
    )


def _masked_effects(effects: list[Effect], privacy: Privacy) -> list[Effect]:
    groups = [group for effect in effects for group in effect.groups]
    lists = [*(effect.dropped for effect in effects), *(group.commonest for group in groups)]
    masks = privacy.masks_of(
        [*(it.form for it in groups), *(form for it in lists for form, _ in it)]
    )

    def masked(group: Any) -> Any:
        members = masked_counts(group.commonest, masks)
        form = masks[group.form]
        if all(masks[it] != it for it, _ in group.commonest):  # its form may be theirs, reworded
            form = members[0][0]
        return group._replace(form=form, commonest=members)

    return [
        it._replace(dropped=masked_counts(it.dropped, masks), groups=list(map(masked, it.groups)))
        for it in effects
    ]
