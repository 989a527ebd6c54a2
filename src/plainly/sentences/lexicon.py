"""Where words tend to stand in a sentence: a hash table with a word's traits in its slot."""

from plainly.engine.arrays import I32, U8
from plainly.engine.fingerprints import probe
from plainly.engine.kernel import inline_kernel
from plainly.engine.machine import load_eight, mix
from plainly.engine.unicode import code_point, lower_case, width

#: A slot holds the traits in its lowest bits, under a check. A free one is 0.
TRAIT_BITS, CHECK_SHIFT = 3, 12
_HIGH_BITS = ~0x7F7F7F7F7F7F7F7F
_CASE_BITS = 0x2020202020202020


@inline_kernel
def find_slot(slots: I32, lower_shift: I32, data: U8, start: int, end: int) -> tuple[int, int]:
    """The slot that holds a word, or the free one that would; and its check.

    The case of the first letter and of ASCII letters does not matter.
    """
    code = mix(end - start << 32, lower_case(lower_shift, code_point(data, start)))
    for at in range(start + width(data[start]), end, 8):
        block = load_eight(data, at)
        block |= (~block & _HIGH_BITS) >> 2 & _CASE_BITS
        code = mix(code, block << 8 * max(at + 8 - end, 0))
    check = code >> 32 & 0x7FFFF | 1
    return probe(slots, code & len(slots) - 1, check, CHECK_SHIFT), check
