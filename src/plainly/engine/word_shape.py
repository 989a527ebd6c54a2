"""A word's shape: its capitals and digits. Each model maps it to the classes that it learned."""

from typing import NamedTuple

from plainly.engine.arrays import U8
from plainly.engine.kernel import inline_kernel
from plainly.engine.unicode import DIGIT, END, LOWER, MARK, UPPER, code_point, width


class WordShape(NamedTuple):
    """Counts of characters. The compiler drops those that a caller does not read."""

    first: int  # the class of the first character; END for an empty word
    length: int  # without combining marks
    lower: int
    upper: int
    inner_upper: int  # straight after a letter: iPhone, but not Jean-Luc
    digits: int


@inline_kernel
def word_shape(class_of: U8, data: U8, start: int, end: int) -> WordShape:
    """`class_of` is by code point, as `Unicode.classes` is."""
    length = lower = upper = inner_upper = digits = 0
    first = class_of[code_point(data, start)] + 0 if start < end else END
    before = END
    while start < end:
        found = class_of[code_point(data, start)] + 0
        start += width(data[start])
        length += found != MARK
        lower += found == LOWER
        upper += found == UPPER
        inner_upper += (found == UPPER) & (before < DIGIT)
        digits += found == DIGIT
        before = found
    return WordShape(first, length, lower, upper, inner_upper, digits)
