"""Asks the model about one gap, and finds out whether the answer depends on the language."""

from plainly.engine.arrays import I16, I32, U8, I32Matrix
from plainly.engine.kernel import kernel
from plainly.engine.words import ABSENT, find_word
from plainly.sentences import gaps, model
from plainly.sentences.model import LAST, MARK, NEXT, SHAPE, TRAIL, USE, feature
from plainly.tokens import conventions as lists
from plainly.tokens.conventions import COMMON, Conventions
from plainly.tokens.kinds import NUMBER

#: What a language makes of a dot after a word. No sentence ends at a BINDING one.
PLAIN, ABBREVIATING, LETTER, ORDINAL, ORDINAL_BEFORE_NOUN, BINDING = range(6)


@kernel
def _use(member: int, traits: int, shape: int, next_shape: int) -> int:
    """`member` has the lists that hold the word before the dot."""
    capital = gaps.CAPITAL <= shape <= gaps.ROMAN_NUMBER
    numbered = next_shape == gaps.SHORT_NUMBER or next_shape == gaps.OF_KIND + NUMBER
    if member & lists.BEFORE_NUMBER and numbered:
        return BINDING
    if member & (lists.ABBREVIATION | lists.TITLE * capital):
        return BINDING if member & lists.BINDING else ABBREVIATING
    if gaps.ROMAN_NUMBER <= shape <= gaps.SHORT_NUMBER and traits & lists.ORDINAL_DOT:
        return ORDINAL_BEFORE_NOUN if traits & lists.CAPITAL_NOUNS else ORDINAL
    if shape == gaps.INITIAL or shape == gaps.SMALL_LETTER:
        return LETTER
    return ABBREVIATING if shape == gaps.WITH_DOTS else PLAIN


@kernel
def weigh(
    templates: I32Matrix,
    weights: I16,
    conventions: Conventions,
    column: int,
    last_word: U8,
    length: int,
    gap: I32,
) -> tuple[bool, bool]:
    """Whether a sentence ends here, and whether another language would say otherwise."""
    own, uses = PLAIN, 0
    if gap[MARK] == model.DOT and gap[TRAIL] == 0:
        word, shape = find_word(conventions.words, last_word, 0, length), gap[LAST + SHAPE]
        varies = column == COMMON and (word != ABSENT or shape >= gaps.ROMAN_NUMBER)
        for other in range(column, len(conventions.traits) if varies else column + 1):
            member = conventions.lists[word, other] if word != ABSENT else 0
            use = _use(member, conventions.traits[other], shape, gap[NEXT + SHAPE])
            own = use if other == column else own
            uses |= 1 << use
    uses |= 1 << own
    ends = 0
    for use in range(BINDING):
        if uses >> use & 1:
            gap[USE], score = use, 0
            for template in range(len(templates)):
                score += weights[feature(templates, template, gap) & (len(weights) - 1)]
            ends |= (score > 0) << use
    gap[USE] = own
    return bool(ends >> own & 1), 0 != ends != uses
