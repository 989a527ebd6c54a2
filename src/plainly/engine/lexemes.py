"""The lexeme store: an id for each distinct string, and attributes worked out once for each.

It plays the part of spaCy's `Vocab`. All threads share it. An attribute depends on the word and
its language alone, so forgetting one changes speed and never a result.
"""

import os
from collections.abc import Callable, Sequence
from threading import Lock
from typing import Any, Generic, NamedTuple, TypeVar
from weakref import WeakKeyDictionary, WeakSet

import numpy as np

from plainly.engine.arrays import I32, I64, U8, U16
from plainly.engine.attribute_column import AttributeColumn
from plainly.engine.kernel import kernel
from plainly.engine.spans import copy_word
from plainly.engine.texts import SURROGATES, Texts, from_strings
from plainly.engine.word_table import ABSENT, WordTable, add_word, add_words, empty_table, padded

#: The strings that every store starts with. The empty one also stands for "no word".
EMPTY, SPACE, LINE_BREAK = range(3)
#: A store that has outgrown these is replaced by an empty one, which bounds memory.
MOST_LEXEMES, MOST_BYTES = 1 << 19, 1 << 24

_FIRST_LEXEMES, _BYTES_PER_LEXEME = 1 << 16, 16
_NO_LANGUAGES = np.empty(0, np.uint16)
_PADDING = "\0" * 8

Values = TypeVar("Values")

_language_names = ["und"]
_language_ids = {"und": 0}


def language_id(name: str) -> int:
    """A small number for a language, the same in every store and model of this process."""
    if name not in _language_ids:
        with _registry_lock:
            if name not in _language_ids:
                _language_names.append(name)
                _language_ids[name] = len(_language_names) - 1
    return _language_ids[name]


def language_names() -> Sequence[str]:
    """By `language_id`."""
    return _language_names


class NewWords(NamedTuple):
    """The words that an attribute is to be worked out for, grouped by language."""

    store: "LexemeStore"
    ids: I32
    languages: U16
    spellings: Texts  # with the eight bytes of padding that word tables need


class Attribute(Generic[Values]):
    """Something about a word that needs no context, such as its stem or its candidates.

    `compute` gives a row for each of some new words: an array, `Texts`, `Ragged`, or a NamedTuple
    of those. It runs in several threads at once, may look other attributes up, and is also asked
    about the empty word. Stores let go of the rows when the attribute itself is discarded.
    """

    def __init__(self, compute: Callable[[NewWords], Values]) -> None:
        self.compute = compute


class LexemeStore:
    def __init__(self) -> None:
        self._lock = Lock()
        self._columns: WeakKeyDictionary[Attribute[Any], AttributeColumn] = WeakKeyDictionary()
        #: Only ever appended to or replaced, so a reader needs no lock for the ids that it holds.
        self.table = _seeded_table(_FIRST_LEXEMES, _FIRST_LEXEMES * _BYTES_PER_LEXEME)
        self.add_strings(["", " ", "\n"])
        _stores.add(self)

    def intern(self, fill: Callable[..., bool], *arguments: Any) -> None:
        """Run `fill(table, *arguments)`, a kernel that adds words and says whether all fitted."""
        with self._lock:
            while not fill(self.table, *arguments):
                self.table = _enlarged(self.table)

    def add_spans(self, data: U8, starts: I32, ends: I32) -> I32:
        """The id of each span of `data`, which has eight bytes of padding."""
        ids = np.empty(len(starts), np.int32)
        self.intern(_add_spans, data, starts, ends, ids)
        return ids

    def add(self, words: Texts) -> I32:
        ids = np.empty(words.size, np.int32)
        self.intern(add_words, padded(words), ids)
        return ids

    def add_strings(self, words: Sequence[str]) -> I32:
        ids = np.empty(len(words), np.int32)
        self.intern(add_words, from_strings([*words, _PADDING]), ids)
        return ids

    def spellings(self, ids: I32, padding: int = 0) -> Texts:
        table, offsets = self.table, np.empty(len(ids) + 1, np.int64)
        out = Texts(np.empty(_measure(table.offsets, ids, offsets) + padding, np.uint8), offsets)
        _spell(table, ids, out)
        return out

    def spelling(self, lexeme: int) -> str:
        table = self.table
        start, end = table.offsets.item(lexeme), table.offsets.item(lexeme + 1)
        return str(table.data.data[start:end], "utf-8", SURROGATES)

    def look_up(
        self, attribute: Attribute[Values], ids: I32, languages: U16 = _NO_LANGUAGES
    ) -> tuple[I32, Values]:
        """For each id its row in the attribute's values, and those values.

        EMPTY and ABSENT have row 0, so they can mask tokens out. `languages` holds a `language_id`
        for each id, if the attribute depends on it. The arrays are longer than their rows.
        """
        column = self._columns.get(attribute)
        if column is None:
            empty = self._new_words(np.zeros(1, np.int32), np.zeros(1, np.uint16))
            column = AttributeColumn(attribute.compute(empty))
            with self._lock:
                column = self._columns.setdefault(attribute, column)
        rows, is_begun = np.empty(len(ids), np.int32), False
        while claims := column.claim(len(self.table.offsets), ids, languages, rows, is_begun):
            try:
                words = self._new_words(claims.lexemes, claims.languages)
                column.publish(claims, attribute.compute(words))
            except BaseException:
                column.release(claims)
                raise
            is_begun = True
        return rows, column.values

    def values(self, attribute: Attribute[Any], ids: I32, languages: U16 = _NO_LANGUAGES) -> Any:
        """The value for each id, of an attribute that is one array."""
        rows, values = self.look_up(attribute, ids, languages)
        return values.take(rows, 0)

    @property
    def is_full(self) -> bool:
        size = self.table.used.item()
        return bool(size > MOST_LEXEMES or self.table.offsets.item(size) > MOST_BYTES)

    def forget_attributes(self) -> None:
        self._columns = WeakKeyDictionary()

    def _new_words(self, ids: I32, languages: U16) -> NewWords:
        return NewWords(self, ids, languages, self.spellings(ids, padding=8))


@kernel
def _add_spans(table: WordTable, data: U8, starts: I32, ends: I32, ids: I32) -> bool:
    for span in range(len(ids)):
        ids[span] = add_word(table, data, starts[span], ends[span])
        if ids[span] == ABSENT:
            return False
    return True


@kernel
def _measure(bounds: I32, ids: I32, offsets: I64) -> int:
    size = offsets[0] = 0
    for at, lexeme in enumerate(ids):
        size = offsets[at + 1] = size + bounds[lexeme + 1] - bounds[lexeme]
    return size


@kernel
def _spell(table: WordTable, ids: I32, out: Texts) -> None:
    for at, lexeme in enumerate(ids):
        start, end = table.offsets[lexeme], table.offsets[lexeme + 1]
        copy_word(table.data, start, end, out.data, out.offsets[at])


def _seeded_table(words: int, data_bytes: int) -> WordTable:
    # A random seed keeps anyone from writing texts whose words all collide.
    return empty_table(words, data_bytes, int.from_bytes(os.urandom(7)))


def _enlarged(table: WordTable) -> WordTable:
    size, words, room = table.used.item(), len(table.offsets) - 1, len(table.data)
    # All words are hashed anew, so a small table takes a large step.
    growth = 4 if 4 * words <= MOST_LEXEMES and size == words else 2
    larger = _seeded_table(growth * words if size == words else words, growth * room)
    add_words(larger, Texts(table.data, table.offsets.astype(np.int64)), np.empty(size, np.int32))
    return larger


_shared: LexemeStore | None = None
_stores: WeakSet[LexemeStore] = WeakSet()
_registry_lock = Lock()


def shared_store() -> LexemeStore:
    """The store for a new chunk. Chunks and results that hold ids of an earlier one keep that."""
    global _shared
    if (store := _shared) is not None and not store.is_full:
        return store
    fresh = LexemeStore()
    with _registry_lock:
        if _shared is store or _shared is None:
            if store is not None:
                store.forget_attributes()
            _shared = fresh
        return _shared


def forget_words() -> None:
    """Have the next call meet every word as new."""
    global _shared
    _shared = None


def _after_fork() -> None:
    """Other threads' locks and claims would never be released in the child."""
    global _registry_lock
    _registry_lock = Lock()
    for store in _stores:
        store._lock = Lock()
        store.forget_attributes()
    forget_words()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_after_fork)
