"""simplemma's dictionaries, as automata. One is opened when the first word is looked up in it.

simplemma itself takes seconds and up to 600 MB to load one, and a corpus touches dozens. Those that
cost it most are converted when plainly is built, and any other on first use, into the cache folder.
"""

import logging
import threading
import unicodedata
from contextlib import suppress
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from plainly.engine.arrays import U8
from plainly.engine.kernel_cache import cache_folder
from plainly.engine.model_file import SHIPPED, ModelFile, open_model, save_model
from plainly.errors import ModelError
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
    return list(_shipped().facts["languages"])


def dictionary_of(language: str) -> LemmaDictionary | None:
    with _LOADING:
        return _load(language_info(language).simplemma)


def warm_dictionaries() -> None:
    """Fill the cache folder with those that are not shipped."""
    for code in set(dictionary_codes()) - set(_shipped().facts["spans"]):
        _cached(code)


def converted(code: str, preset: int = 1) -> bytes:
    """A dictionary of the installed simplemma, packed for `LemmaAutomaton`."""
    from simplemma.strategies import DefaultDictionaryFactory

    from plainly.forms.automaton_building import packed

    return packed(DefaultDictionaryFactory(cache_max_size=0).get_dictionary(code), preset)


@cache
def _shipped() -> ModelFile:
    return open_model(SHIPPED / FILE_NAME, KIND, VERSION)


@cache
def _load(code: str) -> LemmaDictionary | None:
    if code not in dictionary_codes():
        return None
    span = _shipped().facts["spans"].get(code)
    data = _shipped().tables(PackedAutomata).data[slice(*span)] if span else _cached(code)
    return LemmaDictionary(code, LemmaAutomaton(data.tobytes()))


def _cached(code: str) -> U8:
    from simplemma import __version__

    path = cache_folder() / f"lemmas-{code}-{__version__}-{VERSION}.plainly"
    with suppress(ModelError, OSError):  # absent or damaged
        return open_model(path, KIND, VERSION).tables(PackedAutomata).data
    automaton = PackedAutomata(np.frombuffer(converted(code), np.uint8))
    try:
        path.parent.mkdir(0o755, parents=True, exist_ok=True)
        save_model(path, KIND, VERSION, automaton)
    except OSError as error:
        logging.getLogger("plainly").debug("%s is not kept: %s", path, error)
    return automaton.data
