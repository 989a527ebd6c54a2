"""Builds the table that folds characters, so that case and encoding never change a word."""

import unicodedata
from collections.abc import Mapping
from functools import cache

import numpy as np

from plainly.engine.arrays import I32, I64
from plainly.engine.unicode import (
    APOSTROPHE,
    DIGIT,
    HYPHEN,
    MARK,
    UNSPACED,
    script_codes,
    unicode_tables,
)
from plainly.language.spelling import (
    ALPHABET_POINTS,
    COMBINES,
    DOUBLED,
    POINT,
    POINT_BITS,
    SCRIPT_SHIFT,
    FoldingTable,
)

#: Letters that writers use for one another.
_SAME = {"ș": "ş", "ț": "ţ", "ʼ": "'", "ʻ": "'", "ʿ": "'", "ꞌ": "'", "ǝ": "ə"}
#: Optional in every language that has them: Arabic vowel signs and the stretching stroke.
_LEFT_OUT = {*range(0x64B, 0x653), 0x640, *range(0xFE00, 0xFE10)}
_DOT_ABOVE = 0x307


def build_alphabet(script_numbers: Mapping[str, int], other_scripts: int = 0) -> FoldingTable:
    """An alphabet that gives each letter the number of its script, by ISO 15924 code."""
    letters, unicode = _letters(), unicode_tables()
    numbers = np.array([script_numbers.get(code, other_scripts) for code in script_codes()])
    points = letters & POINT
    is_letter = (points != 0) & (
        (unicode.classes[points] < MARK) | (unicode.classes[points] == UNSPACED)
    )
    scripts = np.where(is_letter, numbers[unicode.scripts[points]], 0)
    return FoldingTable((letters | scripts << SCRIPT_SHIFT).astype(np.int32), _compositions())


def _fold(character: str) -> str:
    """Through upper case, where Turkish ı and i, or Greek σ and ς, are one letter."""
    plain = unicodedata.normalize("NFKC", character)
    folded = unicodedata.normalize(
        "NFC", (plain if len(plain) == 1 else character).upper().casefold()
    )
    return _SAME.get(folded, folded)


@cache
def _letters() -> I32:
    classes = unicode_tables().classes[:ALPHABET_POINTS]
    letters = np.zeros(ALPHABET_POINTS, np.int32)
    for point in np.flatnonzero((classes <= DIGIT) | (classes == UNSPACED)).tolist():
        folded = _fold(chr(point))
        letters[point] = ord(folded[0]) | (DOUBLED if folded == folded[0] * 2 else 0)
    letters[classes == APOSTROPHE] = ord("'")
    letters[classes == HYPHEN] = ord("-")
    letters[list(_LEFT_OUT)] = 0
    combines = np.isin(letters, (_compositions() >> POINT_BITS) & POINT)
    return np.where(combines, letters | COMBINES, letters).astype(np.int32)


@cache
def _compositions() -> I64:
    made = {(ord("i"), _DOT_ABOVE): ord("i")}  # the lower case of İ
    for character in map(chr, range(ALPHABET_POINTS)):
        parts = unicodedata.normalize("NFD", character)
        if len(parts) > 1 and unicodedata.is_normalized("NFC", character):
            base, whole = _fold(unicodedata.normalize("NFC", parts[:-1])), _fold(character)
            if len(base) == 1:
                made.setdefault((ord(base), ord(_fold(parts[-1])[0])), ord(whole[0]))
    packed = [(base << POINT_BITS | mark) << POINT_BITS | to for (base, mark), to in made.items()]
    return np.sort(np.array(packed, np.int64))
