"""Describes the tokens around a gap, for the rules and for the model."""

from typing import NamedTuple

from plainly.engine import unicode
from plainly.engine.arrays import I32, U8, U8Matrix
from plainly.engine.kernel import kernel
from plainly.engine.machine import load_eight
from plainly.engine.unicode import DIGIT, LOWER, SPACE, UPPER, code_point, fold_word
from plainly.engine.words import WordTable, find_word
from plainly.sentences import model
from plainly.tokens import kinds
from plainly.tokens.ascii import BLANK, CLOSE, DOT, byte_set

# Shapes of words. Another kind of token has `OF_KIND` plus its kind.
SMALL, SMALL_SHORT, SMALL_LETTER, CASELESS, WITH_DOTS = range(5)
CAPITAL, CAPITAL_SHORT, CAPITAL_LETTER, ALL_CAPITALS, INITIAL = range(5, 10)
ROMAN_NUMBER, SHORT_NUMBER, OF_KIND = range(10, 13)

#: List labels are numbered: digits by their value, letters from here, and any other like this.
FIRST_LETTER, OTHER_LABEL = 201, 300

_ROMAN_DIGITS = byte_set(b"IVX")
_LINE_FEED, _RETURN, _ZERO, _SMALL_A = b"\n\r0a"
_NEXT_LINE, _LINE_SEPARATOR, _PARAGRAPH_SEPARATOR = 0x85, 0x2028, 0x2029


class Page(NamedTuple):
    """A sheet with its tokens, and scratch."""

    data: U8
    classes: U8
    starts: I32
    ends: I32
    kinds: U8
    lower_shift: I32
    folded: U8


@kernel
def spacing(data: U8, start: int, end: int) -> int:
    """What the white space from `start` to `end` amounts to."""
    found = model.JOINED if start == end else model.SPACED
    for at in range(start, end):
        point = code_point(data, at) if data[at] & 0xC0 != 0x80 else BLANK
        if _LINE_FEED <= point <= _RETURN or point == _NEXT_LINE or point == _LINE_SEPARATOR:
            found += not (point == _RETURN and data[at + 1] == _LINE_FEED)
        found += 2 * (point == _PARAGRAPH_SEPARATOR)
    return min(found, model.NEW_PARAGRAPH)


@kernel
def sign_of(signs: U8, data: U8, classes: U8, start: int, end: int, kind: int, quoted: bool) -> int:
    """What a token is to a sentence. `quoted` says that a quotation is open."""
    if kind == kinds.EMOJI or kind == kinds.EMOTICON:
        return model.BULLET if signs[code_point(data, start)] == model.BULLET else model.PICTURE
    if kind != kinds.PUNCT and kind != kinds.SYMBOL:
        return model.WORDLIKE
    sign: int = signs[code_point(data, start)] + 0
    if sign == model.QUOTE:
        free_before, free_after = classes[start - 1] >= SPACE, classes[end] > unicode.UNSPACED
        closes = quoted if free_before == free_after or classes[end] < SPACE else free_after
        closes = closes and (not free_before or classes[end] >= SPACE)
        return model.CLOSING_QUOTE if closes or free_after > free_before else model.OPENING_QUOTE
    if sign == model.DOT and end - start > 1 and data[start] == DOT:
        return model.FOUR_DOTS if end - start == 4 else model.ELLIPSIS
    if sign == model.COMMA and end - start == 2 and classes[start - 1] >= SPACE:  # ,,so''
        return model.OPENING_QUOTE
    lead = data[start - 2] if classes[start - 1] <= UPPER else 0
    if sign == model.SEMICOLON and 0xCE <= lead <= 0xCF:  # the Greek question mark
        return model.EXCLAIMING
    if sign == model.COLON and 0xD5 <= lead <= 0xD6:  # typed for the Armenian full stop
        return model.FULL_STOP
    return sign


@kernel
def shape_of(data: U8, classes: U8, start: int, end: int, kind: int) -> int:
    """`end` leaves out a final dot."""
    if kind != kinds.WORD:
        return SHORT_NUMBER if kind == kinds.NUMBER and end - start <= 3 else OF_KIND + kind
    letters = capitals = dots = romans = 0
    for at in range(start, end):
        first_byte = data[at] & 0xC0 != 0x80
        letters += first_byte
        capitals += first_byte & (classes[at] == UPPER)
        dots += data[at] == DOT
        romans += _ROMAN_DIGITS[data[at]] + 0
    size = (letters <= 3) + (letters == 1)
    if dots:
        return WITH_DOTS
    if classes[start] != UPPER:
        return SMALL + size if classes[start] == LOWER else CASELESS
    if letters == 1:
        return INITIAL if data[end] == DOT else CAPITAL_LETTER
    if capitals == letters:
        return ROMAN_NUMBER if romans == letters else ALL_CAPITALS
    return CAPITAL + size


@kernel
def describe_word(
    words: WordTable, traits: U8Matrix, page: Page, token: int, gap: I32, side: int
) -> int:
    """Fill the attributes of the LAST or NEXT word, and give its length in `page.folded`."""
    data, start, end = page.data, page.starts[token], page.ends[token]
    end -= data[end - 1] == DOT and end - start > 1
    length = fold_word(page.lower_shift, data, start, end, page.folded)
    word = find_word(words, page.folded, 0, length) + 1
    for trait in range(model.TRAITS):
        gap[side + trait] = traits[word, trait]
    gap[side + model.WORD] = word
    gap[side + model.SHAPE] = shape_of(data, page.classes, start, end, page.kinds[token])
    # The bytes nearest the gap stand in for a word where the script has no spaces.
    size = min(end - start, 6)
    edge = load_eight(data, start if side == model.NEXT else end - size) & ~(-1 << 8 * size)
    near = edge if side == model.NEXT else edge >> 8 * max(size - 3, 0)
    gap[side + model.NEAR_BYTES], gap[side + model.MORE_BYTES] = near & 0xFFFFFF, edge % 0xFFFFFFB
    return length


@kernel
def label_at(data: U8, classes: U8, start: int) -> tuple[int, int]:
    """The number and the end of a list's label, such as `2.`, `b)`, `1.2.` or `IV.`; or zeros."""
    at, number = start, 0
    while classes[at] == DIGIT and at < start + 2:
        at, number = at + 1, 10 * number + data[at] - _ZERO
    while at < start + 8 and number and data[at] == DOT and classes[at + 1] == DIGIT:
        at, number = at + 2, OTHER_LABEL
    if at == start:
        while _ROMAN_DIGITS[data[at] & ~32] and at < start + 4:
            at, number = at + 1, OTHER_LABEL
        # A capital with a dot is more often an initial.
        if 0 <= (data[start] | 32 * (data[start + 1] == CLOSE)) - _SMALL_A < 26 and at <= start + 1:
            at, number = start + 1, FIRST_LETTER + (data[start] | 32) - _SMALL_A
    end = at + (data[at] == DOT)
    end += data[end] == CLOSE
    return (number, end) if number and end > at and classes[end] == SPACE else (0, 0)
