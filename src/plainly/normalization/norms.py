"""The normalizers' answer: a replacement for some tokens. The texts are rewritten last."""

from typing import NamedTuple

import numpy as np

from plainly.engine.arrays import F32, I32, I64, U8
from plainly.engine.kernel import kernel
from plainly.engine.text_buffer import TextBuffer
from plainly.engine.texts import Texts
from plainly.engine.unicode import copy_bytes
from plainly.tokens.scanner import Tokens

#: In `reasons`: the token stays; it is merged into the one before it; it is replaced.
KEPT, MERGED, REPLACED = 0, -1, 1


class Norms(NamedTuple):
    """Per token. Only `reasons` is set for a token that is kept."""

    reasons: I32
    confidences: F32
    starts: I32  # of the replacement, in `data`
    ends: I32
    data: U8
    used: I64  # one item: the bytes of `data` in use


def no_norms(tokens: int, data_bytes: int = 0) -> Norms:
    return Norms(
        np.zeros(tokens, np.int32),
        np.empty(tokens, np.float32),
        np.empty(tokens, np.int32),
        np.empty(tokens, np.int32),
        np.empty(data_bytes, np.uint8),
        np.zeros(1, np.int64),
    )


def with_room(norms: Norms, data_bytes: int) -> Norms:
    """The same norms, with room for that many more bytes of replacements."""
    data = np.empty(norms.used.item() + data_bytes, np.uint8)
    data[: norms.used.item()] = norms.data[: norms.used.item()]
    return norms._replace(data=data, used=norms.used.copy())


def render(buffer: TextBuffer, tokens: Tokens, count: int, norms: Norms) -> Texts:
    """The texts with their replacements, and everything between those as it was."""
    room = buffer.starts.item(count) + norms.used.item()
    out = Texts(np.empty(room, np.uint8), np.empty(count + 1, np.int64))
    _render(buffer, tokens, norms, out)
    return out


@kernel
def _render(buffer: TextBuffer, tokens: Tokens, norms: Norms, out: Texts) -> None:
    at = out.offsets[0] = 0
    for text in range(len(out.offsets) - 1):
        copied = buffer.starts[text]
        for token in range(tokens.firsts[text], tokens.firsts[text + 1]):
            if norms.reasons[token] == KEPT:
                continue
            if norms.reasons[token] != MERGED:
                at = copy_bytes(buffer.data, copied, tokens.starts[token], out.data, at)
                at = copy_bytes(norms.data, norms.starts[token], norms.ends[token], out.data, at)
            copied = tokens.ends[token]
        at = copy_bytes(buffer.data, copied, buffer.starts[text + 1] - 1, out.data, at)
        out.offsets[text + 1] = at
