"""How a step edits a chunk's token table: by new forms, a mask of rows to drop, or a merge."""

from itertools import pairwise

import numpy as np

from plainly.engine.arrays import F32, I32, I64, Flags
from plainly.engine.lexemes import EMPTY
from plainly.engine.masks import holds_any
from plainly.stages.chunk import Chunk
from plainly.tokens.kinds import CODE, KIND_NAMES, MARKUP, PATH, PUNCT, SYMBOL, WORD
from plainly.tokens.row_edits import (
    TOKENS_OF,
    WORDS_OF,
    drop_rows,
    keep_apart,
    merge_rows,
    split_rows,
)
from plainly.tokens.table import MASKED

#: By kind: whether a new form must not touch it.
_NEEDS_SPACE = ~np.isin(np.arange(len(KIND_NAMES)), (PUNCT, MARKUP, CODE))
#: A mask stands where its token stood, as in `to=<email>` and `(mailto:<email>)`.
_NEEDS_SPACE_FROM_MASK = _NEEDS_SPACE & ~np.isin(np.arange(len(KIND_NAMES)), (SYMBOL, PATH))


def respell(chunk: Chunk, step: str, forms: I32) -> None:
    """Give each row its new form, which is one token as the old one was."""
    if holds_any(changed := forms != chunk.table.forms):
        chunk.blame(step, changed)
        chunk.edit(chunk.table._replace(forms=forms))


def replace_forms(chunk: Chunk, step: str, forms: I32, now_words: Flags | None = None) -> None:
    """Give each row its new form, kept apart from other words. Its words become rows.

    An empty form drops the row. Those of `now_words` that change get the kind `word`.
    """
    store, table = chunk.store, chunk.table
    if not holds_any(changed := forms != table.forms):
        return
    chunk.blame(step, changed)
    old, table = table.forms, table._replace(forms=forms)
    if now_words is not None:
        table = table._replace(kinds=np.where(now_words & changed, np.uint8(WORD), table.kinds))
    if holds_any(dropped := changed & (forms == EMPTY)):
        table, changed, old = drop_rows(store, table, dropped), changed[~dropped], old[~dropped]
    is_masked = table.flags & MASKED > 0
    needs_space = _NEEDS_SPACE_FROM_MASK if holds_any(changed & is_masked) else _NEEDS_SPACE
    table = keep_apart(table, changed, needs_space.take(table.kinds) | is_masked)
    rows = (changed & ~is_masked).nonzero()[0]
    found, pieces = store.look_up(WORDS_OF, np.concatenate((old[rows], table.forms[rows])))
    # A date or a merged expression had spaces before, and is still one token.
    of_old, chosen = found[: len(rows)], np.zeros_like(table.forms)
    chosen[rows] = found[len(rows) :] * (pieces.offsets[of_old] == pieces.offsets[1:][of_old])
    chunk.edit(split_rows(table, chosen, pieces))


def rewrite_rows(
    chunk: Chunk, step: str, rows: I64, forms: I32, confidences: F32 | None = None
) -> None:
    """Give these rows new text, cut as the scanner cuts it. An empty one joins the row before."""
    table, languages = chunk.table, chunk.row_languages()
    chunk.blame(step, rows, confidences)
    new = np.zeros_like(table.forms)
    new[rows] = forms
    if holds_any(merged := forms == EMPTY):
        joins = np.zeros(len(new), bool)
        joins[rows[merged]] = True
        table, new, languages = merge_rows(table, joins), new[~joins], languages[~joins]
    chunk.edit(split_rows(table, *chunk.store.look_up(TOKENS_OF, new, languages)))


def drop_tokens(chunk: Chunk, step: str, dropped: Flags) -> None:
    if holds_any(dropped):
        chunk.blame(step, dropped)
        chunk.edit(drop_rows(chunk.store, chunk.table, dropped))


def join_tokens(chunk: Chunk, step: str, joins: Flags, joiner: str, kind: int) -> None:
    """Make one token of each row and those that join it, with `joiner` for their spaces."""
    if not holds_any(joins):
        return
    store, table = chunk.store, chunk.table
    takes_part = joins | np.append(joins[1:], False)
    rows = takes_part.nonzero()[0]
    forms = store.spellings(table.forms[rows]).to_list()
    spaced = (joins & (table.gaps != EMPTY))[rows].tolist()
    pieces = [joiner * space + form for space, form in zip(spaced, forms, strict=True)]
    leads = (~joins[rows]).nonzero()[0]
    joined = ["".join(pieces[a:b]) for a, b in pairwise([*leads.tolist(), len(rows)])]
    new, kinds = table.forms.copy(), table.kinds.copy()
    new[rows[leads]], kinds[rows[leads]] = store.add_strings(joined), kind
    chunk.blame(step, takes_part)
    chunk.edit(merge_rows(table._replace(forms=new, kinds=kinds), joins))
