"""Bytes by name, and sets of them, for kernels."""

import numpy as np

from plainly.engine.arrays import U8

BLANK, DOT, COMMA, COLON, SEMICOLON, SLASH, DASH, PLUS = b" .,:;/-+"
AT, HASH, AMPERSAND, STAR, UNDERSCORE, PERCENT, BANG, DOLLAR = b"@#&*_%!$"
OPEN, CLOSE, LESS, MORE, EQUALS, CARET, QUOTE, ZERO = b"()<>=^'0"


def byte_set(members: bytes) -> U8:
    """A table that is true at each of `members`; kernels compile it in as a constant."""
    table = np.zeros(256, np.uint8)
    table[list(members)] = 1
    return table
