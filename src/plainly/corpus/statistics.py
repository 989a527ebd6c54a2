"""`plainly.stats`: the size of a corpus and of its vocabulary, and the laws that they follow."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from plainly.analysis.configs import Languages
from plainly.analysis.pipeline import Pipeline
from plainly.corpus.chunk import ChunkWords, folded_words, lemmatized, read_chunk, single_words
from plainly.corpus.laws import Heaps, ZipfMandelbrot, fit_heaps, fit_zipf_mandelbrot, log_spaced
from plainly.corpus.stream import GroupedBatch, Stream, batches_of
from plainly.corpus.tally import Tally, counted_rows
from plainly.corpus.terms import GroupTerm, commonest, count_terms, distinctive, terms_of, tops
from plainly.errors import InputError
from plainly.tokens.kinds import KIND_NAMES


@dataclass(frozen=True)
class Stats:
    """Types and lemmas are those of the tokens that are words, without regard to case."""

    texts: int
    #: Missing values, which are not among the `texts`.
    missing: int
    #: Of every kind: words, punctuation, links and so on.
    tokens: int
    words: int
    #: Distinct words, as they are written.
    types: int
    #: Types that occur once.
    hapaxes: int
    #: Distinct words in the standard forms.
    normalized_types: int
    #: Distinct lemmas of the standard forms.
    lemmas: int
    #: A fit is None if the corpus is too small for it.
    heaps: Heaps | None
    zipf: ZipfMandelbrot | None
    #: Texts by language and tokens by kind, the commonest first.
    languages: dict[str, int] = field(repr=False)
    kinds: dict[str, int] = field(repr=False)
    #: An Arrow table of every `word` with its `count`, the commonest first.
    frequencies: Any = field(repr=False)
    #: How the vocabulary grew: some numbers of words, each with the types among them.
    growth: list[tuple[int, int]] = field(repr=False)
    #: An Arrow table of each `language` and `word`, with the `texts` that have it.
    terms: Any = field(repr=False)
    #: Texts by group, the largest first, and an Arrow table of `group`, `word`, `texts`, `score`.
    groups: dict[str, int] = field(repr=False)
    group_terms: Any = field(repr=False)

    def top_terms(self, limit: int | None = 10) -> dict[str, list[tuple[str, int]]]:
        """For each language, the words that the most texts have, stop words aside."""
        found = tops(self.terms, list(self.languages), _checked_limit(limit))
        return {language: terms for language, terms in found if terms}

    def distinctive_terms(self, limit: int | None = 10) -> dict[str, list[GroupTerm]]:
        """For each group of `by`, the words that most surely set it apart from the others."""
        found = tops(self.group_terms, list(self.groups), _checked_limit(limit))
        return {group: list(map(GroupTerm._make, terms)) for group, terms in found}

    def most_common(self, limit: int | None = None) -> list[tuple[str, int]]:
        """The frequency list, or its start."""
        top = self.frequencies[: _checked_limit(limit)]
        return list(zip(top["word"].to_pylist(), top["count"].to_pylist(), strict=True))

    def to_dict(self, top: int | None = None) -> dict[str, Any]:
        """Plain values, as JSON takes them. `top` limits each list of words."""
        return vars(self) | {
            "heaps": self.heaps and self.heaps._asdict(),
            "zipf": self.zipf and self.zipf._asdict(),
            "frequencies": dict(self.most_common(top)),
            "terms": {language: dict(terms) for language, terms in self.top_terms(top).items()},
            "group_terms": {
                group: [term._asdict() for term in terms]
                for group, terms in self.distinctive_terms(top).items()
            },
        }


def _checked_limit(limit: int | None) -> int | None:
    if limit is not None and (not isinstance(limit, int) or limit < 0):
        raise InputError(f"the limit must be a whole number of 0 or more, not {limit!r}")
    return limit


def stats(
    texts: Any,
    *,
    by: Any = None,
    lang: str | None = None,
    languages: Languages = None,
    pipeline: Pipeline | None = None,
    threads: int | None = None,
) -> Stats:
    """Count the tokens, types and lemmas of an iterable or a column of texts, in one pass.

    `by` has a value for each text, such as its label, and makes groups to compare.
    """
    return count_batches(batches_of(texts, by), lang, languages, pipeline, threads)


def checked(pipeline: Pipeline | None) -> Pipeline:
    if not isinstance(pipeline, Pipeline | None):
        raise InputError(f"pipeline must be a plainly.Pipeline, not {pipeline!r:.40}")
    return pipeline or Pipeline()


def count_batches(
    batches: Iterable[GroupedBatch],
    lang: str | None,
    languages: Languages,
    pipeline: Pipeline | None,
    threads: int | None,
) -> Stats:
    config = checked(pipeline)._configs.of(lang, languages)
    stream, totals = Stream(batches, threads), Totals()
    for counts in stream.map(lambda texts, by: totals.of_chunk(read_chunk(config, texts), by)):
        totals.add(counts)
    return totals.stats(stream)


class ChunkCounts(NamedTuple):
    """Those of one chunk."""

    languages: Counter[str]
    kinds: Counter[str]
    written: Any
    standard: Any
    lemmas: Any
    terms: Any
    group_terms: Any


def count_names(names: Sequence[str], chosen: NDArray[Any]) -> Counter[str]:
    counts = np.bincount(chosen).tolist()
    return Counter({names[name]: count for name, count in enumerate(counts) if count})


def ranked(counts: Counter[Any]) -> dict[Any, int]:
    """The commonest first. Ties go by name, and so not by how the corpus was cut into chunks."""
    return dict(sorted(counts.items(), key=lambda item: (-item[1], item[0])))


class Totals:
    def __init__(self) -> None:
        self._languages: Counter[str] = Counter()
        self._kinds: Counter[str] = Counter()
        self._written, self._standard, self._lemmas = (Tally("word") for _ in range(3))
        self._terms, self._group_terms = Tally("label", "word"), Tally("label", "word")

    def of_chunk(self, chunk: ChunkWords, groups: Any) -> ChunkCounts:
        """For any thread; `add` takes the answers in order."""
        languages, written, standard = chunk
        terms = terms_of(standard)
        return ChunkCounts(
            count_names(*languages),
            count_names(KIND_NAMES, written.kinds),
            counted_rows({"word": folded_words(written)}),
            counted_rows({"word": single_words(standard)}),
            counted_rows({"word": single_words(lemmatized(standard))}),
            count_terms(terms, languages.to_arrow()),
            () if groups is None else count_terms(terms, groups),
        )

    def add(self, counts: ChunkCounts) -> None:
        self._languages += counts.languages
        self._kinds += counts.kinds
        self._written.add(counts.written)
        self._standard.add(counts.standard)
        self._lemmas.add(counts.lemmas)
        self._terms.add(counts.terms)
        self._group_terms.add(counts.group_terms)

    def stats(self, stream: Stream) -> Stats:
        written, words = self._written.table(), self._written.total
        counts = written["count"].to_numpy()
        sizes = log_spaced(1, words) if words else np.empty(0, np.int64)
        types = np.searchsorted(np.sort(written["first"].to_numpy()), sizes)
        return Stats(
            texts=stream.texts,
            missing=stream.missing,
            tokens=self._kinds.total(),
            words=words,
            types=len(written),
            hapaxes=int(np.count_nonzero(counts == 1)),
            normalized_types=len(self._standard),
            lemmas=len(self._lemmas),
            heaps=fit_heaps(sizes, types),
            zipf=fit_zipf_mandelbrot(counts),
            languages=ranked(self._languages),
            kinds=ranked(self._kinds),
            frequencies=written.select(["word", "count"]),
            growth=list(zip(sizes.tolist(), types.tolist(), strict=True)),
            terms=commonest(self._terms.table()),
            groups=ranked(stream.groups),
            group_terms=distinctive(self._group_terms.table()),
        )
