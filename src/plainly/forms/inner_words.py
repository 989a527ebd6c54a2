"""The words inside tokens: those of a standard form with spaces, and of a contraction."""

from typing import NamedTuple

import numpy as np

from plainly.engine.arrays import I32, I64, U8
from plainly.engine.texts import Texts
from plainly.forms.contractions import POSSESSIVE, depends_on_context, words_in, words_of
from plainly.forms.traits import has_trait
from plainly.forms.vocabulary import NO_WORD, Run, Vocabulary
from plainly.forms.words import offsets_of, ranges


class InnerWords(NamedTuple):
    """The words of token `i` are those from `firsts[i]` up to `firsts[i + 1]`."""

    ids: I32
    firsts: I64
    possessives: I64  # where the words are that only mark a possessive


class Splits(NamedTuple):
    """Per distinct form, without context."""

    words: Texts  # its data holds ids, not bytes
    is_open: U8  # whether context may say otherwise
    is_possessive: U8


def inner_words(run: Run) -> InnerWords:
    ids = settled_ids(run)
    splits = run.vocabulary.notes(split_forms)
    starts = splits.words.offsets[ids]
    sizes = splits.words.offsets[ids + 1] - starts
    firsts = offsets_of(sizes)
    words = splits.words.data[ranges(starts, sizes)].astype(np.int32, copy=False)
    return InnerWords(words, firsts, firsts[1:][splits.is_possessive[ids].view(bool)] - 1)


def settled_ids(run: Run) -> I32:
    """The tokens' ids, with that of `she has` in place of a `she's` that means it."""
    vocabulary = run.vocabulary
    tokens = np.flatnonzero(vocabulary.notes(split_forms).is_open[run.ids])
    if len(tokens) == 0:
        return run.ids
    ids = run.ids.copy()
    ids[tokens] = vocabulary.ids_of(
        [
            " ".join(words_in(vocabulary.written[ids.item(token)], before, after))
            for token, (before, after) in zip(tokens, neighbours(run, tokens), strict=True)
        ]
    )
    return ids


def neighbours(run: Run, tokens: I64) -> list[tuple[list[str], list[str]]]:
    """For each token the two folded forms before it and the five after; "" past its text."""
    texts = np.searchsorted(run.words.firsts, tokens, side="right")
    around = tokens[:, None] + np.array((-2, -1, 1, 2, 3, 4, 5))
    inside = (around >= run.words.firsts[texts - 1, None]) & (
        around < run.words.firsts[texts, None]
    )
    ids = np.where(inside, run.ids.take(around, mode="clip"), NO_WORD)
    forms = list(map(run.vocabulary.folded.__getitem__, ids.ravel().tolist()))
    return [(forms[at : at + 2], forms[at + 2 : at + 7]) for at in range(0, len(forms), 7)]


def split_forms(vocabulary: Vocabulary, first: int) -> Splits:
    written, folded = vocabulary.written[first:], vocabulary.folded[first:]
    several = {row: written[row].split() for row, form in enumerate(folded) if " " in form}
    is_open, is_possessive = np.zeros(len(written), np.uint8), np.zeros(len(written), np.uint8)
    if has_trait(vocabulary.language, "contractions"):
        for row in {*several, *(row for row, form in enumerate(folded) if "'" in form)}:
            several[row] = [inner for word in written[row].split() for inner in words_of(word)]
            is_open[row] = " " not in folded[row] and depends_on_context(folded[row])
            is_possessive[row] = len(several[row]) > 1 and several[row][-1] in POSSESSIVE
    several = {row: several[row] for row in sorted(several) if len(several[row]) > 1}
    rows = np.array(list(several), np.int64)
    sizes = np.ones(len(written), np.int64)
    sizes[rows] = list(map(len, several.values()))
    offsets = offsets_of(sizes)
    ids = np.repeat(np.arange(first, first + len(written), dtype=np.int32), sizes)
    if several:
        inner = vocabulary.ids_of([word for words in several.values() for word in words])
        ids[ranges(offsets[rows], sizes[rows])] = inner
    return Splits(Texts(ids, offsets), is_open, is_possessive)  # type: ignore[arg-type]
