"""Chooses among each word's candidates by its neighbours, with the Viterbi algorithm."""

import numpy as np

from plainly.engine.arrays import I32, F32Matrix, U8Matrix
from plainly.engine.kernel import kernel
from plainly.transliteration.candidates import CANDIDATES, NativeCandidates
from plainly.transliteration.model import PAUSE, Bigrams, ScoreWeights
from plainly.transliteration.runs import ADJACENT, Runs


@kernel
def _pmi(bigrams: Bigrams, weights: ScoreWeights, first: int, second: int) -> float:
    """The weighted pointwise mutual information of two neighbours, as words and as classes."""
    pmi = weights.class_pairs * bigrams.class_gains[bigrams.classes[first], bigrams.classes[second]]
    pair, low, high = first << 32 | second, 0, len(bigrams.pairs)
    while low < high:
        middle = (low + high) // 2
        if bigrams.pairs[middle] == pair:
            return float(pmi + weights.word_pairs * bigrams.gains[middle])
        if bigrams.pairs[middle] < pair:
            low = middle + 1
        else:
            high = middle
    return float(pmi + weights.word_pairs * bigrams.otherwise[first])


@kernel
def choose_words(
    bigrams: Bigrams,
    weights: ScoreWeights,
    candidates: NativeCandidates,
    runs: Runs,
    rows: I32,
    scores: F32Matrix,
    backpointers: U8Matrix,
    chosen: I32,
) -> None:
    """Fill `chosen` with a word of the lexicon, or UNLISTED, for each run.

    `rows` holds each run's row of the candidates.
    """
    words = candidates.words
    for run in range(len(chosen)):
        alone = runs.befores[run] == PAUSE and runs.afters[run] == PAUSE  # and so no sentence
        for rank in range(CANDIDATES):
            word, best, backpointer = words[rows[run], rank], -np.inf, 0
            if runs.befores[run] != ADJACENT:
                best = _pmi(bigrams, weights, runs.befores[run], word)
            else:
                for earlier in range(CANDIDATES):
                    pmi = _pmi(bigrams, weights, words[rows[run - 1], earlier], word)
                    if scores[run - 1, earlier] + pmi > best:
                        best, backpointer = scores[run - 1, earlier] + pmi, earlier
            if runs.afters[run] != ADJACENT:
                best += _pmi(bigrams, weights, word, runs.afters[run])
            scores[run, rank] = best * (not alone) + candidates.scores[rows[run], rank]
            backpointers[run, rank] = backpointer
    rank = 0
    for run in range(len(chosen) - 1, -1, -1):
        if runs.afters[run] != ADJACENT:
            rank = 0
            for other in range(CANDIDATES):
                rank = other if scores[run, other] > scores[run, rank] else rank
        chosen[run] = words[rows[run], rank]
        rank = backpointers[run, rank]
