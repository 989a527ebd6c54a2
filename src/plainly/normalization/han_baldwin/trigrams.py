"""A trigram language model with stupid backoff, over a normalizer's n-gram counts."""

import math

from plainly.engine.arrays import I32, F32Matrix, U8Matrix
from plainly.engine.kernel import kernel
from plainly.normalization.contexts import Contexts, attraction, pair_count, triple_count
from plainly.normalization.han_baldwin.bank import REACH
from plainly.normalization.hashed import STEPS
from plainly.normalization.lexicon import IN_CONTEXTS

_BACKOFF = math.log(0.4)


@kernel
def _log_chance(contexts: Contexts, traits: U8Matrix, first: int, second: int, word: int) -> float:
    pair = pair_count(contexts, second, word)
    if not pair:
        return float(traits[word, IN_CONTEXTS] - contexts.total) / STEPS + 2 * _BACKOFF
    triple, history = (
        triple_count(contexts, first, second, word),
        pair_count(contexts, first, second),
    )
    if triple and history:
        return min(triple - history, 0) / STEPS
    return float(min(pair - traits[second, IN_CONTEXTS], 0)) / STEPS + _BACKOFF


@kernel
def describe_ngrams(
    contexts: Contexts, traits: U8Matrix, window: I32, candidates: I32, out: F32Matrix
) -> None:
    """Fill a row for each candidate in the middle of `window`.

    It holds the score of the candidate's three trigrams, and the logarithms of how much more
    often than by chance it follows the token before and precedes the token after.
    """
    before, after = window[REACH - 1], window[REACH + 1]
    for row in range(len(candidates)):
        word = candidates[row]
        out[row, 0] = (
            _log_chance(contexts, traits, window[REACH - 2], before, word)
            + _log_chance(contexts, traits, before, word, after)
            + _log_chance(contexts, traits, word, after, window[REACH + 2])
        )
        out[row, 1] = max(attraction(contexts, traits, before, word)[1], 0) / STEPS
        out[row, 2] = max(attraction(contexts, traits, word, after)[1], 0) / STEPS
