"""One label's model of spelling: character n-grams with absolute discounting (Ney et al., 1994).

A back-off model is a sum in disguise. Each n-gram gets the gain in log probability over backing
off, plus the back-off weight that it brings on the next letter; adding those up scores a word.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from plainly.engine.arrays import F64, I64
from plainly.training.language.vocabulary import SpelledWords, grams_of

_DISCOUNT = 0.85


class LetterModel(NamedTuple):
    codes: I64
    suffixes: I64  # a row per n-gram: the hashes of its last 1, 2, ... letters, then zeros
    weights: F64
    per_word: float
    per_letter: float


def letter_model(
    words: SpelledWords, counts: F64, trust: Sequence[float], letters: int, least_gain: float
) -> LetterModel:
    """`trust` scales what each order adds, and `letters` is the size of the script.

    An n-gram that gains under `least_gain` is pruned.
    """
    longest = len(trust)
    grams = grams_of(words, longest)
    counts = np.repeat(counts, np.diff(words.offsets))
    predicted = np.ones(len(grams), bool)
    predicted[words.offsets[:-1]] = False
    # By position, for the order below: its n-gram, and that n-gram's probability.
    below, lower = np.zeros(len(grams), np.int64), np.array([1 / letters])
    orders: list[tuple[I64, F64]] = []
    per_word = per_letter = 0.0
    for order in range(longest):
        places = np.flatnonzero(predicted & (grams[:, order] != 0))
        _, firsts, which = np.unique(grams[places, order], return_index=True, return_inverse=True)
        examples = places[firsts]
        contexts = below[examples - 1] if order else np.zeros(len(examples), np.int64)
        # The opening mark is a context of its own, though it is spelled like the closing one.
        contexts = np.where(predicted[examples - 1] | (order == 0), contexts, len(lower))
        seen = np.bincount(which, counts[places]).astype(np.float64)
        least = least_gain if order else 0.0
        lower, gains, back_offs = _estimate(seen, contexts, lower[below[examples]], least)
        gains, back_offs = gains * trust[order], back_offs * trust[order]
        if order == 0:
            per_letter = float(back_offs[0] - np.log(letters) * trust[0])
        else:
            weights = orders[-1][1]
            back_offs = np.pad(back_offs, (0, len(weights) + 1 - len(back_offs)))
            weights += back_offs[:-1]
            per_word += float(back_offs[-1])
        orders.append((examples, gains))
        below[places] = which
    suffixes = np.concatenate(
        [grams[examples] * (np.arange(longest) <= n) for n, (examples, _) in enumerate(orders)]
    )
    codes = np.concatenate([grams[examples, n] for n, (examples, _) in enumerate(orders)])
    weights = np.concatenate([weights for _, weights in orders])
    kept = np.abs(weights) > 0.05
    return LetterModel(codes[kept], suffixes[kept], weights[kept], per_word, per_letter)


def _estimate(seen: F64, contexts: I64, lower: F64, least_gain: float) -> tuple[F64, F64, F64]:
    """Each n-gram's probability and its log gain over backing off; each context's back-off."""
    taken = np.minimum(seen, 1) * _DISCOUNT + np.clip(seen - 1, 0, 2) * _DISCOUNT / 2
    totals = np.bincount(contexts, seen)[contexts]
    own = (seen - taken) / totals
    probability = own + np.bincount(contexts, taken)[contexts] / totals * lower
    kept = (seen - taken) * np.log(probability / lower) >= least_gain
    kept |= (least_gain == 0) | (seen > 50 * least_gain)
    # What the pruned n-grams had goes to the order below.
    back_offs = 1 - np.bincount(contexts, own * kept)
    backed_off = back_offs[contexts] * lower
    probability = own * kept + backed_off
    return probability, np.log(probability / backed_off), np.log(back_offs)
