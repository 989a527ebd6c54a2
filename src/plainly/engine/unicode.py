"""What the kernels know about characters, and UTF-8 inside kernels."""

from functools import cache
from typing import NamedTuple

from plainly.engine.arrays import I32, U8
from plainly.engine.kernel import inline_kernel, kernel
from plainly.engine.model_file import SHIPPED, open_model

KIND, VERSION = "unicode", 1
CODE_POINTS = 0x110000
CASED_POINTS = 0x20000  # no character past these has case

# Character classes. Their order matters: kernels test ranges of them.
LOWER, UPPER, CASELESS, MARK, DIGIT = range(5)  # these run together into a word
UNSPACED = 5  # a letter of a script that is written without spaces
JOINER = 6  # invisible, and part of a word when inside one
APOSTROPHE, HYPHEN, PUNCTUATION, SYMBOL, CURRENCY = range(7, 12)
EMOJI, FLAG_LETTER, EMOJI_MODIFIER = range(12, 15)
SPACE = 15
END = 16  # not a character: the byte between two texts


class Unicode(NamedTuple):
    """Tables indexed by code point."""

    classes: U8
    scripts: U8  # an index into `script_codes()`
    lower_shift: I32  # what to add to get the lower case


@cache
def _load() -> tuple[Unicode, list[str]]:
    file = open_model(SHIPPED / "unicode.plainly", KIND, VERSION)
    return file.tables(Unicode), file.facts["scripts"]


def unicode_tables() -> Unicode:
    return _load()[0]


def script_codes() -> list[str]:
    """ISO 15924 codes. The first, `Zyyy`, stands for every script that is not listed."""
    return _load()[1]


@inline_kernel
def width(lead: int) -> int:
    """The number of bytes in the character that starts with the byte `lead`."""
    return 1 + (lead >= 0xC0) + (lead >= 0xE0) + (lead >= 0xF0)


@inline_kernel
def code_point(data: U8, at: int) -> int:
    point: int = data[at] + 0
    if point < 0x80:
        return point
    size = width(point)
    point &= 0x7F >> size
    for follower in range(at + 1, at + size):
        point = (point << 6) | (data[follower] & 0x3F)
    return point


@inline_kernel
def put_code_point(out: U8, at: int, point: int) -> int:
    """Write one character, and return where it ends."""
    if point < 0x80:
        out[at] = point
        return at + 1
    size = 2 + (point >= 0x800) + (point >= 0x10000)
    for follower in range(at + size - 1, at, -1):
        out[follower] = 0x80 | (point & 0x3F)
        point >>= 6
    out[at] = (0xF00 >> size) | point
    return at + size


@inline_kernel
def lower_case(lower_shift: I32, point: int) -> int:
    return point + int(lower_shift[point]) if point < CASED_POINTS else point


@kernel
def fold_word(lower_shift: I32, data: U8, start: int, end: int, out: U8) -> int:
    """Write a word in lower case with plain apostrophes, and return its length.

    The length is 0 if the word would not leave `out` the padding that hashing needs.
    """
    length = 0
    while start < end:
        if length + 12 > len(out):
            return 0
        point = code_point(data, start)
        start += width(data[start])
        point = 0x27 if point == 0x2019 else lower_case(lower_shift, point)
        length = put_code_point(out, length, point)
    return length


@inline_kernel
def copy_bytes(data: U8, start: int, end: int, out: U8, at: int) -> int:
    """Copy a span to `out[at:]`, and return where the copy ends."""
    for step in range(end - start):
        out[at + step] = data[start + step]
    return at + end - start


@inline_kernel
def count_characters(data: U8, start: int, end: int) -> int:
    count = 0
    for at in range(start, end):
        count += (data[at] & 0xC0) != 0x80
    return count
