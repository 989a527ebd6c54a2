"""Scores a text by its listed words alone, which settles most texts at a fraction of the cost."""

from typing import NamedTuple

import numpy as np

from plainly.engine.arrays import F32, I32, I64, U8, I32Matrix
from plainly.engine.kernel import inline_kernel, kernel
from plainly.engine.machine import prefetch
from plainly.engine.words import ABSENT
from plainly.language.feature_table import bucket_of, find_feature, label_of, weight_of
from plainly.language.model import FIRST_LABEL, SCRIPT_SHARE, STOP_LABEL, Model
from plainly.language.spelling import hash_word, spell
from plainly.language.word_scores import vote_limit
from plainly.tokens.kinds import WORD
from plainly.tokens.scanner import Tokens

# A word's note: its range of entries, their floor, and its script with its length (0: no note).
_FIRST, _STOP, _FLOOR, _SHAPE = range(4)
_FLOOR_UNITS = 256
_LENGTH_BITS = 16
_AHEAD = 8


class NewWords(NamedTuple):
    words: I32
    codes: I64


def empty_notes(capacity: int) -> I32Matrix:
    return np.zeros((capacity, 4), np.int32)


def empty_new_words(room: int) -> NewWords:
    return NewWords(np.empty(room, np.int32), np.empty(room, np.int64))


@inline_kernel
def _look_up(model: Model, code: int, notes: I32Matrix, word: int) -> None:
    table, settings = model.words, model.settings
    first, stop = find_feature(table, code)
    best = lent = -np.inf
    for entry in table.entries[first:stop]:
        best = max(best, weight_of(table, entry))
        if label_of(entry) == settings.lender:
            lent = weight_of(table, entry)
    shape = notes[word, _SHAPE]
    limit = vote_limit(model, shape >> _LENGTH_BITS, shape & ((1 << _LENGTH_BITS) - 1))
    floor = max(best - limit, lent - settings.loan_cost, settings.unlisted)
    notes[word, _FIRST], notes[word, _STOP] = first, stop
    notes[word, _FLOOR] = int(floor * _FLOOR_UNITS)


@kernel
def note_new_words(
    model: Model, data: U8, tokens: Tokens, stop: int, notes: I32Matrix, new: NewWords, letters: I32
) -> None:
    """Look up the words not met before. Doing them together lets their cache misses overlap."""
    count = 0
    for token in range(stop):
        word = tokens.words[token]
        if word != ABSENT and notes[word, _SHAPE] == 0:
            start, end = tokens.starts[token], tokens.ends[token]
            length, script, _ = spell(model.alphabet, data, start, end, letters)
            notes[word, _SHAPE] = script << _LENGTH_BITS | length
            new.words[count], new.codes[count] = word, hash_word(letters, length)
            count += 1
    buckets = model.words.buckets
    for at in range(-2 * _AHEAD, count):
        if at + 2 * _AHEAD < count:
            prefetch(buckets, bucket_of(new.codes[at + 2 * _AHEAD], len(buckets) - 1))
        if 0 <= at + _AHEAD < count:
            bucket = bucket_of(new.codes[at + _AHEAD], len(buckets) - 1)
            prefetch(model.words.entries, buckets[bucket])
            prefetch(model.words.entries, buckets[bucket + 1])
        if at >= 0:
            _look_up(model, new.codes[at], notes, new.words[at])


@inline_kernel
def _add_to_script(model: Model, script: int, vote: float, totals: F32) -> None:
    scores = totals[model.scripts[script, FIRST_LABEL] : model.scripts[script, STOP_LABEL]]
    for label in range(len(scores)):
        scores[label] += np.float32(vote)


@inline_kernel
def add_listed_words(
    model: Model, tokens: Tokens, text: int, notes: I32Matrix, totals: F32
) -> tuple[int, int]:
    """Add the text's listed words to `totals`, and count its words and its unlisted ones.

    Both counts are 0 if a word is too long to have a note.
    """
    table = model.words
    words, unlisted, current, vote = 0, 0, 0, 0.0
    for token in range(tokens.firsts[text], tokens.firsts[text + 1]):
        if tokens.kinds[token] != WORD:
            continue
        word = tokens.words[token]
        if word == ABSENT:
            return 0, 0
        script, length = divmod(notes[word, _SHAPE], 1 << _LENGTH_BITS)
        low, high = model.scripts[script, FIRST_LABEL], model.scripts[script, STOP_LABEL]
        if low == high:
            continue
        if script != current:
            _add_to_script(model, current, vote, totals)
            current, vote = script, 0.0
        vote += vote_limit(model, script, length) * model.votes[script, SCRIPT_SHARE]
        words += 1
        unlisted += notes[word, _FIRST] == notes[word, _STOP] and high - low > 1
        floor = np.float32(notes[word, _FLOOR] / _FLOOR_UNITS)
        for entry in table.entries[notes[word, _FIRST] : notes[word, _STOP]]:
            gain = np.float32(weight_of(table, entry)) - floor
            totals[label_of(entry)] += max(gain, np.float32(0))
    _add_to_script(model, current, vote, totals)
    return words, unlisted
