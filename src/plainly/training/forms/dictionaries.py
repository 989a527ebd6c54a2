"""Converts simplemma's dictionaries to automata, through its public interface."""

from contextlib import suppress
from pathlib import Path

import numpy as np
from simplemma.strategies import DefaultDictionaryFactory

from plainly.engine.model_file import save_model
from plainly.forms.dictionary import FILE_NAME, KIND, VERSION, PackedAutomata
from plainly.language.identifier import shipped_identifier
from plainly.training.forms.automaton import packed
from plainly.traits import language_info

_LZMA_PRESET = 9


def build(_data: Path, models: Path) -> None:
    factory, data, spans = DefaultDictionaryFactory(cache_max_size=0), b"", {}
    for code in sorted({language_info(label).simplemma for label in shipped_identifier().labels}):
        with suppress(ValueError):  # simplemma does not have it
            pack = packed(factory.get_dictionary(code), _LZMA_PRESET)
            spans[code], data = [len(data), len(data) + len(pack)], data + pack
    automata = PackedAutomata(np.frombuffer(data, np.uint8))
    save_model(models / FILE_NAME, KIND, VERSION, automata, {"spans": spans})
