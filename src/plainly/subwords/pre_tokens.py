"""Cuts texts into pre-tokens.

A pre-token is about a word with the spaces before it. It ends only where no step of the tokenizer
looks across, so it has the same pieces wherever it stands, and they are worked out once.
The loops here run for every byte, so they avoid branches.
"""

from typing import NamedTuple

import numpy as np

from plainly.engine.arrays import I32, I64, U8
from plainly.engine.kernel import inline_kernel, kernel
from plainly.engine.machine import load_eight
from plainly.engine.texts import Texts
from plainly.engine.unicode import code_point
from plainly.subwords.splits import BLANK, character_start
from plainly.subwords.trie import Trie, longest_match

#: Where a pre-token may end: nowhere; before a space; also between an ASCII sign and an ASCII
#: letter or digit; also between such a letter and digit.
NOWHERE, AT_SPACES, AT_SIGNS, AT_DIGITS = range(4)

_PADDING = 24
_APOSTROPHE = ord("'")
_HIGH_BITS = int.from_bytes(b"\x80" * 8, signed=True)


class CutRules(NamedTuple):
    level: int
    is_solid: U8  # per code point: whether a pre-token may end between it and a space
    uncut: Trie  # strings that are never cut
    openers: U8  # their distinct first bytes


class PreTokens(NamedTuple):
    """Pre-token `i` is `data[bounds[i]:bounds[i + 1]]`. Text `i` starts with number `firsts[i]`."""

    data: U8
    opens: U8  # per byte: whether a pre-token starts there
    bounds: I32
    firsts: I32


def empty_pre_tokens(size: int) -> PreTokens:
    data, opens = (np.zeros(size + _PADDING, np.uint8) for _ in range(2))
    return PreTokens(data, opens, np.zeros(size + 1, np.int32), np.zeros(size + 1, np.int32))


def cut(rules: CutRules, texts: Texts, out: PreTokens) -> int:
    """Copy the texts and find their pre-tokens. Returns the number of those."""
    source = texts.data[texts.offsets.item(0) : texts.offsets.item(-1)]
    out.data[: len(source)] = source
    return _cut(rules, texts.offsets, out)


@inline_kernel
def _within(byte: int, first: int, count: int) -> bool:
    return bool(np.uint8(byte - first) < np.uint8(count))


@kernel
def _mark_ascii(level: int, data: U8, size: int, opens: U8) -> None:
    """Comparisons in place of a table let the compiler use SIMD."""
    at_signs, at_digits = level >= AT_SIGNS, level >= AT_DIGITS
    for at in range(size):
        one, other = data[at], data[at + 1]
        digit, next_digit = _within(one, 0x30, 10), _within(other, 0x30, 10)
        letter, next_letter = _within(one | 0x20, 0x61, 26), _within(other | 0x20, 0x61, 26)
        changes = at_signs & ((letter | digit) ^ (next_letter | next_digit))
        changes |= at_digits & (digit ^ next_digit)
        changes &= _within(other, 0x21, 94) & (one != _APOSTROPHE)
        opens[at + 1] = _within(one, 0x21, 94) & (changes | (other == BLANK))


@kernel
def _mark_wide(is_solid: U8, data: U8, size: int, opens: U8) -> None:
    for block in range(0, size, 8):
        if load_eight(data, block) & _HIGH_BITS:
            for at in range(block + 1, min(block + 9, size)):
                if (data[at] == BLANK) & (data[at - 1] >= 0x80):
                    opens[at] = is_solid[code_point(data, character_start(data, at))]


@kernel
def _join_uncut(rules: CutRules, data: U8, size: int, opens: U8) -> None:
    for block in range(0, size, 512):
        run = data[block : min(block + 512, size)]
        for opener in rules.openers:
            found = False
            for at in range(len(run)):
                found |= run[at] == opener
            for at in range(block, block + len(run) * found):
                if data[at] == opener:
                    for inner in range(at + 1, longest_match(rules.uncut, data, at, size)[1]):
                        opens[inner] = False


@kernel
def _cut(rules: CutRules, offsets: I64, out: PreTokens) -> int:
    data, opens, bounds, firsts = out
    size, count = offsets[len(offsets) - 1] - offsets[0], 0
    _mark_ascii(rules.level, data, size, opens)
    _mark_wide(rules.is_solid, data, size, opens)
    _join_uncut(rules, data, size, opens)
    for text in range(len(offsets) - 1):
        start, end = offsets[text] - offsets[0], offsets[text + 1] - offsets[0]
        opens[start] = True
        while start + 8 <= end:
            block = load_eight(opens, start)
            for step in range(8):
                bounds[count] = start + step  # kept only if the count moves on
                count += block >> 8 * step & 0xFF
            start += 8
        for at in range(start, end):
            bounds[count] = at
            count += opens[at]
        firsts[text + 1], bounds[count] = count, end
    return int(np.int64(count))
