"""Stop words. Negations are listed apart, since dropping them turns a text's meaning round."""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from plainly.forms.contractions import POSSESSIVE, bare_contractions, words_of
from plainly.forms.traits import data_file, has_trait
from plainly.forms.vocabulary import Run, Vocabulary


@cache
def stop_languages() -> dict[str, dict[str, str]]:
    sections = data_file("stop_words")
    return {code: lists for codes, lists in sections.items() for code in codes.split("_")}


def stop_words(lang: str, *, keep_negations: bool = True) -> frozenset[str]:
    """A language's stop words, in lower case; none if it has no list."""
    return _stop_words(lang, keep_negations) if lang in stop_languages() else frozenset()


@cache
def _stop_words(language: str, keep_negations: bool) -> frozenset[str]:
    lists = stop_languages()[language]
    words = {*lists["words"].split(), *data_file("clitics").get(language, {}).get("fused", ())}
    negations = set(lists["negations"].split())
    return frozenset(words - negations if keep_negations else words | negations)


def stops_of(run: Run, keep_negations: bool = True) -> NDArray[np.bool_]:
    return run.vocabulary.notes(_find_stops, keep_negations).take(run.ids)


def _find_stops(vocabulary: Vocabulary, first: int, keep_negations: bool) -> NDArray[np.bool_]:
    """A form of several words is a stop word if they all are."""
    stops = []
    for batch in vocabulary.batches(first):
        listed = stop_words(batch.language, keep_negations=keep_negations)
        is_english = has_trait(batch.language, "contractions")
        rows = [*batch.rows_in(_with_bare(listed) if is_english else listed)]
        rows += [row for row in batch.marked if _are_all_in(listed, batch.folded[row], is_english)]
        stops += [batch.start + row for row in rows]
    found = np.zeros(len(vocabulary.written) - first, bool)
    found[stops] = True
    return found


@cache
def _with_bare(listed: frozenset[str]) -> frozenset[str]:
    """With contractions that lack their apostrophe."""
    pairs = bare_contractions().items()
    return listed | {bare for bare, full in pairs if _are_all_in(listed, full, is_english=True)}


def _are_all_in(listed: frozenset[str], form: str, is_english: bool) -> bool:
    words = form.split(" ")
    if is_english:
        words = [inner for word in words for inner in words_of(word)]
    return words[0] in listed and listed.issuperset({*words} - {*POSSESSIVE})
