"""Tells slurs, obscenities and negations by their spelling, for words that no model knows."""

import re
import tomllib
from collections.abc import Callable
from functools import cache
from importlib.resources import files


def is_offensive(text: str, language: str | None = None) -> bool:
    """Whether `text` holds a slur or an obscenity, even stretched or in a compound.

    English ones count in every language. Without a language, those of all languages count.
    """
    matches = matcher(("slurs", "obscenities"), language and f"{language}-en")
    text = text.lower()
    forms = {text, re.sub(r"(.)\1\1+", r"\1", text), re.sub(r"(.)\1\1+", r"\1\1", text)}
    words = {word for form in forms for word in (*form.split(), *re.findall(r"\w+", form))}
    return any(map(matches, words))


def is_negation(word: str, language: str) -> bool:
    return bool(matcher(("negations",), language)(word.lower()))


def guarded(kinds: tuple[str, ...], languages: str | None) -> set[str]:
    """The entries of `guarded.toml` for languages joined by hyphens, or for all."""
    table = tomllib.loads(files(__package__).joinpath("guarded.toml").read_text("utf-8"))
    lists = [table.get(name, {}) for name in (languages.split("-") if languages else table)]
    return {entry for own in lists for kind in kinds for entry in own.get(kind, "").split()}


@cache
def matcher(kinds: tuple[str, ...], languages: str | None) -> Callable[[str], object]:
    entries = guarded(kinds, languages)
    whole = {entry for entry in entries if "*" not in entry}
    patterns = (re.escape(entry).replace(r"\*", ".*") for entry in sorted(entries - whole))
    matches = re.compile("|".join(patterns) or "(?!)").fullmatch
    return lambda word: word in whole or matches(word)
