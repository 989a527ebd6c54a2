"""What normalizers and pre-tokenizers know about characters: their kinds and their rewrites."""

from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

import numpy as np

from plainly.engine.arrays import I32, U8, I32Matrix
from plainly.engine.model_file import SHIPPED, open_model
from plainly.engine.unicode import CODE_POINTS

KIND, VERSION, FILE_NAME = "subword characters", 2, "subword_characters.plainly"

# Kinds. Characters of one kind run together into a word, but for ALONE, which is a word itself.
OTHER, LETTER, NUMBER, ALONE, SPACE = range(5)
EXTEND, PREPEND, CONTROL = range(5, 8)  # for the bounds of graphemes
PADDED = 1 << 30  # marks a rewrite that stands between two spaces
STOP = -1  # ends a list of code points


class CharacterSets(NamedTuple):
    """Sets, as rows of (first, past the last); then changes, as rows of (old, new…, STOP…)."""

    letters: I32Matrix
    numbers: I32Matrix
    spaces: I32Matrix
    punctuation: I32Matrix
    chinese: I32Matrix
    controls: I32Matrix
    digits: I32Matrix  # the numbers of a later Unicode, as the Digits pre-tokenizer has them
    word_characters: I32Matrix
    extenders: I32Matrix
    prependers: I32Matrix
    grapheme_controls: I32Matrix
    unaccented: I32Matrix
    lowered: I32Matrix


@dataclass(frozen=True)
class BertCleaning:
    """The settings of BERT's normalizer."""

    drop_controls: bool = False
    part_chinese: bool = False
    strip_accents: bool = False
    lowercase: bool = False


class Rewrites(NamedTuple):
    """A character becomes `points[starts[character]:]` up to a STOP, or stays if that is 0."""

    starts: I32
    points: I32


@cache
def _characters() -> CharacterSets:
    return open_model(SHIPPED / FILE_NAME, KIND, VERSION).tables(CharacterSets)


def _paint(table: U8 | I32, ranges: I32Matrix, value: int) -> None:
    for start, end in ranges.tolist():
        table[start:end] = value


@cache
def kinds_table(**kind_of_set: int) -> U8:
    """Per code point: the kind of the last of these `CharacterSets` to hold it, or OTHER."""
    kinds = np.zeros(CODE_POINTS, np.uint8)
    for name, kind in kind_of_set.items():
        _paint(kinds, getattr(_characters(), name), kind)
    return kinds


@cache
def rewrites_of(cleaning: BertCleaning) -> Rewrites:
    characters = _characters()
    unaccented = _changes(characters.unaccented) if cleaning.strip_accents else {}
    lowered = _changes(characters.lowered) if cleaning.lowercase else {}
    starts, points = np.zeros(CODE_POINTS, np.int32), [STOP, STOP, ord(" "), STOP]
    for old in unaccented | lowered:
        starts[old] = len(points)
        for bare in unaccented.get(old, [old]):
            points += lowered.get(bare, [bare])
        points.append(STOP)
    if cleaning.drop_controls:
        _paint(starts, characters.spaces, 2)  # the list of one space
        _paint(starts, characters.controls, 1)  # an empty list
    for start, end in characters.chinese.tolist() if cleaning.part_chinese else ():
        starts[start:end] |= PADDED
    return Rewrites(starts, np.array(points, np.int32))


def rewrite_of(old: str, new: str) -> Rewrites:
    """Of one character."""
    starts = np.zeros(CODE_POINTS, np.int32)
    starts[ord(old)] = 1
    return Rewrites(starts, np.array([STOP, *map(ord, new), STOP], np.int32))


def _changes(rows: I32Matrix) -> dict[int, list[int]]:
    return {old: [point for point in new if point != STOP] for old, *new in rows.tolist()}
