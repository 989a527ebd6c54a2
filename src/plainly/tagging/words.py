"""What is known about a token out of context. It is worked out once for each distinct word."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from plainly.engine.arrays import F32, I32, I64, U8, I32Matrix, U8Matrix
from plainly.engine.kernel import inline_kernel, kernel
from plainly.engine.machine import prefetch
from plainly.engine.unicode import Unicode
from plainly.engine.words import ABSENT
from plainly.language.feature_table import (
    FeatureTable,
    bucket_of,
    find_feature,
    label_of,
    weight_of,
)
from plainly.language.model import FIRST_LABEL, STOP_LABEL, Model
from plainly.language.spelling import spell
from plainly.language.word_scores import WordScratch, add_word_scores, largest, word_scratch
from plainly.tagging.spelling import (
    MARKS,
    MAX_LETTERS,
    NUMERAL,
    PICTURE,
    STOP,
    TAG,
    hash_letters,
    name_class,
    read_letters,
)
from plainly.tokens import kinds
from plainly.tokens.scanner import Tokens

# Columns of a word's facts.
LENGTH, SHAPE, CODE, ENDING, NAME_CLASS, RARITY, SPREAD, KIND = range(8)
#: Its cost in English, and the lowest in any language with that language's handicap.
IN_ENGLISH, RIVAL, WORD_FACTS = range(8, 11)
#: A token's facts are those of its word, its row in the notes, and its cost in each role.
ROW, COSTS = WORD_FACTS, WORD_FACTS + 1
#: A cost says how much less likely a word is in a language than in its best one, in nats times:
UNITS = 8
HIGHEST_COST = 255
_NEARBY = 3 * UNITS
_IMPOSSIBLE = -1e4
#: An English word has at least this length, with its marks, and this log probability...
_LONG, _RARE = 6, -17.0
#: ...and a language that does not list it pays so much a letter, and at least so much in all.
_LETTER_COST, _LEAST_LOAN_COST = 2.4, 5.0
_FULL_STOP, _QUESTION_MARK, _EXCLAMATION_MARK, _COLON, _QUOTE = b'.?!:"'
#: Before the word ids come keys for signs of one byte, and for each kind of link or tag.
_BYTE_KEYS, _OWN_KEYS = 128, 128 + len(kinds.KIND_NAMES)
_KIND_BITS = 4
_AHEAD = 8  # tokens: memory is asked for this long before it is read
_FIRST_ROOM, _GROWTH = 1 << 12, 4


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
    """The words that were met have the first rows. The last serve a piece's tokens with no key."""

    rows: I32  # by key: its row above the kind of token that it was noted as, or 0
    used: I64
    facts: I32Matrix
    costs: U8Matrix  # by label of the language identifier, padded


class Scratch(NamedTuple):
    word: WordScratch
    letters: I32
    totals: F32


class Notebook:
    """Notes that grow with the number of words met."""

    def __init__(self, capacity: int, width: int) -> None:
        self.notes = WordNotes(
            np.zeros(_OWN_KEYS + capacity, np.int32),
            np.ones(1, np.int64),
            np.empty((_FIRST_ROOM, WORD_FACTS), np.int32),
            np.empty((_FIRST_ROOM, width), np.uint8),
        )

    def grow(self) -> None:
        rows, used, facts, costs = self.notes
        room, kept = _GROWTH * len(facts), used.item()
        self.notes = WordNotes(rows, used, *(regrown(old, kept, room) for old in (facts, costs)))


def regrown(matrix: NDArray[Any], kept: int, room: int) -> NDArray[Any]:
    """The first `kept` rows of a matrix, and more that take no memory until they are written."""
    grown = np.empty((room, matrix.shape[1]), matrix.dtype)
    grown[:kept] = matrix[:kept]
    return grown


def empty_scratch(_room: int) -> Scratch:
    word = word_scratch()
    return Scratch(word, np.zeros(MAX_LETTERS, np.int32), np.zeros_like(word.own))


@inline_kernel
def _shape_of_sign(kind: int, first_byte: int) -> int:
    if kind == kinds.PUNCT:
        ends = first_byte in (_FULL_STOP, _QUESTION_MARK, _EXCLAMATION_MARK, _COLON, _QUOTE)
        return STOP if ends else MARKS
    if kind == kinds.NUMBER or kind >= kinds.PHONE:
        return NUMERAL
    return TAG if kinds.URL <= kind <= kinds.HASHTAG else PICTURE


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
def _note_token(
    model: Model,
    known: Knowledge,
    data: U8,
    start: int,
    end: int,
    kind: int,
    code: int,
    scratch: Scratch,
    facts: I32,
    costs: U8,
) -> None:
    """Fill the facts of the token `data[start:end]`, and its costs if it is a word."""
    letters = scratch.letters
    if kinds.URL <= kind <= kinds.HASHTAG:
        end = start  # nothing is learned about a particular link or user
    length, shape = read_letters(known.unicode, data, start, end, letters)
    facts[LENGTH], facts[KIND] = length, kind
    facts[CODE] = hash_letters(letters, 0, length) >> 32 if end > start else kind
    facts[ENDING] = hash_letters(letters, max(length - 3, 0), length) >> 32
    if kind != kinds.WORD:
        facts[SHAPE] = _shape_of_sign(kind, data[start])
        facts[NAME_CLASS] = facts[RARITY] = facts[SPREAD] = 0
        facts[IN_ENGLISH] = facts[RIVAL] = HIGHEST_COST
        return
    facts[SHAPE] = shape
    prefetch(known.names, hash_letters(letters, 1, length - 1) & (len(known.names) - 1))
    own = scratch.word.own
    own[: len(costs)] = _IMPOSSIBLE  # only the labels of the word's script get a score
    if not _score_if_english(model, known.loans.english, code, length, own):
        add_word_scores(model, data, start, end, scratch.word, scratch.totals)
    _note_costs(own[: len(costs)], known, facts, costs)
    facts[NAME_CLASS] = name_class(known.names, letters, length)


@inline_kernel
def _ask_ahead(table: FeatureTable, code: int, earlier: int) -> None:
    """Start fetching a word's bucket in the identifier's lists, and an `earlier` one's entries."""
    prefetch(table.buckets, bucket_of(code, len(table.buckets) - 1))
    bucket = bucket_of(earlier, len(table.buckets) - 1)
    prefetch(table.entries, table.buckets[bucket])
    prefetch(table.entries, table.buckets[bucket + 1])


@inline_kernel
def _key(data: U8, tokens: Tokens, token: int) -> int:
    """What a token shares its notes by, or ABSENT."""
    kind, start = tokens.kinds[token] + 0, tokens.starts[token]
    if kinds.URL <= kind <= kinds.HASHTAG:
        return _BYTE_KEYS + int(kind)
    if tokens.words[token] != ABSENT:
        return _OWN_KEYS + int(tokens.words[token])
    return int(data[start] & 0x7F) if tokens.ends[token] == start + 1 else ABSENT


@inline_kernel
def _assign_rows(
    data: U8, tokens: Tokens, wanted: U8, notes: WordNotes, out: I32Matrix
) -> tuple[int, bool]:
    """Give each token its row. Return how many rows are new, and whether there were enough.

    The first column of `out` lists the tokens that have the new ones.
    """
    rows, used, facts, _ = notes
    passing, new, last = len(facts), 0, len(out) - 1
    for text in range(len(wanted)):
        for token in range(tokens.firsts[text], tokens.firsts[text + 1] if wanted[text] else 0):
            prefetch(rows, _OWN_KEYS + tokens.words[min(token + _AHEAD, last)])
            key, kind = _key(data, tokens, token), tokens.kinds[token] + 0
            found = rows[key] + 0 if key != ABSENT else 0
            row = found >> _KIND_BITS
            if row == 0 or found != row << _KIND_BITS | kind:
                if used[0] == passing:
                    return new, False
                if row or key == ABSENT:
                    row = passing = passing - 1
                else:
                    row, rows[key] = used[0], used[0] << _KIND_BITS | kind
                    used[0] += 1
                out[new, 0] = token
                new += 1
            out[token, ROW] = row
    return new, True


@kernel
def note_tokens(
    model: Model,
    known: Knowledge,
    data: U8,
    tokens: Tokens,
    wanted: U8,
    notes: WordNotes,
    scratch: Scratch,
    out: I32Matrix,
) -> bool:
    """Fill the wanted texts' facts up to `COSTS`. Return whether the notes had room."""
    facts, costs = notes.facts, notes.costs
    new, complete = _assign_rows(data, tokens, wanted, notes, out)
    code = following = 0  # the identifier's hashes of the word at hand and the next
    for at in range(-2, new if new else -2):
        later = out[min(at + 2, new - 1), 0]
        start, end = tokens.starts[later], tokens.ends[later]
        latest = spell(model.alphabet, data, start, end, scratch.word.letters)[2]
        _ask_ahead(model.words, latest, following)
        if at >= 0:
            token = out[at, 0]
            start, end, kind = tokens.starts[token], tokens.ends[token], tokens.kinds[token]
            own, own_costs = facts[out[token, ROW]], costs[out[token, ROW]]
            _note_token(model, known, data, start, end, kind, code, scratch, own, own_costs)
        code, following = following, latest
    for text in range(len(wanted) if complete else 0):
        for token in range(tokens.firsts[text], tokens.firsts[text + 1] if wanted[text] else 0):
            later = out[min(token + 2 * _AHEAD, len(out) - 1), ROW] * WORD_FACTS
            prefetch(facts, later)
            prefetch(facts, later + WORD_FACTS - 1)
            own, noted = out[token], facts[out[token, ROW]]
            for fact in range(WORD_FACTS):
                own[fact] = noted[fact]
    return complete
