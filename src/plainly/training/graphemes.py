"""Builds the table for cutting by character from the Unicode properties in `regex`."""

from pathlib import Path

import numpy as np
import regex

from plainly.engine.model_file import save_model
from plainly.engine.unicode import CODE_POINTS
from plainly.segmentation import characters as roles

# A later rule overrides an earlier one.
_RULES = (
    (roles.PICTURE, r"\p{Extended_Pictographic}"),
    (roles.CONSONANT, r"\p{InCB=Consonant}"),
    (roles.FLAG_LETTER, r"\p{GCB=Regional_Indicator}"),
    (roles.PREPEND, r"\p{GCB=Prepend}"),
    (roles.LEADING_JAMO, r"\p{GCB=L}"),
    (roles.VOWEL_JAMO, r"\p{GCB=V}"),
    (roles.OPEN_SYLLABLE, r"\p{GCB=LV}"),
    (roles.CLOSED_SYLLABLE, r"\p{GCB=LVT}"),
    (roles.TRAILING_JAMO, r"\p{GCB=T}"),
    (roles.CONTROL, r"\p{GCB=Control}"),
    (roles.SPACE, r"[\p{White_Space}\x1c-\x1f]"),
    (roles.SPACING_MARK, r"\p{GCB=SpacingMark}"),
    (roles.NON_JOINER, r"\p{GCB=Extend}"),
    (roles.EXTEND, r"\p{InCB=Extend}"),
    (roles.LINKER, r"[\p{InCB=Linker}&&\p{GCB=Extend}]"),
    (roles.JOINER, r"\p{GCB=ZWJ}"),
)


def build(_data: Path, models: Path) -> None:
    characters = "".join(map(chr, range(CODE_POINTS)))
    table = np.full(CODE_POINTS, roles.OTHER, np.uint8)
    for role, pattern in _RULES:
        for run in regex.finditer(f"{pattern}+", characters, regex.V1):
            table[run.start() : run.end()] = role
    save_model(models / "graphemes.plainly", roles.KIND, roles.VERSION, roles.Graphemes(table))
