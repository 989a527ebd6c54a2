"""Added tokens: strings that are one piece wherever they stand."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np

from plainly.engine.arrays import I32, U8, I32Matrix
from plainly.engine.kernel import inline_kernel, kernel
from plainly.engine.unicode import code_point
from plainly.subwords.characters import LETTER, SPACE, kinds_table
from plainly.subwords.splits import (
    ADDED,
    END,
    SOURCE,
    START,
    Splits,
    SplitStep,
    character_end,
    character_start,
    put_split,
    resplit,
)
from plainly.subwords.trie import NO_PIECE, Trie, longest_match, trie_of


@dataclass(frozen=True)
class AddedToken:
    """The flags are named as in `tokenizer.json`."""

    text: str
    id: int
    lstrip: bool = False  # takes the white space before it
    rstrip: bool = False
    single_word: bool = False  # never inside a word
    normalized: bool = False  # sought after normalizing
    special: bool = False  # decoding leaves it out


class _Matcher(NamedTuple):
    kinds: U8
    opens: U8  # per byte: whether a token starts with it
    patterns: Trie  # its ids are positions in the rest
    ids: I32
    lstrip: U8
    rstrip: U8
    single_word: U8


def added_token_step(tokens: Sequence[AddedToken], patterns: Sequence[str]) -> SplitStep:
    """Finds each token by its pattern: the leftmost first, and there the longest."""
    places = {pattern.encode(): at for at, pattern in reversed([*enumerate(patterns)]) if pattern}
    opens = np.zeros(256, np.uint8)
    opens[[pattern[0] for pattern in places]] = True
    flags = np.array([(one.lstrip, one.rstrip, one.single_word) for one in tokens], np.uint8)
    kinds = kinds_table(spaces=SPACE, word_characters=LETTER)
    ids = np.array([token.id for token in tokens], np.int32)
    return partial(resplit, _find, _Matcher(kinds, opens, trie_of(places), ids, *flags.T.copy()))


@inline_kernel
def _kind_before(kinds: U8, data: U8, at: int) -> int:
    return int(kinds[code_point(data, character_start(data, at))])


@kernel
def _find(matcher: _Matcher, splits: Splits, rows: I32Matrix) -> int:
    data, kinds, count = splits.data, matcher.kinds, 0
    for row in range(len(splits.rows)):
        first, last = splits.rows[row, START] + 0, splits.rows[row, END] + 0
        added, source = splits.rows[row, ADDED], splits.rows[row, SOURCE]
        done = at = first
        while at < last and added == NO_PIECE:
            token, start, end = NO_PIECE, at, at
            if matcher.opens[data[at]]:
                token, end = longest_match(matcher.patterns, data, at, last)
            at = max(end, at + 1)
            if token == NO_PIECE:
                continue
            if matcher.single_word[token] and (
                (start > first and _kind_before(kinds, data, start) == LETTER)
                or (end < last and kinds[code_point(data, end)] == LETTER)
            ):
                continue
            while matcher.lstrip[token] and start > done:
                if _kind_before(kinds, data, start) != SPACE:
                    break
                start = character_start(data, start)
            while matcher.rstrip[token] and end < last and kinds[code_point(data, end)] == SPACE:
                end = character_end(data, end)
            count = put_split(rows, count, done, start, NO_PIECE, source)
            count = put_split(rows, count, start, end, matcher.ids[token], source)
            done = at = end
        count = put_split(rows, count, done, last, added, source)
    return count
