"""Describes a word's place: the tokens beside it, and how noisy the rest of its text is."""

from typing import NamedTuple

from plainly.engine.arrays import I32, U8, I32Matrix, U8Matrix
from plainly.engine.kernel import inline_kernel, kernel
from plainly.engine.text_buffer import TextBuffer
from plainly.engine.unicode import SPACE
from plainly.normalization import features as f
from plainly.normalization import lexicon as lex
from plainly.normalization.alphabet import LONE_CAPITAL, NO_CASE, TITLE_CASE, UPPER_CASE
from plainly.normalization.features import as_byte
from plainly.normalization.lexicon import STEPS
from plainly.tokens.ascii import byte_set
from plainly.tokens.kinds import KIND_TRAITS, LEXICAL, NUMERIC, REFERENCE, SIGN
from plainly.tokens.scanner import Tokens

#: A long text is judged for noise in stretches of at most this many tokens.
_STRETCH = 96
_STOPS, _PAUSES, _OPERATORS = byte_set(b".!?"), byte_set(b",;:"), byte_set(b"=+<>*^/-")
# The classes of neighbours. Those of words are their casings, and a lone letter has its own.
_LONE_LETTER, _NUMBER, _OPERATOR, _OTHER_SIGN, _PAUSE, _PICTURE, _REFERENCE, _STOP, _EDGE = range(
    NO_CASE + 1, NO_CASE + 10
)
# The sums over a stretch's words.
_WORDS, _NOISE, _STRIPPED, _ACCENTED, _UNKNOWN, _FOREIGN, _TITLE, _UPPER, _INFORMAL, _FORMAL = (
    range(10)
)
_NOISIEST, _SECOND_NOISIEST, SUMMED_FROM, SUMS = range(10, 14)
_INFORMAL_FROM, _FORMAL_FROM = 2 * STEPS, STEPS


class ScreenedTokens(NamedTuple):
    """The tokens of a chunk, with what is known of their words."""

    buffer: TextBuffer
    tokens: Tokens
    places: I32  # per token of the wanted texts: its word's row in the next two, or 0
    features: U8Matrix
    rows: I32Matrix


@inline_kernel
def _tally(own: U8, sign: int, sums: I32) -> None:
    casing, standing = own[f.CASING], own[lex.STANDING]
    if casing != NO_CASE:
        sums[_WORDS] += sign
        sums[_NOISE] += sign * own[f.NOISE]
        sums[_STRIPPED] += sign * own[f.STRIPPED]
        sums[_ACCENTED] += sign * (own[f.ACCENTS] > 0)
        sums[_UNKNOWN] += sign * (standing == lex.UNLISTED and casing != TITLE_CASE)
        sums[_FOREIGN] += sign * (own[lex.FOREIGNNESS] > 1)
        sums[_TITLE] += sign * (casing == TITLE_CASE)
        sums[_UPPER] += sign * (casing == UPPER_CASE)
        sums[_INFORMAL] += sign * (own[f.INFORMALITY] > _INFORMAL_FROM)
        sums[_FORMAL] += sign * (own[lex.IN_PROSE] > own[lex.IN_POSTS] + _FORMAL_FROM)


@kernel
def _sum_stretch(places: I32, features: U8Matrix, start: int, stop: int, sums: I32) -> None:
    for at in range(SUMS):
        sums[at] = 0
    for place in places[start:stop]:
        noise = features[place, f.NOISE] + 0
        _tally(features[place], 1, sums)
        sums[_SECOND_NOISIEST] = max(sums[_SECOND_NOISIEST], min(sums[_NOISIEST], noise))
        sums[_NOISIEST] = max(sums[_NOISIEST], noise)


@kernel
def _describe_text(own: U8, sums: I32, row: U8) -> None:
    """Fill the features of the other words in the stretch."""
    _tally(own, -1, sums)
    words = max(sums[_WORDS], 1)
    row[f.TEXT_WORDS], row[f.TEXT_ACCENTED] = sums[_WORDS], sums[_ACCENTED]
    row[f.TEXT_NOISE], row[f.TEXT_STRIPPED] = (
        as_byte(sums[_NOISE] // 4),
        as_byte(sums[_STRIPPED] // 4),
    )
    row[f.TEXT_NOISIEST] = sums[_SECOND_NOISIEST if own[f.NOISE] == sums[_NOISIEST] else _NOISIEST]
    row[f.NOISE_SHARE] = sums[_NOISE] // words
    for at in range(_FORMAL + 1 - _ACCENTED):
        row[f.ACCENTED_SHARE + at] = 100 * sums[_ACCENTED + at] // words
    _tally(own, 1, sums)


@kernel
def _class_of(words: ScreenedTokens, token: int, first: int, stop: int) -> int:
    if not first <= token < stop:
        return _EDGE
    traits, own = KIND_TRAITS[words.tokens.kinds[token]], words.features[words.places[token]]
    if traits & NUMERIC:
        return _NUMBER
    if traits & LEXICAL:
        return (
            _LONE_LETTER
            if own[f.LENGTH] == 1 and own[f.CASING] != LONE_CAPITAL
            else own[f.CASING] + 0
        )
    if not traits & SIGN:
        return _REFERENCE if traits & REFERENCE else _PICTURE
    byte = words.buffer.data[words.tokens.starts[token]]
    return (
        _STOP
        if _STOPS[byte]
        else _PAUSE
        if _PAUSES[byte]
        else _OPERATOR
        if _OPERATORS[byte]
        else _OTHER_SIGN
    )


@kernel
def _describe_neighbours(
    words: ScreenedTokens, token: int, last: int, first: int, stop: int, row: U8
) -> None:
    """Describe the tokens around `token` to `last`, in a text from `first` to `stop`."""
    for side in range(2):
        other = last + 1 if side else token - 1
        own = words.features[words.places[other] if first <= other < stop else 0]
        beside = words.tokens.ends[last] if side else words.tokens.starts[token] - 1
        row[f.LEFT_CLASS + side] = _class_of(words, other, first, stop)
        row[f.LEFT_GLUED + side] = words.buffer.classes[beside] < SPACE
        row[f.LEFT_NOISE + side], row[f.LEFT_FREQUENCY + side] = own[f.NOISE], own[lex.FREQUENCY]
        row[f.LEFT_FOREIGN + side] = own[lex.FOREIGNNESS]
    left = row[f.LEFT_CLASS] + 0
    if left == _OTHER_SIGN or left == _REFERENCE:  # a quotation mark or a handle may come first
        left = max(_class_of(words, token - 2, first, stop), _STOP if token - 1 == first else 0)
    row[f.STARTS_SENTENCE] = left >= _STOP
    opens, closes = _class_of(words, first, first, stop), _class_of(words, stop - 1, first, stop)
    row[f.IS_PUNCTUATED] = (opens == TITLE_CASE or opens == LONE_CAPITAL) + (closes == _STOP)
    recurs = -1
    for place in words.places[max(first, token - _STRETCH // 2) : min(stop, token + _STRETCH // 2)]:
        recurs += place == words.places[token]
    row[f.RECURS] = recurs


@kernel
def describe_place(
    words: ScreenedTokens, token: int, last: int, first: int, stop: int, sums: I32, row: U8
) -> None:
    """For the tokens from `token` to `last`. `sums` are kept from call to call, for one stretch."""
    size = (stop - first) // ((stop - first) // _STRETCH + 1) + 1
    start = first + (token - first) // size * size
    if sums[SUMMED_FROM] != start:
        _sum_stretch(words.places, words.features, start, min(start + size, stop), sums)
        sums[SUMMED_FROM] = start
    _describe_neighbours(words, token, last, first, stop, row)
    _describe_text(words.features[words.places[token]], sums, row)
