"""What this stage works on: the tokens of some texts, as columns."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from plainly.engine.arrays import I32, I64, U8
from plainly.engine.kernel import kernel
from plainly.engine.spans import copy_word
from plainly.engine.texts import SURROGATES, Texts, from_strings
from plainly.tokens.kinds import HASHTAG, PUNCT, WORD

#: In place of a row of other strings: the token keeps its form.
ITSELF = -1
_USUAL_BYTES = 8  # of a token


class Words(NamedTuple):
    """The tokens of text `i` are those from `firsts[i]` up to `firsts[i + 1]`."""

    forms: Texts  # per token; a form may hold spaces, or be empty
    kinds: U8  # per token
    firsts: I32  # starts with 0
    languages: Sequence[str]
    labels: I32  # per text: an index into `languages`
    own_labels: I32 | None = None  # per token, in place of its text's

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
    sizes.cumsum(dtype=np.int64, out=offsets[1:])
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
    out = Texts(np.empty(_USUAL_BYTES * len(rows), np.uint8), np.empty(len(rows) + 1, np.int64))
    while (room := _pick(strings, rows, forms, out)) > len(out.data):
        out = out._replace(data=np.empty(room, np.uint8))
    return out._replace(data=out.data[:room])


def replaced(forms: Texts, replacements: dict[int, str]) -> Texts:
    rows = np.full(forms.size, ITSELF, np.int32)
    rows[list(replacements)] = np.arange(len(replacements))
    return pick(from_strings(list(replacements.values())), rows, forms)


def sparse(strings: dict[int, str], size: int) -> Texts:
    """A column of `size` rows, empty but for these, which are in order."""
    filled, sizes = from_strings(list(strings.values())), np.zeros(size, np.int64)
    sizes[list(strings)] = np.diff(filled.offsets)
    return Texts(filled.data, offsets_of(sizes))


@kernel
def _pick(strings: Texts, rows: I32, forms: Texts, out: Texts) -> int:
    """Returns the room needed."""
    at = out.offsets[0] = 0
    for token in range(len(rows)):
        source, row = (forms, token) if rows[token] == ITSELF else (strings, rows[token] + 0)
        at = copy_word(source.data, source.offsets[row], source.offsets[row + 1], out.data, at)
        out.offsets[token + 1] = at
    return at
