"""simplemma's dictionaries. One is loaded when the first word is looked up in it."""

import threading
import unicodedata
from functools import cache
from typing import Any

from plainly.forms.front_coded import FrontCoded
from plainly.forms.traits import data_file
from plainly.traits import language_info

_LOADING = threading.Lock()


class Dictionary:
    def __init__(self, code: str) -> None:
        from simplemma.strategies import DefaultStrategy
        from simplemma.strategies.dictionaries.dictionary_factory import DATA_FOLDER

        self.entries = FrontCoded(DATA_FOLDER / f"{code}.plzma")
        self.second_lemmas: dict[str, str] = data_file("second_lemmas").get(code, {})
        self.code = code
        self._strategy: Any = DefaultStrategy(dictionary_factory=self)

    def get_dictionary(self, lang: str) -> FrontCoded:
        """What simplemma asks of a factory."""
        return self.entries

    def lemma(self, word: str) -> str | None:
        """By the dictionary, or by simplemma's rules for words that it lacks."""
        if not word[:1].isalpha() or not word.isprintable():
            return None
        return self._strategy.get_lemma(unicodedata.normalize("NFC", word), self.code) or None


def dictionary_of(language: str) -> Dictionary | None:
    with _LOADING:
        return _load(language_info(language).simplemma)


@cache
def _load(code: str) -> Dictionary | None:
    from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

    return Dictionary(code) if code in SUPPORTED_LANGUAGES else None
