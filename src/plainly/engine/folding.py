"""The folded form of a word, by which it is looked up: its letters as they are plainly written.

It is in NFC, has no invisible characters, stress marks or Hebrew points, and has plain letters
for styled, small-capital, full-width and look-alike ones. Case and accents stay.
"""

import re
import unicodedata
from functools import cache

import numpy as np

from plainly.engine.arrays import I32, U8
from plainly.engine.kernel import kernel
from plainly.engine.lexemes import Attribute, NewWords
from plainly.engine.texts import Texts
from plainly.engine.unicode import code_point, width

#: Ranges of code points, both ends included.
_INVISIBLE = (
    (0xAD, 0xAD), (0x34F, 0x34F), (0x61C, 0x61C), (0x200B, 0x200B), (0x200E, 0x200F),
    (0x202A, 0x202E), (0x2060, 0x2069), (0xFE00, 0xFE0F), (0xFEFF, 0xFEFF),
    (0x332, 0x333), (0x335, 0x336),  # the lines of underlined and struck-through text
)  # fmt: skip
_STYLED = (
    (0x2102, 0x2115), (0x2119, 0x211D), (0x2124, 0x2134), (0x24B6, 0x24E9), (0xFB00, 0xFB06),
    (0xFB1D, 0xFDC7), (0xFE80, 0xFEFC), (0xFF10, 0xFF19), (0xFF21, 0xFF3A), (0xFF41, 0xFF5A),
    (0xFF66, 0xFF9F), (0x1D400, 0x1D7FF), (0x1F130, 0x1F149),
)  # fmt: skip
#: What NFC may change: marks that compose, and letters that it takes apart or replaces.
_UNSTABLE = (
    (0x300, 0x36F), (0x653, 0x655), (0x93C, 0x93C), (0x958, 0x95F), (0x9DC, 0x9DF), (0xA33, 0xA36),
    (0xA59, 0xA5E), (0x1100, 0x11FF), (0x1F71, 0x1F7D), (0x3099, 0x309A), (0xF900, 0xFAFF),
)  # fmt: skip
_JOINERS, _HEBREW_POINTS = (0x200C, 0x200D), (0x591, 0x5C7)
_GREEK_AND_CYRILLIC = (0x370, 0x52F)
_SMALL_CAPITALS = dict(zip("ᴀʙᴄᴅᴇꜰɢʜɪᴊᴋʟᴍɴᴏᴘꞯǫʀꜱᴛᴜᴠᴡʏᴢ", "abcdefghijklmnopqqrstuvwyz", strict=True))
#: These stand in for the small capitals that fonts lack, and are letters elsewhere.
_ONLY_AMONG_SMALL_CAPITALS = {"ǫ": "q", "ғ": "f"}

_CYRILLIC, _LATIN = "аеорсухіАВЕКМНОРСТХІјѕһԁԛԝЈЅУ", "aeopcyxiABEKMHOPCTXIjshdqwJSY"
_TO_LATIN = str.maketrans(_CYRILLIC + "οΑΒΕΖΗΙΚΜΝΟΡΤΥΧ", _LATIN + "oABEZHIKMNOPTYX")
#: A capital I among Cyrillic letters is as often the palochka of Caucasian languages.
_TO_CYRILLIC = str.maketrans(_LATIN[:19], _CYRILLIC[:19])
_LATIN_LETTER = re.compile("[A-Za-z]")
_OTHER_LETTER = re.compile("[\u0370-\u052f]")
_LETTER_RUN = re.compile(r"[^\W\d_]+")
#: In Arabic and Indic scripts a joiner is part of the spelling, as the Persian half-space is.
_STRAY_JOINERS = re.compile("(?<![\u0600-\u0dff])[\u200c\u200d]")
_ACCENT_FOR_APOSTROPHE = re.compile(r"(?<=\w)[´`](?=\w)")
_STRESS = re.compile("(?<=[\u0400-\u04ff])[\u0300\u0301]")
_POINT = re.compile("[\u0591-\u05bd\u05bf\u05c1\u05c2\u05c4\u05c5\u05c7]")
#: Yiddish spells with these pointed letters, so they stay in a word that has no other points.
_YIDDISH = re.compile("א[\u05b7\u05b8]|[ופכת]\u05bc|[בפ]\u05bf|י\u05b4|[ײי]\u05b7|ש\u05c2")


def fold(word: str) -> str:
    word = _ACCENT_FOR_APOSTROPHE.sub("'", word)
    if word.isascii():
        return word
    folded = _STRAY_JOINERS.sub("", word.translate(_plain_characters()))
    folded = unicodedata.normalize("NFC", folded)
    if any(letter in _SMALL_CAPITALS for letter in word if letter != "ǫ"):
        folded = "".join(_ONLY_AMONG_SMALL_CAPITALS.get(letter, letter) for letter in folded)
    folded = _STRESS.sub("", folded)
    if _POINT.search(_YIDDISH.sub("", folded)):
        folded = _POINT.sub("", folded)
    if _LATIN_LETTER.search(folded) and _OTHER_LETTER.search(folded):
        folded = _LETTER_RUN.sub(lambda run: _in_one_script(run[0]), folded)
    return folded or word


def _in_one_script(letters: str) -> str:
    """Letters of two scripts in the script that all of them can be read in; else as they are."""
    latin, others = len(_LATIN_LETTER.findall(letters)), len(_OTHER_LETTER.findall(letters))
    if not latin or not others:
        return letters
    as_latin, as_cyrillic = letters.translate(_TO_LATIN), letters.translate(_TO_CYRILLIC)
    can_be_latin, can_be_cyrillic = (
        not _OTHER_LETTER.search(as_latin),
        not _LATIN_LETTER.search(as_cyrillic),
    )
    if can_be_latin and (latin >= others or not can_be_cyrillic):
        return as_latin
    return as_cyrillic if can_be_cyrillic else letters


@cache
def _plain_characters() -> dict[int, str]:
    plain = {point: "" for first, last in _INVISIBLE for point in range(first, last + 1)}
    for first, last in _STYLED:
        for point in range(first, last + 1):
            if (letters := unicodedata.normalize("NFKC", chr(point)))[0].isalnum():
                plain[point] = letters
    plain |= {0xFF9E: "\u3099", 0xFF9F: "\u309a"}  # half-width voicing marks
    return plain | {ord(small): letter for small, letter in _SMALL_CAPITALS.items() if small != "ǫ"}


_MAY_FOLD, _LATIN_SCRIPT, _OTHER_SCRIPT = 1, 2, 4
_TABLE_POINTS = 0x20000


@cache
def folding_signs() -> U8:
    """By code point, what `may_fold` looks for."""
    signs = np.zeros(_TABLE_POINTS, np.uint8)
    signs[ord("A") : ord("Z") + 1] = signs[ord("a") : ord("z") + 1] = _LATIN_SCRIPT
    signs[_GREEK_AND_CYRILLIC[0] : _GREEK_AND_CYRILLIC[1] + 1] = _OTHER_SCRIPT
    for first, last in (*_INVISIBLE, *_STYLED, *_UNSTABLE, _JOINERS, _HEBREW_POINTS):
        signs[first : last + 1] = _MAY_FOLD
    signs[list(map(ord, (*_SMALL_CAPITALS, "´", "`")))] = _MAY_FOLD
    return signs


@kernel
def may_fold(signs: U8, data: U8, start: int, end: int) -> bool:
    """Whether a span's folded form can differ from it. Few can, so Python sees few words."""
    found = 0
    while start < end:
        found |= signs[min(code_point(data, start), _TABLE_POINTS - 1)] + 0
        start += width(data[start])
    return bool(found & _MAY_FOLD or found == _LATIN_SCRIPT | _OTHER_SCRIPT)


@kernel
def _find_suspects(signs: U8, words: Texts, suspects: I32) -> int:
    count = 0
    for word in range(len(suspects)):
        suspects[count] = word
        count += may_fold(signs, words.data, words.offsets[word], words.offsets[word + 1])
    return count


def folded_ids(words: NewWords) -> I32:
    suspects = np.empty(len(words.ids), np.int32)
    suspects = suspects[: _find_suspects(folding_signs(), words.spellings, suspects)]
    if not len(suspects):
        return words.ids
    ids, written = words.ids.copy(), words.store.spellings(words.ids[suspects]).to_list()
    ids[suspects] = words.store.add_strings(list(map(fold, written)))
    return ids


#: The lexeme of a word's folded form.
FOLDED = Attribute(folded_ids)
