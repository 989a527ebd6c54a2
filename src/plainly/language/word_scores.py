"""One word's log score for each label, from its character n-grams and the word lists."""

from typing import NamedTuple

import numpy as np

from plainly.engine.arrays import F32, I32, I64, U8, F32Matrix
from plainly.engine.kernel import inline_kernel, kernel
from plainly.engine.machine import prefetch
from plainly.engine.simd import BLOCK
from plainly.engine.texts import Texts
from plainly.language.argmax import largest, padded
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
    ROWS_START,
    SCRIPT_SHARE,
    STOP_LABEL,
    VOTE_BASE,
    VOTE_MOST,
    VOTE_PER_LETTER,
    IdentifierModel,
)
from plainly.language.noise import MOST_EVIDENCE, noise_evidence
from plainly.language.spelling import MAX_LETTERS, MAX_ORDER, hash_grams, spell

_ANY_LABEL = PAYLOAD // LEVELS + 1  # room for whatever an entry holds
_CACHED_ORDERS = 2  # n-grams this short are few enough to stay in the CPU's cache


class WordScratch(NamedTuple):
    letters: I32
    codes: I64
    rows: I64
    spelled: F32  # by label: the score of the word's letters
    scores: F32  # by label: the score of the word


def word_scratch() -> WordScratch:
    return WordScratch(
        np.empty(MAX_LETTERS, np.int32),
        np.empty(MAX_LETTERS * MAX_ORDER, np.int64),
        np.empty(MAX_LETTERS, np.int64),
        np.zeros(_ANY_LABEL, np.float32),
        np.zeros(_ANY_LABEL, np.float32),
    )


@inline_kernel
def vote_limit(model: IdentifierModel, script: int, length: int) -> float:
    """The most that a word of `length`, with its marks, sets one label ahead of another."""
    votes = model.votes
    grown = votes[script, VOTE_BASE] + votes[script, VOTE_PER_LETTER] * (length - 2)
    return float(min(grown, votes[script, VOTE_MOST]))


@inline_kernel
def _prefetch_grams(model: IdentifierModel, codes: I64, length: int, longest: int) -> None:
    """Prefetch every bucket before any is needed, so that the waits for memory overlap."""
    buckets, entries = model.grams.buckets, model.grams.entries
    shortest = _CACHED_ORDERS if longest > _CACHED_ORDERS else 0
    for order in range(shortest, longest):
        for at in range(order, length):
            prefetch(buckets, bucket_of(codes[at * longest + order], len(buckets) - 1))
    for order in range(shortest, longest):
        for at in range(order, length):
            first = buckets[bucket_of(codes[at * longest + order], len(buckets) - 1)]
            prefetch(entries, first)
            prefetch(entries, first + BLOCK - 1)


@inline_kernel
def _add_grams(
    model: IdentifierModel, script: int, length: int, scratch: WordScratch
) -> tuple[int, int, float]:
    """Add the n-grams' own weights to `scratch.spelled`, and list the rows that stand for others.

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
def score_letters(model: IdentifierModel, script: int, length: int, scratch: WordScratch) -> None:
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
def _raise_to_listed(model: IdentifierModel, first: int, stop: int, own: F32) -> None:
    heirs = model.heirs
    for entry in model.words.entries[first:stop]:
        label, weight = label_of(entry), weight_of(model.words, entry)
        own[label] = max(own[label], weight)
        for tie in range(heirs.firsts[label], heirs.firsts[label + 1]):
            inherited = min(weight - heirs.costs[tie], heirs.ceilings[tie])
            own[heirs.labels[tie]] = max(own[heirs.labels[tie]], inherited)


@inline_kernel
def _add_bounded(
    model: IdentifierModel, script: int, length: int, best: float, scratch: WordScratch, out: F32
) -> None:
    """Any word may be a name or a loan, so a label's score counts only above a floor."""
    settings = model.settings
    low, high = model.scripts[script, FIRST_LABEL], model.scripts[script, STOP_LABEL]
    own, totals = scratch.scores[low:high], out[low:high]
    limit = vote_limit(model, script, length)
    floor, lender = best - limit, settings.lender
    if low <= lender < high:
        floor = max(floor, scratch.scores[lender] - settings.loan_cost)
        guest = max(best - settings.guest_cost, floor)
        out[lender] += max(guest - max(scratch.scores[lender], floor), 0.0)
    in_script = np.float32(limit * model.votes[script, SCRIPT_SHARE])
    slope, least = np.float32(settings.slope), np.float32(-0.9) * in_script
    for label in range(len(totals)):
        gain = own[label] - np.float32(floor)
        totals[label] += in_script + max(gain, slope * gain, least)


@kernel
def score_word(
    model: IdentifierModel, data: U8, start: int, end: int, scratch: WordScratch
) -> tuple[int, int, int]:
    """Fill `scratch.scores` for the labels of a word's script, which may have none.

    Return its script, its length with the marks, and where it ended: a long run is several words.
    """
    words, settings = model.words, model.settings
    length, script, code, end = spell(model.alphabet, data, start, end, scratch.letters)
    low, high = model.scripts[script, FIRST_LABEL], model.scripts[script, STOP_LABEL]
    if low == high:
        return script, length, end
    first, stop = find_feature(words, code)
    score_letters(model, script, length, scratch)
    scores, spelled = scratch.scores[low:high], scratch.spelled[low:high]
    is_unknown = first == stop and words.buckets[-1] > 0
    for label in range(len(scores)):
        scores[label] = spelled[label]
    if settings.mixture:
        _raise_to_listed(model, first, stop, scratch.scores)
        blend = np.float32(settings.letter_blend)
        for label in range(len(scores) if first < stop else 0):
            scores[label] += blend * (spelled[label] - scores[label])
    else:
        for entry in words.entries[first:stop]:
            scratch.scores[label_of(entry)] += weight_of(words, entry)
        for label in range(len(scores) if is_unknown else 0):
            scores[label] += settings.unknown_feature
    return script, length, end


@kernel
def add_word_scores(
    model: IdentifierModel, data: U8, start: int, end: int, scratch: WordScratch, totals: F32
) -> float:
    """Add the word `data[start:end]` to each label's total. Return its evidence of being noise."""
    evidence = 0.0
    while start < end:
        script, length, stop = score_word(model, data, start, end, scratch)
        low, high = model.scripts[script, FIRST_LABEL], model.scripts[script, STOP_LABEL]
        if not model.settings.mixture:
            for label in range(low, high):
                totals[label] += scratch.scores[label]
        elif low < high:
            best = largest(scratch.scores[low:high])
            own = noise_evidence(model, data[start:stop], script, length - 2, best)
            evidence += own
            if own < MOST_EVIDENCE:
                _add_bounded(model, script, length, best, scratch, totals)
        start = stop
    return min(evidence, MOST_EVIDENCE)


@kernel
def score_words(
    model: IdentifierModel, words: Texts, scratch: WordScratch, scores: F32Matrix
) -> None:
    for word in range(len(scores)):
        start, end = words.offsets[word], words.offsets[word + 1]
        add_word_scores(model, words.data, start, end, scratch, scores[word])
