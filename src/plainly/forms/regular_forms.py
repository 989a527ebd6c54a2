"""Lemmas of words that a dictionary lacks, but that are built regularly on one that it has."""

from collections.abc import Mapping, Sequence

from plainly.forms.compounds import compounds_of
from plainly.forms.dictionary import LemmaDictionary
from plainly.forms.traits import data_file
from plainly.traits import has_trait


def regular_lemmas(dictionary: LemmaDictionary, words: Sequence[str]) -> dict[int, str]:
    """By row, for the words that have one."""
    entries, found = dictionary.entries, {}
    if has_trait(dictionary.code, "compounds"):
        folded = [word.lower() for word in words]
        for row, parts in compounds_of(dictionary.code).parts(words, folded).items():
            found[row] = None if folded[row].capitalize() in entries else _by_head(entries, parts)
    if rules := data_file("regular_forms").get(dictionary.code):
        endings = tuple(rules["endings"])
        for row, word in enumerate(map(str.lower, words)):
            if word.endswith(endings) and entries.get(word, word) == word:
                stem = min(map(word.removesuffix, endings), key=len)
                found[row] = _by_stem(entries, stem, rules["bases"])
    return {row: lemma for row, lemma in found.items() if lemma}


def _by_head(entries: Mapping[str, str], parts: list[str]) -> str | None:
    """A compound noun inflects as its longest known end does."""
    for first in range(1, len(parts)):
        if head := entries.get("".join(parts[first:]).capitalize()):
            return ("".join(parts[:first]) + head).capitalize()
    return None


def _by_stem(entries: Mapping[str, str], stem: str, bases: list[list[str]]) -> str | None:
    """Many an adjective is listed only as the form of a verb, so a form will do."""
    spellings = (stem.removesuffix(old) + new for old, new in bases if stem.endswith(old))
    listed = [base for base in spellings if base in entries]
    return min(listed, key=lambda base: entries[base] != base, default=None)
