"""The first stage of a cascade: scores a text by whole words alone, which settles most texts.

It does without the lexeme store, since hashing a word again costs less than looking it up there.
"""

from typing import NamedTuple

import numpy as np

from plainly.engine.arrays import F32, I32, I64, U8
from plainly.engine.kernel import inline_kernel
from plainly.engine.machine import prefetch
from plainly.engine.simd import BLOCK
from plainly.language.argmax import padded
from plainly.language.feature_table import bucket_of, find_feature, label_of, weight_of
from plainly.language.model import (
    FIRST_LABEL,
    READY_ROW_BITS,
    READY_STEP,
    SCRIPT_SHARE,
    STOP_LABEL,
    IdentifierModel,
)
from plainly.language.spelling import spell
from plainly.language.word_scores import vote_limit
from plainly.tokens.kinds import WORD
from plainly.tokens.scanner import Tokens


class PrecomputedWords(NamedTuple):
    """Frequent words. Text `i` has those from `firsts[i]` to `firsts[i + 1]`."""

    firsts: I32
    rows: I32
    scripts: I32


class PendingWords(NamedTuple):
    """The other words, likewise."""

    firsts: I32
    tokens: I32
    codes: I64
    scripts: I32
    lengths: I32


def empty_lists(room: int) -> tuple[PrecomputedWords, PendingWords]:
    return (
        PrecomputedWords(*(np.zeros(room + 1, np.int32) for _ in PrecomputedWords._fields)),
        PendingWords(*(np.zeros(room + 1, kind) for kind in ("i4", "i4", "i8", "i4", "i4"))),
    )


@inline_kernel
def precomputed_row(slots: I32, code: int) -> int:
    """The row of a frequent word's precomputed scores, or 0. Each word can be in one slot only."""
    slot = slots[bucket_of(code, len(slots))]
    matches = slot >> READY_ROW_BITS == code >> (32 + READY_ROW_BITS)
    return slot & ((1 << READY_ROW_BITS) - 1) if matches else 0


@inline_kernel
def sort_words(
    model: IdentifierModel,
    data: U8,
    tokens: Tokens,
    wanted: U8,
    labels: I32,
    letters: I32,
    precomputed: PrecomputedWords,
    pending: PendingWords,
) -> None:
    """List the words of each wanted text without a label, if some label has their script."""
    known = left = 0
    for text in range(len(labels)):
        is_open = wanted[text] and not labels[text]
        for token in range(tokens.firsts[text], tokens.firsts[text + 1] if is_open else 0):
            if tokens.kinds[token] != WORD:
                continue
            start, end = tokens.starts[token], tokens.ends[token]
            length, script, code, stop = spell(model.alphabet, data, start, end, letters)
            if model.scripts[script, FIRST_LABEL] == model.scripts[script, STOP_LABEL]:
                continue
            # It is written to both lists and kept in one, since a branch would be a coin toss.
            precomputed.rows[known] = row = precomputed_row(model.ready_slots, code)
            precomputed.scripts[known] = pending.scripts[left] = script
            pending.tokens[left], pending.codes[left] = token, code
            pending.lengths[left] = length + end - stop
            known, left = known + (row != 0), left + (row == 0)
        precomputed.firsts[text + 1], pending.firsts[text + 1] = known, left


@inline_kernel
def prefetch_buckets(model: IdentifierModel, pending: PendingWords, text: int) -> None:
    buckets = model.words.buckets
    for word in range(pending.firsts[text], pending.firsts[text + 1]):
        prefetch(buckets, bucket_of(pending.codes[word], len(buckets) - 1))


@inline_kernel
def prefetch_scores(
    model: IdentifierModel, precomputed: PrecomputedWords, pending: PendingWords, text: int
) -> None:
    table = model.words
    for word in range(pending.firsts[text], pending.firsts[text + 1]):
        first = table.buckets[bucket_of(pending.codes[word], len(table.buckets) - 1)]
        prefetch(table.entries, first)
        prefetch(table.entries, first + BLOCK - 1)
    for word in range(precomputed.firsts[text], precomputed.firsts[text + 1]):
        for line in (0, 64, 128, 191):
            prefetch(model.ready_rows[precomputed.rows[word]], line)


@inline_kernel
def add_precomputed_words(
    model: IdentifierModel, precomputed: PrecomputedWords, text: int, totals: F32
) -> None:
    for word in range(precomputed.firsts[text], precomputed.firsts[text + 1]):
        script, gains = precomputed.scripts[word], model.ready_rows[precomputed.rows[word]]
        low, high = model.scripts[script, FIRST_LABEL], model.scripts[script, STOP_LABEL]
        scores = totals[low:]
        for label in range(min(padded(high - low), len(gains), len(scores))):
            scores[label] += np.float32(READY_STEP) * np.float32(gains[label])


@inline_kernel
def _add_listed(model: IdentifierModel, first: int, stop: int, limit: float, totals: F32) -> None:
    """A word's entries come best first."""
    table, settings = model.words, model.settings
    floor = max(weight_of(table, table.entries[first]) - limit, settings.unlisted)
    for entry in table.entries[first:stop]:
        if label_of(entry) == settings.lender:
            floor = max(floor, weight_of(table, entry) - settings.loan_cost)
        if weight_of(table, entry) <= floor:
            break
    for entry in table.entries[first:stop]:
        if weight_of(table, entry) <= floor:
            break
        totals[label_of(entry)] += weight_of(table, entry) - floor


@inline_kernel
def add_rough_words(
    model: IdentifierModel, pending: PendingWords, start: int, end: int, totals: F32
) -> float:
    """Add a range of pending words without their letters. Return the margin of error."""
    table, settings = model.words, model.settings
    margin = vote = 0.0
    for word in range(start, end):
        script = pending.scripts[word]
        limit = vote_limit(model, script, pending.lengths[word])
        scores = totals[model.scripts[script, FIRST_LABEL] : model.scripts[script, STOP_LABEL]]
        if len(scores) > 1:
            first, stop = find_feature(table, pending.codes[word])
            margin += limit * (settings.listed_doubt if first < stop else settings.unlisted_doubt)
            if first < stop:
                _add_listed(model, first, stop, limit, totals)
        # Only a label's lead over other scripts is left, and a run of words shares it.
        vote += limit * (model.votes[script, SCRIPT_SHARE] + (len(scores) == 1))
        if word + 1 == end or pending.scripts[word + 1] != script:
            for label in range(len(scores)):
                scores[label] += np.float32(vote)
            vote = 0.0
    return margin
