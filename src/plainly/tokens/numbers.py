"""Numbers, and what is written with them: dates, times and sums of money."""

from plainly.engine.arrays import U8
from plainly.engine.kernel import kernel
from plainly.engine.unicode import CURRENCY, DIGIT, END, LOWER, MARK, UPPER, code_point, width
from plainly.tokens import kinds
from plainly.tokens.ascii import (
    BLANK,
    COLON,
    COMMA,
    DASH,
    DOT,
    PERCENT,
    ZERO,
    byte_set,
)
from plainly.tokens.conventions import (
    CAPITAL_NOUNS,
    JOINS_PERCENT,
    JOINS_RANGES,
    MONTH,
    NUMBER_ENDING,
    ORDINAL_DOT,
    SPACED_THOUSANDS,
    UNIT,
)
from plainly.tokens.scan import NO_MATCH, Scan, digits_end, has_trait, letters_end, listed, run_end
from plainly.tokens.suspects import secret_at

_IN_NUMBER = byte_set(b".,:/")
_IN_DATE = byte_set(b"./-")
_AFTER_ORDINAL = byte_set(b",;:)/-")
_A_OR_P = byte_set(b"aApP")
_M = byte_set(b"mM")
_MULTIPLIERS = byte_set(b"kKmMbB")
_DECIMAL_SIGNS = tuple(map(ord, "٫．·"))
_THOUSANDS_SIGNS = tuple(map(ord, "'’٬，\N{THIN SPACE}\N{NO-BREAK SPACE}\N{NARROW NO-BREAK SPACE}"))
_WIDE_COMMA = ord("，")
#: So many digits after a comma or slash are the next item of a list, perhaps a phone number.
_OWN_NUMBER = 9


@kernel
def _small_value(data: U8, start: int, end: int) -> int:
    """The value of one or two ASCII digits; 100 for anything else."""
    if not 0 < end - start <= 2 or data[start] >= 0x80:
        return 100
    return int(data[end - 1] - ZERO + (end - start - 1) * 10 * (data[start] - ZERO))


@kernel
def _goes_on(data: U8, classes: U8, at: int) -> bool:
    """Whether more of a number or word follows."""
    return bool(classes[at] <= DIGIT or (_IN_DATE[data[at]] and classes[at + 1] == DIGIT))


@kernel
def _numeric_date_end(data: U8, classes: U8, start: int, first: int) -> int:
    separator = data[first]
    second = digits_end(classes, first + 1)
    if not _IN_DATE[separator] or data[second] != separator:
        return NO_MATCH
    end = digits_end(classes, second + 1)
    middle = _small_value(data, first + 1, second)
    is_dotted_date = end - start == 8 and middle <= 12  # unlike the versions 1.2.10 and 10.15.17
    if first - start == 4:
        outer = _small_value(data, second + 1, end)
    elif end - second == 5 or (end - second == 3 and (separator != DOT or is_dotted_date)):
        outer = _small_value(data, start, first)
    else:
        return NO_MATCH
    valid = 0 < min(middle, outer) <= 12 and max(middle, outer) <= 31
    return end if valid and not _goes_on(data, classes, end) else NO_MATCH


@kernel
def _year_end(data: U8, classes: U8, at: int) -> int:
    """The end of ` 1983` or `, 1983`."""
    at += bool(data[at] == COMMA)
    is_year = data[at] == BLANK and 0 < data[at + 1] - ZERO < 3
    if is_year and digits_end(classes, at + 1) == at + 5 and not _goes_on(data, classes, at + 5):
        return at + 5
    return NO_MATCH


@kernel
def month_first_date_end(scan: Scan, start: int, month_end: int) -> int:
    """The end of a date like `Mar 11, 1983`."""
    data, classes = scan.data, scan.classes
    day = month_end + (data[month_end] == DOT) + 1
    day_end = digits_end(classes, day)
    if data[day - 1] != BLANK or not 0 < _small_value(data, day, day_end) <= 31:
        return NO_MATCH
    suffix_end = letters_end(classes, day_end)
    end = _year_end(data, classes, suffix_end) if suffix_end - day_end <= 2 else NO_MATCH
    return end if end and listed(scan, start, month_end, MONTH) else NO_MATCH


@kernel
def _day_first_date_end(scan: Scan, start: int, day_end: int) -> int:
    data, classes = scan.data, scan.classes
    month = day_end + (data[day_end] == DOT) + 1
    if data[month - 1] != BLANK or not 0 < _small_value(data, start, day_end) <= 31:
        return NO_MATCH
    month_end = letters_end(classes, month)
    end = _year_end(data, classes, month_end)
    return end if end and listed(scan, month, month_end, MONTH) else NO_MATCH


@kernel
def _time_end(data: U8, classes: U8, start: int, hour_end: int) -> int:
    """The end of `19:45`, `19:45:30`, `7:45pm` or `7pm`."""
    if _small_value(data, start, hour_end) > 24:
        return NO_MATCH
    end = hour_end
    while data[end] in (COLON, DOT) and digits_end(classes, end + 1) == end + 3:
        if _small_value(data, end + 1, end + 3) > 59 or end - hour_end > 3:
            return NO_MATCH
        end += 3
    if _A_OR_P[data[end]] and _M[data[end + 1]] and classes[end + 2] > DIGIT:
        return end + 2
    return end if end > hour_end and data[hour_end] == COLON and classes[end] > DIGIT else NO_MATCH


@kernel
def _groups_thousands(scan: Scan, at: int) -> bool:
    """Whether the space or sign at `at`, which digits follow, stands inside a number."""
    data, classes = scan.data, scan.classes
    group = at + width(data[at])
    size = width(data[group])
    if digits_end(classes, group) != group + 3 * size or data[at - size] >> 4 != data[group] >> 4:
        return False
    first = at
    while classes[first - 1] == DIGIT and first >= at - 3 * size:
        first -= 1
    if first < at - 3 * size:
        return False
    if data[at] == BLANK:
        return size == 1 and has_trait(scan, SPACED_THOUSANDS)
    point = code_point(data, at)
    return point in _THOUSANDS_SIGNS and (point != _WIDE_COMMA or size > 1)


@kernel
def number_end(scan: Scan, at: int) -> int:
    data, classes = scan.data, scan.classes
    while True:
        start, at = at, digits_end(classes, at)
        after = at + width(data[at])
        if classes[at] == END or classes[after] != DIGIT:
            return at
        if _IN_NUMBER[data[at]]:
            is_long = digits_end(classes, after) - after >= _OWN_NUMBER * width(data[after])
            if is_long and data[at] != DOT and at - start > 1:
                return at
        elif code_point(data, at) not in _DECIMAL_SIGNS and not _groups_thousands(scan, at):
            return at
        at = after


@kernel
def money_end(scan: Scan, sign: int) -> int:
    """The end of a sum whose currency sign is at `sign`: `$5`, `€.99`, `£1.2m`."""
    data, classes = scan.data, scan.classes
    at = sign + width(data[sign])
    at += data[at] == DOT
    if classes[at] != DIGIT:
        return NO_MATCH
    end = number_end(scan, at)
    suffix_end = run_end(classes, end)
    return suffix_end if _MULTIPLIERS[data[end]] and suffix_end - end <= 2 else end


@kernel
def _is_ordinal(scan: Scan, start: int, dot: int) -> bool:
    data, classes = scan.data, scan.classes
    following = classes[dot + 2] if data[dot + 1] == BLANK else END
    if dot - start > 4:
        return False
    if following in (LOWER, DIGIT) or _AFTER_ORDINAL[data[dot + 1]]:
        return has_trait(scan, ORDINAL_DOT)
    return bool(following == UPPER and dot - start <= 2 and has_trait(scan, CAPITAL_NOUNS))


@kernel
def _special_number_at(scan: Scan, start: int) -> tuple[int, int]:
    data, classes = scan.data, scan.classes
    first = digits_end(classes, start)
    end = _numeric_date_end(data, classes, start, first)
    if end:
        return end, kinds.DATE
    end = _day_first_date_end(scan, start, first)
    if end:
        return end, kinds.DATE
    end, kind = secret_at(scan, start)
    if end:
        return end, kind
    return _time_end(data, classes, start, first), kinds.TIME


@kernel
def number_at(scan: Scan, start: int) -> tuple[int, int]:
    """The token that starts with a digit. Its kind is WORD if letters carry it on."""
    data, classes = scan.data, scan.classes
    end, kind = _special_number_at(scan, start)
    if end:
        return end, kind
    end = number_end(scan, start)
    while data[end] == DASH and classes[end + 1] == DIGIT and has_trait(scan, JOINS_RANGES):
        end = number_end(scan, end + 1)
    if classes[end] <= MARK:
        suffix_end = run_end(classes, end)
        if listed(scan, end, suffix_end, NUMBER_ENDING):
            return suffix_end, kinds.NUMBER
        if not listed(scan, end, suffix_end, UNIT):
            return suffix_end, kinds.WORD
    elif classes[end] == CURRENCY and classes[end + width(data[end])] != DIGIT:
        return end + width(data[end]), kinds.MONEY
    elif data[end] == PERCENT:
        end += has_trait(scan, JOINS_PERCENT)
    elif data[end] == DOT:
        end += _is_ordinal(scan, start, end)
    return end, kinds.NUMBER
