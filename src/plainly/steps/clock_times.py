"""Times that take several tokens: `7:30 p.m.`, and ranges like `9-5pm`."""

import re

import numpy as np

from plainly.forms.traits import meets_english
from plainly.forms.words import Words
from plainly.steps.draft import Draft
from plainly.steps.standard_forms import standard_time
from plainly.steps.token_edits import join_tokens
from plainly.tokens.kinds import NUMBER, TIME, WORD

_CLOCK = r"(?:1[0-2]|0?[1-9])(?:[:.][0-5][0-9]){0,2}"
_BARE = re.compile(_CLOCK)
_WITH_MERIDIEM = re.compile(rf"{_CLOCK}[ \u00a0\u202f]?[ap]\.?m\.?", re.IGNORECASE)
_DASHES = ("-", "–", "—", "~")
_LINKS = (*_DASHES, "to", "till", "until", "or", "and")


def join_meridiems(draft: Draft, step: str) -> None:
    """Make one time of `7:30` and `pm`."""
    words, tokens = draft.words(), draft.tokens
    joins = np.zeros(len(words.kinds), bool)
    may_join = np.roll(np.isin(words.kinds, (NUMBER, TIME)), 1) & (words.kinds == WORD)
    rows = np.flatnonzero(may_join & (np.diff(words.forms.offsets) <= len("p.m.")))
    rows = np.setdiff1d(rows, words.firsts)
    texts = np.searchsorted(words.firsts, rows, "right") - 1
    written = draft.page.cut(tokens.starts[rows - 1], tokens.ends[rows]).to_list()
    for token, text, both in zip(rows.tolist(), texts.tolist(), written, strict=True):
        joins[token] = bool(_WITH_MERIDIEM.fullmatch(both)) and not _is_word_am(words, token, text)
    if joins.any():
        join_tokens(draft, step, joins, " ")
        kinds = np.where(np.roll(joins, -1)[~joins], np.uint8(TIME), draft.tokens.kinds)
        draft.relabel(draft.tokens._replace(kinds=kinds))


def times_in_ranges(draft: Draft) -> dict[int, str]:
    """By token, both ends of each range where only one says am or pm. In doubt, both stay."""
    words, tokens = draft.words(), draft.tokens
    is_time = words.kinds == TIME
    is_end = is_time | (words.kinds == NUMBER)
    firsts = np.flatnonzero(is_end[:-2] & is_end[2:] & (is_time[:-2] | is_time[2:]))
    page, found = draft.page, dict[int, str]()
    firsts = firsts[page.rows_at(tokens.starts[firsts]) == page.rows_at(tokens.starts[firsts + 2])]
    for first in firsts.tolist():
        link = words.form(first + 1)
        for known, bare in ((first, first + 2), (first + 2, first)):
            time, other = words.form(known), words.form(bare)
            if link in _LINKS and _WITH_MERIDIEM.fullmatch(time) and _BARE.fullmatch(other):
                is_tight = (tokens.ends[first : first + 2] == tokens.starts[first + 1 :][:2]).all()
                if is_time[bare] or is_tight:
                    time = standard_time(time)
                    other = _nearest(other, time, is_later=bare > known)
                found |= {known: time, bare: other}
    return found


def _nearest(bare: str, known: str, *, is_later: bool) -> str:
    """The reading of `bare` that is within twelve hours of `known`, which is in standard form."""
    morning, evening = standard_time(f"{bare}am"), standard_time(f"{bare}pm")
    is_between = morning <= known < evening if is_later else morning < known <= evening
    return evening if is_between == is_later else morning


def _is_word_am(words: Words, token: int, text: int) -> bool:
    """As in `um 7 am Bahnhof`, and `at 12 am I too young`."""
    if words.form(token) not in ("am", "Am"):
        return False
    is_asked = token + 1 < words.firsts[text + 1] and words.form(token + 1) in ("I", "i")
    is_english = meets_english(words.languages[words.labels[text]])
    return not is_english or bool(is_asked and words.kinds[token - 1] == NUMBER)
