"""What no score can overrule: which tokens and changes are off limits, and a change's casing."""

import numpy as np

from plainly.engine.arrays import U8, U8Matrix
from plainly.engine.kernel import kernel
from plainly.engine.text_buffer import TextBuffer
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
from plainly.normalization.contexts import attraction
from plainly.normalization.features import signed_byte
from plainly.normalization.hashed import STEPS
from plainly.normalization.model import Knowledge
from plainly.normalization.surroundings import MARGIN, SHORT_NAME, Window, is_noisy
from plainly.tokens.ascii import OPEN, byte_set
from plainly.tokens.kinds import HASHTAG, URL

_IN_CODE = byte_set(b"_&@#\\=+%^~|`<>")
_IN_COMPOUNDS = byte_set(b"-/*")
_AROUND_ITEMS = byte_set(b")]")
_OPERATORS = byte_set(b"=+<>*^")
_ELLIPSIS = 0x2026
_UNITS = np.zeros((256, 256), np.uint8)  # [first letter, second letter or 0]
for _unit in b"km kg cm mm mg ml dl kb mb gb tb hz kw lb oz ft mi bc m g l h s k x v w".split():
    _UNITS[_unit[0], int.from_bytes(_unit[1:])] = 1
_WELL_KNOWN = 5 * STEPS  # a count of about 150
_FAMILIAR = 6 * STEPS  # of about 400
_SELDOM = 20  # percent
_HYPHEN, _CLOSE, _COMMA, _EQUALS, _UNDERSCORE = b"-),=_"
_LONGEST_NAME = 40  # bytes
_SHORT = 3
_UNSUITED = -STEPS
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
def _is_in_a_program(data: U8, classes: U8, start: int, end: int) -> bool:
    """Whether a word is called, passed or assigned, or declares: `f(args)`, `msg = `, `def f(`."""
    if data[end] == OPEN:
        return bool(classes[end + 1] <= DIGIT or data[end + 1] == _CLOSE)
    if data[start - 1] == OPEN and start > 1 and classes[start - 2] <= DIGIT:
        return bool(data[end] == _CLOSE or data[end] == _COMMA)
    if classes[end] == SPACE and data[end + 1] == _EQUALS and classes[end + 2] == SPACE:
        return True
    follows_a_word = start > 1 and classes[start - 1] == SPACE and classes[start - 2] <= DIGIT
    if follows_a_word or classes[end] != SPACE:
        return False
    at = end + 1
    while at < end + _LONGEST_NAME and (classes[at] <= DIGIT or data[at] == _UNDERSCORE):
        at += 1
    if at > end + 1 and classes[at] == SPACE and data[at + 1] == _EQUALS:
        return bool(classes[at + 2] == SPACE)
    return at > end + 1 and data[at] == OPEN


@kernel
def is_bound(buffer: TextBuffer, start: int, end: int) -> bool:
    """Whether a token is a piece of something else: `x-ray`, `key=val`, `(b)`, a cut-off word."""
    data, classes = buffer.data, buffer.classes
    before, after = classes[start - 1], classes[end]
    if end - start == 1 and _is_in_a_formula(data, classes, start):
        return True
    if _is_in_a_program(data, classes, start, end):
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
    """Whether a token that follows a number is the symbol of a unit, or of an era."""
    second = data[start + 1] | 32 if end - start == 2 else 0
    return end - start <= 2 and bool(_UNITS[data[start] | 32, second])


@kernel
def is_spelled_out(words: U8Matrix, window: Window, at: int) -> bool:
    """Whether a letter is one of more in a row than texting has: s u m m e r."""
    run = longest = 0
    for place in range(at - MARGIN, at + MARGIN + 1):
        word = words[window.rows[place]]
        run = run + 1 if word[f.LENGTH] == 1 and word[f.CASING] != NO_CASE else 0
        longest = max(longest, run)
    return longest > MARGIN


@kernel
def leads_to_a_tag(kinds: U8, token: int, stop: int) -> bool:
    """Whether a hashtag or link is near ahead. It may stand for a word, but reads as an end."""
    found = False
    for later in range(token + 1, min(token + 3, stop)):
        found |= kinds[later] == HASHTAG or kinds[later] == URL
    return found


@kernel
def is_counting(
    knowledge: Knowledge, buffer: TextBuffer, end: int, window: Window, at: int
) -> bool:
    """Whether the digit that ends at `end` may well be a number: 4 hours, 2 go-karts."""
    classes, stop = buffer.classes, end + 1
    while classes[end] == SPACE and stop < end + _LONGEST_NAME and classes[stop] < DIGIT:
        stop += 1
    if stop > end + 1 and buffer.data[stop] == _HYPHEN and classes[stop + 1] <= DIGIT:
        return True
    contexts, word_traits = knowledge.contexts, knowledge.lexicon.traits
    before, after = window.from_right[at - 1], window.from_left[at + 1]
    if after < traits.FIRST_ENDING:
        return False
    seen, lift = attraction(contexts, word_traits, traits.A_NUMBER, after)
    if is_noisy(window):
        return lift > STEPS // 2
    # Where nothing else is amiss, it is enough that the word before often has a number after it.
    leads_to_number = attraction(contexts, word_traits, before, traits.A_NUMBER)[1] > 0
    return lift > -STEPS // 2 or (leads_to_number and seen > 0 and lift > -2 * STEPS)


@kernel
def belongs_to_next(knowledge: Knowledge, second: int, merged: int, after: int) -> bool:
    """Whether a word goes with the next one far better than a merge would: my self esteem."""
    apart = attraction(knowledge.contexts, knowledge.lexicon.traits, second, after)[1]
    together = attraction(knowledge.contexts, knowledge.lexicon.traits, merged, after)[1]
    return after >= traits.FIRST_WORD and apart > max(together + 2 * STEPS, 0)


@kernel
def _is_plain_shorthand(place: U8) -> bool:
    """Whether a texting form is familiar, and is hardly ever a name or a foreign word: `pls`."""
    is_never_itself = place[traits.LABEL_KEPT] == 1 and place[traits.FLAGS] & traits.DELIBERATE
    is_other = place[traits.CAPITALIZED] > _SELDOM or place[traits.FOREIGNNESS] > 3 * STEPS
    is_familiar = place[traits.IN_POSTS] > _FAMILIAR and place[f.LENGTH] > 2
    return bool(is_never_itself and is_familiar and not is_other)


@kernel
def _looks_like_a_name(place: U8) -> bool:
    """Whether a capitalized word is likelier a name, or part of one, than a texting form."""
    amid_capitals = place[f.LEFT_CASING] == TITLE_CASE and place[f.RIGHT_CASING] == TITLE_CASE
    if amid_capitals and place[f.CASING] == LONE_CAPITAL and place[f.POST_NOISIEST] == 0:
        return True  # Toys R Us
    if place[f.CASING] != TITLE_CASE or place[f.LONGEST_RUN] > 2:
        return False
    leads = place[f.RIGHT_CASING] == TITLE_CASE or place[f.RIGHT_CASING] == UPPER_CASE
    in_a_row, inside = leads or place[f.LEFT_CASING] == TITLE_CASE, not place[f.STARTS_SENTENCE]
    in_clean_post = place[f.POST_NOISIEST] == 0
    is_rare = place[traits.IN_POSTS] <= _WELL_KNOWN
    is_short_form = place[f.LENGTH] <= SHORT_NAME and (place[traits.FLAGS] & traits.DELIBERATE) != 0
    if in_clean_post and is_short_form and (leads or inside):
        return True  # Da Silva, one more Dem
    if place[traits.CAPITALIZED] > 50:
        return True  # it mostly is one
    is_unheard_of = place[traits.IN_POSTS] == 0 and place[traits.STANDING] == traits.NOT_STANDARD
    if in_clean_post and is_unheard_of and place[f.LENGTH] <= SHORT_NAME:
        return True  # so short a word is a slip away from many others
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
    place: U8, candidate: U8, usage: int, strict: bool, spelling_only: bool, capital_nouns: bool
) -> bool:
    """Whether a candidate may replace the token with the features `place`."""
    casing, source = place[f.CASING], candidate[f.SOURCE]
    if strict:
        in_dictionary = place[traits.STANDING] > traits.NAME and place[f.NOISINESS] < 90
        if in_dictionary or casing == NO_CASE or candidate[f.WORDS] > 1:
            return False
        if source == f.MERGED_WITH_NEXT:
            return False
    evidence = candidate[f.FIRST_EVIDENCE :]
    may_be_slip = evidence[traits.MISSPELLING] and place[traits.STANDING] == traits.COMMON
    is_style = place[traits.FLAGS] & traits.DELIBERATE and not may_be_slip
    if spelling_only and (is_style or place[f.DIGITS]):
        return False
    gains_a_mark = candidate[f.LIKENESS] == f.SAME_BASE and candidate[f.LENGTH_GAIN] > signed_byte(
        0
    )
    is_long_word = place[traits.STANDING] >= traits.UNCOMMON and place[f.LENGTH] > SHORT_NAME
    if (
        spelling_only
        and gains_a_mark
        and is_long_word
        and not candidate[traits.FLAGS] & traits.NEGATION
    ):
        return False  # only a parser could tell a plural from a possessive: the farmers plant seeds
    is_slip = (
        evidence[traits.MISSPELLING]
        and not evidence[traits.LABEL_SHARE] | evidence[traits.PAIR_SHARE]
    )
    if is_slip and not spelling_only and place[traits.STANDING] >= traits.UNCOMMON:
        return False  # one real word for another is for `correct` to find
    is_name = _looks_like_an_acronym(place) or (not capital_nouns and _looks_like_a_name(place))
    is_shorthand = _is_plain_shorthand(place) and usage > -STEPS // 2
    if is_name and not is_shorthand and candidate[f.DIACRITICS_GAIN] <= signed_byte(0):
        return False
    fits_worse = signed_byte(usage) < place[f.WRITTEN_FIT + f.USAGE] - STEPS
    # What the posts show of a word outside the dictionary is mostly its use for another.
    fits_worse &= place[traits.STANDING] >= traits.UNCOMMON or usage < -STEPS
    if fits_worse and place[traits.LABEL_KEPT] > 5 and place[f.POST_NOISIEST] == 0:
        return False  # in a clean post, a word that can mean itself does: an em dash
    stands_out = casing == LONE_CAPITAL and place[f.LEFT_CASING] == LOWER_CASE
    if stands_out and place[f.POST_NOISIEST] == 0 and usage < _UNSUITED:
        return False  # a U turn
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
