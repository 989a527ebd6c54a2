"""simplemma's dictionaries. One is loaded when the first word is looked up in it."""

import threading
import unicodedata
from functools import cache
from typing import Any

from plainly.forms.traits import data_file

_LOADING = threading.Lock()


class Dictionary:
    def __init__(self, code: str) -> None:
        from simplemma.strategies import DefaultStrategy
        from simplemma.strategies.dictionaries import DefaultDictionaryFactory

        # A factory for each language: a shared one keeps eight, and reloads them in mixed data.
        factory = DefaultDictionaryFactory()
        self.entries = factory.get_dictionary(code)
        self.second_lemmas: dict[str, str] = data_file("languages")["second_lemmas"].get(code, {})
        self.code = code
        self._strategy: Any = DefaultStrategy(dictionary_factory=factory)

    def lemma(self, word: str) -> str | None:
        """By the dictionary, or by simplemma's rules for words that it lacks."""
        if not word[:1].isalpha() or not word.isprintable():
            return None
        return self._strategy.get_lemma(unicodedata.normalize("NFC", word), self.code) or None


def dictionary_of(language: str) -> Dictionary | None:
    with _LOADING:
        return _load(data_file("languages")["dictionaries"].get(language, language))


@cache
def _load(code: str) -> Dictionary | None:
    from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

    return Dictionary(code) if code in SUPPORTED_LANGUAGES else None
