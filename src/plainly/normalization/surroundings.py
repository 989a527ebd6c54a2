"""The features that a token takes from its neighbours and from the rest of its post."""

from typing import NamedTuple

import numpy as np

from plainly.engine.arrays import I32, I64, U8, U8Matrix
from plainly.engine.kernel import inline_kernel, kernel
from plainly.normalization import alphabet as casings
from plainly.normalization import features as f
from plainly.normalization import lexicon as traits
from plainly.normalization.contexts import Contexts, attraction, triple_count
from plainly.normalization.features import signed_byte
from plainly.normalization.hashed import STEPS
from plainly.normalization.lexicon import (
    A_COMMA,
    A_HANDLE,
    A_NUMBER,
    A_SIGN,
    A_STOP,
    FIRST_ENDING,
    FIRST_WORD,
    TEXT_EDGE,
    UNKNOWN,
)
from plainly.normalization.notes import NO_WORD, Notes
from plainly.normalization.usage import CLASS_CLUES, CLUES, find_clues
from plainly.tokens import kinds
from plainly.tokens.ascii import byte_set

#: A long text is judged in stretches of this many tokens, each about the size of a long post.
STRETCH = 64
#: `Window` holds a stretch and this many tokens on both sides of it.
MARGIN = 3
#: A capitalized word of up to this many letters may be a name, however much it looks like texting.
SHORT_NAME = 4
_WORDS, _NOISE, _NOISY, _UNKNOWN, _FOREIGN, _CAPITALS, _SHOUTING, _DIACRITICS, _TALLIES = range(9)
_STOPS, _COMMAS = byte_set(b".!?"), byte_set(b",;:")


class Window(NamedTuple):
    rows: I32  # each token's row in the notes
    from_left: I32  # the id by which the token before knows it
    from_right: I32
    tallies: I64  # over the stretch's words
    clues: I64  # to the place in hand
    slots: I64  # scratch


def empty_window() -> Window:
    rows, from_left, from_right = (np.zeros(STRETCH + 2 * MARGIN, np.int32) for _ in range(3))
    tallies, clues, slots = (np.zeros(n, np.int64) for n in (_TALLIES, CLUES, CLUES + CLASS_CLUES))
    return Window(rows, from_left, from_right, tallies, clues, slots)


@kernel
def class_of(kind: int, first_byte: int) -> int:
    """How the context model knows a token that is not one of its words."""
    if kind == kinds.WORD:
        return UNKNOWN
    if kinds.kind_is(kind, kinds.NUMERIC):
        return A_NUMBER
    if kind == kinds.MENTION:
        return A_HANDLE
    if kind == kinds.PUNCT and _COMMAS[first_byte]:
        return A_COMMA
    ends = not kinds.kind_is(kind, kinds.SIGN) or _STOPS[first_byte]
    return A_STOP if ends else A_SIGN


@kernel
def _tally(tallies: I64, word: U8, weight: int) -> None:
    """Count a word in, or with a weight of -1 out."""
    casing = word[f.CASING]
    if casing == casings.NO_CASE:
        return
    tallies[_WORDS] += weight
    tallies[_NOISE] += weight * word[f.NOISINESS]
    is_capitalized = casing == casings.TITLE_CASE or casing == casings.UPPER_CASE
    may_be_name = is_capitalized and word[f.LENGTH] <= SHORT_NAME
    may_be_meant = word[traits.STANDING] >= traits.UNCOMMON and word[traits.LABEL_KEPT] > 5
    tallies[_NOISY] += weight * (word[f.NOISINESS] >= 50 and not (may_be_name or may_be_meant))
    tallies[_UNKNOWN] += weight * (word[traits.STANDING] == traits.NOT_STANDARD)
    tallies[_FOREIGN] += weight * (word[traits.FOREIGNNESS] > 3 * STEPS)
    tallies[_CAPITALS] += weight * (casing != casings.LOWER_CASE)
    tallies[_SHOUTING] += weight * (casing == casings.UPPER_CASE)
    tallies[_DIACRITICS] += weight * (word[f.DIACRITICS] > 0)


@kernel
def tally_stretch(notes: Notes, window: Window, tokens: int) -> None:
    for count in range(_TALLIES):
        window.tallies[count] = 0
    for at in range(MARGIN, MARGIN + min(tokens, STRETCH)):
        _tally(window.tallies, notes.words[window.rows[at]], 1)


@inline_kernel
def is_noisy(window: Window) -> bool:
    """Whether the stretch has a word that very likely needs a change."""
    return bool(window.tallies[_NOISY] > 0)


@inline_kernel
def _kind_of(word: int) -> int:
    return FIRST_ENDING if word >= FIRST_WORD else UNKNOWN if word >= FIRST_ENDING else word


@kernel
def describe_place(notes: Notes, window: Window, at: int, out: U8) -> None:
    """The features of the token at `at` that are the same for all its candidates."""
    left, right = notes.words[window.rows[at - 1]], notes.words[window.rows[at + 1]]
    before, after = window.from_right[at - 1], window.from_left[at + 1]
    out[f.LEFT_CLASS], out[f.RIGHT_CLASS] = _kind_of(before), _kind_of(after)
    out[f.LEFT_CASING], out[f.RIGHT_CASING] = left[f.CASING], right[f.CASING]
    out[f.NEAR_NOISE] = left[f.NOISINESS] + right[f.NOISINESS]
    if before == A_SIGN or before == A_HANDLE:
        earlier = at - 2 if before == A_SIGN else at - 1
        starts = window.rows[earlier] == NO_WORD and window.rows[at - 2] == NO_WORD
    else:
        starts = before == TEXT_EDGE or before == A_STOP
        starts |= before == A_COMMA and window.from_right[at - 2] == A_HANDLE
    out[f.STARTS_SENTENCE] = starts
    tallies, own = window.tallies, notes.words[window.rows[at]]
    _tally(tallies, own, -1)
    words = max(tallies[_WORDS], 1)
    out[f.POST_WORDS], out[f.POST_NOISIEST] = tallies[_WORDS], tallies[_NOISY]
    out[f.POST_NOISE] = 2 * tallies[_NOISE] // words
    for share in range(_TALLIES - _UNKNOWN):
        out[f.POST_UNKNOWN + share] = 100 * tallies[_UNKNOWN + share] // words
    _tally(tallies, own, 1)


@inline_kernel
def look_around(word_traits: U8Matrix, window: Window, at: int, span: int) -> None:
    """Find the clues to the place of `span` tokens."""
    earlier, before = window.from_right[at - 2], window.from_right[at - 1]
    after, later = window.from_left[at + span], window.from_left[at + span + 1]
    find_clues(word_traits, earlier, before, after, later, window.clues)


@kernel
def describe_fit(
    contexts: Contexts,
    word_traits: U8Matrix,
    window: Window,
    at: int,
    span: int,
    first: int,
    last: int,
    out: U8,
) -> int:
    """How words from `first` to `last` fit in place of `span` tokens; returns their two lifts."""
    earlier, before = window.from_right[at - 2], window.from_right[at - 1]
    after, later = window.from_left[at + span], window.from_left[at + span + 1]
    left_count, left_lift = attraction(contexts, word_traits, before, first)
    right_count, right_lift = attraction(contexts, word_traits, last, after)
    out[f.LEFT_COUNT], out[f.LEFT_LIFT] = left_count, signed_byte(left_lift)
    out[f.RIGHT_COUNT], out[f.RIGHT_LIFT] = right_count, signed_byte(right_lift)
    out[f.BEFORE] = out[f.AROUND] = out[f.AFTER] = 0
    if left_count:
        out[f.BEFORE] = triple_count(contexts, earlier, before, first)
    if right_count:
        out[f.AFTER] = triple_count(contexts, last, after, later)
    if left_count and right_count and first == last:
        out[f.AROUND] = triple_count(contexts, before, first, after)
    return left_lift + right_lift
