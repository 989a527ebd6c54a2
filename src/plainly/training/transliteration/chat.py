"""Respells aligned words as chat does, so that the letter model learns those habits too."""

import random

from plainly.training.transliteration.alignment import LONGEST_CHUNK, Graphone

_VOWELS = "aeiou"
_NASAL_SIGNS = ("ं", "ँ")
_FLAPS = ("ड़", "ढ़", "़")


def respell(word: list[Graphone], rng: random.Random) -> list[Graphone]:
    """`karna` as `krna`, `hoga` as `hga`, `nahin` as `nahi`, `mere` as `mery`, `bada` as `bara`."""
    spelled = word[:1]
    for place, (letter, native) in enumerate(word[1:], 2):
        last = place == len(word)
        before, written = spelled[-1]
        if last:
            odds = 0.5 * (letter == "n" and native in _NASAL_SIGNS)
        else:
            odds = 0.6 if (letter, native) == ("a", "") else 0.15 * (letter in _VOWELS)
        if rng.random() < odds and len(written + native) <= LONGEST_CHUNK:
            spelled[-1] = before, written + native
        elif last and letter == "e" and before not in _VOWELS and rng.random() < 0.4:
            spelled += rng.choice(([("y", native)], [("a", ""), ("y", native)]))
        elif letter == "d" and native in _FLAPS and rng.random() < 0.4:
            spelled.append(("r", native))
        else:
            spelled.append((letter, native))
    return spelled
