"""Normalizers that go by one character at a time, and those that edit by a library's answers."""

import unicodedata
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import regex

from plainly.engine.arrays import U8, I32Matrix
from plainly.engine.kernel import inline_kernel, kernel
from plainly.engine.texts import Texts, from_strings
from plainly.engine.unicode import code_point
from plainly.subwords.characters import PADDED, SPACE, STOP, Rewrites, kinds_table
from plainly.subwords.splits import (
    ADDED,
    BLANK,
    END,
    SOURCE,
    START,
    Splits,
    SplitStep,
    byte_size,
    character_end,
    put_point,
    put_split,
    put_unchanged,
    rewritten,
    strings_of,
)
from plainly.subwords.trie import NO_PIECE

#: Which splits get a prefix: all, those that lack it, or those that lack it and open their text.
TO_ALL, WHERE_LACKING, TO_FIRST = range(3)
_GRAPHEME = regex.compile(r"\X")


class _Mapping(NamedTuple):
    rewrites: Rewrites
    kinds: U8
    prefix: int  # a code point, or STOP
    prefixed: int
    end_mark: int  # follows each run of visible characters


def mapping_step(
    rewrites: Rewrites, prefix: str = "", prefixed: int = WHERE_LACKING, end_mark: str = ""
) -> SplitStep:
    first, last = (ord(mark) if mark else STOP for mark in (prefix, end_mark))
    mapping = _Mapping(rewrites, kinds_table(spaces=SPACE), first, prefixed, last)
    return partial(rewritten, _map_characters, mapping)


@inline_kernel
def _takes_prefix(mapping: _Mapping, splits: Splits, start: int) -> bool:
    if mapping.prefix == STOP or mapping.prefixed == TO_ALL:
        return mapping.prefix != STOP
    point = code_point(splits.data, start)
    if point == BLANK or point == mapping.prefix:
        return False
    return bool(mapping.prefixed == WHERE_LACKING or splits.origins[start] == 0)


@inline_kernel
def _map_character(rewrites: Rewrites, splits: Splits, read: int, out: Splits, at: int) -> int:
    point = code_point(splits.data, read)
    entry = rewrites.starts[point] + 0
    if entry == 0:
        return put_point(splits, read, point, out, at)
    if entry & PADDED:
        at = put_point(splits, read, BLANK, out, at)
    new = entry & ~PADDED
    if new == 0:
        at = put_point(splits, read, point, out, at)
    while rewrites.points[new] != STOP:
        at, new = put_point(splits, read, rewrites.points[new], out, at), new + 1
    return put_point(splits, read, BLANK, out, at) if entry & PADDED else at


@kernel
def _map_characters(mapping: _Mapping, splits: Splits, out: Splits) -> tuple[int, int]:
    data, kinds = splits.data, mapping.kinds
    at = count = 0
    for row in range(len(splits.rows)):
        start, end, first = splits.rows[row, START] + 0, splits.rows[row, END] + 0, at
        if splits.rows[row, ADDED] != NO_PIECE:
            at, start = put_unchanged(splits, start, end, out, at), end
        elif _takes_prefix(mapping, splits, start):
            at = put_point(splits, start, mapping.prefix, out, at)
        while start < end:
            read, start = start, character_end(data, start)
            at = _map_character(mapping.rewrites, splits, read, out, at)
            marked = mapping.end_mark != STOP and kinds[code_point(data, read)] != SPACE
            if marked and (start == end or kinds[code_point(data, start)] == SPACE):
                at = put_point(splits, read, mapping.end_mark, out, at)
        added, source = splits.rows[row, ADDED], splits.rows[row, SOURCE]
        count = put_split(out.rows, count, first, at, added, source)
    return at, count


@kernel
def put_replacement(
    splits: Splits, start: int, end: int, new: U8, first: int, last: int, out: Splits, at: int
) -> int:
    """Write `new[first:last]` in place of a span, aligning the two character by character."""
    while first < last:
        at = put_point(splits, start, code_point(new, first), out, at)
        first = character_end(new, first)
        if start < end and character_end(splits.data, start) < end:
            start = character_end(splits.data, start)
    return at


#: Spans of characters in a string, in order, each with what replaces it.
_Changes = Iterable[tuple[int, int, str]]


class _Substitutions(NamedTuple):
    spans: I32Matrix  # the row, and the start and end in bytes
    texts: Texts


def replacing_step(pattern: Any, content: str) -> SplitStep:
    """`pattern` is compiled by `regex`. The content aligns with the last character of a match."""

    def changes(text: str) -> _Changes:
        for match in pattern.finditer(text):
            start, end = match.span()
            if end - start > 1:
                yield start, end - 1, ""
            yield max(start, end - 1), end, content

    return partial(_edit, pattern.search, changes)


def normal_form_step(form: Any) -> SplitStep:
    normalize = partial(unicodedata.normalize, form)

    def changes(text: str) -> _Changes:
        found = [(one.start(), one.end(), normalize(one[0])) for one in _GRAPHEME.finditer(text)]
        if "".join(new for _, _, new in found) != normalize(text):  # graphemes were composed
            return [(0, len(text), normalize(text))]
        return [(start, end, new) for start, end, new in found if new != text[start:end]]

    return partial(_edit, lambda text: not unicodedata.is_normalized(form, text), changes)


def _edit(
    is_suspect: Callable[[str], object], changes: Callable[[str], _Changes], splits: Splits
) -> Splits:
    strings = strings_of(splits)
    spans: list[tuple[int, int, int]] = []
    texts: list[str] = []
    for row in [row for row, found in enumerate(map(is_suspect, strings)) if found]:
        if splits.rows.item(row, ADDED) == NO_PIECE:
            found = list(changes(strings[row]))
            places = (place for start, end, _ in found for place in (start, end))
            in_bytes = byte_places(strings[row], places, splits.rows.item(row, START))
            spans += ((row, start, next(in_bytes)) for start in in_bytes)
            texts += (new for _, _, new in found)
    if not spans:
        return splits
    replacements = _Substitutions(np.array(spans, np.int32), from_strings(texts))
    return rewritten(_replace, replacements, splits)


def byte_places(text: str, places: Iterable[int], at: int) -> Iterator[int]:
    """Rising places in a text as places among bytes, where it starts `at`."""
    done = 0
    for place in places:
        at, done = at + byte_size(text[done:place]), place
        yield at


@kernel
def _replace(replacements: _Substitutions, splits: Splits, out: Splits) -> tuple[int, int]:
    spans, (new, offsets) = replacements
    at = count = edit = 0
    for row in range(len(splits.rows)):
        done, first = splits.rows[row, START] + 0, at
        while edit < len(spans) and spans[edit, 0] == row:
            start, end = spans[edit, 1] + 0, spans[edit, 2] + 0
            at = put_unchanged(splits, done, start, out, at)
            if start == end > splits.rows[row, START]:  # an insertion goes with what it follows
                start -= 1
            at = put_replacement(splits, start, end, new, offsets[edit], offsets[edit + 1], out, at)
            done, edit = end, edit + 1
        at = put_unchanged(splits, done, splits.rows[row, END], out, at)
        added, source = splits.rows[row, ADDED], splits.rows[row, SOURCE]
        count = put_split(out.rows, count, first, at, added, source)
    return at, count
