"""The words inside tokens: those of a standard form with spaces, and of a contraction."""

from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from plainly.engine.arrays import I32, I64, U8, U16, Flags
from plainly.engine.kernel import kernel
from plainly.engine.lexemes import Attribute, NewWords
from plainly.engine.ragged import Ragged, offsets_of
from plainly.forms.clitics import clitics_of
from plainly.forms.contractions import (
    POSSESSIVE,
    cased_like,
    sort_of,
    sorts_opened_by,
    words_in,
    words_of,
)
from plainly.forms.groups import LanguageGroup, by_language, plain_apostrophes
from plainly.forms.traits import data_file
from plainly.forms.words import Words
from plainly.traits import has_trait, languages_with


class InnerWords(NamedTuple):
    """The words of token `i` are those from `firsts[i]` up to `firsts[i + 1]`."""

    ids: I32
    languages: U16
    firsts: I32
    silent: U8  # per token: how many of its last words a lemma leaves out


class SplitForms(NamedTuple):
    """Per distinct form, without context."""

    words: Ragged  # their ids; none for a simple word
    sorts: U8  # by `sort_of`: not 0 if context may say otherwise
    silent: U8  # possessive marks and verbs' pronouns, counted from the end


def inner_words(words: Words) -> InnerWords:
    ids = words.shared(settled_ids)
    rows, splits = words.look_up(_SPLITS, ids * words.shared(may_split))
    firsts, room = np.empty(len(ids) + 1, np.int32), 2 * len(ids)
    while True:
        inner, languages = np.empty(room, np.int32), np.empty(room, np.uint16)
        room = _spread(*splits.words, rows, ids, words.languages, inner, languages, firsts)
        if room <= len(inner):
            return InnerWords(inner[:room], languages[:room], firsts, splits.silent.take(rows))


@kernel
def _spread(
    words: I32,
    offsets: I64,
    rows: I32,
    ids: I32,
    languages: U16,
    out: I32,
    out_languages: U16,
    firsts: I32,
) -> int:
    """Returns the room needed."""
    at = firsts[0] = 0
    for token in range(len(ids)):
        first, stop = offsets[rows[token]], offsets[rows[token] + 1]
        size = max(stop - first, 1)
        for word in range(size if at + size <= len(out) else 0):
            out[at + word] = words[first + word] if stop > first else ids[token]
            out_languages[at + word] = languages[token]
        at = firsts[token + 1] = at + size
    return at


def may_split(words: Words) -> Flags:
    """In most languages only a listed word, or one with a mark, is several."""
    return words.is_in(_splitting_languages()) | (words.listed > 0)


@cache
def _splitting_languages() -> tuple[str, ...]:
    return (*data_file("clitics"), *languages_with("compounds"))


def settled_ids(words: Words) -> I32:
    """The tokens' ids, with that of `she has` in place of a `she's` that means it."""
    rows, splits = words.look_up(_SPLITS, words.listed)
    tokens = unsettled(words, splits.sorts.take(rows))
    if len(tokens) == 0:
        return words.ids
    ids = words.ids.copy()
    forms = words.store.spellings(ids[tokens]).to_list()
    read = map(words_in, forms, *zip(*neighbours(words, tokens), strict=True))
    ids[tokens] = words.store.add_strings(list(map(" ".join, read)))
    return ids


def unsettled(words: Words, sorts: U8) -> I64:
    """The tokens that need a closer look. The next word mostly rules that out."""
    tokens: I64 = sorts.nonzero()[0]
    if len(tokens) == 0:
        return tokens
    opened = words.store.values(_SORTS_OPENED, words.around(words.ids, tokens, 1, 2))
    return tokens.compress(sorts[tokens] & opened)


def neighbours(words: Words, tokens: I64) -> list[tuple[list[str], list[str]]]:
    """For each token the two folded forms before it and the five after; "" past its text."""
    rows, folded = words.store.look_up(_FOLDED_STRING, words.around(words.ids, tokens, -2, 6))
    forms = folded.take(rows).tolist()
    return [(forms[at : at + 2], forms[at + 3 : at + 8]) for at in range(0, len(forms), 8)]


def _folded_strings(words: NewWords) -> NDArray[np.object_]:
    return np.array([plain_apostrophes(word.lower()) for word in words.spellings.to_list()], object)


def _sorts_opened(words: NewWords) -> U8:
    return np.array(list(map(sorts_opened_by, _folded_strings(words))), np.uint8)


def _split_forms(words: NewWords) -> SplitForms:
    inner: list[str] = []
    sizes, sorts, silent = np.zeros((3, len(words.ids)), np.uint8)
    for group in by_language(words):
        for row, (own, sort, left_out) in sorted(_split_group(group).items()):
            sorts[group.start + row] = sort
            if len(own) > 1:
                sizes[group.start + row], silent[group.start + row] = len(own), left_out
                inner += own
    return SplitForms(Ragged(words.store.add_strings(inner), offsets_of(sizes)), sorts, silent)


_FOLDED_STRING = Attribute(_folded_strings)
_SORTS_OPENED = Attribute(_sorts_opened)
_SPLITS = Attribute(_split_forms)


def _split_group(group: LanguageGroup) -> dict[int, tuple[list[str], int, int]]:
    """By row, the fields of `SplitForms`."""
    language, _, written, folded, marked = group
    marked = [row for row in marked if "'" in folded[row] or " " in folded[row]]
    found = {row: (written[row].split(), 0, 0) for row in marked}
    if has_trait(language, "contractions"):
        for row in marked:
            words = [inner for word in found[row][0] for inner in words_of(word)]
            sort = 0 if " " in folded[row] else sort_of(folded[row])
            found[row] = words, sort, len(words) > 1 and words[-1] in POSSESSIVE
        fused = data_file("english")["fused"]
        for row in group.rows_in(fused):
            if folded[row] == "cannot" or not written[row].istitle():  # Lotta is a name
                found[row] = cased_like(written[row], fused[folded[row]]).split(), 0, 0
    elif (clitics := clitics_of(language)) and clitics.takes_pronouns:
        for row in clitics.suspects(group):
            if words := clitics.verb_and_pronouns(written[row], folded[row]):
                verb = clitics.short_verbs.get(words[0].lower(), words[0])
                found[row] = [verb, *words[1:]], 0, len(words) - 1
    return found
