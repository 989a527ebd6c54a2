"""The distinct words met so far, so that each is worked out once. A word is a form in a language.

Forms are asked for after a piece's workspace was given back, and a standard form need not be a
word of the text, so this stage has a table of its own among the workspace's notes. All languages
share it: a piece then takes the same few steps however many of them it holds.
"""

import os
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Container, Hashable, Iterator
from contextlib import contextmanager
from itertools import compress, count, repeat
from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from plainly.engine.arrays import I32, I64, U8, U16
from plainly.engine.kernel import kernel
from plainly.engine.machine import prefetch
from plainly.engine.spans import copy_word, gather
from plainly.engine.texts import Texts, from_strings
from plainly.engine.word_table import WordTable, add_word, empty_table, hash_bytes
from plainly.engine.workspace import TABLE_WORDS, borrow_workspace
from plainly.forms.words import Words
from plainly.tokens.kinds import HASHTAG, SYMBOL
from plainly.traits import Trait, has_trait, lower_case_of

#: The id of the empty form, and of tokens that have no forms: links, emoji, very long runs.
NO_WORD = 0
LONGEST_FORM_BYTES = 200
PADDING = np.zeros(8, np.uint8)
#: The last bytes of the marks. Some letters end in the same, which costs only time.
_ENDS_MARK = np.isin(np.arange(256), [mark.encode()[-1] for mark in " '’#＃-"]).view(np.uint8)
_AHEAD = 8  # keys
_CODE_BYTES = 2  # a key is its language's code, then the form

Notes = TypeVar("Notes")


class Batch(NamedTuple):
    """Words of one language, with ids in a row."""

    language: str
    start: int  # counted from the first id that was asked for
    written: list[str]
    folded: list[str]
    marked: list[int]  # the rows that may have a space, an apostrophe, a hyphen or a `#`

    def rows_in(self, listed: Container[str]) -> Iterator[int]:
        return compress(count(), map(listed.__contains__, self.folded))


class Vocabulary:
    def __init__(self) -> None:
        self.written = [""]
        self.folded = [""]  # in lower case, with plain apostrophes
        self.languages = ["und"]  # by code
        self.codes: U16 = np.zeros(1, np.uint16)  # by id
        self._code_of = {"und": 0}
        self._batch_stops = [1]
        self._marked: list[int] = []
        self._table = table_from(from_strings([""]))
        self._notes: dict[Hashable, tuple[int, Any]] = {}

    def code(self, language: str) -> int:
        if language not in self._code_of:
            self._code_of[language] = len(self.languages)
            self.languages.append(language)
        return self._code_of[language]

    def language(self, word: int) -> str:
        return self.languages[self.codes.item(word)]

    def ids(self, forms: Texts, kinds: U8, codes: U16) -> I32:
        """`codes` has the language of each form."""
        order = codes.argsort(kind="stable")  # so that new words come in batches
        room = forms.offsets.item(-1) - forms.offsets.item(0) + _CODE_BYTES * forms.size
        keys = Texts(np.empty(room + len(PADDING), np.uint8), np.empty(forms.size + 1, np.int64))
        _write_keys(forms, kinds, codes, order, keys)
        self._make_room(forms.size, room)
        ids = np.empty(forms.size, np.int32)
        _add_keys(self._table, keys, order, ids)
        if self._table.used.item() > len(self.written):
            self._list_new_words()
        return ids

    def ids_of(self, words: list[str], hosts: NDArray[Any]) -> I32:
        """Each word is taken to be in the language of its host, which is an id."""
        return self.ids(from_strings(words), np.zeros(len(words), np.uint8), self.codes[hosts])

    def spellings(self, first: int) -> Texts:
        """The forms from the id `first` on, as written."""
        offsets = self._table.offsets[first : self._table.used.item() + 1]
        starts = np.minimum(offsets[:-1] + _CODE_BYTES, offsets[1:])
        return gather(self._table.data, starts, offsets[1:])

    def batches(self, first: int) -> Iterator[Batch]:
        """The words from the id `first` on."""
        start = first
        for stop in self._batch_stops[bisect_right(self._batch_stops, first) :]:
            written, folded = self.written[start:stop], self.folded[start:stop]
            ids = self._marked[bisect_left(self._marked, start) : bisect_left(self._marked, stop)]
            marked = [word - start for word in ids]
            yield Batch(self.language(start), start - first, written, folded, marked)
            start = stop

    def notes(self, work: Callable[..., Notes], *settings: Hashable) -> Notes:
        """Columns with a row per id. `work(self, first, *settings)` gives those from `first` on.

        It gives an array, `Texts`, `Nested`, or a NamedTuple of those. They may be longer than
        their rows.
        """
        rows, kept = self._notes.get((work, settings), (0, None))
        while rows < (stop := len(self.written)):  # the work may add words
            new = work(self, rows, *settings)
            rows, kept = stop, new if rows == 0 else _extended(kept, rows, new)
        self._notes[work, settings] = rows, kept
        return kept  # type: ignore[no-any-return]

    def _make_room(self, words: int, size: int) -> None:
        table, known = self._table, len(self.written)
        words, size = words + known, size + table.offsets.item(known)
        if words >= len(table.offsets) or size + len(PADDING) > len(table.data):
            # A random seed keeps anyone from writing texts whose words all collide.
            self._table = empty_table(3 * words, 3 * size, int.from_bytes(os.urandom(7)))
            _fill(self._table, Texts(table.data, table.offsets[: known + 1].astype(np.int64)))

    def _list_new_words(self) -> None:
        first, spellings = len(self.written), self.spellings(len(self.written))
        codes, is_marked = np.empty(spellings.size, np.uint16), np.empty(spellings.size, np.uint8)
        _read_keys(self._table, first, codes, is_marked)
        self.codes = _extended(self.codes, first, codes)
        self.written += spellings.to_list()
        for change in [*np.flatnonzero(codes[1:] != codes[:-1]).tolist(), len(codes) - 1]:
            start, stop = len(self.folded), first + change + 1
            self.folded += map(lower_case_of(self.language(start)), self.written[start:stop])
            self._batch_stops.append(stop)
        marked = (np.flatnonzero(is_marked) + first).tolist()
        self._marked += marked
        for word in marked:
            self.folded[word] = self.folded[word].replace("’", "'")


class Nested(NamedTuple):
    """Row `i` holds the items from `offsets[i]` up to `offsets[i + 1]`."""

    items: Any  # an array, or `Texts`
    offsets: I64


class Run:
    """Some tokens with their ids."""

    def __init__(self, words: Words, vocabulary: Vocabulary) -> None:
        self.words, self.vocabulary = words, vocabulary
        labels = words.labels if words.own_labels is None else words.own_labels
        codes = np.zeros(len(words.languages), np.uint16)
        for label in np.flatnonzero(np.bincount(labels)).tolist():
            codes[label] = vocabulary.code(words.languages[label])
        #: The language of each token.
        self.codes: U16 = codes.take(labels)
        if words.own_labels is None:
            self.codes = self.codes.repeat(np.diff(words.firsts))
        self.ids = vocabulary.ids(words.forms, words.kinds, self.codes)
        self._done: dict[Hashable, Any] = {}

    def form(self, token: int) -> str:
        word = self.ids.item(token)
        return self.words.form(token) if word == NO_WORD else self.vocabulary.written[word]

    def has_trait(self, trait: Trait) -> NDArray[np.bool_]:
        """Per token: whether its language has it."""
        found = np.array([has_trait(language, trait) for language in self.vocabulary.languages])
        return found.take(self.codes)

    def once(self, work: Callable[["Run"], Notes]) -> Notes:
        """`work(self)`, for what several forms need."""
        if work not in self._done:
            self._done[work] = work(self)
        return self._done[work]  # type: ignore[no-any-return]


@contextmanager
def run_of(words: Words) -> Iterator[Run]:
    """Nothing in the run may be used after the block."""
    with borrow_workspace() as workspace:
        kept: list[Vocabulary] = workspace.notes(Vocabulary, lambda _: [])
        if not kept or len(kept[0].written) > TABLE_WORDS:
            kept[:] = [Vocabulary()]
        yield Run(words, kept[0])


def _extended(old: Any, rows: int, new: Any) -> Any:
    """`new` after the first `rows` of `old`, in place while there is room."""
    if isinstance(old, Texts | Nested):
        used = old.offsets.item(rows)
        offsets = _extended(old.offsets, rows + 1, new.offsets[1:] + used)
        return type(old)(_extended(old[0], used, new[0]), offsets)
    if isinstance(old, tuple):
        return type(old)(*map(_extended, old, repeat(rows), new))
    if rows + len(new) > len(old) or not old.flags.writeable:
        larger = np.empty(2 * (rows + len(new)), old.dtype)
        larger[:rows] = old[:rows]
        old = larger
    old[rows : rows + len(new)] = new
    return old


def padded(texts: Texts) -> Texts:
    """With the bytes after the last word that word tables need."""
    start, end = texts.offsets[0], texts.offsets[-1]
    return Texts(np.concatenate((texts.data[start:end], PADDING)), texts.offsets - start)


def table_from(words: Texts) -> WordTable:
    """A table of distinct words, of which the first is the empty one."""
    table = empty_table(words.size, int(words.offsets[-1]))
    _fill(table, padded(words))
    return table


def _fill(table: WordTable, words: Texts) -> None:
    _add_keys(table, words, np.arange(words.size), np.empty(words.size, np.int32))


@kernel
def _write_keys(forms: Texts, kinds: U8, codes: U16, order: I64, keys: Texts) -> None:
    """A token that has no forms gets the empty key."""
    at = keys.offsets[0] = 0
    for key in range(len(order)):
        token = order[key]
        start, end = forms.offsets[token], forms.offsets[token + 1]
        has_forms = kinds[token] <= SYMBOL or kinds[token] == HASHTAG
        if has_forms and 0 < end - start <= LONGEST_FORM_BYTES:
            keys.data[at], keys.data[at + 1] = codes[token] >> 8, codes[token]
            at = copy_word(forms.data, start, end, keys.data, at + _CODE_BYTES)
        keys.offsets[key + 1] = at


@kernel
def _add_keys(table: WordTable, keys: Texts, order: I64, ids: I32) -> None:
    for key in range(len(order)):
        later = min(key + _AHEAD, len(order) - 1)
        code = hash_bytes(keys.data, keys.offsets[later], keys.offsets[later + 1], table.seed)
        prefetch(table.slots, code & (len(table.slots) - 1))
        ids[order[key]] = add_word(table, keys.data, keys.offsets[key], keys.offsets[key + 1])


@kernel
def _read_keys(table: WordTable, first: int, codes: U16, is_marked: U8) -> None:
    for row in range(len(codes)):
        start, marks = table.offsets[first + row], 0
        for at in range(start + _CODE_BYTES, table.offsets[first + row + 1]):
            marks |= _ENDS_MARK[table.data[at]] + 0
        codes[row], is_marked[row] = table.data[start] << 8 | table.data[start + 1], marks
