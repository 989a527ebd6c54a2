"""A word's confusion set: the dictionary words that are near it in letters or in phonemes."""

import re
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from rapidfuzz.distance import OSA, LCSseq, Postfix, Prefix
from rapidfuzz.process import cdist

from plainly.engine.arrays import I32
from plainly.normalization.han_baldwin.phonemes import phonemes
from plainly.normalization.han_baldwin.trigrams import Trigrams

LETTER_EDITS, PHONEME_EDITS = 2, 1
#: A set is cut to its most frequent tenth, but to no fewer words than this.
FEWEST = 10


class ConfusionSet(NamedTuple):
    rows: I32  # in the dictionary, commonest first
    #: A row of scores from 0 to 1 for each: by letter and phoneme distance, common prefix and
    #: suffix, and the longest common subsequence as a share of either word.
    likeness: NDArray[np.float16]


class Dictionary:
    """The words that may be written, commonest first."""

    def __init__(self, trigrams: Trigrams, word_of: dict[int, str]) -> None:
        ids = np.argsort(~trigrams.unigrams, kind="stable")
        self.ids = ids[trigrams.is_target[ids] > 0].astype(np.int32)
        self.words = [word_of[at] for at in self.ids.tolist()]
        self.row_of = {word: row for row, word in enumerate(self.words)}
        sounds, self._sound_of = np.unique(list(map(phonemes, self.words)), return_inverse=True)
        self._sounds: list[str] = sounds.tolist()

    def confusion_set(self, written: str) -> ConfusionSet:
        word = re.sub(r"(.)\1\1+", r"\1\1", written)
        letter_edits = _compare(word, self.words, OSA.distance)
        phoneme_edits = _compare(phonemes(word), self._sounds, OSA.distance)[self._sound_of]
        near = np.flatnonzero((letter_edits <= LETTER_EDITS) | (phoneme_edits <= PHONEME_EDITS))
        near = near[near != self.row_of.get(written, -1)]
        rows = near[: max(len(near) // 10, FEWEST)]
        candidates = [self.words[row] for row in rows.tolist()]
        common = _compare(word, candidates, LCSseq.similarity)
        scores = (
            np.exp(-letter_edits[rows]),
            np.exp(-phoneme_edits[rows]),
            _compare(word, candidates, Prefix.similarity) / len(word),
            _compare(word, candidates, Postfix.similarity) / len(word),
            common / len(word),
            common / np.array(list(map(len, candidates)), np.float32),
        )
        return ConfusionSet(rows.astype(np.int32), np.column_stack(scores).astype(np.float16))


def _compare(word: str, others: list[str], scorer: Callable[..., Any]) -> NDArray[np.float32]:
    scores: NDArray[np.float32] = cdist([word], others, scorer=scorer, dtype=np.float32)[0]
    return scores
