"""Learns a segmenter's weights: an averaged structured perceptron (Collins, 2002) with a margin."""

from typing import NamedTuple

import numpy as np

from plainly.engine.arrays import F32, I32, I64, U8, I32Matrix
from plainly.engine.kernel import kernel
from plainly.segmentation.lattice import Lattice, choose_words, empty_lattice
from plainly.segmentation.model import ALONE, FIRST, LAST, MIDDLE, PLACES, ROW

_MARGIN = 24.0  # per letter in a wrong place, in steps
_WORD_STEP = 1.5
_DROPOUT = 0.25  # the share of features hidden at each visit, so that the others learn too
_PRECISION = 16  # the decoder takes whole numbers


class SegmentedRuns(NamedTuple):
    """Runs of letters, each with its two neighbours. Features are indexes of weights."""

    firsts: I64  # per run: its first letter
    lengths: I32  # per letter: the length of the right word that starts here, or 0
    rows: I32Matrix  # per letter: where its rows of weights start; 0 is no row
    by_length: I32  # per letter: where its weights for word lengths start
    word_firsts: I64  # per letter: its first row of `words`, the one for length 1
    words: I32Matrix  # the features of an entry of the trie; 0 is no feature
    longest: int


class _AveragedWeights(NamedTuple):
    current: F32
    timed_updates: F32  # the updates, each weighted by its time: gives the average at the end


def learn(examples: SegmentedRuns, size: int, visits: I64, epochs: int, rounds: int) -> F32:
    """The mean of `rounds` perceptrons. An epoch goes once through the runs in `visits`."""
    random, lattice = np.random.default_rng(0), empty_lattice()
    total = np.zeros(size, np.float32)
    for _ in range(rounds):
        weights = _AveragedWeights(np.zeros(size, np.float32), np.zeros(size, np.float32))
        order = np.concatenate([random.permutation(visits) for _ in range(epochs)])
        kept = (random.random(1 << 20) >= _DROPOUT).view(np.uint8)
        _train_on(examples, order, kept, weights, lattice, np.zeros_like(lattice.lengths))
        total += weights.current - weights.timed_updates
    return total / np.float32(rounds)


@kernel
def _place(at: int, length: int) -> int:
    if length == 1:
        return ALONE
    return FIRST if at == 0 else LAST if at == length - 1 else MIDDLE


@kernel
def _is_kept(kept: U8, feature: int, visit: int) -> bool:
    return bool(feature != 0 and kept[(feature * 7919 + visit * 104729) & (len(kept) - 1)])


@kernel
def _score(
    examples: SegmentedRuns,
    first: int,
    count: int,
    kept: U8,
    visit: int,
    current: F32,
    lattice: Lattice,
) -> None:
    places = lattice.place_scores
    for at in range(PLACES * count + ROW):
        places[at] = 0
    for start in range(count):
        letter = first + start
        for row in examples.rows[letter]:
            if _is_kept(kept, row, visit):
                for column in range(ROW):
                    places[PLACES * start + column] += int(_PRECISION * current[row + column])
        for more in range(examples.longest):
            score, word = (
                current[examples.by_length[letter] + more],
                examples.word_firsts[letter] + more,
            )
            if word < examples.word_firsts[letter + 1]:
                for feature in examples.words[word]:
                    score += current[feature] * _is_kept(kept, feature, visit)
            lattice.word_scores[start, more] = int(_PRECISION * score)
        for at in range(examples.lengths[letter]):
            place = _place(at, examples.lengths[letter])
            places[PLACES * (start + at + 1) + place] -= int(_PRECISION * _MARGIN)


@kernel
def _update(weights: _AveragedWeights, feature: int, step: float, time: float) -> None:
    weights.current[feature] += step
    weights.timed_updates[feature] += step * time


@kernel
def _train_on(
    examples: SegmentedRuns,
    order: I64,
    kept: U8,
    weights: _AveragedWeights,
    lattice: Lattice,
    found: I32,
) -> None:
    for visit in range(len(order)):
        first = examples.firsts[order[visit]]
        count, time = examples.firsts[order[visit] + 1] - first, visit / len(order)
        _score(examples, first, count, kept, visit, weights.current, lattice)
        choose_words(examples.longest, count, lattice)
        following = 1
        for start in range(1, count - 1):
            found[start] = lattice.lengths[start] if start == following else 0
            following += found[start]
        for start in range(1, count - 1):
            letter = first + start
            if found[start] == examples.lengths[letter]:
                continue
            for length, step in ((examples.lengths[letter], 1.0), (found[start], -1.0)):
                if length == 0:
                    continue
                _update(weights, examples.by_length[letter] + length - 1, step, time)
                word = examples.word_firsts[letter] + length - 1
                if word < examples.word_firsts[letter + 1]:
                    for feature in examples.words[word]:
                        if _is_kept(kept, feature, visit):
                            _update(weights, feature, step * _WORD_STEP, time)
                for at in range(length):
                    for seat in range(min(ROW // PLACES, start + at + 2)):
                        column = PLACES * seat + _place(at, length)
                        for row in examples.rows[letter + at + 1 - seat]:
                            if _is_kept(kept, row, visit):
                                _update(weights, row + column, step, time)
