"""The words that a token is made of."""

from functools import cache
from typing import NamedTuple

import numpy as np

from plainly.engine.arrays import I32, U8
from plainly.engine.lexemes import EMPTY, Attribute, NewWords
from plainly.engine.spans import take
from plainly.forms.clitics import clitics_of
from plainly.forms.compounds import compounds_of
from plainly.forms.contractions import bare_contractions, cased_like, words_of
from plainly.forms.groups import LanguageGroup, by_language, sparse_ids
from plainly.forms.hashtags import shipped_segmenter, split_hashtags
from plainly.forms.inner_words import may_split, settled_ids
from plainly.forms.lemmas import lemmas_of
from plainly.forms.traits import data_file, meets_english
from plainly.forms.words import Words
from plainly.tokens.kinds import HASHTAG
from plainly.traits import has_trait


class _Parts(NamedTuple):
    joined: I32  # the lexeme of the parts with a space between them
    is_ambiguous: U8  # it may be a simple word too, as French `des`


def part_ids(words: Words) -> I32:
    """Each token's parts with a space between them; EMPTY for a simple word."""
    has_parts = words.shared(may_split) | (words.kinds == HASHTAG)
    rows, parts = words.look_up(_PARTS, words.shared(settled_ids) * has_parts)
    ids: I32 = parts.joined.take(rows)
    if len(ambiguous := parts.is_ambiguous.take(rows).nonzero()[0]):
        lemmas = take(lemmas_of(words.only_texts_of(ambiguous)), ambiguous).to_list()
        ids[ambiguous[[" " not in lemma for lemma in lemmas]]] = EMPTY
    return ids


def tag_name(hashtag: str) -> str:
    """Without its sign, or the closing one of `#北京#`."""
    return hashtag[1:].removesuffix("#")


def _find_parts(words: NewWords) -> _Parts:
    found: dict[int, str] = {}
    tags: dict[int, bool] = {}  # by row: whether it may be English
    names: list[str] = []
    is_ambiguous = np.zeros(len(words.ids), np.uint8)
    for group in by_language(words):
        ambiguous = data_file("clitics").get(group.language, {}).get("ambiguous", ())
        for row, parts in _parts_of_words(group).items():
            found[group.start + row] = " ".join(parts)
            if group.folded[row] in ambiguous:
                is_ambiguous[group.start + row] = True
        rows = [row for row in group.marked if group.written[row][0] in "#＃"]
        names += [tag_name(group.written[row]) for row in rows]
        rows = [group.start + row for row in rows]
        tags |= dict.fromkeys(rows, meets_english(group.language))
    if tags:
        cut = split_hashtags(names, list(tags.values()), shipped_segmenter())
        found.update(zip(tags, cut, strict=True))
    joined = {row: parts for row, parts in found.items() if " " in parts}
    return _Parts(sparse_ids(words, joined), is_ambiguous)


_PARTS = Attribute(_find_parts)


def _parts_of_words(group: LanguageGroup) -> dict[int, list[str]]:
    language, _, written, folded, marked = group
    found = {row: written[row].split() for row in marked if " " in folded[row]}
    if has_trait(language, "contractions"):
        listed = _listed()
        for row in [*(row for row in marked if "'" in folded[row]), *group.rows_in(listed)]:
            full = listed.get(folded[row])
            words = cased_like(written[row], full) if full else written[row]
            found[row] = [inner for word in words.split() for inner in words_of(word)]
    if clitics := clitics_of(language):
        for row in clitics.suspects(group):
            if row not in found and (parts := clitics.parts(written[row], folded[row])):
                found[row] = parts
    if has_trait(language, "compounds"):
        return compounds_of(language).parts(written, folded) | found
    return found


@cache
def _listed() -> dict[str, str]:
    """English forms of several words that have no apostrophe."""
    return {**data_file("english")["fused"], **bare_contractions()}
