"""Reads `languages.toml`, and makes a language's alphabet from it and from the language's words."""

import tomllib
import unicodedata
from collections import Counter
from collections.abc import Mapping
from functools import cache
from importlib.resources import files
from string import ascii_lowercase, digits
from typing import Any

import numpy as np

from plainly.engine.arrays import U8
from plainly.normalization.alphabet import EDGE, LAST_POINT, LETTERS, VOWEL, Alphabet
from plainly.normalization.shipped import parts_of
from plainly.traits import has_trait

_SIGNS = " '-./*"
_MARKS = " '-"
_FIXED = ascii_lowercase + digits + _SIGNS
_FREE = [byte for byte in range(1, EDGE) if chr(byte) not in _FIXED]
#: A letter that is rarer than this, as a share of all letters, belongs to another language.
_LEAST_SHARE = 4e-6
#: Optional vowel signs. Outside the alphabet, they keep a word from being changed.
_POINTING = ("ARABIC", "HEBREW", "COMBINING")


@cache
def recipes() -> dict[str, Any]:
    return tomllib.loads(files(__package__).joinpath("languages.toml").read_text("utf-8"))


def recipe_of(language: str) -> dict[str, Any]:
    table = recipes()
    return {**table["common"], **table.get(parts_of(language)[0], {}), **table.get(language, {})}


def letter_pairs(entries: str) -> dict[str, str]:
    """Reads entries such as `ph:f gh:`."""
    return dict(entry.partition(":")[::2] for entry in entries.split(" ") if entry)


def make_alphabet(language: str, frequencies: Mapping[str, float]) -> Alphabet:
    """`frequencies` holds words in lower case."""
    recipe = recipe_of(language)
    same, plain = letter_pairs(recipe["same"]), letter_pairs(recipe["bases"])
    own = [letter for letter in _letters(frequencies) if letter not in same]
    if own and not set(own).isdisjoint(plain.values()):
        own = list(dict.fromkeys([*plain, *own]))
    byte_of = {letter: ord(letter) for letter in _FIXED} | dict(zip(own, _FREE, strict=False))

    codes, is_capital = np.zeros((2, LAST_POINT + 1), np.uint8)
    points, capitals = np.zeros((2, LETTERS), np.int32)
    dotless = has_trait(language, "dotless_i") and "ı" in byte_of
    aliases = {letter: byte_of[usual] for letter, usual in same.items() if usual in byte_of}
    for letter, byte in (aliases | byte_of).items():
        capital = "İ" if dotless and letter == "i" else letter.upper()
        if len(capital) > 1 or ord(capital) > LAST_POINT or (letter == "ı" and not dotless):
            capital = letter
        codes[[ord(letter), ord(capital)]] = byte
        is_capital[ord(capital)] = capital != letter
        points[byte], capitals[byte] = ord(letter), ord(capital)
    codes[ord("İ")], is_capital[ord("İ")] = ord("i"), 1

    base_of = {letter: plain.get(letter, _without_diacritics(letter)) for letter in byte_of}
    bases = np.arange(256, dtype=np.uint8)
    for letter, base in base_of.items():
        is_mark = letter in _MARKS or not base
        bases[byte_of[letter]] = 0 if is_mark else byte_of.get(base, byte_of[letter])

    syllables, lookalikes = np.zeros((10, 8), np.uint8), np.zeros(10, np.uint8)
    for digit, reading in letter_pairs(recipe["syllables"]).items():
        syllables[int(digit), : len(reading)] = [byte_of.get(letter, 0) for letter in reading]
    for digit, letter in letter_pairs(recipe["lookalikes"]).items():
        lookalikes[int(digit)] = byte_of.get(letter, 0)
    return Alphabet(
        codes,
        is_capital,
        points,
        capitals,
        bases,
        _sounds(recipe, byte_of, base_of),
        _adjacent(recipe["keyboards"], byte_of, base_of),
        syllables,
        lookalikes,
        ord(recipe.get("repeat_mark", "\0")),
        ord(recipe.get("capital_pronoun", "\0")),
    )


def _letters(frequencies: Mapping[str, float]) -> list[str]:
    """Those beyond ASCII, commonest first."""
    counts: Counter[str] = Counter()
    for word, frequency in frequencies.items():
        for letter in "" if word.isascii() else word:
            counts[letter] += frequency  # type: ignore[assignment]
    least = _LEAST_SHARE * sum(len(word) * frequency for word, frequency in frequencies.items())
    return [
        letter
        for letter, count in counts.most_common()
        if count > least and LETTERS <= ord(letter) <= LAST_POINT and _is_letter(letter)
    ]


def _is_letter(letter: str) -> bool:
    if unicodedata.category(letter).startswith("M"):
        return not unicodedata.name(letter, "").startswith(_POINTING)
    return letter.isalpha() and letter == letter.lower()


def _without_diacritics(letter: str) -> str:
    """Cyrillic й and the like are letters of their own, which nobody writes plain."""
    base = unicodedata.normalize("NFD", letter)[0]
    return base if base.isascii() else letter


def _sounds(recipe: dict[str, Any], byte_of: dict[str, int], base_of: dict[str, str]) -> U8:
    rules = letter_pairs(recipe["sounds"])
    sounds = np.zeros((LETTERS, LETTERS), np.uint8)

    def code(sound: str) -> int:
        if not sound.strip(_MARKS):
            return 0
        return VOWEL if sound in recipe["vowels"] else byte_of.get(sound, 0) + 2

    for letter, byte in byte_of.items():
        sounds[byte] = code(rules.get(letter, rules.get(base_of[letter], base_of[letter])))
    for pair, sound in rules.items():
        if len(pair) == 2:
            sounds[byte_of[pair[0]], byte_of[pair[1]]] = code(sound)
    return sounds


def _adjacent(keyboards: list[str], byte_of: dict[str, int], base_of: dict[str, str]) -> U8:
    adjacent = np.zeros((LETTERS, LETTERS), np.uint8)
    for keyboard in keyboards:
        keys = {key: (y, x) for y, row in enumerate(keyboard.split()) for x, key in enumerate(row)}
        places = {
            byte: place
            for letter, byte in byte_of.items()
            if (place := keys.get(letter, keys.get(base_of[letter])))
        }
        for byte, (y, x) in places.items():
            for other, (other_y, other_x) in places.items():
                adjacent[byte, other] |= max(abs(y - other_y), abs(x - other_x)) == 1
    return adjacent
