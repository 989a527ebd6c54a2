"""Finds spans that may be personal numbers, and the cues around them. `secrets.py` judges them."""

from plainly.engine.arrays import U8
from plainly.engine.kernel import inline_kernel, kernel
from plainly.engine.unicode import (
    CASELESS,
    CURRENCY,
    DIGIT,
    END,
    LOWER,
    MARK,
    SPACE,
    UNSPACED,
    UPPER,
    code_point,
    width,
)
from plainly.tokens import kinds
from plainly.tokens.ascii import BLANK, COLON, COMMA, DASH, DOT, LINE_FEED, PERCENT, ZERO, byte_set
from plainly.tokens.breaks import invisible_end, next_line
from plainly.tokens.cues import (
    AFTER_NUMBER,
    BROKEN,
    ID_CUE,
    IN_CODE,
    IP_CUE,
    LABEL,
    MEASURE,
    NUMBER_CUE,
    PHONE_CUE,
    QUOTED,
    STARTS_LINE,
)
from plainly.tokens.scan import (
    JUDGED,
    NO_MATCH,
    OPENS,
    SECRET_END,
    SECRET_KIND,
    SUSPECT_CUES,
    SUSPECT_END,
    Scan,
    cues_of,
    digits_end,
    is_line_edge,
    letters_end,
    run_end,
)

#: In place of a token's kind: the scan must stop until the span is judged.
SUSPECT = 255
#: Each sign that can stand in a personal number, with the ASCII one that it is read as.
SIGNS = {
    " ": " \N{NO-BREAK SPACE}\N{NARROW NO-BREAK SPACE}\N{THIN SPACE}\N{FIGURE SPACE}\u3000",
    "-": "-‐‑‒–−－ー",
    ".": ".．",
    "/": "/",
    "(": "(（",
    ")": ")）",
    "+": "+＋",
}
_BETWEEN_GROUPS = tuple(map(ord, "".join(SIGNS[sign] for sign in " -./()")))
_LEADING = tuple(map(ord, SIGNS["+"] + SIGNS["("]))
_HEX = byte_set(b"0123456789abcdefABCDEF")
_IN_IDENTIFIERS = byte_set(b"-._")
_QUOTES = byte_set(b"\"'`")
_EXTENSION = ord("x")
_ANY_CUE = PHONE_CUE | NUMBER_CUE | ID_CUE | IP_CUE
#: The fewest digits of a suspect: with a cue before it, unless it is round, and in any case.
_CUED_DIGITS, _UNROUND_DIGITS, _ENOUGH_DIGITS = 5, 6, 7
#: With this many digits, a number is a suspect even if a word is glued to its end.
_GLUED_DIGITS = 9
_MOST_DIGITS, _LONGEST_IBAN, _LONGEST_IPV6 = 34, 44, 45
_CUE_WORDS, _CUE_BYTES = 5, 72
_HAN, _LONGEST_SIGNS, _LONGEST_BROKEN = 3, 16, 160  # bytes


@kernel
def _signs_end(data: U8, classes: U8, at: int) -> int:
    """The end of the signs between two groups of digits, as in `) ` or ` - `; or NO_MATCH."""
    start = at
    for _ in range(3):
        if (
            classes[at] <= UPPER
            or classes[at] == END
            or code_point(data, at) not in _BETWEEN_GROUPS
        ):
            break
        at += width(data[at])
        if classes[at] == DIGIT:
            return NO_MATCH if data[start] == DOT and at > start + 1 else at
    return NO_MATCH


@kernel
def _is_word(data: U8, classes: U8, start: int) -> bool:
    """Whether the letters after some digits are a word that lacks its space, and no hash."""
    end = letters_end(classes, start)
    is_hex = True
    for at in range(start, end):
        is_hex &= _HEX[data[at]] != 0
    return bool(end - start > 1 and classes[end] != DIGIT and not is_hex)


@kernel
def _groups_end(data: U8, classes: U8, start: int) -> tuple[int, int, int]:
    """The end of some groups of digits, and the numbers of digits and of groups."""
    at, end, digits, groups = start, NO_MATCH, 0, 0
    while at and digits < _MOST_DIGITS:
        stop = digits_end(classes, at)
        size = stop - at if data[at] < 0x80 else (stop - at) // width(data[at])
        if size > _MOST_DIGITS:
            break
        if classes[stop] <= UPPER and not (data[stop] == _EXTENSION and classes[stop + 1] == DIGIT):
            # An id may end in a check letter. Other letters make a short number a word.
            is_id = classes[stop + 1] > MARK and digits + size >= 6 and size > 2
            if is_id and data[stop] < 0x80:
                stop = run_end(classes, stop)
            elif digits + size < _GLUED_DIGITS or size < 2 or not _is_word(data, classes, stop):
                break
        is_next = groups > 0 and data[at - 1] == BLANK and size <= 3
        if is_next and (data[stop] == COLON or data[stop] == COMMA) and classes[stop + 1] == DIGIT:
            break  # a time or an amount
        end, digits, groups = stop, digits + size, groups + 1
        at = _signs_end(data, classes, stop)
    if end and data[end] == DASH and classes[end + 1] == UPPER and classes[end + 2] > DIGIT:
        end += 2
    return end, digits, groups


@kernel
def is_long_number(data: U8, classes: U8, start: int) -> bool:
    return _groups_end(data, classes, start)[1] >= _ENOUGH_DIGITS


@kernel
def _ipv6_end(data: U8, classes: U8, start: int) -> int:
    at, colons = start, 0
    while at - start < _LONGEST_IPV6 and (_HEX[data[at]] or data[at] == COLON or data[at] == DOT):
        colons += data[at] == COLON
        at += 1
    if colons < 2 or classes[at] <= DIGIT:
        return NO_MATCH
    while data[at - 1] == DOT or (data[at - 1] == COLON and data[at - 2] != COLON):
        at -= 1
    return at


@inline_kernel
def may_lead_secret(data: U8, classes: U8, start: int, end: int) -> bool:
    """Whether a run that starts with a letter may start an IBAN, an id or an IPv6 address."""
    if end - start == 2:  # AB 12 34 56 C
        is_pair = classes[start + 1] == UPPER and data[end] == BLANK and classes[end + 1] == DIGIT
        return bool(is_pair and data[end + 3] == BLANK and classes[end + 4] == DIGIT)
    if end - start == 4:
        return bool(data[end] == COLON or classes[start + 2] == DIGIT)
    is_id = classes[start] == UPPER and classes[start + 1] != LOWER and classes[start + 6] == DIGIT
    return bool(end - start >= 7 and (classes[start + 2] == DIGIT or is_id))


@kernel
def _lettered_end(data: U8, classes: U8, start: int) -> int:
    """The end of some groups of ASCII letters and digits, if they have digits enough."""
    at, end, digits = start, NO_MATCH, 0
    while at - start < _LONGEST_IBAN:
        first, before = at, digits
        while classes[at] <= DIGIT and data[at] < 0x80 and at - start <= _LONGEST_IBAN:
            digits += classes[at] == DIGIT
            at += 1
        is_word = digits == before and (at - first > 4 or (at - first > 1 and first > start + 5))
        if at == first or (is_word and classes[first] == LOWER) or classes[at] <= UPPER:
            break
        end = at
        if classes[at] == END or code_point(data, at) not in _BETWEEN_GROUPS:
            break
        at += width(data[at])
    return end if digits >= 4 and end - start >= 8 else NO_MATCH


@kernel
def cues_before(scan: Scan, start: int) -> int:
    """The cues among the few words before a place. A label counts only if nothing parts them."""
    classes = scan.classes
    at, limit, found, labels = start, max(start - _CUE_BYTES, 1), 0, LABEL
    for _ in range(_CUE_WORDS):
        while at > limit and UNSPACED < classes[at - 1] < END:
            found |= labels * (classes[at - 1] == CURRENCY)
            at -= 1
        end = at
        if classes[at - 1] == UNSPACED:  # its cues are two characters long
            at -= _HAN
            cues = cues_of(scan, at - _HAN, end) if at - _HAN >= limit else 0
            if at <= limit or classes[at] != UNSPACED:
                break
        else:
            while at > limit and classes[at - 1] <= MARK:
                at -= 1
            if at == end:
                break
            cues = cues_of(scan, at, end)
        found |= cues & (_ANY_CUE | labels)
        labels *= cues & NUMBER_CUE != 0
    return found


@kernel
def _is_amount(scan: Scan, end: int) -> bool:
    """Whether decimals, a unit or what is counted follow a number."""
    data, classes = scan.data, scan.classes
    if data[end] == COMMA and 0 < digits_end(classes, end + 1) - end - 1 <= 3:
        return True
    at = end + width(data[end]) * (classes[end] == SPACE)
    if classes[at] == CURRENCY or data[at] == PERCENT:
        return True
    is_one_letter = classes[at] == UNSPACED or (classes[at] == CASELESS and at == end)
    stop = at + width(data[at]) if is_one_letter else run_end(classes, at)
    return stop > at and cues_of(scan, at, stop) & MEASURE != 0


@kernel
def _suspect_end(scan: Scan, start: int) -> int:
    data, classes = scan.data, scan.classes
    is_block = data[start + 4] == COLON and run_end(classes, start) == start + 4
    end = _ipv6_end(data, classes, start) if is_block else NO_MATCH
    if end or classes[start] <= UPPER:
        return end or _lettered_end(data, classes, start)
    first = start
    for _ in range(2):
        if classes[first] != END and code_point(data, first) in _LEADING:
            first += width(data[first])
    first += first > start and data[first] == BLANK
    if classes[first] != DIGIT or (first > start and classes[start - 1] == DIGIT):
        return NO_MATCH
    end, digits, groups = _groups_end(data, classes, first)
    first_end = digits_end(classes, first)
    is_decimal = data[first_end] == DOT and data[digits_end(classes, first_end + 1)] != DOT
    is_decimal &= first == start and (data[first] != ZERO or first_end == first + 1)
    if not is_decimal and (digits >= _ENOUGH_DIGITS or groups >= 4):
        return end
    is_round = 2 < digits < _ENOUGH_DIGITS and data[end - 1] == ZERO and data[end - 2] == ZERO
    if digits < _CUED_DIGITS or is_round:
        return NO_MATCH
    is_spaced = groups == 1 or data[first_end] == BLANK
    is_enough = digits == _UNROUND_DIGITS and is_spaced
    return end if is_enough or cues_before(scan, start) & _ANY_CUE else NO_MATCH


@kernel
def _starts_line(data: U8, classes: U8, at: int) -> bool:
    while classes[at - 1] == SPACE and data[at - 1] != LINE_FEED:
        at -= 1
    return is_line_edge(data, at - 1)


@kernel
def _broken_end(data: U8, classes: U8, start: int) -> int:
    """The end of some groups of digits that a line break or invisible signs part; or NO_MATCH."""
    is_lettered = classes[start] <= UPPER
    if classes[start] > DIGIT and code_point(data, start) not in _LEADING:
        return NO_MATCH
    at, end, digits, groups = start + width(data[start]) * (classes[start] > DIGIT), start, 0, 0
    broken, has_wrapped = NO_MATCH, False
    while at - start < _LONGEST_BROKEN and classes[at] != END:
        if classes[at] == DIGIT or (is_lettered and (classes[at] == UPPER or at == start)):
            stop = run_end(classes, at) if is_lettered else digits_end(classes, at)
            is_amount = (data[stop] == COLON or data[stop] == COMMA) and classes[stop + 1] == DIGIT
            if classes[stop] <= UPPER or is_amount:
                break
            digits, groups = digits + (stop - at) // width(data[at]), groups + 1
            at = end = stop
            continue
        after = next_line(data, classes, at) if classes[at] == SPACE else NO_MATCH
        if after:
            is_bare = groups == 1 and at == end and classes[start] == DIGIT
            if has_wrapped or (is_bare and _starts_line(data, classes, start)):  # a column
                break
            if classes[after] != DIGIT and not is_lettered:
                break
            has_wrapped = True
        else:
            after = invisible_end(data, classes, at)
        if after > at:
            broken, at = broken or at, after
        elif at - end < _LONGEST_SIGNS and code_point(data, at) in _BETWEEN_GROUPS:
            at += width(data[at])
        else:
            break
    return end if NO_MATCH < broken < end and digits >= _ENOUGH_DIGITS else NO_MATCH


@kernel
def secret_at(scan: Scan, start: int) -> tuple[int, int]:
    """The end and kind of a personal number, NO_MATCH, or a SUSPECT that is not judged yet.

    A span that goes on after a break is judged first, and its first part only if that fails.
    """
    data, classes, state = scan.data, scan.classes, scan.state
    is_judged = state[JUDGED] == start
    if is_judged and (state[SECRET_END] or not state[SUSPECT_CUES] & BROKEN):
        return int(state[SECRET_END]), int(state[SECRET_KIND])
    is_verbatim = kinds.kind_is(scan.roles[start] & ~OPENS, kinds.VERBATIM)
    broken_end = NO_MATCH if is_judged or is_verbatim else _broken_end(data, classes, start)
    end = broken_end or _suspect_end(scan, start)
    if not end:
        return NO_MATCH, kinds.NUMBER
    after_number = classes[start - 1] != END and classes[start - 2] == DIGIT
    after_number = after_number and state[SECRET_END] != start - 1
    if is_judged:  # which overwrote the end of the secret before
        after_number = state[SUSPECT_CUES] & AFTER_NUMBER != 0
    if after_number and _IN_IDENTIFIERS[data[start - 1]]:
        return NO_MATCH, kinds.NUMBER
    is_small = data[start] != ZERO and 0 < digits_end(classes, start) - start <= 2
    if (
        after_number
        and is_small
        and data[start - 1] == BLANK
        and data[digits_end(classes, start)] == BLANK
    ):
        return NO_MATCH, kinds.NUMBER  # more of a list
    cues = cues_before(scan, start) | MEASURE * _is_amount(scan, end)
    cues |= AFTER_NUMBER * (after_number and classes[start - 1] == SPACE)
    cues |= LABEL * (_IN_IDENTIFIERS[data[start - 1]] != 0 and classes[start - 2] == UPPER)
    cues |= QUOTED * (_QUOTES[data[start - 1]] != 0 and _QUOTES[data[end]] != 0)
    if broken_end:
        cues |= BROKEN | STARTS_LINE * _starts_line(data, classes, start)
    state[SUSPECT_END] = end
    state[SUSPECT_CUES] = cues | IN_CODE * is_verbatim
    return end, SUSPECT
