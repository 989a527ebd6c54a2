"""Chooses among each word's candidates by its neighbours, with the Viterbi algorithm."""

import numpy as np

from plainly.engine.arrays import I32, F32Matrix, U8Matrix
from plainly.engine.kernel import kernel
from plainly.transliteration.candidates import CANDIDATES, Candidates
from plainly.transliteration.model import PAUSE, Bigrams, Weights
from plainly.transliteration.runs import ADJACENT, Runs


@kernel
def _gain(bigrams: Bigrams, weights: Weights, first: int, second: int) -> float:
    gain = (
        weights.class_pairs * bigrams.class_gains[bigrams.classes[first], bigrams.classes[second]]
    )
    pair, low, high = first << 32 | second, 0, len(bigrams.pairs)
    while low < high:
        middle = (low + high) // 2
        if bigrams.pairs[middle] == pair:
            return float(gain + weights.word_pairs * bigrams.gains[middle])
        if bigrams.pairs[middle] < pair:
            low = middle + 1
        else:
            high = middle
    return float(gain + weights.word_pairs * bigrams.otherwise[first])


@kernel
def choose_words(
    bigrams: Bigrams,
    weights: Weights,
    candidates: Candidates,
    runs: Runs,
    totals: F32Matrix,
    links: U8Matrix,
    chosen: I32,
) -> None:
    """Fill `chosen` with a word of the lexicon, or UNLISTED, for each run."""
    words = candidates.words
    for run in range(len(chosen)):
        alone = runs.befores[run] == PAUSE and runs.afters[run] == PAUSE  # and so no sentence
        for rank in range(CANDIDATES):
            word, best, link = words[runs.words[run], rank], -np.inf, 0
            if runs.befores[run] != ADJACENT:
                best = _gain(bigrams, weights, runs.befores[run], word)
            else:
                for earlier in range(CANDIDATES):
                    gain = _gain(bigrams, weights, words[runs.words[run - 1], earlier], word)
                    if totals[run - 1, earlier] + gain > best:
                        best, link = totals[run - 1, earlier] + gain, earlier
            if runs.afters[run] != ADJACENT:
                best += _gain(bigrams, weights, word, runs.afters[run])
            totals[run, rank] = best * (not alone) + candidates.scores[runs.words[run], rank]
            links[run, rank] = link
    rank = 0
    for run in range(len(chosen) - 1, -1, -1):
        if runs.afters[run] != ADJACENT:
            rank = 0
            for other in range(CANDIDATES):
                rank = other if totals[run, other] > totals[run, rank] else rank
        chosen[run] = words[runs.words[run], rank]
        rank = links[run, rank]
