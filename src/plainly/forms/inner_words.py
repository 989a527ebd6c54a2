"""The words inside tokens: those of a standard form with spaces, and of a contraction."""

from typing import NamedTuple

import numpy as np

from plainly.engine.arrays import I32, I64, U8
from plainly.engine.texts import Texts
from plainly.forms.clitics import clitics_of
from plainly.forms.contractions import (
    POSSESSIVE,
    depends_on_context,
    needs_context,
    words_in,
    words_of,
)
from plainly.forms.traits import has_trait
from plainly.forms.vocabulary import NO_WORD, Run, Vocabulary
from plainly.forms.words import offsets_of, ranges


class InnerWords(NamedTuple):
    """The words of token `i` are those from `firsts[i]` up to `firsts[i + 1]`."""

    ids: I32
    firsts: I64
    silent: I64  # where the words are that a lemma leaves out: possessive marks, verbs' pronouns


class Splits(NamedTuple):
    """Per distinct form, without context."""

    words: Texts  # its data holds ids, not bytes; none for a simple word
    is_open: U8  # whether context may say otherwise
    is_several: U8
    silent: U8  # how many of its last words are


def inner_words(run: Run) -> InnerWords:
    ids = settled_ids(run)
    splits = run.vocabulary.notes(split_forms)
    several = np.flatnonzero(splits.is_several[ids])
    starts = splits.words.offsets[ids[several]]
    sizes = np.ones(len(ids), np.int64)
    sizes[several] = splits.words.offsets[ids[several] + 1] - starts
    firsts, words = offsets_of(sizes), np.repeat(ids, sizes)
    words[ranges(firsts[several], sizes[several])] = splits.words.data[
        ranges(starts, sizes[several])
    ]
    silent = splits.silent[ids[several]]
    return InnerWords(words, firsts, ranges(firsts[several + 1] - silent, silent))


def settled_ids(run: Run) -> I32:
    """The tokens' ids, with that of `she has` in place of a `she's` that means it."""
    vocabulary = run.vocabulary
    tokens = unsettled(run, np.flatnonzero(vocabulary.notes(split_forms).is_open[run.ids]))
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


def unsettled(run: Run, tokens: I64) -> I64:
    """Those of these contractions that need a closer look at their context."""
    folded = run.vocabulary.folded.__getitem__
    own, following = run.ids[tokens].tolist(), run.ids.take(tokens + 1, mode="clip").tolist()
    needed = map(needs_context, map(folded, own), map(folded, following))
    kept: I64 = tokens[np.fromiter(needed, bool, len(tokens))]
    return kept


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
    marked = [row for row, form in enumerate(folded) if "'" in form or " " in form]
    several = {row: written[row].split() for row in marked}
    is_open, silent = np.zeros(len(written), np.uint8), np.zeros(len(written), np.uint8)
    if has_trait(vocabulary.language, "contractions"):
        for row in marked:
            several[row] = [inner for word in several[row] for inner in words_of(word)]
            is_open[row] = " " not in folded[row] and depends_on_context(folded[row])
            silent[row] = len(several[row]) > 1 and several[row][-1] in POSSESSIVE
    elif (clitics := clitics_of(vocabulary.language)) and clitics.takes_pronouns:
        for row, form in enumerate(folded):
            if words := clitics.verb_and_pronouns(written[row], form):
                verb = clitics.short_verbs.get(words[0].lower(), words[0])
                several[row], silent[row] = [verb, *words[1:]], len(words) - 1
    several = {row: several[row] for row in sorted(several) if len(several[row]) > 1}
    sizes = np.zeros(len(written), np.int64)
    sizes[list(several)] = list(map(len, several.values()))
    ids = vocabulary.ids_of([word for words in several.values() for word in words])
    words_of_forms = Texts(ids, offsets_of(sizes))  # type: ignore[arg-type]
    return Splits(words_of_forms, is_open, (sizes > 0).view(np.uint8), silent)
