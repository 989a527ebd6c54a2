"""The context model: how often words follow each other, in pairs and in threes."""

from typing import NamedTuple

from plainly.engine.arrays import I8, I32, U8, U8Matrix
from plainly.engine.kernel import inline_kernel, kernel
from plainly.normalization.hashed import value_of
from plainly.normalization.lexicon import FIRST_ENDING, FIRST_WORD, ID_BITS, IN_CONTEXTS, UNKNOWN

#: Two ids make a pair's key, and three a triple's. These bits set the kinds of key apart.
TRIPLE, MERGE, ENDING = (kind << 3 * ID_BITS for kind in (1, 2, 3))
#: Under MERGE, 1 + the share of a pair's uses that the word list joins, or else this.
UNLABELLED = 255
LONGEST_ENDING = 3
_NEVER = -4  # the logarithm that stands in for a count of zero


class Contexts(NamedTuple):
    counts: I32  # hashed: 1 + the logarithm of a count
    total: int  # the logarithm of the number of tokens
    shapes: I32  # hashed: pairs that may be one word under MERGE, ids of endings under ENDING
    usage: I8  # hashed weights; a power of two long


@inline_kernel
def pair_count(contexts: Contexts, first: int, second: int) -> int:
    return value_of(contexts.counts, first << ID_BITS | second)


@inline_kernel
def triple_count(contexts: Contexts, first: int, second: int, third: int) -> int:
    return value_of(contexts.counts, TRIPLE | (first << ID_BITS | second) << ID_BITS | third)


@inline_kernel
def merge_label(contexts: Contexts, first: int, second: int) -> int:
    """0 unless the two words may be one."""
    return value_of(contexts.shapes, MERGE | first << ID_BITS | second)


@kernel
def ending_id(shapes: I32, word: U8, start: int, end: int) -> int:
    """The id that stands for the rare words that end like this spelled one."""
    found, letters = UNKNOWN, 0
    for size in range(min(LONGEST_ENDING, end - start - 2)):
        letters |= word[end - 1 - size] + 0 << 8 * size
        longer = value_of(shapes, ENDING | letters)
        # A hashed table can mistake a key, so the value may be no ending's id.
        if not FIRST_ENDING <= longer < FIRST_WORD:
            break
        found = longer
    return found


@kernel
def attraction(contexts: Contexts, traits: U8Matrix, first: int, second: int) -> tuple[int, int]:
    """A pair's count, and the logarithm of how far that exceeds what chance would give."""
    count = pair_count(contexts, first, second)
    by_chance = traits[first, IN_CONTEXTS] - contexts.total + traits[second, IN_CONTEXTS] - 1
    return count, (count if count else _NEVER) - max(by_chance, _NEVER)
