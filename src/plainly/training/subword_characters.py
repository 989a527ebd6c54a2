"""Builds the character tables that subword normalizers and pre-tokenizers go by.

Their ids are defined by Hugging Face `tokenizers`, whose tables are of other Unicode versions
than ours. The ranges below set ours to the same versions; the benchmark compares every character.
"""

import unicodedata
from pathlib import Path

import numpy as np
import regex

from plainly.engine.arrays import I32Matrix
from plainly.engine.model_file import save_model
from plainly.engine.unicode import CODE_POINTS
from plainly.subwords.characters import FILE_NAME, KIND, VERSION, CharacterSets

_LATER_LETTERS_AND_NUMBERS = """
    558 58B-58C 88F C5C CDC 208F 209D-209F A7CE-A7CF A7D2 A7D4 A7DD-A7F1 AB6C-AB6D 107BB-107BF
    10940-10959 10EC5-10EEE 11B0A 11DB0-11DF1 1246F-1247F 12550-12686 16EA0-16ED3 16FF2-16FF6
    187F8-187FF 18CD6-18CDA 18D09-191D2 1B123-1B128 1B168 1D6A6 1DF1F-1DF24 1DF2B-1DFFF
    1E6C0-1E6FF 2B73A-2B73F 2B81E 2CEA2-2CEAD 323B0-3FFFF"""
_LATER_DIGITS = "1246F-1247F 12550-12686"
_LATER_EXTENDERS = "5C8-5C9 B53-B54 1ADE-1ADF 1AEC-1AF0"
_LATER_PUNCTUATION = """
    61D 9FD-A76 C77-C84 1B4E-1B4F 1B7D-1B7F 2E43-2E63 10D6E-10F89 113D4-1145D 11660-116B9
    1183B-11FFF 12FF1-12FF2 16D6D-16FE2 1E5FF-1E95F"""
_LATER_CONTROLS = "890-8E2 110CD-1343F"
_LATER_ACCENTS = """
    5C8-5C9 7FD 897-8E1 9FE AFA-AFF B53-B55 C04-C3C D00 D3B-D3C D81 EBA ECE 180F-1886 1ABF-1AF0
    1DF6-1DFB A82C A8C5 A8FF A9BD 10D24-10F85 11070-11074 110C2 111C9 111CF 1123E-11241 1133B
    113BB-1145E 1182F-1612F 16F4F 16FE4 1CF00-1D128 1D25B-1D25C 1E000-1E6F5 1E944-1E94A"""
_LATER_COMPOSITES = "105C9 105E4 11383-113C8 11938 16121-16128 16D68-16D6A"
_CHINESE = "3400-4DBF 4E00-9FFF F900-FAFF 20000-2A6DF 2A700-2B81F 2B920-2CEAF 2F800-2FA1F"
# Capitals that Python 3.11 does not know yet, with their small letters.
_NEW_CAPITALS = {
    0xA7CB: 0x264,
    0xA7DC: 0x19B,
    **{point: point + 1 for point in (0x1C89, 0xA7CC, 0xA7CE, 0xA7D2, 0xA7D4, 0xA7DA)},
    **{point: point + 0x20 for point in range(0x10D50, 0x10D66)},
    **{point: point + 0x1B for point in range(0x16EA0, 0x16EB9)},
}


def build(_data: Path, models: Path) -> None:
    every = "".join(map(chr, range(CODE_POINTS)))

    def ranges(members: str) -> I32Matrix:
        runs = regex.finditer(f"[{members}]+", every, regex.V1)
        return np.array([run.span() for run in runs], np.int32)

    accents = regex.compile(rf"[[\p{{Mn}}--{_set(_LATER_ACCENTS)}]{_set('1734 1171E')}]", regex.V1)
    undivided = regex.compile(_set(_LATER_COMPOSITES))
    unaccented = [
        one if undivided.match(one) else accents.sub("", unicodedata.normalize("NFD", one))
        for one in every
    ]
    lowered = [chr(_NEW_CAPITALS.get(ord(one), ord(one))).lower() for one in every]
    tables = CharacterSets(
        letters=ranges(rf"\p{{L}}--{_set(_LATER_LETTERS_AND_NUMBERS)}"),
        numbers=ranges(rf"\p{{N}}--{_set(_LATER_LETTERS_AND_NUMBERS)}"),
        spaces=ranges(r"\p{White_Space}"),
        punctuation=ranges(rf"[\p{{P}}--{_set(_LATER_PUNCTUATION)}]$+<=>^`|~{_set('166D 111C9')}"),
        chinese=ranges(_set(_CHINESE)),
        controls=ranges(rf"[\p{{Cc}}\p{{Cf}}\p{{Co}}\uFFFD]--[\t\n\r{_set(_LATER_CONTROLS)}]"),
        digits=ranges(rf"\p{{N}}--{_set(_LATER_DIGITS)}"),
        word_characters=ranges(rf"\w--{_set(_LATER_LETTERS_AND_NUMBERS)}"),
        extenders=ranges(
            rf"[\p{{GCB=Extend}}\p{{GCB=ZWJ}}\p{{GCB=SpacingMark}}]--{_set(_LATER_EXTENDERS)}"
        ),
        prependers=ranges(r"\p{GCB=Prepend}"),
        grapheme_controls=ranges(r"\p{GCB=Control}\r\n"),
        unaccented=_changes(unaccented),
        lowered=_changes(lowered),
    )
    save_model(models / FILE_NAME, KIND, VERSION, tables)


def _set(ranges: str) -> str:
    escaped = regex.sub(r"\w+", lambda point: rf"\U{point[0]:0>8}", ranges)
    return f"[{''.join(escaped.split())}]"


def _changes(results: list[str]) -> I32Matrix:
    rows = [[point, *map(ord, new)] for point, new in enumerate(results) if new != chr(point)]
    width = max(map(len, rows))
    return np.array([row + [-1] * (width - len(row)) for row in rows], np.int32)
