"""A token's letters and shape, and the lexicon that says how often a word is a name."""

from pathlib import Path
from typing import NamedTuple

from plainly.engine.arrays import I32, U8
from plainly.engine.fingerprints import probe
from plainly.engine.kernel import inline_kernel, kernel
from plainly.engine.machine import load_eight, mix
from plainly.engine.model_file import open_model
from plainly.engine.unicode import APOSTROPHE, UPPER, Unicode, code_point, lower_case, width
from plainly.engine.word_shape import word_shape
from plainly.tokens.kinds import NUMERIC, PUNCT, REFERENCE, kind_is

KIND, VERSION = "names", 1
#: Room for a token's letters and a boundary mark on both sides. The rest is not read.
MAX_LETTERS = 26
_BOUNDARY, _PLAIN_APOSTROPHE = 0x20, 0x27
_SMALL_A, _SMALL_Z = b"az"
_ONES, _HIGH_BITS = 0x0101010101010101, ~0x7F7F7F7F7F7F7F7F
_FULL_STOP, _QUESTION_MARK, _EXCLAMATION_MARK, _COLON, _QUOTE = b'.?!:"'

# Shapes. The first four are words of letters with case.
SMALL, TITLE, CAPITALS, CAMEL, INITIAL, CASELESS, WITH_DIGIT = range(7)
NUMERAL, MARKS, STOP, TAG, PICTURE, EDGE = range(7, 13)
SHAPES = 13

#: A word's name class is below this; 0 is a word that the lexicon lacks.
NAME_CLASSES = 16
#: Classes from 1 up to here are for ever larger shares of capitalized uses, two to a share.
ACRONYM = 13
LISTED_NAME = 15  # not met in text, but in a list of names
LIKELY_NAME = 7


class NameLexicon(NamedTuple):
    slots: I32  # a fingerprint table: 24 bits of a word's hash above its name class


def load_names(path: Path) -> NameLexicon:
    file = open_model(path, KIND, VERSION)
    lexicon = file.tables(NameLexicon)
    size = len(lexicon.slots)
    file.require(size & (size - 1) == 0 and not lexicon.slots.all(), "its table is full")
    return lexicon


@kernel
def read_letters(unicode: Unicode, data: U8, at: int, end: int, letters: I32) -> tuple[int, int]:
    """Write a token in lower case between boundary marks. Return the length, and where it stopped.

    A stretched letter is kept twice.
    """
    letters[0], length = _BOUNDARY, 1
    while at < end and length < MAX_LETTERS - 1:
        point = code_point(data, at)
        at += width(data[at])
        is_apostrophe = unicode.classes[point] == APOSTROPHE
        point = _PLAIN_APOSTROPHE if is_apostrophe else lower_case(unicode.lower_shift, point)
        if length < 3 or point != letters[length - 1] or point != letters[length - 2]:
            letters[length] = point
            length += 1
    letters[length] = _BOUNDARY
    return length + 1, at


@inline_kernel
def _is_short_and_plain(data: U8, start: int, end: int) -> bool:
    """Whether a word is one to eight letters from a to z: a test of all its bytes at once."""
    block, size = load_eight(data, start), end - start
    low = block & 0x7F * _ONES
    is_letter = (low + (0x80 - _SMALL_A) * _ONES) & ~(low + (0x7F - _SMALL_Z) * _ONES) & ~block
    return (0 < size <= 8) & ((~is_letter & _HIGH_BITS) << (64 - 8 * size & 63) == 0)


@inline_kernel
def shape_of_word(unicode: Unicode, data: U8, start: int, end: int, letters: I32) -> int:
    """`data` needs eight bytes of padding."""
    if _is_short_and_plain(data, start, end):
        return SMALL
    if end - start > MAX_LETTERS - 2:
        end = read_letters(unicode, data, start, end, letters)[1]
    shape = word_shape(unicode.classes, data, start, end)
    if shape.digits:
        return WITH_DIGIT
    if shape.lower == 0:
        return CAPITALS if shape.upper > 1 else INITIAL if shape.upper else CASELESS
    return CAMEL if shape.inner_upper else TITLE if shape.first == UPPER else SMALL


@inline_kernel
def shape_of_sign(kind: int, first_byte: int) -> int:
    if kind == PUNCT:
        ends = first_byte in (_FULL_STOP, _QUESTION_MARK, _EXCLAMATION_MARK, _COLON, _QUOTE)
        return STOP if ends else MARKS
    return NUMERAL if kind_is(kind, NUMERIC) else TAG if kind_is(kind, REFERENCE) else PICTURE


@inline_kernel
def hash_letters(letters: I32, start: int, end: int) -> int:
    code = 1
    for at in range(start, end):
        code = mix(code, letters[at])
    return code


@inline_kernel
def name_slot(slots: I32, key: int) -> int:
    """Where the word with this key is, or would be."""
    return probe(slots, key & (len(slots) - 1), key >> 40, 4)


@inline_kernel
def name_class(slots: I32, letters: I32, length: int) -> int:
    """The word's class, or else that of what comes before an apostrophe: `ankara'da`."""
    for end in range(length - 1, 1, -1):
        if end == length - 1 or (end > 3 and letters[end] == _PLAIN_APOSTROPHE):
            found = slots[name_slot(slots, hash_letters(letters, 1, end))]
            if found:
                return int(found % NAME_CLASSES)
    return 0
