"""Links, e-mail addresses, mentions and hashtags."""

from plainly.engine.arrays import U8
from plainly.engine.kernel import kernel
from plainly.engine.unicode import DIGIT, JOINER, LOWER, MARK, SPACE, UNSPACED, UPPER
from plainly.tokens import kinds
from plainly.tokens.ascii import AT, COLON, DASH, DOT, SLASH, UNDERSCORE, byte_set
from plainly.tokens.conventions import DOMAIN, FILE_ENDING
from plainly.tokens.scan import NO_MATCH, Scan, digits_end, listed, run_end

ADDRESS_GOES_ON = byte_set(b".-_+@:")
_IN_NAME = byte_set(b".-_+")
_NEVER_IN_LINK = byte_set(b'<>"`\x7f' + bytes(range(32)))
_NEVER_ENDS_LINK = byte_set(b".,;:!?'*([{|\\^")
_OPENERS, _CLOSERS = byte_set(b"([{"), byte_set(b")]}")
_STARTS_PATH = byte_set(b"/?#")
_W = ord("w")
# Looking no further ahead than a real name is long keeps the scan linear.
_LONGEST_NAME = 128


@kernel
def _link_end(data: U8, classes: U8, at: int) -> int:
    """Where a link ends, leaving out the punctuation of the sentence around it."""
    end, depth = at, 0
    while classes[at] < SPACE and not _NEVER_IN_LINK[data[at]]:
        if data[at] >= 0x80:
            glued_text = classes[at] == UNSPACED and classes[at - 1] <= DIGIT
            if classes[at] > UNSPACED or glued_text:
                break
        depth += (_OPENERS[data[at]] + 0) - (_CLOSERS[data[at]] + 0)
        if depth < 0:
            break
        at += 1
        if not _NEVER_ENDS_LINK[data[at - 1]]:
            end = at
    return end


@kernel
def _name_end(data: U8, classes: U8, start: int) -> tuple[int, int]:
    """The end of a name like `a.b-c`, and of its last dot (NO_MATCH if it has none)."""
    at, last_dot = start, NO_MATCH
    while at - start < _LONGEST_NAME:
        if classes[at] > DIGIT and not (_IN_NAME[data[at]] and classes[at + 1] <= DIGIT):
            return at, last_dot
        at += 1
        if data[at - 1] == DOT:
            last_dot = at
    return start, NO_MATCH


@kernel
def _is_host(scan: Scan, start: int, ending: int, end: int) -> bool:
    """Whether a dotted name is a site, and not two words that lack a space."""
    data, classes = scan.data, scan.classes
    if data[start] | 32 == _W and data[start + 1] | 32 == _W and data[start + 2] | 32 == _W:
        return bool(data[start + 3] == DOT and ending > start + 4)
    if classes[ending] > UPPER or classes[ending] != classes[end - 1] or end - ending < 2:
        return False
    if end - ending == 2 and classes[ending] == LOWER:
        has_path = data[end] == SLASH and classes[end + 1] <= DIGIT
        if has_path or (ending - start > 5 and DOT in (data[ending - 4], data[ending - 5])):
            return True
    return listed(scan, ending, end, DOMAIN)


@kernel
def address_at(scan: Scan, start: int, first_end: int) -> tuple[int, int]:
    """A link, e-mail address or file name whose first run of letters ends at `first_end`."""
    data, classes = scan.data, scan.classes
    if data[first_end] == COLON and data[first_end + 1] == SLASH and data[first_end + 2] == SLASH:
        return _link_end(data, classes, first_end + 3), kinds.URL
    end, ending = _name_end(data, classes, start)
    if data[end] == AT and classes[end + 1] <= DIGIT:
        host_end, host_ending = _name_end(data, classes, end + 1)
        if host_ending and classes[host_ending] <= MARK:
            return host_end, kinds.EMAIL
    if ending and _is_host(scan, start, ending, end):
        if data[end] == COLON and classes[end + 1] == DIGIT:
            end = digits_end(classes, end + 1)
        if _STARTS_PATH[data[end]] and (data[end] == SLASH or classes[end + 1] <= DIGIT):
            end = _link_end(data, classes, end)
        return end, kinds.URL
    if ending and listed(scan, ending, end, FILE_ENDING):
        return end, kinds.WORD
    return NO_MATCH, kinds.WORD


@kernel
def tag_end(data: U8, classes: U8, at: int, is_hashtag: bool) -> int:
    """The end of the name after `@` or `#`. Digits alone are not a name."""
    start = at
    while True:
        at = run_end(classes, at)
        unspaced = classes[at] == UNSPACED and (
            is_hashtag or at == start or classes[at - 1] > DIGIT or classes[at - 1] == MARK
        )
        joiner = classes[at] == JOINER and at > start and classes[at + 3] <= MARK
        dash = data[at] == DASH and is_hashtag and classes[at - 1] == UPPER
        if data[at] == UNDERSCORE or unspaced or (dash and classes[at + 1] == DIGIT):
            at += 1
        elif joiner and data[at] == 0xE2:
            at += 3
        else:
            break
    return at if at > digits_end(classes, start) and classes[start] != MARK else NO_MATCH
