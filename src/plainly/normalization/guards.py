"""What no score can overrule: which tokens and changes are off limits, and a change's casing."""

import numpy as np

from plainly.engine.arrays import U8, U8Matrix
from plainly.engine.kernel import kernel
from plainly.engine.sheet import Sheet
from plainly.engine.unicode import APOSTROPHE, CURRENCY, DIGIT, SPACE, SYMBOL, UNSPACED, code_point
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
from plainly.tokens.ascii import byte_set

_IN_CODE = byte_set(b"_&@#\\=+%^~|`<>")
_IN_COMPOUNDS = byte_set(b"-/*")
_AROUND_ITEMS = byte_set(b")]")
_ELLIPSIS = 0x2026
_UNITS = np.zeros((256, 256), np.uint8)  # [first letter, second letter or 0]
for _unit in b"km kg cm mm mg ml dl kb mb gb tb hz kw lb oz ft mi m g l h s k x v w".split():
    _UNITS[_unit[0], int.from_bytes(_unit[1:])] = 1
_WELL_KNOWN = 5 * STEPS  # a count of about 150
_SHORT = 3
_LONGEST_ACRONYM = 5


@kernel
def is_bound(sheet: Sheet, start: int, end: int) -> bool:
    """Whether a token is a piece of something else: `x-ray`, `key=val`, `(b)`, a cut-off word."""
    data, classes = sheet.data, sheet.classes
    before, after = classes[start - 1], classes[end]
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
def _is_in_a_name(place: U8) -> bool:
    """Whether a capitalized word beside another is likelier part of a name than a texting form."""
    in_a_row = place[f.LEFT_CASING] == TITLE_CASE or place[f.RIGHT_CASING] == TITLE_CASE
    stands_out = place[f.CASING] == TITLE_CASE and not place[f.STARTS_SENTENCE]
    is_well_known = place[traits.IN_POSTS] > _WELL_KNOWN or place[f.LONGEST_RUN] > 2
    leads_a_name = place[f.CASING] == place[f.RIGHT_CASING] == TITLE_CASE
    in_clean_post = place[f.POST_NOISIEST] == 0 and place[f.POST_CAPITALS] < 100
    if (
        leads_a_name
        and in_clean_post
        and place[f.LENGTH] < 4
        and place[traits.FLAGS] & traits.DELIBERATE
    ):
        return True  # Da Silva, Den Haag
    return bool(in_a_row and stands_out and not is_well_known)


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
    if (
        not capital_nouns
        and _is_in_a_name(place)
        and candidate[f.DIACRITICS_GAIN] <= signed_byte(0)
    ):
        return False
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
