"""A language's lemma model, and the kernels that choose and spell a lemma in context.

An entry is a frequent word, or the ending of a rare one. It lists candidates: rules that turn the
word into a lemma. A linear model over the word and its neighbours chooses among them.
"""

from pathlib import Path
from typing import NamedTuple

import numpy as np

from plainly.engine.arrays import I8, I32, I64, U8, U16, I32Matrix
from plainly.engine.kernel import inline_kernel, kernel
from plainly.engine.machine import mix
from plainly.engine.model_file import open_model
from plainly.engine.texts import Texts
from plainly.engine.unicode import copy_bytes
from plainly.engine.words import ABSENT, WordTable, find_word, hash_bytes
from plainly.forms.vocabulary import NO_WORD, table_from
from plainly.forms.words import offsets_of

KIND, VERSION = "lemmas", 1
LONGEST_ENDING = 10  # bytes
#: The rule that leaves a word as it is written.
AS_WRITTEN = 0
#: In place of a rule: take the lemma that was found for the word alone; the token's own form;
#: nothing.
FOUND, OWN_FORM, SILENT = -1, -2, -3
LOWER_CASE, CAPITALIZED, ALL_CAPITALS, OPENING = range(4)
#: The tag of a mark after which a sentence starts.
STOP_TAG = 0
#: A source's bits from here up hold the candidate's word class; its lowest, whether it is the word.
CLASS_SHIFT = 14
_SOURCE_FEATURES, _RULE_FEATURES = 5, 23
FEATURES = 28


class Rules(NamedTuple):
    """A rule cuts bytes from both ends of a word, and adds affixes `2 * rule` and the next."""

    front_cuts: U8
    back_cuts: U8
    affixes: Texts
    keys: I32  # the same for rules that do the same to the ending


class Stored(NamedTuple):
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


class Lexicon(NamedTuple):
    words: WordTable
    endings: WordTable
    tags: U8


class Candidates(NamedTuple):
    firsts: I64
    rules: I32
    sources: U16
    keys: I32
    weights: I8


class LemmaModel(NamedTuple):
    lexicon: Lexicon
    candidates: Candidates
    rules: Rules
    is_complete: bool


class Facts(NamedTuple):
    """Per distinct word."""

    entries: I32
    hashes: I64
    tags: U8
    shapes: U8
    answers: U8  # 0, or the kind of answer that the dictionary gave
    bases: Texts  # what the rules apply to
    written: Texts
    is_open: U8  # whether there is a choice
    found: Texts  # the only lemma; where there is a choice, the dictionary's


def unpack(stored: Stored) -> LemmaModel:
    entries = Texts(stored.spellings, offsets_of(stored.sizes))
    words, endings = entries.rows(0, stored.words), entries.rows(stored.words, entries.size)
    firsts, keys = offsets_of(stored.counts), stored.rules.keys[stored.candidates]
    return LemmaModel(
        Lexicon(table_from(words), table_from(endings), stored.tags),
        Candidates(firsts, stored.candidates, stored.sources, keys, stored.weights),
        stored.rules,
        bool(stored.is_complete),
    )


def load_lemma_model(path: Path) -> LemmaModel:
    file = open_model(path, KIND, VERSION)
    stored = file.tables(Stored)
    file.require(
        stored.sizes.sum() == len(stored.spellings)
        and stored.counts.sum() == len(stored.candidates) == len(stored.sources)
        and len(stored.sizes) == len(stored.tags) == len(stored.counts) > stored.words > 0
        and stored.counts.min() > 0
        and stored.rules.affixes.size == 2 * len(stored.rules.keys),
        "its tables do not fit each other",
    )
    return unpack(stored)


@kernel
def find_entries(
    lexicon: Lexicon, folded: Texts, written: Texts, entries: I32, hashes: I64
) -> None:
    """A hash holds the word's last four bytes in its upper half."""
    for word in range(len(entries)):
        start, end = folded.offsets[word], folded.offsets[word + 1]
        tail = 0
        for at in range(max(start, end - 4), end):
            tail = tail << 8 | folded.data[at]
        hashes[word] = tail << 32 | hash_bytes(folded.data, start, end, 0) & 0xFFFFFFFF
        entry = find_word(lexicon.words, folded.data, start, end)
        end = written.offsets[word + 1]
        start = min(max(written.offsets[word] + 2, end - LONGEST_ENDING), end)
        while entry == ABSENT:
            ending = find_word(lexicon.endings, written.data, start, end)
            entry = ABSENT if ending == ABSENT else lexicon.words.used[0] + ending
            start += 1
        entries[word] = entry


@inline_kernel
def _describe(facts: Facts, ids: I32, first: int, stop: int, at: int, out: I64) -> None:
    """The context of the word at `at`. Its items pair with a source, a rule, then a class."""
    before = ids[at - 1] if at > first else NO_WORD
    earlier = ids[at - 2] if at > first + 1 else NO_WORD
    after = ids[at + 1] if at + 1 < stop else NO_WORD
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
    for feature in range(FEATURES):
        out[feature] = mix(feature << 56, values[feature])


@kernel
def choose_rules(
    model: Candidates,
    facts: Facts,
    ids: I32,
    firsts: I32,
    context: I64,
    chosen: I32,
    record: I32Matrix,
) -> int:
    """Choose a rule for each word.

    For training, `record` takes a row per candidate: its weights' slots, its place and its rule.
    """
    mask, rows = len(model.weights) - 1, 0
    for text in range(len(firsts) - 1):
        for at in range(firsts[text], firsts[text + 1]):
            chosen[at] = OWN_FORM if ids[at] == NO_WORD else FOUND
            if not facts.is_open[ids[at]]:
                continue
            entry, answer = facts.entries[ids[at]], facts.answers[ids[at]] + 0
            first, stop = model.firsts[entry], model.firsts[entry + 1]
            _describe(facts, ids, firsts[text], firsts[text + 1], at, context)
            best = -1 << 30
            for candidate in range(first, stop + (answer > 0)):
                rule, source, key = FOUND, -answer, -answer
                if candidate < stop:
                    rule, key = model.rules[candidate] + 0, model.keys[candidate] + 0
                    source = model.sources[candidate] | answer << 16
                score, word_class = 0, source & (3 << CLASS_SHIFT | 1) if source > 0 else source
                for feature in range(FEATURES):
                    trait = key if feature < _RULE_FEATURES else word_class
                    slot = mix(context[feature], source if feature < _SOURCE_FEATURES else trait)
                    score += model.weights[slot & mask]
                    if rows < len(record):
                        record[rows, feature] = slot & mask
                if rows < len(record):
                    record[rows, FEATURES], record[rows, FEATURES + 1] = at, rule
                rows += 1
                if score > best:
                    best, chosen[at] = score, rule
    return rows


@inline_kernel
def _append(strings: Texts, row: int, front: int, back: int, out: U8, at: int) -> int:
    start, end = strings.offsets[row] + front, strings.offsets[row + 1] - back
    if at + end - start <= len(out):
        copy_bytes(strings.data, start, end, out, at)
    return int(at + end - start)


@kernel
def spell_lemmas(
    rules: Rules, facts: Facts, ids: I32, chosen: I32, firsts: I64, forms: Texts, out: Texts
) -> int:
    """Write each token's lemmas, those from `firsts[token]` on. Returns the bytes needed."""
    at = out.offsets[0] = 0
    for token in range(len(firsts) - 1):
        for word in range(firsts[token], firsts[token + 1]):
            row, rule = ids[word], chosen[word]
            if rule == SILENT:
                continue
            if word > firsts[token]:
                if at < len(out.data):
                    out.data[at] = 0x20
                at += 1
            if rule == OWN_FORM:
                at = _append(forms, token, 0, 0, out.data, at)
            elif rule == FOUND:
                at = _append(facts.found, row, 0, 0, out.data, at)
            elif rule == AS_WRITTEN:
                at = _append(facts.written, row, 0, 0, out.data, at)
            else:
                front, back = rules.front_cuts[rule] + 0, rules.back_cuts[rule] + 0
                at = _append(rules.affixes, 2 * rule, 0, 0, out.data, at)
                at = _append(facts.bases, row, front, back, out.data, at)
                at = _append(rules.affixes, 2 * rule + 1, 0, 0, out.data, at)
        out.offsets[token + 1] = at
    return at


NO_RECORD = np.empty((0, FEATURES + 2), np.int32)
