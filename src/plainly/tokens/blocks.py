"""Marks blocks of code: fenced ones as CommonMark has them, and runs of lines that plainly are."""

from plainly.engine.kernel import kernel
from plainly.engine.unicode import DIGIT, END, LOWER, SPACE
from plainly.tokens import kinds
from plainly.tokens.ascii import BACKTICK, BLANK, COLON, LINE_FEED, TAB, TILDE, byte_set
from plainly.tokens.scan import (
    NO_MATCH,
    SEARCH_BUDGET,
    Scan,
    indent_end,
    is_line_edge,
    line_end,
    mark,
    repeat_end,
)
from plainly.tokens.source_lines import CERTAIN, COMMENT, DOUBTFUL, PROMPT, PROSE, score_line

_IN_INFO = byte_set(b"+#-_.{}=\"', :")
_STARTS_HEADER = byte_set(b"\"'[.")  # a directive, a section or a selector
_FENCE, _BLOCK_INDENT = 3, 4
_LONGEST_INFO, _TERSE_BLANKS = 60, 2
#: The points that make a run of lines code: if it is indented, if not, and to take in the comments
#: that blank lines part it from.
_INDENTED_POINTS, _ENOUGH_POINTS, _PROGRAM_POINTS = 2, 6, 8


@kernel
def _closing_fence(scan: Scan, at: int, sign: int, size: int, indent: int) -> int:
    """Where the fence starts that closes a block. In chat, it may end a line of the code."""
    data, classes = scan.data, scan.classes
    start, trailing = at, NO_MATCH
    while classes[at] != END:
        line, first = at + 1, indent_end(data, classes, at + 1)
        after = repeat_end(data, first, sign)
        is_fence = after - first >= size and first - line < indent + _BLOCK_INDENT
        if is_fence and is_line_edge(data, indent_end(data, classes, after)):
            return first
        at = line_end(data, first)
        while first < at and not trailing and sign == BACKTICK:
            after = repeat_end(data, first, sign)
            trailing, first = first * (after - first >= size), after + 1
    scan.state[SEARCH_BUDGET] -= at - start
    return trailing


@kernel
def fenced_end(scan: Scan, start: int, indent: int) -> int:
    """Mark the block that a fence at `start` opens, and return its end; or NO_MATCH."""
    data, classes, sign = scan.data, scan.classes, scan.data[start]
    if (sign != BACKTICK and sign != TILDE) or scan.state[SEARCH_BUDGET] <= 0:
        return NO_MATCH
    info = at = repeat_end(data, start, sign)
    while at - info < _LONGEST_INFO and (classes[at] <= DIGIT or _IN_INFO[data[at]]):
        at += 1
    body = indent_end(data, classes, at)
    if info - start < _FENCE or classes[body] == END or not is_line_edge(data, body):
        return NO_MATCH
    close = _closing_fence(scan, body, sign, info - start, indent)
    end = close
    if close:
        end = repeat_end(data, close, sign)
    else:
        close = end = body
        while classes[end] != END:
            close = end = end + 1
        if sign == TILDE:  # a row of tildes is more often an ornament
            return NO_MATCH
    mark(scan.roles, scan.state, start, at, kinds.MARKUP)
    mark(scan.roles, scan.state, at, close, kinds.CODE)
    mark(scan.roles, scan.state, close, end, kinds.MARKUP)
    return end


@kernel
def _run_end(scan: Scan, start: int, lead: int) -> int:
    """Mark the run of lines from `start` if it is code, and return where to look on.

    The comments from `lead` belong to it if it is a program.
    """
    data, classes = scan.data, scan.classes
    line = end = tail = start
    total = best = 0
    all_indented, in_output = True, False
    while True:
        first = indent_end(data, classes, line)
        stop = first
        if is_line_edge(data, first):
            in_output = False
        elif repeat_end(data, first, BACKTICK) - first >= _FENCE:
            break
        else:
            stop, points = score_line(scan, first)
            is_indented = first - line >= _BLOCK_INDENT or data[line] == TAB
            if points == PROMPT:
                in_output, points = True, CERTAIN
            # Inside a program, what is indented or joined to it belongs to it, however it looks.
            is_inside = first > line and best > 1 + all_indented
            is_inside |= total >= _PROGRAM_POINTS and (
                points == DOUBTFUL or (line == tail + 1 and classes[first] == LOWER)
            )
            if (points == PROSE or points == DOUBTFUL) and not in_output and not is_inside:
                break
            all_indented &= is_indented or points == COMMENT
            if points > 0:
                total += 2 * (first > line and end > start and data[end - 1] == COLON)  # a suite
                total, best = total + points + is_indented, max(best, points)
            if points > 0 or in_output or (first > line and total > 0 and line == end + 1):
                end = stop
            if points == COMMENT or points == DOUBTFUL or first > line or end == stop:
                tail = stop
        line = stop + 1
        if classes[stop] == END:
            break
    if all_indented:
        is_code = best >= _INDENTED_POINTS
    else:
        is_code = best >= CERTAIN or (total >= _ENOUGH_POINTS and best > 1)
    if is_code:
        is_program = total >= _PROGRAM_POINTS or (best >= CERTAIN and not all_indented)
        ends_text = classes[line - 1] == END
        first, end = (lead, tail if ends_text else end) if is_program else (start, end)
        mark(scan.roles, scan.state, first, end, kinds.CODE)
    return line


@kernel
def _introduced_end(scan: Scan, line: int) -> int:
    """Mark the terse, indented lines after a colon and a blank line. Returns their end."""
    data, classes = scan.data, scan.classes
    before, line_feeds = line, 0
    while classes[before - 1] == SPACE:
        before, line_feeds = before - 1, line_feeds + (data[before - 1] == LINE_FEED)
    if data[before - 1] != COLON or line_feeds < 2:
        return NO_MATCH
    start, end = line, NO_MATCH
    while True:
        first = indent_end(data, classes, line)
        stop, blanks = line_end(data, first), 0
        for at in range(first, stop):
            blanks += data[at] == BLANK
        is_indented = first - line >= _BLOCK_INDENT or data[line] == TAB
        if not is_indented or classes[first] != LOWER or blanks > _TERSE_BLANKS:
            break
        end, line = stop, stop + 1
        if classes[stop] == END:
            break
    mark(scan.roles, scan.state, start, end, kinds.CODE)
    return end


@kernel
def mark_blocks(scan: Scan, line: int) -> None:
    """Mark the blocks of the text that starts at `line`."""
    data, classes = scan.data, scan.classes
    lead = NO_MATCH  # the first of the comments since the last prose
    while True:
        first = indent_end(data, classes, line)
        stop = first
        if not is_line_edge(data, first):
            stop, points = fenced_end(scan, first, first - line), PROSE
            if not stop:
                stop, points = score_line(scan, first)
            if points > 0 or points == PROMPT:
                stop = max(stop, _run_end(scan, line, lead or line) - 1)
                points = PROSE if scan.roles[first] else 0
                lead = lead or line
            if first > line and not scan.roles[first]:
                stop = max(stop, _introduced_end(scan, line))
            is_header = (points == 0 or points == DOUBTFUL) and (
                lead != NO_MATCH or _STARTS_HEADER[data[first]] != 0
            )
            lead = (lead or line) if points == COMMENT or is_header else NO_MATCH
            stop = line_end(data, stop)
        if classes[stop] == END:
            return
        line = stop + 1
