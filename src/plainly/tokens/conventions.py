"""How each language cuts tokens: `conventions.toml` as tables for the scanner."""

import tomllib
from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from plainly.engine.arrays import I16, I32, U8, I16Matrix
from plainly.engine.word_table import WordTable, table_of
from plainly.errors import InputError
from plainly.tokens.cues import COMMAND, FILTER_FACTORS, FILTER_SIZE, read_cues
from plainly.traits import Trait, has_trait, languages_with

_LISTS = (
    "abbreviations", "titles", "before_numbers", "elisions", "enclitics", "prefixes", "suffixes",
    "units", "number_endings", "whole", "clipped", "months", "gender_endings",
)  # fmt: skip
ABBREVIATION, TITLE, BEFORE_NUMBER, ELISION, ENCLITIC, PREFIX, SUFFIX = (1 << n for n in range(7))
UNIT, NUMBER_ENDING, WHOLE, CLIPPED, MONTH, GENDER_ENDING = (1 << n for n in range(7, 13))
#: No sentence ends at the word's dot.
BINDING = 1 << 14
_FLAGS = {name: 1 << bit for bit, name in enumerate(_LISTS)} | {
    "leading": ABBREVIATION | BINDING,
    "honorifics": TITLE | BINDING,
}
_LONGEST_ABBREVIATION_BYTES = 32

_TRAITS: tuple[Trait, ...] = (
    "splits_hyphens", "joins_ranges", "ordinal_dot", "capital_nouns", "joins_percent",
    "spaced_thousands", "colon_endings", "open_compounds", "chained_hashtags",
)  # fmt: skip
SPLITS_HYPHENS, JOINS_RANGES, ORDINAL_DOT, CAPITAL_NOUNS = (1 << n for n in range(4))
JOINS_PERCENT, SPACED_THOUSANDS, COLON_ENDINGS, OPEN_COMPOUNDS = (1 << n for n in range(4, 8))
CHAINED_HASHTAGS = 1 << 8

#: The column for a language without conventions of its own, or one that is not known yet.
COMMON = 0


class Conventions(NamedTuple):
    words: WordTable
    lists: I16Matrix  # [word, language]: the lists that hold the word; last, in any language
    traits: I16  # [language]
    cues: I32  # [word]: the lists of `cues.toml` that hold it
    command_filter: U8


def _columns(sections: Iterable[str]) -> tuple[list[tuple[str, int]], dict[str, int]]:
    """Each column's section and trait bits, and each language's column. Equal ones share it."""
    section_of = {code: codes for codes in sections for code in codes.split("_")}
    layouts, columns = {("common", 0): COMMON}, {}
    for code in [*section_of, *(code for trait in _TRAITS for code in languages_with(trait))]:
        bits = sum(has_trait(code, trait) << bit for bit, trait in enumerate(_TRAITS))
        if not bits & ORDINAL_DOT:  # to the scanner, capital nouns matter only after an ordinal
            bits &= ~CAPITAL_NOUNS
        columns[code] = layouts.setdefault((section_of.get(code, "common"), bits), len(layouts))
    return list(layouts), columns


@lru_cache(maxsize=16)
def _load(abbreviations: tuple[str, ...]) -> tuple[Conventions, dict[str, int]]:
    sections = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))
    sections["common"]["leading"] += " ".join(("", *abbreviations))
    layouts, columns = _columns(sections)
    rows: dict[str, int] = {}
    entries = [
        (rows.setdefault(word, len(rows)), column, flags)
        for column, (section, _) in enumerate(layouts)
        for name, flags in _FLAGS.items()
        for word in sections[section].get(name, "").split()
    ]
    cues = read_cues()
    words = list(rows | cues)
    lists = np.zeros((len(words), len(layouts) + 1), np.int16)
    row, column, flag = np.array(entries).T
    np.bitwise_or.at(lists, (row, column), flag.astype(np.int16))
    lists |= lists[:, [COMMON]]
    lists[:, -1] = np.bitwise_or.reduce(lists, axis=1)
    traits = np.array([bits for _, bits in layouts], np.int16)
    cue_bits = np.array([cues.get(word, 0) for word in words], np.int32)
    commands = _filter([word.encode() for word, bits in cues.items() if bits & COMMAND])
    return Conventions(table_of(words), lists, traits, cue_bits, commands), columns


def _filter(words: list[bytes]) -> U8:
    keys = np.array([(word[0], word[1], word[-1], len(word)) for word in words])
    table = np.zeros(FILTER_SIZE, np.uint8)
    table[keys @ FILTER_FACTORS % FILTER_SIZE] = 1
    return table


def conventions(abbreviations: tuple[str, ...] = ()) -> Conventions:
    """The tables, with the user's `abbreviations` as `listed_abbreviations` gives them."""
    return _load(abbreviations)[0]


def listed_abbreviations(abbreviations: Iterable[str]) -> tuple[str, ...]:
    """A user's abbreviations as the lists hold them: in lower case, without their final dot."""
    if isinstance(abbreviations, str) or not isinstance(abbreviations, Iterable):
        raise InputError(f"abbreviations must be a list of strings, not {abbreviations!r:.40}")
    words = set()
    for given in abbreviations:
        word = given.strip().removesuffix(".") if isinstance(given, str) else ""
        size = len(word.encode(errors="replace"))
        if (
            not (word[:1].isalnum() and len(word.split()) == 1)
            or size > _LONGEST_ABBREVIATION_BYTES
        ):
            raise InputError(
                f"an abbreviation is one short word, like 'approx.', not {given!r:.40}"
            )
        words.add("".join(letter.lower()[0] for letter in word).replace("’", "'"))
    return tuple(sorted(words))


def column_of(language: str) -> int:
    """The column of the tables for a language code."""
    columns = _load(())[1]
    return columns.get(language, COMMON)
