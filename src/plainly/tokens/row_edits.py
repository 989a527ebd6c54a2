"""Drops, splits and merges the rows of a token table, and keeps the spaces between them right."""

from typing import NamedTuple

import numpy as np

from plainly.engine.arrays import I32, I64, U8, Flags
from plainly.engine.kernel import inline_kernel, kernel
from plainly.engine.lexemes import (
    EMPTY,
    LINE_BREAK,
    SPACE,
    Attribute,
    LexemeStore,
    NewWords,
    language_names,
)
from plainly.engine.ragged import Ragged, offsets_of
from plainly.engine.texts import from_strings
from plainly.engine.word_table import WordTable
from plainly.engine.workspace import borrow_workspace
from plainly.tokens.ascii import byte_set
from plainly.tokens.conventions import column_of
from plainly.tokens.kinds import PUNCT
from plainly.tokens.table import TokenTable, tabulate
from plainly.tokens.tokenizer import tokenizer_for

_OPENS, _CLOSES = byte_set(b"([{"), byte_set(b".,;:!?)]}")
_SAME_KIND = 0xFF


def drop_rows(store: LexemeStore, table: TokenTable, dropped: Flags) -> TokenTable:
    """Of the gaps around a run of dropped rows one stays, and a line break is never lost."""
    kept, firsts = np.empty(len(dropped), np.int64), np.empty_like(table.firsts)
    gaps = table.gaps.copy()
    count = _drop(store.table, table, dropped.view(np.uint8), gaps, kept, firsts)
    return table._replace(gaps=gaps).rows(kept[:count], firsts)


def merge_rows(table: TokenTable, joins: Flags) -> TokenTable:
    """Each row takes in the span of those after it that join it. Its form stays."""
    kept = (~joins).nonzero()[0]
    merged = table.rows(kept, kept.searchsorted(table.firsts).astype(np.int32))
    return merged._replace(ends=np.maximum.reduceat(table.ends, kept))


def keep_apart(table: TokenTable, changed: Flags, are_words: Flags) -> TokenTable:
    """Put a space where a changed word touches another word."""
    gaps = table.gaps.copy()
    _space_out(table.firsts, changed.view(np.uint8), are_words.view(np.uint8), gaps)
    return table._replace(gaps=gaps)


class Pieces(NamedTuple):
    """The rows that a form is split into."""

    forms: I32
    gaps: I32
    kinds: U8


def split_rows(table: TokenTable, rows: I32, pieces: Ragged) -> TokenTable:
    """Repeat each row for its `pieces`, which `rows` selects. One without any stays."""
    size = _count_pieces(rows, pieces.offsets)
    if size == 0:
        return table
    owners, firsts = np.empty(size, np.int64), np.empty_like(table.firsts)
    split = Pieces(np.empty(size, np.int32), np.empty(size, np.int32), np.empty(size, np.uint8))
    _split(table, rows, pieces.items, pieces.offsets, owners, firsts, split)
    return table.rows(owners, firsts)._replace(
        forms=split.forms, gaps=split.gaps, kinds=split.kinds
    )


def _words_of(forms: NewWords) -> Ragged:
    lists = [
        [word for word in form.split(" ") if word] if " " in form else []
        for form in forms.spellings.to_list()
    ]
    ids = forms.store.add(from_strings([word for words in lists for word in words]))
    pieces = Pieces(ids, np.full_like(ids, SPACE), np.full(len(ids), _SAME_KIND, np.uint8))
    return Ragged(pieces, offsets_of(np.fromiter(map(len, lists), np.int64, len(lists))))


def _tokens_of(forms: NewWords) -> Ragged:
    texts, names = forms.spellings, language_names()
    columns = np.array([column_of(names[language]) for language in forms.languages], np.int32)
    with borrow_workspace(forms.store) as workspace:
        tokenizer = tokenizer_for(workspace, texts)
        tokens = tokenizer.cut(texts, columns)
        table = tabulate(forms.store, tokenizer.buffer, tokens, texts.size)
    return Ragged(Pieces(table.forms, table.gaps, table.kinds), table.firsts.astype(np.int64))


#: The pieces of a form between its spaces; and as the scanner cuts it in its language.
WORDS_OF, TOKENS_OF = Attribute(_words_of), Attribute(_tokens_of)


@kernel
def _has_line_break(words: WordTable, lexeme: int) -> bool:
    for at in range(words.offsets[lexeme], words.offsets[lexeme + 1]):
        if words.data[at] == 0x0A:
            return True
    return False


@inline_kernel
def _gap_between(words: WordTable, table: TokenTable, before: int, after: int) -> int:
    """The gap between two rows, once those in between are gone."""
    left, right = int(table.gaps[before + 1] + 0), int(table.gaps[after] + 0)
    if _has_line_break(words, right):
        return right
    if _has_line_break(words, left):
        return left
    for row in range(before + 1, after):
        if _has_line_break(words, table.gaps[row]) or _has_line_break(words, table.forms[row]):
            return LINE_BREAK
    last, first = words.offsets[table.forms[before] + 1] - 1, words.offsets[table.forms[after]]
    if left == EMPTY and table.kinds[before] == PUNCT and _OPENS[words.data[last]]:
        return EMPTY
    if right == EMPTY and table.kinds[after] == PUNCT and _CLOSES[words.data[first]]:
        return EMPTY
    return right or left or SPACE


@kernel
def _drop(
    words: WordTable, table: TokenTable, dropped: U8, gaps: I32, kept: I64, firsts: I32
) -> int:
    count = firsts[0] = 0
    for text in range(len(firsts) - 1):
        for row in range(table.firsts[text], table.firsts[text + 1]):
            if dropped[row]:
                continue
            if count == firsts[text]:
                gaps[row] = EMPTY
            elif kept[count - 1] < row - 1:
                gaps[row] = _gap_between(words, table, kept[count - 1], row)
            kept[count] = row
            count += 1
        firsts[text + 1] = count
    return count


@kernel
def _space_out(firsts: I32, changed: U8, are_words: U8, gaps: I32) -> None:
    for text in range(len(firsts) - 1):
        for row in range(firsts[text] + 1, firsts[text + 1]):
            touches = gaps[row] == EMPTY and are_words[row - 1] and are_words[row]
            if touches and (changed[row - 1] or changed[row]):
                gaps[row] = SPACE


@kernel
def _count_pieces(rows: I32, offsets: I64) -> int:
    """The number of rows after splitting, or 0 if none has pieces."""
    pieces = whole = 0
    for row in rows:
        pieces += offsets[row + 1] - offsets[row]
        whole += offsets[row + 1] == offsets[row]
    return pieces + whole if pieces else 0


@kernel
def _split(
    table: TokenTable,
    rows: I32,
    pieces: Pieces,
    offsets: I64,
    owners: I64,
    firsts: I32,
    out: Pieces,
) -> None:
    count = firsts[0] = 0
    for text in range(len(firsts) - 1):
        for row in range(table.firsts[text], table.firsts[text + 1]):
            first, stop = offsets[rows[row]], offsets[rows[row] + 1]
            for piece in range(first, max(stop, first + 1)):
                form, gap, kind = table.forms[row], table.gaps[row], table.kinds[row]
                if stop > first:
                    form, gap = pieces.forms[piece], pieces.gaps[piece] if piece > first else gap
                    kind = kind if pieces.kinds[piece] == _SAME_KIND else pieces.kinds[piece]
                owners[count], out.forms[count], out.gaps[count] = row, form, gap
                out.kinds[count] = kind
                count += 1
        firsts[text + 1] = count
