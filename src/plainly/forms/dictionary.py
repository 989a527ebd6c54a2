"""simplemma's dictionaries, as automata. One is opened when the first word is looked up in it.

simplemma itself takes seconds and up to 600 MB to load one, and a corpus touches dozens. So they
are converted when plainly is built.
"""

import threading
import unicodedata
from functools import cache
from typing import Any, NamedTuple

from plainly.engine.arrays import U8
from plainly.engine.model_file import SHIPPED, ModelFile, open_model
from plainly.forking import hold_across_fork
from plainly.forms.automaton import LemmaAutomaton
from plainly.forms.traits import data_file
from plainly.traits import language_info

KIND, VERSION, FILE_NAME = "lemma dictionaries", 1, "lemma_dictionaries.plainly"

_LOADING = threading.Lock()
hold_across_fork(_LOADING)


class PackedAutomata(NamedTuple):
    """The file's fact `spans` says where each language's is."""

    data: U8


class LemmaDictionary:
    def __init__(self, code: str, entries: LemmaAutomaton) -> None:
        from simplemma.strategies import DefaultStrategy

        self.code, self.entries = code, entries
        self.second_lemmas: dict[str, str] = data_file("second_lemmas").get(code, {})
        self._strategy: Any = DefaultStrategy(dictionary_factory=self)

    def get_dictionary(self, lang: str) -> LemmaAutomaton:
        """What simplemma asks of a factory."""
        return self.entries

    def lemma(self, word: str) -> str | None:
        """By the dictionary, or by simplemma's rules for words that it lacks."""
        if not word[:1].isalpha() or not word.isprintable():
            return None
        return self._strategy.get_lemma(unicodedata.normalize("NFC", word), self.code) or None


def dictionary_codes() -> list[str]:
    """simplemma's codes of the languages that have a dictionary."""
    return list(_shipped().facts["spans"])


def dictionary_of(language: str) -> LemmaDictionary | None:
    with _LOADING:
        return _load(language_info(language).simplemma)


@cache
def _shipped() -> ModelFile:
    return open_model(SHIPPED / FILE_NAME, KIND, VERSION)


@cache
def _load(code: str) -> LemmaDictionary | None:
    if not (span := _shipped().facts["spans"].get(code)):
        return None
    data = _shipped().tables(PackedAutomata).data[slice(*span)]
    return LemmaDictionary(code, LemmaAutomaton(data.tobytes()))
