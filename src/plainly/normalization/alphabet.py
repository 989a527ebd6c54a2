"""A language's letters. Inside the normalizer a word is *spelled*: lower case, a byte a letter.

ASCII stands for itself, the language's other letters take the bytes 1 to 31, and any further
character keeps its UTF-8. A run of one letter is cut to three.
"""

from typing import NamedTuple

from plainly.engine.arrays import I32, U8, U8Matrix
from plainly.engine.kernel import kernel
from plainly.engine.unicode import code_point, lower_case, put_code_point, width

#: The most bytes in a spelled word. Buffers have `ROW` bytes, which leaves room for hashing.
LONGEST, ROW = 31, 48
#: Letters are numbered below this for the tables of costs and sounds.
LETTERS = 64
EDGE, FOREIGN = 0, 1  # the numbers of a word's edge, and of a character outside the alphabet
LOWER_CASE, TITLE_CASE, UPPER_CASE, LONE_CAPITAL, MIXED_CASE, NO_CASE = range(6)
BLANK, APOSTROPHE = b" '"
_CAPITAL_I = ord("I")


class Alphabet(NamedTuple):
    points: I32  # [byte below 128]: the code point
    capitals: I32  # the same, in upper case
    numbers: U8  # [byte]: its letter's number
    bases: U8  # [byte]: the letter without diacritics; 0 for marks that writers leave out
    sounds: U8Matrix  # [letter, next letter]: a rough sound; 0 if it hardly counts
    syllables: U8Matrix  # [digit]: how it is read inside a word, ended by 0
    small_of_capital_i: int  # dotless in Turkish
    repeat_mark: int  # the byte that doubles the word before it, as 2 does in Indonesian
    capital_pronoun: int  # the letter that is a capital when it is a word, as I in English
    capital_nouns: bool  # whether a capital says little about being a name
    few_forms: bool  # whether the lexicon holds nearly every form that is worth restoring


@kernel
def spell(alphabet: Alphabet, lower_shift: I32, data: U8, start: int, end: int, out: U8) -> int:
    """Spell a word into `out`, and return its length; 0 if it cannot be spelled."""
    length = 0
    while start < end:
        point = code_point(data, start)
        start += width(data[start])
        if point < BLANK:
            return 0
        if point == _CAPITAL_I:
            point = alphabet.small_of_capital_i
        point = APOSTROPHE if point == 0x2019 else lower_case(lower_shift, point)
        if point >= 0x80:
            for byte in range(1, BLANK):
                if alphabet.points[byte] == point:
                    point = byte
        if length >= 3 and out[length - 1] == out[length - 2] == out[length - 3] == point:
            continue
        length = put_code_point(out, length, point)
        if length > LONGEST:
            return 0
    return length


@kernel
def write_word(alphabet: Alphabet, word: U8, length: int, casing: int, out: U8, at: int) -> int:
    """Write a spelled word as UTF-8 in the given casing, and return where it ends."""
    for index in range(length):
        byte = word[index]
        if byte >= 0x80:
            out[at] = byte
            at += 1
            continue
        alone = (index == 0 or word[index - 1] == BLANK) and (
            index + 1 == length or word[index + 1] == BLANK or word[index + 1] == APOSTROPHE
        )
        capital = casing == UPPER_CASE or (index == 0 and casing == TITLE_CASE)
        if capital or (alone and byte == alphabet.capital_pronoun):
            at = put_code_point(out, at, alphabet.capitals[byte])
        else:
            at = put_code_point(out, at, alphabet.points[byte])
    return at


def unspell(alphabet: Alphabet, spelled: str) -> str:
    return spelled.translate(alphabet.points[:BLANK].tolist())
