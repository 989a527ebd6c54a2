"""Dates, times, phone numbers and links in a standard form. What is in doubt stays as it is."""

import re
from datetime import datetime
from urllib.parse import urlsplit

from dateutil import parser  # type: ignore[import-untyped]

from plainly.tokens.breaks import INVISIBLE

_NUMERIC_DATE = re.compile(r"(\d{1,2})([./-])(\d{1,2})\2(\d+)")
_MONTH_OR_ENDING = re.compile(r"(?<=\d)([^\W\d]{1,2})\b|[^\W\d]+\.?")
#: The beginnings of the months' names, in the languages whose dates the tokenizer keeps whole.
_MONTHS = {
    start: starts[:3]
    for starts in (
        "jan gen ene", "feb fév fev", "mar mär maa", "apr avr abr", "may mai mag mei",
        "jun juin giu", "jul juil lug", "aug aoû ago", "sep set", "oct okt ott out", "nov",
        "dec dez déc dic",
    )
    for start in starts.split()
}  # fmt: skip
_ANY_DAY = datetime(2000, 1, 1)


def standard_date(written: str, day_first: bool | None) -> str:
    spelled = _MONTH_OR_ENDING.sub(_in_english, written)
    if numeric := _NUMERIC_DATE.fullmatch(written):
        first, second, year = int(numeric[1]), int(numeric[3]), int(numeric[4])
        if day_first is None and numeric[2] != "." and first != second and max(first, second) <= 12:
            return written
        is_day_first = first > 12 or (second <= 12 and day_first is not False)
        month, day = (second, first) if is_day_first else (first, second)
        # As POSIX does it. dateutil's own century depends on today's date.
        century = 0 if len(numeric[4]) > 2 else 1900 if year >= 69 else 2000
        spelled = f"{century + year:04}-{month:02}-{day:02}"
    date = _parsed(spelled)
    return date.date().isoformat() if date else written


def standard_time(written: str) -> str:
    time = _parsed(re.sub(r"(?<=\d)\.(?=\d)", ":", written).replace(".", ""))
    if time is None or time.date() != _ANY_DAY.date():
        return written
    return time.time().isoformat("seconds" if written.count(":") > 1 else "minutes")


def standard_phone(written: str, region: str | None) -> str:
    import phonenumbers

    try:
        number = phonenumbers.parse(written, region)
    except phonenumbers.NumberParseException:
        return written
    if not phonenumbers.is_valid_number(number):
        return written
    return str(phonenumbers.format_number(number, phonenumbers.PhoneNumberFormat.E164))


def is_region(code: str) -> bool:
    import phonenumbers

    return code in phonenumbers.SUPPORTED_REGIONS


def host_of(link: str) -> str:
    link = re.sub(rf"[-‐]?\s+|[{INVISIBLE}]", "", link)
    try:
        host = urlsplit(link if re.match(r"[\w+.-]+://", link) else f"//{link}").hostname
    except ValueError:
        return link
    return (host or "").removeprefix("www.") or link


def _in_english(match: re.Match[str]) -> str:
    """A month's English name; nothing for the ending of an ordinal."""
    word = match[0].lower()
    return "" if match[1] else _MONTHS.get(word[:4]) or _MONTHS.get(word[:3], word)


def _parsed(written: str) -> datetime | None:
    try:
        parsed: datetime = parser.parse(written, default=_ANY_DAY, ignoretz=True)
    except (ValueError, OverflowError):
        return None
    return parsed
