"""A word's phonemes, guessed from its spelling in the manner of Metaphone."""

import re

_DIGITS = str.maketrans({"0": "o", "1": "wun", "2": "to", "3": "e", "4": "for", "8": "ate"})
# At each place the first rule that matches is used. Other letters stand for themselves.
_RULES = {
    "^[gkp]n": "n",
    "^ps|^x|sc(?=[eiy])|c(?=[eiy])|z": "s",
    "^wr": "r",
    "^wh": "w",
    "^[aeiou]+": "A",
    "mb$": "m",
    "sch": "sk",
    "t?ch|sh|[st]i(?=[ao])|ci(?=a)": "S",
    "th": "T",
    "(?<=la)ugh|(?<=[nrt]o)ugh$|ph|v": "f",
    "^gh": "g",
    "gh|g(?=ns?$)": "",
    "dg(?=[eiy])|(?<=.)g(?=e[sd]?$|y|ic)": "j",
    "ck|c|q": "k",
    "x": "ks",
    "^[why](?=[aeiouy])": None,  # sounded as written
    "[aeiouwhy'-]": "",
}
_PATTERN = re.compile("|".join(f"({spelling})" for spelling in _RULES))
_SOUNDS = list(_RULES.values())


def phonemes(word: str) -> str:
    """A character for each consonant, and `A` for a vowel at the start."""
    letters = re.sub(r"([^c])\1+", r"\1", word.translate(_DIGITS))
    return re.sub(r"(.)\1+", r"\1", _PATTERN.sub(_sound, letters)) or word[:1]


def _sound(found: re.Match[str]) -> str:
    sound = _SOUNDS[(found.lastindex or 0) - 1]
    return found[0] if sound is None else sound
