"""The words inside tokens: those of a standard form with spaces, and of a contraction."""

from typing import NamedTuple

import numpy as np

from plainly.engine.arrays import I32, I64, U8
from plainly.engine.kernel import kernel
from plainly.engine.machine import prefetch
from plainly.forms.clitics import clitics_of
from plainly.forms.contractions import (
    POSSESSIVE,
    cased_like,
    sort_of,
    sorts_opened_by,
    words_in,
    words_of,
)
from plainly.forms.traits import data_file
from plainly.forms.vocabulary import NO_WORD, Batch, Nested, Run, Vocabulary
from plainly.forms.words import offsets_of
from plainly.traits import has_trait


class InnerWords(NamedTuple):
    """The words of token `i` are those from `firsts[i]` up to `firsts[i + 1]`."""

    ids: I32
    firsts: I32


class Splits(NamedTuple):
    """Per distinct form, without context."""

    words: Nested  # their ids; none for a simple word
    sorts: U8  # by `sort_of`: not 0 if context may say otherwise
    silent: U8  # how many of the last a lemma leaves out: possessive marks, verbs' pronouns


def inner_words(run: Run) -> InnerWords:
    ids = run.once(settled_ids)
    words = run.vocabulary.notes(split_forms).words
    inner = InnerWords(np.empty(2 * len(ids), np.int32), np.empty(len(ids) + 1, np.int32))
    while (needed := _spread(words.items, words.offsets, ids, inner)) > len(inner.ids):
        inner = inner._replace(ids=np.empty(needed, np.int32))
    return inner._replace(ids=inner.ids[:needed])


@kernel
def _spread(words: I32, offsets: I64, ids: I32, out: InnerWords) -> int:
    """Returns the room needed."""
    at = out.firsts[0] = 0
    for token in range(len(ids)):
        prefetch(offsets, ids[min(token + 24, len(ids) - 1)])
        first, stop = offsets[ids[token]], offsets[ids[token] + 1]
        size = max(stop - first, 1)
        if at + size <= len(out.ids):
            out.ids[at] = ids[token]
            for word in range(first, stop):
                out.ids[at + word - first] = words[word]
        at = out.firsts[token + 1] = at + size
    return at


def settled_ids(run: Run) -> I32:
    """The tokens' ids, with that of `she has` in place of a `she's` that means it."""
    vocabulary = run.vocabulary
    tokens = unsettled(run, vocabulary.notes(split_forms).sorts.take(run.ids))
    if len(tokens) == 0:
        return run.ids
    ids, hosts = run.ids.copy(), run.ids[tokens]
    forms = map(vocabulary.written.__getitem__, hosts.tolist())
    read = map(words_in, forms, *zip(*neighbours(run, tokens), strict=True))
    ids[tokens] = vocabulary.ids_of(list(map(" ".join, read)), hosts)
    return ids


def unsettled(run: Run, sorts: U8) -> I64:
    """The tokens that need a closer look. The next word mostly rules that out."""
    tokens: I64 = np.flatnonzero(sorts.astype(bool))
    following, opened = run.ids.take(tokens + 1, mode="clip"), run.vocabulary.notes(_not_asked)
    if new := list(set(following[opened[following] == 0].tolist())):
        opened[new] = [sorts_opened_by(run.vocabulary.folded[word]) for word in new]
    return tokens.compress(sorts[tokens] & opened[following])


def _not_asked(vocabulary: Vocabulary, first: int) -> U8:
    """Room for `sorts_opened_by`, which few words are ever asked."""
    return np.zeros(len(vocabulary.written) - first, np.uint8)


def neighbours(run: Run, tokens: I64) -> list[tuple[list[str], list[str]]]:
    """For each token the two folded forms before it and the five after; "" past its text."""
    if len(tokens) == 0:
        return []
    texts = np.searchsorted(run.words.firsts, tokens, side="right")
    around = tokens[:, None] + np.array((-2, -1, 1, 2, 3, 4, 5))
    inside = (around >= run.words.firsts[texts - 1, None]) & (
        around < run.words.firsts[texts, None]
    )
    ids = np.where(inside, run.ids.take(around, mode="clip"), NO_WORD)
    forms = list(map(run.vocabulary.folded.__getitem__, ids.ravel().tolist()))
    return [(forms[at : at + 2], forms[at + 2 : at + 7]) for at in range(0, len(forms), 7)]


def split_forms(vocabulary: Vocabulary, first: int) -> Splits:
    count, inner = len(vocabulary.written) - first, []
    sizes, sorts, silent = np.zeros((3, count), np.uint8)
    for batch in vocabulary.batches(first):
        for row, (words, sort, left_out) in sorted(_split_batch(batch).items()):
            sorts[batch.start + row] = sort
            if len(words) > 1:
                sizes[batch.start + row], silent[batch.start + row] = len(words), left_out
                inner += words
    ids = np.empty(0, np.int32)
    if inner:
        ids = vocabulary.ids_of(inner, np.arange(first, first + count).repeat(sizes))
    return Splits(Nested(ids, offsets_of(sizes)), sorts, silent)


def _split_batch(batch: Batch) -> dict[int, tuple[list[str], int, int]]:
    """By row, the fields of `Splits`."""
    language, _, written, folded, marked = batch
    marked = [row for row in marked if "'" in folded[row] or " " in folded[row]]
    found = {row: (written[row].split(), 0, 0) for row in marked}
    if has_trait(language, "contractions"):
        for row in marked:
            words = [inner for word in found[row][0] for inner in words_of(word)]
            sort = 0 if " " in folded[row] else sort_of(folded[row])
            found[row] = words, sort, len(words) > 1 and words[-1] in POSSESSIVE
        fused = data_file("english")["fused"]
        for row in batch.rows_in(fused):
            if folded[row] == "cannot" or not written[row].istitle():  # Lotta is a name
                found[row] = cased_like(written[row], fused[folded[row]]).split(), 0, 0
    elif (clitics := clitics_of(language)) and clitics.takes_pronouns:
        for row, form in enumerate(folded):
            if words := clitics.verb_and_pronouns(written[row], form):
                verb = clitics.short_verbs.get(words[0].lower(), words[0])
                found[row] = [verb, *words[1:]], 0, len(words) - 1
    return found
