"""Adds the word forms to the tokens' columns. None is worked out before it is asked for."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa

from plainly.analysis.answers import Column, Lists, Names, Numbers, Records
from plainly.analysis.lazy_forms import FORM_FIELDS
from plainly.engine.arrays import F32, I32
from plainly.engine.kernel import kernel
from plainly.engine.texts import Texts, numbers_to_arrow
from plainly.forms.lemmas import lemmas_of
from plainly.forms.own_languages import with_own_languages
from plainly.forms.parts import parts_of
from plainly.forms.stems import stems_of
from plainly.forms.stop_words import stops_of
from plainly.forms.vocabulary import Run, run_of
from plainly.forms.words import Words

_WORK: dict[str, Callable[[Run], Any]] = dict(
    zip(FORM_FIELDS, (parts_of, lemmas_of, stems_of, stops_of), strict=True)
)


class _Forms:
    """Those of one piece's tokens."""

    def __init__(self, words: Words, tags: Names, confidences: F32) -> None:
        self._words, self._tags = words, (*tags, confidences)
        self._values: dict[str, list[Any]] = {}

    def _columns(self, *names: str) -> list[Any]:
        with run_of(with_own_languages(self._words, *self._tags)) as run:
            return [run.once(_WORK[name]) for name in names]

    def value(self, name: str, row: int) -> Any:
        if name not in self._values:
            (column,) = self._columns(name)
            self._values[name] = column.to_list() if isinstance(column, Texts) else column.tolist()
        value = self._values[name][row]
        return value.split() if name == "parts" else value

    def to_arrow(self) -> list[Any]:
        parts, lemmas, stems, stops = self._columns(*FORM_FIELDS)
        is_stop = numbers_to_arrow(stops.view(np.uint8)).cast(pa.bool_())
        return [_split(parts).to_arrow(), lemmas.to_arrow(), stems.to_arrow(), is_stop]


class TokensWithForms(NamedTuple):
    known: Records
    forms: _Forms
    first: int  # among the piece's tokens

    @property
    def size(self) -> int:
        return self.known.size

    @property
    def columns(self) -> Mapping[str, Column]:
        return self.known.columns

    def rows(self, start: int, stop: int) -> "TokensWithForms":
        return TokensWithForms(self.known.rows(start, stop), self.forms, self.first + int(start))

    def to_list(self) -> list[Any]:
        tokens, forms = self.known.to_list(), self.forms
        for row, token in enumerate(tokens, self.first):
            token._source, token._row = forms, row
        return tokens

    def to_arrow(self) -> Any:
        arrays = [column.to_arrow() for column in self.columns.values()]
        arrays += [array.slice(self.first, self.size) for array in self.forms.to_arrow()]
        return pa.StructArray.from_arrays(arrays, names=[*self.columns, *FORM_FIELDS])


def with_forms(tokens: Records, firsts: I32, languages: Names) -> TokensWithForms:
    norms, kinds, tags = (tokens.columns[name] for name in ("norm", "kind", "lang"))
    assert isinstance(norms, Texts)
    assert isinstance(kinds, Names)
    assert isinstance(tags, Names)
    words = Words(norms, kinds.chosen.astype(np.uint8), firsts, languages.names, languages.chosen)
    confidences = tokens.columns["confidence"]
    assert isinstance(confidences, Numbers)
    return TokensWithForms(tokens, _Forms(words, tags, confidences.values), 0)


def _split(joined: Texts) -> Lists:
    """Each row's words, which have one space between them."""
    size, firsts = joined.offsets.item(-1), np.empty(joined.size + 1, np.int32)
    words = Texts(np.empty(size, np.uint8), np.empty(size + 1, np.int64))
    _split_at_spaces(joined, words, firsts)
    return Lists(words.rows(0, firsts.item(-1)), firsts)


@kernel
def _split_at_spaces(joined: Texts, words: Texts, firsts: I32) -> None:
    count = size = words.offsets[0] = firsts[0] = 0
    for row in range(len(firsts) - 1):
        end = joined.offsets[row + 1]
        for at in range(joined.offsets[row], end):
            is_space = joined.data[at] == 0x20
            words.data[size] = joined.data[at]
            size += not is_space
            words.offsets[count + 1] = size
            count += is_space or at + 1 == end
        firsts[row + 1] = count
