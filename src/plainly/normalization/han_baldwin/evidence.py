"""Describes tokens and their candidates, for training and for normalizing alike."""

import re
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from plainly.engine.arrays import F32, I32, F32Matrix
from plainly.engine.word_table import ABSENT, words_of
from plainly.normalization.guarded_words import is_negation, is_offensive
from plainly.normalization.han_baldwin.bank import FEATURES, REACH, Bank, dependency_features
from plainly.normalization.han_baldwin.confusion import ConfusionSet, Dictionary
from plainly.normalization.han_baldwin.trigrams import Trigrams, describe_ngrams
from plainly.normalization.packed_words import unpacked
from plainly.normalization.token_classes import FIRST_WORD, TEXT_EDGE, UNKNOWN, class_of
from plainly.tokens.kinds import WORD

FIT_FEATURES, SCORES = FEATURES + 2, 11
_REMEMBERED_WORDS = 1 << 15
_PLAIN_WORD = re.compile(r"[a-z0-9']+")
_LONG = 10  # letters


class ContextWord(NamedTuple):
    """A word outside the dictionary serves as context in the form of its likest candidate."""

    in_ngrams: int
    in_bank: int
    confusions: ConfusionSet | None = None
    length: int = 0


_EDGE = ContextWord(TEXT_EDGE, ABSENT)


class Evidence(NamedTuple):
    """A row for each candidate in a token's place."""

    #: For the detector. The bank is small, so the pull of the two neighbours is added to it.
    fit: F32Matrix
    #: The trigram model's score, less that of an unknown word.
    trigrams: F32

    def scores(self, token: ContextWord, margins: F32) -> F32Matrix:
        """For the selector. `margins` are the detector's; the last three serve to calibrate."""
        assert token.confusions
        likeness, length = token.confusions.likeness, min(token.length, _LONG)
        own = np.full((len(margins), 3), (1, length / _LONG, 1 / length), np.float32)
        return np.column_stack((likeness, self.trigrams, margins, own)).astype(np.float32)


def window_at(post: Sequence[ContextWord], at: int) -> list[ContextWord]:
    return [post[i] if 0 <= i < len(post) else _EDGE for i in range(at - REACH, at + REACH + 1)]


class TokenReader:
    def __init__(
        self, trigrams: Trigrams, bank_words: Sequence[str], is_unknown: Callable[[str], bool]
    ) -> None:
        """`is_unknown` tells the words that are outside the spelling dictionary."""
        self._trigrams, self._is_unknown = trigrams, is_unknown
        word_of = dict(enumerate(words_of(unpacked(trigrams.words)), FIRST_WORD))
        self._ngram_ids = {word: at for at, word in word_of.items()}
        self.dictionary = Dictionary(trigrams, word_of)
        self._bank_ids = {word: at for at, word in enumerate(bank_words)}
        in_bank = [self._bank_ids.get(word, ABSENT) for word in self.dictionary.words]
        self._in_bank = np.array(in_bank, np.int32)
        self._token_of = lru_cache(_REMEMBERED_WORDS)(self._read_word)

    def read(self, forms: Sequence[str], kinds: Sequence[int]) -> list[ContextWord]:
        return [
            self._token_of(form.lower().replace("’", "'"))
            if kind == WORD
            else ContextWord(class_of(kind, form), ABSENT)
            for form, kind in zip(forms, kinds, strict=True)
        ]

    def as_unknown(self, word: str) -> ContextWord:
        """A lower-case word with the other words that it may stand for; a negation stays one."""
        rows, likeness = self.dictionary.confusion_set(word)
        if is_negation(word, "en"):
            negates = np.array(
                [is_negation(self.dictionary.words[row], "en") for row in rows], bool
            )
            rows, likeness = rows[negates], likeness[negates]
        if not len(rows):
            return ContextWord(UNKNOWN, ABSENT)
        likest = rows[likeness.sum(axis=1).argmax()]
        ids = self.dictionary.ids.item(likest), self._in_bank.item(likest)
        return ContextWord(*ids, ConfusionSet(rows, likeness), len(word))

    def evidence(self, bank: Bank, window: Sequence[ContextWord], rows: I32) -> Evidence:
        """How the dictionary's words in `rows` suit the middle of `window`."""
        in_ngrams, in_bank = np.array([token[:2] for token in window], np.int32).T.copy()
        ids = np.append(self.dictionary.ids[rows], np.int32(UNKNOWN))
        ngrams = np.empty((len(ids), 3), np.float32)
        describe_ngrams(self._trigrams, in_ngrams, ids, ngrams)
        dependencies = dependency_features(bank, in_bank, self._in_bank[rows])
        return Evidence(np.hstack((dependencies, ngrams[:-1, 1:])), ngrams[:-1, 0] - ngrams[-1, 0])

    def _read_word(self, word: str) -> ContextWord:
        if _PLAIN_WORD.fullmatch(word) and self._is_unknown(word) and not is_offensive(word, "en"):
            return self.as_unknown(word)
        return ContextWord(self._ngram_ids.get(word, UNKNOWN), self._bank_ids.get(word, ABSENT))
