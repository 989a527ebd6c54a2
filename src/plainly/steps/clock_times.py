"""Times that take several tokens: `7:30 p.m.`, and ranges like `9-5pm`."""

import re

import numpy as np

from plainly.engine.arrays import Flags
from plainly.engine.lexemes import EMPTY, Attribute, NewWords
from plainly.engine.masks import holds_any
from plainly.forms.traits import meets_english
from plainly.forms.words import Words
from plainly.stages.chunk import Chunk
from plainly.steps.standard_forms import standard_time
from plainly.steps.token_edits import join_tokens
from plainly.tokens.kinds import KIND_NAMES, NUMBER, TIME

_CLOCK = r"(?:1[0-2]|0?[1-9])(?:[:.][0-5][0-9]){0,2}"
_BARE = re.compile(_CLOCK)
_WITH_MERIDIEM = re.compile(rf"{_CLOCK}[ \u00a0\u202f]?[ap]\.?m\.?", re.IGNORECASE)
_MERIDIEM = re.compile(r"[ap]\.?m\.?", re.IGNORECASE)
_IS_FIGURE = np.isin(np.arange(len(KIND_NAMES)), (NUMBER, TIME))
_DASHES = ("-", "–", "—", "~")
_LINKS = (*_DASHES, "to", "till", "until", "or", "and")


def join_meridiems(chunk: Chunk, step: str) -> None:
    """Make one time of `7:30` and `pm`."""
    words, table = chunk.words, chunk.table
    follows_figure = _IS_FIGURE.take(words.kinds[:-1]).nonzero()[0] + 1
    rows = follows_figure[words.store.values(_IS_MERIDIEM, words.forms[follows_figure])]
    if not len(rows):
        return
    joins = np.zeros(len(words.kinds), bool)
    for token in np.setdiff1d(rows, words.firsts).tolist():
        both = words.form(token - 1) + chunk.store.spelling(table.gaps[token]) + words.form(token)
        joins[token] = bool(_WITH_MERIDIEM.fullmatch(both)) and not _is_word_am(words, token)
    join_tokens(chunk, step, joins, " ", TIME)


def _are_meridiems(words: NewWords) -> Flags:
    return np.array([bool(_MERIDIEM.fullmatch(word)) for word in words.spellings.to_list()])


_IS_MERIDIEM = Attribute(_are_meridiems)


def times_in_ranges(chunk: Chunk) -> dict[int, str]:
    """By token, both ends of each range where only one says am or pm. In doubt, both stay."""
    words, gaps, found = chunk.words, chunk.table.gaps, dict[int, str]()
    if not holds_any(is_time := words.kinds == TIME):
        return found
    is_end = _IS_FIGURE.take(words.kinds)
    firsts = np.flatnonzero(is_end[:-2] & is_end[2:] & (is_time[:-2] | is_time[2:]))
    firsts = firsts[words.firsts[words.firsts.searchsorted(firsts, "right")] > firsts + 2]
    for first in firsts.tolist():
        link = words.form(first + 1)
        for known, bare in ((first, first + 2), (first + 2, first)):
            time, other = words.form(known), words.form(bare)
            if link in _LINKS and _WITH_MERIDIEM.fullmatch(time) and _BARE.fullmatch(other):
                if is_time[bare] or gaps[first + 1] == gaps[first + 2] == EMPTY:
                    time = standard_time(time)
                    other = _nearest(other, time, is_later=bare > known)
                found |= {known: time, bare: other}
    return found


def _nearest(bare: str, known: str, *, is_later: bool) -> str:
    """The reading of `bare` that is within twelve hours of `known`, which is in standard form."""
    morning, evening = standard_time(f"{bare}am"), standard_time(f"{bare}pm")
    is_between = morning <= known < evening if is_later else morning < known <= evening
    return evening if is_between == is_later else morning


def _is_word_am(words: Words, token: int) -> bool:
    """As in `um 7 am Bahnhof`, and `at 12 am I too young`."""
    if words.form(token) not in ("am", "Am"):
        return False
    stop = words.firsts[words.firsts.searchsorted(token, "right")]
    is_asked = token + 1 < stop and words.form(token + 1) in ("I", "i")
    is_english = meets_english(words.language(token))
    return not is_english or bool(is_asked and words.kinds[token - 1] == NUMBER)
