"""The token table: a row for each token, with its present form as a lexeme.

It plays the part of spaCy's `Doc`, as columns, for many texts. A table is never changed: a step
makes a new one that shares the columns that it leaves alone.
"""

from typing import Any, NamedTuple

import numpy as np

from plainly.engine.alignment import Changes, within_limit
from plainly.engine.arrays import I32, I64, U8, U16
from plainly.engine.kernel import inline_kernel, kernel
from plainly.engine.lexemes import EMPTY, SPACE, LexemeStore
from plainly.engine.machine import prefetch
from plainly.engine.masks import is_all_zero
from plainly.engine.spans import copy_word, gather
from plainly.engine.text_buffer import TextBuffer
from plainly.engine.texts import Texts
from plainly.engine.word_table import ABSENT, WordTable, add_word
from plainly.tokens.kinds import URL
from plainly.tokens.scanner import Tokens

#: Bits of `flags`. No step changes a mask. A name keeps what its capitals showed.
MASKED, NAME = 1, 2
_AHEAD = 8  # rows between asking for a spelling and reading it


class TokenTable(NamedTuple):
    """The rows of text `i` are those from `firsts[i]` up to `firsts[i + 1]`."""

    starts: I32  # in the buffer. Rows that came from one token share its span
    ends: I32
    kinds: U8
    forms: I32
    gaps: I32  # the lexeme of the white space before the row; EMPTY for a text's first
    sources: I32  # the scanned token that the row came from
    languages: U16  # 0, unless a step wrote the form in another language than its source's
    flags: U8
    # Per text
    firsts: I32
    heads: I32  # the lexemes of the white space before its first row, and after its last
    tails: I32

    def rows(self, chosen: I64, firsts: I32) -> "TokenTable":
        """These rows, of which `firsts` tells each text's. A row may be repeated."""
        columns: list[Any] = [column.take(chosen) for column in self[:-3]]
        return TokenTable._make((*columns, firsts, self.heads, self.tails))


class Rendering(NamedTuple):
    """The texts that a table spells, and the span of each row in a buffer of those."""

    texts: Texts
    starts: I32
    ends: I32


def tabulate(store: LexemeStore, buffer: TextBuffer, tokens: Tokens, count: int) -> TokenTable:
    """The scanner's tokens as they are written."""
    size = tokens.firsts.item(count)
    table = TokenTable(
        tokens.starts[:size].copy(),
        tokens.ends[:size].copy(),
        tokens.kinds[:size].copy(),
        tokens.words[:size].copy(),
        np.empty(size, np.int32),
        np.arange(size, dtype=np.int32),
        np.zeros(size, np.uint16),
        np.zeros(size, np.uint8),
        tokens.firsts[: count + 1].copy(),
        np.empty(count, np.int32),
        np.empty(count, np.int32),
    )
    store.intern(_intern_rows, buffer, table)
    return table


def unmasked_kinds(table: TokenTable) -> U8:
    """The kinds as models are to read them: a mask is a link, which they all leave alone."""
    if is_all_zero(table.flags):
        return table.kinds
    return np.where(table.flags & MASKED, np.uint8(URL), table.kinds)


def touching_rows(table: TokenTable) -> U8:
    """Whether each row follows another with no space."""
    touches = np.empty(len(table.gaps), np.uint8)
    _find_touching(table.gaps, table.firsts, touches)
    return touches


def render(store: LexemeStore, table: TokenTable) -> Rendering:
    words, rows = store.table, len(table.forms)
    offsets = np.empty(len(table.firsts), np.int64)
    starts, ends = np.empty(rows, np.int32), np.empty(rows, np.int32)
    room = table.ends.item(-1) * 3 // 2 + 32 if rows else 0
    while True:
        out = Rendering(Texts(np.empty(room, np.uint8), offsets), starts, ends)
        if (room := _render(words, table, out)) <= len(out.texts.data):
            within_limit(out.texts)
            return out


def differences(buffer: TextBuffer, table: TokenTable, rendering: Rendering) -> Changes:
    """The changes that turn the buffer's texts into the table's rendering."""
    spans = np.empty((4, 2 * len(table.forms) + 2 * len(table.firsts)), np.int32)
    starts, ends, new_starts, new_ends = spans[:, : _compare(buffer, table, rendering, *spans)]
    return Changes(starts.copy(), ends.copy(), gather(rendering.texts.data, new_starts, new_ends))


@kernel
def _find_touching(gaps: I32, firsts: I32, touches: U8) -> None:
    for text in range(len(firsts) - 1):
        for row in range(firsts[text], firsts[text + 1]):
            touches[row] = (gaps[row] == EMPTY) & (row > firsts[text])


@inline_kernel
def _gap(words: WordTable, data: U8, start: int, end: int) -> int:
    if start == end:
        return EMPTY
    return SPACE if end == start + 1 and data[start] == 0x20 else add_word(words, data, start, end)


@kernel
def _intern_rows(words: WordTable, buffer: TextBuffer, table: TokenTable) -> bool:
    data = buffer.data
    for text in range(len(table.heads)):
        at, first, stop = buffer.starts[text], table.firsts[text], table.firsts[text + 1]
        table.heads[text] = EMPTY
        for row in range(first, stop):
            if table.forms[row] == ABSENT:
                table.forms[row] = add_word(words, data, table.starts[row], table.ends[row])
            gap, at = _gap(words, data, at, table.starts[row]), table.ends[row]
            if gap == ABSENT or table.forms[row] == ABSENT:
                return False
            table.gaps[row] = gap if row > first else EMPTY
            if row == first:
                table.heads[text] = gap
        table.tails[text] = _gap(words, data, at, buffer.starts[text + 1] - 1)
        if table.tails[text] == ABSENT:
            return False
    return True


@inline_kernel
def _spell(words: WordTable, lexeme: int, out: U8, at: int) -> int:
    return copy_word(words.data, words.offsets[lexeme], words.offsets[lexeme + 1], out, at)


@kernel
def _render(words: WordTable, table: TokenTable, out: Rendering) -> int:
    """Returns the room needed."""
    data, offsets = out.texts
    at = offsets[0] = 0
    for text in range(len(table.heads)):
        at = _spell(words, table.heads[text], data, at)
        for row in range(table.firsts[text], table.firsts[text + 1]):
            prefetch(words.offsets, table.forms[min(row + _AHEAD, len(table.forms) - 1)])
            at = _spell(words, table.gaps[row], data, at)
            out.starts[row] = at + text + 1
            at = _spell(words, table.forms[row], data, at)
            out.ends[row] = at + text + 1
        at = offsets[text + 1] = _spell(words, table.tails[text], data, at)
    return at


@kernel
def _matching(old: U8, start: int, end: int, new: U8, first: int, last: int, step: int) -> int:
    """How many bytes two spans have in common at their start (`step` 1) or their end (-1)."""
    size, at, other = 0, start if step > 0 else end - 1, first if step > 0 else last - 1
    while size < min(end - start, last - first) and old[at] == new[other]:
        size, at, other = size + 1, at + step, other + step
    return size


@kernel
def _trim_gap(
    old: U8, start: int, end: int, new: U8, first: int, last: int
) -> tuple[int, int, int]:
    """Of a changed gap, where tokens were dropped: what goes, and where its replacement starts."""
    if _matching(old, start, end, new, first, last, -1) == last - first:
        return start, end - (last - first), last
    if _matching(old, start, end, new, first, last, 1) == last - first:
        return start + last - first, end, last
    return start, end, first


@kernel
def _compare(
    buffer: TextBuffer,
    table: TokenTable,
    rendering: Rendering,
    starts: I32,
    ends: I32,
    new_starts: I32,
    new_ends: I32,
) -> int:
    """List the gaps, and the runs of rows with one span, that differ. Returns their number."""
    old, new, count = buffer.data, rendering.texts.data, 0
    for text in range(len(table.heads)):
        row, stop, shift = table.firsts[text] + 0, table.firsts[text + 1], text + 1
        at, new_at = buffer.starts[text] + 0, rendering.texts.offsets[text]
        while row <= stop:
            start = end = buffer.starts[text + 1] - 1
            first = last = rendering.texts.offsets[text + 1]
            if row < stop:
                start, end, first = (
                    table.starts[row],
                    table.ends[row],
                    rendering.starts[row] - shift,
                )
                while row + 1 < stop and table.starts[row + 1] < end:
                    row, end = row + 1, max(end, table.ends[row + 1])
                last = rendering.ends[row] - shift
            same = _matching(old, start, end, new, first, last, 1)
            differs = same < max(end - start, last - first)
            gone, until, added = _trim_gap(old, at, start, new, new_at, first)
            if at == start and added < first and differs:
                first = new_at  # a space that is put in goes with the token that needed it
            elif at == start and added < first and count and ends[count - 1] == at:
                new_ends[count - 1] = first
            elif gone < until or added < first:
                starts[count], ends[count] = gone, until
                new_starts[count], new_ends[count] = added, first
                count += 1
            if differs:
                starts[count], ends[count] = start, end
                new_starts[count], new_ends[count] = first, last
                count += 1
            row, at, new_at = row + 1, end, last
    return count
