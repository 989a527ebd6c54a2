"""Tells phone numbers from the amounts, ranges, dates and lists that look like them.

Nearly any seven to ten digits can be dialled in some country, so libphonenumber can only rule out
the rest. The layout and the words around a number decide most cases.
"""

import re
from functools import cache
from importlib import import_module
from itertools import pairwise

from plainly.tokens.cues import AFTER_NUMBER, IN_CODE, LABEL, MEASURE, NUMBER_CUE, PHONE_CUE, QUOTED

_PHONE = re.compile(r"\(?\+? ?\(?\d(?:[\d ./()-]*\d)?(?![A-Za-wyz\d])")
_GROUP = re.compile(r"\d+")
#: Layouts that nothing but a phone number has. Made-up numbers count too.
_UNMISTAKABLE = re.compile(
    r"(?:1[ .-]?)?(?:\(\d{3}\)[ -]?|\d{3}[.-])\d{3}[ .-]\d{4}"
    r"|(?:1 )?[2-9]\d\d \d{3}[ -]\d{4}"
    r"|(?:[78] ?)?\((?!19|20)[\d -]{2,6}\) ?\d{3,5}(?:[ -]\d{2,4}){1,2}"
)
_THOUSANDS = re.compile(r"[1-9]\d{0,2}(?:([ .])\d{3})(?:\1\d{3})*")
_DATE = re.compile(r"(?:19|20)\d\d(?:0[1-9]|1[0-2])(?:0[1-9]|[12]\d|3[01])(?:\d{4}|\d{6})?")
_LONGEST = 15  # digits, by E.164


def is_year(group: str) -> bool:
    return len(group) == 4 and "1000" <= group < "2100"


def phone_size(text: str, cues: int) -> int:
    """The length of the phone number that an ASCII `text` starts with, or 0."""
    found = _PHONE.match(text)
    if not found:
        return 0
    choices = _choices(found[0])
    if "+" in text[:2] or re.match(r"00[1-9]\d* \d", text):
        return len(_international(choices, cues))
    fitting = [number for number in choices if _fits(number, number == found[0], cues)]
    if len(fitting) == 1 and (is_unmistakable(fitting[0]) or cues & PHONE_CUE):
        return len(fitting[0])
    for number in fitting:
        if _UNMISTAKABLE.fullmatch(number) or _can_be_dialled(_digits(number)):
            return len(number)
    return next((len(n) for n in fitting if is_unmistakable(n) or cues & PHONE_CUE), 0)


def _digits(number: str) -> str:
    return "".join(_GROUP.findall(number))


def _choices(text: str) -> list[str]:
    """Where the number could end, the longest first: other numbers may follow it."""
    choices, digits = [], 0
    for group in _GROUP.finditer(text):
        digits += len(group[0])
        number, rest = text[: group.end()], text[group.end() :]
        if digits > _LONGEST + 2:
            break
        may_end = rest[:1] in ("", " ", "/") or (rest[0] == "-" and len(group[0]) >= 9)
        if (
            may_end
            and number.count("(") == number.count(")")
            and not re.search(r"\(\d*\)$", number)
        ):
            choices.append(number)
    return choices[::-1]


def _international(choices: list[str], cues: int) -> str:
    choices = [number for number in choices if 7 <= len(_digits(number).lstrip("0")) <= _LONGEST]
    if not choices or re.fullmatch(r"\+\d+\.\d{1,6}|\+0.*", choices[0]):
        return ""
    is_amount = cues & MEASURE or choices[0].endswith("000") or len(_digits(choices[0])) == 7
    if len(choices) == 1 and not is_amount and not cues & IN_CODE:
        return choices[0]
    library = import_module("phonenumbers")
    for number in choices:
        try:
            if library.is_valid_number(library.parse("+" + number.lstrip("(+0"))):
                return number
        except library.NumberParseException:
            break
    is_bare_code = cues & IN_CODE and len(_digits(choices[0])) < 11
    return "" if (is_amount or is_bare_code) and not cues & PHONE_CUE else choices[0]


def is_unmistakable(number: str) -> bool:
    """One of the layouts above, or a trunk prefix with digits enough in groups that are no list."""
    if _UNMISTAKABLE.fullmatch(number):
        return True
    groups = _GROUP.findall(number)
    has_trunk_prefix = groups[0][0] == "0" and groups[0][1:2] not in ("", "0")
    return has_trunk_prefix and 9 <= sum(map(len, groups)) <= 13 and min(map(len, groups)) > 1


def _fits(number: str, is_whole: bool, cues: int) -> bool:
    """Whether the layout and the cues allow a national number. Unless whole, digits follow it."""
    groups = _GROUP.findall(number)
    digits, called = "".join(groups), bool(cues & PHONE_CUE)
    if not 5 <= len(digits) <= _LONGEST or len(groups[-1]) < 2 or _is_reference(number, groups):
        return False
    if len(groups) > 2 and groups[0] in "2345679" and groups[1][0] == "0":
        return False  # a digit, and then perhaps a number with its trunk prefix
    is_thousands = bool(_THOUSANDS.fullmatch("1" + number[1:]))
    if cues & AFTER_NUMBER and (is_thousands or max(map(len, groups)) <= 2):
        return False
    if digits in "01234567890" and not called:
        return False
    # Code is full of constants.
    if cues & IN_CODE and len(digits) < (7 if called or cues & QUOTED else 9 + (len(groups) == 1)):
        return False
    if is_unmistakable(number):
        return called or not (cues & LABEL and len(groups) == 1)
    if cues & MEASURE and is_whole and not called:
        return False
    if (cues & LABEL and not called) or (cues & AFTER_NUMBER and len(digits) < 10):
        return False
    if not is_whole and (len(digits) < 9 or max(map(len, groups)) <= 3):
        return False
    if _is_range(number, groups) or (digits.endswith("000") and len(digits) < 10):
        return False
    if called:
        return len(digits) > 6 or not (cues & MEASURE or ("." in number[-3:] and len(groups) == 2))
    if cues & NUMBER_CUE and len(digits) <= 7 and (len(groups) == 1 or " " in number):
        return True
    if len(digits) < 6:
        return False
    return _fits_bare(digits) if len(groups) == 1 else _fits_grouped(number, groups)


def _is_reference(number: str, groups: list[str]) -> bool:
    """Years, dates and laws: `1990-1995`, `2004/38`, `1234/2007`, `12 (2003) 45-67`."""
    if len(groups) > 1 and all(map(is_year, groups[: 1 if len(groups) == 2 else None])):
        return True
    if re.search(r"(?:19|20)\d\d-[01]\d-[0-3]\d(?!\d)", number):
        return True
    years = [group for group in groups if "1800" <= group < "2050" and len(group) == 4]
    if not years or (groups[0][0] == "0" and len(groups[0]) > 2):
        return False
    others = sum(map(len, groups)) - 4 * len(years)
    return others <= 5 or groups[0] in years or "/" in number or f"({years[0]})" in number


def _is_range(number: str, groups: list[str]) -> bool:
    if len(groups) != 2 or "-" not in number or number[0] == "0" or groups[1][0] == "0":
        return False
    low, high = map(int, groups)
    is_round = low % 10 == 0 and high % 10 == 0
    return (
        is_round or -low // 5 < high - low < low // 2 or (len(groups[1]) < 3 and len(groups[0]) > 4)
    )


def _fits_bare(digits: str) -> bool:
    """Not a date, a Unix time, a limit of binary numbers, or one digit over and over."""
    value = int(digits)
    is_time = digits[0] == "1" and len(digits) in (10, 13)
    is_binary = any(near.bit_count() == 1 for near in (value - 1, value, value + 1))
    is_round = digits.endswith("00000") or digits.startswith("00") or len(set(digits)) == 1
    if len(digits) == 6:  # a postcode, a date or a price as often as a phone on a small island
        return not (digits[0] in "01" or digits.endswith(("0", "99")) or is_binary)
    return len(digits) <= 13 and not (is_time or is_binary or is_round or _DATE.fullmatch(digits))


def _fits_grouped(number: str, groups: list[str]) -> bool:
    sizes = list(map(len, groups))
    if min(sizes[1:]) < 2 or (number[0] == "(" and number.count(")") != 1):
        return False
    if "." in number:  # else decimals, thousands, a version or a time
        is_uniform = set(re.findall(r"\D+", number)) == {"."} and len(groups) > 2
        return is_uniform and sum(sizes) >= 8 and sizes[0] > 1 and not _THOUSANDS.fullmatch(number)
    if "/" in number or " - " in number:  # between an area code and the rest, or else in a ratio
        return groups[0][0] == "0" and sum(sizes) >= 8 and number.count("/") <= 1
    if "(" in number[3:] or (")" in number and sum(sizes[1:]) < 6):
        return False
    if _THOUSANDS.fullmatch(number):
        return len(groups) == 3 and sizes[0] > 1 and not number.endswith("00")
    if sum(sizes) == 6 and " " not in number:
        return False
    if "-" in number and " " in number and max(sizes) <= 3 and groups[0][0] not in "08":
        return False  # scores or ranges side by side
    values = list(map(int, groups))
    is_sorted = all(a < b for a, b in pairwise(values)) or all(a > b for a, b in pairwise(values))
    is_list = len(groups) > 2 and len(set(sizes)) == 1 and is_sorted and groups[0][0] != "0"
    return not is_list and not all(value % 10 == 0 for value in values)


@cache
def _numbering_plans(length: int) -> list[str]:
    """Patterns for the numbers of each region that have so many digits as they are dialled."""
    library = import_module("phonenumbers")
    patterns = []
    for region in sorted(library.SUPPORTED_REGIONS):
        plan = library.PhoneMetadata.metadata_for_region(region)
        trunk = plan.national_prefix or ""
        for numbers in filter(None, (plan.mobile, plan.fixed_line, plan.toll_free)):
            if length in numbers.possible_length:
                patterns.append(numbers.national_number_pattern)
            if trunk and length - len(trunk) in numbers.possible_length:
                patterns.append(f"{trunk}(?:{numbers.national_number_pattern})")
    return patterns


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern)


def _can_be_dialled(digits: str) -> bool:
    """Whether these digits reach a phone when they are dialled inside some country."""
    if len(digits) <= 9 + (digits[0] != "1"):  # all countries together leave hardly a gap
        return True
    if digits[0] == "0" or digits[:2] == "80":  # some countries add digits to their trunk prefix
        return len(digits) <= 13
    return any(_compiled(plan).fullmatch(digits) for plan in _numbering_plans(len(digits)))
