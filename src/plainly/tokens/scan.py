"""What the rules of the scanner share: the text, and questions about its language.

A text is first tokenized without knowing its language. When a rule asks something that languages
answer differently, the text is marked undecided, and is scanned again once its language is known.
"""

from typing import NamedTuple

from numba.cpython.unsafe.numbers import trailing_zeros

from plainly.engine.arrays import I32, U8
from plainly.engine.kernel import inline_kernel, kernel
from plainly.engine.machine import load_eight
from plainly.engine.text_buffer import END_BYTE, HIGH_BITS
from plainly.engine.unicode import CASELESS, DIGIT, MARK, SPACE, fold_word
from plainly.engine.word_table import ABSENT, find_word
from plainly.tokens.ascii import LINE_FEED
from plainly.tokens.conventions import COMMON, Conventions
from plainly.tokens.domains import Domains

#: What a rule returns as a token's end when it does not apply. No token ends at 0.
NO_MATCH = 0
(
    LANGUAGE,  # the text's column of the conventions
    UNDECIDED,
    QUOTE_OPEN,
    MARKED_UNTIL,  # no byte from here on has a role
    SEARCH_BUDGET,  # bytes that searches for closing delimiters may still read
    DEFINES_LINKS,  # whether the text defines a reference link, or UNKNOWN
    IS_MARKED,  # whether the regions of all texts have been marked
    NEXT_TEXT,  # where the scan resumes after it has stopped: the text,
    NEXT_TOKEN,  # the token,
    SUSPECT_START,  # and the byte, or 0 at the start of a text
    SUSPECT_END,
    SUSPECT_CUES,
    JUDGED,  # the start of the latest suspect that was judged,
    SECRET_END,  # and the verdict: its end or NO_MATCH,
    SECRET_KIND,  # and its kind
    STATE_SIZE,
) = range(16)
#: In place of a text's column of the conventions: keep the tokens that it has.
AS_BEFORE = -1
#: For `search`: no limit on line breaks.
ANY_LINES = -1
#: Added to the role of a region's first byte, which parts it from a like region before.
OPENS = 0x80
UNKNOWN = -1
FOLDED_BYTES, MENDED_BYTES = 48, 320
EACH_BYTE = 0x0101010101010101
#: Added to eight classes, these set the high bit of each that is past DIGIT, or past MARK.
_PAST_DIGIT, _PAST_MARK = EACH_BYTE * (0x7F - DIGIT), EACH_BYTE * (0x7F - MARK)


class Scan(NamedTuple):
    data: U8
    classes: U8
    conventions: Conventions
    domains: Domains
    roles: U8  # per byte: the kind of the region that it is in, or 0 in prose
    lower_shift: I32
    folded: U8  # scratch
    mended: U8  # scratch: MENDED_BYTES of data, and as many classes
    state: I32


@kernel
def cues_of(scan: Scan, start: int, end: int) -> int:
    """The lists of `cues.toml` that hold this span."""
    length = fold_word(scan.lower_shift, scan.data, start, end, scan.folded)
    word = find_word(scan.conventions.words, scan.folded, 0, length)
    return 0 if word == ABSENT else int(scan.conventions.cues[word])


@kernel
def mark(roles: U8, state: I32, start: int, end: int, kind: int) -> None:
    """Make a span a region of this kind."""
    for at in range(start, end):
        roles[at] = kind | OPENS * (at == start)
    state[MARKED_UNTIL] = max(state[MARKED_UNTIL], end)


@inline_kernel
def stands_at(data: U8, at: int, text: int) -> bool:
    """Whether the bytes that `ascii.packed` made into `text` start here."""
    return (load_eight(data, at) ^ text) & ~(-1 << 8 * (text >> 56)) == 0


@kernel
def search(data: U8, state: I32, start: int, text: int, lines: int) -> int:
    """Where packed `text` next stands, before this many line breaks; or NO_MATCH.

    All searches draw on one budget, so a text full of unclosed delimiters takes linear time.
    """
    at, found = start, NO_MATCH
    while lines and data[at] != END_BYTE and state[SEARCH_BUDGET] > 0:
        if data[at] == text & 0xFF and stands_at(data, at, text):
            found = at
            break
        lines -= data[at] == LINE_FEED
        at += 1
    state[SEARCH_BUDGET] -= at - start + 1
    return found


@kernel
def line_end(data: U8, at: int) -> int:
    while data[at] != LINE_FEED and data[at] != END_BYTE:
        at += 1
    return at


@kernel
def indent_end(data: U8, classes: U8, at: int) -> int:
    """Where white space ends, or its line does."""
    while classes[at] == SPACE and data[at] != LINE_FEED:
        at += 1
    return at


@inline_kernel
def is_line_edge(data: U8, at: int) -> bool:
    return bool(data[at] == LINE_FEED or data[at] == END_BYTE)


@inline_kernel
def starts_particle(data: U8, classes: U8, at: int) -> bool:
    """Whether a letter without case follows an ASCII one or a digit, as Korean particles do."""
    return bool(classes[at] == CASELESS and data[at] >= 0xD0 and data[at - 1] < 0x80)


@kernel
def listed(scan: Scan, start: int, end: int, lists: int) -> bool:
    """Whether one of the text's language's `lists` holds this span."""
    length = fold_word(scan.lower_shift, scan.data, start, end, scan.folded)
    word = find_word(scan.conventions.words, scan.folded, 0, length)
    if word == ABSENT:
        return False
    member = scan.conventions.lists
    if member[word, -1] & lists and not member[word, COMMON] & lists:
        scan.state[UNDECIDED] = 1
    return bool(member[word, scan.state[LANGUAGE]] & lists)


@inline_kernel
def has_trait(scan: Scan, trait: int) -> bool:
    scan.state[UNDECIDED] = 1
    return bool(scan.conventions.traits[scan.state[LANGUAGE]] & trait)


@inline_kernel
def run_end(classes: U8, at: int) -> int:
    """Where a run of letters, marks and digits ends. Eight classes are tested at once."""
    while True:
        others = load_eight(classes, at) + _PAST_DIGIT & HIGH_BITS
        if others:
            return at + int(trailing_zeros(others) >> 3)
        at += 8


@inline_kernel
def ascii_run_end(data: U8, classes: U8, at: int) -> int:
    """Where a run of letters and digits ends, or leaves ASCII."""
    while True:
        others = (load_eight(classes, at) + _PAST_DIGIT | load_eight(data, at)) & HIGH_BITS
        if others:
            return at + int(trailing_zeros(others) >> 3)
        at += 8


@inline_kernel
def short_word_end(classes: U8, at: int) -> int:
    """Where a run of letters and marks ends, or `at + 16` if it is longer. It takes no branch."""
    first = trailing_zeros(load_eight(classes, at) + _PAST_MARK & HIGH_BITS) >> 3
    second = trailing_zeros(load_eight(classes, at + 8) + _PAST_MARK & HIGH_BITS) >> 3
    return at + int(first + (second if first == 8 else 0))


@kernel
def letters_end(classes: U8, at: int) -> int:
    while classes[at] <= MARK:
        at += 1
    return at


@kernel
def digits_end(classes: U8, at: int) -> int:
    while classes[at] == DIGIT:
        at += 1
    return at


@kernel
def repeat_end(data: U8, at: int, byte: int) -> int:
    while data[at] == byte:
        at += 1
    return at
