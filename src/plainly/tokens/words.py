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
    AT,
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
from plainly.tokens.breaks import invisible_end
from plainly.tokens.conventions import (
    ABBREVIATION,
    BEFORE_NUMBER,
    COLON_ENDINGS,
    ELISION,
    ENCLITIC,
    GENDER_ENDING,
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
_CAPITAL_I, _SMALL_L, _SMALL_S, _SMALL_T = b"Ilst"
_NON_JOINER, _JOINER = 0x200C, 0x200D
_MIDDLE_DOTS, _GERSHAYIM = tuple(map(ord, "·⋅‧")), tuple(map(ord, '"”“'))
_HEBREW_LEAD = 0xD7
_THAI_FIRST, _THAI_LAST, _THAI_FIRST_LEADING_VOWEL, _THAI_LAST_LEADING_VOWEL = map(ord, "ก๎เไ")
_THAI_LETTER = 3  # bytes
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
    may_inflect = byte == COLON or (byte == SLASH and classes[piece] == UPPER)
    if (
        may_inflect
        and before == classes[after] == LOWER
        and listed(scan, after, end, GENDER_ENDING)
    ):
        return True
    if byte == SLASH:
        return initials
    if byte == AT:  # amig@s
        return bool(before == LOWER and data[after] == _SMALL_S and end == after + 1)
    if byte == DOT:
        return bool(before == DIGIT and classes[after] == DIGIT)
    if byte == COLON:
        is_short = before != LOWER or sign - piece <= 2  # EU:s, tv:n
        longest = 5 if before == LOWER else 12  # 3:nneksi, EU:ssakin
        inflects = is_short and classes[after] == LOWER and end - after <= longest
        return bool(inflects) and has_trait(scan, COLON_ENDINGS)
    point = code_point(data, sign)
    if point in _MIDDLE_DOTS:  # col·legi, étudiant·es
        return bool(
            data[sign - 1] | 32 == _SMALL_L or (before <= UPPER and classes[after] == LOWER)
        )
    if point in _GERSHAYIM:  # in a Hebrew acronym, unless it opens a quotation after a prefix
        is_hebrew = data[after] == _HEBREW_LEAD and data[sign - 2] == _HEBREW_LEAD
        is_quoted = sign - piece == 2 and end - after > 2
        return bool(is_hebrew and end - after <= 8 and not is_quoted)
    return bool(byte == UNDERSCORE or (byte == STAR and before <= MARK))


@kernel
def _next_piece(scan: Scan, start: int, piece: int, end: int) -> int:
    """Where the word's next run of letters starts, if the mark at `end` does not end the word."""
    data, classes = scan.data, scan.classes
    after = end + width(data[end])
    visible = invisible_end(data, classes, end)
    # Of the scripts without case, those past U+0FFF may part words by a zero-width space.
    is_spaced = classes[visible] <= UPPER or (classes[visible] <= MARK and data[visible] <= 0xE0)
    if visible > end and is_spaced:
        return visible
    if classes[end] == JOINER:
        shapes_letter = code_point(data, end) in (_NON_JOINER, _JOINER)
        return after if shapes_letter or classes[after] <= DIGIT else NO_MATCH
    if data[end] in (STAR, UNDERSCORE):
        after = repeat_end(data, end, data[end])
    if data[end] == SLASH and data[after] == DASH and classes[after + 1] == LOWER:  # Lehrer/-innen
        is_ending = listed(scan, after + 1, run_end(classes, after + 1), GENDER_ENDING)
        return after + 1 if is_ending else NO_MATCH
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
def keeps_dot(scan: Scan, start: int, dot: int) -> bool:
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
        return _dotted_end(scan, start, end) or end + keeps_dot(scan, start, end)
    if classes[end] == APOSTROPHE:
        elided = classes[after] <= DIGIT
        clipped = not scan.state[QUOTE_OPEN] and classes[end - 1] <= MARK
        return after if elided or (clipped and classes[after] != APOSTROPHE) else end
    if classes[end] == HYPHEN and data[after] in (BLANK, COMMA):
        return after if has_trait(scan, OPEN_COMPOUNDS) else end
    return end


@kernel
def _run_of_unspaced_end(classes: U8, at: int) -> int:
    while classes[at] in (UNSPACED, MARK):
        at += 1
    return at


@kernel
def _dotted_thai_end(data: U8, classes: U8, at: int, letters: int) -> int:
    """The end of up to so many Thai letters and a dot, or NO_MATCH."""
    start = at
    while classes[at] <= UNSPACED and _THAI_FIRST <= code_point(data, at) <= _THAI_LAST:
        at += _THAI_LETTER
        if at - start > letters * _THAI_LETTER:
            return NO_MATCH
    return at + 1 if at > start and data[at] == DOT and data[at + 1] != DOT else NO_MATCH


@kernel
def unspaced_end(data: U8, classes: U8, start: int) -> int:
    """The end of a run in a script without spaces, or of a Thai abbreviation: `พ.ศ.`, `ดร.`."""
    end = _run_of_unspaced_end(classes, start)
    if data[end] != DOT:
        return end
    dotted = _dotted_thai_end(data, classes, start, 3)
    second = _dotted_thai_end(data, classes, end + 1, 2)
    if not second:
        return dotted or end
    # The abbreviation starts with the last consonant before its first dot, and that one's vowel.
    first = end - _THAI_LETTER
    while first > start and classes[first] == MARK:
        first -= _THAI_LETTER
    if first - _THAI_LETTER >= start:
        vowel = code_point(data, first - _THAI_LETTER)
        first -= _THAI_LETTER * (_THAI_FIRST_LEADING_VOWEL <= vowel <= _THAI_LAST_LEADING_VOWEL)
    if not dotted or (first > start and classes[first - 1] == MARK):  # a word is glued to it
        return (
            first if first > start and _dotted_thai_end(data, classes, first, 3) else dotted or end
        )
    while second:
        dotted, second = second, _dotted_thai_end(data, classes, second, 2)
    return dotted
