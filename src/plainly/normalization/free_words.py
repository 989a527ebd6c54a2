"""Tells the words that stand free from those that are a piece of something else."""

import numpy as np

from plainly.engine.arrays import U8
from plainly.engine.kernel import kernel
from plainly.engine.text_buffer import TextBuffer
from plainly.engine.unicode import (
    APOSTROPHE,
    CURRENCY,
    DIGIT,
    SPACE,
    SYMBOL,
    UNSPACED,
    UPPER,
    code_point,
    width,
)
from plainly.tokens.ascii import byte_set
from plainly.tokens.kinds import WORD
from plainly.tokens.scanner import Tokens

_IN_CODE = byte_set(b"_&@#\\=+%^~|`<>")
_IN_COMPOUNDS = byte_set(b"-/*")
_AROUND_ITEMS = byte_set(b")]")
_OPERATORS = byte_set(b"=+<>*^")
_BETWEEN_WORDS = byte_set(b",.!?:()/-")
_ELLIPSIS = 0x2026
_SHORT = 3
_SPELLED_LETTERS = 5


@kernel
def _is_lone_letter(classes: U8, at: int) -> bool:
    return bool(classes[at] <= UPPER and classes[at - 1] > DIGIT and classes[at + 1] > DIGIT)


@kernel
def _is_symbol(data: U8, classes: U8, at: int) -> bool:
    """Whether a lone letter or digit is in a formula, or in a word that is spelled out."""
    if classes[at + 1] == SPACE and _OPERATORS[data[at + 2]] and classes[at + 3] == SPACE:
        return True
    if at > 2 and classes[at - 1] == classes[at - 3] == SPACE and _OPERATORS[data[at - 2]]:
        return True
    first = last = at
    for _ in range(_SPELLED_LETTERS - 1):
        if first > 2 and classes[first - 1] == SPACE and _is_lone_letter(classes, first - 2):
            first -= 2
        elif classes[last + 1] == SPACE and _is_lone_letter(classes, last + 2):
            last += 2
        else:
            return False
    return True


@kernel
def _is_broken_contraction(data: U8, classes: U8, end: int) -> bool:
    """Whether a wrong sign stands for an apostrophe after a word, as in `didn"t`."""
    if classes[end] <= UNSPACED or _BETWEEN_WORDS[data[end]]:
        return False
    after = end + width(data[end])
    return bool(
        classes[after] <= UPPER and (classes[after + 1] > DIGIT or classes[after + 2] > DIGIT)
    )


@kernel
def is_bound(data: U8, classes: U8, start: int, end: int) -> bool:
    """Whether a token is part of something else: `x-ray`, `key=val`, `u + r`, a cut-off word."""
    before, after = classes[start - 1], classes[end]
    if end - start == 1 and _is_symbol(data, classes, start):
        return True
    if before >= SPACE and after >= SPACE:
        return False
    # An elided word is a token with its apostrophe, and touches the next: l'|ete.
    touches = before <= UNSPACED or (after <= UNSPACED and classes[end - 1] != APOSTROPHE)
    if touches or SYMBOL <= before <= CURRENCY or _IN_CODE[data[start - 1]]:
        return True
    if after < SPACE and code_point(data, end) == _ELLIPSIS:
        return True
    if after < SPACE and _is_broken_contraction(data, classes, end):
        return True
    if _IN_CODE[data[end]] and (classes[end + 1] <= DIGIT or classes[start] == DIGIT):
        return True
    if end - start == 1 and (_AROUND_ITEMS[data[end]] or before == APOSTROPHE):
        return True
    joined = _IN_COMPOUNDS[data[start - 1]] or _IN_COMPOUNDS[data[end]]
    return bool(joined and end - start <= _SHORT)


def free_words(buffer: TextBuffer, tokens: Tokens, count: int) -> U8:
    """Per token of the first `count` texts: 1 for a word that is not glued to something else."""
    free = np.empty(tokens.firsts[count], np.uint8)
    _mark_free(buffer, tokens, free)
    return free


@kernel
def _mark_free(buffer: TextBuffer, tokens: Tokens, free: U8) -> None:
    for token in range(len(free)):
        start, end = tokens.starts[token], tokens.ends[token]
        is_word = tokens.kinds[token] == WORD
        free[token] = is_word and not is_bound(buffer.data, buffer.classes, start, end)
