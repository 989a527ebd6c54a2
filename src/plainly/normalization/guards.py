"""What no score can overrule: which tokens and changes are off limits, and a change's casing."""

import numpy as np

from plainly.engine.arrays import U8, U8Matrix
from plainly.engine.kernel import kernel
from plainly.engine.sheet import Sheet
from plainly.engine.unicode import (
    APOSTROPHE,
    CURRENCY,
    DIGIT,
    END,
    SPACE,
    SYMBOL,
    UNSPACED,
    code_point,
)
from plainly.normalization import features as f
from plainly.normalization import lexicon as traits
from plainly.normalization.alphabet import (
    LONE_CAPITAL,
    LOWER_CASE,
    MIXED_CASE,
    NO_CASE,
    TITLE_CASE,
    UPPER_CASE,
)
from plainly.normalization.contexts import Contexts, attraction
from plainly.normalization.features import signed_byte
from plainly.normalization.hashed import STEPS
from plainly.tokens.ascii import OPEN, byte_set

_IN_CODE = byte_set(b"_&@#\\=+%^~|`<>")
_IN_COMPOUNDS = byte_set(b"-/*")
_AROUND_ITEMS = byte_set(b")]")
_OPERATORS = byte_set(b"=+<>*^")
_ELLIPSIS = 0x2026
_UNITS = np.zeros((256, 256), np.uint8)  # [first letter, second letter or 0]
for _unit in b"km kg cm mm mg ml dl kb mb gb tb hz kw lb oz ft mi m g l h s k x v w".split():
    _UNITS[_unit[0], int.from_bytes(_unit[1:])] = 1
_WELL_KNOWN = 5 * STEPS  # a count of about 150
_SHORT = 3
_LONGEST_ACRONYM = 5


@kernel
def _is_in_a_formula(data: U8, classes: U8, at: int) -> bool:
    """Whether a lone letter or digit stands beside an operator, or in a call: `u + r`, `f(u)`."""
    if classes[at + 1] == SPACE and _OPERATORS[data[at + 2]] and classes[at + 3] == SPACE:
        return True
    if at < 3 or classes[at - 1] == END:
        return False
    if classes[at - 1] == SPACE:
        return bool(_OPERATORS[data[at - 2]] and classes[at - 3] == SPACE)
    return bool(data[at - 1] == OPEN and classes[at - 2] <= DIGIT)


@kernel
def is_bound(sheet: Sheet, start: int, end: int) -> bool:
    """Whether a token is a piece of something else: `x-ray`, `key=val`, `(b)`, a cut-off word."""
    data, classes = sheet.data, sheet.classes
    before, after = classes[start - 1], classes[end]
    if end - start == 1 and _is_in_a_formula(data, classes, start):
        return True
    if before >= SPACE and after >= SPACE:
        return False
    if min(before, after) <= UNSPACED or SYMBOL <= before <= CURRENCY or _IN_CODE[data[start - 1]]:
        return True
    if after < SPACE and code_point(data, end) == _ELLIPSIS:
        return True
    goes_on = classes[end + 1] <= DIGIT
    if _IN_CODE[data[end]] and (goes_on or classes[start] == DIGIT):
        return True
    if end - start == 1 and (_AROUND_ITEMS[data[end]] or before == APOSTROPHE):
        return True
    joined = _IN_COMPOUNDS[data[start - 1]] or _IN_COMPOUNDS[data[end]]
    return bool(joined and end - start <= _SHORT)


@kernel
def is_unit(data: U8, start: int, end: int) -> bool:
    """Whether a token that follows a number is the symbol of a unit."""
    second = data[start + 1] | 32 if end - start == 2 else 0
    return end - start <= 2 and bool(_UNITS[data[start] | 32, second])


@kernel
def can_be_counted(contexts: Contexts, word_traits: U8Matrix, word: int, is_noisy: bool) -> bool:
    """Whether a word may well follow a number, so that a digit before it is one: 4 hours."""
    lift = attraction(contexts, word_traits, traits.A_NUMBER, word)[1]
    return word >= traits.FIRST_WORD and lift > (STEPS // 2 if is_noisy else -STEPS // 2)


@kernel
def _looks_like_a_name(place: U8) -> bool:
    """Whether a capitalized word is likelier a name, or part of one, than a texting form."""
    if place[f.CASING] != TITLE_CASE or place[f.LONGEST_RUN] > 2:
        return False
    leads = place[f.RIGHT_CASING] == TITLE_CASE or place[f.RIGHT_CASING] == UPPER_CASE
    in_a_row, inside = leads or place[f.LEFT_CASING] == TITLE_CASE, not place[f.STARTS_SENTENCE]
    in_clean_post = place[f.POST_NOISIEST] == 0
    is_rare = place[traits.IN_POSTS] <= _WELL_KNOWN
    is_short_form = place[f.LENGTH] <= 4 and (place[traits.FLAGS] & traits.DELIBERATE) != 0
    if in_clean_post and is_short_form and (leads or inside):
        return True  # Da Silva, one more Dem
    return bool(in_a_row and inside and ((in_clean_post and leads) or is_rare))


@kernel
def _looks_like_an_acronym(place: U8) -> bool:
    if place[f.DIGITS] or place[f.POST_SHOUTING] > 50:
        return False
    longest = _SHORT + (place[traits.CAPITALIZED] > 50)
    has_capitals = place[f.CASING] == UPPER_CASE or place[f.CASING] == MIXED_CASE
    return bool(has_capitals and place[f.LENGTH] <= longest and place[f.LONGEST_RUN] < 3)


@kernel
def is_allowed(
    place: U8, candidate: U8, strict: bool, spelling_only: bool, capital_nouns: bool
) -> bool:
    """Whether a candidate may replace the token with the features `place`."""
    casing, source = place[f.CASING], candidate[f.SOURCE]
    if strict:
        in_dictionary = place[traits.STANDING] > traits.NAME and place[f.NOISINESS] < 90
        if in_dictionary or casing == NO_CASE or candidate[f.WORDS] > 1:
            return False
        if source == f.MERGED_WITH_NEXT:
            return False
    if spelling_only and (place[traits.FLAGS] & traits.DELIBERATE or place[f.DIGITS]):
        return False
    evidence = candidate[f.FIRST_EVIDENCE :]
    is_slip = (
        evidence[traits.MISSPELLING]
        and not evidence[traits.LABEL_SHARE] | evidence[traits.PAIR_SHARE]
    )
    if is_slip and not spelling_only and place[traits.STANDING] >= traits.UNCOMMON:
        return False  # one real word for another is for `correct` to find
    is_name = _looks_like_an_acronym(place) or (not capital_nouns and _looks_like_a_name(place))
    if is_name and candidate[f.DIACRITICS_GAIN] <= signed_byte(0):
        return False
    negates = candidate[traits.FLAGS] & ~place[traits.FLAGS] & traits.NEGATION
    if negates and place[f.LENGTH] <= 2 and place[f.POST_NOISIEST] == 0:
        return False  # two letters in a clean post are too little to make a negation of
    is_vouched = source == f.LISTED and (evidence[traits.LABEL_SHARE] or not evidence[traits.MINED])
    if casing == LOWER_CASE or is_vouched or candidate[f.LIKENESS] == f.SAME_BASE:
        return True
    if casing == UPPER_CASE:
        return bool(place[f.LENGTH] > _LONGEST_ACRONYM or place[f.POST_SHOUTING] > 50)
    return casing != MIXED_CASE or bool(place[f.DIGITS])


@kernel
def casing_for(place: U8) -> int:
    """A replacement takes its token's casing; a lone capital or digit follows its sentence."""
    casing = int(place[f.CASING])
    if casing == LONE_CAPITAL or casing == NO_CASE:
        left, right = place[f.LEFT_CASING], place[f.RIGHT_CASING]
        loud_neighbour = left == UPPER_CASE or right == UPPER_CASE
        quiet_neighbour = left <= TITLE_CASE or right <= TITLE_CASE
        if (loud_neighbour and not quiet_neighbour) or place[f.POST_SHOUTING] > 60:
            return UPPER_CASE
        return TITLE_CASE if casing == LONE_CAPITAL and place[f.STARTS_SENTENCE] else LOWER_CASE
    if casing == MIXED_CASE:
        return TITLE_CASE if place[f.STARTS_SENTENCE] and not place[f.DIGITS] else LOWER_CASE
    return casing
