"""Marks the tags of HTML, XML and BBCode, and what some of their elements hold."""

from plainly.engine.arrays import U8
from plainly.engine.kernel import kernel
from plainly.engine.unicode import DIGIT, SPACE, UPPER
from plainly.tokens import kinds
from plainly.tokens.ascii import (
    BANG,
    CLOSE_SQUARE,
    DOUBLE_QUOTE,
    EQUALS,
    LESS,
    MORE,
    ONE_BYTE,
    QUESTION,
    QUOTE,
    SLASH,
    byte_set,
    packed,
)
from plainly.tokens.cues import CODE_ELEMENT, ELEMENT, FORUM_ELEMENT, HIDDEN_ELEMENT
from plainly.tokens.scan import (
    ANY_LINES,
    NO_MATCH,
    Scan,
    cues_of,
    mark,
    run_end,
    search,
    stands_at,
)

_IN_NAME = byte_set(b"-_:")
_IN_ATTRIBUTE = byte_set(b"-_:.@")
_OPEN_COMMENT, _CLOSE_COMMENT, _TAG_END = packed(b"<!--"), packed(b"-->"), packed(b">")
_CLOSING_TAG, _CLOSING_FORUM_TAG, _FORUM_TAG_END = packed(b"</"), packed(b"[/"), packed(b"]")
_MOST_VALUE_LINES = 20


@kernel
def _name_end(data: U8, classes: U8, at: int) -> int:
    while (classes[at] <= DIGIT and data[at] < 0x80) or (
        _IN_NAME[data[at]] and classes[at + 1] <= UPPER
    ):
        at += 1
    return at


@kernel
def _attributes_end(scan: Scan, at: int) -> tuple[int, int, int]:
    """The end of a tag or NO_MATCH, and how many attributes it has with and without a value."""
    data, classes = scan.data, scan.classes
    valued = bare = 0
    while True:
        spaced = at
        while classes[at] == SPACE:
            at += 1
        if data[at + (data[at] == SLASH)] == MORE:
            return at + 1 + (data[at] == SLASH), valued, bare
        name = at
        while classes[at] <= DIGIT or _IN_ATTRIBUTE[data[at]]:
            at += 1
        if at == name or (name == spaced and not valued):
            return NO_MATCH, 0, 0
        sign = at + (classes[at] == SPACE)
        if data[sign] != EQUALS:
            bare += 1
            continue
        at, valued = sign + 1 + (classes[sign + 1] == SPACE), valued + 1
        if data[at] == DOUBLE_QUOTE or data[at] == QUOTE:
            close = search(data, scan.state, at + 1, ONE_BYTE | data[at], _MOST_VALUE_LINES)
            if not close:
                return NO_MATCH, 0, 0
            at = close + 1
        else:
            while classes[at] < SPACE and data[at] != MORE and data[at] != LESS:
                at += 1


@kernel
def _closing_tag(scan: Scan, opener: int, name: int, name_end: int, start: int) -> int:
    """Where the next tag starts that has this name after the packed `opener`; or NO_MATCH."""
    data, classes, state = scan.data, scan.classes, scan.state
    at = search(data, state, start, opener, ANY_LINES)
    while at:
        size = 0
        while name + size < name_end and data[at + 2 + size] | 32 == data[name + size] | 32:
            size += 1
        if name + size == name_end and classes[at + 2 + size] > DIGIT:
            return at
        at = search(data, state, at + 2, opener, ANY_LINES)
    return NO_MATCH


@kernel
def _declaration_end(scan: Scan, start: int) -> int:
    """The end of a comment, `<!DOCTYPE html>` or `<?xml …?>`."""
    data, classes = scan.data, scan.classes
    if stands_at(data, start, _OPEN_COMMENT):
        close = search(data, scan.state, start + 4, _CLOSE_COMMENT, ANY_LINES)
        return close + 3 if close else NO_MATCH
    close = search(data, scan.state, start, _TAG_END, 3) if classes[start + 2] <= UPPER else 0
    return close + 1 if close else NO_MATCH


@kernel
def _mark_code(scan: Scan, start: int, end: int) -> None:
    """Mark the code that an element holds, and the elements that colour it."""
    data, classes = scan.data, scan.classes
    mark(scan.roles, scan.state, start, end, kinds.CODE)
    at = start
    while at < end:
        name = at + 1 + (data[at + 1] == SLASH)
        stop = NO_MATCH
        if data[at] == LESS and classes[name] <= UPPER:
            name_end = _name_end(data, classes, name)
            if cues_of(scan, name, name_end) & ELEMENT:
                stop = min(_attributes_end(scan, name_end)[0], end)
        if stop:
            mark(scan.roles, scan.state, at, stop, kinds.MARKUP)
        at = stop or at + 1


@kernel
def mark_tag(scan: Scan, start: int) -> int:
    """Mark the tag that starts with this `<`, and return where prose goes on; or NO_MATCH."""
    data, classes = scan.data, scan.classes
    closes = data[start + 1] == SLASH
    name = start + 1 + closes
    if data[name] == BANG or data[name] == QUESTION:
        end = _declaration_end(scan, start)
        if end:
            mark(scan.roles, scan.state, start, end, kinds.MARKUP)
        return end
    if classes[name] > UPPER or data[name] >= 0x80:
        return NO_MATCH
    name_end = _name_end(data, classes, name)
    end, valued, bare = _attributes_end(scan, name_end)
    if not end:
        return NO_MATCH
    cues = cues_of(scan, name, name_end)
    is_plain = closes or valued or data[end - 2] == SLASH or (cues & ELEMENT and not bare)
    close = NO_MATCH
    if not closes and (not is_plain or cues & (CODE_ELEMENT | HIDDEN_ELEMENT)):
        close = _closing_tag(scan, _CLOSING_TAG, name, name_end, end)
    if not (is_plain or close):
        return NO_MATCH
    mark(scan.roles, scan.state, start, end, kinds.MARKUP)
    if close and cues & HIDDEN_ELEMENT:
        mark(scan.roles, scan.state, end, close, kinds.MARKUP)
        return close
    if close and cues & CODE_ELEMENT:
        _mark_code(scan, end, close)
        return close
    return end


@kernel
def mark_forum_tag(scan: Scan, start: int) -> int:
    """Likewise for `[b]`, `[url=…]` and `[/b]`. An opening tag must be closed."""
    data, classes = scan.data, scan.classes
    closes = data[start + 1] == SLASH
    name = start + 1 + closes
    if classes[name] > UPPER:
        return NO_MATCH
    name_end = run_end(classes, name)
    cues = cues_of(scan, name, name_end)
    if not cues & FORUM_ELEMENT or (data[name_end] != CLOSE_SQUARE and data[name_end] != EQUALS):
        return NO_MATCH
    last = search(data, scan.state, name_end, _FORUM_TAG_END, 1)
    if not last:
        return NO_MATCH
    close = last if closes else _closing_tag(scan, _CLOSING_FORUM_TAG, name, name_end, last)
    if not close:
        return NO_MATCH
    mark(scan.roles, scan.state, start, last + 1, kinds.MARKUP)
    if cues & CODE_ELEMENT and not closes:
        mark(scan.roles, scan.state, last + 1, close, kinds.CODE)
        return close
    return last + 1
