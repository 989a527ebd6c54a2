"""The values of one attribute in one lexeme store, and how threads share the work of filling them.

A thread claims the words that it misses, and works them out while others do theirs. Rows are
numbered in the order in which they are published, so memory grows with the words that are met.
"""

from threading import Condition, Lock
from typing import Any, NamedTuple

import numpy as np

from plainly.engine.arrays import I32, I64, U16, I32Matrix
from plainly.engine.kernel import brief_kernel, inline_kernel, kernel
from plainly.engine.machine import prefetch
from plainly.engine.ragged import appended, with_room

_MOST_CLAIMS = 1 << 15  # at a time, which bounds the scratch space of an attribute's function
_AHEAD = 16  # tokens between asking for memory and reading it
# An entry is a lexeme in one language. Those of a lexeme form a linked list.
_LANGUAGE, _NEXT, _ROW, _ENTRY_FIELDS = range(4)
_UNCLAIMED, _CLAIMED = -1, -2  # in place of a row
_LANGUAGE_BITS = 10
_NO_LANGUAGE = 1 << 16


class _Index(NamedTuple):
    #: By lexeme: the row that it was last found to have, above the bits of that row's language.
    #: Most look-ups read nothing else.
    latest: I32
    firsts: I32  # by lexeme: its first entry, or 0
    entries: I32Matrix
    used: I64  # one item


class Claims(NamedTuple):
    entries: I32
    lexemes: I32
    languages: U16


def _empty_claims(size: int) -> Claims:
    return Claims(np.empty(size, np.int32), np.empty(size, np.int32), np.empty(size, np.uint16))


class AttributeColumn:
    def __init__(self, of_empty_word: Any) -> None:
        self.values, self._rows = of_empty_word, 1
        nothing, entries = np.zeros(0, np.int32), np.zeros((1, _ENTRY_FIELDS), np.int32)
        self._index = _Index(nothing, nothing, entries, np.ones(1, np.int64))
        self._claims = _empty_claims(_MOST_CLAIMS)
        self._lock = Lock()
        self._published, self._waiting = Condition(self._lock), 0

    def claim(
        self, lexemes: int, ids: I32, languages: U16, rows: I32, is_begun: bool
    ) -> Claims | None:
        """Words to work out, grouped by language; None once `rows` is filled.

        `lexemes` is the store's capacity. `is_begun` says that only the negative `rows` are open.
        """
        with self._lock:
            if len(self._index.firsts) < lexemes:
                self._make_room(lexemes, 0)
            while True:
                claimed, pending, unlisted = _claim(
                    self._index, ids, languages, rows, is_begun, self._claims
                )
                if claimed:
                    _group_by_language(self._claims, claims := _empty_claims(claimed))
                    return claims
                if unlisted:
                    self._make_room(lexemes, unlisted)
                elif pending:
                    self._waiting += 1
                    self._published.wait()
                else:
                    return None
                is_begun = True

    def publish(self, claims: Claims, values: Any) -> None:
        with self._lock:
            self.values = appended(self.values, self._rows, values, len(claims.entries))
            self._rows = _number_rows(self._index.entries, claims.entries, self._rows)
            self._wake()

    def release(self, claims: Claims) -> None:
        with self._lock:
            self._index.entries[claims.entries, _ROW] = _UNCLAIMED
            self._wake()

    def _wake(self) -> None:
        if self._waiting:
            self._waiting = 0
            self._published.notify_all()

    def _make_room(self, lexemes: int, more_entries: int) -> None:
        latest, firsts, entries, used = self._index
        if len(firsts) < lexemes:
            latest, firsts = np.zeros(lexemes, np.int32), np.zeros(lexemes, np.int32)
            firsts[: len(self._index.firsts)] = self._index.firsts
        entries = with_room(entries, used.item(), min(more_entries, _MOST_CLAIMS))
        self._index = _Index(latest, firsts, entries, used)


@inline_kernel
def _entry_of(index: _Index, lexeme: int, language: int) -> int:
    """A new one if need be; 0 if there is no room for that."""
    entries, entry, previous = index.entries, index.firsts[lexeme] + 0, 0
    while entry and entries[entry, _LANGUAGE] != language:
        entry, previous = entries[entry, _NEXT] + 0, entry
    if entry or index.used[0] == len(entries):
        return int(entry)
    entry = index.used[0]
    index.used[0] += 1
    entries[entry, _LANGUAGE], entries[entry, _NEXT], entries[entry, _ROW] = language, 0, _UNCLAIMED
    if previous:
        entries[previous, _NEXT] = entry
    else:
        index.firsts[lexeme] = entry
    return int(entry)


@kernel
def _claim(
    index: _Index, ids: I32, languages: U16, rows: I32, is_begun: bool, claims: Claims
) -> tuple[int, int, int]:
    """Count the entries claimed, the ids that wait for a claim, and those left without room."""
    claimed = pending = unlisted = 0
    for at in range(len(ids)):
        if is_begun and rows[at] >= 0:
            continue
        prefetch(index.latest, ids[min(at + _AHEAD, len(ids) - 1)])
        lexeme, language = max(ids[at], 0), languages[at] + 0 if len(languages) else 0
        latest = index.latest[lexeme] + 0
        rows[at] = latest >> _LANGUAGE_BITS
        is_known = (latest != 0) & (latest & (1 << _LANGUAGE_BITS) - 1 == language)
        if is_known | (lexeme == 0):
            continue
        entry = _entry_of(index, lexeme, language)
        row = rows[at] = index.entries[entry, _ROW] + 0 if entry else _UNCLAIMED
        if row > 0 and row < 1 << 31 - _LANGUAGE_BITS and language < 1 << _LANGUAGE_BITS:
            index.latest[lexeme] = row << _LANGUAGE_BITS | language
        elif entry and row == _UNCLAIMED and claimed < len(claims.entries):
            index.entries[entry, _ROW], claims.entries[claimed] = _CLAIMED, entry
            claims.lexemes[claimed], claims.languages[claimed] = lexeme, language
            claimed += 1
        pending += row < 0
        unlisted += entry == 0
    return claimed, pending, unlisted


@brief_kernel
def _group_by_language(claims: Claims, out: Claims) -> None:
    """Copy as many claims as `out` takes, in a pass for each of their few languages."""
    copied = language = 0
    while copied < len(out.entries):
        following = _NO_LANGUAGE
        for claim in range(len(out.entries)):
            if claims.languages[claim] == language:
                out.entries[copied] = claims.entries[claim]
                out.lexemes[copied], out.languages[copied] = claims.lexemes[claim], language
                copied += 1
            elif claims.languages[claim] > language:
                following = min(following, claims.languages[claim] + 0)
        language = following


@brief_kernel
def _number_rows(entries: I32Matrix, published: I32, first: int) -> int:
    for at in range(len(published)):
        entries[published[at], _ROW] = first + at
    return first + len(published)
