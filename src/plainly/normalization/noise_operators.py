"""The operators of an edit's reason, run forwards: each gives what it can make of a word."""

import re
import tomllib
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from importlib.resources import files
from typing import NamedTuple

Rules = list[tuple[re.Pattern[str], str]]
Forms = dict[str, list[str]]


class Habits(NamedTuple):
    """A language's entry in noise.toml."""

    near_keys: dict[str, str]
    vowels: str
    sounds: Rules
    syllables: Rules
    endings: Rules
    informal: Forms
    abbreviations: Forms
    respellings: Forms


@cache
def habits_of(language: str) -> Habits:
    table = tomllib.loads(files(__package__).joinpath("noise.toml").read_text("utf-8"))
    own = table["common"] | table.get(language.split("-")[0], {})

    def pairs(name: str) -> list[tuple[str, str]]:
        return [entry.replace("_", " ").rpartition(":")[::2] for entry in own[name].split()]

    def rules(name: str) -> Rules:
        return [(re.compile(standard), written) for standard, written in pairs(name)]

    def forms(name: str) -> Forms:
        listed = pairs(name)
        return {word: [new for old, new in listed if old == word] for word, _ in listed}

    return Habits(
        _near_keys(own["keyboard"].split()),
        own["vowels"],
        rules("sounds"),
        rules("syllables"),
        rules("endings"),
        forms("informal"),
        forms("abbreviations"),
        forms("respellings"),
    )


def _near_keys(rows: list[str]) -> dict[str, str]:
    """Each row stands half a key to the right of the one above."""
    places = {key: (y, x + y / 2) for y, row in enumerate(rows) for x, key in enumerate(row)}
    return {
        key: "".join(
            near for near, (v, u) in places.items() if 0 < max(abs(v - y), abs(u - x)) <= 1
        )
        for key, (y, x) in places.items()
    }


def _rewritten(word: str, rules: Rules) -> Iterator[str]:
    for pattern, written in rules:
        for found in pattern.finditer(word):
            yield word[: found.start()] + written + word[found.end() :]


def _inner(word: str) -> list[int]:
    """Where slips fall: writers seldom miss the first letter, or one of only two."""
    return [at for at in range(1, len(word)) if word[at].isalpha()] if len(word) > 2 else []


def _informal(word: str, habits: Habits) -> Iterable[str]:
    if word in habits.informal:
        return habits.informal[word]
    # An ending is slurred only after a syllable that carries the word: not `thing`, `bring`.
    has_stem = len(re.findall(f"[{habits.vowels}]+", word)) > 1 or len(word) > 6
    return _rewritten(word, habits.endings) if has_stem else ()


def _diacritics(word: str, habits: Habits) -> Iterator[str]:
    def plain(letter: str) -> str:
        # Only in Latin script are marks optional; elsewhere they are vowels or parts of letters.
        base = unicodedata.normalize("NFD", letter)[0]
        return base if base.isascii() else habits.respellings.get(letter, [letter])[-1]

    yield "".join(map(plain, word))
    yield "".join(habits.respellings.get(letter, [plain(letter)])[0] for letter in word)


def _tail_cut(word: str, habits: Habits) -> list[str]:
    cuts = range(4, len(word) - 2)
    return [word[:at] for at in cuts if set(word[at - 1 : at + 1]) & set(habits.vowels)][:2]


def _head_cut(word: str, habits: Habits) -> list[str]:
    vowels = habits.vowels
    found = re.match(
        f"[^{vowels}]?[{vowels}](?=[^{vowels}][{vowels}]...?$|[^{vowels}].{{4}}$)", word
    )
    return [word[found.end() :]] if found and found.end() > 1 else []


def _vowels_dropped(word: str, habits: Habits) -> list[str]:
    bare = word[0] + re.sub(f"[{habits.vowels}]", "", word[1:])
    return [bare] if len(word) > 3 and len(bare) > 1 else []


def _double_dropped(word: str, habits: Habits) -> list[str]:
    return [word[:at] + word[at + 1 :] for at in _inner(word) if word[at] == word[at - 1]]


def _doubled(word: str, habits: Habits) -> list[str]:
    single = (at for at in _inner(word) if word[at] not in word[at - 1] + word[at + 1 : at + 2])
    after_vowel = (at for at in single if word[at - 1] in habits.vowels)
    return [word[: at + 1] + word[at:] for at in after_vowel if word[at] not in habits.vowels]


def _wrong_doubled(word: str, habits: Habits) -> list[str]:
    return [form for short in _double_dropped(word, habits) for form in _doubled(short, habits)]


def _substitution(word: str, habits: Habits) -> list[str]:
    slips = ((at, key) for at in _inner(word) for key in habits.near_keys.get(word[at], ""))
    return [word[:at] + key + word[at + 1 :] for at, key in slips]


def _insertion(word: str, habits: Habits) -> list[str]:
    slips = ((at, key) for at in _inner(word) for key in habits.near_keys.get(word[at], ""))
    return [word[: at + 1] + key + word[at + 1 :] for at, key in slips]


def _swap(word: str, habits: Habits) -> list[str]:
    places = (at for at in _inner(word) if word[at + 1 : at + 2].isalpha())
    return [word[:at] + word[at + 1] + word[at] + word[at + 2 :] for at in places]


def _repetition(word: str, habits: Habits) -> list[str]:
    places = [at for at, letter in enumerate(word) if letter in habits.vowels][-2:]
    if word[-1].isalpha() and word[-1].islower():
        places.append(len(word) - 1)
    return [word[:at] + word[at] * more + word[at:] for at in places for more in (2, 3, 4, 5)]


class Operator(NamedTuple):
    #: How often it is picked when it applies, beside others that do.
    weight: float
    forms: Callable[[str, Habits], Iterable[str]]


#: By the names that reasons use.
OPERATORS = {
    "informal": Operator(8, _informal),
    "abbreviation": Operator(8, lambda word, habits: habits.abbreviations.get(word, ())),
    "apostrophe": Operator(20, lambda word, habits: [word.replace("'", "")]),
    "diacritics": Operator(20, _diacritics),
    "tail cut": Operator(1, _tail_cut),
    "head cut": Operator(0.3, _head_cut),
    "syllable": Operator(10, lambda word, habits: _rewritten(word, habits.syllables)),
    "sound": Operator(4, lambda word, habits: _rewritten(word, habits.sounds)),
    "vowels dropped": Operator(2, _vowels_dropped),
    "double letter dropped": Operator(3, _double_dropped),
    "wrong letter doubled": Operator(1, _wrong_doubled),
    "letter doubled": Operator(1, _doubled),
    "substitution": Operator(1, _substitution),
    "swap": Operator(1, _swap),
    "deletion": Operator(1, lambda word, _: [word[:at] + word[at + 1 :] for at in _inner(word)]),
    "insertion": Operator(1, _insertion),
    "repetition": Operator(2, _repetition),
}
