"""Bytes by name, and sets of them, for kernels."""

import numpy as np

from plainly.engine.arrays import U8

BLANK, DOT, COMMA, COLON, SEMICOLON, SLASH, DASH, PLUS = b" .,:;/-+"
AT, HASH, AMPERSAND, STAR, UNDERSCORE, PERCENT, BANG, DOLLAR = b"@#&*_%!$"
OPEN, CLOSE, LESS, MORE, EQUALS, CARET, QUOTE, ZERO = b"()<>=^'0"
OPEN_SQUARE, CLOSE_SQUARE, OPEN_CURLY, CLOSE_CURLY, DOUBLE_QUOTE = b'[]{}"'
BACKSLASH, BACKTICK, TILDE, PIPE, QUESTION, TAB, LINE_FEED = b"\\`~|?\t\n"


def byte_set(members: bytes) -> U8:
    """A table that is true at each of `members`; kernels compile it in as a constant."""
    table = np.zeros(256, np.uint8)
    table[list(members)] = 1
    return table


def packed(text: bytes) -> int:
    """Up to seven bytes and their number as one constant, for `scan.stands_at`."""
    return int.from_bytes(text.ljust(7, b"\0") + bytes([len(text)]), "little")


#: `ONE_BYTE | byte` is that byte, packed.
ONE_BYTE = packed(b"\0")
