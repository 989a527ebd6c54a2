"""Marks Markdown's code spans, emphasis, links, footnotes, headings, quotes, rules and tables.

The rules follow CommonMark, but are stricter where posts use the same signs for other ends.
Each function returns where to look on, or NO_MATCH.
"""

from plainly.engine.kernel import kernel
from plainly.engine.unicode import DIGIT, LOWER, PUNCTUATION, SPACE, UNSPACED, UPPER
from plainly.tokens import kinds
from plainly.tokens.addresses import AFTER_SCHEME
from plainly.tokens.ascii import (
    AT,
    BACKTICK,
    BANG,
    BLANK,
    CARET,
    CLOSE,
    CLOSE_SQUARE,
    COLON,
    HASH,
    LINE_FEED,
    MORE,
    ONE_BYTE,
    OPEN,
    OPEN_SQUARE,
    PIPE,
    TILDE,
    UNDERSCORE,
    byte_set,
    packed,
)
from plainly.tokens.scan import (
    ANY_LINES,
    DEFINES_LINKS,
    NO_MATCH,
    SEARCH_BUDGET,
    UNKNOWN,
    Scan,
    digits_end,
    indent_end,
    is_line_edge,
    line_end,
    mark,
    repeat_end,
    run_end,
    search,
    stands_at,
)

_BEFORE_EMPHASIS = byte_set(b"([{\"'")
_STARTS_EMPHASIS = byte_set(b"([\"'*_~`#@$\xc2\xe2")
_BEFORE_FOOTNOTE = byte_set(b'.,;:!?")]\x82\x9d')  # with the last bytes of 。 and ”
_IN_RULE, _DRAWS_RULE = byte_set(b"-=*_|: \r"), byte_set(b"-=*_")
_IN_CITATION = byte_set(b",-")
_CLOSE, _BRACKET_LINE = packed(b")"), packed(b"\n[")
_STARTS_TITLE, _STARTS_TARGET = byte_set(b"\"'("), byte_set(b"/#<.")
_BULLETS, _IN_BOX = byte_set(b"-*+"), byte_set(b" xX")
_WWW, _BOX, _BOX_END = packed(b"www."), packed(b" ["), packed(b"] ")
_LONGEST_LABEL = 400


@kernel
def mark_code_span(scan: Scan, start: int) -> int:
    """A backtick after a letter is an apostrophe, and ``this'' is a quotation."""
    data, classes = scan.data, scan.classes
    inside = repeat_end(data, start, BACKTICK)
    size = inside - start
    if classes[start - 1] <= UPPER and size < 3:
        return inside
    if size == 2 and data[inside] == BLANK and data[inside + 1] != BACKTICK:
        return inside
    close, lines = inside, ANY_LINES if size >= 3 else 1
    while True:
        close = search(data, scan.state, close, ONE_BYTE | BACKTICK, lines)
        if not close:
            return inside
        end = repeat_end(data, close, BACKTICK)
        if end - close == size:
            break
        scan.state[SEARCH_BUDGET] -= end - close
        close = end
    if size < 3 and classes[end] <= UPPER and run_end(classes, inside) != close:
        return inside
    if size < 3 and classes[close - 1] == SPACE and classes[inside] != SPACE:
        return inside
    mark(scan.roles, scan.state, start, inside, kinds.MARKUP)
    mark(scan.roles, scan.state, inside, close, kinds.CODE)
    mark(scan.roles, scan.state, close, end, kinds.MARKUP)
    return end


@kernel
def mark_emphasis(scan: Scan, start: int) -> int:
    """`*so*`, `**so**`, `_so_` and `~~so~~`, within one line. `__init__` is code."""
    data, classes, sign = scan.data, scan.classes, scan.data[start]
    inside = repeat_end(data, start, sign)
    size, before = inside - start, classes[start - 1]
    is_free = before >= SPACE or _BEFORE_EMPHASIS[data[start - 1]] or scan.roles[start - 1]
    is_unspaced = before == UNSPACED or (before == PUNCTUATION and data[start - 1] >= 0x80)
    if not (is_free or (size == 2 and is_unspaced)):
        return inside
    if size > 3 or (sign == TILDE and size != 2):
        return inside
    if classes[inside] > UNSPACED and not _STARTS_EMPHASIS[data[inside]]:
        return inside
    if data[inside + 1] == sign and classes[inside] != DIGIT and classes[inside + 2] > UNSPACED:
        return inside  # a face, such as *_* or *o*
    close = end = inside
    while True:
        close = search(data, scan.state, end, ONE_BYTE | sign, 1)
        if not close:
            return inside
        end = repeat_end(data, close, sign)
        goes_on = classes[end] <= UPPER or classes[end] == DIGIT or data[end] == AT
        closes = classes[close - 1] < SPACE and not goes_on and not scan.roles[close]
        if closes and end - close >= size:
            break
        if classes[close - 1] == SPACE and end - close == size:  # another one opens, or multiplies
            return inside
    if sign == UNDERSCORE and size == 2 and classes[inside] == LOWER:
        name_end = inside
        while classes[name_end] <= DIGIT or data[name_end] == UNDERSCORE:
            name_end += 1
        if name_end == end:
            mark(scan.roles, scan.state, start, end, kinds.CODE)
            return end
    mark(scan.roles, scan.state, start, inside, kinds.MARKUP)
    mark(scan.roles, scan.state, end - size, end, kinds.MARKUP)
    return inside


@kernel
def _label_end(scan: Scan, start: int) -> int:
    """Where the bracket stands that closes this one in its line; or NO_MATCH."""
    data, close, depth = scan.data, start, 0
    while close - start < _LONGEST_LABEL and not is_line_edge(data, close):
        depth += (data[close] == OPEN_SQUARE) - (data[close] == CLOSE_SQUARE)
        if depth == 0:
            return NO_MATCH if scan.roles[close] else close
        close += 1
    return NO_MATCH


@kernel
def _definition_at(scan: Scan, start: int) -> tuple[int, int]:
    """The span of the target in a line like `[ref]: target "title"`; or NO_MATCH."""
    data, classes = scan.data, scan.classes
    close = _label_end(scan, start)
    if not close or data[close + 1] != COLON or data[start + 1] == CARET:
        return NO_MATCH, NO_MATCH
    target = end = indent_end(data, classes, close + 2)
    while classes[end] < SPACE:
        end += 1
    rest = indent_end(data, classes, end)
    is_link = stands_at(data, run_end(classes, target), AFTER_SCHEME)
    is_link |= stands_at(data, target, _WWW)
    is_link |= _STARTS_TARGET[data[target]] != 0 and classes[end - 1] <= DIGIT
    is_alone = is_line_edge(data, rest) or _STARTS_TITLE[data[rest]] != 0
    return (target, end) if is_link and is_alone else (NO_MATCH, NO_MATCH)


@kernel
def _defines_links(scan: Scan, at: int) -> bool:
    """Without a definition, `[Help][urgent]` is only tags. Those before `at` are known already."""
    state = scan.state
    while state[DEFINES_LINKS] == UNKNOWN:
        at = search(scan.data, state, at + 1, _BRACKET_LINE, ANY_LINES)
        if not at or _definition_at(scan, at + 1)[0]:
            state[DEFINES_LINKS] = at != NO_MATCH
    return bool(state[DEFINES_LINKS])


@kernel
def mark_link(scan: Scan, start: int) -> int:
    """`[label](target "title")`, `[label][ref]` and pictures. The label stays prose."""
    data, classes, roles = scan.data, scan.classes, scan.roles
    close, depth = _label_end(scan, start), 0
    if data[close + 1] == OPEN_SQUARE and close and classes[start - 1] > DIGIT:
        last = _label_end(scan, close + 1)
        if last and digits_end(classes, start + 1) != close and _defines_links(scan, last):
            mark(roles, scan.state, start - (data[start - 1] == BANG), start + 1, kinds.MARKUP)
            mark(roles, scan.state, close, last + 1, kinds.MARKUP)
            return start + 1
    if not close or data[close + 1] != OPEN:
        return NO_MATCH
    target = end = close + 2
    while classes[end] < SPACE and (data[end] != CLOSE or depth) and scan.state[SEARCH_BUDGET] > 0:
        depth += (data[end] == OPEN) - (data[end] == CLOSE)
        end += 1
    has_title = data[end] == BLANK and _STARTS_TITLE[data[end + 1]] and data[end + 1] != OPEN
    last = search(data, scan.state, end, _CLOSE, 1) if has_title else end
    if not last or data[last] != CLOSE:
        scan.state[SEARCH_BUDGET] -= end - target
        return NO_MATCH
    mark(roles, scan.state, start - (data[start - 1] == BANG), start + 1, kinds.MARKUP)
    mark(roles, scan.state, close, target, kinds.MARKUP)
    mark(roles, scan.state, target, end, kinds.PATH)
    mark(roles, scan.state, end, last + 1, kinds.MARKUP)
    return start + 1


@kernel
def mark_footnote(scan: Scan, start: int) -> int:
    """`[^3]`, and `[3]`, `[a]` or `[note 3]` directly after punctuation."""
    data, classes = scan.data, scan.classes
    first = start + 1 + (data[start + 1] == CARET)
    if first == start + 1 and not (
        _BEFORE_FOOTNOTE[data[start - 1]] and classes[start - 1] > UNSPACED
    ):
        return NO_MATCH
    close = word_end = run_end(classes, first)
    is_word = close - first > 1 and classes[first] != DIGIT and first == start + 1
    if is_word and data[close] == BLANK:  # [note 3], [citation needed]
        close, is_word = run_end(classes, close + 1), classes[first] != LOWER
    while _IN_CITATION[data[close]] and classes[close + 1 + (data[close + 1] == BLANK)] == DIGIT:
        close = digits_end(classes, close + 2)
    if data[close] != CLOSE_SQUARE or close == first or is_word:
        return NO_MATCH
    # Treebanks have the brackets and words as tokens of their own.
    mark(scan.roles, scan.state, start, first, kinds.MARKUP)
    mark(scan.roles, scan.state, first, word_end, kinds.MARKUP)
    mark(scan.roles, scan.state, word_end + (data[word_end] == BLANK), close, kinds.MARKUP)
    mark(scan.roles, scan.state, close, close + 1, kinds.MARKUP)
    return close + 1


@kernel
def mark_line(scan: Scan, line: int) -> None:
    """Mark what shapes a whole line: a quote, heading, rule, table, task or link's definition."""
    data, classes, roles = scan.data, scan.classes, scan.roles
    at = indent_end(data, classes, line)
    if roles[at]:
        return
    while data[at] == MORE and data[at + 1] == BLANK and classes[at + 2] != DIGIT:
        mark(roles, scan.state, at, at + 1, kinds.MARKUP)
        at += 2
    is_box = stands_at(data, at + 1, _BOX) and _IN_BOX[data[at + 3]] != 0
    if _BULLETS[data[at]] and is_box and stands_at(data, at + 4, _BOX_END):
        mark(roles, scan.state, at + 2, at + 5, kinds.MARKUP)
    elif data[at] == OPEN_SQUARE:
        target, end = _definition_at(scan, at)
        if target:
            scan.state[DEFINES_LINKS] = 1
            mark(roles, scan.state, at, target, kinds.MARKUP)
            mark(roles, scan.state, target, end, kinds.PATH)
            mark(roles, scan.state, end, line_end(data, end), kinds.MARKUP)
    elif data[at] == HASH:
        end = repeat_end(data, at, HASH)
        means_number = end == at + 1 and (classes[end + 1] == LOWER or classes[end + 1] == DIGIT)
        if data[end] == BLANK and end - at <= 6 and not means_number:
            mark(roles, scan.state, at, end, kinds.MARKUP)
    elif _IN_RULE[data[at]]:
        end, drawn = at, 0
        while _IN_RULE[data[end]]:
            drawn += _DRAWS_RULE[data[end]] + 0
            end += 1
        stands_alone = data[line - 1] == data[end] and data[end] != LINE_FEED
        if drawn >= 3 and is_line_edge(data, end) and not stands_alone:
            mark(roles, scan.state, at, end, kinds.MARKUP)
        elif data[at] == PIPE:
            end = line_end(data, at)
            while classes[end - 1] == SPACE:
                end -= 1
            for place in range(at, end if data[end - 1] == PIPE and end > at + 2 else at):
                if data[place] == PIPE:
                    mark(roles, scan.state, place, place + 1, kinds.MARKUP)
