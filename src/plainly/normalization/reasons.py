"""An edit's reason: the operators that turned the standard word into the written one."""

from functools import cache

OPERATORS = (
    "",
    "real word",
    "informal",
    "abbreviation",
    "joined",
    "split",
    "apostrophe",
    "diacritics",
    "tail cut",
    "syllable",
    "sound",
    "vowels dropped",
    "double letter dropped",
    "letter doubled",
    "substitution",
    "swap",
    "deletion",
    "insertion",
    "repetition",
)
REAL_WORD, INFORMAL, ABBREVIATION, JOINED, SPLIT, APOSTROPHE, DIACRITICS, TAIL_CUT = (
    1 << bit for bit in range(1, 9)
)
SYLLABLE, SOUND, VOWELS_DROPPED, DOUBLE_DROPPED, DOUBLED = (1 << bit for bit in range(9, 14))
SUBSTITUTION, SWAP, DELETION, INSERTION, REPETITION = (1 << bit for bit in range(14, 19))


@cache
def describe(operators: int) -> str:
    return " + ".join(name for bit, name in enumerate(OPERATORS) if operators >> bit & 1)
