"""Stems: by Snowball, by Porter, or by cutting suffixes that were learned from a word list."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cache

import numpy as np
import Stemmer

from plainly.engine.model_file import SHIPPED, open_model
from plainly.engine.texts import Texts, from_strings
from plainly.errors import InputError
from plainly.forms.vocabulary import NO_WORD, Run, Vocabulary
from plainly.forms.words import ITSELF, pick
from plainly.traits import language_info

KIND, VERSION = "suffixes", 1
STEMMERS = ("snowball", "porter")
_SHORTEST_STEM, _LONGEST_SUFFIX = 3, 6


@dataclass(frozen=True)
class Suffixes:
    """A stemmer that cuts the longest of these suffixes."""

    suffixes: frozenset[str]

    def stem(self, word: str) -> str:
        for cut in range(max(_SHORTEST_STEM, len(word) - _LONGEST_SUFFIX), len(word)):
            if word[cut:] in self.suffixes:
                return word[:cut]
        return word


def learn_suffixes(words: Iterable[str], limit: int = 150) -> Suffixes:
    """Find the endings before which words branch, as `walk` does into -s, -ed and -ing."""
    distinct = {word.lower() for word in words}
    followers: dict[str, set[str]] = defaultdict(set)
    for word in distinct:
        for cut in range(_SHORTEST_STEM + 1, len(word) + 1):
            followers[word[:cut]].add(word[cut : cut + 1])
    endings, branching = Counter[str](), Counter[str]()
    for word in distinct:
        for cut in range(max(_SHORTEST_STEM + 1, len(word) - _LONGEST_SUFFIX), len(word)):
            endings[word[cut:]] += 1
            after = followers[word[:cut]]
            branching[word[cut:]] += len(after) >= 3 or "" in after
    least = max(3, len(distinct) // 1000)
    ranked = sorted(branching, key=lambda ending: (-branching[ending], ending))
    kept = [
        ending
        for ending in ranked
        if branching[ending] >= max(least, 0.45 * endings[ending]) and "'" not in ending[1:]
    ]
    return Suffixes(frozenset(kept[:limit]))


def check_stemmer(stemmer: object) -> None:
    if not isinstance(stemmer, Suffixes) and stemmer not in STEMMERS:
        raise InputError(f"a stemmer is snowball, porter or learned suffixes, not {stemmer!r:.40}")


def stems_of(run: Run, stemmer: str | Suffixes = "snowball") -> Texts:
    stems = run.vocabulary.notes(_stem_forms, stemmer)
    return pick(stems, np.where(run.ids == NO_WORD, ITSELF, run.ids), run.words.forms)


def _stem_forms(vocabulary: Vocabulary, first: int, stemmer: str | Suffixes) -> Texts:
    stems = []
    for language, _, written, folded, _ in vocabulary.batches(first):
        stem = _function(language, stemmer)
        stems += [
            (stem(form) or form) if form.isalpha() else _stem_words(stem, form) or as_written
            for form, as_written in zip(folded, written, strict=True)
        ]
    return from_strings(stems)


def _stem_words(stem: Callable[[str], str], form: str) -> str | None:
    if not form[:1].isalpha() or not form.isprintable():
        return None
    return " ".join([stem(word) or word for word in form.split(" ")])


def _function(language: str, stemmer: str | Suffixes) -> Callable[[str], str]:
    if isinstance(stemmer, Suffixes):
        return stemmer.stem
    if algorithm := language_info(language).stemmer:
        if (algorithm, stemmer) == ("english", "porter"):
            algorithm = "porter"
        # A stemmer is not safe under threads, and costs little to make.
        return Stemmer.Stemmer(algorithm, 0).stemWord  # type: ignore[no-any-return]
    return _suffixes_of(language).stem


@cache
def _suffixes_of(language: str) -> Suffixes:
    return Suffixes(frozenset(_shipped_suffixes().get(language, "").split()))


@cache
def _shipped_suffixes() -> dict[str, str]:
    return open_model(SHIPPED / "suffixes.plainly", KIND, VERSION).facts
