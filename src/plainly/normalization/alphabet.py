"""A language's letters. Inside the normalizer a word is *encoded*: lower case, a byte a letter.

ASCII letters, digits and a few signs stand for themselves, the language's other letters take the
free bytes below 127, and any further character keeps its UTF-8. A run of a letter is cut to three.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from plainly.engine.arrays import I32, U8, U8Matrix
from plainly.engine.kernel import inline_kernel, kernel
from plainly.engine.texts import Texts, from_strings
from plainly.engine.unicode import code_point, copy_bytes, put_code_point, width

#: The most bytes in an encoded word. Buffers have `ROW` bytes, which leaves room for hashing.
LONGEST, ROW = 31, 48
LETTERS = 128
#: Stands before and after a word, in edit costs, rules and the character model.
EDGE = 127
#: No letter of an alphabet lies past this code point.
LAST_POINT = 0x2019
LOWER_CASE, TITLE_CASE, UPPER_CASE, LONE_CAPITAL, MIXED_CASE, NO_CASE = range(6)
BLANK, APOSTROPHE, HYPHEN, ZERO = b" '-0"
VOWEL = 1  # in `Alphabet.sounds`


class Alphabet(NamedTuple):
    codes: U8  # [code point]: the byte of the letter, in either case; 0 if it has none
    is_capital: U8  # [code point]
    points: I32  # [byte below 128]: the code point
    capitals: I32  # the same, in upper case
    bases: U8  # [byte]: the letter without diacritics; 0 for marks that writers leave out
    sounds: U8Matrix  # [letter, next letter]: a rough sound; 0 if it hardly counts
    adjacent: U8Matrix  # [letter, letter]: whether their keys touch
    syllables: U8Matrix  # [digit]: how it is read inside a word, ended by 0
    lookalikes: U8  # [digit]: the letter that it is written for, or 0
    repeat_mark: int  # the byte that doubles the word before it, as 2 does in Indonesian
    capital_pronoun: int  # the letter that is a capital when it is a word, as I in English


@inline_kernel
def is_digit(byte: int) -> bool:
    return ZERO <= byte <= ZERO + 9


@kernel
def encode(alphabet: Alphabet, data: U8, start: int, end: int, out: U8) -> tuple[int, int, int]:
    """Encode a word into `out`. Return its length (0 if it has none), casing and longest run."""
    length = letters = capitals = run = longest = last = 0
    first_is_capital = False
    while start < end:
        point = code_point(data, start)
        start += width(data[start])
        code = alphabet.codes[point] + 0 if point <= LAST_POINT else 0
        if length >= LONGEST or (code == 0 and point < LETTERS):
            return 0, NO_CASE, 0
        run = run + 1 if code == last and code != 0 and not is_digit(code) else 1
        last, longest = code, max(longest, run)
        if code == 0:
            length = put_code_point(out, length, point)
        elif run <= 3:
            out[length] = code
            length += 1
        # A stretched capital, as in HHHHello, counts once.
        if alphabet.points[code] != alphabet.capitals[code] and (run <= 2 or letters > 2):
            first_is_capital |= letters == 0 and alphabet.is_capital[point] > 0
            letters += 1
            capitals += alphabet.is_capital[point]
        elif run == 3 and letters == capitals == 2 and end - start > 1:
            letters = capitals = 1
    casing = MIXED_CASE
    if capitals == 0:
        casing = LOWER_CASE if letters or (length and not is_digit(last)) else NO_CASE
    elif capitals == letters:
        casing = UPPER_CASE if letters > 1 else LONE_CAPITAL
    elif capitals == 1 and first_is_capital:
        casing = TITLE_CASE
    return (length if length <= LONGEST else 0), casing, longest


@kernel
def decode(
    alphabet: Alphabet, word: U8, length: int, casing: int, kept: I32, out: U8, at: int
) -> int:
    """Write an encoded word as UTF-8 in the given casing, and return where it ends.

    `kept` has for each letter the code point to write it with, or 0.
    """
    for index in range(length):
        byte = word[index]
        if byte >= LETTERS:
            out[at] = byte
            at += 1
            continue
        alone = (index == 0 or word[index - 1] == BLANK) and (
            index + 1 == length or word[index + 1] == BLANK or word[index + 1] == APOSTROPHE
        )
        capital = casing == UPPER_CASE or (index == 0 and casing == TITLE_CASE)
        capital |= alone and byte == alphabet.capital_pronoun
        point = alphabet.capitals[byte] if capital else alphabet.points[byte]
        at = put_code_point(out, at, kept[index] if kept[index] else point)
    return at


@kernel
def base_form(bases: U8, word: U8, start: int, end: int, squeeze: bool, out: U8) -> int:
    """Write a word without diacritics, marks and, if `squeeze`, repeated letters."""
    length = 0
    for at in range(start, end):
        base = bases[word[at]]
        if base != 0 and not (squeeze and length > 0 and out[length - 1] == base):
            out[length] = base
            length += 1
    return length


def encode_all(alphabet: Alphabet, words: Sequence[str]) -> list[str]:
    """Each word as the normalizer holds it; empty if it cannot."""
    texts = from_strings(words)
    out = Texts(np.empty(len(texts.data), np.uint8), np.empty(texts.size + 1, np.int64))
    _encode_all(alphabet, texts, np.empty(ROW, np.uint8), out)
    return out.to_list()


@kernel
def _encode_all(alphabet: Alphabet, texts: Texts, word: U8, out: Texts) -> None:
    at = out.offsets[0] = 0
    for text in range(len(texts.offsets) - 1):
        size = encode(alphabet, texts.data, texts.offsets[text], texts.offsets[text + 1], word)[0]
        at = out.offsets[text + 1] = copy_bytes(word, 0, size, out.data, at)


def decode_all(alphabet: Alphabet, words: Sequence[str]) -> list[str]:
    """Encoded words in lower case."""
    points = alphabet.points.tolist()
    return [word.translate(points) for word in words]


def has_case(alphabet: Alphabet) -> bool:
    """Whether its own script has capitals. Every alphabet also holds the Latin letters."""
    is_uncased = (alphabet.points >= LETTERS) & (alphabet.points == alphabet.capitals)
    return bool(is_uncased.sum() < 20)


def is_sound(alphabet: Alphabet) -> bool:
    """Whether kernels can use a stored alphabet without leaving its arrays."""
    points = np.concatenate((alphabet.points, alphabet.capitals))
    letters = (alphabet.codes, alphabet.bases[:LETTERS], alphabet.syllables, alphabet.lookalikes)
    return bool(
        len(alphabet.codes) == len(alphabet.is_capital) == LAST_POINT + 1
        and len(alphabet.points) == len(alphabet.capitals) == LETTERS
        and 0 <= points.min() <= points.max() <= LAST_POINT
        and len(alphabet.bases) == 256
        and alphabet.sounds.shape == alphabet.adjacent.shape == (LETTERS, LETTERS)
        and alphabet.syllables.shape == (10, 8)
        and not alphabet.syllables[:, -1].any()
        and len(alphabet.lookalikes) == 10
        and all(table.max() < LETTERS for table in letters)
    )
