"""New words as Python's strings, a language at a time: what the forms' attributes work on."""

from bisect import bisect_right
from collections.abc import Container, Iterator, Mapping
from itertools import compress, count
from typing import NamedTuple

import numpy as np

from plainly.engine.arrays import I32, U8
from plainly.engine.kernel import kernel
from plainly.engine.lexemes import NewWords, language_names
from plainly.engine.texts import Texts
from plainly.traits import lower_case_of

#: The last bytes of the marks. Some letters end in the same, which costs only time.
_ENDS_MARK = np.isin(np.arange(256), [mark.encode()[-1] for mark in " '’#＃-"]).view(np.uint8)


class LanguageGroup(NamedTuple):
    language: str
    start: int  # the row of its first word among the new ones
    written: list[str]
    folded: list[str]  # in lower case, with plain apostrophes
    marked: list[int]  # the rows that may have a space, an apostrophe, a hyphen or a `#`

    def rows_in(self, listed: Container[str]) -> Iterator[int]:
        return compress(count(), map(listed.__contains__, self.folded))


def by_language(words: NewWords) -> Iterator[LanguageGroup]:
    spellings, languages = words.spellings.to_list(), words.languages.data
    is_marked = np.empty(len(spellings), np.uint8)
    _find_marks(words.spellings, is_marked)
    start = 0
    while start < len(spellings):
        stop = bisect_right(languages, languages[start], start)
        language, written = language_names()[languages[start]], spellings[start:stop]
        folded = list(map(lower_case_of(language), written))
        marked = is_marked[start:stop].nonzero()[0].tolist()
        for row in marked:
            folded[row] = folded[row].replace("’", "'")
        yield LanguageGroup(language, start, written, folded, marked)
        start = stop


def plain_apostrophes(form: str) -> str:
    return form.replace("’", "'")


def sparse_ids(words: NewWords, forms: Mapping[int, str]) -> I32:
    """For each new word the lexeme of its row's form, or EMPTY."""
    ids = np.zeros(len(words.ids), np.int32)
    if forms:
        ids[list(forms)] = words.store.add_strings(list(forms.values()))
    return ids


@kernel
def _find_marks(words: Texts, is_marked: U8) -> None:
    for row in range(len(is_marked)):
        marks = 0
        for at in range(words.offsets[row], words.offsets[row + 1]):
            marks |= _ENDS_MARK[words.data[at]] + 0
        is_marked[row] = marks
