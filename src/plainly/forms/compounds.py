"""Cuts compounds. A cut scores by how well its sides serve as a modifier and as a head."""

from collections.abc import Sequence
from functools import cache
from itertools import groupby, pairwise
from operator import itemgetter
from typing import NamedTuple

import numpy as np

from plainly.engine.arrays import I8, U8, I32Matrix
from plainly.engine.kernel import inline_kernel, kernel
from plainly.engine.model_file import SHIPPED, open_model
from plainly.engine.ragged import offsets_of
from plainly.engine.texts import Texts, from_strings
from plainly.engine.unicode import count_characters, width
from plainly.engine.word_table import ABSENT, WordTable, find_word, padded, table_of

KIND, VERSION = "compounds", 2
SHORTEST_PART = 2
SHORTEST_COMPOUND = 5
#: The score of a string that never plays this role.
NEVER = -128


class CompoundScores(NamedTuple):
    words: U8  # in lower case, end to end
    sizes: U8
    as_modifier: I8
    as_head: I8
    as_lower_head: I8  # in a word without capitals
    as_whole: I8
    unlisted_modifier: I8  # by length; the last is for all longer ones
    unlisted_whole: I8


class Compounds:
    def __init__(self, scores: CompoundScores) -> None:
        self._scores = scores
        self._table = table_of(Texts(scores.words, offsets_of(scores.sizes)))

    def parts(self, written: Sequence[str], folded: Sequence[str]) -> dict[int, list[str]]:
        """By row, of the compounds. A linking element stays with the part before: Arbeits, amt."""
        words = padded(from_strings(folded))
        cuts = np.empty((len(words.data) // SHORTEST_PART, 2), np.int32)
        is_lower = np.fromiter(map(str.islower, written), np.uint8, len(written))
        is_cut = np.zeros_like(words.data)
        count = _find_cuts(self._scores, self._table, words, is_lower, is_cut, cuts)
        found = {}
        for row, own in groupby(cuts[:count].tolist(), itemgetter(0)):
            if folded[row].isalpha() and len(word := written[row]) == len(folded[row]):
                bounds = [0, *(cut for _, cut in own), len(word)]
                found[row] = [word[start:end] for start, end in pairwise(bounds)]
        return found


@inline_kernel
def _score(listed: I8, word: int, unlisted: I8, length: int) -> int:
    if word != ABSENT and listed[word] != NEVER:
        return int(listed[word])
    return int(unlisted[min(length, len(unlisted) - 1)])


@kernel
def _best_cut(
    scores: CompoundScores, table: WordTable, heads: I8, data: U8, start: int, end: int
) -> int:
    """0 if the word is best left whole."""
    length = count_characters(data, start, end)
    if length < SHORTEST_COMPOUND:
        return 0
    best = _score(
        scores.as_whole, find_word(table, data, start, end), scores.unlisted_whole, length
    )
    at, found = start, 0
    for cut in range(1, length - SHORTEST_PART + 1):
        at += width(data[at])
        head = find_word(table, data, at, end) if cut >= SHORTEST_PART else ABSENT
        if head != ABSENT and heads[head] != NEVER:
            modifier = find_word(table, data, start, at)
            score = _score(scores.as_modifier, modifier, scores.unlisted_modifier, cut)
            if score + heads[head] > best:
                best, found = score + heads[head], at
    return found


@kernel
def _find_cuts(
    scores: CompoundScores,
    table: WordTable,
    words: Texts,
    is_lower: U8,
    is_cut: U8,
    cuts: I32Matrix,
) -> int:
    """List each cut's row and character. Both sides of a cut are cut again, the left first."""
    count = 0
    for row in range(len(words.offsets) - 1):
        first, last = words.offsets[row], words.offsets[row + 1]
        start, end = first, last
        heads = scores.as_lower_head if is_lower[row] else scores.as_head
        while start < last:
            cut = _best_cut(scores, table, heads, words.data, start, end)
            if cut:
                is_cut[cut], end = True, cut
                continue
            if end < last:
                cuts[count, 0], cuts[count, 1] = row, count_characters(words.data, first, end)
                count += 1
            start, end = end, end + 1
            while end < last and not is_cut[end]:
                end += 1
    return count


@cache
def compounds_of(language: str) -> Compounds:
    file = open_model(SHIPPED / f"compounds-{language}.plainly", KIND, VERSION)
    return Compounds(_with_bare_vowels(file.tables(CompoundScores)))


def _with_bare_vowels(scores: CompoundScores) -> CompoundScores:
    """Also list each word as it is typed without umlauts, unless that is another word."""
    words = Texts(scores.words, offsets_of(scores.sizes)).to_list()
    rows = [row for row, word in enumerate(words) if not word.isascii()]
    bare = "\n".join([words[row] for row in rows])
    for umlaut, vowel in zip("äöü", "aou", strict=True):
        bare = bare.replace(umlaut, vowel)
    added = dict(zip(bare.split("\n"), rows, strict=True))
    for word in added.keys() & words:
        del added[word]
    texts, sources = from_strings(list(added)), np.fromiter(added.values(), np.int64, len(added))
    by_word = scores.as_modifier, scores.as_head, scores.as_lower_head, scores.as_whole
    as_modifier, as_head, as_lower_head, as_whole = (np.append(it, it[sources]) for it in by_word)
    return scores._replace(
        words=np.append(scores.words[: scores.sizes.sum()], texts.data),
        sizes=np.append(scores.sizes, np.diff(texts.offsets).astype(np.uint8)),
        as_modifier=as_modifier,
        as_head=as_head,
        as_lower_head=as_lower_head,
        as_whole=as_whole,
    )
