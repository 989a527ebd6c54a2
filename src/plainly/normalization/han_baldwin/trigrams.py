"""A trigram language model with stupid backoff (Brants et al. 2007)."""

import math
from typing import NamedTuple

from plainly.engine.arrays import I32, U8, F32Matrix
from plainly.engine.kernel import inline_kernel, kernel
from plainly.normalization.han_baldwin.bank import REACH
from plainly.normalization.han_baldwin.hashed import ID_BITS, STEPS, value_of
from plainly.normalization.packed_words import PackedWords

#: Two ids make a pair's key, and three a triple's. This bit sets the two apart.
TRIPLE = 1 << 3 * ID_BITS
_BACKOFF = math.log(0.4)
_NEVER = -4  # the logarithm that stands in for a count of zero


class Trigrams(NamedTuple):
    """Counts are 1 + their logarithm. The ids of the words follow those of the token classes."""

    words: PackedWords
    unigrams: U8  # by id
    is_target: U8  # by id: whether the word is standard and harmless
    counts: I32  # of pairs and triples, hashed
    total: int


@inline_kernel
def _pair_count(model: Trigrams, first: int, second: int) -> int:
    return value_of(model.counts, first << ID_BITS | second)


@kernel
def _log_chance(model: Trigrams, first: int, second: int, word: int) -> float:
    pair = _pair_count(model, second, word)
    if not pair:
        return float(model.unigrams[word] - model.total) / STEPS + 2 * _BACKOFF
    triple = value_of(model.counts, TRIPLE | (first << ID_BITS | second) << ID_BITS | word)
    history = _pair_count(model, first, second)
    if triple and history:
        return min(triple - history, 0) / STEPS
    return float(min(pair - model.unigrams[second], 0)) / STEPS + _BACKOFF


@kernel
def _positive_pmi(model: Trigrams, first: int, second: int) -> float:
    count = _pair_count(model, first, second)
    by_chance = model.unigrams[first] - model.total + model.unigrams[second] - 1
    return float(max((count if count else _NEVER) - max(by_chance, _NEVER), 0)) / STEPS


@kernel
def describe_ngrams(model: Trigrams, window: I32, candidates: I32, out: F32Matrix) -> None:
    """Fill a row for each candidate in the middle of `window`.

    It holds the score of the candidate's three trigrams, and its PMI with each neighbour.
    """
    before, after = window[REACH - 1], window[REACH + 1]
    for row in range(len(candidates)):
        word = candidates[row]
        out[row, 0] = (
            _log_chance(model, window[REACH - 2], before, word)
            + _log_chance(model, before, word, after)
            + _log_chance(model, word, after, window[REACH + 2])
        )
        out[row, 1] = _positive_pmi(model, before, word)
        out[row, 2] = _positive_pmi(model, word, after)
