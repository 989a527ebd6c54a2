"""Shell commands in running text: `rm -r pics`, `sudo apt install vim`, `git commit -m "wip"`."""

from plainly.engine.arrays import U8
from plainly.engine.kernel import inline_kernel, kernel
from plainly.engine.unicode import DIGIT, LOWER, SPACE, UPPER
from plainly.tokens import kinds
from plainly.tokens.ascii import BLANK, DASH, DOT, DOUBLE_QUOTE, ONE_BYTE, QUOTE, byte_set, packed
from plainly.tokens.cues import (
    COMMAND,
    CONNECTIVE,
    FILE_ENDING,
    FILTER_FACTORS,
    FILTER_SIZE,
    SUBCOMMAND,
    TOOL,
)
from plainly.tokens.scan import (
    NO_MATCH,
    OPENS,
    Scan,
    cues_of,
    is_line_edge,
    letters_end,
    mark,
    run_end,
    search,
    stands_at,
)

_FIRST, _SECOND, _LAST, _LENGTH = FILTER_FACTORS
_ENDS_CLAUSE = byte_set(b".,;:!?)")
_OPERATORS = byte_set(b"|&><")
_STARTS_ARGUMENT = byte_set(b"-+./~$*\"'|&><{")
_SUDO, _GET = packed(b"sudo "), packed(b"-get ")
_MOST_ARGUMENTS = 24


@inline_kernel
def may_be_command(command_filter: U8, data: U8, start: int, end: int) -> bool:
    key = _FIRST * data[start] + _SECOND * data[start + 1] + _LAST * data[end - 1]
    return bool(command_filter[key + _LENGTH * (end - start) & FILTER_SIZE - 1])


@kernel
def _argument_end(scan: Scan, start: int) -> int:
    """Without the punctuation of the sentence around the command."""
    data, classes = scan.data, scan.classes
    at = start
    if data[at] == DOUBLE_QUOTE or data[at] == QUOTE:
        at = search(data, scan.state, at + 1, ONE_BYTE | data[at], 1) or at
    while classes[at] < SPACE and data[at] < 0x80 and scan.roles[at] & ~OPENS != kinds.MARKUP:
        at += 1
    while at > start + 1 and _ENDS_CLAUSE[data[at - 1]]:
        at -= 1
    return at


@kernel
def _is_option(data: U8, classes: U8, start: int, end: int) -> bool:
    """`-rf` or `--force`, but not a dash before a word."""
    if data[start] != DASH or data[end - 1] == DASH:
        return False
    if data[start + 1] == DASH:
        return bool(classes[start + 2] == LOWER)
    return bool(classes[start + 1] <= DIGIT and run_end(classes, start + 1) - start <= 5)


@kernel
def _is_file(scan: Scan, start: int, end: int) -> bool:
    ending = end
    while ending > start and scan.classes[ending - 1] <= DIGIT:
        ending -= 1
    if scan.roles[start] & ~OPENS == kinds.PATH:
        return True
    return bool(scan.data[ending - 1] == DOT and cues_of(scan, ending, end) & FILE_ENDING)


@kernel
def command_end(scan: Scan, start: int, name_end: int) -> int:
    """Where the command that starts with this program's name ends, or NO_MATCH.

    Prose may follow at once, so only a few plain words count as arguments.
    """
    data, classes = scan.data, scan.classes
    name_end += 4 * stands_at(data, name_end, _GET)
    if data[name_end] != BLANK or classes[start] != LOWER:
        return NO_MATCH
    cues = cues_of(scan, start, name_end)
    if not cues & COMMAND:
        return NO_MATCH
    follows = COMMAND if stands_at(data, start, _SUDO) else SUBCOMMAND * (cues & TOOL != 0)
    spare = 2 * is_line_edge(data, start - 1)
    at, end, plain_words = name_end, NO_MATCH, 0
    for _ in range(_MOST_ARGUMENTS):
        first = at + 1
        if data[at] != BLANK or (classes[first] > DIGIT and not _STARTS_ARGUMENT[data[first]]):
            break
        at = _argument_end(scan, first)
        if at == first or classes[at] <= DIGIT:
            break
        cues = cues_of(scan, first, at)
        if cues & follows and classes[first] == LOWER:
            plain_words, follows = 2 + spare, SUBCOMMAND * (follows == COMMAND)
        elif _is_option(data, classes, first, at):
            plain_words = 1 + spare
        elif end and _OPERATORS[data[first]] and at - first <= 2:
            plain_words, follows = 1, COMMAND
            continue
        elif letters_end(classes, first) == at:
            if not plain_words or cues & CONNECTIVE or (classes[first] == UPPER and not spare):
                break
            plain_words -= 1
        elif end or _is_file(scan, first, at):
            plain_words = spare
        else:
            break
        end = at
    return end


@kernel
def mark_command(scan: Scan, start: int, name_end: int) -> bool:
    end = command_end(scan, start, name_end)
    if end:
        mark(scan.roles, scan.state, start, end, kinds.CODE)
    return end != NO_MATCH
