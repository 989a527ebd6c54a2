"""Replaces, drops and joins the tokens of a draft, and keeps the spaces between them right."""

import numpy as np

from plainly.engine.arrays import I64, U8
from plainly.engine.texts import Texts, from_strings
from plainly.forms.words import offsets_of, take
from plainly.steps.columns import as_binary, computed
from plainly.steps.draft import Draft, Spans
from plainly.steps.splices import Changes, Mask
from plainly.tokens.ascii import BLANK, byte_set
from plainly.tokens.kinds import PUNCT, WORD

_OPENS, _CLOSES = byte_set(b"([{"), byte_set(b".,;:!?)]}")
_GAPS = from_strings(["", " ", "\n"])
_NO_GAP, _SPACE, _LINE_BREAK = range(3)


def differ(old: Texts, new: Texts) -> Mask:
    return computed("not_equal", as_binary(old), as_binary(new))


def replace_tokens(
    draft: Draft,
    step: str,
    old: Texts,
    new: Texts,
    *,
    apart: bool = True,
    masked: Mask | None = None,
    now_words: Mask | None = None,
) -> None:
    """Give every token its `new` form; an empty one drops it.

    With `apart`, a new form is kept from touching a word, and its words become tokens.
    """
    tokens, changed, sizes = draft.tokens, differ(old, new), np.diff(new.offsets)
    if masked is not None:
        tokens = tokens._replace(is_masked=tokens.is_masked | masked)
    if now_words is not None:
        tokens = tokens._replace(kinds=np.where(now_words & changed, np.uint8(WORD), tokens.kinds))
    if (is_empty := sizes == 0).any():
        draft.relabel(tokens)
        drop_tokens(draft, step, is_empty)
        rest = np.flatnonzero(~is_empty)
        replace_tokens(draft, step, take(old, rest), take(new, rest), apart=apart)
        return
    rows = np.flatnonzero(changed)
    before, after = _spaces_needed(tokens, changed) if apart else np.zeros((2, len(sizes)), bool)
    forms = take(new, rows)
    replacements = _padded(forms, before[rows], after[rows])
    growth = sizes + before + after - (tokens.ends - tokens.starts)
    starts = tokens.starts + offsets_of(growth)[:-1] + before
    moved = tokens._replace(starts=starts, ends=starts + sizes)
    if apart:
        is_whole = tokens.is_masked[rows] | _have_spaces(take(old, rows))
        moved = _cut_at_spaces(moved, rows[~is_whole], take(forms, np.flatnonzero(~is_whole)))
    draft.change_tokens(step, Changes(tokens.starts[rows], tokens.ends[rows], replacements), moved)


def drop_tokens(draft: Draft, step: str, dropped: Mask) -> None:
    """Of the gaps around a run of dropped tokens one stays, and a line break is never lost."""
    tokens, page = draft.tokens, draft.page
    opens = np.zeros(len(dropped) + 1, bool)
    opens[draft.firsts(tokens)] = True
    first = np.flatnonzero(dropped & (opens[:-1] | ~np.roll(dropped, 1)))
    last = np.flatnonzero(dropped & (opens[1:] | ~np.roll(dropped, -1)))
    following = np.minimum(last + 1, len(dropped) - 1)
    starts, ends, at_start, at_end = (
        tokens.starts[first],
        tokens.ends[last],
        opens[first],
        opens[last + 1],
    )
    left = np.where(at_start, starts, tokens.ends[first - 1])
    right = np.where(at_end, ends, tokens.starts[following])

    data, between = page.texts.data, page.rows_at(starts) + 1
    breaks = np.flatnonzero(data == ord("\n"))
    seen = [np.searchsorted(breaks, place - between) for place in (left, starts, ends, right)]
    is_opened = _is_mark(_OPENS, data, left - between - 1, tokens.kinds[first - 1]) & (
        left == starts
    )
    is_closed = _is_mark(_CLOSES, data, right - between, tokens.kinds[following])
    keeps_left, keeps_right, no_gap = 3, 4, _NO_GAP
    choices = [
        (at_start | at_end, no_gap),
        (seen[3] > seen[2], keeps_right),
        (seen[1] > seen[0], keeps_left),
        (seen[2] > seen[1], _LINE_BREAK),
        (is_opened | (is_closed & (right == ends)), no_gap),
        (right > ends, keeps_right),
        (starts > left, keeps_left),
    ]
    gap = np.select([when for when, _ in choices], [then for _, then in choices], _SPACE)
    starts = np.where(gap == keeps_left, starts, left)
    ends = np.where(gap == keeps_right, ends, right)
    changes = Changes(starts, ends, take(_GAPS, np.where(gap > _LINE_BREAK, _NO_GAP, gap)))
    draft.change_tokens(step, changes, tokens.only(~dropped).moved(changes))


def join_tokens(draft: Draft, step: str, joins: Mask, joiner: str) -> None:
    """Make one word of each token and those that join it, with `joiner` for their spaces."""
    tokens, page = draft.tokens, draft.page
    rows = np.flatnonzero(joins & (tokens.starts > np.roll(tokens.ends, 1)))
    joiners = take(from_strings([joiner]), np.zeros(len(rows), np.int32))
    changes = Changes(tokens.ends[rows - 1], tokens.starts[rows], joiners)
    changes = changes.only(differ(page.cut(*changes[:2]), joiners))
    moved, goes_on = tokens.moved(changes), np.roll(joins, -1)
    moved = moved._replace(kinds=np.where(goes_on, np.uint8(WORD), moved.kinds))
    draft.change_tokens(step, changes, moved.only(~joins)._replace(ends=moved.ends[~goes_on]))


def _is_mark(marks: U8, data: U8, offsets: I64, kinds: U8) -> Mask:
    is_mark: Mask = (marks[data.take(offsets, mode="clip")] != 0) & (kinds == PUNCT)
    return is_mark


def _spaces_needed(tokens: Spans, changed: Mask) -> tuple[Mask, Mask]:
    is_word = (tokens.kinds != PUNCT) | tokens.is_masked
    touches = (tokens.starts == np.roll(tokens.ends, 1)) & is_word & np.roll(is_word, 1)
    return touches & changed, np.roll(touches & ~changed, -1) & changed


def _padded(forms: Texts, before: Mask, after: Mask) -> Texts:
    places = np.concatenate((forms.offsets[:-1][before], forms.offsets[1:][after]))
    offsets = offsets_of(np.diff(forms.offsets) + before + after)
    return Texts(np.insert(forms.data, places, BLANK), offsets) if len(places) else forms


def _spaces_in(forms: Texts) -> tuple[I64, I64]:
    """The row of each space, and its offset in that row."""
    spaces = np.flatnonzero(forms.data == BLANK)
    rows = np.searchsorted(forms.offsets, spaces, "right") - 1
    return rows, spaces - forms.offsets[rows]


def _have_spaces(forms: Texts) -> Mask:
    return np.bincount(_spaces_in(forms)[0], minlength=forms.size) > 0


def _cut_at_spaces(tokens: Spans, rows: I64, forms: Texts) -> Spans:
    owners, offsets = _spaces_in(forms)
    if not len(owners):
        return tokens
    owners = rows[owners]
    spaces = tokens.starts[owners] + offsets
    cut = tokens.only(np.insert(np.arange(len(tokens.starts)), owners, owners))._replace(
        starts=np.insert(tokens.starts, owners + 1, spaces + 1),
        ends=np.insert(tokens.ends, owners, spaces),
    )
    return cut.only(cut.ends > cut.starts)
