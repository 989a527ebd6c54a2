"""Describes the tokens around a gap, for the rules and for the model."""

from typing import NamedTuple

from plainly.engine import unicode
from plainly.engine.arrays import I32, U8
from plainly.engine.kernel import inline_kernel, kernel
from plainly.engine.machine import load_eight
from plainly.engine.unicode import APOSTROPHE, DIGIT, LOWER, MARK, SPACE, UPPER, code_point
from plainly.engine.word_shape import word_shape
from plainly.sentences import model
from plainly.sentences.lexicon import TRAIT_BITS, find_slot
from plainly.tokens import kinds
from plainly.tokens.ascii import BLANK, CLOSE, DOT, PIPE, byte_set

# Shapes of words. Any other token has `OF_KIND` plus the kind that models read it as.
SMALL, SMALL_SHORT, SMALL_LETTER, CASELESS, CASELESS_LETTER, WITH_DOTS = range(6)
CAPITAL, CAPITAL_SHORT, CAPITAL_LETTER, ALL_CAPITALS, INITIAL = range(6, 11)
ROMAN_NUMBER, SHORT_NUMBER, OF_KIND = range(11, 14)

#: List labels are numbered: digits by their value, then letters, Roman numbers and any other.
FIRST_LETTER, FIRST_ROMAN, OTHER_LABEL = 201, 301, 400

_ROMAN_DIGITS = byte_set(b"IVX")
_LINE_FEED, _RETURN, _ZERO, _SMALL_A, _I, _V, _OPEN = b"\n\r0aIV("
_FIRST_HANGUL_LEAD = 0xEA
_FIRST_INDIC, _LAST_INDIC = 0x900, 0xB7F
_LONGEST_ELISION = 8  # bytes
_NEXT_LINE, _LINE_SEPARATOR, _PARAGRAPH_SEPARATOR = 0x85, 0x2028, 0x2029


class TokenView(NamedTuple):
    """A buffer with its tokens, and scratch."""

    data: U8
    classes: U8
    starts: I32
    ends: I32
    kinds: U8
    class_of: U8  # by code point
    lower_shift: I32
    folded: U8
    notable: I32  # the tokens of one text that need a look


@kernel
def spacing(data: U8, start: int, end: int) -> int:
    """What the white space from `start` to `end` amounts to."""
    found = model.JOINED if start == end else model.SPACED
    for at in range(start + (data[start] == BLANK), end):
        point = code_point(data, at) if data[at] & 0xC0 != 0x80 else BLANK
        if _LINE_FEED <= point <= _RETURN or point == _NEXT_LINE or point == _LINE_SEPARATOR:
            found += not (point == _RETURN and data[at + 1] == _LINE_FEED)
        found += 2 * (point == _PARAGRAPH_SEPARATOR)
    return min(found, model.NEW_PARAGRAPH)


@kernel
def _follows_indic(data: U8, classes: U8, at: int) -> bool:
    """Whether a word in a script from Devanagari to Oriya ends here, or a space before."""
    at -= data[at - 1] == BLANK
    if classes[at - 1] != unicode.CASELESS and classes[at - 1] != MARK:
        return False
    return bool(
        data[at - 2] & 0xC0 == 0x80 and _FIRST_INDIC <= code_point(data, at - 3) <= _LAST_INDIC
    )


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
    if data[start] == PIPE and _follows_indic(data, classes, start):  # typed for the danda
        return model.FULL_STOP
    lead = data[start - 2] if classes[start - 1] <= UPPER else 0
    if sign == model.SEMICOLON and 0xCE <= lead <= 0xCF:  # the Greek question mark
        return model.EXCLAIMING
    if sign == model.COLON and 0xD5 <= lead <= 0xD6:  # typed for the Armenian full stop
        return model.FULL_STOP
    return sign


@kernel
def shape_of(view: TokenView, start: int, end: int, kind: int) -> int:
    """`end` leaves out a final dot."""
    data, classes = view.data, view.classes
    if kind == kinds.NUMBER and end - start <= 3:
        return SHORT_NUMBER
    if kind != kinds.WORD:
        return int(OF_KIND + kinds.MODEL_KINDS[kind])
    shape = word_shape(view.class_of, data, start, end)
    letters, capitals = shape.length, shape.upper
    dots = romans = 0
    for at in range(start, end):
        dots += data[at] == DOT
        romans += _ROMAN_DIGITS[data[at]] + 0
    size = (letters <= 3) + (letters == 1)
    if dots:
        return WITH_DOTS
    if classes[start] == LOWER:
        return SMALL + size
    if classes[start] != UPPER:
        is_alphabet = classes[start] == unicode.CASELESS and data[start] < _FIRST_HANGUL_LEAD
        return CASELESS_LETTER if letters == 1 and is_alphabet else CASELESS
    if letters == 1:
        return INITIAL if data[end] == DOT else CAPITAL_LETTER
    if capitals == letters:
        return ROMAN_NUMBER if romans == letters else ALL_CAPITALS
    return CAPITAL + size


@inline_kernel
def bare_end(view: TokenView, token: int) -> int:
    """Where a token ends without its final dot."""
    end = view.ends[token]
    return int(end - ((view.data[end - 1] == DOT) & (end - view.starts[token] > 1)))


@inline_kernel
def bare_start(view: TokenView, token: int) -> int:
    """Where a word starts without an elided article, as in `dell'art.`"""
    found = start = view.starts[token] + 0
    for after in range(start + 2, start + _LONGEST_ELISION):
        is_joint = (view.classes[after - 1] == APOSTROPHE) & (view.classes[after] <= UPPER)
        found = after if is_joint & (after + 3 <= view.ends[token]) else found
    return int(found)


@kernel
def look_up(lexicon: I32, view: TokenView, token: int, gap: I32, side: int) -> None:
    """Fill what the lexicon knows of the LAST or NEXT word."""
    start, end = view.starts[token], bare_end(view, token)
    slot = find_slot(lexicon, view.lower_shift, view.data, start, end)[0]
    entry = lexicon[slot]
    for trait in range(model.TRAITS):
        gap[side + trait] = entry >> TRAIT_BITS * trait & (1 << TRAIT_BITS) - 1
    gap[side + model.WORD] = slot + 1 if entry else 0


@kernel
def describe_word(view: TokenView, token: int, gap: I32, side: int) -> None:
    """Fill the other attributes of the LAST or NEXT word."""
    data, start, end = view.data, view.starts[token], bare_end(view, token)
    gap[side + model.SHAPE] = shape_of(view, start, end, view.kinds[token])
    # The bytes nearest the gap stand in for a word where the script has no spaces.
    size = min(end - start, 6)
    edge = load_eight(data, start if side == model.NEXT else end - size) & ~(-1 << 8 * size)
    near = edge if side == model.NEXT else edge >> 8 * max(size - 3, 0)
    gap[side + model.NEAR_BYTES], gap[side + model.MORE_BYTES] = near & 0xFFFFFF, edge % 0xFFFFFFB


@kernel
def label_at(data: U8, classes: U8, start: int, expected: int) -> tuple[int, int]:
    """The number and the end of a list's label, such as `2.`, `(b)`, `1.2.` or `iv.`; or zeros."""
    first = at = start + (data[start] == _OPEN)
    number = roman = digit = 0
    while classes[at] == DIGIT and at < first + 2:
        at, number = at + 1, 10 * number + data[at] - _ZERO
    while at < first + 8 and number and data[at] == DOT and classes[at + 1] == DIGIT:
        at, number = at + 2, OTHER_LABEL
    if at == first:
        while _ROMAN_DIGITS[data[at] & ~32] and at < first + 4:
            before, digit = digit, 1 if data[at] & ~32 == _I else 5 if data[at] & ~32 == _V else 10
            at, roman = at + 1, roman + digit - 2 * before * (before < digit)
        number = FIRST_ROMAN - 1 + roman if roman else 0
        # A capital with a dot is more often an initial.
        letter = (data[first] | 32 * (data[first + 1] == CLOSE)) - _SMALL_A
        if (
            0 <= letter < 26
            and at <= first + 1
            and (not roman or expected == FIRST_LETTER + letter)
        ):
            at, number = first + 1, FIRST_LETTER + letter
    end = at + (data[at] == DOT and first == start)
    end += data[end] == CLOSE
    return (number, end) if number and end > at and classes[end] == SPACE else (0, 0)
