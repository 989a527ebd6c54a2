"""What one word says about each label."""

from typing import NamedTuple

import numpy as np

from plainly.engine.arrays import F32, I32, I64, U8
from plainly.engine.kernel import inline_kernel, kernel
from plainly.engine.machine import prefetch
from plainly.language.feature_table import (
    FIRST_ROW,
    LEVELS,
    PAYLOAD,
    bucket_of,
    find_feature,
    label_of,
    weight_of,
)
from plainly.language.model import (
    FIRST_LABEL,
    LONGEST_GRAM,
    ROW_STEP,
    ROWS_START,
    SCRIPT_SHARE,
    STOP_LABEL,
    VOTE_BASE,
    VOTE_MOST,
    VOTE_PER_LETTER,
    Model,
)
from plainly.language.spelling import MAX_LETTERS, MAX_ORDER, hash_grams, hash_word, spell

_ANY_LABEL = PAYLOAD // LEVELS + 1  # room for whatever an entry holds


class WordScratch(NamedTuple):
    letters: I32
    codes: I64
    spelled: F32  # by label: the score of the word's letters
    own: F32  # by label: the score of the word


def word_scratch() -> WordScratch:
    return WordScratch(
        np.zeros(MAX_LETTERS, np.int32),
        np.zeros(MAX_LETTERS * MAX_ORDER, np.int64),
        np.zeros(_ANY_LABEL, np.float32),
        np.zeros(_ANY_LABEL, np.float32),
    )


@kernel
def largest(values: F32) -> float:
    # Four at a time: one running maximum would make each step wait for the last.
    a = b = c = d = np.float32(-np.inf)
    for block in range(len(values) // 4):
        a, b = max(a, values[4 * block]), max(b, values[4 * block + 1])
        c, d = max(c, values[4 * block + 2]), max(d, values[4 * block + 3])
    for value in values[len(values) // 4 * 4 :]:
        a = max(a, value)
    return float(max(a, b, c, d))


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
        prefetch(model.grams.entries, buckets[bucket_of(code, len(buckets) - 1)])


@inline_kernel
def _add_row(model: Model, script: int, row: int, scores: F32) -> None:
    start = model.scripts[script, ROWS_START] + row * len(scores)
    costs = model.rows[start : start + len(scores)]  # short, if a fingerprint matched by chance
    for label in range(len(costs)):
        scores[label] -= np.float32(ROW_STEP) * np.float32(costs[label])


@inline_kernel
def _score_letters(model: Model, script: int, length: int, scratch: WordScratch) -> None:
    """Sum the weights of the word's n-grams into `scratch.spelled`."""
    grams, settings, spelled = model.grams, model.settings, scratch.spelled
    low, high = model.scripts[script, FIRST_LABEL], model.scripts[script, STOP_LABEL]
    longest = model.scripts[script, LONGEST_GRAM]
    hash_grams(scratch.letters, length, script, longest, scratch.codes)
    _prefetch_grams(model, scratch.codes, length, longest)
    scores = spelled[low:high]
    scores[:] = 0
    counted, unknown = 0, 0.0
    for at in range(1 if settings.mixture else 0, length):
        for order in range(min(longest, at + 1), settings.shortest_gram - 1, -1):
            first, stop = find_feature(grams, scratch.codes[at * longest + order - 1])
            counted += order == 1 or not settings.mixture
            if first == stop:
                unknown += settings.unknown_feature
            elif grams.entries[stop - 1] & PAYLOAD >= FIRST_ROW:
                _add_row(model, script, (grams.entries[stop - 1] & PAYLOAD) - FIRST_ROW, scores)
                counted -= order == 1
                break
            for entry in grams.entries[first:stop]:
                spelled[label_of(entry)] += weight_of(grams, entry)
    per_word, per_gram = model.per_word[low:high], model.per_gram[low:high]
    for label in range(len(scores)):
        scores[label] += per_word[label] + np.float32(counted) * per_gram[label]
        scores[label] += np.float32(unknown)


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
    floor = largest(own) - limit
    if low <= settings.lender < high:
        floor = max(floor, scratch.own[settings.lender] - settings.loan_cost)
    in_script = np.float32(limit * model.votes[script, SCRIPT_SHARE])
    slope, least = np.float32(settings.slope), np.float32(-0.9) * in_script
    for label in range(len(own)):
        gain = own[label] - np.float32(floor)
        totals[label] += in_script + max(gain, slope * gain, least)


@kernel
def add_word_scores(
    model: Model, data: U8, start: int, end: int, scratch: WordScratch, totals: F32
) -> int:
    """Add the word `data[start:end]` to each label's total. Return 0 if no label has its script."""
    words, own, known = model.words, scratch.own, 0
    while start < end:
        length, script, start = spell(model.alphabet, data, start, end, scratch.letters)
        low, high = model.scripts[script, FIRST_LABEL], model.scripts[script, STOP_LABEL]
        if low == high or length == 2:
            continue
        known = 1
        first, stop = find_feature(words, hash_word(scratch.letters, length))
        _score_letters(model, script, length, scratch)
        scores, spelled = own[low:high], scratch.spelled[low:high]
        for label in range(len(scores)):
            scores[label] = spelled[label]
        if model.settings.mixture:
            for entry in words.entries[first:stop]:
                own[label_of(entry)] = max(own[label_of(entry)], weight_of(words, entry))
            _add_bounded(model, script, length, scratch, totals)
            continue
        for entry in words.entries[first:stop]:
            own[label_of(entry)] += weight_of(words, entry)
        unknown = model.settings.unknown_feature if first == stop and len(words.entries) else 0.0
        for label in range(low, high):
            totals[label] += own[label] + unknown
    return known
