"""What the splitters know about characters: their kinds, and how BERT rewrites them."""

from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

import numpy as np

from plainly.engine.arrays import I32, U8, I32Matrix
from plainly.engine.model_file import SHIPPED, open_model
from plainly.engine.unicode import CODE_POINTS

KIND, VERSION, FILE_NAME = "subword characters", 1, "subword_characters.plainly"

# Kinds. Characters of one kind run together into a word, but for ALONE, which is a word itself.
LETTER, NUMBER, OTHER, ALONE, SPACE = range(5)
STOP = -1  # ends a list of code points


class Characters(NamedTuple):
    """Sets, as rows of (first, past the last); then changes, as rows of (old, new…, STOP…)."""

    letters: I32Matrix
    numbers: I32Matrix
    spaces: I32Matrix
    punctuation: I32Matrix
    chinese: I32Matrix
    controls: I32Matrix
    unaccented: I32Matrix
    lowered: I32Matrix


@dataclass(frozen=True)
class Cleaning:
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
def _characters() -> Characters:
    return open_model(SHIPPED / FILE_NAME, KIND, VERSION).tables(Characters)


def _paint(table: U8 | I32, ranges: I32Matrix, value: int) -> None:
    for start, end in ranges.tolist():
        table[start:end] = value


@cache
def kinds_table(*, by_category: bool, part_punctuation: bool, part_chinese: bool) -> U8:
    """The kind of each code point."""
    characters = _characters()
    kinds = np.full(CODE_POINTS, OTHER if by_category else LETTER, np.uint8)
    for wanted, ranges, kind in (
        (by_category, characters.letters, LETTER),
        (by_category, characters.numbers, NUMBER),
        (part_punctuation, characters.punctuation, ALONE),
        (part_chinese, characters.chinese, ALONE),
        (True, characters.spaces, SPACE),
    ):
        if wanted:
            _paint(kinds, ranges, kind)
    return kinds


@cache
def rewrites_of(cleaning: Cleaning) -> Rewrites:
    characters = _characters()
    unaccented = _changes(characters.unaccented) if cleaning.strip_accents else {}
    lowered = _changes(characters.lowered) if cleaning.lowercase else {}
    starts, points = np.zeros(CODE_POINTS, np.int32), [STOP, STOP]
    for old in unaccented | lowered:
        starts[old] = len(points)
        for bare in unaccented.get(old, [old]):
            points += lowered.get(bare, [bare])
        points.append(STOP)
    if cleaning.drop_controls:
        _paint(starts, characters.controls, 1)  # an empty list
    return Rewrites(starts, np.array(points, np.int32))


def _changes(rows: I32Matrix) -> dict[int, list[int]]:
    return {old: [point for point in new if point != STOP] for old, *new in rows.tolist()}
