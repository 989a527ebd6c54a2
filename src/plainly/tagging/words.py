"""What is known about a token out of context. It is worked out once for each distinct word."""

from typing import NamedTuple

import numpy as np

from plainly.engine.arrays import F32, I32, I64, U8, I32Matrix, U8Matrix
from plainly.engine.kernel import inline_kernel, kernel
from plainly.engine.machine import prefetch
from plainly.engine.unicode import Unicode
from plainly.engine.word_table import WordTable
from plainly.language.feature_table import (
    bucket_of,
    find_feature,
    label_of,
    weight_of,
)
from plainly.language.model import FIRST_LABEL, STOP_LABEL, Model
from plainly.language.spelling import spell
from plainly.language.word_scores import WordScratch, add_word_scores, largest, word_scratch
from plainly.tagging.spelling import (
    MAX_LETTERS,
    hash_letters,
    name_class,
    read_letters,
)
from plainly.tokens.kinds import WORD

# Columns of a word's facts.
LENGTH, CODE, ENDING, NAME_CLASS, RARITY, SPREAD, KIND, IS_HAN = range(8)
#: Its cost in English, and the lowest in any language with that language's handicap.
IN_ENGLISH, RIVAL, WORD_FACTS = range(8, 11)
#: A token's facts are those of its word, its row in the notes, its shape and its cost by role.
ROW, SHAPE, COSTS = range(WORD_FACTS, WORD_FACTS + 3)
#: A cost says how much less likely a word is in a language than in its best one, in nats times:
UNITS = 8
HIGHEST_COST = 255
_NEARBY = 3 * UNITS
_IMPOSSIBLE = -1e4
#: An English word has at least this length, with its marks, and this log probability...
_LONG, _RARE = 6, -17.0
#: ...and a language that does not list it pays so much a letter, and at least so much in all.
_LETTER_COST, _LEAST_LOAN_COST = 2.4, 5.0
_BATCH, _AHEAD = 32, 16  # new words, and tokens, whose memory is asked for before it is read
_ENTRIES_IN_A_LINE = 16
_FIRST_HAN, _LAST_HAN = 0x3400, 0x9FFF


class Loans(NamedTuple):
    """Some languages' texts mix so often that the identifier lists English words as theirs.

    By label: a word whose cost is more than `starts` above that in English pays `slopes` times
    the excess again, up to `limits`.
    """

    english: int
    starts: F32
    slopes: F32
    limits: F32


class Knowledge(NamedTuple):
    unicode: Unicode
    names: I32
    #: Rows of a label, another whose score it may take (as `hi` that of `hi-Latn`), and a toll.
    stand_ins: I32Matrix
    loans: Loans
    handicaps: U8  # by label


class WordNotes(NamedTuple):
    """By the id of a spelling, which is in lower case and ends in a byte for its kind."""

    spellings: WordTable
    noted: I64  # one item: how many rows are filled
    facts: I32Matrix
    costs: U8Matrix  # by label of the language identifier, padded


class Scratch(NamedTuple):
    word: WordScratch
    letters: I32
    totals: F32
    codes: I64  # of a batch of new words, as the identifier hashes them


def empty_scratch(_room: int) -> Scratch:
    word = word_scratch()
    letters, codes = np.zeros(MAX_LETTERS, np.int32), np.zeros(_BATCH, np.int64)
    return Scratch(word, letters, np.zeros_like(word.own), codes)


@inline_kernel
def _note_costs(own: F32, known: Knowledge, facts: I32, costs: U8) -> None:
    english, starts, slopes, limits = known.loans
    best, spread, zero = np.float32(largest(own)), np.int32(0), np.float32(0)
    in_english = (best - own[english]) * np.float32(UNITS)
    for label in range(len(costs)):
        cost = (best - own[label]) * np.float32(UNITS)
        spread = np.int32(spread + (cost < np.float32(_NEARBY)))
        cost += min(max(cost - in_english - starts[label], zero) * slopes[label], limits[label])
        costs[label] = np.int32(min(cost, np.float32(HIGHEST_COST)))
    stand_ins = known.stand_ins
    for row in range(len(stand_ins)):
        label, other = stand_ins[row, 0], stand_ins[row, 1]
        costs[label] = min(costs[label] + 0, costs[other] + stand_ins[row, 2])
    rival = np.int16(HIGHEST_COST)
    for label in range(len(costs)):
        rival = min(rival, np.int16(costs[label] + known.handicaps[label]))
    facts[RARITY], facts[SPREAD] = int(max(-float(best), 0.0) * UNITS), spread
    facts[IN_ENGLISH], facts[RIVAL] = costs[english], rival


@inline_kernel
def _score_if_english(model: Model, english: int, code: int, length: int, own: F32) -> bool:
    """Score a longer word by the lists alone, if it is likeliest in English.

    Anywhere else it is a loan, so its letters, which take most of the time, would add nothing.
    """
    first, stop = find_feature(model.words, code)
    entries = model.words.entries[first:stop]  # the best first
    if length < _LONG or first == stop or label_of(entries[0]) != english:
        return False
    best = weight_of(model.words, entries[0])
    if best < _RARE:
        return False
    floor = min(-_LETTER_COST * length, best - _LEAST_LOAN_COST)
    for script in range(len(model.scripts)):
        low, high = model.scripts[script, FIRST_LABEL], model.scripts[script, STOP_LABEL]
        if low <= english < high:
            own[low:high] = floor
            break
    for entry in entries:
        own[label_of(entry)] = weight_of(model.words, entry)
    return True


@kernel
def _note_word(
    model: Model, known: Knowledge, notes: WordNotes, row: int, code: int, scratch: Scratch
) -> None:
    """Fill a row's facts, and its costs if it is a word."""
    data, offsets, letters = notes.spellings.data, notes.spellings.offsets, scratch.letters
    start, end = offsets[row], offsets[row + 1] - 1
    facts, costs = notes.facts[row], notes.costs[row]
    length, _ = read_letters(known.unicode, data, start, end, letters)
    facts[LENGTH], facts[KIND] = length, data[end]
    facts[IS_HAN] = _FIRST_HAN <= letters[1] <= _LAST_HAN
    facts[CODE] = hash_letters(letters, 0, length) >> 32 if end > start else facts[KIND]
    facts[ENDING] = hash_letters(letters, max(length - 3, 0), length) >> 32
    if facts[KIND] != WORD:
        facts[NAME_CLASS] = facts[RARITY] = facts[SPREAD] = 0
        facts[IN_ENGLISH] = facts[RIVAL] = HIGHEST_COST
        return
    prefetch(known.names, hash_letters(letters, 1, length - 1) & (len(known.names) - 1))
    own = scratch.word.own
    own[: len(costs)] = _IMPOSSIBLE  # only the labels of the word's script get a score
    if not _score_if_english(model, known.loans.english, code, length, own):
        add_word_scores(model, data, start, end, scratch.word, scratch.totals)
    _note_costs(own[: len(costs)], known, facts, costs)
    facts[NAME_CLASS] = name_class(known.names, letters, length)


@inline_kernel
def _ask_ahead(model: Model, data: U8, offsets: I32, scratch: Scratch) -> None:
    """Hash a batch of spellings, and start fetching their entries in the identifier's lists."""
    buckets, entries, size = model.words.buckets, model.words.entries, len(offsets) - 1
    for at in range(size):
        start, end = offsets[at], offsets[at + 1] - 1
        scratch.codes[at] = spell(model.alphabet, data, start, end, scratch.word.letters)[2]
        prefetch(buckets, bucket_of(scratch.codes[at], len(buckets) - 1))
    for code in scratch.codes[:size]:
        first = buckets[bucket_of(code, len(buckets) - 1)]
        prefetch(entries, first)
        prefetch(entries, first + _ENTRIES_IN_A_LINE)


@kernel
def note_words(model: Model, known: Knowledge, notes: WordNotes, scratch: Scratch) -> None:
    """Fill the rows of the new spellings, for which there must be room."""
    spellings = notes.spellings
    for first in range(notes.noted[0], spellings.used[0], _BATCH):
        stop = min(first + _BATCH, spellings.used[0])
        _ask_ahead(model, spellings.data, spellings.offsets[first : stop + 1], scratch)
        for row in range(first, stop):
            _note_word(model, known, notes, row, scratch.codes[row - first], scratch)
    notes.noted[0] = spellings.used[0]


@inline_kernel
def copy_facts(noted: I32Matrix, first: int, stop: int, out: I32Matrix) -> None:
    """Give some tokens the facts of their rows."""
    for token in range(first, stop):
        later = out[min(token + _AHEAD, len(out) - 1), ROW] * WORD_FACTS
        prefetch(noted, later)
        prefetch(noted, later + WORD_FACTS - 1)
        own, row = out[token], noted[out[token, ROW]]
        for fact in range(WORD_FACTS):
            own[fact] = row[fact]
