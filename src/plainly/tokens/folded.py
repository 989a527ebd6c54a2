"""Tokens in their folded form, for the models that read a token's bytes."""

import numpy as np

from plainly.engine.arrays import I32, U8
from plainly.engine.folding import FOLDED, folding_signs, may_fold
from plainly.engine.kernel import kernel
from plainly.engine.lexemes import LexemeStore
from plainly.engine.machine import load_eight
from plainly.engine.text_buffer import TextBuffer, buffer_of
from plainly.engine.word_table import ABSENT
from plainly.tokens.kinds import LEXICAL, kind_is
from plainly.tokens.scanner import Tokens

_HIGH_BITS = ~0x7F7F7F7F7F7F7F7F


def folding_suspects(buffer: TextBuffer, tokens: Tokens, count: int) -> I32:
    """The words of the first `count` texts whose folded form may differ."""
    suspects = np.empty(tokens.firsts.item(count), np.int32)
    return suspects[: _find_suspects(folding_signs(), buffer.data, tokens, count, suspects)]


def folded_tokens(
    store: LexemeStore, buffer: TextBuffer, tokens: Tokens, count: int
) -> tuple[TextBuffer, Tokens]:
    """Words whose folded form differs get spans of that, after the texts. Mostly there are none."""
    if not (size := len(suspects := folding_suspects(buffer, tokens, count))):
        return buffer, tokens
    ids = store.values(
        FOLDED, store.add_spans(buffer.data, tokens.starts[suspects], tokens.ends[suspects])
    )
    more, used = buffer_of(store.spellings(ids)), buffer.starts.item(count)
    tokens = tokens.copy(count)
    tokens.starts[suspects] = more.starts[:size] + used
    tokens.ends[suspects] = more.starts[1 : size + 1] + (used - 1)
    tokens.words[suspects] = ABSENT
    data = np.concatenate((buffer.data[:used], more.data))
    classes = np.concatenate((buffer.classes[:used], more.classes))
    return TextBuffer(data, classes, buffer.starts), tokens


@kernel
def _find_suspects(signs: U8, data: U8, tokens: Tokens, count: int, suspects: I32) -> int:
    """List them, and return their number."""
    found = 0
    for token in range(tokens.firsts[count]):
        start, end = tokens.starts[token], tokens.ends[token]
        # The first and the last eight bytes cover all but a few tokens, without a loop.
        head = load_eight(data, start) << max(64 - 8 * (end - start), 0) % 64
        tail = load_eight(data, max(start, end - 8)) * (end - start > 8)
        is_ascii = (end - start <= 16) & ((head | tail) & _HIGH_BITS == 0)
        if (
            not is_ascii
            and kind_is(tokens.kinds[token], LEXICAL)
            and may_fold(signs, data, start, end)
        ):
            suspects[found] = token
            found += 1
    return found
