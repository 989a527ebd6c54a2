"""Stop words. Negations are listed apart, since dropping them turns a text's meaning round."""

from functools import cache, partial

import numpy as np

from plainly.engine.arrays import Flags
from plainly.engine.lexemes import Attribute, NewWords
from plainly.forms.clitics import bare_pronoun
from plainly.forms.contractions import POSSESSIVE, bare_contractions, english_facts, words_of
from plainly.forms.groups import by_language
from plainly.forms.traits import data_file
from plainly.forms.words import Words
from plainly.tokens.kinds import KIND_TRAITS, LEXICAL
from plainly.traits import has_trait

_LONGEST_ACRONYM = 4


@cache
def stop_languages() -> dict[str, dict[str, str]]:
    sections = data_file("stop_words")
    return {code: lists for codes, lists in sections.items() for code in codes.split("_")}


def stop_words(lang: str, *, keep_negations: bool = True) -> frozenset[str]:
    """A language's stop words, in lower case; none if it has no list."""
    return _stop_words(lang, keep_negations) if lang in stop_languages() else frozenset()


def conjunctions(language: str) -> list[str]:
    """Those that follow a suspended hyphen, but end words too, so the scanner cannot tell."""
    return stop_languages().get(language, {}).get("conjunctions", "").split()


@cache
def _stop_words(language: str, keep_negations: bool) -> frozenset[str]:
    lists = stop_languages()[language]
    words = {*lists["words"].split(), *data_file("clitics").get(language, {}).get("fused", ())}
    negations = set(lists["negations"].split())
    return frozenset(words - negations if keep_negations else words | negations)


def stops_of(words: Words, keep_negations: bool = True) -> Flags:
    listed: Flags = words.values(_STOP if keep_negations else _STOP_OR_NEGATION, words.listed)
    return listed & ~stop_like_names(words)


def stop_like_names(words: Words) -> Flags:
    """The acronyms and names that would be stop words in lower case: `US`, `Theresa May`."""
    names: Flags = words.values(_MAY_BE_NAME, words.listed)
    if not len(tokens := names.nonzero()[0]):
        return names
    around = words.store.spellings(
        words.around(np.where(KIND_TRAITS.take(words.kinds) & LEXICAL, words.ids, 0), tokens, -2, 3)
    ).to_list()
    for at, token in enumerate(tokens.tolist()):
        window = around[5 * at : 5 * at + 5]
        is_name = _is_acronym if window[2].isupper() else _is_name
        names[token] = is_name(window, words.language(token))
    return names


def _is_acronym(around: list[str], language: str) -> bool:
    """Capitals make the middle of five words an acronym, unless they are part of a shout."""
    capitals = [word.isupper() for word in around]
    if any(all(capitals[start : start + 3]) for start in range(3)):
        return False
    beside = [word.lower() for word in around[1::2] if word.isupper() and len(word) > 1]
    if not has_trait(language, "case_model"):
        return not beside
    return _ordinary_words().isdisjoint(beside)


def _is_name(around: list[str], language: str) -> bool:
    """`Theresa May`, `in May`, `May 2024`; but not `May I`, or `You Can Do It`."""
    _, previous, _, following, _ = around
    if following.istitle() and following.lower() in stop_words(language, keep_negations=False):
        return False
    return bool(previous) or following.istitle() or following[:1].isdigit()


@cache
def _ordinary_words() -> frozenset[str]:
    """English words that are neither names nor stop words."""
    return frozenset(filter(str.islower, english_facts()["cased_words"].split())) - stop_words("en")


def _find_possible_names(words: NewWords) -> Flags:
    found = np.zeros(len(words.ids), bool)
    for group in by_language(words):
        names = stop_languages().get(group.language, {}).get("names", "").title().split()
        for row in group.rows_in(stop_words(group.language, keep_negations=False)):
            word = group.written[row]
            is_acronym = word.isupper() and word.isalpha() and 1 < len(word) <= _LONGEST_ACRONYM
            found[group.start + row] = is_acronym or word in names
    return found


def _find_stops(keep_negations: bool, words: NewWords) -> Flags:
    """A form of several words is a stop word if they all are."""
    stops = []
    for group in by_language(words):
        listed = stop_words(group.language, keep_negations=keep_negations)
        is_english = has_trait(group.language, "contractions")
        rows = [*group.rows_in(_with_bare(listed) if is_english else listed)]
        marked = (row for row in group.marked if group.folded[row][0] != "#")
        rows += [row for row in marked if _are_all_in(listed, group.folded[row], is_english)]
        if not is_english:
            negations = stop_words(group.language, keep_negations=False) - listed
            rows += [
                row for row in group.marked if _is_elided(listed, negations, group.folded[row])
            ]
        stops += [group.start + row for row in rows]
    found = np.zeros(len(words.ids), bool)
    found[stops] = True
    return found


_MAY_BE_NAME = Attribute(_find_possible_names)
_STOP = Attribute(partial(_find_stops, True))
_STOP_OR_NEGATION = Attribute(partial(_find_stops, False))


def _is_elided(listed: frozenset[str], negations: frozenset[str], form: str) -> bool:
    """Whether it is a stop word whose last vowel gave way to an apostrophe."""
    full = [form[:-1] + vowel for vowel in "aeio"] if form.endswith("'") else []
    return not listed.isdisjoint(full) and negations.isdisjoint(full)


@cache
def _with_bare(listed: frozenset[str]) -> frozenset[str]:
    """With contractions that lack their apostrophe."""
    pairs = bare_contractions().items()
    return listed | {bare for bare, full in pairs if _are_all_in(listed, full, is_english=True)}


def _are_all_in(listed: frozenset[str], form: str, is_english: bool) -> bool:
    words = bare_pronoun(form).split(" ")
    if is_english:
        words = [inner for word in words for inner in words_of(word)]
    return words[0] in listed and listed.issuperset({*words} - {*POSSESSIVE})
