"""Turns what Python finds in single texts into changes to a chunk."""

import re
from collections.abc import Callable, Iterable, Iterator
from typing import TypeAlias

import numpy as np
from rapidfuzz.distance import Levenshtein

from plainly.engine.alignment import Changes, overlapped
from plainly.engine.arrays import I32, I64, U8, Flags
from plainly.engine.spans import take
from plainly.engine.text_buffer import text_starts
from plainly.engine.texts import SURROGATES, Texts, from_strings
from plainly.engine.workspace import borrow_workspace
from plainly.tokens.ascii import BACKTICK
from plainly.tokens.conventions import COMMON
from plainly.tokens.kinds import CODE, KIND_NAMES, KIND_TRAITS, URL, VERBATIM
from plainly.tokens.tokenizer import tokenizer_for

#: A start and an end in characters, and the replacement.
Found: TypeAlias = tuple[int, int, str]

_ALIGNED_AT_ONCE = 1 << 15  # characters; aligning is quadratic
_ANCHOR = 24
_NO_ROWS = np.empty(0, np.int64)
_IS_LINK = np.arange(len(KIND_NAMES)) == URL
_IS_UNREPAIRABLE = _IS_LINK | (KIND_TRAITS & VERBATIM > 0)


def rows_matching(texts: Texts, sign: re.Pattern[bytes]) -> I64:
    """The texts in whose bytes a match starts."""
    found = sign.finditer(texts.data.data, texts.offsets.item(0), texts.offsets.item(-1))
    places = [match.start() for match in found]
    return np.unique(texts.offsets.searchsorted(places, "right") - 1) if places else _NO_ROWS


def changes_in(texts: Texts, rows: I64, find: Callable[[str], Iterable[Found]]) -> Changes:
    written = take(texts, rows).to_list()
    return as_changes(text_starts(texts)[rows], written, map(find, written))


def as_changes(places: I32, texts: list[str], found: Iterable[Iterable[Found]]) -> Changes:
    starts, ends, replacements = [], [], []
    for place, text, own in zip(places.tolist(), texts, found, strict=True):
        at = 0
        for start, end, replacement in own:
            if text[start:end] != replacement:
                place += len(text[at:start].encode("utf-8", SURROGATES))
                starts.append(place)
                place += len(text[start:end].encode("utf-8", SURROGATES))
                ends.append(place)
                replacements.append(replacement)
                at = end
    return Changes(np.array(starts, np.int32), np.array(ends, np.int32), from_strings(replacements))


def differences(old: str, new: str, shift: int = 0) -> Iterator[Found]:
    """Small changes that make `new` of `old`, which starts at `shift`."""
    if old == new:
        return
    if max(len(old), len(new)) > _ALIGNED_AT_ONCE and min(len(old), len(new)) > 2 * _ANCHOR:
        cut, new_cut = _matching_middles(old, new)
        yield from differences(old[:cut], new[:new_cut], shift)
        yield from differences(old[cut:], new[new_cut:], shift + cut)
        return
    at = new_at = 0
    for start, new_start, size in Levenshtein.editops(old, new).as_matching_blocks():
        if (start, new_start) != (at, new_at):
            yield shift + at, shift + start, new[new_at:new_start]
        at, new_at = start + size, new_start + size


def _matching_middles(old: str, new: str) -> tuple[int, int]:
    """Places near the middle where both go on alike, but for case; else the middles."""
    middle, new_middle = len(old) // 2, len(new) // 2
    if len(lowered := new.lower()) != len(new):
        lowered = new
    for cut in range(middle, min(middle + 32 * _ANCHOR, len(old) - _ANCHOR), _ANCHOR):
        anchor = old[cut : cut + _ANCHOR] if lowered is new else old[cut : cut + _ANCHOR].lower()
        guess = cut * len(new) // len(old)
        found = [
            at
            for at in (lowered.find(anchor, guess), lowered.rfind(anchor, 0, guess + _ANCHOR))
            if at > 0
        ]
        if found:
            return cut, min(found, key=lambda at: abs(at - guess))
    return middle, new_middle


def sparing_links(texts: Texts, changes: Changes) -> Changes:
    """Without the changes that cut into a link. One that takes in whole links stays."""
    starts, ends, _ = _spans(texts, changes, _IS_LINK)
    cuts_start = overlapped(changes.starts, changes.starts, starts, ends) >= 0
    return changes.only(~cuts_start & (overlapped(changes.ends, changes.ends, starts, ends) < 0))


def repairs_outside_links(texts: Texts, changes: Changes) -> Changes:
    """Without the repairs inside code and links, unless one shows where its link ended."""
    starts, ends, kinds = _spans(texts, changes, _IS_UNREPAIRABLE)
    links = overlapped(changes.starts, changes.starts, starts, ends)
    allowed, inside = links < 0, np.flatnonzero(np.append(kinds, 0)[links] == URL)
    is_code = kinds != URL
    spares_code = overlapped(changes.starts, changes.ends, starts[is_code], ends[is_code]) < 0
    allowed &= spares_code
    own = links[inside]
    data, between = (
        texts.data[texts.offsets[0] :],
        text_starts(texts).searchsorted(starts[own], "right"),
    )
    queries = np.flatnonzero(data[: texts.offsets[-1] - texts.offsets[0]] == ord("?"))
    in_query = queries.searchsorted(changes.starts[inside] - between) > queries.searchsorted(
        starts[own] - between
    )
    ended = -1
    for row, link, is_last, is_query, replacement in zip(
        inside.tolist(),
        own.tolist(),
        (changes.ends[inside] >= ends[own]).tolist(),
        in_query.tolist(),
        take(changes.replacements, inside).to_list(),
        strict=True,
    ):
        mark = replacement[:1]
        never_inside = mark in '"<>' or mark.isspace() or not (mark.isascii() or mark.isalnum())
        if (never_inside and (is_last or not is_query)) or (is_last and mark in ".,;:!?')"):
            ended = link
        allowed[row] = link == ended
    return changes.only(allowed)


def _spans(texts: Texts, changes: Changes, of_kind: Flags) -> tuple[I32, I32, U8]:
    """The tokens of some kinds in the texts that would change. Only those texts are scanned."""
    places = text_starts(texts)
    rows = np.unique(places.searchsorted(changes.starts, "right") - 1)
    suspects = take(texts, rows)
    with borrow_workspace() as workspace:
        tokenizer = tokenizer_for(workspace, suspects)
        tokens = tokenizer.cut(suspects, COMMON)
        kinds = tokens.kinds[: tokens.firsts[len(rows)]]
        found = np.flatnonzero(of_kind[kinds])
        owners = tokens.firsts[: len(rows) + 1].searchsorted(found, "right") - 1
        shift = places[rows[owners]] - tokenizer.buffer.starts[owners]
        # A link in code is a token of its own for masks to find, but is code all the same.
        is_code = (kinds == CODE) | (tokenizer.buffer.data[tokens.starts[: len(kinds)]] == BACKTICK)
        is_inner = (found > tokens.firsts[owners]) & (found + 1 < tokens.firsts[owners + 1])
        in_code = is_inner & is_code[found - 1] & is_code.take(found + 1, mode="clip")
        kinds = np.where(in_code, np.uint8(CODE), kinds[found])
        return tokens.starts[found] + shift, tokens.ends[found] + shift, kinds
