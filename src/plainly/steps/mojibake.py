"""Finds UTF-8 that was read in a single-byte encoding. ftfy judges and repairs the suspects."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import accumulate, pairwise

import numpy as np

from plainly.engine.arrays import I64, U16Matrix
from plainly.engine.kernel import kernel
from plainly.engine.machine import load_eight
from plainly.engine.texts import SURROGATES, Texts, from_string
from plainly.engine.unicode import code_point, width
from plainly.steps.text_edits import Found, differences

_ENCODINGS = (
    "latin-1", "cp1250", "cp1251", "cp1252", "cp1253", "cp1254", "cp1257", "iso-8859-2",
    "mac-roman", "cp437",
)  # fmt: skip
#: What a character's byte is in UTF-8: it continues a sequence, or leads a short or a long one.
_FOLLOWS, _LEADS_ONE, _LEADS_MORE = range(3)
_TABLE_POINTS = 0x2600
_HIGH_BITS = ~0x7F7F7F7F7F7F7F7F
_WORD = re.compile(r"[^ ]+")
# The end of `“MAÇÃ”` is also a valid UTF-8 sequence.
_WORD_END = re.compile(r"(?<=[^\W\d_]|[“‘«„»])[Ã-ï][”’»›“‘«…—–\u00a0]* ?")
# No language has a capital Ã between a small letter and a sign, as in `pÃ¥`.
_BROKEN_CASE = re.compile(r"(?<=[a-z])Ã[¡-ª¬-º¼-¿]")
#: ftfy gets a line at a time, and a long line in stretches, so that its time stays linear.
LONGEST_STRETCH = 1000
# A stretch ends, if it can, before a word; else before a character that leads a UTF-8 sequence.
_STRETCH = re.compile(
    "|".join(
        f"[^\n]{{1,{LONGEST_STRETCH}}}{end}"
        for end in ("(?![^\n])", "(?<= )(?=[!-~])", "(?=[!-~Â-ô])", "")
    )
)


def suspects(texts: Texts) -> I64:
    """The texts that hold what could be a UTF-8 sequence in some encoding, or a C1 control."""
    rows = np.empty(texts.size, np.int64)
    return rows[: _find_suspects(_roles(), texts, rows)]


@cache
def _roles() -> U16Matrix:
    """By code point and role, a bit for each encoding in which the character has that role."""
    roles = np.zeros((_TABLE_POINTS, 3), np.uint16)
    for bit, encoding in enumerate(_ENCODINGS):
        for byte in (*range(0x80, 0xC0), *range(0xC2, 0xF5)):
            role = _FOLLOWS if byte < 0xC0 else _LEADS_ONE if byte < 0xE0 else _LEADS_MORE
            point = ord(bytes([byte]).decode(encoding, "ignore") or chr(byte))
            if point < _TABLE_POINTS - 2:
                roles[point, role] |= 1 << bit
    # A no-break space has often become a plain one, and an unassigned byte U+FFFD.
    roles[ord(" "), _FOLLOWS] = 1 << _ENCODINGS.index("cp1252")
    roles[-1, _FOLLOWS] = 0xFFFF
    return roles


@kernel
def _find_suspects(roles: U16Matrix, texts: Texts, rows: I64) -> int:
    data, count = texts.data, 0
    for text in range(len(rows)):
        at, end = texts.offsets[text], texts.offsets[text + 1]
        needs_one = needs_two = found = 0
        while at < end and not found:
            if (
                not (needs_one | needs_two)
                and at + 8 <= end
                and not load_eight(data, at) & _HIGH_BITS
            ):
                at += 8
                continue
            point = code_point(data, at)
            row = _TABLE_POINTS - 1 if point == 0xFFFD else min(point, _TABLE_POINTS - 2)
            found = needs_one & roles[row, _FOLLOWS] | (0x80 <= point < 0xA0)
            needs_one = roles[row, _LEADS_ONE] | needs_two & roles[row, _FOLLOWS]
            needs_two, at = roles[row, _LEADS_MORE] + 0, at + width(data[at])
        rows[count] = text
        count += found != 0
    return count


def _fixed(text: str) -> str:
    """Among sound characters ftfy repairs single sequences, and needs a whole word to be sure."""
    from ftfy import fix_encoding

    fixed = fix_encoding(text)
    if fixed == text and not _BROKEN_CASE.search(text):
        return text
    if not len(suspects(from_string(fixed))):
        return fixed
    by_words = fix_encoding(_WORD.sub(lambda word: fix_encoding(word[0]), text))
    return min(fixed, by_words, key=len)


def mojibake_repairs(text: str) -> Iterator[Found]:
    for stretch in _STRETCH.finditer(text):
        found = list(differences(stretch[0], _fixed(stretch[0]), stretch.start()))
        bounds = [stretch.start(), *(at for change in found for at in change[:2]), stretch.end()]
        intact = "".join(text[start:end] for start, end in list(pairwise(bounds))[::2])
        is_sound = not intact.isascii()
        for start, end, fixed in found:
            if is_sound and _ends_word(text, start, end):
                continue
            # Each byte of a character had become a character, so each gets its own offsets.
            sizes = [len(character.encode("utf-8", SURROGATES)) for character in fixed]
            if fixed and sum(sizes) == end - start:
                spans = pairwise(accumulate(sizes, initial=start))
                yield from ((*span, new) for span, new in zip(spans, fixed, strict=True))
            else:
                yield start, end, fixed


def _ends_word(text: str, start: int, end: int) -> bool:
    """Whether a span reads well as it is: a word's last letter, and the marks after it."""
    breaks_case = text[start - 1 : start].islower() and text[start : start + 1].isupper()
    goes_on = text[end - 1 : end] != " " and text[end : end + 1].isalpha()
    return bool(_WORD_END.fullmatch(text, start, end)) and not breaks_case and not goes_on
