"""Finds the tokens that are words in their own right."""

import numpy as np

from plainly.engine.arrays import U8
from plainly.engine.kernel import kernel
from plainly.engine.text_buffer import TextBuffer
from plainly.normalization.guards import is_bound
from plainly.tokens.kinds import WORD
from plainly.tokens.scanner import Tokens


def free_words(buffer: TextBuffer, tokens: Tokens, count: int) -> U8:
    """Per token of the first `count` texts: 1 for a word that is no piece of code or a compound."""
    free = np.empty(tokens.firsts[count], np.uint8)
    _mark_free(buffer, tokens, free)
    return free


@kernel
def _mark_free(buffer: TextBuffer, tokens: Tokens, free: U8) -> None:
    for token in range(len(free)):
        is_word = tokens.kinds[token] == WORD
        free[token] = is_word and not is_bound(buffer, tokens.starts[token], tokens.ends[token])
