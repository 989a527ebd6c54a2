"""Screens words in a kernel, so that Python sees only those that a list or rule may fit."""

from collections.abc import Iterator
from functools import cache
from typing import Any

import numpy as np

from plainly.engine.arrays import I32, U8, I32Matrix
from plainly.engine.folding import folded_ids
from plainly.engine.kernel import kernel
from plainly.engine.lexemes import EMPTY, Attribute, NewWords
from plainly.engine.texts import Texts
from plainly.engine.unicode import (
    DIGIT,
    UNSPACED,
    UPPER,
    Unicode,
    code_point,
    unicode_tables,
    width,
)
from plainly.engine.word_table import ABSENT, WordTable, add_word, find_word, table_of
from plainly.forms.traits import data_file

#: The columns of `SCREENED`: the folded form; that again if it may be listed, else EMPTY; and its
#: lower case if that is the same in every language, else EMPTY.
FOLDED_ID, LISTED_ID, LOWER_ID = range(3)
_LISTS = ("stop_words", "english", "clitics")
_HASH, _CAPITAL_I = b"#I"


def _screen(words: NewWords) -> I32Matrix:
    folded = folded_ids(words)
    spellings = words.spellings if folded is words.ids else words.store.spellings(folded, padding=8)
    out, lowered = np.empty((len(folded), 3), np.int32), np.empty_like(spellings.data)
    arguments = unicode_tables(), _listed_words(), words.ids, folded, spellings, lowered, out
    words.store.intern(_screen_words, *arguments)
    return out


SCREENED = Attribute(_screen)


@cache
def _listed_words() -> WordTable:
    """Every word in this folder's lists, without its apostrophes and final dot."""
    strings = (string for name in _LISTS for string in _strings(data_file(name)))
    words = " ".join(strings).lower().replace("'", "").split()
    return table_of(list({word.removesuffix(".") for word in words}))


def _strings(value: Any) -> Iterator[str]:
    if isinstance(value, dict | list):
        for item in [*value, *value.values()] if isinstance(value, dict) else value:
            yield from _strings(item)
    elif isinstance(value, str):
        yield value


@kernel
def _screen_words(
    store: WordTable,
    unicode: Unicode,
    listed: WordTable,
    ids: I32,
    folded: I32,
    spellings: Texts,
    lowered: U8,
    out: I32Matrix,
) -> bool:
    data = spellings.data
    for word in range(len(ids)):
        start, end = spellings.offsets[word], spellings.offsets[word + 1]
        is_plain, is_simple, at = True, ids[word] == folded[word], start + (data[start] == _HASH)
        while at < end:
            own_class = unicode.classes[code_point(data, at)]
            depends_on_language = own_class == UPPER and (
                data[at] >= 0x80 or data[at] == _CAPITAL_I
            )
            is_plain &= (own_class <= DIGIT or own_class == UNSPACED) and not depends_on_language
            is_simple &= data[at] < 0x80 and not depends_on_language
            at += width(data[at])
        for at in range(start, end):
            lowered[at] = data[at] | 0x20 if 0x41 <= data[at] <= 0x5A else data[at] + 0
        is_listed = (
            not is_plain or end - start <= 2 or find_word(listed, lowered, start, end) != ABSENT
        )
        out[word, FOLDED_ID], out[word, LISTED_ID] = (
            folded[word],
            folded[word] if is_listed else EMPTY,
        )
        out[word, LOWER_ID] = add_word(store, lowered, start, end) if is_simple else EMPTY
        if out[word, LOWER_ID] == ABSENT:
            return False
    return True
