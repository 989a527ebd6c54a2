"""What is remembered while walking along a text's tokens. It shares one array with the gap."""

import numpy as np

from plainly.engine.arrays import I32, U8
from plainly.engine.kernel import inline_kernel, kernel
from plainly.engine.unicode import LOWER, UPPER
from plainly.sentences import model
from plainly.sentences.gaps import TokenView, sign_of
from plainly.sentences.model import (
    AHEAD,
    ATTRIBUTES,
    CLOSED,
    ENCLOSURE,
    MARK,
    MARK_APART,
    PICTURED,
    TRAIL,
)
from plainly.tokens import kinds
from plainly.tokens.ascii import BLANK, CLOSE, COMMA, DOT, PIPE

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
    ASIDE,  # whether the latest bracket opened inside a sentence
    INVERTED,  # whether the sentence has had ¡ or ¿
    CASED,  # whether the text's first word has a capital
    NEXT_MARK,  # the next sign that can end a sentence, if one is in sight
    STATE_SIZE,
) = range(ATTRIBUTES, ATTRIBUTES + 20)

SIGHT = 40  # tokens
_SHORT_QUOTE, _LONGEST_POST = 10, 80  # tokens
_SIGNS_OF_POSTS = kinds.KIND_TRAITS & kinds.PICTURE != 0
_SIGNS_OF_POSTS[[kinds.URL, kinds.MENTION, kinds.HASHTAG]] = True
#: A count of up to SIGHT, in a few steps.
STEPS = np.digitize(np.arange(SIGHT + 1), (1, 2, 3, 5, 8, 14, 24)).astype(np.uint8)


@inline_kernel
def begin_text(view: TokenView, first: int, stop: int, state: I32) -> None:
    for field in range(STATE_SIZE):
        state[field] = 0
    state[LAST_WORD] = first
    post = False
    for token in range(first, stop if stop - first <= _LONGEST_POST else first):
        post |= _SIGNS_OF_POSTS[view.kinds[token]]
    state[model.POST] = post
    while first < stop and view.kinds[first] != kinds.WORD:
        first += 1
    state[CASED] = first < stop and view.classes[view.starts[first]] == UPPER


@inline_kernel
def list_notable(view: TokenView, first: int, stop: int) -> int:
    """List a text's tokens and then `stop`, but for words in lower case that plainly go on.

    Those are most tokens, so it takes no branch. Returns how many tokens it listed.
    """
    data, count, end, leads_on = view.data, 0, 0, False
    for token in range(first, stop):
        before, start, end = end, view.starts[token] + 0, view.ends[token] + 0
        is_word = (view.kinds[token] == kinds.WORD) & (data[end - 1] != DOT)
        could_be_label = (end - start <= 4) & ((data[end] == DOT) | (data[end] == CLOSE))
        follows = leads_on & (start == before + 1) & (data[before] == BLANK)
        view.notable[count] = token
        count += not (follows & is_word & (view.classes[start] == LOWER) & (not could_be_label))
        leads_on = is_word | (data[end - 1] == COMMA)
    view.notable[count] = stop
    return count


@inline_kernel
def pass_words(first: int, stop: int, dotted: bool, state: I32) -> None:
    """`dotted` says whether the last of them ends in a dot."""
    if state[CLAUSE_WORDS] == 0:
        state[FIRST_WORD] = first
    state[WORD_BEFORE] = stop - 2 if stop - first > 1 else state[LAST_WORD]
    state[LAST_WORD] = stop - 1
    state[CLAUSE_WORDS] += stop - first
    state[SENTENCE_WORDS] += stop - first
    state[MARK], state[TRAIL], state[DOTS] = model.DOT if dotted else model.WORDLIKE, 0, 1


@kernel
def pass_gap(ends_sentence: bool, gap_end: int, is_reference: bool, state: I32) -> None:
    """`is_reference` is for the gap in `chap. 4`, whose dot ends no clause."""
    if ends_sentence:
        state[SENTENCE_WORDS] = state[INVERTED] = 0
    if state[LABEL] and (ends_sentence or state[LISTING]):
        state[LABEL_END], state[NEXT_LABEL] = state[LABEL_STOP], state[LABEL] + 1
    if state[model.SPACING] >= model.NEW_LINE:
        state[LINE_START], state[CLAUSE_WORDS] = gap_end, 0
    elif state[MARK] >= model.ELLIPSIS and state[model.LEAD] < model.QUOTE and not is_reference:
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
    state[INVERTED] |= sign == model.INVERTED_MARK
    if sign == model.OPENING_BRACKET:
        state[ASIDE] = mark == model.WORDLIKE and state[SENTENCE_WORDS] > 0
    opened = (sign == model.OPENING_BRACKET) - (sign == model.CLOSING_BRACKET)
    state[OPEN_BRACKETS] = max(state[OPEN_BRACKETS] + opened, 0)
    if sign == model.OPENING_QUOTE or sign == model.CLOSING_QUOTE:
        state[OPEN_QUOTE] = sign == model.OPENING_QUOTE


@kernel
def look_ahead(signs: U8, view: TokenView, place: int, stop: int, state: I32) -> bool:
    """Fill AHEAD and ENCLOSURE, and say whether the gap is in or before an aside that ends nothing.

    That is one in brackets, or a short quotation after which its sentence goes on. The token after
    the gap has this `place` among the notable ones.
    """
    token = view.notable[place] + 0
    words, limit = min(stop - token, SIGHT), min(stop, token + SIGHT)
    to_quote = depth = state[NEXT_MARK] = 0
    quoted, marked = state[OPEN_QUOTE] != 0, False
    may_cite = state[model.LEAD] == model.OPENING_BRACKET and state[model.SPACING] == model.SPACED
    while view.notable[place] < limit:
        later, place = view.notable[place] + 0, place + 1
        if view.kinds[later] != kinds.PUNCT and view.data[view.starts[later]] != PIPE:
            words -= not kinds.kind_is(view.kinds[later], kinds.LEXICAL) and not marked
            continue
        start, end = view.starts[later], view.ends[later]
        sign = sign_of(signs, view.data, view.classes, start, end, kinds.PUNCT, quoted)
        depth += (sign == model.OPENING_BRACKET) - (sign == model.CLOSING_BRACKET)
        if depth < 0 < state[OPEN_BRACKETS]:
            return True
        if may_cite and depth == 0:
            if view.data[end] == DOT and state[TRAIL] & CLOSED:  # "So it is." (Hall 12).
                return True
            may_cite = False
        if sign == model.CLOSING_QUOTE and to_quote == 0:
            to_quote = later - token + 1
            goes_on = later + 1 < stop and view.classes[view.starts[later + 1]] == LOWER
            if quoted and goes_on and to_quote <= _SHORT_QUOTE:
                return True
        if not marked:
            marked, state[NEXT_MARK] = sign >= model.DOT, sign
            words -= limit - later if marked else 1
        if marked and not quoted and state[OPEN_BRACKETS] == 0:
            break
    state[AHEAD] = 2 * STEPS[words] + (marked or stop - token > SIGHT)
    state[ENCLOSURE] = quoted * (1 + STEPS[to_quote])
    return False
