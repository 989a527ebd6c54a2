"""Decides at which tokens of a text a sentence starts.

Rules settle what is certain: paragraphs, lists, brackets, and marks that only end sentences.
The model classifies the other gaps that could be an end.
"""

from plainly.engine.arrays import I32, U8, I32Matrix
from plainly.engine.kernel import inline_kernel, kernel
from plainly.engine.machine import load_eight
from plainly.engine.unicode import CASELESS, DIGIT, LOWER, SPACE, UNSPACED, UPPER, width
from plainly.engine.word_table import ABSENT, find_word
from plainly.sentences import gaps, model, walk
from plainly.sentences.classifier import classify
from plainly.sentences.gaps import (
    FIRST_LETTER,
    FIRST_ROMAN,
    TokenView,
    describe_word,
    label_at,
    look_up,
    sign_of,
    spacing,
)
from plainly.sentences.model import LAST, LEAD, MARK, NEXT, SPACING, TRAIL, WORDLIKE, SentenceModel
from plainly.sentences.walk import SIGHT, STEPS, look_ahead, pass_gap, pass_sign, pass_words
from plainly.tokens import kinds
from plainly.tokens.ascii import AMPERSAND, COMMA, DOT, packed
from plainly.tokens.conventions import Conventions
from plainly.tokens.scan import AS_BEFORE, stands_at

# What the rules say of a gap. A BARE one has only a capital to speak for it.
_GOES_ON, _ENDS, _NEXT_ITEM, _OPEN, _BARE = range(5)
#: A gap without a mark is classified only if the next word's CAPITAL_STARTS is at least this.
_LIKELY_START = 5
#: Articles, prepositions and the like have at most this ENDS.
_SELDOM_ENDS = 2
#: A word of this many letters is no abbreviation, unless it is listed as one.
_LONG_WORD = 5
_THAI_LEAD, _FIRST_HANGUL_LEAD, _CAPITAL_I = 0xE0, 0xEA, ord("I")
_INDIC_LEAD, _SHORT_INDIC_BYTES = 0xE0, 15
_ARMENIAN_LEADS = 0xD5, 0xD6
_RETWEET = packed(b"RT @")
_SPACED_ELLIPSIS, _NUMERO = (int.from_bytes(s.encode(), "little") for s in (". . . ", "n°. "))
#: A short word without case is an abbreviation if its ENDS is this low, or its DOTTED this high.
_HARDLY_ENDS = _OFTEN_DOTTED = 3


@inline_kernel
def _after_dot(data: U8, classes: U8, start: int, verdict: int) -> int:
    """The exceptions after a dot and a space. `start` is where that ends."""
    if (
        load_eight(data, start) & 0xFFFFFFFFFFFF == _SPACED_ELLIPSIS
        and classes[start + 6] == UPPER
        and classes[start - 3] != SPACE
    ):
        return _ENDS  # The stop comes first. . . . Then the words that were left out
    if classes[start] == LOWER and data[start] in _ARMENIAN_LEADS:  # there a dot is a colon
        return _GOES_ON
    is_number = classes[start] == DIGIT and start > 5
    if is_number and load_eight(data, start - 5) & 0xFFFFFFFFFF | 32 == _NUMERO:
        return _GOES_ON
    return verdict


@kernel
def _by_marks(data: U8, classes: U8, start: int, kind: int, kind_before: int, state: I32) -> int:
    """What the signs around a gap allow. `start` is where it ends, and a token of `kind` starts."""
    mark, following = state[MARK], classes[start]
    marked = mark >= model.ELLIPSIS or state[TRAIL] & model.PICTURED != 0
    if stands_at(data, start, _RETWEET):
        return _ENDS
    if state[SPACING] == model.NEW_LINE:
        could_end = True
    elif state[LEAD] >= model.QUOTE:
        could_end = False
    elif state[SPACING] != model.JOINED:
        after_word = kind_before == kinds.WORD
        if not marked and following == UPPER and (after_word or mark == model.COMMA):
            return _BARE
        if kind_before == kinds.MENTION and state[walk.SENTENCE_WORDS] <= 2:  # a post's addressee
            return _GOES_ON
        if not marked and kind == kind_before and kinds.kind_is(kind, kinds.REFERENCE):
            return _GOES_ON
        # Thai and Korean often go without marks.
        script_lacks_marks = data[start] == _THAI_LEAD and following == UNSPACED
        script_lacks_marks |= data[start] >= _FIRST_HANGUL_LEAD and following == CASELESS
        unusual = following > CASELESS and following != UNSPACED and not after_word
        could_end = marked or following == UPPER or script_lacks_marks
        could_end |= unusual and mark != model.COMMA
    elif mark == model.DOT and following <= DIGIT and not state[TRAIL] & model.PICTURED:
        # Not `file.name` or `N.Y`
        second = classes[start + width(data[start])]
        is_word = second == LOWER or (data[start] == _CAPITAL_I and second == SPACE)
        could_end = following == UPPER and is_word
    else:
        wide_mark = data[start - 1] >= 0x80 and mark >= model.DOT
        could_end = marked and (following <= CASELESS or following == UNSPACED or wide_mark)
        could_end &= not (state[walk.ASIDE] and state[TRAIL] & model.CLOSED and following != UPPER)
    verdict = _OPEN if could_end else _GOES_ON
    after_dot = mark == model.DOT and state[TRAIL] & ~model.MARK_APART == 0
    after_dot &= state[SPACING] == model.SPACED and state[walk.DOTS] == 1
    return _after_dot(data, classes, start, verdict) if after_dot else verdict


@kernel
def _by_layout(data: U8, classes: U8, start: int, end: int, before: int, state: I32) -> int:
    """What paragraphs and lists say of a gap; _OPEN if nothing. Keeps track of lists."""
    new_line, fresh = state[SPACING] >= model.NEW_LINE, state[walk.SENTENCE_WORDS] == 0
    verdict = _GOES_ON if fresh or before <= state[walk.LABEL_END] else _OPEN
    number, label_end = label_at(data, classes, start, state[walk.NEXT_LABEL])
    is_next = number == state[walk.NEXT_LABEL] and number > 0 and before < start
    dashed = new_line and state[LEAD] == model.DASH and classes[end] == SPACE
    if state[LEAD] == model.BULLET or dashed:
        state[walk.BULLETED] |= new_line or state[MARK] >= model.COLON
        verdict = _ENDS if state[walk.BULLETED] and not fresh else verdict
    elif is_next and verdict == _OPEN and classes[label_end + 1] == UPPER:
        verdict = _NEXT_ITEM
    if state[SPACING] == model.NEW_PARAGRAPH:
        verdict, state[walk.OPEN_QUOTE], state[walk.OPEN_BRACKETS] = _ENDS, 0, 0
    if new_line and (fresh or number):
        verdict = _ENDS
    opens_list = state[MARK] == model.COLON and number in (1, FIRST_LETTER, FIRST_ROMAN)
    state[walk.LABEL], state[walk.LABEL_STOP] = number, label_end
    state[walk.LISTING] = fresh or opens_list or (is_next and number > FIRST_LETTER)
    return verdict


@inline_kernel
def _is_plain_end(conventions: Conventions, view: TokenView, token: int, state: I32) -> bool:
    """A mark before a capital, with no quotation, bracket, name or abbreviation about."""
    start, end = gaps.bare_start(view, state[walk.LAST_WORD]), view.ends[state[walk.LAST_WORD]]
    if state[TRAIL] or state[walk.OPEN_QUOTE] or state[walk.OPEN_BRACKETS]:
        return False
    if view.classes[view.starts[token]] != UPPER or state[SPACING] == model.JOINED:
        return False
    if state[MARK] != model.DOT or view.classes[start] != LOWER:
        return bool(state[MARK] == model.EXCLAIMING)
    is_long = end - start >= _LONG_WORD * width(view.data[start]) and view.data[end - 1] != DOT
    word = find_word(conventions.words, view.data, start, end) if is_long else ABSENT
    return bool(is_long and (word == ABSENT or not conventions.lists[word, -1]))


@inline_kernel
def _is_unlisted_abbreviation(view: TokenView, token: int, gap: I32) -> bool:
    """`Mktg. & Sales`, an initial without case, or a short word where sentences end in a danda."""
    if gap[MARK] != model.DOT or gap[SPACING] > model.SPACED:
        return False
    start, end = view.starts[gap[walk.LAST_WORD]], view.ends[gap[walk.LAST_WORD]]
    if view.data[view.starts[token]] == AMPERSAND:
        return bool(view.classes[start] == UPPER or gap[LAST + model.WORD] == 0)
    may_end = gap[LAST + model.ENDS] > _HARDLY_ENDS and gap[LAST + model.DOTTED] < _OFTEN_DOTTED
    is_indic = view.data[start] == _INDIC_LEAD and view.classes[start] == CASELESS
    if gap[LAST + model.SHAPE] == gaps.CASELESS_LETTER:  # with its vowel, it can be a word too
        return not (width(view.data[start]) > 2 and may_end)
    is_short = is_indic and end - start <= _SHORT_INDIC_BYTES
    return bool(is_short and gap[walk.NEXT_MARK] == model.FULL_STOP and not may_end)


@inline_kernel
def _describe_place(view: TokenView, token: int, gap: I32) -> None:
    before = view.ends[token - 1]
    gap[model.SINCE], gap[model.TOKEN] = STEPS[min(gap[walk.CLAUSE_WORDS], SIGHT)], token
    opening = min(view.classes[view.starts[gap[walk.FIRST_WORD]]], UNSPACED + 1)
    gap[model.OPENING] = 2 * opening + gap[walk.CASED]
    gap[model.LINE] = min((before - gap[walk.LINE_START]) >> 4, 8) * (gap[SPACING] > model.SPACED)
    gap[model.LAST_BYTES] = view.data[before - 1] + (view.data[before - 2] << 8) * (gap[MARK] > 0)


@inline_kernel
def _by_words(
    tables: SentenceModel, view: TokenView, place: int, stop: int, verdict: int, gap: I32
) -> int:
    """Settle a gap by the words around it, or leave it _OPEN and described for the model."""
    token = view.notable[place]
    following, farthest = token + 0, min(stop - 1, token + 3)
    while following < farthest and kinds.kind_is(view.kinds[following], kinds.SIGN):
        following += 1
    look_up(tables.lexicon, view, following, gap, NEXT)
    if verdict == _BARE and gap[NEXT + model.CAPITAL_STARTS] < _LIKELY_START:
        return _GOES_ON
    gap[model.EARLIER_WORD] = gap[model.EARLIER_SHAPE] = 0
    if gap[MARK] == model.DOT and gap[walk.CLAUSE_WORDS] > 1:
        look_up(tables.lexicon, view, gap[walk.WORD_BEFORE], gap, LAST)
        describe_word(view, gap[walk.WORD_BEFORE], gap, LAST)
        gap[model.EARLIER_WORD] = gap[LAST + model.WORD]
        gap[model.EARLIER_SHAPE] = gap[LAST + model.SHAPE] + 1
    look_up(tables.lexicon, view, gap[walk.LAST_WORD], gap, LAST)
    leads_on = gap[MARK] == WORDLIKE and 0 < gap[LAST + model.ENDS] <= _SELDOM_ENDS
    if (leads_on and verdict != _OPEN) or look_ahead(tables.signs, view, place, stop, gap):
        return _GOES_ON
    describe_word(view, gap[walk.LAST_WORD], gap, LAST)
    describe_word(view, following, gap, NEXT)
    if _is_unlisted_abbreviation(view, token, gap):
        return _GOES_ON
    _describe_place(view, token, gap)
    is_cased = gap[walk.CASED] and gap[MARK] == model.EXCLAIMING
    if is_cased and gap[walk.INVERTED] and view.classes[view.starts[token]] == LOWER:
        return _GOES_ON  # Dijo ¡basta! y se fue.
    is_sure = gap[MARK] == model.FULL_STOP and not gap[TRAIL] & model.CLOSED
    return _ENDS if is_sure or verdict == _NEXT_ITEM else _OPEN


@kernel
def find_starts(
    tables: SentenceModel,
    conventions: Conventions,
    view: TokenView,
    firsts: I32,
    columns: I32,
    is_trial: bool,
    state: I32,
    log: I32Matrix,
    is_start: U8,
    undecided: U8,
) -> int:
    """Set `is_start` per token, for each text whose column is not AS_BEFORE.

    A trial leaves a text `undecided` at the first gap where its language matters. The gaps that the
    model classified are copied to `log` while it has room, for training; their number is returned.
    """
    data, classes, logged = view.data, view.classes, 0
    for text in range(len(columns)):
        first, stop, column = firsts[text] + 0, firsts[text + 1] + 0, columns[text]
        if column == AS_BEFORE:
            continue
        walk.begin_text(view, first, stop, state)
        for token in range(first, stop):
            is_start[token] = 0
        undecided[text] = 0
        for place in range(walk.list_notable(view, first, stop)):
            token = view.notable[place] + 0
            plain = view.notable[place - 1] + 1 if place else token
            if plain < token:
                pass_words(plain, token, False, state)
            start, end, kind = view.starts[token] + 0, view.ends[token] + 0, view.kinds[token]
            before = view.ends[token - 1] + 0 if place else -2
            is_attached = start == before and kind == kinds.PUNCT and end == start + 1
            if is_attached and data[start] in (COMMA, DOT):
                pass_sign(tables.signs[data[start]], 0, state)  # nothing starts with these
                continue
            space = model.NEW_PARAGRAPH if token == first else spacing(data, before, start)
            quoted = state[walk.OPEN_QUOTE] != 0 and space != model.NEW_PARAGRAPH
            sign = sign_of(tables.signs, data, classes, start, end, kind, quoted)
            state[SPACING], state[LEAD] = space, sign
            verdict = _by_layout(data, classes, start, end, before, state)
            if verdict == _OPEN:
                verdict = _by_marks(data, classes, start, kind, view.kinds[token - 1], state)
            if verdict == _OPEN and _is_plain_end(conventions, view, token, state):
                verdict = _ENDS
            if verdict > _ENDS:
                verdict = _by_words(tables, view, place, stop, verdict, state)
            if verdict == _OPEN:
                ends, varies = classify(tables.weights, conventions, column, view, state)
                verdict = _ENDS if ends else _GOES_ON
                if varies and is_trial:
                    undecided[text] = 1
                    break
                for attribute in range(model.ATTRIBUTES * (logged < len(log))):
                    log[logged, attribute] = state[attribute]
                logged += 1
            is_start[token] = verdict
            is_reference = (
                place > 0 and classes[start] == DIGIT and view.kinds[token - 1] == kinds.WORD
            )
            pass_gap(verdict == _ENDS, start, is_reference, state)
            if sign == WORDLIKE:
                pass_words(token, token + 1, data[end - 1] == DOT, state)
            else:
                pass_sign(sign, data[start - 1], state)
    return logged
