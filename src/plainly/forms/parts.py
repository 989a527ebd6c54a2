"""The words that a token is made of."""

from typing import NamedTuple

import numpy as np

from plainly.engine.arrays import U8
from plainly.engine.texts import Texts, from_strings
from plainly.forms.clitics import clitics_of
from plainly.forms.compounds import compounds_of
from plainly.forms.contractions import bare_contractions, cased_like, words_of
from plainly.forms.hashtags import shipped_segmenter, split_hashtags
from plainly.forms.inner_words import settled_ids
from plainly.forms.lemmas import lemmas_of
from plainly.forms.traits import data_file, has_trait, meets_english
from plainly.forms.vocabulary import NO_WORD, Run, Vocabulary
from plainly.forms.words import take


class _Parts(NamedTuple):
    parts: Texts
    is_ambiguous: U8


def parts_of(run: Run) -> Texts:
    """Each token's parts with a space between them; empty for a simple word."""
    ids = settled_ids(run)
    notes = run.vocabulary.notes(_find_parts)
    if len(ambiguous := np.flatnonzero(notes.is_ambiguous[ids])):
        lemmas = take(lemmas_of(run), ambiguous).to_list()
        ids = ids.copy()
        ids[ambiguous[[" " not in lemma for lemma in lemmas]]] = NO_WORD
    return take(notes.parts, ids)


def _find_parts(vocabulary: Vocabulary, first: int) -> _Parts:
    language = vocabulary.language
    written, folded = vocabulary.written[first:], vocabulary.folded[first:]
    found = {row: written[row].split() for row, form in enumerate(folded) if " " in form}
    if has_trait(language, "contractions"):
        listed = data_file("english")["fused"] | bare_contractions()
        for row, form in enumerate(folded):
            if "'" in form or form in listed:
                words = cased_like(written[row], listed[form]) if form in listed else written[row]
                found[row] = [inner for word in words.split() for inner in words_of(word)]
    splitters = [clitics_of(language), has_trait(language, "compounds") and compounds_of(language)]
    for splitter in filter(None, splitters):
        for row, form in enumerate(folded):
            if row not in found and (parts := splitter.parts(written[row], form)):  # type: ignore[union-attr]
                found[row] = parts
    if rows := [row for row, form in enumerate(folded) if form.startswith(("#", "＃"))]:
        tags = [written[row][1:] for row in rows]
        cut = split_hashtags(tags, meets_english(language), shipped_segmenter())
        found |= zip(rows, map(str.split, cut), strict=True)
    found = {row: parts for row, parts in found.items() if len(parts) > 1}
    rows_of = np.zeros(len(written), np.int32)
    rows_of[list(found)] = np.arange(1, len(found) + 1)
    is_ambiguous = np.zeros(len(written), np.uint8)
    if ambiguous := data_file("clitics").get(language, {}).get("ambiguous"):
        is_ambiguous[[row for row in found if folded[row] in ambiguous]] = True
    return _Parts(take(from_strings(["", *map(" ".join, found.values())]), rows_of), is_ambiguous)
