"""How alike a written word and a standard one are as strings."""

import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple

from rapidfuzz.distance import OSA, LCSseq

from plainly.training.normalization.alphabets import letter_pairs, recipe_of


class SpellingKeys(NamedTuple):
    letters: str  # without diacritics, apostrophes and repetition; digits are read out
    sounds: str  # its consonants, roughly


class Likeness:
    def __init__(self, language: str) -> None:
        recipe = recipe_of(language)
        self._vowels = recipe["vowels"]
        self._plain = str.maketrans(letter_pairs(f"{recipe['bases']} {recipe['syllables']} ': -:"))
        self._sounds = letter_pairs(recipe["sounds"])
        self.views = lru_cache(maxsize=None)(self._views)

    def __call__(self, written: str, standard: str) -> float:
        """From 0 to 1. Writers drop letters far more often than they add them."""
        ours, theirs = self.views(written), self.views(standard)
        kept = LCSseq.similarity(ours.letters, theirs.letters) / max(len(ours.letters), 1)
        letters = OSA.normalized_similarity(ours.letters, theirs.letters)
        sounds = OSA.normalized_similarity(ours.sounds, theirs.sounds)
        starts_alike = (
            ours.letters[:1] == theirs.letters[:1] or ours.sounds[:1] == theirs.sounds[:1]
        )
        return (kept + letters + sounds) / 3 * (1 if starts_alike else 0.85)

    def _views(self, word: str) -> SpellingKeys:
        parts = unicodedata.normalize("NFD", word.translate(self._plain))
        letters = _squeezed("".join(part for part in parts if not "\u0300" <= part <= "\u036f"))
        sounds = (
            self._sounds.get(letters[at : at + 2], self._sounds.get(letter, letter))
            for at, letter in enumerate(letters)
        )
        consonants = "".join(sound for sound in sounds if sound not in self._vowels)
        return SpellingKeys(letters, _squeezed(consonants) or letters)


def _squeezed(word: str) -> str:
    return re.sub(r"(.)\1+", r"\1", word)
