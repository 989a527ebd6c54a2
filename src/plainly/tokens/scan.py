"""What the rules of the scanner share: the text, and questions about its language.

A text is first cut without knowing its language. When a rule asks something that languages
answer differently, the text is marked undecided, and is cut again once its language is known.
"""

from typing import NamedTuple

from numba.cpython.unsafe.numbers import trailing_zeros

from plainly.engine.arrays import I32, U8
from plainly.engine.kernel import inline_kernel, kernel
from plainly.engine.machine import load_eight
from plainly.engine.unicode import DIGIT, MARK, fold_word
from plainly.engine.word_table import ABSENT, find_word
from plainly.tokens.conventions import COMMON, Conventions

#: What a rule returns as a token's end when it does not apply. No token ends at 0.
NO_MATCH = 0
LANGUAGE, UNDECIDED, QUOTE_OPEN = range(3)
STATE_SIZE = 3
FOLDED_BYTES = 48
_EACH_BYTE = 0x0101010101010101


class Scan(NamedTuple):
    data: U8
    classes: U8
    conventions: Conventions
    lower_shift: I32
    folded: U8  # scratch
    state: I32  # of the text being cut: LANGUAGE, UNDECIDED, QUOTE_OPEN


@kernel
def listed(scan: Scan, start: int, end: int, lists: int) -> bool:
    """Whether one of the text's language's `lists` holds this span."""
    length = fold_word(scan.lower_shift, scan.data, start, end, scan.folded)
    word = find_word(scan.conventions.words, scan.folded, 0, length)
    if word == ABSENT:
        return False
    member = scan.conventions.lists
    if member[word, -1] & lists and not member[word, COMMON] & lists:
        scan.state[UNDECIDED] = 1
    return bool(member[word, scan.state[LANGUAGE]] & lists)


@inline_kernel
def has_trait(scan: Scan, trait: int) -> bool:
    scan.state[UNDECIDED] = 1
    return bool(scan.conventions.traits[scan.state[LANGUAGE]] & trait)


@inline_kernel
def run_end(classes: U8, at: int) -> int:
    """Where a run of letters, marks and digits ends. Eight classes are tested at once."""
    while True:
        others = load_eight(classes, at) + _EACH_BYTE * (0x7F - DIGIT) & ~(_EACH_BYTE * 0x7F)
        if others:
            return at + int(trailing_zeros(others) >> 3)
        at += 8


@kernel
def letters_end(classes: U8, at: int) -> int:
    while classes[at] <= MARK:
        at += 1
    return at


@kernel
def digits_end(classes: U8, at: int) -> int:
    while classes[at] == DIGIT:
        at += 1
    return at


@kernel
def repeat_end(data: U8, at: int, byte: int) -> int:
    while data[at] == byte:
        at += 1
    return at
