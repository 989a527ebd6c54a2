"""Emoji and emoticons."""

from plainly.engine.arrays import U8
from plainly.engine.kernel import kernel
from plainly.engine.unicode import (
    DIGIT,
    EMOJI,
    EMOJI_MODIFIER,
    END,
    FLAG_LETTER,
    JOINER,
    SPACE,
    width,
)
from plainly.tokens.ascii import (
    BLANK,
    CARET,
    CLOSE,
    DOT,
    LESS,
    MORE,
    OPEN,
    SLASH,
    UNDERSCORE,
    byte_set,
)
from plainly.tokens.kaomoji import kaomoji_end
from plainly.tokens.scan import NO_MATCH, repeat_end

_EYES = byte_set(b":;=")
_NOSES = byte_set(b"-'^o")
_MOUTHS = byte_set(b")(][DPpOoSsdxXL3/\\|*$@><}{")
_LAUGHING_EYES, _LAUGHING_MOUTHS = byte_set(b"xX"), byte_set(b"D)")
_UPRIGHT_EYES = byte_set(b"^-oO0T;><*xXuU=@.~+")
_EYES_AROUND_A_DOT = byte_set(b"^-oO><T*")
_STARTS_KAOMOJI = byte_set(b"(\\_" + bytes(range(0xC2, 0xF0)))
_THREE = ord("3")
_ZERO_WIDTH_JOINER_END = 0x8D


@kernel
def emoji_end(data: U8, classes: U8, at: int) -> int:
    """The end of one picture: a flag, or characters with modifiers and joiners between them."""
    if classes[at] == FLAG_LETTER and classes[at + 4] == FLAG_LETTER:
        at += 4
    while True:
        at += width(data[at])
        while classes[at] == EMOJI_MODIFIER:
            at += 1
        joined = classes[at] == JOINER and data[at + 2] == _ZERO_WIDTH_JOINER_END
        if not (joined and data[at] == 0xE2 and classes[at + 3] == EMOJI):
            return at
        at += 3


@kernel
def _sideways_end(data: U8, classes: U8, start: int) -> int:
    """`:)`, `>:-(`, `:'((`, `xD`."""
    at = start + (data[start] == MORE)
    if _LAUGHING_EYES[data[start]] and _LAUGHING_MOUTHS[data[start + 1]]:
        mouth = start + 1
    elif _EYES[data[at]]:
        mouth = at + 1 + (_NOSES[data[at + 1]] and _MOUTHS[data[at + 2]])
    else:
        return NO_MATCH
    if not _MOUTHS[data[mouth]] or (data[mouth] == MORE and mouth == start + 1):
        return NO_MATCH
    end = repeat_end(data, mouth, data[mouth])
    if classes[end] <= DIGIT:
        spaced = classes[start - 1] >= SPACE
        if data[mouth] != CLOSE and not (data[mouth] == OPEN and spaced):
            return NO_MATCH
    before_digit = classes[end] != END and classes[end + 1] == DIGIT
    if classes[mouth] == DIGIT and (classes[start - 1] <= DIGIT or before_digit):
        return NO_MATCH
    return end


@kernel
def _upright_end(data: U8, start: int) -> int:
    """`^^`, `-_-`, `o.O`, `>_<`."""
    left = data[start]
    if left == CARET and data[start + 1] == CARET:
        return repeat_end(data, start, CARET)
    right = start + 2
    if data[start + 1] == UNDERSCORE and _UPRIGHT_EYES[left]:
        right = repeat_end(data, start + 1, UNDERSCORE)
    elif not (data[start + 1] == DOT and _EYES_AROUND_A_DOT[left] and data[right + 1] != DOT):
        return NO_MATCH
    alike = left | 32 == data[right] | 32 or (left in (LESS, MORE) and data[right] in (LESS, MORE))
    return right + 1 if alike and data[right] > BLANK else NO_MATCH


@kernel
def emoticon_end(data: U8, classes: U8, start: int) -> int:
    end = kaomoji_end(data, classes, start) if _STARTS_KAOMOJI[data[start]] else NO_MATCH
    end = end or _sideways_end(data, classes, start)
    if end:
        return end
    if data[start] == LESS:
        heart = start + 1 + (data[start + 1] == SLASH)
        end = repeat_end(data, heart, _THREE)
        return end if end > heart and classes[end] != DIGIT else _upright_end(data, start)
    if (
        data[start] in (OPEN, CLOSE)
        and data[start - 1] != data[start]
        and (data[start] == OPEN or classes[start - 1] >= SPACE)
    ):
        eyes = start + 1 + int(_NOSES[data[start + 1]])
        if _EYES[data[eyes]] and classes[eyes + 1] >= SPACE:
            return eyes + 1
    end = _upright_end(data, start)
    return end if end and classes[end] > DIGIT else NO_MATCH
