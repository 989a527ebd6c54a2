"""Pre-tokenizers: they cut splits into the words that a model spells one by one."""

from collections.abc import Iterator
from functools import partial
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from plainly.engine.arrays import U8, I32Matrix
from plainly.engine.kernel import inline_kernel, kernel
from plainly.engine.unicode import code_point
from plainly.subwords.characters import ALONE, LETTER, NUMBER, SPACE, kinds_table
from plainly.subwords.normalizers import byte_places
from plainly.subwords.splits import (
    ADDED,
    BLANK,
    END,
    SOURCE,
    START,
    Splits,
    SplitStep,
    character_end,
    character_start,
    put_split,
    resplit,
    strings_of,
)
from plainly.subwords.trie import NO_PIECE

BEHAVIORS = ("Removed", "Isolated", "MergedWithPrevious", "MergedWithNext", "Contiguous")
_GPT2, _RUNS, _BEFORE_DELIMITERS = range(3)
_APOSTROPHE = ord("'")
_S, _T, _M, _D = b"stmd"
_RE, _VE, _LL = (int.from_bytes(ending) for ending in (b"re", b"ve", b"ll"))


class _WordRule(NamedTuple):
    style: int
    kinds: U8
    delimiter: int = BLANK


def gpt2_step() -> SplitStep:
    kinds = kinds_table(letters=LETTER, numbers=NUMBER, spaces=SPACE)
    return partial(resplit, _cut_words, _WordRule(_GPT2, kinds))


def runs_step(kinds: U8) -> SplitStep:
    """Characters of a kind run together, but for those that stand ALONE. SPACE is dropped."""
    return partial(resplit, _cut_words, _WordRule(_RUNS, kinds))


def delimiter_step(delimiter: str) -> SplitStep:
    """A word starts at each of this character."""
    return partial(
        resplit, _cut_words, _WordRule(_BEFORE_DELIMITERS, kinds_table(), ord(delimiter))
    )


@inline_kernel
def _contraction_size(data: U8, start: int, end: int) -> int:
    if data[start] != _APOSTROPHE or start + 1 == end:
        return 0
    one = data[start + 1] + 0
    if one == _S or one == _T or one == _M or one == _D:
        return 2
    two = (one << 8) | data[start + 2] if start + 2 < end else 0
    return 3 if two == _RE or two == _VE or two == _LL else 0


@inline_kernel
def _run_end(kinds: U8, kind: int, data: U8, at: int, end: int) -> int:
    while at < end:
        if data[at] < 0x80 and kinds[data[at]] == kind:
            at += 1
        elif kinds[code_point(data, at)] == kind:
            at = character_end(data, at)
        else:
            break
    return at


@inline_kernel
def _gpt2_word_end(kinds: U8, data: U8, start: int, end: int) -> int:
    r"""The pattern is `'(s|t|re|ve|m|ll|d)| ?letter+| ?number+| ?other+|\s+(?!\S)|\s+`."""
    size = _contraction_size(data, start, end)
    if size > 0:
        return start + size
    at = start + ((data[start] == BLANK) & (start + 1 < end))
    kind = kinds[code_point(data, at)]
    at = _run_end(kinds, kind, data, at, end)
    if kind == SPACE and at < end and character_start(data, at) > start:
        return character_start(data, at)
    return at


@kernel
def _cut_words(rule: _WordRule, splits: Splits, rows: I32Matrix) -> int:
    data, kinds, count = splits.data, rule.kinds, 0
    for row in range(len(splits.rows)):
        start, last = splits.rows[row, START] + 0, splits.rows[row, END] + 0
        added, source = splits.rows[row, ADDED], splits.rows[row, SOURCE]
        while start < last:
            end, kind = character_end(data, start), kinds[code_point(data, start)] + 0
            if added != NO_PIECE:
                end = last
            elif rule.style == _GPT2:
                end = _gpt2_word_end(kinds, data, start, last)
            elif rule.style == _BEFORE_DELIMITERS:
                while end < last and code_point(data, end) != rule.delimiter:
                    end = character_end(data, end)
            elif kind == SPACE:
                start = end
            elif kind != ALONE:
                end = _run_end(kinds, kind, data, end, last)
            count, start = put_split(rows, count, start, end, added, source), end
    return count


def pattern_step(pattern: Any, behavior: str, *, invert: bool = False) -> SplitStep:
    """`pattern` is compiled by `regex`, and `behavior` says what becomes of its matches."""

    def step(splits: Splits) -> Splits:
        rows = []
        for text, row in zip(strings_of(splits), splits.rows.tolist(), strict=True):
            first, last, added, source = row
            if added != NO_PIECE:
                rows.append(row)
                continue
            spans = _words(_tiles(pattern, text, invert), behavior)
            if last - first == len(text):
                rows += ((first + start, first + end, added, source) for start, end in spans)
            else:
                places = byte_places(text, (place for span in spans for place in span), first)
                rows += ((start, next(places), added, source) for start in places)
        cut = np.array(rows, np.int32).reshape(-1, splits.rows.shape[1])
        return splits._replace(rows=cut[cut[:, START] < cut[:, END]])

    return step


def _tiles(pattern: Any, text: str, invert: bool) -> Iterator[tuple[int, int, bool]]:
    """The matches and what lies between them, each with whether it is a delimiter."""
    done = 0
    for match in pattern.finditer(text):
        start, end = match.span()
        if done < start:
            yield done, start, invert
        yield start, end, not invert
        done = end
    if done < len(text):
        yield done, len(text), invert


def _words(tiles: Iterator[tuple[int, int, bool]], behavior: str) -> list[tuple[int, int]]:
    if behavior in ("Isolated", "Removed"):
        keeps = behavior == "Isolated"
        return [(start, end) for start, end, is_delimiter in tiles if keeps or not is_delimiter]
    joined = {
        "MergedWithPrevious": [(False, True)],
        "MergedWithNext": [(True, False)],
        "Contiguous": [(True, True), (False, False)],
    }[behavior]
    listed = list(tiles)
    cuts = (one[1] for one, other in pairwise(listed) if (one[2], other[2]) not in joined)
    return list(pairwise([0, *cuts, listed[-1][1]]))
