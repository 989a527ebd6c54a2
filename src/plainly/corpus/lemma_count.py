"""Counts lemmas without loading a dictionary for every stray language.

A large corpus has a few texts in dozens of languages, and each dictionary takes about a second
and 100 MB. So a language's texts wait until it is known whether it has enough of them.
"""

from collections import Counter
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from plainly.corpus.piece import single_words
from plainly.corpus.tally import Tally, counted_rows
from plainly.forms.columns import lemmas
from plainly.forms.words import Words, offsets_of, ranges, take

#: A language has its words lemmatized if it has this many texts, or this share of them.
ENOUGH_TEXTS, ENOUGH_SHARE = 10_000, 0.01


class LemmaCounts(NamedTuple):
    counted: Any
    waiting: Words


class LemmaCount:
    def __init__(self) -> None:
        self._tally = Tally("word")
        self._ready: frozenset[str] = frozenset()
        self._waiting: list[Words] = []

    def of_piece(self, tokens: Words) -> LemmaCounts:
        """For any thread. Which texts wait changes nothing in the end."""
        is_ready = _are_in(tokens, self._ready)
        return LemmaCounts(_counted_lemmas(_texts(tokens, is_ready)), _texts(tokens, ~is_ready))

    def add(self, counts: LemmaCounts, texts: Counter[str]) -> None:
        """`texts` are those so far, by language."""
        self._tally.add(counts.counted)
        if len(counts.waiting.labels):
            self._waiting.append(counts.waiting)
        self._ready = frozenset(name for name, count in texts.items() if count >= ENOUGH_TEXTS)

    def total(self, texts: Counter[str]) -> int:
        least = min(ENOUGH_TEXTS, ENOUGH_SHARE * texts.total())
        enough = frozenset(name for name, count in texts.items() if count >= least)
        while self._waiting:
            tokens = self._waiting.pop()
            has_enough = _are_in(tokens, enough)
            self._tally.add(_counted_lemmas(_texts(tokens, has_enough)))
            self._tally.add(counted_rows({"word": single_words(_texts(tokens, ~has_enough))}))
        return len(self._tally)


def _counted_lemmas(tokens: Words) -> Any:
    return counted_rows({"word": single_words(tokens._replace(forms=lemmas(tokens)))})


def _are_in(tokens: Words, languages: frozenset[str]) -> NDArray[np.bool_]:
    return np.isin(tokens.labels, [at for at, it in enumerate(tokens.languages) if it in languages])


def _texts(tokens: Words, chosen: NDArray[np.bool_]) -> Words:
    sizes = np.diff(tokens.firsts)[chosen]
    rows, firsts = ranges(tokens.firsts[:-1][chosen], sizes), offsets_of(sizes).astype(np.int32)
    forms = take(tokens.forms, rows)
    return Words(forms, tokens.kinds[rows], firsts, tokens.languages, tokens.labels[chosen])
