"""Realistic, seeded noise for words and phrases."""

import math
from collections.abc import Iterable, Mapping
from numbers import Real
from random import Random
from typing import NamedTuple

from plainly.errors import InputError
from plainly.normalization.guarded_words import is_offensive
from plainly.normalization.noise_operators import OPERATORS, habits_of
from plainly.normalization.own_words import cased_like

#: Names, or names with weights.
Operators = str | Iterable[str] | Mapping[str, float] | None

#: Longer runs of letters are not words; each has as many noisy forms as letters.
LONGEST_WORD = 40
_CHANCE_OF_ANOTHER_STEP, _MOST_STEPS = 0.15, 3
_FOR_PHRASES = ("informal", "abbreviation")


class Noisy(NamedTuple):
    written: str
    #: The operators in the order in which they took effect; empty if none applied.
    operators: tuple[str, ...]


class Noise:
    """Makes words of one language noisy: `Noise("en").word("tomorrow", Random(0))`.

    `abbreviations` maps your own standard words or phrases to their short forms.
    """

    def __init__(
        self,
        lang: str = "en",
        operators: Operators = None,
        abbreviations: Mapping[str, str] | None = None,
    ) -> None:
        self._weights = _weights_of(operators)
        habits = habits_of(lang)
        own = _checked_abbreviations(abbreviations or {})
        self._habits = habits._replace(abbreviations=habits.abbreviations | own)
        self._lang = lang
        phrases = (*self._habits.informal, *self._habits.abbreviations)
        #: The most words in a phrase that has a form of its own.
        self.longest_phrase = max((phrase.count(" ") + 1 for phrase in phrases), default=1)

    def forms(self, word: str, operator: str) -> list[str]:
        """All that one operator can make of a lower-case word or phrase, the offensive aside."""
        return [form for form in self._forms(word, operator) if not is_offensive(form)]

    def word(self, standard: str, random: Random) -> Noisy:
        """One noisy form of a word or phrase, in its casing. Most take one step, some a chain."""
        start = word = self._lower(standard)
        used: list[str] = []
        while len(used) < _MOST_STEPS and (not used or random.random() < _CHANCE_OF_ANOTHER_STEP):
            step = self._step(word, start, used, random)
            if step is None:
                break
            word = step[0]
            used.append(step[1])
        if not used or is_offensive(start, self._lang):
            return Noisy(standard, ())
        if "’" in standard:
            word = word.replace("'", "’")
        return Noisy(self._cased(standard, word), tuple(used))

    def _step(
        self, word: str, start: str, used: list[str], random: Random
    ) -> tuple[str, str] | None:
        """Draws operators by weight until one applies."""
        names = _FOR_PHRASES if " " in word else self._weights
        left = [name for name in names if name in self._weights and name not in used]
        while left:
            name = random.choices(left, [self._weights[name] for name in left])[0]
            left.remove(name)
            forms = self._forms(word, name)
            while forms:
                form = forms.pop(random.randrange(len(forms)))
                if form != start and not is_offensive(form):
                    return form, name
        return None

    def _forms(self, word: str, operator: str) -> list[str]:
        habits = self._habits
        if " " in word:
            listed = {"informal": habits.informal, "abbreviation": habits.abbreviations}
            return list(listed.get(operator, {}).get(word, ()))
        if not 0 < len(word) <= LONGEST_WORD:
            return []
        forms = dict.fromkeys(OPERATORS[operator].forms(word, habits))
        return [form for form in forms if form and form != word]

    def _lower(self, word: str) -> str:
        dotless = word.replace("I", "ı") if "ı" in self._habits.near_keys else word
        return dotless.replace("İ", "i").replace("’", "'").lower()

    def _cased(self, standard: str, word: str) -> str:
        if "ı" in self._habits.near_keys and standard[:1].isupper():
            word = word.replace("i", "İ", -1 if standard.isupper() else int(word[0] == "i"))
            return word.upper() if standard.isupper() else word[0].upper() + word[1:]
        return cased_like(standard, word)


def _weights_of(operators: Operators) -> dict[str, float]:
    """In the table's order, so that the order in which they were named does not matter."""
    if isinstance(operators, str):
        operators = [operators]
    if operators is not None and not isinstance(operators, Iterable):
        raise InputError(f"operators must be names, not {operators!r:.40}")
    names = list(OPERATORS if operators is None else operators)
    for name in names:
        if not isinstance(name, str) or name not in OPERATORS:
            raise InputError(f"no such operator: {name!r:.40}; there are {', '.join(OPERATORS)}")
    given = operators if isinstance(operators, Mapping) else {}
    weights = {name: given.get(name, OPERATORS[name].weight) for name in OPERATORS if name in names}
    for name, weight in weights.items():
        if not isinstance(weight, Real) or not 0 <= float(weight) < math.inf:
            raise InputError(f"the weight of {name} must be a number from 0 up, not {weight!r:.40}")
    return {name: float(weight) for name, weight in weights.items() if weight}


def _checked_abbreviations(abbreviations: Mapping[str, str]) -> dict[str, list[str]]:
    if not isinstance(abbreviations, Mapping):
        raise InputError("abbreviations must map standard words to their short forms")
    for pair in abbreviations.items():
        if not all(isinstance(side, str) and side.strip() for side in pair):
            raise InputError(f"an abbreviation and what it stands for must be text: {pair!r:.60}")
    return {
        " ".join(full.replace("’", "'").lower().split()): [short.strip().lower()]
        for full, short in abbreviations.items()
    }
