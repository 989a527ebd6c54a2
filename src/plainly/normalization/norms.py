"""The normalizers' answer: a replacement for some tokens. The texts are rewritten last."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from plainly.engine.alignment import Changes
from plainly.engine.arrays import F32, I32, I64, U8
from plainly.engine.kernel import kernel
from plainly.engine.lexemes import LexemeStore
from plainly.engine.spans import gather
from plainly.engine.texts import Texts, from_strings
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


def with_replacements(norms: Norms, replacements: Mapping[int, str]) -> Norms:
    """With these sure ones added, by token. An empty one merges its token into the one before."""
    added, rows, at = (
        from_strings(list(replacements.values())),
        list(replacements),
        norms.used.item(),
    )
    norms = with_room(norms, len(added.data))
    norms.data[at:], norms.used[0] = added.data, at + len(added.data)
    norms.starts[rows], norms.ends[rows] = at + added.offsets[:-1], at + added.offsets[1:]
    norms.reasons[rows] = np.where(np.diff(added.offsets), REPLACED, MERGED)
    norms.confidences[rows] = 1
    return norms


def replacement_ids(store: LexemeStore, norms: Norms) -> tuple[I64, I32]:
    """The tokens that change, and the lexemes that replace them: EMPTY for a merged one."""
    rows = norms.reasons.nonzero()[0]
    is_replaced = norms.reasons[rows] > KEPT
    spans = norms.starts[rows] * is_replaced, norms.ends[rows] * is_replaced
    return rows, store.add(gather(norms.data, *spans))


def changes_of(tokens: Tokens, norms: Norms) -> Changes:
    """One for each replaced token, over it and the tokens that are merged into it."""
    size = len(norms.reasons)
    new = Texts(np.empty(norms.used.item(), np.uint8), np.empty(size + 1, np.int64))
    starts, ends = np.empty(size, np.int32), np.empty(size, np.int32)
    count = _list_changes(tokens, norms, Changes(starts, ends, new))
    return Changes(starts[:count], ends[:count], new.rows(0, count))


@kernel
def _list_changes(tokens: Tokens, norms: Norms, out: Changes) -> int:
    data, offsets = out.replacements
    count = offsets[0] = 0
    for token, reason in enumerate(norms.reasons):
        if reason > KEPT:
            start, end = norms.starts[token], norms.ends[token]
            offsets[count + 1] = copy_bytes(norms.data, start, end, data, offsets[count])
            out.starts[count] = tokens.starts[token]
            count += 1
        if reason != KEPT:
            out.ends[count - 1] = tokens.ends[token]
    return count
