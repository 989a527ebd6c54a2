"""Cuts hashtags into words: the cheapest path by word frequencies, word pairs and capitals."""

import re
from collections.abc import Sequence
from functools import cache
from itertools import compress
from typing import NamedTuple

import numpy as np

from plainly.engine.arrays import F32, I8, I32, I64, U8, F32Matrix, I32Matrix
from plainly.engine.kernel import inline_kernel, kernel
from plainly.engine.model_file import SHIPPED, open_model
from plainly.engine.ragged import offsets_of
from plainly.engine.texts import Texts, from_strings
from plainly.engine.word_table import ABSENT, WordTable, find_word, padded, table_of

KIND, VERSION = "hashtags", 1
LONGEST_TAG, LONGEST_WORD = 100, 24
#: Costs are negative logarithms, in this many steps for each factor of e.
STEPS = 8
#: Where each weight is. Those of short words take four places; those of cuts, one for each joint.
RARITY, KNOWN, SHORT = 0, 1, 2
UNKNOWN, PER_LETTER, SPELLING, NUMBER, PAIRED, AFFINITY, WHOLE, JOINTS = range(6, 14)
PLAIN, BEFORE_CAPITAL, AFTER_ACRONYM, AT_DIGIT, IN_CAPITALS, AFTER_CAPITAL, IN_CAMEL, IN_NUMBER = (
    range(8)
)
WEIGHTS = JOINTS + 8
_BEAM = 6  # a pair of words seldom makes up for more
_SURE_COST, _SURE_LENGTH = 11 * STEPS, 3
_SHAPES = re.compile(r"A+(?=Aa)|A*a+|A+|0+")
#: Of a word so far: its last letters, their cost, and how many are digits.
_Spelt = tuple[int, int, int]


class Stored(NamedTuple):
    spellings: U8  # the empty word is first
    sizes: U8
    costs: U8
    pair_counts: I32  # per word: how many words it is paired with
    pair_steps: I32  # from each of those, in order, to the next
    affinities: I8
    letters: U8  # the cost of a letter after two others, each of them in five bits
    weights: F32


class HashtagModel(NamedTuple):
    words: WordTable
    costs: U8
    pair_firsts: I64
    seconds: I32
    affinities: I8
    letters: U8
    weights: F32


class _Paths(NamedTuple):
    """For each word of a tag, by its end and its length."""

    costs: F32Matrix  # of the best path that ends with it
    words: I32Matrix
    before: I32Matrix  # the length of the word before it on that path


def unpack(stored: Stored) -> HashtagModel:
    firsts, sums = offsets_of(stored.pair_counts), offsets_of(stored.pair_steps)
    seconds = (sums[1:] - np.repeat(sums[firsts[:-1]], stored.pair_counts)).astype(np.int32)
    words = table_of(Texts(stored.spellings, offsets_of(stored.sizes)))
    return HashtagModel(words, stored.costs, firsts, seconds, *stored[-3:])


@cache
def shipped_segmenter() -> HashtagModel:
    return unpack(open_model(SHIPPED / "hashtags.plainly", KIND, VERSION).tables(Stored))


def split_hashtags(tags: list[str], are_english: Sequence[bool], model: HashtagModel) -> list[str]:
    """Each tag, given without its `#`, with spaces between its words.

    In other languages a run of letters is cut only if it is made of common English words.
    """
    runs = "_".join(tags).split("_")
    plain = [run for run in runs if run.isascii() and run.isalnum() and len(run) <= LONGEST_TAG]
    written = from_strings(plain)
    lowered = padded(from_strings(list(map(str.lower, plain))))
    out = Texts(np.empty(2 * len(lowered.data), np.uint8), np.empty(len(plain) + 1, np.int64))
    shape = LONGEST_TAG + 1, LONGEST_WORD + 1
    paths = _Paths(
        np.empty(shape, np.float32), np.empty(shape, np.int32), np.empty(shape, np.int32)
    )
    is_sure = np.empty(len(plain), np.uint8)
    _segment(model, written, lowered, paths, out, is_sure)
    cut = dict(zip(plain, out.to_list(), strict=True))
    sure = dict(compress(zip(plain, map(cut.__getitem__, plain), strict=True), is_sure.tolist()))
    return [
        own.get(tag) or " ".join([own.get(run) or _at_marks(run) for run in tag.split("_") if run])
        for tag, own in zip(tags, (cut if it else sure for it in are_english), strict=True)
    ]


def _at_marks(run: str) -> str:
    shapes = "".join(["A" if c.isupper() else "0" if c.isdigit() else "a" for c in run])
    return " ".join([run[found.start() : found.end()] for found in _SHAPES.finditer(shapes)])


@inline_kernel
def _joint(data: U8, at: int, end: int, is_camel: bool) -> int:
    left, right = data[at - 1], data[at]
    if left <= 0x39 or right <= 0x39:
        return IN_NUMBER if left <= 0x39 and right <= 0x39 else AT_DIGIT
    if right >= 0x61:
        return AFTER_CAPITAL if left < 0x61 else IN_CAMEL if is_camel else PLAIN
    if left >= 0x61:
        return BEFORE_CAPITAL
    return AFTER_ACRONYM if at + 1 < end and data[at + 1] >= 0x61 else IN_CAPITALS


@inline_kernel
def _known_cost(model: HashtagModel, size: int, word: int) -> float:
    weights = model.weights
    short = weights[SHORT + size - 1] if size <= 4 else 0.0
    return float(weights[KNOWN] + short + weights[RARITY] * model.costs[word] / STEPS)


@inline_kernel
def _spell_on(model: HashtagModel, spelt: _Spelt, byte: int) -> _Spelt:
    context, cost, digits = spelt
    context = (context << 5 | (27 if byte <= 0x39 else byte & 31)) & 0x7FFF
    return context, cost + model.letters[context], digits + (byte <= 0x39)


@inline_kernel
def _unknown_cost(model: HashtagModel, size: int, spelt: _Spelt) -> float:
    weights, (context, cost, digits) = model.weights, spelt
    if digits == size:
        return float(weights[NUMBER])
    cost += model.letters[context << 5 & 0x7FFF]
    return float(weights[UNKNOWN] + (weights[PER_LETTER] * size + weights[SPELLING] * cost / STEPS))


@inline_kernel
def _pair_cost(model: HashtagModel, first: int, second: int) -> float:
    if first == ABSENT or second == ABSENT:
        return 0.0
    low, high = model.pair_firsts[first], model.pair_firsts[first + 1]
    while low < high:
        middle = (low + high) >> 1
        if model.seconds[middle] == second:
            affinity = model.affinities[middle] / STEPS
            return float(model.weights[PAIRED] + model.weights[AFFINITY] * affinity)
        low, high = (middle + 1, high) if model.seconds[middle] < second else (low, middle)
    return 0.0


@kernel
def _find_paths(
    model: HashtagModel, tag: U8, lowered: U8, first: int, size: int, paths: _Paths
) -> None:
    is_camel = False
    for at in range(first + 1, first + size):
        is_camel |= 0x41 <= tag[at] <= 0x5A
    for start in range(size):
        cheapest, before, joint = 0.0, 0, 0.0
        if start:
            joint = model.weights[JOINTS + _joint(tag, first + start, first + size, is_camel)]
            cheapest = np.inf
            for length in range(1, min(start, LONGEST_WORD) + 1):
                if paths.costs[start, length] < cheapest:
                    cheapest, before = paths.costs[start, length], length
        spelt = 0, 0, 0
        for end in range(start + 1, min(size, start + LONGEST_WORD) + 1):
            spelt = _spell_on(model, spelt, lowered[first + end - 1] + 0)
            word = find_word(model.words, lowered, first + start, first + end)
            best, best_before = cheapest, before
            for length in range(1, min(start, LONGEST_WORD) + 1 if word != ABSENT else 0):
                cost = paths.costs[start, length]
                if cost > cheapest + _BEAM:
                    continue
                cost += _pair_cost(model, paths.words[start, length], word)
                if cost < best:
                    best, best_before = cost, length
            if word == ABSENT:
                best += joint + _unknown_cost(model, end - start, spelt)
            else:
                best += joint + _known_cost(model, end - start, word)
            paths.costs[end, end - start] = best + model.weights[WHOLE] * (end - start == size)
            paths.words[end, end - start], paths.before[end, end - start] = word, best_before


@kernel
def _segment(
    model: HashtagModel, tags: Texts, lowered: Texts, paths: _Paths, out: Texts, is_sure: U8
) -> None:
    at = out.offsets[0] = 0
    for tag in range(len(is_sure)):
        first, size = tags.offsets[tag], tags.offsets[tag + 1] - tags.offsets[tag]
        _find_paths(model, tags.data, lowered.data, first, size, paths)
        last = 1
        for length in range(2, min(size, LONGEST_WORD) + 1):
            if paths.costs[size, length] < paths.costs[size, last]:
                last = length
        end, length, is_sure[tag] = size, last, True
        at += size - 1
        while end:
            word = paths.words[end, length]
            if word == ABSENT or length < _SURE_LENGTH or model.costs[word] > _SURE_COST:
                is_sure[tag] = False
            end, length, at = end - length, paths.before[end, length], at + 1
        out.offsets[tag + 1] = place = at
        end, length = size, last
        while end:
            for step in range(1, length + 1):
                out.data[place - step] = tags.data[first + end - step]
            end, length, place = end - length, paths.before[end, length], place - length - 1
            if end:
                out.data[place] = 0x20
