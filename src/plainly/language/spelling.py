"""A word as the models see it: folded letters between two boundary marks, and their hashes.

Training and prediction both take their features from here.
"""

from typing import NamedTuple

from plainly.engine.arrays import I32, I64, U8
from plainly.engine.kernel import inline_kernel, kernel
from plainly.engine.machine import mix
from plainly.engine.unicode import code_point, width

BOUNDARY = 0x20
#: Room for a word's letters and both marks. A longer run is read as several words.
MAX_LETTERS = 256
MAX_ORDER = 8
ALPHABET_POINTS = 0x20000

# An item of `FoldingTable.letters` is a code point, these flags, and a script in the top byte.
POINT_BITS = 21
POINT = (1 << POINT_BITS) - 1
DOUBLED = 1 << 21  # ß is ss, as it is in upper case
COMBINES = 1 << 22
SCRIPT_SHIFT = 24

_IDEOGRAPH = 0x4E00  # every letter past the alphabet is an ideograph
# A word's hash is a polynomial modulo 2 ** 64, so that a letter can be taken off again.
_SHIFT = 0x2545F4914F6CDD1D
_UNSHIFT = pow(_SHIFT, -1, 1 << 64)


class FoldingTable(NamedTuple):
    letters: I32  # by code point; 0 for a character that is left out
    compositions: I64  # a letter, a mark and what they make, packed and in rising order


@kernel
def _composed(compositions: I64, letter: int, mark: int) -> int:
    """The one character that `letter` and `mark` make, or 0."""
    pair = letter << POINT_BITS | mark
    low, high = 0, len(compositions)
    while low < high:
        middle = (low + high) // 2
        if compositions[middle] >> POINT_BITS == pair:
            return int(compositions[middle]) & POINT
        if compositions[middle] >> POINT_BITS < pair:
            low = middle + 1
        else:
            high = middle
    return 0


@inline_kernel
def spell(
    alphabet: FoldingTable, data: U8, at: int, end: int, letters: I32
) -> tuple[int, int, int, int]:
    """Write the word at `at`. Return its length with the marks, script, hash, and where it ended.

    Case, compatibility forms and composition are folded, and a letter written three times or more
    counts once.
    """
    letters[0] = last = BOUNDARY
    length, script, lead, run, code = 1, 0, 0, 0, 0
    while at < end and length < MAX_LETTERS - 2:
        point = code_point(data, at)
        at += width(data[at])
        if point < ALPHABET_POINTS:
            item = alphabet.letters[point] + 0
        else:
            item = alphabet.letters[_IDEOGRAPH] & ~POINT | point
        point = item & POINT
        if item >> SCRIPT_SHIFT:  # a running majority vote, for words that mix scripts
            script = script if lead else item >> SCRIPT_SHIFT
            lead += 1 if item >> SCRIPT_SHIFT == script else -1
        whole = _composed(alphabet.compositions, last, point) if item & COMBINES else 0
        if whole and run < 3:
            length, code = length - 1, (code - last) * _UNSHIFT
        point = whole or point
        for _ in range(2 if item & DOUBLED else point != 0):
            run = run + 1 if point == last and not whole else 1
            if run < 3:
                letters[length] = last = point
                length, code = length + 1, code * _SHIFT + point
            elif run == 3:
                length, code = length - 1, (code - last) * _UNSHIFT
    letters[length] = BOUNDARY
    return length + 1, script, mix(code, length), at


@inline_kernel
def hash_grams(letters: I32, length: int, script: int, longest: int, codes: I64) -> None:
    """Item `at * longest + n - 1` becomes the hash of the `n` letters that end at `at`."""
    for at in range(length):
        code = script << POINT_BITS
        for back in range(min(longest, at + 1)):
            code = mix(code, letters[at - back])
            codes[at * longest + back] = code
