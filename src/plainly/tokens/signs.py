"""Tokens that start with neither a letter nor a digit."""

from plainly.engine import unicode
from plainly.engine.arrays import U8
from plainly.engine.kernel import kernel
from plainly.engine.unicode import (
    APOSTROPHE,
    CURRENCY,
    DIGIT,
    EMOJI_MODIFIER,
    HYPHEN,
    LOWER,
    MARK,
    PUNCTUATION,
    SPACE,
    UNSPACED,
    UPPER,
    code_point,
    width,
)
from plainly.tokens import kinds
from plainly.tokens.addresses import address_at, chat_mention_end, tag_end
from plainly.tokens.ascii import (
    AMPERSAND,
    AT,
    CLOSE,
    DASH,
    DOLLAR,
    DOT,
    EQUALS,
    HASH,
    LESS,
    MORE,
    OPEN,
    PLUS,
    SEMICOLON,
    byte_set,
)
from plainly.tokens.conventions import CHAINED_HASHTAGS, CLIPPED
from plainly.tokens.cues import ID_CUE, PHONE_CUE
from plainly.tokens.numbers import money_end, number_end
from plainly.tokens.pictures import emoji_end, emoticon_end
from plainly.tokens.scan import (
    NO_MATCH,
    QUOTE_OPEN,
    Scan,
    digits_end,
    has_trait,
    listed,
    repeat_end,
    run_end,
)
from plainly.tokens.suspects import cues_before, secret_at
from plainly.tokens.words import enclitic_end

_EXCLAIMING = byte_set(b"!?")
_NEVER_IN_RUNS = byte_set(b'([{]}"')
_WIDE_AT, _WIDE_HASH = 0xFF20, 0xFF03
_LONGEST_ENTITY = 10


@kernel
def _entity_end(data: U8, classes: U8, ampersand: int) -> int:
    """The end of `&amp;` or `&#39;`."""
    name = ampersand + 1 + (data[ampersand + 1] == HASH)
    end = run_end(classes, name)
    is_entity = data[end] == SEMICOLON and 2 <= end - name <= _LONGEST_ENTITY
    return end + 1 if is_entity and classes[name] != UPPER else NO_MATCH


@kernel
def _marks_end(data: U8, classes: U8, start: int) -> int:
    """The end of a mark and its repeats, a run like `?!`, or an arrow."""
    byte, end = data[start], start + width(data[start])
    if _EXCLAIMING[byte]:
        while _EXCLAIMING[data[end]]:
            end += 1
    elif byte == LESS and data[end] in (DASH, EQUALS):
        end = repeat_end(data, end, data[end])
    elif not _NEVER_IN_RUNS[byte] and (byte < 0x80 or classes[start] != APOSTROPHE):
        point = code_point(data, start)
        while data[end] == byte and code_point(data, end) == point:
            end += width(byte)
        if byte == CLOSE and end - start == 2:  # two brackets close; three or more smile
            end -= 1
        elif byte in (DASH, EQUALS):
            end = repeat_end(data, end, MORE)
    while classes[end] == MARK:
        end += 1
    return end


@kernel
def _after_apostrophe(scan: Scan, start: int) -> tuple[int, int]:
    """`'90s` and `'em` are words; any other apostrophe opens or closes a quotation."""
    data, classes = scan.data, scan.classes
    after = start + width(data[start])
    end = run_end(classes, after)
    opens = classes[start - 1] > DIGIT and classes[after] < SPACE
    if opens and classes[end] != APOSTROPHE:
        if digits_end(classes, after) == after + 2 and end - after <= 3:
            return end, kinds.NUMBER
        if classes[after] == LOWER and listed(scan, after, end, CLIPPED):
            return end, kinds.WORD
    scan.state[QUOTE_OPEN] = opens and not (scan.state[QUOTE_OPEN] and end == after)
    return _marks_end(data, classes, start), kinds.PUNCT


@kernel
def _led_by_sign(scan: Scan, start: int) -> tuple[int, int]:
    """A token that a sign only introduces: a tag, a sum, a signed number, an entity."""
    data, classes = scan.data, scan.classes
    point, after = code_point(data, start), start + width(data[start])
    if point in (HASH, _WIDE_HASH):
        end = tag_end(data, classes, after, True)
        if end and data[end] == HASH and UNSPACED in (classes[after], classes[end - 1]):
            end += not has_trait(scan, CHAINED_HASHTAGS)  # Weibo closes its tags: #北京#
        if end or classes[after] != DIGIT:
            return end, kinds.HASHTAG
        if cues_before(scan, start) & (PHONE_CUE | ID_CUE):  # the sign stands for `number`
            return NO_MATCH, kinds.SYMBOL
        return digits_end(classes, after), kinds.NUMBER
    if point in (AT, _WIDE_AT):
        return address_at(scan, start, False)
    if point == AMPERSAND:
        return _entity_end(data, classes, start), kinds.SYMBOL
    if point == DOLLAR and classes[after] == UPPER:
        return run_end(classes, after), kinds.HASHTAG
    if classes[start] == CURRENCY:
        return money_end(scan, start), kinds.MONEY
    if classes[start] == HYPHEN and classes[start - 1] <= MARK and classes[after] <= MARK:
        return enclitic_end(scan, start), kinds.WORD
    if classes[after] != DIGIT or point != DOT or classes[start - 1] < SPACE:
        return secret_at(scan, start)
    end = number_end(scan, after)
    return end if classes[end] > DIGIT else NO_MATCH, kinds.NUMBER


@kernel
def sign_at(scan: Scan, start: int) -> tuple[int, int]:
    data, classes = scan.data, scan.classes
    found, after = classes[start], start + width(data[start])
    if found >= unicode.EMOJI or (classes[after] == EMOJI_MODIFIER and data[after] < 0xF0):
        return emoji_end(data, classes, start), kinds.EMOJI
    if data[start] == LESS and data[after] == AT:
        end = chat_mention_end(data, classes, start)
        if end:
            return end, kinds.MENTION
    if found == APOSTROPHE:
        return _after_apostrophe(scan, start)
    if classes[after] < SPACE or data[start] == OPEN or data[start] == PLUS:
        is_handle = data[start] == AT and classes[after] <= UPPER
        end = NO_MATCH if is_handle else emoticon_end(data, classes, start)
        if end:
            return end, kinds.EMOTICON
        end, kind = _led_by_sign(scan, start)
        if end:
            return end, kind
    end = _marks_end(data, classes, start)
    is_punctuation = found in (PUNCTUATION, HYPHEN) and data[end - 1] != MORE
    return end, kinds.PUNCT if is_punctuation else kinds.SYMBOL
