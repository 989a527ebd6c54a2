"""The scripts that the shipped model tells apart, and how words in each are scored."""

from typing import NamedTuple

from plainly.engine.unicode import script_codes
from plainly.language.spelling import FoldingTable
from plainly.training.language.alphabet import build_alphabet

_WITH_HAN = ("Hira", "Kana", "Bopo")
SCRIPTS = [code for code in script_codes() if code not in _WITH_HAN]
LATIN = SCRIPTS.index("Latn")


class Script(NamedTuple):
    longest_gram: int = 5
    letters: int = 200  # about how many it has
    spaced: bool = True
    votes: tuple[float, float, float, float] = (8.0, 1.2, 12.0, 0.6)  # its row in the model


_RUN_ON = Script(4, spaced=False, votes=(2.0, 2.0, 1000.0, 0.6))
_TRAITS = {
    # Latin words turn up in texts of every script, so they say the least about it.
    "Latn": Script(votes=(8.0, 1.2, 12.0, 0.2)),
    "Hani": Script(2, 10_000, spaced=False, votes=(2.0, 4.0, 1000.0, 0.8)),
    "Ethi": Script(4, 400),
    **dict.fromkeys(("Thai", "Laoo", "Khmr", "Mymr"), _RUN_ON),
}


def traits_of(script: int) -> Script:
    return _TRAITS.get(SCRIPTS[script], Script())


def shipped_alphabet() -> FoldingTable:
    numbers = {code: number for number, code in enumerate(SCRIPTS)}
    return build_alphabet(numbers | dict.fromkeys(_WITH_HAN, numbers["Hani"]))
