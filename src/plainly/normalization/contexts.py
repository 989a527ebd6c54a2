"""The context model: how often words follow each other, in pairs and in threes."""

from typing import NamedTuple

from plainly.engine.arrays import I32, U8Matrix
from plainly.engine.kernel import inline_kernel, kernel
from plainly.normalization.hashed import value_of
from plainly.normalization.lexicon import ID_BITS, IN_CONTEXTS

#: Two ids make a pair's key, and three a triple's. These bits set the kinds of key apart.
TRIPLE, MERGE = 1 << 3 * ID_BITS, 2 << 3 * ID_BITS
_NEVER = -4  # the logarithm that stands in for a count of zero


class Contexts(NamedTuple):
    counts: I32  # hashed: 1 + the logarithm of a count; under MERGE, pairs that may be one word
    total: int  # the logarithm of the number of tokens


@inline_kernel
def pair_count(contexts: Contexts, first: int, second: int) -> int:
    return value_of(contexts.counts, first << ID_BITS | second)


@inline_kernel
def triple_count(contexts: Contexts, first: int, second: int, third: int) -> int:
    return value_of(contexts.counts, TRIPLE | (first << ID_BITS | second) << ID_BITS | third)


@inline_kernel
def may_merge(contexts: Contexts, first: int, second: int) -> bool:
    return value_of(contexts.counts, MERGE | first << ID_BITS | second) > 0


@kernel
def attraction(contexts: Contexts, traits: U8Matrix, first: int, second: int) -> tuple[int, int]:
    """A pair's count, and the logarithm of how far that exceeds what chance would give."""
    count = pair_count(contexts, first, second)
    by_chance = traits[first, IN_CONTEXTS] - contexts.total + traits[second, IN_CONTEXTS] - 1
    return count, (count if count else _NEVER) - max(by_chance, _NEVER)
