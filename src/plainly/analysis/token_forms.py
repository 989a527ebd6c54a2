"""Adds the word forms to the tokens' columns. None is worked out before it is asked for."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa

from plainly.analysis.answers import Column, Lists, Names, Records
from plainly.analysis.lazy_forms import FORM_FIELDS
from plainly.engine.arrays import I32
from plainly.engine.texts import Texts, numbers_to_arrow
from plainly.forms.columns import several
from plainly.forms.lemmas import lemmas_of
from plainly.forms.parts import parts_of
from plainly.forms.stems import stems_of
from plainly.forms.stop_words import stops_of
from plainly.forms.vocabulary import Run
from plainly.forms.words import Words, offsets_of

_WORK: dict[str, Callable[[Run], Any]] = dict(
    zip(FORM_FIELDS, (parts_of, lemmas_of, stems_of, stops_of), strict=True)
)


class _Forms:
    """Those of one piece's tokens."""

    def __init__(self, words: Words) -> None:
        self._words = words
        self._values: dict[str, list[Any]] = {}

    def value(self, name: str, row: int) -> Any:
        if name not in self._values:
            column = several(self._words, [_WORK[name]])[0]
            self._values[name] = column.to_list() if isinstance(column, Texts) else column.tolist()
        value = self._values[name][row]
        return value.split() if name == "parts" else value

    def to_arrow(self) -> list[Any]:
        parts, lemmas, stems, stops = several(self._words, list(_WORK.values()))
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
    norms, kinds = tokens.columns["norm"], tokens.columns["kind"]
    assert isinstance(norms, Texts)
    assert isinstance(kinds, Names)
    words = Words(norms, kinds.chosen.astype(np.uint8), firsts, languages.names, languages.chosen)
    return TokensWithForms(tokens, _Forms(words), 0)


def _split(joined: Texts) -> Lists:
    """Each row's words, which have one space between them."""
    data = joined.data[: joined.offsets[-1]]
    spaces = np.flatnonzero(data == ord(" "))
    filled = np.flatnonzero(np.diff(joined.offsets))
    ends = np.sort(np.concatenate((spaces, joined.offsets[filled + 1])))
    offsets = np.concatenate(([0], ends - np.searchsorted(spaces, ends)))
    counts = np.zeros(joined.size, np.int64)
    counts[filled] = np.diff(np.searchsorted(ends, joined.offsets[filled + 1], "right"), prepend=0)
    return Lists(Texts(np.delete(data, spaces), offsets), offsets_of(counts).astype(np.int32))
