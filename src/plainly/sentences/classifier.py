"""Classifies one gap by logistic regression, and says whether the answer depends on language."""

import numpy as np

from plainly.engine.arrays import I8, I32
from plainly.engine.kernel import kernel
from plainly.engine.unicode import CASELESS, UNSPACED, fold_word
from plainly.engine.word_table import ABSENT, find_word
from plainly.sentences import gaps, model
from plainly.sentences.features import FEATURES, slot_of
from plainly.sentences.gaps import TokenView, bare_end, bare_start
from plainly.sentences.model import LAST, MARK, NEXT, SHAPE, TRAIL, USE
from plainly.sentences.walk import LAST_WORD
from plainly.tokens import conventions as lists
from plainly.tokens.conventions import COMMON, Conventions
from plainly.tokens.kinds import NUMBER

#: What a language makes of a dot after a word. No sentence ends at a BINDING one.
PLAIN, ABBREVIATING, LETTER, ORDINAL, ORDINAL_BEFORE_NOUN, BINDING = range(6)
_LOWEST_BIT = np.array([max((n & -n).bit_length() - 1, 0) for n in range(1 << BINDING)], np.uint8)


@kernel
def _use(member: int, traits: int, shape: int, next_shape: int, script: int) -> int:
    """`member` has the lists that hold the word before the dot, and `script` is its first class.

    Where no capital could show that a sentence starts, an abbreviation is taken to end none.
    """
    abbreviating = BINDING if script == CASELESS or script == UNSPACED else ABBREVIATING
    capital = gaps.CAPITAL <= shape <= gaps.ROMAN_NUMBER
    numbered = gaps.ROMAN_NUMBER <= next_shape <= gaps.SHORT_NUMBER
    numbered |= next_shape == gaps.OF_KIND + NUMBER
    if member & lists.BEFORE_NUMBER and numbered:
        return BINDING
    if member & (lists.ABBREVIATION | lists.TITLE * capital):
        return BINDING if member & lists.BINDING else abbreviating
    if gaps.ROMAN_NUMBER <= shape <= gaps.SHORT_NUMBER and traits & lists.ORDINAL_DOT:
        return ORDINAL_BEFORE_NOUN if traits & lists.CAPITAL_NOUNS else ORDINAL
    if shape == gaps.INITIAL or shape == gaps.SMALL_LETTER:
        return LETTER
    return abbreviating if shape == gaps.WITH_DOTS else PLAIN


@kernel
def classify(
    weights: I8, conventions: Conventions, column: int, view: TokenView, gap: I32
) -> tuple[bool, bool]:
    """Whether a sentence ends here, and whether another language would say otherwise."""
    own, uses = PLAIN, 0
    if gap[MARK] == model.DOT and gap[TRAIL] == 0:
        start, end = bare_start(view, gap[LAST_WORD]), bare_end(view, gap[LAST_WORD])
        length = fold_word(view.lower_shift, view.data, start, end, view.folded)
        word, shape = find_word(conventions.words, view.folded, 0, length), gap[LAST + SHAPE]
        script = view.classes[start]
        is_listed = word != ABSENT and conventions.lists[word, -1] != 0
        varies = column == COMMON and (is_listed or gaps.ROMAN_NUMBER <= shape <= gaps.SHORT_NUMBER)
        for other in range(column, len(conventions.traits) if varies else column + 1):
            member = conventions.lists[word, other] if word != ABSENT else 0
            use = _use(member, conventions.traits[other], shape, gap[NEXT + SHAPE], script)
            own = use if other == column else own
            uses |= 1 << use
    uses |= 1 << own
    ends = 0
    left = uses & ~(1 << BINDING)
    while left:
        gap[USE], score = _LOWEST_BIT[left], 0
        for feature in range(FEATURES):
            score += weights[slot_of(feature, gap)]
        ends |= (score > 0) << gap[USE]
        left &= left - 1
    gap[USE] = own
    return bool(ends >> own & 1), 0 != ends != uses
