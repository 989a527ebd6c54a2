"""Stems: by Snowball, by Porter, or by cutting suffixes that were learned from a word list."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cache, lru_cache, partial

import numpy as np
import Stemmer

from plainly.engine.arrays import I32
from plainly.engine.lexemes import Attribute, NewWords
from plainly.engine.model_file import SHIPPED, open_model
from plainly.errors import InputError
from plainly.forms.accents import all_without_accents, with_accented_endings
from plainly.forms.groups import by_language
from plainly.forms.words import Words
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


def stem_ids(words: Words, stemmer: str | Suffixes = "snowball", fold_accents: bool = False) -> I32:
    ids = np.where(words.lowered, words.lowered, words.ids)
    return words.or_forms(words.values(_stem_attribute(stemmer, fold_accents), ids))


@lru_cache(maxsize=8)
def _stem_attribute(stemmer: str | Suffixes, fold_accents: bool) -> Attribute[I32]:
    return Attribute(partial(_stems, stemmer, fold_accents))


def _stems(stemmer: str | Suffixes, fold_accents: bool, words: NewWords) -> I32:
    stems: list[str] = []
    for language, _, _, folded, _ in by_language(words):
        stem = _function(language, stemmer)
        if fold_accents:
            folded = with_accented_endings(all_without_accents(folded), language)
        own = [
            (stem(form) or form) if form.isalpha() else _stem_words(stem, form) for form in folded
        ]
        stems += all_without_accents(own) if fold_accents else own
    return words.store.add_strings(stems)


def _stem_words(stem: Callable[[str], str], form: str) -> str:
    """Empty for what is no word. A half-space does not part a Persian word from its ending."""
    form = form.replace("\u200c", "").replace("\u200d", "")
    if not form[:1].isalpha() or not form.isprintable():
        return ""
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
