"""What this stage works on: the tokens of some texts, as columns."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from plainly.engine.arrays import I32, I64, U8
from plainly.engine.kernel import kernel
from plainly.engine.texts import SURROGATES, Texts, from_strings
from plainly.engine.unicode import copy_bytes
from plainly.tokens.kinds import HASHTAG, PUNCT, WORD

#: In place of a row of other strings: the token keeps its form.
ITSELF = -1


class Words(NamedTuple):
    """The tokens of text `i` are those from `firsts[i]` up to `firsts[i + 1]`."""

    forms: Texts  # per token; a form may hold spaces, or be empty
    kinds: U8  # per token
    firsts: I32  # starts with 0
    languages: Sequence[str]
    labels: I32  # per text: an index into `languages`

    def form(self, token: int) -> str:
        start, end = self.forms.offsets.item(token), self.forms.offsets.item(token + 1)
        return str(self.forms.data.data[start:end], "utf-8", SURROGATES)


def words_from(texts: Sequence[Sequence[str]], language: str) -> Words:
    """`Words` from lists of tokens, with kinds told roughly by their characters."""
    forms = [form for text in texts for form in text]
    kinds = [
        PUNCT if not any(map(str.isalnum, form)) else HASHTAG if form[0] == "#" else WORD
        for form in forms
    ]
    firsts = np.cumsum([0, *map(len, texts)]).astype(np.int32)
    labels = np.zeros(len(texts), np.int32)
    return Words(from_strings(forms), np.array(kinds, np.uint8), firsts, [language], labels)


def offsets_of(sizes: NDArray[Any]) -> I64:
    offsets = np.zeros(len(sizes) + 1, np.int64)
    np.cumsum(sizes, out=offsets[1:])
    return offsets


def ranges(starts: NDArray[Any], sizes: NDArray[Any]) -> I64:
    """The numbers of all the ranges, one range after another."""
    offsets = offsets_of(sizes)
    numbers: I64 = np.repeat(starts - offsets[:-1], sizes) + np.arange(offsets[-1])
    return numbers


def take(strings: Texts, rows: NDArray[Any]) -> Texts:
    return pick(strings, rows, strings)


def pick(strings: Texts, rows: NDArray[Any], forms: Texts) -> Texts:
    """For each token its row of `strings`, or its own form where the row is ITSELF."""
    rows = rows.astype(np.int32, copy=False)
    out = Texts(np.empty(0, np.uint8), np.empty(len(rows) + 1, np.int64))
    out = Texts(np.empty(_pick(strings, rows, forms, out), np.uint8), out.offsets)
    _pick(strings, rows, forms, out)
    return out


def replaced(forms: Texts, replacements: dict[int, str]) -> Texts:
    rows = np.full(forms.size, ITSELF, np.int32)
    rows[list(replacements)] = np.arange(len(replacements))
    return pick(from_strings(list(replacements.values())), rows, forms)


def concatenated(columns: Sequence[Texts]) -> Texts:
    data = [column.data[column.offsets[0] : column.offsets[-1]] for column in columns]
    sizes = np.concatenate([np.diff(column.offsets) for column in columns])
    return Texts(np.concatenate(data), offsets_of(sizes))


@kernel
def _pick(strings: Texts, rows: I32, forms: Texts, out: Texts) -> int:
    """Returns the bytes needed. With no room in `out`, it only counts them."""
    at = out.offsets[0] = 0
    for token in range(len(rows)):
        source, row = (forms, token) if rows[token] == ITSELF else (strings, rows[token] + 0)
        start, end = source.offsets[row], source.offsets[row + 1]
        if len(out.data):
            copy_bytes(source.data, start, end, out.data, at)
        at = out.offsets[token + 1] = at + end - start
    return at
