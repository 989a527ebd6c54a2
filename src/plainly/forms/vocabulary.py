"""The distinct forms met in each language, so that each is worked out once.

Forms are asked for after a piece's workspace was given back, and a standard form need not be a
word of the text, so this stage has tables of its own among the workspace's notes.
"""

import os
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from typing import Any, Generic, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from plainly.engine.arrays import I32, I64, U8
from plainly.engine.kernel import kernel
from plainly.engine.texts import Texts, from_strings
from plainly.engine.words import WordTable, add_word, empty_table
from plainly.engine.workspace import TABLE_WORDS, borrow_workspace
from plainly.forms.traits import lower_case_of
from plainly.forms.words import Words, ranges, take
from plainly.tokens.kinds import HASHTAG, SYMBOL

#: The id of the empty form, and of tokens that have no forms: links, emoji, very long runs.
NO_WORD = 0
LONGEST_FORM_BYTES = 200
PADDING = np.zeros(8, np.uint8)

Notes = TypeVar("Notes", bound=tuple[Any, ...])


class Vocabulary:
    def __init__(self, language: str) -> None:
        self.language = language
        self.written = [""]
        self.folded = [""]  # in lower case, with plain apostrophes
        self._lower = lower_case_of(language)
        self._table = empty_table(0, 0)
        self._notes: dict[Hashable, _Growing[Any]] = {}

    def ids(self, forms: Texts, kinds: U8) -> I32:
        if forms.size == 0:
            return np.empty(0, np.int32)
        known, table = len(self.written), self._table
        room = table.offsets.item(table.used.item()) + forms.offsets[-1] - forms.offsets[0]
        if known + forms.size >= len(table.offsets) or room + len(PADDING) > len(table.data):
            # A random seed keeps anyone from writing texts whose words all collide.
            table = empty_table(2 * (known + forms.size), 2 * room, int.from_bytes(os.urandom(7)))
            _add(table, self.spellings(0), np.zeros(known, np.uint8))
            self._table = table
        ids = _add(table, forms, kinds)
        if table.used.item() > known:
            new = self.spellings(known).to_list()
            self.written += new
            self.folded += [form.replace("’", "'") for form in map(self._lower, new)]
        return ids

    def ids_of(self, words: list[str]) -> I32:
        return self.ids(from_strings(words), np.zeros(len(words), np.uint8))

    def spellings(self, first: int) -> Texts:
        """The forms from the id `first` on, as written."""
        stop = max(self._table.used.item(), 1) + 1
        offsets = self._table.offsets[first:stop] if stop > 2 else np.zeros(2 - first)
        return Texts(self._table.data, offsets.astype(np.int64))

    def notes(self, work: Callable[..., Notes], *settings: Hashable) -> Notes:
        """Columns with a row per id. `work(self, first, *settings)` gives those from `first` on."""
        kept = self._notes.get((work, settings))
        if kept is None:
            kept = self._notes[work, settings] = _Growing()
        while kept.rows < (rows := len(self.written)):  # the work may add words
            kept.extend(work(self, kept.rows, *settings), rows)
        return kept.columns  # type: ignore[no-any-return]


class Run(NamedTuple):
    """The texts of one language."""

    words: Words
    tokens: I64 | None  # where its tokens stand among all; None if it holds them all
    vocabulary: Vocabulary
    ids: I32


@contextmanager
def runs_of(words: Words) -> Iterator[list[Run]]:
    """The texts by language. Nothing in a run may be used after the block."""
    with borrow_workspace() as workspace:
        kept: dict[str, Vocabulary] = workspace.notes(Vocabulary, lambda _: {})
        if sum(len(vocabulary.written) for vocabulary in kept.values()) > TABLE_WORDS:
            kept.clear()
        runs, labels = [], set(words.labels.tolist())
        for label in labels or [0]:
            language = words.languages[label] if labels else "und"
            if language not in kept:
                kept[language] = Vocabulary(language)
            own, tokens = _select(words, label) if len(labels) > 1 else (words, None)
            runs.append(Run(own, tokens, kept[language], kept[language].ids(own.forms, own.kinds)))
        yield runs


def _select(words: Words, label: int) -> tuple[Words, I64]:
    texts = np.flatnonzero(words.labels == label)
    sizes = words.firsts[texts + 1] - words.firsts[texts]
    tokens = ranges(words.firsts[texts], sizes)
    firsts = np.concatenate(([0], sizes.cumsum())).astype(np.int32)
    forms = take(words.forms, tokens)
    return Words(forms, words.kinds[tokens], firsts, words.languages, words.labels[texts]), tokens


class _Growing(Generic[Notes]):
    """Arrays and `Texts` that rows are appended to. They may be longer than their rows."""

    columns: Notes

    def __init__(self) -> None:
        self.rows = 0

    def extend(self, new: Notes, rows: int) -> None:
        if self.rows:
            new = type(new)(*map(self._extended, self.columns, new))
        self.columns, self.rows = new, rows

    def _extended(self, old: Any, new: Any) -> Any:
        if not isinstance(old, Texts):
            return _put(old, self.rows, new)
        used = old.offsets.item(self.rows)
        offsets = _put(old.offsets, self.rows + 1, new.offsets[1:] + used)
        return Texts(_put(old.data, used, new.data[: new.offsets[-1]]), offsets)


def _put(array: NDArray[Any], at: int, new: NDArray[Any]) -> NDArray[Any]:
    if at + len(new) > len(array) or not array.flags.writeable:
        larger = np.empty(2 * (at + len(new)), array.dtype)
        larger[:at] = array[:at]
        array = larger
    array[at : at + len(new)] = new
    return array


def padded(texts: Texts) -> Texts:
    """With the bytes after the last word that word tables need."""
    start, end = texts.offsets[0], texts.offsets[-1]
    return Texts(np.concatenate((texts.data[start:end], PADDING)), texts.offsets - start)


def table_from(words: Texts) -> WordTable:
    """A table of distinct words, of which the first is the empty one."""
    table = empty_table(words.size, int(words.offsets[-1]))
    _add(table, words, np.zeros(words.size, np.uint8))
    return table


def _add(table: WordTable, forms: Texts, kinds: U8) -> I32:
    ids = np.empty(forms.size, np.int32)
    _add_forms(table, padded(forms), kinds, ids)
    return ids


@kernel
def _add_forms(table: WordTable, forms: Texts, kinds: U8, ids: I32) -> None:
    for token in range(len(ids)):
        start, end = forms.offsets[token], forms.offsets[token + 1]
        has_forms = kinds[token] <= SYMBOL or kinds[token] == HASHTAG
        if has_forms and end - start <= LONGEST_FORM_BYTES:
            ids[token] = add_word(table, forms.data, start, end)
        else:
            ids[token] = NO_WORD
