"""What one word says about each label."""

from typing import NamedTuple

import numpy as np

from plainly.engine.arrays import F32, I32, I64, U8, F32Matrix
from plainly.engine.kernel import inline_kernel, kernel
from plainly.engine.machine import prefetch
from plainly.engine.simd import BLOCK
from plainly.engine.texts import Texts
from plainly.language.feature_table import (
    FIRST_ROW,
    LEVELS,
    PAYLOAD,
    bucket_of,
    find_feature,
    label_of,
    weight_of,
)
from plainly.language.lanes import best_of, padded
from plainly.language.model import (
    FIRST_LABEL,
    LONGEST_GRAM,
    ROWS_START,
    SCRIPT_SHARE,
    STOP_LABEL,
    VOTE_BASE,
    VOTE_MOST,
    VOTE_PER_LETTER,
    Model,
)
from plainly.language.spelling import MAX_LETTERS, MAX_ORDER, hash_grams, spell

_ANY_LABEL = PAYLOAD // LEVELS + 1  # room for whatever an entry holds


class WordScratch(NamedTuple):
    letters: I32
    codes: I64
    rows: I64
    spelled: F32  # by label: the score of the word's letters
    own: F32  # by label: the score of the word


def word_scratch() -> WordScratch:
    return WordScratch(
        np.zeros(MAX_LETTERS, np.int32),
        np.zeros(MAX_LETTERS * MAX_ORDER, np.int64),
        np.zeros(MAX_LETTERS, np.int64),
        np.zeros(_ANY_LABEL, np.float32),
        np.zeros(_ANY_LABEL, np.float32),
    )


@inline_kernel
def largest(values: F32) -> float:
    return float(values[best_of(values)]) if len(values) else -np.inf


@inline_kernel
def vote_limit(model: Model, script: int, length: int) -> float:
    """The most that a word of `length`, with its marks, sets one label ahead of another."""
    votes = model.votes
    grown = votes[script, VOTE_BASE] + votes[script, VOTE_PER_LETTER] * (length - 2)
    return float(min(grown, votes[script, VOTE_MOST]))


@inline_kernel
def _prefetch_grams(model: Model, codes: I64, length: int, longest: int) -> None:
    """Ask for every bucket before any is needed, so that the waits for memory overlap."""
    buckets = model.grams.buckets
    for code in codes[: length * longest]:
        prefetch(buckets, bucket_of(code, len(buckets) - 1))
    for code in codes[: length * longest]:
        first = buckets[bucket_of(code, len(buckets) - 1)]
        prefetch(model.grams.entries, first)
        prefetch(model.grams.entries, first + BLOCK - 1)


@inline_kernel
def _add_grams(
    model: Model, script: int, length: int, scratch: WordScratch
) -> tuple[int, int, float]:
    """Add the n-grams' own weights to `scratch.spelled`, and note the rows that stand for others.

    Return the number of rows, that of n-grams which `per_gram` applies to, and the unknowns' cost.
    """
    grams, settings, scripts = model.grams, model.settings, model.scripts
    longest = scripts[script, LONGEST_GRAM]
    width = scripts[script, STOP_LABEL] - scripts[script, FIRST_LABEL]
    hash_grams(scratch.letters, length, script, longest, scratch.codes)
    _prefetch_grams(model, scratch.codes, length, longest)
    rows, counted, unknown = 0, 0, 0.0
    for at in range(1 if settings.mixture else 0, length):
        for order in range(min(longest, at + 1), settings.shortest_gram - 1, -1):
            first, stop = find_feature(grams, scratch.codes[at * longest + order - 1])
            if first < stop and grams.entries[first] & PAYLOAD >= FIRST_ROW:
                row = (grams.entries[first] & PAYLOAD) - FIRST_ROW
                scratch.rows[rows] = start = scripts[script, ROWS_START] + row * width
                for line in range(start, start + width + 63, 64):
                    prefetch(model.rows, line)
                rows += 1
                break
            counted += order == 1 or not settings.mixture
            unknown += settings.unknown_feature if first == stop else 0.0
            for entry in grams.entries[first:stop]:
                scratch.spelled[label_of(entry)] += weight_of(grams, entry)
    return rows, counted, unknown


@inline_kernel
def score_letters(model: Model, script: int, length: int, scratch: WordScratch) -> None:
    """Fill the script's range of `scratch.spelled`. What follows that range is overwritten."""
    low = model.scripts[script, FIRST_LABEL]
    high = low + padded(model.scripts[script, STOP_LABEL] - low)
    scores = scratch.spelled[low:high]
    scores[:] = 0
    rows, counted, unknown = _add_grams(model, script, length, scratch)
    per_word, per_gram = model.per_word[low:high], model.per_gram[low:high]
    per_letter, step = model.per_letter[low:high], np.float32(model.settings.row_step)
    for label in range(len(per_word)):
        grown = np.float32(length - 1) * per_letter[label] + np.float32(counted) * per_gram[label]
        scores[label] += per_word[label] + grown + np.float32(unknown)
    for start in scratch.rows[:rows]:
        costs = model.rows[start : start + len(scores)]  # short, if a fingerprint matched by chance
        for label in range(len(costs)):
            scores[label] -= step * np.float32(costs[label])


@inline_kernel
def _raise_to_listed(model: Model, first: int, stop: int, own: F32) -> None:
    heirs = model.heirs
    for entry in model.words.entries[first:stop]:
        label, weight = label_of(entry), weight_of(model.words, entry)
        own[label] = max(own[label], weight)
        for tie in range(heirs.firsts[label], heirs.firsts[label + 1]):
            inherited = min(weight - heirs.costs[tie], heirs.ceilings[tie])
            own[heirs.labels[tie]] = max(own[heirs.labels[tie]], inherited)


@inline_kernel
def _add_bounded(model: Model, script: int, length: int, scratch: WordScratch, out: F32) -> None:
    """Any word may be a name or a loan, so a label's score counts only above a floor."""
    settings = model.settings
    low, high = model.scripts[script, FIRST_LABEL], model.scripts[script, STOP_LABEL]
    own, spelled, totals = scratch.own[low:high], scratch.spelled[low:high], out[low:high]
    blend = np.float32(settings.letter_blend)
    for label in range(len(own)):
        own[label] += blend * (spelled[label] - own[label])
    limit = vote_limit(model, script, length)
    best, lender = largest(own), settings.lender
    floor = best - limit
    if low <= lender < high:
        floor = max(floor, scratch.own[lender] - settings.loan_cost)
        guest = max(best - settings.guest_cost, floor)
        out[lender] += max(guest - max(scratch.own[lender], floor), 0.0)
    in_script = np.float32(limit * model.votes[script, SCRIPT_SHARE])
    slope, least = np.float32(settings.slope), np.float32(-0.9) * in_script
    for label in range(len(totals)):
        gain = own[label] - np.float32(floor)
        totals[label] += in_script + max(gain, slope * gain, least)


@kernel
def add_word_scores(
    model: Model, data: U8, start: int, end: int, scratch: WordScratch, totals: F32
) -> None:
    """Add the word `data[start:end]` to each label's total.

    `scratch.own` is left with its unbounded score for each label of its script.
    """
    words, own = model.words, scratch.own
    while start < end:
        length, script, code, start = spell(model.alphabet, data, start, end, scratch.letters)
        low, high = model.scripts[script, FIRST_LABEL], model.scripts[script, STOP_LABEL]
        if low == high:
            continue
        first, stop = find_feature(words, code)
        score_letters(model, script, length, scratch)
        scores, spelled = own[low:high], scratch.spelled[low:high]
        for label in range(len(scores)):
            scores[label] = spelled[label]
        if model.settings.mixture:
            _raise_to_listed(model, first, stop, own)
            _add_bounded(model, script, length, scratch, totals)
            continue
        for entry in words.entries[first:stop]:
            own[label_of(entry)] += weight_of(words, entry)
        unknown = model.settings.unknown_feature if first == stop and words.buckets[-1] else 0.0
        for label in range(low, high):
            totals[label] += own[label] + unknown


@kernel
def score_words(model: Model, words: Texts, scratch: WordScratch, scores: F32Matrix) -> None:
    for word in range(len(scores)):
        start, end = words.offsets[word], words.offsets[word + 1]
        add_word_scores(model, words.data, start, end, scratch, scores[word])
