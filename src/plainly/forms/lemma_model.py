"""A language's lemma model, and the kernels that choose and spell a lemma in context.

An entry is a frequent word, or the ending of a rare one. It lists candidates: rules that turn the
word into a lemma. A linear model over the word and its neighbours chooses among them.
"""

from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from plainly.engine.arrays import I8, I32, I64, U8, U16, I32Matrix
from plainly.engine.kernel import inline_kernel, kernel
from plainly.engine.lexemes import EMPTY
from plainly.engine.machine import mix, prefetch
from plainly.engine.model_file import open_model
from plainly.engine.ragged import offsets_of
from plainly.engine.spans import copy_word
from plainly.engine.texts import Texts, from_strings
from plainly.engine.unicode import UPPER
from plainly.engine.word_shape import word_shape
from plainly.engine.word_table import ABSENT, WordTable, find_word, hash_bytes, table_of

KIND, VERSION = "lemmas", 1
LONGEST_ENDING = 10  # bytes
#: The rule that leaves a word as it is written.
AS_WRITTEN = 0
LOWER_CASE, CAPITALIZED, ALL_CAPITALS, OPENING = range(4)
#: Word classes. A sentence starts after a STOP.
TAGS = "STOP ADJ ADP ADV AUX CCONJ DET INTJ NOUN NUM PART PRON PROPN PUNCT SCONJ SYM VERB X"
STOP_TAG, _OTHER_TAG = 0, len(TAGS.split()) - 1
STOPS = ("", ".", "!", "?", "...", "…", ":", '"', "“", "«", "„")
#: A source's bits from here up hold the candidate's word class; its lowest, whether it is the word.
CLASS_SHIFT = 14
_SOURCE_FEATURES, _RULE_FEATURES = 5, 23
#: Below those is the treebank's evidence or, from FIRST_GRADE on, how well frequencies support it.
EVIDENCE_SHIFT, FIRST_GRADE, _EVIDENCE = 9, 22, 31
_CONTEXT_ITEMS = 28
FEATURES = _CONTEXT_ITEMS + 2  # two for the grade


class Rules(NamedTuple):
    """A rule cuts bytes from both ends of a word, and adds affixes `2 * rule` and the next."""

    front_cuts: U8
    back_cuts: U8
    affixes: Texts
    keys: I32  # the same for rules that do the same to the ending


class StoredLemmas(NamedTuple):
    """Sizes in place of offsets, and words in order, since that compresses well."""

    spellings: U8  # the words, then the endings; each list starts with the empty string
    sizes: U8
    words: int
    tags: U8
    counts: U8  # per entry: its candidates
    candidates: I32  # their rules
    sources: U16  # what speaks for each
    rules: Rules
    weights: I8  # a power of two long
    is_complete: int  # whether the words include all that the dictionary could add


class LemmaLexicon(NamedTuple):
    words: WordTable
    endings: WordTable
    tags: U8


class Choices(NamedTuple):
    """The candidates of entry `i` are those from `firsts[i]` up to `firsts[i + 1]`."""

    firsts: I64
    rules: I32
    sources: U16
    keys: I32
    weights: I8


class LemmaModel(NamedTuple):
    lexicon: LemmaLexicon
    choices: Choices
    rules: Rules
    is_complete: bool


class Facts(NamedTuple):
    """Per distinct word."""

    entries: I32
    hashes: I64  # the upper half holds the word's last four bytes
    tags: U8
    shapes: U8
    answers: U8  # 0, or the kind of answer that the dictionary gave


class Spellings(NamedTuple):
    written: Texts
    folded: Texts
    found: Texts  # by the dictionary


def empty_facts(size: int) -> Facts:
    return Facts(np.empty(size, np.int32), np.empty(size, np.int64), *np.zeros((3, size), np.uint8))


def unpack(stored: StoredLemmas) -> LemmaModel:
    entries = Texts(stored.spellings, offsets_of(stored.sizes))
    words, endings = entries.rows(0, stored.words), entries.rows(stored.words, entries.size)
    firsts, keys = offsets_of(stored.counts), stored.rules.keys[stored.candidates]
    return LemmaModel(
        LemmaLexicon(table_of(words), table_of(endings), stored.tags),
        Choices(firsts, stored.candidates, stored.sources, keys, stored.weights),
        stored.rules,
        bool(stored.is_complete),
    )


@cache
def no_model() -> LemmaModel:
    """For other languages. Its entries have no candidates, so the dictionary alone decides."""
    spellings, none = from_strings([*STOPS, ""]), np.empty(0, np.uint8)
    stored = StoredLemmas(
        spellings.data,
        np.diff(spellings.offsets).astype(np.uint8),
        len(STOPS),
        np.array([STOP_TAG] * len(STOPS) + [_OTHER_TAG], np.uint8),
        np.zeros(spellings.size, np.uint8),
        none.astype(np.int32),
        none.astype(np.uint16),
        Rules(none, none, from_strings([]), none.astype(np.int32)),
        np.zeros(1, np.int8),
        0,
    )
    return unpack(stored)


def load_lemma_model(path: Path) -> LemmaModel:
    file = open_model(path, KIND, VERSION)
    stored = file.tables(StoredLemmas)
    file.require(
        stored.sizes.sum() == len(stored.spellings)
        and stored.counts.sum() == len(stored.candidates) == len(stored.sources)
        and len(stored.sizes) == len(stored.tags) == len(stored.counts) > stored.words > 0
        and stored.counts.min() > 0
        and stored.rules.affixes.size == 2 * len(stored.rules.keys),
        "its tables do not fit each other",
    )
    return unpack(stored)


@inline_kernel
def _shape(classes: U8, data: U8, start: int, end: int) -> int:
    shape = word_shape(classes, data, start, end)
    if shape.first != UPPER:
        return LOWER_CASE
    return CAPITALIZED if shape.lower or shape.length == 1 else ALL_CAPITALS


@kernel
def describe_words(
    model: LemmaModel,
    classes: U8,
    written: Texts,
    folded: Texts,
    first: int,
    stop: int,
    facts: Facts,
    counts: U8,
) -> None:
    """Fill all facts but the answers, and count the candidates of each word's entry."""
    lexicon = model.lexicon
    for word in range(first, stop):
        start, end = folded.offsets[word], folded.offsets[word + 1]
        tail = 0
        for at in range(max(start, end - 4), end):
            tail = tail << 8 | folded.data[at]
        code = hash_bytes(folded.data, start, end, 0)
        facts.hashes[word] = tail << 32 | code & 0xFFFFFFFF
        prefetch(lexicon.words.slots, code & (len(lexicon.words.slots) - 1))
    for word in range(first, stop):
        entry = find_word(
            lexicon.words, folded.data, folded.offsets[word], folded.offsets[word + 1]
        )
        start, end = written.offsets[word], written.offsets[word + 1]
        facts.shapes[word] = _shape(classes, written.data, start, end)
        start = min(max(start + 2, end - LONGEST_ENDING), end)
        while entry == ABSENT:
            ending = find_word(lexicon.endings, written.data, start, end)
            entry = ABSENT if ending == ABSENT else lexicon.words.used[0] + ending
            start += 1
        facts.entries[word] = entry
    for word in range(first, stop):
        entry = facts.entries[word]
        facts.tags[word] = lexicon.tags[entry]
        counts[word] = model.choices.firsts[entry + 1] - model.choices.firsts[entry]
        prefetch(model.choices.rules, model.choices.firsts[entry])


@kernel
def _append(strings: Texts, row: int, front: int, back: int, out: U8, at: int) -> int:
    start, end = strings.offsets[row] + front, strings.offsets[row + 1] - back
    return copy_word(strings.data, start, max(start, end), out, at)


@kernel
def spell_candidates(
    model: LemmaModel, facts: Facts, words: Spellings, first: int, stop: int, rows: I64, out: Texts
) -> None:
    """Write the lemmas of each word to `out`, from its place in `rows` on.

    Where the entry has no candidates and the dictionary no answer, the word stays as it is.
    """
    rules, at = model.rules, out.offsets[rows[first]]
    for word in range(first, stop):
        entry = facts.entries[word]
        base = words.folded if entry < model.lexicon.words.used[0] else words.written
        for row in range(rows[word], rows[word + 1]):
            candidate = model.choices.firsts[entry] + row - rows[word]
            is_listed = candidate < model.choices.firsts[entry + 1]
            rule = model.choices.rules[candidate] if is_listed else AS_WRITTEN
            if rule == AS_WRITTEN:
                is_found = not is_listed and facts.answers[word] > 0
                at = _append(words.found if is_found else words.written, word, 0, 0, out.data, at)
            else:
                at = _append(rules.affixes, 2 * rule, 0, 0, out.data, at)
                at = _append(
                    base, word, rules.front_cuts[rule], rules.back_cuts[rule], out.data, at
                )
                at = _append(rules.affixes, 2 * rule + 1, 0, 0, out.data, at)
            out.offsets[row + 1] = at


@inline_kernel
def _describe(facts: Facts, ids: I32, first: int, stop: int, at: int, out: I64) -> None:
    """The context of the word at `at`. Its items pair with a source, a rule, then a class."""
    before = ids[at - 1] if at > first else EMPTY
    earlier = ids[at - 2] if at > first + 1 else EMPTY
    after = ids[at + 1] if at + 1 < stop else EMPTY
    word, left, right = facts.hashes[ids[at]], facts.hashes[before], facts.hashes[after]
    tag, left_tag, right_tag = (
        facts.tags[ids[at]] + 0,
        facts.tags[before] + 0,
        facts.tags[after] + 0,
    )
    shape = facts.shapes[ids[at]] + 0
    if shape == CAPITALIZED and left_tag == STOP_TAG:
        shape = OPENING
    ending, tags = word >> 32 & 0xFFFF, left_tag << 8 | right_tag
    shapes = shape << 8 | facts.shapes[before] << 4 | facts.shapes[after]
    # fmt: off
    values = (
        0, shape << 8 | tag, ending, tag << 8 | left_tag, shapes,
        0, shapes, ending, word >> 32, word, word + shape, word + left_tag, word + right_tag,
        word + 3 * left, word + 3 * right, left, right, facts.hashes[earlier], tags,
        left >> 32 & 0xFFFF, right >> 32 & 0xFFFF, ending << 8 | left_tag, left + ending,
        left, right, left_tag, right_tag, left_tag << 8 | facts.tags[earlier],
    )
    # fmt: on
    for feature in range(_CONTEXT_ITEMS):
        out[feature] = mix(feature << 56, values[feature])


@kernel
def _choose(
    model: Choices,
    facts: Facts,
    ids: I32,
    firsts: I32,
    places: I32,
    context: I64,
    rows: I32,
    record: I32Matrix,
) -> None:
    mask, text, recorded, last = len(model.weights) - 1, 0, 0, len(places) - 1
    for place, at in enumerate(places):
        later = places[min(place + 4, last)]
        next_entry = facts.entries[ids[places[min(place + 2, last)]]]
        prefetch(facts.entries, ids[later])
        for near in range(max(later - 2, 0), min(later + 2, len(ids))):
            prefetch(facts.hashes, ids[near])
            prefetch(facts.tags, ids[near])
        prefetch(model.sources, model.firsts[next_entry])
        prefetch(model.keys, model.firsts[next_entry])
        while firsts[text + 1] <= at:
            text += 1
        entry, answer = facts.entries[ids[at]], facts.answers[ids[at]] + 0
        first, stop = model.firsts[entry], model.firsts[entry + 1]
        _describe(facts, ids, firsts[text], firsts[text + 1], at, context)
        best = -1 << 40
        for candidate in range(first, stop + (answer > 0)):
            source = key = word_class = -answer
            if candidate < stop:
                source, key = model.sources[candidate] | answer << 16, model.keys[candidate] + 0
                word_class = source & (3 << CLASS_SHIFT | 1)
            score, grade = 0, source >> EVIDENCE_SHIFT & _EVIDENCE
            if candidate < stop and grade >= FIRST_GRADE:
                source -= grade << EVIDENCE_SHIFT
                for feature in range(FEATURES - _CONTEXT_ITEMS):
                    slot = mix(context[feature], ~(grade << 16 | word_class)) & mask
                    score += model.weights[slot]
                    if len(record):
                        record[recorded, _CONTEXT_ITEMS + feature] = slot
            for feature in range(_CONTEXT_ITEMS):
                trait = key if feature < _RULE_FEATURES else word_class
                slot = mix(context[feature], source if feature < _SOURCE_FEATURES else trait) & mask
                score += model.weights[slot]
                if len(record):
                    record[recorded, feature] = slot
            recorded += 1
            best = max(best, (score << 8) + 255 - (candidate - first))  # a tie goes to the first
        rows[at] += 255 - (best & 255)


def choose(
    model: Choices,
    facts: Facts,
    ids: I32,
    firsts: I32,
    places: I32,
    rows: I32,
    record: I32Matrix | None = None,
) -> None:
    """For the words at `places`, move `rows` on from their first candidate to their best.

    For training, `record` takes the slots of the weights of every candidate. Where a
    candidate lacks a feature, it keeps what it held.
    """
    record = np.empty((0, FEATURES), np.int32) if record is None else record
    _choose(model, facts, ids, firsts, places, np.empty(FEATURES, np.int64), rows, record)
