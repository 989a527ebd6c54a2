"""The working copy of some texts: bytes with their classes, laid out for looking around.

Each text has an END byte before and after it, and the last is followed by `PADDING` more.
Kernels therefore look ahead, and hash eight bytes at a time, without testing for the end.
"""

from typing import NamedTuple

import numpy as np

from plainly.engine.arrays import I32, U8
from plainly.engine.kernel import kernel
from plainly.engine.machine import load_eight
from plainly.engine.texts import Texts
from plainly.engine.unicode import END, code_point, count_characters, unicode_tables, width

PADDING = 16
END_BYTE = 0xFF  # never occurs in UTF-8
HIGH_BITS = ~0x7F7F7F7F7F7F7F7F  # of eight bytes that are read as one number


class TextBuffer(NamedTuple):
    """Text `i` is `data[starts[i]:starts[i + 1] - 1]`."""

    data: U8
    classes: U8  # every byte has the class of its character
    starts: I32

    def copy(self, count: int) -> "TextBuffer":
        """Of the first `count` texts."""
        size, starts = self.starts.item(count) + PADDING, self.starts[: count + 1].copy()
        return TextBuffer(self.data[:size].copy(), self.classes[:size].copy(), starts)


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
            if lead < 0x80 and read + 8 <= stop:
                block = load_eight(source, read)
                if not block & HIGH_BITS:
                    for byte in range(8):
                        data[at + byte] = block >> 8 * byte
                    for byte in range(8):
                        classes[at + byte] = class_of[block >> 8 * byte & 0x7F]
                    at, read = at + 8, read + 8
                    continue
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


def buffer_of(texts: Texts) -> TextBuffer:
    """A buffer that belongs to no workspace."""
    buffer = empty_buffer(texts.offsets.item(-1) - texts.offsets.item(0) + len(texts.offsets))
    lay_out(texts, unicode_tables().classes, buffer)
    return buffer


def text_starts(texts: Texts) -> I32:
    """The `starts` that a buffer of these texts has."""
    gaps = np.arange(1, len(texts.offsets) + 1)
    return (texts.offsets - texts.offsets.item(0) + gaps).astype(np.int32)


def in_characters(buffer: TextBuffer, firsts: I32, places: I32) -> I32:
    """Places as Python counts them: in characters, from the start of their text.

    Those of text `i` are from `firsts[i]` up to `firsts[i + 1]`, and about in order.
    """
    offsets = np.empty(len(places), np.int32)
    _count_characters(buffer, firsts, places, offsets)
    return offsets


@kernel
def _count_characters(buffer: TextBuffer, firsts: I32, places: I32, offsets: I32) -> None:
    for text in range(len(firsts) - 1):
        at, characters = buffer.starts[text], 0
        for row in range(firsts[text], firsts[text + 1]):
            characters += count_characters(buffer.data, at, places[row])
            characters -= count_characters(buffer.data, places[row], at)
            at, offsets[row] = places[row], characters
