"""Marks what programs name in running text: paths, calls, long options and placeholders.

Each function returns where to look on, or NO_MATCH.
"""

from plainly.engine.arrays import U8
from plainly.engine.kernel import kernel
from plainly.engine.unicode import DIGIT, LOWER, SPACE, UPPER
from plainly.tokens import kinds
from plainly.tokens.ascii import (
    AT,
    BACKSLASH,
    CLOSE,
    COLON,
    DASH,
    DOLLAR,
    DOT,
    EQUALS,
    HASH,
    OPEN,
    OPEN_CURLY,
    PERCENT,
    SLASH,
    TILDE,
    UNDERSCORE,
    byte_set,
    packed,
)
from plainly.tokens.cues import FILE_ENDING, FOLDER
from plainly.tokens.scan import (
    NO_MATCH,
    Scan,
    cues_of,
    is_line_edge,
    mark,
    run_end,
    search,
    stands_at,
)

_IN_PATH = byte_set(b"/\\._-~%$+@")
_IN_NAME = byte_set(b"._")
_QUOTES = byte_set(b"\"'")
_REDDIT_USER, _CLOSE_CURLY = packed(b"/u/"), packed(b"}")
_LONGEST_NAME, _LONGEST_ARGUMENTS = 128, 120


@kernel
def _is_in_path(data: U8, classes: U8, at: int) -> bool:
    return bool((classes[at] <= DIGIT and data[at] < 0xE0) or _IN_PATH[data[at]])


@kernel
def _is_rooted(data: U8, classes: U8, start: int, slash: int, slashes: int) -> bool:
    r"""`/usr/bin`, `./run`, `~/notes`, `.git/hooks`, `$HOME/bin`, `C:\Users`, `\\host\share`."""
    if start == slash:
        is_share = data[start] == BACKSLASH and data[start + 1] == BACKSLASH and slashes > 2
        is_root = data[start] == SLASH and slashes > 1 and classes[start + 1] <= UPPER
        return bool(is_share or (is_root and not stands_at(data, start, _REDDIT_USER)))
    if data[slash - 1] == COLON:
        return True
    if data[start] == TILDE:
        return slash == start + 1
    if data[start] == DOT:
        return bool(slash - start <= 2 or classes[start + 1] == LOWER)
    return bool((data[start] == DOLLAR or data[start] == PERCENT) and classes[start + 1] == UPPER)


@kernel
def mark_path(scan: Scan, slash: int) -> int:
    """A slash between words is no path: it takes a root, a file's ending or a usual folder."""
    data, classes = scan.data, scan.classes
    start = slash
    if data[slash - 1] == COLON:
        if classes[slash - 2] > UPPER or classes[slash - 3] <= DIGIT or classes[slash + 1] > DIGIT:
            return NO_MATCH
        start -= 2
    while _is_in_path(data, classes, start - 1) and not scan.roles[start - 1]:
        start -= 1
    end, slashes, letters, backslashes = slash, 0, 0, 0
    while _is_in_path(data, classes, end) and not scan.roles[end]:
        slashes += data[end] == SLASH or data[end] == BACKSLASH
        backslashes += data[end] == BACKSLASH and classes[end - 1] <= DIGIT >= classes[end + 1]
        letters += classes[end] <= UPPER
        end += 1
    stop = end
    while data[end - 1] == DOT or data[end - 1] == DASH:
        end -= 1
    if letters < 1 + (start == slash) or data[start] == AT or data[start - 1] == HASH:
        return stop
    ending = end
    while classes[ending - 1] <= DIGIT:
        ending -= 1
    is_path = _is_rooted(data, classes, start, slash, slashes - (data[end - 1] == SLASH))
    is_path |= backslashes > 1 and classes[slash + 1] == UPPER
    if not is_path and ending > slash + 2 and data[ending - 1] == DOT:
        is_source = end - ending <= 2 and classes[ending] == LOWER and slashes > 1
        is_path = is_source or cues_of(scan, ending, end) & FILE_ENDING != 0
    if not is_path:
        first, last = (slash + 1, run_end(classes, slash + 1)) if start == slash else (start, slash)
        is_path = classes[first] == LOWER and cues_of(scan, first, last) & FOLDER != 0
    if is_path:
        mark(scan.roles, scan.state, start, end, kinds.PATH)
    return stop


@kernel
def mark_call(scan: Scan, bracket: int) -> int:
    """`main()`, `os.getcwd(x)` or `get_user(x)`, but not `word(s)`."""
    data, classes = scan.data, scan.classes
    start, is_joined = bracket, False
    while bracket - start < _LONGEST_NAME and not scan.roles[start - 1] and data[start - 1] < 0x80:
        if _IN_NAME[data[start - 1]] and (data[start - 1] != DOT or classes[start - 2] <= DIGIT):
            is_joined |= data[start - 1] == UNDERSCORE or classes[start] == LOWER
        elif classes[start - 1] > DIGIT:
            break
        start -= 1
    if bracket - start < 2 or classes[start] == DIGIT or data[start - 1] in (AT, HASH):
        return NO_MATCH
    if not (is_joined or data[bracket + 1] == CLOSE or _QUOTES[data[bracket + 1]]):
        return NO_MATCH
    end, depth = bracket + 1, 1
    while depth and end - bracket < _LONGEST_ARGUMENTS and not is_line_edge(data, end):
        depth += (data[end] == OPEN) - (data[end] == CLOSE)
        end += 1
    if depth:
        return NO_MATCH
    mark(scan.roles, scan.state, start, end, kinds.CODE)
    return end


@kernel
def mark_placeholder(scan: Scan, start: int) -> int:
    """`{{ name }}` or `${name}`."""
    data = scan.data
    doubled = data[start + 1] == OPEN_CURLY
    if not doubled and data[start - 1] != DOLLAR:
        return NO_MATCH
    close = search(data, scan.state, start, _CLOSE_CURLY, 1)
    if not close or (doubled and not stands_at(data, close + 1, _CLOSE_CURLY)):
        return NO_MATCH
    mark(scan.roles, scan.state, start - (not doubled), close + 1 + doubled, kinds.CODE)
    return int(close + 1 + doubled)


@kernel
def mark_option(scan: Scan, start: int) -> int:
    """`--dry-run` or `--user=ana`. Without its inner sign, it may be a dash before a word."""
    data, classes = scan.data, scan.classes
    if data[start + 1] != DASH or classes[start + 2] != LOWER or classes[start - 1] < SPACE:
        return NO_MATCH
    end = first_end = run_end(classes, start + 2)
    while (data[end] == DASH or data[end] == EQUALS) and classes[end + 1] <= DIGIT:
        end = run_end(classes, end + 1)
    if end == first_end:
        return NO_MATCH
    mark(scan.roles, scan.state, start, end, kinds.CODE)
    return end
