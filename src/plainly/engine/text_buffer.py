"""The working copy of some texts: bytes with their classes, laid out for looking around.

Each text has an END byte before and after it, and the last is followed by `PADDING` more.
Kernels therefore look ahead, and hash eight bytes at a time, without testing for the end.
"""

from typing import NamedTuple

import numpy as np

from plainly.engine.arrays import I32, U8
from plainly.engine.kernel import kernel
from plainly.engine.texts import Texts
from plainly.engine.unicode import END, code_point, width

PADDING = 16
END_BYTE = 0xFF  # never occurs in UTF-8


class TextBuffer(NamedTuple):
    """Text `i` is `data[starts[i]:starts[i + 1] - 1]`."""

    data: U8
    classes: U8  # every byte has the class of its character
    starts: I32


def empty_buffer(size: int) -> TextBuffer:
    """Room for texts whose bytes and number add up to `size`."""
    room = size + 1 + PADDING
    return TextBuffer(
        np.empty(room, np.uint8), np.empty(room, np.uint8), np.empty(size + 1, np.int32)
    )


@kernel
def lay_out(texts: Texts, class_of: U8, buffer: TextBuffer) -> None:
    source, data, classes = texts.data, buffer.data, buffer.classes
    count = len(texts.offsets) - 1
    at = 0
    for text in range(count):
        data[at], classes[at] = END_BYTE, END
        at += 1
        buffer.starts[text] = at
        read, stop = texts.offsets[text], texts.offsets[text + 1]
        while read < stop:
            lead = source[read]
            if lead < 0x80:
                data[at], classes[at] = lead, class_of[lead]
                at += 1
                read += 1
                continue
            found = class_of[code_point(source, read)]
            for _ in range(width(lead)):
                data[at], classes[at] = source[read], found
                at += 1
                read += 1
    buffer.starts[count] = at + 1
    for padding in range(at, at + 1 + PADDING):
        data[padding], classes[padding] = END_BYTE, END
