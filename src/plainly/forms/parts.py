"""The words that a token is made of."""

from functools import cache
from typing import NamedTuple

import numpy as np

from plainly.engine.arrays import U8
from plainly.engine.texts import Texts
from plainly.forms.clitics import clitics_of
from plainly.forms.compounds import compounds_of
from plainly.forms.contractions import bare_contractions, cased_like, words_of
from plainly.forms.hashtags import shipped_segmenter, split_hashtags
from plainly.forms.inner_words import settled_ids
from plainly.forms.lemmas import lemmas_of
from plainly.forms.traits import data_file, meets_english
from plainly.forms.vocabulary import NO_WORD, Batch, Run, Vocabulary
from plainly.forms.words import sparse, take
from plainly.traits import has_trait


class _Parts(NamedTuple):
    parts: Texts
    is_ambiguous: U8


def parts_of(run: Run) -> Texts:
    """Each token's parts with a space between them; empty for a simple word."""
    ids = run.once(settled_ids)
    notes = run.vocabulary.notes(_find_parts)
    if len(ambiguous := np.flatnonzero(notes.is_ambiguous.take(ids))):
        lemmas = take(run.once(lemmas_of), ambiguous).to_list()
        ids = ids.copy()
        ids[ambiguous[[" " not in lemma for lemma in lemmas]]] = NO_WORD
    return take(notes.parts, ids)


def tag_name(hashtag: str) -> str:
    """Without its sign, or the closing one of `#北京#`."""
    return hashtag[1:].removesuffix("#")


def _find_parts(vocabulary: Vocabulary, first: int) -> _Parts:
    found: dict[int, list[str]] = {}
    tags: dict[int, bool] = {}  # by row: whether it may be English
    written = vocabulary.written[first:]
    is_ambiguous = np.zeros(len(written), np.uint8)
    for batch in vocabulary.batches(first):
        ambiguous = data_file("clitics").get(batch.language, {}).get("ambiguous", ())
        for row, parts in _parts_of_words(batch).items():
            found[batch.start + row] = parts
            if batch.folded[row] in ambiguous:
                is_ambiguous[batch.start + row] = True
        rows = [batch.start + row for row in batch.marked if batch.written[row][0] in "#＃"]
        tags |= dict.fromkeys(rows, meets_english(batch.language))
    if tags:
        bare = [tag_name(written[row]) for row in tags]
        cut = split_hashtags(bare, list(tags.values()), shipped_segmenter())
        found |= zip(tags, map(str.split, cut), strict=True)
    joined = {row: " ".join(found[row]) for row in sorted(found) if len(found[row]) > 1}
    return _Parts(sparse(joined, len(written)), is_ambiguous)


def _parts_of_words(batch: Batch) -> dict[int, list[str]]:
    language, _, written, folded, marked = batch
    found = {row: written[row].split() for row in marked if " " in folded[row]}
    if has_trait(language, "contractions"):
        listed = _listed()
        for row in [*(row for row in marked if "'" in folded[row]), *batch.rows_in(listed)]:
            full = listed.get(folded[row])
            words = cased_like(written[row], full) if full else written[row]
            found[row] = [inner for word in words.split() for inner in words_of(word)]
    splitters = [clitics_of(language), has_trait(language, "compounds") and compounds_of(language)]
    for splitter in filter(None, splitters):
        for row, form in enumerate(folded):
            if row not in found and (parts := splitter.parts(written[row], form)):  # type: ignore[union-attr]
                found[row] = parts
    return found


@cache
def _listed() -> dict[str, str]:
    """English forms of several words that have no apostrophe."""
    return {**data_file("english")["fused"], **bare_contractions()}
