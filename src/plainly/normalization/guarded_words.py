"""Tells slurs, obscenities and negations by their spelling, for words that no model knows."""

import re
import tomllib
from collections.abc import Callable, Iterable
from functools import cache
from importlib.resources import files

from plainly.normalization.shipped import parts_of
from plainly.traits import lingua_franca


def is_offensive(text: str, language: str | None = None) -> bool:
    """Whether `text` holds a slur or an obscenity, even stretched or in a compound.

    English ones count in every language. Without a language, those of all languages count.
    """
    matches = matcher(("slurs", "obscenities"), language, with_english=True)
    text = text.lower()
    forms = {text, re.sub(r"(.)\1\1+", r"\1", text), re.sub(r"(.)\1\1+", r"\1\1", text)}
    words = {word for form in forms for word in (*form.split(), *re.findall(r"\w+", form))}
    return any(map(matches, words))


def is_negation(word: str, language: str) -> bool:
    return bool(matcher(("negations",), language)(word.lower()))


@cache
def _table() -> dict[str, dict[str, str]]:
    return tomllib.loads(files(__package__).joinpath("guarded.toml").read_text("utf-8"))


def guarded(kinds: tuple[str, ...], language: str | None, with_english: bool = False) -> set[str]:
    """The entries of `guarded.toml` for a language or mix, or for all."""
    names = [*(parts_of(language) if language else _table()), *[lingua_franca()] * with_english]
    lists = [_table().get(name, {}) for name in names]
    return {entry for own in lists for kind in kinds for entry in own.get(kind, "").split()}


def _pattern(entries: Iterable[str]) -> str:
    return "|".join(entry.replace("*", "[^ ]*") for entry in sorted(entries)) or "\n"


def guarded_pattern(kind: str, language: str, with_english: bool) -> str:
    """A regular expression that finds such a word in a phrase, or after an elided word."""
    return f"(^|[ -]|^.')({_pattern(guarded((kind,), language, with_english))})($|[ -])"


@cache
def matcher(
    kinds: tuple[str, ...], language: str | None, with_english: bool = False
) -> Callable[[str], object]:
    entries = guarded(kinds, language, with_english)
    whole = {entry for entry in entries if "*" not in entry}
    matches = re.compile(_pattern(entries - whole)).fullmatch
    return lambda word: word in whole or matches(word)
