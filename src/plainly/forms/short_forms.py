"""Finds the texts that may hold a short form, so that the rest cost `expand` almost nothing."""

import re
from collections.abc import Iterable

import numpy as np

from plainly.engine.arrays import U8
from plainly.engine.kernel import inline_kernel, kernel
from plainly.engine.machine import load_eight, mix
from plainly.engine.text_buffer import TextBuffer
from plainly.engine.unicode import APOSTROPHE, DIGIT
from plainly.tokens.kinds import DATE
from plainly.tokens.scanner import Tokens

_SLOTS = 1 << 15
_ONES, _TOP_BITS = 0x0101010101010101, ~0x7F7F7F7F7F7F7F7F
_OPENING = re.compile("([a-z0-9]+)(.?)")


def sieve_of(forms: Iterable[str]) -> U8:
    """Hashes of how the forms open: with some ASCII letters, and perhaps a sign such as a dot."""
    sieve = np.zeros(_SLOTS, np.uint8)
    for opening in filter(None, map(_OPENING.match, forms)):
        spelled = np.frombuffer(opening[0].encode().ljust(8), np.uint8)
        _enter(spelled, min(len(opening[0]), 8), sieve)
    return sieve


@inline_kernel
def _slot(block: int, size: int) -> int:
    """For the first `size` bytes of a block, of which there are 1 to 8, in any case."""
    return mix(size, (block | 0x20 * _ONES) << 64 - 8 * size) & _SLOTS - 1


@kernel
def _enter(spelled: U8, size: int, sieve: U8) -> None:
    sieve[_slot(load_eight(spelled, 0), size)] = 1


@kernel
def sift_texts(sieve: U8, buffer: TextBuffer, tokens: Tokens, wanted: U8) -> None:
    """Want the texts with a date, an apostrophe before a letter, or an opening in the sieve."""
    data, classes = buffer.data, buffer.classes
    for text in range(len(wanted)):
        found = 0
        for at in range(buffer.starts[text], buffer.starts[text + 1] - 1):
            found |= (classes[at] == APOSTROPHE) & (classes[at + 1] <= DIGIT)
        for token in range(tokens.firsts[text], tokens.firsts[text + 1]):
            start = tokens.starts[token]
            others = load_eight(classes, start) + (0x7F - DIGIT) * _ONES & _TOP_BITS
            letters = (((others & -others) - 1) >> 7 & _ONES) * _ONES >> 56
            block = load_eight(data, start)
            found |= sieve[_slot(block, max(letters, 1))] + 0
            found |= sieve[_slot(block, min(letters + 1, 8))] | (tokens.kinds[token] == DATE)
        wanted[text] = found
