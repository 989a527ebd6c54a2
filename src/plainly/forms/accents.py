"""Words without their accents, for a search that meets however they were typed."""

import re
import unicodedata
from functools import cache

from plainly.forms.dictionary import dictionary_of
from plainly.forms.traits import data_file

#: Marks on Latin and Greek letters, and that of ё. In other scripts a mark makes another letter.
_ACCENTS = re.compile("(?<=[A-Za-z\u00c0-\u02af\u0370-\u03ff])[\u0300-\u036f]+|(?<=[еЕ])\u0308")
_SMALL = {"ø": "o", "ł": "l", "đ": "d", "ð": "d", "ħ": "h", "æ": "ae", "œ": "oe"}
_UNDECOMPOSED = str.maketrans(
    _SMALL | {letter.upper(): plain.upper() for letter, plain in _SMALL.items()} | {"ı": "i"}
)


def all_without_accents(words: list[str]) -> list[str]:
    return [word if word.isascii() else without_accents(word) for word in words]


def without_accents(word: str) -> str:
    bare = _ACCENTS.sub("", unicodedata.normalize("NFD", word)).translate(_UNDECOMPOSED)
    return unicodedata.normalize("NFC", bare)


def lacks_accents(word: str, language: str) -> bool:
    """Whether the dictionary has the word with one of its letters accented: `sofa` for `sofá`."""
    letters = data_file("accents")["letters"].get(language, "")
    if not letters or not word.isascii() or not (dictionary := dictionary_of(language)):
        return False
    word = word.lower()
    spellings = (
        word[:at] + accented + word[at + 1 :]
        for accented, bare in zip(letters, without_accents(letters), strict=True)
        for at, letter in enumerate(word)
        if letter == bare
    )
    return any(it in dictionary.entries or it.title() in dictionary.entries for it in spellings)


def with_accented_endings(words: list[str], language: str) -> list[str]:
    """Give words without accents those of the endings that a stemmer knows only with them."""
    if not (endings := _endings(language)):
        return words
    bare = tuple(endings)

    def accented(word: str) -> str:
        ending = next(filter(word.endswith, bare))
        return word.removesuffix(ending) + endings[ending]

    return [accented(word) if word.endswith(bare) else word for word in words]


@cache
def _endings(language: str) -> dict[str, str]:
    """By their spelling without accents, the longest first."""
    listed = data_file("accents")["endings"].get(language, "").split()
    return {without_accents(ending): ending for ending in sorted(listed, key=len, reverse=True)}
