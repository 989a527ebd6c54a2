"""One label's word probabilities, mixed from its sources."""

import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from plainly.engine.arrays import F64
from plainly.language.spelling import Alphabet
from plainly.training.language.sources import Source
from plainly.training.language.vocabulary import Words, distinct, joined, read_words

_DISCOUNT = 0.6
_FEWEST_IN_PRIVATE = 3
_BARE_LETTERS = str.maketrans("đłøɛɔɓɗƙŋəħ", "dloeobdkneh")


class Lexicon(NamedTuple):
    words: Words
    probabilities: F64

    def top(self, count: int) -> "Lexicon":
        rows = np.argsort(-self.probabilities, kind="stable")[:count]
        return Lexicon(self.words.take(rows), self.probabilities[rows])


class Counted(NamedTuple):
    """A source's words, and how far the source is trusted beside the label's others."""

    lexicon: Lexicon
    weight: float


def count_source(alphabet: Alphabet, source: Source) -> Counted:
    words, owners = read_words(alphabet, source.texts)
    if source.counts is not None:
        words, counts = distinct(words, source.counts[owners])
        weight = min(len(counts) / 10_000, 9) ** 0.5
        return Counted(Lexicon(words, counts / max(counts.sum(), 1)), weight)
    words, counts = distinct(words, np.ones(len(owners)))
    rows = np.flatnonzero(counts >= (_FEWEST_IN_PRIVATE if source.private else 1))
    lexicon = Lexicon(words.take(rows), (counts[rows] - _DISCOUNT) / max(len(owners), 1))
    return Counted(lexicon, min(len(owners) / 30_000, 4) ** 0.5 * (1.5 if source.social else 1))


def mixed(parts: Sequence[Counted]) -> Lexicon:
    total = sum(part.weight for part in parts)
    shares = [part.lexicon.probabilities * (part.weight / total) for part in parts]
    return Lexicon(
        *distinct(joined([part.lexicon.words for part in parts]), np.concatenate(shares))
    )


def in_script(lexicon: Lexicon, script: int) -> Lexicon:
    rows = np.flatnonzero(lexicon.words.scripts == script)
    return Lexicon(lexicon.words.take(rows), lexicon.probabilities[rows])


def without_accents(alphabet: Alphabet, lexicon: Lexicon) -> Lexicon:
    """The words as they are typed on a keyboard that has only ASCII."""
    letters = unicodedata.normalize("NFD", " ".join(lexicon.words.to_list()))
    bare = letters.translate(_BARE_LETTERS).translate(dict.fromkeys(range(0x300, 0x370)))
    words, owners = read_words(alphabet, bare.split(" "))
    return Lexicon(*distinct(words, lexicon.probabilities[owners]))
