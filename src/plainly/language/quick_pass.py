"""Scores a text by whole words alone, which settles most texts at a fraction of the cost.

Nothing is remembered between texts: hashing a word again costs less than finding a note on it.
"""

from typing import NamedTuple

import numpy as np

from plainly.engine.arrays import F32, I32, I64, U8
from plainly.engine.kernel import inline_kernel
from plainly.engine.machine import prefetch
from plainly.language.feature_table import bucket_of, find_feature, label_of, weight_of
from plainly.language.lanes import LANES, padded
from plainly.language.model import (
    FIRST_LABEL,
    READY_ROW_BITS,
    READY_STEP,
    SCRIPT_SHARE,
    STOP_LABEL,
    Model,
)
from plainly.language.spelling import spell
from plainly.language.word_scores import vote_limit
from plainly.tokens.kinds import WORD
from plainly.tokens.scanner import Tokens


class Pending(NamedTuple):
    """The words of one text that have no ready scores."""

    tokens: I32
    codes: I64
    scripts: I32
    limits: F32  # of their votes


def empty_pending(room: int) -> Pending:
    return Pending(*(np.empty(room, kind) for kind in ("i4", "i8", "i4", "f4")))


@inline_kernel
def ready_row(slots: I32, code: int) -> int:
    """The row of a frequent word's ready scores, or 0. Each word can be in one slot only."""
    slot = slots[bucket_of(code, len(slots))]
    matches = slot >> READY_ROW_BITS == code >> (32 + READY_ROW_BITS)
    return slot & ((1 << READY_ROW_BITS) - 1) if matches else 0


@inline_kernel
def add_ready_words(
    model: Model, data: U8, tokens: Tokens, text: int, letters: I32, pending: Pending, totals: F32
) -> tuple[int, int]:
    """Add the text's frequent words to `totals`. Count its words, and those left in `pending`."""
    buckets = model.words.buckets
    words = left = 0
    for token in range(tokens.firsts[text], tokens.firsts[text + 1]):
        if tokens.kinds[token] != WORD:
            continue
        start, end = tokens.starts[token], tokens.ends[token]
        length, script, code, stop = spell(model.alphabet, data, start, end, letters)
        low, high = model.scripts[script, FIRST_LABEL], model.scripts[script, STOP_LABEL]
        if low == high:
            continue
        words += 1
        row = ready_row(model.ready_slots, code)
        if row:
            scores, gains = totals[low:], model.ready_rows[row]
            for label in range(min(padded(high - low), len(gains), len(scores))):
                scores[label] += np.float32(READY_STEP) * np.float32(gains[label])
            continue
        prefetch(buckets, bucket_of(code, len(buckets) - 1))
        pending.tokens[left], pending.codes[left], pending.scripts[left] = token, code, script
        pending.limits[left] = vote_limit(model, script, length + end - stop)
        left += 1
    return words, left


@inline_kernel
def _add_listed(model: Model, first: int, stop: int, limit: float, totals: F32) -> None:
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
def add_rough_words(model: Model, pending: Pending, count: int, totals: F32) -> float:
    """Add the pending words without their letters. Return how far that may be out."""
    table, settings = model.words, model.settings
    for code in pending.codes[:count]:
        first = table.buckets[bucket_of(code, len(table.buckets) - 1)]
        prefetch(table.entries, first)
        prefetch(table.entries, first + LANES - 1)
    doubt = vote = 0.0
    for word in range(count):
        script, limit = pending.scripts[word], pending.limits[word]
        scores = totals[model.scripts[script, FIRST_LABEL] : model.scripts[script, STOP_LABEL]]
        if len(scores) > 1:
            first, stop = find_feature(table, pending.codes[word])
            doubt += limit * (settings.listed_doubt if first < stop else settings.unlisted_doubt)
            if first < stop:
                _add_listed(model, first, stop, limit, totals)
        # Only a label's lead over other scripts is left, and a run of words shares it.
        vote += limit * (model.votes[script, SCRIPT_SHARE] + (len(scores) == 1))
        if word + 1 == count or pending.scripts[word + 1] != script:
            for label in range(len(scores)):
                scores[label] += np.float32(vote)
            vote = 0.0
    return doubt
