"""Where a word ends: hyphens, apostrophes, dots and the other marks that can stand in one."""

from plainly.engine.arrays import U8
from plainly.engine.kernel import kernel
from plainly.engine.unicode import (
    APOSTROPHE,
    DIGIT,
    HYPHEN,
    JOINER,
    LOWER,
    MARK,
    SPACE,
    UNSPACED,
    UPPER,
    code_point,
    width,
)
from plainly.tokens.ascii import (
    AMPERSAND,
    BANG,
    BLANK,
    COLON,
    COMMA,
    DASH,
    DOT,
    SLASH,
    STAR,
    UNDERSCORE,
    byte_set,
)
from plainly.tokens.conventions import (
    ABBREVIATION,
    BEFORE_NUMBER,
    COLON_ENDINGS,
    ELISION,
    ENCLITIC,
    OPEN_COMPOUNDS,
    ORDINAL_DOT,
    PREFIX,
    SPLITS_HYPHENS,
    SUFFIX,
    TITLE,
    WHOLE,
)
from plainly.tokens.scan import (
    NO_MATCH,
    QUOTE_OPEN,
    Scan,
    has_trait,
    letters_end,
    listed,
    repeat_end,
    run_end,
)

_IN_LISTED_WORDS = byte_set(b";!+#/")
_ROMAN_DIGITS = byte_set(b"IVX")
_CAPITAL_I, _SMALL_L, _SMALL_T = b"Ilt"
_MIDDLE_DOT, _NON_JOINER, _JOINER = 0xB7, 0x200C, 0x200D
_MOST_DOTTED_PIECES = 12


@kernel
def _is_one_character(data: U8, start: int, end: int) -> bool:
    return end - start == width(data[start])


@kernel
def enclitic_end(scan: Scan, hyphen: int) -> int:
    """The end of a pronoun that is a token together with its hyphen: `-il`, `-t-elle`."""
    data = scan.data
    start = hyphen + width(data[hyphen])
    if data[start] == _SMALL_T and data[start + 1] == DASH:
        start += 2
    end = run_end(scan.classes, start)
    # A short one must be the last, or lead to another: Donne-le-moi, but Aix-les-Bains.
    is_inside = data[end] == DASH and end - start <= 3
    if is_inside and not listed(scan, end + 1, run_end(scan.classes, end + 1), ENCLITIC):
        return NO_MATCH
    return end if listed(scan, start, end, ENCLITIC) else NO_MATCH


@kernel
def _hyphen_joins(scan: Scan, start: int, piece: int, hyphen: int, after: int) -> bool:
    end = run_end(scan.classes, after)
    if enclitic_end(scan, hyphen):
        return listed(scan, start, end, WHOLE)
    if not has_trait(scan, SPLITS_HYPHENS):
        return True
    return listed(scan, piece, hyphen, PREFIX) or listed(scan, after, end, SUFFIX)


@kernel
def _sign_joins(scan: Scan, piece: int, sign: int, after: int) -> bool:
    """Whether a sign between two runs of letters or digits is inside a word."""
    data, classes = scan.data, scan.classes
    byte, before = data[sign], classes[sign - 1]
    end = run_end(classes, after)
    initials = _is_one_character(data, piece, sign) and _is_one_character(data, after, end)
    if byte == AMPERSAND:
        return initials or bool(before == UPPER and classes[after] == UPPER and end - piece < 8)
    if byte == SLASH:
        return initials
    if byte == DOT:
        return bool(before == DIGIT and classes[after] == DIGIT)
    if byte == COLON:
        inflects = before != LOWER and classes[after] == LOWER and end - after <= 4
        return bool(inflects) and has_trait(scan, COLON_ENDINGS)
    if code_point(data, sign) == _MIDDLE_DOT:
        return bool(data[sign - 1] | 32 == _SMALL_L)
    return bool(byte == UNDERSCORE or (byte == STAR and before <= MARK))


@kernel
def _next_piece(scan: Scan, start: int, piece: int, end: int) -> int:
    """Where the word's next run of letters starts, if the mark at `end` does not end the word."""
    data, classes = scan.data, scan.classes
    after = end + width(data[end])
    if classes[end] == JOINER:
        shapes_letter = code_point(data, end) in (_NON_JOINER, _JOINER)
        return after if shapes_letter or classes[after] <= DIGIT else NO_MATCH
    if data[end] in (STAR, UNDERSCORE):
        after = repeat_end(data, end, data[end])
    if classes[end] >= SPACE or classes[after] > DIGIT:
        return NO_MATCH
    if classes[end] == APOSTROPHE:
        joins = not listed(scan, start, end, ELISION) or listed(
            scan, start, run_end(classes, after), WHOLE
        )
    elif classes[end] == HYPHEN:
        joins = _hyphen_joins(scan, start, piece, end, after)
    else:
        joins = _sign_joins(scan, piece, end, after)
    return after if joins else NO_MATCH


@kernel
def _dotted_end(scan: Scan, start: int, dot: int) -> int:
    """The end of an abbreviation with dots inside: `U.S.`, `e.g`, `Ph.D.`."""
    data, classes = scan.data, scan.classes
    end, at = NO_MATCH, dot
    initials = _is_one_character(data, start, dot)
    for _ in range(_MOST_DOTTED_PIECES):
        piece = at + 1 + (data[at + 1] == DASH)
        if data[at] != DOT or classes[piece] > MARK:
            break
        at = run_end(classes, piece)
        initials = initials and _is_one_character(data, piece, at) and classes[at] != APOSTROPHE
        if initials or listed(scan, start, at, ABBREVIATION):
            end = at + (data[at] == DOT and data[at + 1] != DOT)
    return end


@kernel
def _is_roman_numeral(data: U8, start: int, end: int) -> bool:
    while _ROMAN_DIGITS[data[start]]:
        start += 1
    return start == end


@kernel
def _keeps_dot(scan: Scan, start: int, dot: int) -> bool:
    data, classes = scan.data, scan.classes
    if data[dot + 1] == DOT:
        return False
    following = classes[dot + 1 + (data[dot + 1] == BLANK)]
    lists = ABBREVIATION | (BEFORE_NUMBER if following == DIGIT else 0)
    if classes[start] == UPPER:
        if (
            _is_roman_numeral(data, start, dot)
            and following == LOWER
            and has_trait(scan, ORDINAL_DOT)
        ):
            return True
        if _is_one_character(data, start, dot):
            goes_on = following <= UPPER or data[dot + 1] == COMMA
            return bool(goes_on and data[start] != _CAPITAL_I and classes[start - 1] > DIGIT)
        lists |= TITLE
    elif _is_one_character(data, start, dot) and classes[dot + 1] > SPACE:
        return False
    return listed(scan, start, dot, lists)


@kernel
def _listed_end(scan: Scan, start: int, sign: int) -> int:
    """The end of a word that is listed with its punctuation: `tl;dr`, `C++`, `Yahoo!`."""
    data, classes = scan.data, scan.classes
    if data[sign] == BANG and classes[start] != UPPER:
        return NO_MATCH
    after = repeat_end(data, sign, data[sign])
    end = letters_end(classes, after)
    if end > after and listed(scan, start, end, WHOLE):
        return end
    return after if listed(scan, start, after, WHOLE) else NO_MATCH


@kernel
def word_end(scan: Scan, start: int, end: int) -> int:
    """The end of the word whose first run of letters and digits ends at `end`."""
    data, classes = scan.data, scan.classes
    listed_end = _listed_end(scan, start, end) if _IN_LISTED_WORDS[data[end]] else NO_MATCH
    if listed_end:
        return listed_end
    piece = _next_piece(scan, start, start, end)
    while piece:
        end = run_end(classes, piece)
        piece = _next_piece(scan, start, piece, end)
    after = end + width(data[end])
    if data[end] == DOT and classes[end - 1] != DIGIT:
        return _dotted_end(scan, start, end) or end + _keeps_dot(scan, start, end)
    if classes[end] == APOSTROPHE:
        elided = classes[after] <= DIGIT
        clipped = not scan.state[QUOTE_OPEN] and classes[end - 1] <= MARK
        return after if elided or (clipped and classes[after] != APOSTROPHE) else end
    if classes[end] == HYPHEN and data[after] in (BLANK, COMMA):
        return after if has_trait(scan, OPEN_COMPOUNDS) else end
    return end


@kernel
def unspaced_end(classes: U8, at: int) -> int:
    """The end of a run in a script that is written without spaces."""
    while classes[at] in (UNSPACED, MARK):
        at += 1
    return at
