"""What stands in a word or an address without ending it: invisible signs and wrapped lines."""

from plainly.engine.arrays import U8
from plainly.engine.kernel import inline_kernel, kernel
from plainly.engine.unicode import DIGIT, END, LOWER, SPACE, UNSPACED, code_point, width
from plainly.tokens.ascii import AT, DASH, LINE_FEED, byte_set, packed
from plainly.tokens.scan import MENDED_BYTES, NO_MATCH, Scan, indent_end, stands_at

#: The soft hyphen and the zero-width characters. Marks of direction are not among them.
INVISIBLE = "\xad\u200b\u200c\u200d\u2060\ufeff"
_INVISIBLE = tuple(map(ord, INVISIBLE))
#: The first bytes of those, of a hyphen, and of what else `_mended_at` replaces.
_MAY_BREAK = byte_set(b"\xc2\xe2\xef-@%")
_HYPHENS = tuple(map(ord, "-\xad\N{HYPHEN}"))
_ESCAPED_AT = packed(b"%40")
#: Where an address starts in a mended copy: rules look back so far.
MENDED_START = 2
_MENDED_END = MENDED_BYTES - 24


@kernel
def invisible_end(data: U8, classes: U8, at: int) -> int:
    while data[at] >= 0xC2 and classes[at] != END and code_point(data, at) in _INVISIBLE:
        at += width(data[at])
    return at


@kernel
def next_line(data: U8, classes: U8, at: int) -> int:
    """Where the next line's text starts, if only white space is left of this one; or NO_MATCH."""
    at = indent_end(data, classes, at)
    return indent_end(data, classes, at + 1) if data[at] == LINE_FEED else NO_MATCH


@kernel
def break_end(data: U8, classes: U8, at: int) -> int:
    """The end of a hyphen that wraps a line, or of invisible signs; else `at`."""
    if not _MAY_BREAK[data[at]]:
        return at
    if classes[at - 1] <= DIGIT and code_point(data, at) in _HYPHENS:
        second = next_line(data, classes, at + width(data[at]))
        if second and classes[second] == LOWER:
            return second
    end = invisible_end(data, classes, at)
    return end if classes[end] < SPACE and classes[end] != UNSPACED else at


@inline_kernel
def may_wrap(data: U8, at: int) -> bool:
    return bool(data[at] == DASH or data[at] == AT or data[at] == 0xE2)


@kernel
def _mended_at(data: U8, classes: U8, at: int) -> tuple[int, int]:
    """The place of the byte that is read next, and where to read on. `%40` is read as one."""
    at = break_end(data, classes, at)
    if stands_at(data, at, _ESCAPED_AT):
        return at, at + 3
    if data[at] == AT and classes[at - 1] <= DIGIT:
        return at, next_line(data, classes, at + 1) or at + 1
    return at, at + 1


@kernel
def mend(scan: Scan, start: int) -> bool:
    """Copy the text up to the next space to `scan.mended` without its breaks, if it has any."""
    data, classes, out = scan.data, scan.classes, scan.mended
    at, size, is_broken = start, MENDED_START, False
    while classes[at] < SPACE and size < _MENDED_END:
        place, after = _mended_at(data, classes, at) if _MAY_BREAK[data[at]] else (at, at + 1)
        is_broken |= after > at + 1
        out[size] = data[place] if after == place + 1 else AT
        out[MENDED_BYTES + size] = classes[place]
        at, size = after, size + 1
    if is_broken:
        for back in range(1, MENDED_START + 1):
            out[MENDED_START - back] = data[max(start - back, 0)]
            out[MENDED_BYTES + MENDED_START - back] = classes[max(start - back, 0)]
        while data[at] & 0xC0 == 0x80:
            at, size = at - 1, size - 1
        for padding in range(size, MENDED_BYTES):
            out[padding], out[MENDED_BYTES + padding] = 0xFF, END
    return is_broken


@kernel
def written_end(data: U8, classes: U8, start: int, mended_end: int) -> int:
    """The place in the text for an end in the mended copy of what is at `start`."""
    for _ in range(MENDED_START, mended_end):
        start = _mended_at(data, classes, start)[1]
    return start
