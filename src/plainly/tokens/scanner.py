"""Finds the tokens of a buffer's texts.

A first pass over a text marks the regions that are not prose. The scan then reads prose by the
rules for words, numbers and signs, and looks only for personal details inside a region.
"""

from typing import Any, NamedTuple

import numpy as np

from plainly.engine.arrays import I32, U8
from plainly.engine.kernel import inline_kernel, kernel
from plainly.engine.unicode import (
    APOSTROPHE,
    CASELESS,
    CURRENCY,
    DIGIT,
    EMOJI_MODIFIER,
    END,
    HYPHEN,
    LOWER,
    MARK,
    SPACE,
    UNSPACED,
    UPPER,
    width,
)
from plainly.engine.word_table import ABSENT
from plainly.tokens import kinds
from plainly.tokens.addresses import (
    AFTER_SCHEME,
    address_at,
    link_end,
    may_be_address,
)
from plainly.tokens.ascii import (
    AT,
    BANG,
    BLANK,
    COLON,
    DASH,
    DOT,
    OPEN,
    UNDERSCORE,
    byte_set,
)
from plainly.tokens.commands import mark_command, may_be_command
from plainly.tokens.cues import ID_CUE, PHONE_CUE
from plainly.tokens.numbers import money_end, month_first_date_end, number_at
from plainly.tokens.pictures import emoji_end, emoticon_end
from plainly.tokens.regions import first_sign_of, prose_end, region_token_at
from plainly.tokens.scan import (
    AS_BEFORE,
    IS_MARKED,
    LANGUAGE,
    MARKED_UNTIL,
    NEXT_TEXT,
    NEXT_TOKEN,
    NO_MATCH,
    QUOTE_OPEN,
    SUSPECT_START,
    UNDECIDED,
    Scan,
    ascii_run_end,
    cues_of,
    letters_end,
    run_end,
    short_word_end,
    stands_at,
)
from plainly.tokens.signs import sign_at
from plainly.tokens.suspects import SUSPECT, is_long_number, may_lead_secret, secret_at
from plainly.tokens.words import keeps_dot, unspaced_end, word_end

#: Why `scan_texts` returns.
DONE, AT_SUSPECT, AT_REGIONS = range(3)
_CAPITAL_D = ord("D")
_LONE_MARKS, _ENDS_WORD = byte_set(b".,:!?"), byte_set(b" \n,?\xff")


class Tokens(NamedTuple):
    """The tokens of text `i` are those from `firsts[i]` up to `firsts[i + 1]`."""

    starts: I32  # in the buffer
    ends: I32
    kinds: U8
    words: I32  # the id in the word table, or ABSENT
    firsts: I32
    undecided: U8  # per text: whether its tokens depend on its language

    def copy(self, count: int) -> "Tokens":
        """Those of the first `count` texts."""
        columns: tuple[Any, ...] = self
        sizes = [self.firsts.item(count)] * 4 + [count + 1, count]
        return Tokens(*[column[:size].copy() for column, size in zip(columns, sizes, strict=True)])


def empty_tokens(room: int) -> Tokens:
    starts, ends, words, firsts = (np.empty(room + 1, np.int32) for _ in range(4))
    return Tokens(starts, ends, np.empty(room, np.uint8), words, firsts, np.empty(room, np.uint8))


@kernel
def _cue_end(scan: Scan, start: int) -> int:
    """The end of a word that a personal number is glued to: `tel0612345678`, `번호010-…`."""
    data, classes = scan.data, scan.classes
    end = letters_end(classes, start)
    digits = end + (data[end] == DASH or data[end] == UNDERSCORE)
    if classes[digits] != DIGIT or not is_long_number(data, classes, digits):
        return NO_MATCH
    is_cue = classes[end - 1] == CASELESS or cues_of(scan, start, end) & (PHONE_CUE | ID_CUE)
    return end if is_cue else NO_MATCH


@inline_kernel
def _ends_joined(data: U8, classes: U8, at: int) -> bool:
    """Whether only the rest of a word like `you're` or `well-known` comes before a space."""
    after = at + width(data[at])
    is_joined = (classes[at] == APOSTROPHE or classes[at] == HYPHEN) and classes[after] <= DIGIT
    return bool(is_joined and data[run_end(classes, after)] == BLANK)


@kernel
def _word_at(scan: Scan, start: int, end: int) -> tuple[int, int]:
    """The token whose first run of letters and digits ends at `end`."""
    data, classes = scan.data, scan.classes
    if may_be_address(data, classes, end) and not _ends_joined(data, classes, end):
        address_end, kind = address_at(scan, start, False)
        if address_end:
            return address_end, kind
    if classes[start] != DIGIT and (classes[end + 1] == DIGIT or classes[end - 1] == DIGIT):
        cue_end = _cue_end(scan, start)
        if cue_end:
            return cue_end, kinds.WORD
    if classes[start] != DIGIT and may_lead_secret(data, classes, start, end):
        secret_end, kind = secret_at(scan, start)
        if secret_end:
            return secret_end, kind
    face_end = emoticon_end(data, classes, start) if end - start <= 4 else NO_MATCH
    if face_end:
        return face_end, kinds.EMOTICON
    if classes[start] == DIGIT:
        if classes[start + 1] == EMOJI_MODIFIER and data[start + 1] < 0xF0:
            return emoji_end(data, classes, start), kinds.EMOJI
        end, kind = number_at(scan, start)
        after = end + width(data[end])
        inflected = data[end] == COLON  # 2:a
        compound = (inflected or classes[end] in (HYPHEN, APOSTROPHE)) and classes[after] <= MARK
        if kind != kinds.WORD and not (kind == kinds.NUMBER and compound):
            return end, kind
        whole_end = word_end(scan, start, end)
        return whole_end, kinds.WORD if whole_end > end and not inflected else kind
    if classes[end] == CURRENCY and classes[end - 1] == UPPER and end - start <= 2:
        sum_end = money_end(scan, end)
        if sum_end:
            return sum_end, kinds.MONEY
        return end + width(data[end]), kinds.SYMBOL
    date_end = month_first_date_end(scan, start, end)
    if date_end:
        return date_end, kinds.DATE
    return word_end(scan, start, end), kinds.WORD


@inline_kernel
def _is_ordinary(data: U8, classes: U8, start: int, end: int) -> bool:
    """Whether a run is no number, `xD`, id, or month before its day. It takes no branch.

    Every id that starts with letters has a digit in third or seventh place.
    """
    is_face = data[start + 1] == _CAPITAL_D
    has_digit = (classes[start] == DIGIT) | (classes[end - 1] == DIGIT)
    has_digit |= (classes[start + 2] == DIGIT) | (classes[start + 6] == DIGIT) & (end > start + 6)
    return not (is_face | has_digit | (classes[end + 1] == DIGIT))


@inline_kernel
def _token_at(scan: Scan, start: int) -> tuple[int, int]:
    """The commonest tokens are settled here, as the general rules would settle them."""
    data, classes = scan.data, scan.classes
    if classes[start] > DIGIT or classes[start] == MARK:
        if _LONE_MARKS[data[start]] & (classes[start + 1] >= SPACE):
            return start + 1, kinds.PUNCT
        if data[start] == AT and classes[start + 1] <= UPPER:
            end = ascii_run_end(data, classes, start + 1)
            while data[end] == UNDERSCORE:
                end = ascii_run_end(data, classes, end + 1)
            if classes[end] >= SPACE or (_LONE_MARKS[data[end]] and classes[end + 1] >= SPACE):
                return end, kinds.MENTION
        if classes[start] != UNSPACED:
            return sign_at(scan, start)
        face_end = emoticon_end(data, classes, start) if data[start + 3] == OPEN else NO_MATCH
        if face_end:
            return face_end, kinds.EMOTICON
        return unspaced_end(data, classes, start), kinds.WORD
    end = run_end(classes, start)
    if _is_ordinary(data, classes, start, end):
        if _ENDS_WORD[data[end]] or (data[end] == BANG and classes[start] == LOWER):
            return end, kinds.WORD
        if data[end] == DOT and data[end + 1] == DOT:
            return end, kinds.WORD
        if data[end] == DOT and classes[end + 1] >= SPACE and classes[end + 2] != DIGIT:
            return end + keeps_dot(scan, start, end), kinds.WORD
        if stands_at(data, end, AFTER_SCHEME):
            return link_end(data, classes, end + 3, data[start - 1] + 0), kinds.URL
    return _word_at(scan, start, end)


@inline_kernel
def _put(tokens: Tokens, token: int, start: int, end: int, kind: int, word: int) -> None:
    tokens.starts[token], tokens.ends[token] = start, end
    tokens.kinds[token], tokens.words[token] = kind, word


@inline_kernel
def _put_plain_words(scan: Scan, tokens: Tokens, token: int, at: int) -> tuple[int, int]:
    """Take words for as long as they are only letters and a space. Returns where that stops.

    Most of any text is such words, and a loop of their own keeps its variables in registers.
    """
    data, classes = scan.data, scan.classes
    while True:
        end = short_word_end(classes, at)
        is_plain = (classes[at] < MARK) & (data[end] == BLANK) & (classes[end + 1] != DIGIT)
        is_plain &= data[at + 1] != _CAPITAL_D
        if not is_plain or may_be_command(scan.conventions.command_filter, data, at, end):
            return token, at
        _put(tokens, token, at, end, kinds.WORD, ABSENT)
        token, at = token + 1, end + 1


@kernel
def scan_texts(
    scan: Scan,
    starts: I32,
    count: int,
    languages: I32,
    region_ends: I32,
    before: Tokens,
    tokens: Tokens,
) -> int:
    """Scan each text by the conventions in its column `languages[text]`, or AS_BEFORE.

    It stops for the caller to judge a suspect, or to mark the regions, and resumes when it is
    called again. Marking is a kernel of its own so that plain text never waits for it to compile.
    """
    data, classes, roles, state = scan.data, scan.classes, scan.roles, scan.state
    token, at = state[NEXT_TOKEN] + 0, state[SUSPECT_START] + 0
    for text in range(state[NEXT_TEXT], count):
        if at == 0:
            tokens.firsts[text] = token
            if languages[text] == AS_BEFORE:
                for old in range(before.firsts[text], before.firsts[text + 1]):
                    start, end = before.starts[old], before.ends[old]
                    _put(tokens, token, start, end, before.kinds[old], before.words[old])
                    token += 1
                continue
            state[LANGUAGE], state[UNDECIDED], state[QUOTE_OPEN] = languages[text], 0, 0
            at = starts[text] + 0
            state[MARKED_UNTIL] = region_ends[text] if state[IS_MARKED] else 0
            if not state[IS_MARKED] and first_sign_of(data, classes, at):
                state[NEXT_TEXT], state[NEXT_TOKEN], state[SUSPECT_START] = text, token, 0
                return AT_REGIONS
        while True:
            near_region = at < state[MARKED_UNTIL]
            if not near_region:
                token, at = _put_plain_words(scan, tokens, token, at)
            if classes[at] == END:
                break
            if classes[at] == SPACE:
                at += 1
                continue
            if near_region and roles[at]:
                end, kind = region_token_at(scan, at)
            else:
                end, kind = _token_at(scan, at)
                may_be = may_be_command(scan.conventions.command_filter, data, at, end)
                if may_be and mark_command(scan, at, end):
                    continue
                if near_region:
                    end = prose_end(classes, roles, at, end, kind)
            if kind == SUSPECT:
                state[NEXT_TEXT], state[NEXT_TOKEN], state[SUSPECT_START] = text, token, at
                return AT_SUSPECT
            _put(tokens, token, at, end, kind, ABSENT)
            token += 1
            at = end + (classes[end] == SPACE)
        tokens.undecided[text] = state[UNDECIDED]
        for marked in range(starts[text], state[MARKED_UNTIL]):
            roles[marked] = 0
        at = 0
    tokens.firsts[count] = token
    return DONE
