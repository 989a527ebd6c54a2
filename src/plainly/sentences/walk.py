"""What is remembered while walking along a text's tokens. It shares one array with the gap."""

import numpy as np

from plainly.engine.arrays import I32, U8
from plainly.engine.kernel import inline_kernel, kernel
from plainly.engine.unicode import LOWER
from plainly.sentences import model
from plainly.sentences.gaps import Page, sign_of
from plainly.sentences.model import AHEAD, ATTRIBUTES, ENCLOSURE, MARK, TRAIL
from plainly.tokens import kinds
from plainly.tokens.ascii import BLANK

(
    LAST_WORD,  # a token, like the next two
    WORD_BEFORE,
    FIRST_WORD,  # since the last mark or line break
    CLAUSE_WORDS,  # how many since then
    SENTENCE_WORDS,
    DOTS,  # in a row, with spaces between them or not
    OPEN_BRACKETS,
    OPEN_QUOTE,
    LINE_START,
    LABEL,  # the number of what looks like a list's label after the gap, or 0
    LABEL_STOP,  # where that ends
    LISTING,  # whether it is a label even if no sentence starts with it
    LABEL_END,  # of a list's latest item
    NEXT_LABEL,
    BULLETED,
    FOLDED_LENGTH,  # of the last word
    STATE_SIZE,
) = range(ATTRIBUTES, ATTRIBUTES + 17)

#: Bits of TRAIL.
CLOSED, PICTURED, MARK_APART = 1, 2, 4

SIGHT = 40  # tokens
_SHORT_QUOTE = 10
#: A count of up to SIGHT, in a few steps.
STEPS = np.digitize(np.arange(SIGHT + 1), (1, 2, 3, 5, 8, 14, 24)).astype(np.uint8)


@inline_kernel
def pass_word(token: int, dotted: bool, state: I32) -> None:
    if state[CLAUSE_WORDS] == 0:
        state[FIRST_WORD] = token
    state[WORD_BEFORE], state[LAST_WORD] = state[LAST_WORD], token
    state[CLAUSE_WORDS] += 1
    state[SENTENCE_WORDS] += 1
    state[MARK], state[TRAIL], state[DOTS] = model.DOT if dotted else model.WORDLIKE, 0, 1


@kernel
def pass_gap(ends_sentence: bool, gap_end: int, state: I32) -> None:
    if ends_sentence:
        state[SENTENCE_WORDS] = 0
    if state[LABEL] and (ends_sentence or state[LISTING]):
        state[LABEL_END], state[NEXT_LABEL] = state[LABEL_STOP], state[LABEL] + 1
    if state[model.SPACING] >= model.NEW_LINE:
        state[LINE_START], state[CLAUSE_WORDS] = gap_end, 0
    elif state[MARK] >= model.ELLIPSIS and state[model.LEAD] < model.QUOTE:
        state[CLAUSE_WORDS] = 0


@kernel
def pass_sign(sign: int, byte_before: int, state: I32) -> None:
    mark = state[MARK]
    if sign == model.PICTURE:
        state[TRAIL] |= PICTURED
    elif model.CLOSING_BRACKET <= sign <= model.CLOSING_QUOTE:
        state[TRAIL] |= CLOSED
    elif sign == model.DOT and mark >= model.ELLIPSIS and not state[TRAIL] & CLOSED:
        state[DOTS] += 1
        state[TRAIL] |= MARK_APART
        if mark <= model.FOUR_DOTS and state[DOTS] >= 3:
            state[MARK] = model.ELLIPSIS if state[DOTS] == 3 else model.FOUR_DOTS
    else:
        apart = byte_before == BLANK or state[TRAIL] != 0 or mark != model.WORDLIKE
        state[MARK], state[TRAIL] = sign, MARK_APART * apart
        state[DOTS] = 3 if sign == model.ELLIPSIS else 1
    opened = (sign == model.OPENING_BRACKET) - (sign == model.CLOSING_BRACKET)
    state[OPEN_BRACKETS] = max(state[OPEN_BRACKETS] + opened, 0)
    if sign == model.OPENING_QUOTE or sign == model.CLOSING_QUOTE:
        state[OPEN_QUOTE] = sign == model.OPENING_QUOTE


@kernel
def look_ahead(signs: U8, page: Page, token: int, stop: int, state: I32) -> bool:
    """Fill AHEAD and ENCLOSURE, and say whether the gap is inside an aside that ends nothing.

    That is one in brackets, or a short quotation after which its sentence goes on.
    """
    words = to_quote = depth = 0
    quoted, marked = state[OPEN_QUOTE] != 0, False
    for later in range(token, min(token + SIGHT, stop)):
        kind = page.kinds[later]
        if kind != kinds.PUNCT:
            words += (kind <= kinds.NUMBER) > marked
            continue
        start, end = page.starts[later], page.ends[later]
        sign = sign_of(signs, page.data, page.classes, start, end, kind, quoted)
        depth += (sign == model.OPENING_BRACKET) - (sign == model.CLOSING_BRACKET)
        if depth < 0 < state[OPEN_BRACKETS]:
            return True
        if sign == model.CLOSING_QUOTE and to_quote == 0:
            to_quote = later - token + 1
            goes_on = later + 1 < stop and page.classes[page.starts[later + 1]] == LOWER
            if quoted and goes_on and to_quote <= _SHORT_QUOTE:
                return True
        marked |= sign >= model.DOT
        if marked and not quoted and state[OPEN_BRACKETS] == 0:
            break
    state[AHEAD] = 2 * STEPS[words] + (marked or stop - token > SIGHT)
    state[ENCLOSURE] = quoted * (1 + STEPS[to_quote])
    return False
