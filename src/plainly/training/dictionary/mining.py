"""Pairs each frequent unknown word with the dictionary word that it most likely stands for."""

import math
from collections.abc import Iterable, Sequence
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from plainly.engine.arrays import I64
from plainly.errors import InputError
from plainly.normalization.guarded_words import is_negation, is_offensive
from plainly.training.dictionary.contexts import count_contexts, ngrams_of
from plainly.training.dictionary.likeness import Likeness
from plainly.training.dictionary.posts import Posts, read_posts
from plainly.training.dictionary.settings import Settings
from plainly.training.dictionary.similarity import most_similar
from plainly.whole_file import whole_file

#: A word with a capital in more than this share of its uses inside sentences is a name.
NAME_SHARE = 0.6
#: What a candidate's score loses each time that its rank by context doubles.
RANK_COST = 0.025


class Entry(NamedTuple):
    written: str
    standard: str
    score: float  # from 0 to 1; no probability


def mine_dictionary(
    texts: Any, dictionary: Iterable[str], *, lang: str = "en", settings: Settings | None = None
) -> list[Entry]:
    """The non-standard words of `texts` with their standard forms, best first.

    `dictionary` holds the standard words. This is `read_posts` followed by `mine_posts`.
    """
    return mine_posts(read_posts(texts, dictionary, lang), settings or Settings())


def mine_posts(posts: Posts, settings: Settings) -> list[Entry]:
    miner = Miner(posts, settings)
    grams = ngrams_of(posts, settings.ngram, settings.dictionary_only)
    entries = miner.entries(count_contexts(posts, grams, miner.words, settings), settings.measure)
    return [entry for entry in entries if entry.score >= settings.min_score][: settings.top]


class Miner:
    """Holds what does not depend on the kind of context. `only` limits the unknown words."""

    def __init__(self, posts: Posts, settings: Settings, only: Iterable[str] | None = None) -> None:
        self._posts, self._neighbours = posts, settings.neighbours
        self._likeness = Likeness(posts.language)
        wanted = None if only is None else set(only)
        frequent = np.flatnonzero(posts.counts >= settings.min_count).tolist()
        # Offensive words are neither written nor rewritten.
        words = [at for at in frequent if not is_offensive(posts.words[at], posts.language)]
        self.known = [at for at in words if posts.in_dictionary[at]]
        standard = {posts.words[at] for at in np.flatnonzero(posts.in_dictionary).tolist()}
        self.unknown = [
            at
            for at in words
            if not posts.in_dictionary[at]
            and posts.words[at].removesuffix("'s").strip("'") not in standard  # nor a possessive
            and len(posts.words[at]) >= settings.min_length
            and posts.capitalized[at] <= NAME_SHARE
            and (wanted is None or posts.words[at] in wanted)
        ]
        self.words: I64 = np.array(self.unknown + self.known, np.int64)

    def entries(self, contexts: Any, measure: str) -> list[Entry]:
        """The best pair for each unknown word, best first. `contexts` has a row for each word."""
        size, words = len(self.unknown), self._posts.words
        found = most_similar(contexts[:size], contexts[size:], measure, self._neighbours)
        entries = (
            self._best(words[word], [words[self.known[row]] for row in rows])
            for word, rows in zip(self.unknown, found, strict=True)
        )
        return sorted(filter(None, entries), key=lambda entry: (-entry.score, entry.written))

    def _best(self, written: str, neighbours: Sequence[str]) -> Entry | None:
        language = self._posts.language
        negates = is_negation(written, language)
        entries = (
            Entry(written, word, self._likeness(written, word) - RANK_COST * math.log2(rank))
            for rank, word in enumerate(neighbours, 1)
            if not negates or is_negation(word, language)
        )
        return max((e for e in entries if e.score > 0), key=lambda e: e.score, default=None)


def write_dictionary(entries: Iterable[Entry], path: str | PathLike[str]) -> None:
    """Write the TSV that `Pipeline(replacements=path)` reads."""
    lines = (f"{written}\t{standard}\t{score:.3f}\n" for written, standard, score in entries)
    try:
        with whole_file(Path(path)) as draft:
            draft.write_text("written\tstandard\tscore\n" + "".join(lines), "utf-8", newline="\n")
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from error
