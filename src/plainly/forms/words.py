"""What this stage works on: the forms of some tokens, each as a lexeme in a language."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import Any, TypeVar

import numpy as np

from plainly.engine.arrays import I32, I64, U8, U16, Flags, I32Matrix
from plainly.engine.kernel import kernel
from plainly.engine.lazy import lazy
from plainly.engine.lexemes import (
    EMPTY,
    Attribute,
    LexemeStore,
    language_id,
    language_names,
    shared_store,
)
from plainly.engine.texts import Texts
from plainly.forms.screening import FOLDED_ID, LISTED_ID, LOWER_ID, SCREENED
from plainly.tokens.kinds import HASHTAG, INFLECTED, PUNCT, WORD, kind_is
from plainly.traits import Trait, languages_with

_LONGEST_FORM_BYTES = 200

Values = TypeVar("Values")


class Words:
    """A view of some columns of a token table. Text `i` has the tokens from `firsts[i]` on."""

    def __init__(
        self, store: LexemeStore, forms: I32, kinds: U8, firsts: I32, languages: U16
    ) -> None:
        """A form may hold spaces, or be empty. `languages` has a `language_id` for each token."""
        self.store, self.forms, self.kinds, self.firsts = store, forms, kinds, firsts
        self.languages = languages
        self._shared: dict[Callable[..., Any], Any] = {}

    @property
    def ids(self) -> I32:
        """What is looked up: the folded form of each inflected token."""
        return self._screened[FOLDED_ID]

    @property
    def listed(self) -> I32:
        """Of those, the ones that a list or a rule about marks may fit; EMPTY for the rest."""
        return self._screened[LISTED_ID]

    @property
    def lowered(self) -> I32:
        """The lower case of the forms that have the same in every language; EMPTY for the rest."""
        return self._screened[LOWER_ID]

    @lazy
    def _screened(self) -> list[I32]:
        rows, screened = self.store.look_up(SCREENED, self.inflected)
        columns = np.empty((screened.shape[1], len(rows)), np.int32)
        _take_columns(screened, rows, columns)
        return [columns[FOLDED_ID], columns[LISTED_ID], columns[LOWER_ID]]

    @lazy
    def inflected(self) -> I32:
        """The forms, but EMPTY for what is never looked up: links, emoji, very long runs."""
        ids = np.empty_like(self.forms)
        _mask_uninflected(self.store.table.offsets, self.forms, self.kinds, ids)
        return ids

    @lazy
    def spellings(self) -> Texts:
        return self.store.spellings(self.forms)

    def look_up(self, attribute: Attribute[Values], ids: I32 | None = None) -> tuple[I32, Values]:
        return self.store.look_up(attribute, self.ids if ids is None else ids, self.languages)

    def values(self, attribute: Attribute[Any], ids: I32 | None = None) -> Any:
        return self.store.values(attribute, self.ids if ids is None else ids, self.languages)

    def only_texts_of(self, tokens: I64) -> "Words":
        """With every form EMPTY, but in the texts that hold these tokens."""
        is_kept = np.zeros(len(self.firsts) - 1, bool)
        is_kept[self.firsts.searchsorted(tokens, "right") - 1] = True
        forms = self.forms * is_kept.repeat(self.firsts[1:] - self.firsts[:-1])
        return Words(self.store, forms, self.kinds, self.firsts, self.languages)

    def or_forms(self, ids: I32) -> I32:
        """The ids, with the token's own form in place of EMPTY."""
        return np.where(ids, ids, self.forms)

    def around(self, ids: I32, tokens: I64, start: int, stop: int) -> I32:
        """Of `ids`, those in this range of places from each token; EMPTY past its text."""
        windows = np.empty(len(tokens) * (stop - start), np.int32)
        _copy_windows(ids, self.firsts, tokens, start, stop, windows)
        return windows

    def form(self, token: int) -> str:
        return self.store.spelling(self.forms.item(token))

    def language(self, token: int) -> str:
        return language_names()[self.languages.item(token)]

    def has_trait(self, trait: Trait) -> Flags:
        """Per token: whether its language has it."""
        return self.is_in(languages_with(trait))

    def is_in(self, languages: tuple[str, ...]) -> Flags:
        return among(languages, self.languages)

    def shared(self, work: Callable[["Words"], Values]) -> Values:
        """`work(self)`, kept for the other forms that need it."""
        if work not in self._shared:
            self._shared[work] = work(self)
        return self._shared[work]  # type: ignore[no-any-return]


def among(names: tuple[str, ...], languages: U16) -> Flags:
    """Whether each `language_id` is that of one of these."""
    return _language_mask(names).take(languages, mode="clip")


@cache
def _language_mask(names: tuple[str, ...]) -> Flags:
    """Its last item stands for all higher ids."""
    ids = list(map(language_id, names))
    mask = np.zeros(max(ids, default=0) + 2, bool)
    mask[ids] = True
    return mask


def words_from(texts: Sequence[Sequence[str]], language: str) -> Words:
    """`Words` from lists of tokens, with kinds told roughly by their characters."""
    forms, store = [form for text in texts for form in text], shared_store()
    kinds = [
        PUNCT if not any(map(str.isalnum, form)) else HASHTAG if form[0] == "#" else WORD
        for form in forms
    ]
    firsts = np.cumsum([0, *map(len, texts)]).astype(np.int32)
    languages = np.full(len(forms), language_id(language), np.uint16)
    return Words(store, store.add_strings(forms), np.array(kinds, np.uint8), firsts, languages)


@kernel
def _mask_uninflected(offsets: I32, forms: I32, kinds: U8, out: I32) -> None:
    for token, form in enumerate(forms):
        is_short = offsets[form + 1] - offsets[form] <= _LONGEST_FORM_BYTES
        out[token] = form if is_short and kind_is(kinds[token], INFLECTED) else EMPTY


@kernel
def _take_columns(matrix: I32Matrix, rows: I32, out: I32Matrix) -> None:
    for token, row in enumerate(rows):
        for column in range(len(out)):
            out[column, token] = matrix[row, column]


@kernel
def _copy_windows(ids: I32, firsts: I32, tokens: I64, start: int, stop: int, out: I32) -> None:
    text = at = 0
    for token in tokens:
        while firsts[text + 1] <= token:
            text += 1
        for near in range(token + start, token + stop):
            out[at] = ids[near] if firsts[text] <= near < firsts[text + 1] else EMPTY
            at += 1
