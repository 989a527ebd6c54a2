"""Turns what Python finds in single texts into changes to a page."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeAlias

import numpy as np
from rapidfuzz.distance import Levenshtein

from plainly.engine.arrays import I64
from plainly.engine.texts import SURROGATES, from_strings
from plainly.engine.workspace import borrow_workspace
from plainly.forms.words import take
from plainly.steps.splices import Changes, Page, overlapped
from plainly.tokens.conventions import COMMON
from plainly.tokens.kinds import URL
from plainly.tokens.tokenizer import tokenizer_for

#: A start and an end in characters, and the replacement.
Found: TypeAlias = tuple[int, int, str]

_ALIGNED_AT_ONCE = 1 << 15  # characters; aligning is quadratic
_ANCHOR = 24


def changes_in(page: Page, rows: I64, find: Callable[[str], Iterable[Found]]) -> Changes:
    texts = take(page.texts, rows).to_list()
    return as_changes(page.starts[rows], texts, map(find, texts))


def as_changes(places: I64, texts: list[str], found: Iterable[Iterable[Found]]) -> Changes:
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
    return Changes(np.array(starts, np.int64), np.array(ends, np.int64), from_strings(replacements))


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


def sparing_links(page: Page, changes: Changes) -> Changes:
    """Without the changes that cut into a link. One that takes in whole links stays."""
    starts, ends = _links(page, changes)
    cuts_start = overlapped(changes.starts, changes.starts, starts, ends) >= 0
    return changes.only(~cuts_start & (overlapped(changes.ends, changes.ends, starts, ends) < 0))


def repairs_outside_links(page: Page, changes: Changes) -> Changes:
    """Without the repairs inside links, unless the repaired character shows that the link ended."""
    starts, ends = _links(page, changes)
    links = overlapped(changes.starts, changes.starts, starts, ends)
    allowed, inside = links < 0, np.flatnonzero(links >= 0)
    own = links[inside]
    queries = np.flatnonzero(page.texts.data == ord("?"))
    between = page.rows_at(starts[own]) + 1
    in_query = np.searchsorted(queries, changes.starts[inside] - between) > np.searchsorted(
        queries, starts[own] - between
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


def _links(page: Page, changes: Changes) -> tuple[I64, I64]:
    """The places of the links in the texts that would change."""
    rows = np.unique(page.rows_at(changes.starts))
    if not len(rows):
        return rows, rows
    texts = take(page.texts, rows)
    with borrow_workspace() as workspace:
        tokenizer = tokenizer_for(workspace, texts)
        tokens = tokenizer.cut(texts, COMMON)
        links = np.flatnonzero(tokens.kinds[: tokens.firsts[len(rows)]] == URL)
        owners = np.searchsorted(tokens.firsts[: len(rows) + 1], links, "right") - 1
        shift = page.starts[rows[owners]] - tokenizer.buffer.starts[owners]
        return tokens.starts[links] + shift, tokens.ends[links] + shift
