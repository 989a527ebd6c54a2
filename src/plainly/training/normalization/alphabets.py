"""Makes a language's alphabet from `languages.toml`, and spells words in it."""

import tomllib
import unicodedata
from collections import Counter
from collections.abc import Iterable
from functools import cache
from importlib.resources import files
from string import ascii_lowercase, digits
from typing import Any

import numpy as np

from plainly.engine.arrays import I32, U8
from plainly.engine.kernel import kernel
from plainly.engine.texts import Texts, from_strings
from plainly.engine.unicode import copy_bytes, unicode_tables
from plainly.normalization.alphabet import BLANK, FOREIGN, LETTERS, ROW, Alphabet, spell

_VOWEL = 1


@cache
def read_table(name: str) -> dict[str, Any]:
    return tomllib.loads(files(__package__).joinpath(name).read_text("utf-8"))


def traits_of(language: str) -> dict[str, Any]:
    """A mix, such as `tr-de`, takes the traits of its first language."""
    table = read_table("languages.toml")
    return {**table["common"], **table.get(language.split("-")[0], {})}


def make_alphabet(language: str, words: Iterable[str]) -> Alphabet:
    traits = traits_of(language)
    counts = Counter(letter for word in words for letter in word if not letter.isascii())
    commonest = [letter for letter, _ in counts.most_common() if ord(letter) < 0xD800]
    extra = traits.get("letters") or "".join(commonest[: BLANK - 1])
    shown = ["\0", *extra.ljust(BLANK - 1, "\0"), *map(chr, range(BLANK, 128))]
    byte_of = {letter: byte for byte, letter in enumerate(shown)}
    dotless = traits.get("dotless_i", False)
    capitals = ["İ" if dotless and c == "i" else c.upper() for c in shown]

    numbers = np.full(256, FOREIGN, np.uint8)
    numbers[[byte_of[digit] for digit in digits]] = 2
    numbered = [*" '-", *ascii_lowercase, *extra]
    numbers[[byte_of[letter] for letter in numbered]] = np.arange(len(numbered)) + 3

    plain = dict(pair.split(":") for pair in traits["bases"].split())
    base_of = {c: plain.get(c) or unicodedata.normalize("NFD", c)[0] for c in numbered}
    bases = np.arange(256, dtype=np.uint8)
    for letter, base in base_of.items():
        bases[byte_of[letter]] = 0 if letter in " '-" else byte_of.get(base, byte_of[letter])

    syllables = np.zeros((10, 8), np.uint8)
    for digit, reading in (pair.split(":") for pair in traits["syllables"].split()):
        syllables[int(digit), : len(reading)] = [byte_of[letter] for letter in reading]
    return Alphabet(
        np.array([ord(letter) for letter in shown], np.int32),
        np.array(
            [ord(u if len(u) == 1 else c) for u, c in zip(capitals, shown, strict=True)], np.int32
        ),
        numbers,
        bases,
        _sounds(traits, {c: int(numbers[byte_of[c]]) for c in numbered}, base_of),
        syllables,
        ord("ı" if dotless else "i"),
        ord(traits.get("repeat_mark", "\0")),
        ord(traits.get("capital_pronoun", "\0")),
        any(traits_of(part).get("capital_nouns", False) for part in language.split("-")),
        traits.get("few_forms", False),
    )


def _sounds(traits: dict[str, Any], number_of: dict[str, int], base_of: dict[str, str]) -> U8:
    rules = dict(pair.split(":") for pair in traits["sounds"].split())
    sounds = np.zeros((LETTERS, LETTERS), np.uint8)

    def code(sound: str) -> int:
        if not sound.strip(" '-"):
            return 0
        return _VOWEL if sound in traits["vowels"] else number_of.get(sound, FOREIGN + 1)

    for letter, number in number_of.items():
        base = base_of[letter]
        sounds[number] = code(rules.get(letter, rules.get(base, base)))
    for pair, sound in rules.items():
        if len(pair) == 2:
            sounds[number_of[pair[0]], number_of[pair[1]]] = code(sound)
    return sounds


def spell_all(alphabet: Alphabet, words: Iterable[str]) -> list[str]:
    """Each word as the normalizer holds it; empty if it is too long."""
    texts = from_strings(list(words))
    out = Texts(np.empty(2 * len(texts.data), np.uint8), np.empty(texts.size + 1, np.int64))
    _spell_all(alphabet, unicode_tables().lower_shift, texts, np.empty(ROW, np.uint8), out)
    return out.to_list()


@kernel
def _spell_all(alphabet: Alphabet, lower_shift: I32, texts: Texts, word: U8, out: Texts) -> None:
    at = out.offsets[0] = 0
    for text in range(len(texts.offsets) - 1):
        start, end = texts.offsets[text], texts.offsets[text + 1]
        size = spell(alphabet, lower_shift, texts.data, start, end, word)
        at = out.offsets[text + 1] = copy_bytes(word, 0, size, out.data, at)
