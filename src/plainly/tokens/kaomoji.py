r"""Faces drawn with the letters and signs of many scripts: `¯\_(ツ)_/¯`, `(≧▽≦)`, `ಠ_ಠ`."""

import numpy as np

from plainly.engine.arrays import U8
from plainly.engine.kernel import kernel
from plainly.engine.unicode import DIGIT, END, MARK, UNSPACED, code_point, width
from plainly.tokens.ascii import BLANK, CLOSE, COMMA, OPEN
from plainly.tokens.scan import NO_MATCH

_ARM, _FEATURE, _MOUTH = range(3)
_DRAWN_WITH = (
    "\\/_¯ヽヾノﾉ＼／╯╰╮╭┐┌ლ٩۶งᕕᕗᕙᕤづつっ⊂⊃☞☜凸ゞ",
    "_^`*;¯´°˘˙•･・ﾟ゜＾｀￣＿；◕◔◉⊙●≧≦＞＜╥‿◡﹏︵︿▽∇∀□ωεДдツ益ಠಥ눈ʘʖᴗᴥᐛㅂ◠⌐■\u035c\u0361",
    "_‿◡﹏︵︿益ᴥ",
)
_PLANE = 0x10000
_ROLES = np.packbits(
    [np.isin(np.arange(_PLANE), list(map(ord, drawn))) for drawn in _DRAWN_WITH], bitorder="little"
)
_WIDE_OPEN, _WIDE_CLOSE = map(ord, "（）")
_LONGEST_ARM_BYTES, _LONGEST_FACE_BYTES = 9, 48


@kernel
def _can_be(role: int, data: U8, at: int) -> bool:
    point = code_point(data, at)
    return point < _PLANE and bool(_ROLES[(role * _PLANE + point) >> 3] >> (point & 7) & 1)


@kernel
def _arm_end(data: U8, start: int) -> int:
    at = start
    while at - start < _LONGEST_ARM_BYTES and _can_be(_ARM, data, at):
        at += width(data[at])
    return at


@kernel
def _bracketed_end(data: U8, classes: U8, start: int) -> int:
    """Unlike `(月・水・金)` or `(α_i)`, a face has more features than other letters."""
    at = _arm_end(data, start)
    if code_point(data, at) not in (OPEN, _WIDE_OPEN):
        return NO_MATCH
    features, letters, is_ascii, previous = int(at > start), 0, True, 0
    while True:
        at += width(data[at])
        if classes[at] in (DIGIT, END) or data[at] < BLANK or at - start > _LONGEST_FACE_BYTES:
            return NO_MATCH
        point = code_point(data, at)
        if point in (CLOSE, _WIDE_CLOSE, OPEN, COMMA):
            break
        if _can_be(_FEATURE, data, at):
            features += point != previous
        else:
            letters += classes[at] <= UNSPACED and classes[at] != MARK
        is_ascii, previous = is_ascii and point < 0x80, point
    if point in (OPEN, COMMA) or is_ascii or features < max(2, 2 * letters):
        return NO_MATCH
    at += width(data[at])
    end = _arm_end(data, at)
    starts_word = classes[end - 1] <= UNSPACED and classes[end] <= UNSPACED
    return at if starts_word else end


@kernel
def kaomoji_end(data: U8, classes: U8, start: int) -> int:
    size = width(data[start])
    if size > 1 and _can_be(_MOUTH, data, start + size):
        eye = start + size + width(data[start + size])
        if code_point(data, eye) == code_point(data, start) and classes[eye + size] > DIGIT:
            return eye + size
    return _bracketed_end(data, classes, start)
