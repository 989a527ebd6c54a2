"""A word segmenter's tables, and its file."""

from dataclasses import dataclass
from functools import cache
from os import PathLike
from typing import NamedTuple

import numpy as np

from plainly.engine.arrays import I8, I32, U8, U16, I8Matrix
from plainly.engine.model_file import SHIPPED, open_model
from plainly.engine.unicode import script_codes
from plainly.traits import languages_with

KIND, VERSION = "segmenter", 1
#: Japanese comes before Chinese: it takes the Han characters of a text that has kana.
SHIPPED_LANGUAGES = languages_with("segmented")

LETTERS = 0x10000  # rarer characters share the last letter
TYPES = 24
LONGEST_WORD = 31
#: A letter's place in its word.
FIRST, MIDDLE, LAST, ALONE = range(4)
PLACES = 4
#: A row of weights scores the places of four letters, from the one before its n-gram.
ROW = 4 * PLACES
LONGEST_GRAM = 3
EMPTY_ROW = TYPES**3
#: How a segmenter serves a script. It takes a SHARED one only beside enough of its OWN.
FOREIGN, SHARED, OWN = range(3)


class SegmenterTables(NamedTuple):
    letters: U16  # per code point: the form that variants of a character share
    types: U8  # per letter: its group of letters that behave alike
    checks: U16  # a hashed trie of words and n-grams; 0 is a free slot
    word_weights: I8  # per slot
    rows: I32  # per slot: its row of `weights`
    weights: I8Matrix  # first the rows of each three types, then EMPTY_ROW
    length_weights: I8Matrix  # [type of the first letter, length - 1], for any word


@dataclass(frozen=True, eq=False)
class Segmenter:
    language: str
    serves: U8  # per script: FOREIGN, SHARED or OWN
    tables: SegmenterTables


def load_segmenter(path: str | PathLike[str]) -> Segmenter:
    file = open_model(path, KIND, VERSION)
    tables = file.tables(SegmenterTables)
    file.require(len(tables.letters) == len(tables.types) == LETTERS, "letters are missing")
    file.require(tables.types.max() < TYPES, "a letter has no type")
    file.require(not tables.checks.all(), "its dictionary has no free slot")
    file.require(
        len(tables.checks) == len(tables.word_weights) == len(tables.rows)
        and tables.weights.shape[1] == ROW
        and len(tables.weights) > max(EMPTY_ROW, int(tables.rows.max()))
        and tables.rows.min() >= 0
        and len(tables.length_weights) == TYPES
        and LONGEST_GRAM <= tables.length_weights.shape[1] <= LONGEST_WORD,
        "its weights do not fit its dictionary",
    )
    language, scripts = file.facts.get("language"), file.facts.get("scripts")
    file.require(isinstance(language, str) and isinstance(scripts, dict), "it names no language")
    serves = [file.facts["scripts"].get(code, FOREIGN) for code in script_codes()]
    file.require(all(way in (FOREIGN, SHARED, OWN) for way in serves), "its scripts are unsound")
    return Segmenter(str(language), np.array(serves, np.uint8), tables)


@cache
def shipped_segmenters() -> tuple[Segmenter, ...]:
    return tuple(load_segmenter(SHIPPED / f"segmenter-{c}.plainly") for c in SHIPPED_LANGUAGES)
