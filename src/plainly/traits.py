"""How languages differ: the typed reader of `languages.toml`.

Code asks about a trait, never about a language's code, as in wordfreq's `language_info`.
"""

import tomllib
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any, Literal, get_args

Trait = Literal[
    # Tokens
    "splits_hyphens",  # well|-|known
    "joins_ranges",  # 10-12 is one token
    "ordinal_dot",  # 3. is an ordinal when the sentence goes on
    "joins_percent",  # 5% is one token
    "spaced_thousands",  # 80 000 is one token
    "colon_endings",  # EU:s is one token
    "open_compounds",  # in- (och utland) keeps its hyphen
    "chained_hashtags",  # #東京|#旅行, where others read #北京#|今天
    "segmented",  # written without spaces, and has a model of where its words end
    # Letters
    "capital_nouns",  # a capital makes no name, and after a dot it proves no new sentence
    "dotless_i",  # I is the capital of ı, and İ of i
    "standard_latin",  # its -Latn label is a standard spelling, not an informal one
    "lends_romanization",  # stands in for its script's languages that have no -Latn label
    "transliterated",  # has a model from its informal Latin spelling to its own script
    # Contact
    "lingua_franca",  # its words turn up in every language; exactly one language has this
    "near_lingua_franca",  # informal text in the lingua franca passes for it
    "meets_english",  # English slang and hashtags are at home in it
    # Word forms
    "contractions",  # see forms/english.toml
    "silent_e",  # a verb drops it before -ed and -ing, or else doubles a consonant: tape, tap
    "case_model",  # the usual case of its words is known
    "compounds",  # has a model of compounds
    "no_suffixes",  # words inflect at the front or not at all: cutting their ends would cut roots
]
_TRAITS = frozenset(get_args(Trait))


@dataclass(frozen=True)
class Language:
    """A section of the table."""

    simplemma: str  # its code in that library
    wordfreq: str  # likewise
    macrolanguage: str  # the label that it counts as in corpora that lack its own
    traits: frozenset[Trait] = frozenset()
    stemmer: str | None = None  # the name of its Snowball algorithm
    log_prior: float = -7.5  # by how much it is written online
    #: The languages that its writers switch into freely, each with its share of the words.
    borrows: Mapping[str, float] = field(default_factory=dict)


def _language(label: str, section: dict[str, Any]) -> Language:
    traits = frozenset(section.get("traits", ()))
    if unknown := traits - _TRAITS:
        raise ValueError(f"languages.toml gives {label} unknown traits: {sorted(unknown)}")
    fields: dict[str, Any] = dict.fromkeys(("simplemma", "wordfreq", "macrolanguage"), label)
    fields.update(section, traits=traits)
    return Language(**fields)


@cache
def _table() -> dict[str, Language]:
    sections = tomllib.loads(Path(__file__).with_name("languages.toml").read_text("utf-8"))
    return {label: _language(label, section) for label, section in sections.items()}


def language_info(label: str) -> Language:
    """The defaults for a label without a section. `hi-Latn` inherits nothing from `hi`."""
    return _table().get(label) or _language(label, {})


@cache
def languages_with(trait: Trait) -> tuple[str, ...]:
    if trait not in _TRAITS:
        raise ValueError(f"{trait!r} is no trait of languages")
    return tuple(label for label, language in _table().items() if trait in language.traits)


def has_trait(language: str, trait: Trait) -> bool:
    return language in languages_with(trait)


def lingua_franca() -> str:
    """The language that every other borrows from, and that a text showing none is taken for."""
    (label,) = languages_with("lingua_franca")
    return label


def lower_case_of(language: str) -> Callable[[str], str]:
    return _dotless_lower if has_trait(language, "dotless_i") else str.lower


def _dotless_lower(word: str) -> str:
    return word.replace("I\u0307", "i").replace("İ", "i").replace("I", "ı").lower()
