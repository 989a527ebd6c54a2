"""One label's word probabilities, mixed from its sources."""

import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from plainly.engine.arrays import F64
from plainly.language.spelling import FoldingTable
from plainly.training.language.scripts import LATIN
from plainly.training.language.sources import TextSource
from plainly.training.language.vocabulary import SpelledWords, distinct, joined, read_words

_DISCOUNT = 0.6
_FEWEST_IN_PRIVATE = 3
_LOANED_WORDS = 5000
_OWN_WORD = 5  # times as frequent as in the lender
_BY_CHANCE = 3e-5  # the probability of a word seen once or twice
_LOAN_CEILING = 0.6
_BARE_LETTERS = str.maketrans("đłøɛɔɓɗƙŋəħ", "dloeobdkneh")


class UnigramModel(NamedTuple):
    words: SpelledWords
    probabilities: F64

    @property
    def script(self) -> int:
        """That of its first word, and so of all once `in_script` has chosen them."""
        return int(self.words.scripts[0])

    def top(self, count: int) -> "UnigramModel":
        rows = np.argsort(-self.probabilities, kind="stable")[:count]
        return UnigramModel(self.words.take(rows), self.probabilities[rows])


class Counted(NamedTuple):
    """A source's words, and how far the source is trusted beside the label's others."""

    lexicon: UnigramModel
    weight: float


def count_source(alphabet: FoldingTable, source: TextSource) -> Counted:
    words, owners = read_words(alphabet, source.texts)
    if source.counts is not None:
        words, counts = distinct(words, source.counts[owners])
        weight = min(len(counts) / 10_000, 9) ** 0.5 * source.trust
        return Counted(UnigramModel(words, counts / max(counts.sum(), 1)), weight)
    words, counts = distinct(words, np.ones(len(owners)))
    rows = np.flatnonzero(counts >= (_FEWEST_IN_PRIVATE if source.private else 1))
    lexicon = UnigramModel(words.take(rows), (counts[rows] - _DISCOUNT) / max(len(owners), 1))
    return Counted(lexicon, min(len(owners) / 30_000, 4) ** 0.5 * (2.5 if source.social else 1))


def mixed(parts: Sequence[Counted]) -> UnigramModel:
    total = sum(part.weight for part in parts)
    shares = [part.lexicon.probabilities * (part.weight / total) for part in parts]
    return UnigramModel(
        *distinct(joined([part.lexicon.words for part in parts]), np.concatenate(shares))
    )


def in_script(lexicon: UnigramModel, script: int) -> UnigramModel:
    rows = np.flatnonzero(lexicon.words.scripts == script)
    return UnigramModel(lexicon.words.take(rows), lexicon.probabilities[rows])


def without_accents(alphabet: FoldingTable, lexicon: UnigramModel) -> UnigramModel:
    """The words as they are typed on a keyboard that has only ASCII."""
    letters = unicodedata.normalize("NFD", " ".join(lexicon.words.to_list()))
    bare = letters.translate(_BARE_LETTERS).translate(dict.fromkeys(range(0x300, 0x370)))
    words, owners = read_words(alphabet, bare.split(" "))
    return UnigramModel(*distinct(words, lexicon.probabilities[owners]))


def with_loans(
    lexicon: UnigramModel, lenders: Sequence[tuple[UnigramModel, float]]
) -> UnigramModel:
    """Mix in each lender's common words, at its share.

    A word that both use about as often is left to the lender, whatever the samples say.
    """
    for lender, share in lenders:
        loans = Counted(lender.top(_LOANED_WORDS), share)
        words, probabilities = mixed([Counted(lexicon, 1 - share), loans])
        # The more that is borrowed, the rarer the words that may be.
        known, theirs = lender.top(int(5e6 * share**2))
        _, rows, columns = np.intersect1d(words.codes, known.codes, True, True)
        shared = probabilities[rows] < _OWN_WORD * theirs[columns] + _BY_CHANCE
        ceilings = np.where(shared, _LOAN_CEILING * theirs[columns], 1)
        probabilities[rows] = np.minimum(probabilities[rows], ceilings)
        lexicon = UnigramModel(words, probabilities)
    return lexicon


def lexicon_of(parts: Sequence[Counted], alphabet: FoldingTable) -> UnigramModel:
    """A label's words in its own script, also as they are typed without accents."""
    lexicon = mixed(parts)
    script = int(np.bincount(lexicon.words.scripts, lexicon.probabilities).argmax())
    lexicon = in_script(lexicon, script)
    if script != LATIN:
        return lexicon
    bare = in_script(without_accents(alphabet, lexicon.top(20_000)), script)
    return mixed([Counted(lexicon, 0.95), Counted(bare, 0.05)])
