"""Cuts texts into characters as readers see them: the grapheme clusters of Unicode's UAX #29."""

from functools import cache
from typing import NamedTuple

import numpy as np

from plainly.engine.arrays import I32, U8
from plainly.engine.kernel import inline_kernel, kernel
from plainly.engine.model_file import SHIPPED, open_model
from plainly.engine.texts import Texts
from plainly.engine.unicode import CODE_POINTS, code_point, width

KIND, VERSION = "graphemes", 1

# What a code point does in a cluster. Kernels test ranges of these.
OTHER, PICTURE, CONSONANT, FLAG_LETTER, PREPEND = range(5)
LEADING_JAMO, VOWEL_JAMO, OPEN_SYLLABLE, CLOSED_SYLLABLE, TRAILING_JAMO = range(5, 10)
CONTROL, SPACE = 10, 11
SPACING_MARK, NON_JOINER, EXTEND, LINKER, JOINER = range(12, 17)


class Graphemes(NamedTuple):
    roles: U8  # per code point


@cache
def _roles() -> U8:
    file = open_model(SHIPPED / "graphemes.plainly", KIND, VERSION)
    roles = file.tables(Graphemes).roles
    file.require(len(roles) == CODE_POINTS, "characters are missing")
    return roles


def cut_characters(texts: Texts) -> tuple[Texts, I32]:
    """The characters other than white space, and the index of each text's first one."""
    size = texts.offsets.item(-1) - texts.offsets.item(0)
    data, offsets = np.empty(size, np.uint8), np.empty(size + 1, np.int64)
    firsts = np.empty(texts.size + 1, np.int32)
    _cut(_roles(), texts, Texts(data, offsets), firsts)
    return Texts(data, offsets[: firsts[-1] + 1].copy()), firsts


@inline_kernel
def _joins(before: int, role: int, base: int, linked: bool) -> bool:
    """`base` is the role before the marks just passed; `linked` says that a virama is in them."""
    if before in (CONTROL, SPACE) or role == CONTROL:
        return False
    if role >= SPACING_MARK or before == PREPEND:
        return True
    if role == PICTURE:
        return before == JOINER and base == PICTURE
    if role == CONSONANT:
        return linked
    if role == FLAG_LETTER:
        return before == base == FLAG_LETTER
    if before == LEADING_JAMO:
        return LEADING_JAMO <= role <= CLOSED_SYLLABLE
    if role == VOWEL_JAMO:
        return VOWEL_JAMO <= before <= OPEN_SYLLABLE
    return role == TRAILING_JAMO and VOWEL_JAMO <= before <= TRAILING_JAMO


@kernel
def _cut(roles: U8, texts: Texts, out: Texts, firsts: I32) -> None:
    made = written = 0
    for text in range(len(texts.offsets) - 1):
        firsts[text] = made
        before, base, linked = SPACE, OTHER, False
        at = texts.offsets[text]
        while at < texts.offsets[text + 1]:
            role, size = roles[code_point(texts.data, at)] + 0, width(texts.data[at])
            joins = _joins(before, role, base, linked)
            if role != SPACE:
                out.offsets[made] = written
                made += not joins
                for step in range(size):
                    out.data[written + step] = texts.data[at + step]
                written += size
            if role <= SPACING_MARK:
                base, linked = OTHER if joins and role == before == FLAG_LETTER else role, False
            elif before == JOINER:
                base = OTHER  # only a joiner that comes last joins pictures
            linked = role == LINKER or (linked and role != NON_JOINER)
            before = role
            at += size
    firsts[len(texts.offsets) - 1], out.offsets[made] = made, written
