"""Converts those of simplemma's dictionaries that would take longest on a user's machine."""

from contextlib import suppress
from pathlib import Path

import numpy as np

from plainly.engine.model_file import save_model
from plainly.forms.automaton import LemmaAutomaton
from plainly.forms.dictionary import FILE_NAME, KIND, VERSION, PackedAutomata, converted
from plainly.language.identifier import shipped_identifier
from plainly.traits import language_info

_BUDGET_BYTES = 4_900_000
_BEST_PRESET = 9


def build(_data: Path, models: Path) -> None:
    packs = {}
    for code in sorted({language_info(label).simplemma for label in shipped_identifier().labels}):
        with suppress(ValueError):  # simplemma does not have it
            packs[code] = converted(code, _BEST_PRESET)
    save_dictionaries(packs, models)


def save_dictionaries(packs: dict[str, bytes], models: Path) -> None:
    """Converting takes time by the form, so those with most forms to the byte go in first."""
    density = {code: len(LemmaAutomaton(pack)) / len(pack) for code, pack in packs.items()}
    data, spans = b"", {}
    for code in sorted(packs, key=density.__getitem__, reverse=True):
        if len(data) + len(packs[code]) <= _BUDGET_BYTES:
            spans[code] = [len(data), len(data) + len(packs[code])]
            data += packs[code]
    facts = {"languages": sorted(packs), "spans": spans}
    automata = PackedAutomata(np.frombuffer(data, np.uint8))
    save_model(models / FILE_NAME, KIND, VERSION, automata, facts)
