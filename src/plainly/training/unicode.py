"""Builds the character tables from the Unicode properties in the `regex` library."""

from pathlib import Path

import numpy as np
import regex

from plainly.engine import unicode as classes
from plainly.engine.arrays import U8
from plainly.engine.model_file import save_model
from plainly.engine.unicode import CASED_POINTS, CODE_POINTS, KIND, VERSION, Unicode

_UNSPACED = "Hani Hira Kana Bopo Thai Laoo Khmr Mymr"
_SCRIPTS = (
    "Zyyy Latn Cyrl Grek Armn Geor Hebr Arab Thaa Nkoo Syrc Deva Beng Guru Gujr Orya Taml Telu "
    f"Knda Mlym Sinh Tibt Ethi Cher Cans Tfng Hang Mong Olck Mtei {_UNSPACED}"
)
_UNSPACED_SET = "".join(rf"\p{{sc={script}}}" for script in _UNSPACED.split())

# A later rule overrides an earlier one; what no rule names is a symbol.
_CLASS_RULES = (
    (classes.PUNCTUATION, r"[\p{P}--[#%&@\\§¶‰]]"),
    (classes.CURRENCY, r"\p{Sc}"),
    (
        classes.CASELESS,
        r"[\p{L}\p{Nl}²³\N{HEBREW PUNCTUATION GERESH}\N{HEBREW PUNCTUATION GERSHAYIM}]",
    ),
    (classes.LOWER, r"\p{Ll}"),
    (classes.UPPER, r"[\p{Lu}\p{Lt}]"),
    (classes.UNSPACED, rf"[[[\p{{L}}\p{{Nl}}]&&[{_UNSPACED_SET}]]ーｰﾞﾟ〆]"),
    (classes.MARK, r"\p{M}"),
    (classes.DIGIT, r"\p{Nd}"),
    (classes.JOINER, r"[\p{Cf}--\N{ZERO WIDTH SPACE}]"),
    (classes.APOSTROPHE, r"['’‘`´]"),
    (classes.HYPHEN, r"[\-\N{HYPHEN}\N{NON-BREAKING HYPHEN}]"),
    (classes.EMOJI, r"[\p{Extended_Pictographic}--[©®™]]"),
    (classes.FLAG_LETTER, r"\p{Regional_Indicator}"),
    (classes.EMOJI_MODIFIER, r"[\p{Emoji_Modifier}\uFE0E\uFE0F\u20E3\U000E0020-\U000E007F]"),
    (classes.SPACE, r"[\p{White_Space}\x1c-\x1f]"),  # the set of str.isspace
)


def build(_data: Path, models: Path) -> None:
    characters = "".join(map(chr, range(CODE_POINTS)))
    scripts = _SCRIPTS.split()
    script_rules = [(index, rf"\p{{sc={script}}}") for index, script in enumerate(scripts)]
    lower = [ord(character.lower()[0]) for character in characters[:CASED_POINTS]]
    tables = Unicode(
        _paint(characters, classes.SYMBOL, list(_CLASS_RULES)),
        _paint(characters, 0, script_rules),
        (np.array(lower) - np.arange(CASED_POINTS)).astype(np.int32),
    )
    save_model(models / "unicode.plainly", KIND, VERSION, tables, {"scripts": scripts})


def _paint(characters: str, default: int, rules: list[tuple[int, str]]) -> U8:
    table = np.full(len(characters), default, np.uint8)
    for value, pattern in rules:
        for run in regex.finditer(f"{pattern}+", characters, regex.V1):
            table[run.start() : run.end()] = value
    return table
