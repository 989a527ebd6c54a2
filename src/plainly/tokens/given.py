"""Tokens that the caller has already made."""

from collections.abc import Sequence

import numpy as np

from plainly.engine.arrays import I32, I64
from plainly.engine.text_buffer import TextBuffer
from plainly.engine.texts import Texts, from_strings
from plainly.engine.unicode import APOSTROPHE, DIGIT, MARK, UNSPACED
from plainly.engine.word_table import ABSENT
from plainly.tokens import kinds
from plainly.tokens.scanner import Tokens


def join_tokens(token_lists: Sequence[Sequence[str]]) -> tuple[Texts, I64, I32]:
    """The texts with a space between tokens, each token's size, and each text's first token."""
    texts = from_strings([" ".join(tokens) for tokens in token_lists])
    sizes = np.diff(from_strings([token for tokens in token_lists for token in tokens]).offsets)
    return texts, sizes, np.cumsum([0, *map(len, token_lists)], dtype=np.int32)


def given_tokens(buffer: TextBuffer, scanned: Tokens, sizes: I64, firsts: I32) -> Tokens:
    """Tokens of these `sizes` in bytes, which stand in the buffer with one space between them.

    Each takes its kind from the scanner's token at the same place.
    """
    count = len(firsts) - 1
    texts = np.repeat(np.arange(count), np.diff(firsts))
    before = np.concatenate(([0], np.cumsum(sizes + 1)))
    starts = buffer.starts[texts] + before[:-1] - before[firsts[texts]]
    ends = starts + sizes

    total = scanned.firsts[count]
    at = np.searchsorted(scanned.ends[:total], starts, side="right")
    found = np.append(scanned.kinds[:total], kinds.SYMBOL)[at]
    found[np.append(scanned.starts[:total], len(buffer.data))[at] >= ends] = kinds.SYMBOL
    partial = (np.append(scanned.ends[:total], 0)[at] != ends) | (
        np.append(scanned.starts[:total], 0)[at] != starts
    )
    unsure = (
        partial
        & (sizes > 0)
        & (
            (found == kinds.PUNCT)
            | (kinds.KIND_TRAITS[found] & (kinds.LEXICAL | kinds.NUMERIC) > 0)
        )
    )
    first_class = buffer.classes[starts]
    clitic = (first_class == APOSTROPHE) & (buffer.classes[ends - 1] <= MARK)  # 's, 'll
    found[unsure] = np.select(
        [(first_class <= MARK) | (first_class == UNSPACED) | clitic, first_class == DIGIT],
        [kinds.WORD, kinds.NUMBER],
        kinds.PUNCT,
    )[unsure]
    return Tokens(
        starts.astype(np.int32),
        ends.astype(np.int32),
        found.astype(np.uint8),
        np.full(len(sizes), ABSENT, np.int32),
        firsts,
        np.zeros(count, np.uint8),
    )
