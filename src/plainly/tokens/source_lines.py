"""Scores one line by how plainly it is source code, in any common programming language."""

import numpy as np

from plainly.engine.arrays import I32, U8
from plainly.engine.kernel import kernel
from plainly.engine.unicode import (
    APOSTROPHE,
    DIGIT,
    HYPHEN,
    LOWER,
    MARK,
    SPACE,
    UNSPACED,
    UPPER,
    width,
)
from plainly.tokens.addresses import AFTER_SCHEME, link_end
from plainly.tokens.ascii import (
    AMPERSAND,
    AT,
    BACKSLASH,
    BACKTICK,
    BLANK,
    CLOSE,
    COLON,
    COMMA,
    DOT,
    DOUBLE_QUOTE,
    EQUALS,
    HASH,
    LESS,
    ONE_BYTE,
    OPEN,
    OPEN_CURLY,
    OPEN_SQUARE,
    QUOTE,
    SEMICOLON,
    SLASH,
    UNDERSCORE,
    byte_set,
    packed,
)
from plainly.tokens.commands import command_end
from plainly.tokens.cues import CLAUSE, COMMAND, CONNECTIVE, KEYWORD, QUERY
from plainly.tokens.scan import (
    ANY_LINES,
    NO_MATCH,
    Scan,
    cues_of,
    is_line_edge,
    line_end,
    run_end,
    search,
    stands_at,
)

#: In place of a score. A PROMPT's output follows it. What is DOUBTFUL is code only amid code.
PROSE, COMMENT, PROMPT, DOUBTFUL = range(-4, 0)
#: The score that makes a line code whatever stands around it.
CERTAIN = 4
#: So many words in a row, other than keywords, are a sentence.
_SENTENCE = 4

_OPEN_COMMENT, _CLOSE_COMMENT, _SLASHES, _DASHES = map(packed, (b"/*", b"*/", b"//", b"-- "))
_TRIPLES = packed(b'"""'), packed(b"'''")
_OPERATORS = tuple(
    packed(b" %s " % sign) for sign in b"== != += -= := |= <- => -> && || ===".split()
)
_ASSIGNMENT, _SCOPE, _ARROW, _SHELL, _REPL = map(packed, (b" = ", b"::", b"->", b"$ ", b">>> "))
#: Starts of lines that prose does not have.
_OPENINGS = tuple(map(packed, (b"#!/", b"#! /", b"<?php")))
_INCLUDE, _NAMES_HEADER = packed(b"#includ"), byte_set(b'<"')
_TRACEBACK, _MOST_RECENT, _FILE = packed(b"Traceba"), packed(b" (most "), packed(b'File "')
_IMPORT, _FROM, _ERROR, _EXCEPTION = map(packed, (b"import ", b"from ", b"Error", b"ception"))
_IMPORTED, _OPTION, _PACKAGE = map(packed, (b" import", b" -", b"package"))
_ONLY_CLOSERS = byte_set(b")]};, \r")
_STARTS_VALUE = byte_set(b"\"'[{($")
_STRING_PREFIXES = byte_set(b"rbfuRBFU")
_IN_QUERY = byte_set(b"*=;(_")
_NESTING = byte_set(b"([{").astype(np.int8) - byte_set(b")]}").astype(np.int8)
_ENDS_STATEMENT = byte_set(b";{:")
_PLURAL_ENDINGS = byte_set(b"senx")
_DECLARATIONS = tuple(map(packed, (b"def ", b"fn ", b"func ", b"functio")))
_ENDS_PROMPT = byte_set(b"$#>%")


@kernel
def _name_end(data: U8, classes: U8, start: int) -> tuple[int, bool]:
    """The end of a word or identifier, and whether it has an underscore or an inner dot."""
    at, is_joined = run_end(classes, start), False
    while True:
        is_member = data[at] == DOT and classes[at - 1] != SPACE and at - start > 1
        is_member = is_member and (classes[at + 1] == LOWER or data[at + 1] == UNDERSCORE)
        is_contracted = classes[at] == APOSTROPHE and at - start > 2 and data[at] != BACKTICK
        if data[at] == UNDERSCORE or is_member:
            is_joined = True
        elif not (is_contracted and classes[at + width(data[at])] == LOWER):
            return at, is_joined
        at = run_end(classes, at + width(data[at]))


@kernel
def _string_end(data: U8, classes: U8, state: I32, start: int) -> int:
    """The end of the literal that starts with this quote. A triple one can span lines."""
    quote = data[start]
    for triple in _TRIPLES:
        if stands_at(data, start, triple):
            close = search(data, state, start + 3, triple, ANY_LINES)
            return close + 3 if close else start + 3
    if quote == QUOTE and classes[start - 1] <= DIGIT and not _STRING_PREFIXES[data[start - 1]]:
        return start + 1
    close = search(data, state, start + 1, ONE_BYTE | quote, 1)
    while close and data[close - 1] == BACKSLASH and data[close - 2] != BACKSLASH:
        close = search(data, state, close + 1, ONE_BYTE | quote, 1)
    return close + 1 if close else start + 1


@kernel
def _comment_end(data: U8, classes: U8, state: I32, at: int) -> int:
    if stands_at(data, at, _OPEN_COMMENT):
        close = search(data, state, at + 2, _CLOSE_COMMENT, ANY_LINES)
        return close + 2 if close else NO_MATCH
    is_comment = stands_at(data, at, _SLASHES) or (data[at] == HASH and classes[at + 1] > UNSPACED)
    return line_end(data, at) if is_comment and classes[at - 1] >= SPACE else NO_MATCH


@kernel
def _name_points(data: U8, classes: U8, start: int, end: int, is_joined: bool) -> int:
    """What speaks for an identifier: a call, an index, a scope, or a value that it is given."""
    after = end + 1
    if classes[start] == DIGIT or data[start] >= 0x80:
        return 0
    if data[end] == OPEN:
        if classes[after] >= SPACE and not is_line_edge(data, after):
            return 0
        is_sure = is_joined or data[after] == CLOSE or _STARTS_VALUE[data[after]]
        is_plural = _PLURAL_ENDINGS[data[after]] and data[after + 1] == CLOSE and end - start > 3
        return 2 + is_joined if is_sure else 0 if is_plural else 1
    if stands_at(data, end, _SCOPE) or stands_at(data, end, _ARROW):
        return int(classes[end + 2] <= UPPER)
    if data[end] == EQUALS:
        return int(int(is_joined) + (classes[after] <= DIGIT or _STARTS_VALUE[data[after]] != 0))
    if stands_at(data, end, _ASSIGNMENT):
        return int(1 + is_joined + (_STARTS_VALUE[data[end + 3]] != 0))
    return int(is_joined or (data[end] == OPEN_SQUARE and classes[after] < SPACE))


@kernel
def _read_line(scan: Scan, start: int) -> tuple[int, int, int, int, int]:
    """A line's end, where its last sign ends, its points, and its plain words.

    Of those: how many stand outside brackets, and the most in a row.
    """
    data, classes = scan.data, scan.classes
    at = last = start
    points = names = words = in_a_row = longest = depth = 0
    while not is_line_edge(data, at):
        byte, first = data[at], at
        if classes[at] == SPACE:
            for operator in _OPERATORS:
                points += classes[at + 1] > UNSPACED and stands_at(data, at, operator)
            at += 1
            continue
        if classes[at] <= DIGIT or byte == UNDERSCORE:
            at, is_joined = _name_end(data, classes, at)
            if stands_at(data, at, AFTER_SCHEME):
                at = link_end(data, classes, at, BLANK)
            elif data[first - 1] == AMPERSAND and data[at] == SEMICOLON:  # an entity
                at += 1
                continue
            elif data[first - 1] != AT and data[first - 1] != HASH and data[at] != AT:
                gained = _name_points(data, classes, first, at, is_joined)
                # Lists of handles have many names, and recipes many equals signs.
                is_weak = gained == 1 and data[at] != OPEN and data[at] != OPEN_SQUARE
                points, names = points + gained * (not is_weak or names < 2), names + is_weak
                if not gained and classes[first] != DIGIT:
                    words += depth <= 0
                    in_a_row += not cues_of(scan, first, at) & KEYWORD
                    longest = max(longest, in_a_row)
                    if longest > 2 * _SENTENCE:
                        return line_end(data, at), at, 0, words, longest
                    in_a_row *= data[at] == BLANK
            at = max(at, first + 1)
        elif classes[at] == UNSPACED:
            at, words, longest = at + width(byte), words + 1, max(longest, _SENTENCE)
        elif byte == DOUBLE_QUOTE or byte == QUOTE or byte == BACKTICK:
            at, in_a_row = _string_end(data, classes, scan.state, at), 0
            is_key = data[at] == COLON and at - first > 2 and byte != BACKTICK
            value = at + 1 + (data[at + 1] == BLANK)
            points += 2 * (is_key and (_STARTS_VALUE[data[value]] != 0 or classes[value] == DIGIT))
            points += is_key and data[first - 1] == OPEN_CURLY
            is_triple = at - first > 6 and data[first + 1] == byte
            points += 3 * (
                is_triple and not search(data, scan.state, first + 3, ONE_BYTE | byte, 1)
            )
        else:
            comment_end = _comment_end(data, classes, scan.state, at)
            if comment_end:
                at = comment_end
                continue
            at, in_a_row = at + width(byte), 0
            depth += _NESTING[byte]
        last = at
    return at, last, points, words, longest


@kernel
def _is_prompt(scan: Scan, start: int) -> bool:
    r"""`$ ls -l`, `ana@box:~$ ls` or `C:\Users> dir`."""
    data, classes = scan.data, scan.classes
    if stands_at(data, start, _SHELL):
        name_end = run_end(classes, start + 2)
        if data[start + 2] == DOT and data[start + 3] == SLASH:
            return True
        if classes[start + 2] != LOWER:
            return False
        cues = cues_of(scan, start + 2, name_end)
        has_option = stands_at(data, name_end, _OPTION) and classes[name_end + 2] < SPACE
        return bool(cues & COMMAND or (has_option and not cues & CONNECTIVE))
    at, has_host, has_folder = start, False, False
    while classes[at] < SPACE and not (has_folder and _ENDS_PROMPT[data[at]]):
        has_host |= data[at] == AT and at > start
        is_drive = at == start + 1 and data[at + 1] == BACKSLASH
        has_folder |= data[at] == COLON and ((has_host and classes[at + 1] > DIGIT) or is_drive)
        at += 1
    return bool(has_folder and _ENDS_PROMPT[data[at]])


@kernel
def _query_points(scan: Scan, start: int, first_end: int, cues: int) -> int:
    """SQL: in capitals, unless the whole line is shouted, or else with its signs."""
    data, classes = scan.data, scan.classes
    at, clauses, signs, has_names = first_end, 0, 0, False
    case = classes[first_end - 1]
    while not is_line_edge(data, at):
        end = max(run_end(classes, at), at + 1)
        has_names |= classes[at] == LOWER
        signs += _IN_QUERY[data[at]] + 0
        is_alike = classes[at] == case and classes[end - 1] == case
        clauses += is_alike and cues_of(scan, at, end) & CLAUSE != 0
        at = end
    if case != classes[start] or not has_names:
        return 0
    if cues & QUERY and clauses and (case == UPPER or (signs and data[at - 1] == SEMICOLON)):
        return CERTAIN
    return 2 * (case == UPPER and signs > 0)


@kernel
def _opening_points(scan: Scan, start: int, last: int, points: int, words: int, cues: int) -> int:
    """What a line's first word adds: a keyword, a command, or the start of a stack trace."""
    data, classes = scan.data, scan.classes
    end = run_end(classes, start)
    if data[start] == AT and classes[start + 1] == LOWER:  # a decorator, or else a mention
        return int(_name_end(data, classes, start + 1)[0] < last and data[last - 1] == CLOSE)
    if classes[start] > MARK:
        return 0
    if classes[start] == LOWER and stands_at(data, end, _ASSIGNMENT):
        return int(words <= 1)
    if classes[start] == UPPER:
        return 3 * stands_at(data, start, _FILE)
    if cues & COMMAND:
        return 3 if command_end(scan, start, end) == last else int(words <= 3 and last > end)
    if not cues & KEYWORD:
        return 0
    if stands_at(data, start, _IMPORT):
        is_list = data[_name_end(data, classes, end + 1)[0]] == COMMA or data[end + 1] == OPEN_CURLY
        return 3 if words <= 2 or is_list or points else 0
    for keyword in _DECLARATIONS:
        if stands_at(data, start, keyword) and data[end] == BLANK:
            return 3 if data[_name_end(data, classes, end + 1)[0]] == OPEN else 0
    if stands_at(data, start, _PACKAGE) and words <= 2 and data[last - 1] != DOT:
        return 3
    if stands_at(data, start, _FROM) and classes[end + 1] < SPACE:
        module_end = _name_end(data, classes, end + 1 + (data[end + 1] == DOT))[0]
        return CERTAIN * stands_at(data, module_end, _IMPORTED)
    if data[last - 1] == COLON:
        return 3 if points else 1
    return 2 if points and not cues & CONNECTIVE else int(points > 0 or words <= 2)


@kernel
def _closing_points(data: U8, classes: U8, start: int, last: int, points: int) -> int:
    byte, first = data[last - 1], last
    while first > start and _ONLY_CLOSERS[data[first - 1]]:
        first -= 1
    if first == start and data[start] != SEMICOLON and data[start] != COMMA:
        return int(1 + (byte != CLOSE))
    if byte == OPEN_CURLY and (last - 1 == start or data[last - 2] != COLON):
        return 2
    if byte == SEMICOLON:
        name_end = start
        while classes[name_end] == LOWER or classes[name_end] == HYPHEN:
            name_end += 1
        return 2 * (points > 0 or data[name_end] == COLON)  # a statement, or a property of CSS
    opens = (byte == OPEN or byte == OPEN_SQUARE or byte == COMMA) and points > 0
    return int(opens)


@kernel
def _is_error(data: U8, classes: U8, start: int) -> bool:
    """`ValueError: …` or `java.io.IOException: …`."""
    end = run_end(classes, start)
    while data[end] == DOT and classes[end + 1] <= UPPER:
        end = run_end(classes, end + 1)
    if data[end] != COLON or end - start < 8:
        return False
    is_exception = end - start > 9 and stands_at(data, end - 7, _EXCEPTION)
    return is_exception or stands_at(data, end - 5, _ERROR)


@kernel
def _is_docstring(data: U8, start: int) -> bool:
    start += _STRING_PREFIXES[data[start]] + 0
    return stands_at(data, start, _TRIPLES[0]) or stands_at(data, start, _TRIPLES[1])


@kernel
def score_line(scan: Scan, start: int) -> tuple[int, int]:
    """The end and the score of a line that is not blank. Literals and comments can prolong it."""
    data, classes = scan.data, scan.classes
    for opening in _OPENINGS:
        if stands_at(data, start, opening):
            return line_end(data, start), CERTAIN
    if (
        stands_at(data, start, _INCLUDE)
        and _NAMES_HEADER[data[start + 8 + (data[start + 8] == BLANK)]]
    ):
        return line_end(data, start), CERTAIN
    if data[start] == HASH or stands_at(data, start, _DASHES):
        return line_end(data, start), COMMENT
    is_traceback = stands_at(data, start, _TRACEBACK) and stands_at(data, start + 9, _MOST_RECENT)
    if is_traceback or _is_prompt(scan, start):
        return line_end(data, start), PROMPT
    if _is_error(data, classes, start):
        return line_end(data, start), 2
    if data[start] == LESS and (classes[start + 1] <= UPPER or data[start + 1] == SLASH):
        return line_end(data, start), PROSE  # what stands between tags is prose
    if data[start] == AT and data[_name_end(data, classes, start + 1)[0]] == BLANK:
        return line_end(data, start), PROSE  # a reply
    first = start + 4 * stands_at(data, start, _REPL)
    end, last, points, words, longest = _read_line(scan, first)
    if last == first or (_is_docstring(data, first) and not points):
        return end, COMMENT
    first_end = run_end(classes, first)
    cues = cues_of(scan, first, first_end)
    query = _query_points(scan, first, first_end, cues) if cues & (QUERY | CLAUSE) else 0
    if query:
        return end, query
    is_sentence = longest >= _SENTENCE and points < 2 * longest
    opening = 0 if is_sentence else _opening_points(scan, first, last, points, words, cues)
    points += opening + _closing_points(data, classes, first, last, points)
    if first > start and points and not is_sentence:
        return end, PROMPT
    is_wordy = words > 2 * points + 1 + (points > 0) or (longest == _SENTENCE - 1 and not opening)
    # A call amid words is one that prose mentions.
    is_statement = _ENDS_STATEMENT[data[last - 1]] or stands_at(data, first_end, _ASSIGNMENT)
    is_wordy |= words > 1 and opening < 3 and not is_statement
    if not is_sentence and (points > 1 or not is_wordy):
        return end, 1 if is_wordy else points
    is_terse = longest < _SENTENCE and (cues & KEYWORD or points > 0)
    return end, DOUBTFUL if is_terse or (
        classes[first] > UNSPACED and data[first] < 0x80
    ) else PROSE
