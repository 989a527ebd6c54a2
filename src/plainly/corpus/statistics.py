"""`plainly.stats`: the size of a corpus and of its vocabulary, and the laws that they follow."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from plainly.analysis.pipeline import Languages, Pipeline
from plainly.analysis.shapes import Batch
from plainly.corpus.laws import Heaps, ZipfMandelbrot, fit_heaps, fit_zipf_mandelbrot, log_spaced
from plainly.corpus.piece import Piece, folded_words, lemmatized, read_piece, single_words
from plainly.corpus.stream import Stream, batches_of
from plainly.corpus.tally import Tally, counted_rows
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

    def most_common(self, limit: int | None = None) -> list[tuple[str, int]]:
        """The frequency list, or its start."""
        if limit is not None and (not isinstance(limit, int) or limit < 0):
            raise InputError(f"the limit must be a whole number of 0 or more, not {limit!r}")
        top = self.frequencies[:limit]
        return list(zip(top["word"].to_pylist(), top["count"].to_pylist(), strict=True))

    def to_dict(self, top: int | None = None) -> dict[str, Any]:
        """Plain values, as JSON takes them. `top` limits the frequency list."""
        return vars(self) | {
            "heaps": self.heaps and self.heaps._asdict(),
            "zipf": self.zipf and self.zipf._asdict(),
            "frequencies": dict(self.most_common(top)),
        }


def stats(
    texts: Any,
    *,
    lang: str | None = None,
    languages: Languages = None,
    pipeline: Pipeline | None = None,
    threads: int | None = None,
) -> Stats:
    """Count the tokens, types and lemmas of an iterable or a column of texts, in one pass."""
    return count_batches(batches_of(texts), lang, languages, pipeline, threads)


def checked(pipeline: Pipeline | None) -> Pipeline:
    if not isinstance(pipeline, Pipeline | None):
        raise InputError(f"pipeline must be a plainly.Pipeline, not {pipeline!r:.40}")
    return pipeline or Pipeline()


def count_batches(
    batches: Iterable[Batch],
    lang: str | None,
    languages: Languages,
    pipeline: Pipeline | None,
    threads: int | None,
) -> Stats:
    config = checked(pipeline)._config(lang, languages)
    stream, totals = Stream(batches, threads), Totals()
    for counts in stream.map(lambda texts: totals.of_piece(read_piece(config, texts))):
        totals.add(counts)
    return totals.stats(stream)


class Counts(NamedTuple):
    """Those of one piece."""

    languages: Counter[str]
    kinds: Counter[str]
    written: Any
    standard: Any
    lemmas: Any


def count_names(names: Sequence[str], chosen: NDArray[Any]) -> Counter[str]:
    counts = np.bincount(chosen).tolist()
    return Counter({names[name]: count for name, count in enumerate(counts) if count})


def ranked(counts: Counter[Any]) -> dict[Any, int]:
    """The commonest first. Ties go by name, and so not by how the corpus was cut into pieces."""
    return dict(sorted(counts.items(), key=lambda item: (-item[1], item[0])))


class Totals:
    def __init__(self) -> None:
        self._languages: Counter[str] = Counter()
        self._kinds: Counter[str] = Counter()
        self._written, self._standard, self._lemmas = (Tally("word") for _ in range(3))

    def of_piece(self, piece: Piece) -> Counts:
        """For any thread; `add` takes the answers in order."""
        languages, written, standard = piece
        return Counts(
            count_names(*languages),
            count_names(KIND_NAMES, written.kinds),
            counted_rows({"word": folded_words(written)}),
            counted_rows({"word": single_words(standard)}),
            counted_rows({"word": single_words(lemmatized(standard))}),
        )

    def add(self, counts: Counts) -> None:
        self._languages += counts.languages
        self._kinds += counts.kinds
        self._written.add(counts.written)
        self._standard.add(counts.standard)
        self._lemmas.add(counts.lemmas)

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
        )
