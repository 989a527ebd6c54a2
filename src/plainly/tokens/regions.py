"""Marks the regions of a text that are not prose, and finds the tokens inside them."""

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros

from plainly.engine.arrays import I32, U8
from plainly.engine.kernel import inline_kernel, kernel
from plainly.engine.unicode import (
    CASELESS,
    DIGIT,
    END,
    HYPHEN,
    LOWER,
    MARK,
    SPACE,
    UPPER,
    width,
)
from plainly.tokens import kinds
from plainly.tokens.addresses import AFTER_SCHEME, address_at, link_end, may_be_address
from plainly.tokens.ascii import (
    BACKSLASH,
    BACKTICK,
    BLANK,
    COLON,
    DASH,
    DOT,
    LESS,
    LINE_FEED,
    MORE,
    OPEN,
    OPEN_CURLY,
    OPEN_SQUARE,
    PLUS,
    SLASH,
    UNDERSCORE,
    byte_set,
    packed,
)
from plainly.tokens.blocks import fenced_end, mark_blocks
from plainly.tokens.cues import CONJUNCTION
from plainly.tokens.html import mark_forum_tag, mark_tag
from plainly.tokens.markdown import (
    mark_code_span,
    mark_emphasis,
    mark_footnote,
    mark_line,
    mark_link,
)
from plainly.tokens.paths import mark_call, mark_option, mark_path, mark_placeholder
from plainly.tokens.scan import (
    AS_BEFORE,
    DEFINES_LINKS,
    EACH_BYTE,
    IS_MARKED,
    MARKED_UNTIL,
    NEXT_TEXT,
    NO_MATCH,
    OPENS,
    SEARCH_BUDGET,
    UNKNOWN,
    Scan,
    cues_of,
    indent_end,
    letters_end,
    mark,
    run_end,
    stands_at,
)
from plainly.tokens.suspects import SUSPECT, may_lead_secret, secret_at

#: Per byte: whether it can start a region inside a line, and its weight as a sign of a block.
_INLINE, _HINT, _SURE_HINT = 1, 2, 4
_SIGNS = _INLINE * byte_set(b"\n`<[*_~/\\({-\xff")
_SIGNS |= _HINT * byte_set(b"=($") | _SURE_HINT * byte_set(b"\n{\\")
_SHAPES_LINE = byte_set(b"#>| \t")
_PROMPT = packed(b"$ ")
_SOFT_HYPHEN = packed("\N{SOFT HYPHEN}".encode())
_QUERIES = tuple(
    map(packed, (b"SELECT ", b"INSERT ", b"UPDATE ", b"DELETE ", b"CREATE ", b"select "))
)
_BUDGET_PER_BYTE, _LEAST_BUDGET, _MOST_BUDGET = 8, 4096, int(np.iinfo(np.int32).max)


@kernel
def _mark_fragments(scan: Scan, line_feed: int) -> None:
    """Mark both parts of a word that is hyphenated at the end of this line."""
    data, classes = scan.data, scan.classes
    end = line_feed
    while classes[end - 1] == SPACE and data[end - 1] != LINE_FEED:
        end -= 1
    hyphen = end - 1
    while data[hyphen] & 0xC0 == 0x80:
        hyphen -= 1
    if classes[hyphen] != HYPHEN and not stands_at(data, hyphen, _SOFT_HYPHEN):
        return
    start, second = hyphen, indent_end(data, classes, line_feed + 1)
    while classes[start - 1] <= MARK:
        start -= 1
    goes_on = classes[second] == LOWER or classes[second] == classes[hyphen - 1] <= CASELESS
    if hyphen - start < 2 or not goes_on or scan.roles[hyphen] or scan.roles[second]:
        return
    second_end = letters_end(classes, second)
    if not cues_of(scan, second, second_end) & CONJUNCTION:
        mark(scan.roles, scan.state, start, end, kinds.FRAGMENT)
        mark(scan.roles, scan.state, second, second_end, kinds.FRAGMENT)


@kernel
def _mark_at(scan: Scan, at: int) -> int:
    """Mark what starts with the sign at `at`, and return where to look on; or NO_MATCH."""
    data, byte = scan.data, scan.data[at]
    if byte == LINE_FEED:
        _mark_fragments(scan, at)
        mark_line(scan, at + 1)
        return NO_MATCH
    if byte == SLASH or byte == BACKSLASH:
        return mark_path(scan, at)
    if byte == DASH:
        return mark_option(scan, at)
    if byte == OPEN:
        return mark_call(scan, at)
    if byte == OPEN_CURLY:
        return mark_placeholder(scan, at)
    if byte == LESS:
        return mark_tag(scan, at)
    if data[at - 1] == BACKSLASH:
        return NO_MATCH
    if byte == OPEN_SQUARE:
        return mark_link(scan, at) or mark_footnote(scan, at) or mark_forum_tag(scan, at)
    if byte == BACKTICK:
        return fenced_end(scan, at, 0) or mark_code_span(scan, at)
    return mark_emphasis(scan, at)


@inline_kernel
def _next_sign(data: U8, classes: U8, at: int, signs: int) -> int:
    """Where the next of these `signs` stands outside a link. The end of the text is one."""
    signs |= _INLINE
    while True:
        found = 0
        for byte in range(8):
            found |= _SIGNS[data[at + byte]] + 0 << 8 * byte
        found &= signs * EACH_BYTE
        if not found:
            at += 8
            continue
        at += int(trailing_zeros(found) >> 3)
        is_hyphen = data[at] == DASH and data[at + 1] != DASH
        if is_hyphen or (data[at] == UNDERSCORE and classes[at - 1] <= DIGIT):
            at += 1
        elif data[at - 1] == COLON and stands_at(data, at - 1, AFTER_SCHEME):
            at = link_end(data, classes, at + 2, BLANK)
        else:
            return at


@kernel
def _mark_text(scan: Scan, start: int, end: int, first_sign: int) -> None:
    data, classes, roles = scan.data, scan.classes, scan.roles
    hints = _SURE_HINT * (classes[start] == SPACE or data[start] == MORE)
    for at in range(first_sign, end):
        hints += _SIGNS[data[at]] & ~_INLINE
        hints += _HINT * ((data[at] == OPEN) & (classes[at - 1] <= DIGIT))
    hints += _HINT * stands_at(data, first_sign, _PROMPT)
    for query in _QUERIES:
        hints += _SURE_HINT * stands_at(data, start, query)
    budget = min(_BUDGET_PER_BYTE * (end - start) + _LEAST_BUDGET, _MOST_BUDGET)
    if hints >= _SURE_HINT:
        scan.state[SEARCH_BUDGET] = budget
        mark_blocks(scan, start)
    scan.state[SEARCH_BUDGET] = budget
    scan.state[DEFINES_LINKS] = UNKNOWN
    mark_line(scan, start)
    at = _next_sign(data, classes, first_sign, _INLINE)
    while classes[at] != END:
        after = NO_MATCH if roles[at] else _mark_at(scan, at)
        at = _next_sign(data, classes, max(after, at + 1), _INLINE)


@inline_kernel
def first_sign_of(data: U8, classes: U8, start: int) -> int:
    """Where the first sign stands that could start a region; NO_MATCH in most posts."""
    may_be_query = (classes[start + 5] == UPPER) & (data[start + 6] == BLANK)
    is_query = False
    for query in _QUERIES:
        is_query |= may_be_query and stands_at(data, start, query)
    at = _next_sign(data, classes, start, _HINT)
    return at if classes[at] != END or is_query or _SHAPES_LINE[data[start]] else NO_MATCH


@kernel
def mark_regions(scan: Scan, starts: I32, count: int, columns: I32, region_ends: I32) -> None:
    """Mark the texts that are still to be scanned, and note where each one's last region ends."""
    for text in range(scan.state[NEXT_TEXT], count):
        scan.state[MARKED_UNTIL] = 0
        is_wanted = columns[text] != AS_BEFORE
        first_sign = first_sign_of(scan.data, scan.classes, starts[text]) if is_wanted else NO_MATCH
        if first_sign:
            _mark_text(scan, starts[text], starts[text + 1] - 1, first_sign)
        region_ends[text] = scan.state[MARKED_UNTIL]
    scan.state[IS_MARKED] = 1


@kernel
def prose_end(classes: U8, roles: U8, start: int, end: int, kind: int) -> int:
    """Where a token ends that may reach into a region. A personal detail is never cut short."""
    if kind == SUSPECT or kinds.kind_is(kind, kinds.PERSONAL):
        return end
    at = start + 1
    while at < end and not roles[at]:
        at += 1
    while classes[at - 1] == SPACE:
        at -= 1
    return at


@kernel
def _detail_at(scan: Scan, start: int, role: int) -> tuple[int, int]:
    """A link, an address or a personal number inside a region. Mentions are not looked for."""
    data, classes = scan.data, scan.classes
    if classes[start] > DIGIT:
        is_call = classes[start - 1] <= DIGIT
        return (NO_MATCH, role) if is_call else secret_at(scan, start)
    end = run_end(classes, start)
    if may_be_address(data, classes, end) and data[start - 1] != DOT:
        # A path may start with a site. Further on, a dotted name is a file.
        in_code = role != kinds.PATH or not scan.roles[start] & OPENS
        address_end, kind = address_at(scan, start, in_code)
        if address_end and kind != kinds.WORD:
            return address_end, kind
    if classes[start] == DIGIT or may_lead_secret(data, classes, start, end):
        return secret_at(scan, start)
    return NO_MATCH, role


@kernel
def region_token_at(scan: Scan, start: int) -> tuple[int, int]:
    """The token that starts here in a region. It ends at white space, or markup at a line's end."""
    data, classes, roles = scan.data, scan.classes, scan.roles
    role = roles[start] & ~OPENS
    at = end = start
    while at == start or roles[at] == role:
        if classes[at] == SPACE:
            if role != kinds.MARKUP or data[at] == LINE_FEED:
                break
            at += 1
            continue
        starts_run = classes[at] <= DIGIT and (at == start or classes[at - 1] > DIGIT)
        if starts_run or data[at] == PLUS or data[at] == OPEN:
            detail_end, kind = _detail_at(scan, at, role)
            if detail_end:
                return (detail_end, kind) if at == start else (end, role)
        at = end = at + width(data[at])
    return end, role
