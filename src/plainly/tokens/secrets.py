"""Judges the scanner's suspects: IP addresses, IBANs, cards, national ids and phone numbers.

Layouts decide what they can. python-stdnum and libphonenumber are asked about the rest, and are
imported only then.
"""

import ipaddress
import re
import unicodedata
from collections.abc import Iterator
from functools import cache, lru_cache
from importlib import import_module

from plainly.tokens import kinds
from plainly.tokens.breaks import INVISIBLE
from plainly.tokens.cues import (
    AFTER_NUMBER,
    BROKEN,
    ID_CUE,
    IN_CODE,
    IP_CUE,
    LABEL,
    MEASURE,
    PHONE_CUE,
)
from plainly.tokens.phones import is_year, phone_size
from plainly.tokens.suspects import SIGNS
from plainly.tokens.wrapped import is_one_secret

_PLAIN_SIGNS = {ord(sign): plain for plain, signs in SIGNS.items() for sign in signs}
#: North America's usual layouts, which need no further look.
_COMMON_PHONE = re.compile(r"(?:1-)?(?:\(\d{3}\) ?|\d{3}-)\d{3}-\d{4}")
_IPV4 = re.compile(r"\d{1,3}(?:\.\d{1,3}){3}(?![.\w])")
_IBAN = re.compile(r"[A-Z]{2}\d\d", re.IGNORECASE)
_PRINTED_IBAN = re.compile(r"[A-Z]{2}\d\d(?: [A-Z\d]{4})(?: \d{4}){2,6}(?: \d{1,3})?\b")
_CARD = re.compile(r"\d{13,19}|\d{4}([ .-]| - )\d{4,6}(?:\1\d{3,6}){1,2}(?:\1\d{1,3})?")
_PRINTED_CARD = re.compile(r"\d{4}([ -])\d{4}\1\d{4}\1\d{4}(?![-\w]| \d{4})")
_GROUP_END = re.compile(r"(?<=\w)(?:(?=[ /-])|$)")
_BOOK = re.compile(r"97[89]-?(?:\d-?){9}\d")

#: The layouts of national ids. Each has the modules of python-stdnum that check it, or none if
#: nothing else is written that way.
_IDS = {
    r"\d{3}-\d\d-\d{4}": "",  # United States
    r"\d{3}\.\d{3}\.\d{3}-\d\d|\d\d\.\d{3}\.\d{3}/\d{4}-\d\d": "",  # Brazil
    r"\d\d?\.\d{3}\.\d{3}-[\dA-Z]": "",  # Chile, Spain, Uruguay, and Brazil's RG
    r"\d{8}-?[A-Z]|[XYZ]\d{7}-?[A-Z]": "",  # Spain
    r"[A-Z]{2}\d{6}[A-D]|[A-Z]{2} \d\d \d\d \d\d [A-D]": "",  # United Kingdom
    r"[A-Z]{6}\d\d[A-Z]\d\d[A-Z]\d{3}[A-Z]": "",  # Italy
    r"[A-Z]{4}\d{6}[HM][A-Z]{5}[\dA-Z]\d": "",  # Mexico
    r"[A-Z]{5}\d{4}[A-Z]": "",  # India's PAN
    r"[STFGM]\d{7}[A-Z]": "",  # Singapore
    r"\d\d[01]\d[0-3]\d-[1-8]\d{6}": "",  # South Korea
    r"\d{5}-\d{7}-\d": "",  # Pakistan
    r"\d\d[01]\d[0-3]\d-\d\d-\d{4}": "",  # Malaysia
    r"\d{3}-\d{3}-\d{3}[ -]\d\d": "",  # Russia
    r"756\.\d{4}\.\d{4}\.\d\d": "",  # Switzerland
    r"\d\d\.\d\d\.\d\d-\d{3}\.\d\d": "",  # Belgium
    r"[23]\d-\d{8}-\d": "",  # Argentina
    r"\d[ -]\d{4}[ -]\d{5}[ -]\d\d[ -]\d": "",  # Thailand
    r"[12] \d\d [01]\d \d[\dAB] \d{3} \d{3}(?: \d\d)?": "",  # France
    r"[0-3]\d[01]\d{3}[-A]\d{3}[\dA-Y]": "",  # Denmark, Finland
    r"(?:19|20)?\d\d[01]\d[0-3]\d-\d{4}": "",  # Sweden
    r"[1-8]\d{5}(?:19|20)\d\d[01]\d[0-3]\d{4}[\dX]": "",  # China
    r"[A-Z][12]\d{8}": "",  # Taiwan
    r"\d{7}[A-W]": "ie.pps",
    r"\d{6}/\d{3,4}": "cz.rc",
    r"\d{3} \d\d \d{4}": "us.ssn",
    r"\d{3}-\d{3}-\d{3}": "ca.sin",
    r"[2-9]\d{3}[ -]\d{4}[ -]\d{4}": "",  # India's Aadhaar
    r"\d{6} \d{5}": "no.fodselsnummer",
    r"\d\d \d{3} \d{3} \d{3}": "de.idnr",
}
#: Bare digits, by their number. They are tried after phone numbers, which many of them could be.
_BARE_IDS = {
    9: "nl.bsn",
    11: "br.cpf pl.pesel tr.tckimlik no.fodselsnummer de.idnr hr.oib be.nn",
    12: "in_.aadhaar se.personnummer",
    13: "ro.cnp za.idnr si.emso kr.rrn",
    14: "br.cnpj",
    15: "fr.nir",
    16: "id.nik",
}
_ID_CHECKS = tuple(_IDS.values())


@lru_cache(maxsize=1 << 14)
def judge(suspect: bytes, cues: int) -> tuple[int, int]:
    """The size in bytes and the kind of the secret that a suspect starts with; else size 0."""
    written = suspect.decode()
    text = written if written.isascii() else _in_ascii(written)
    size, kind = _broken_secret(text, cues) if cues & BROKEN else _secret(text, cues)
    return len(written[:size].encode()), kind


def _broken_secret(text: str, cues: int) -> tuple[int, int]:
    """The secret that goes on after invisible signs or a line break, if there is one."""
    head, _, tail = "".join(sign for sign in text if sign not in INVISIBLE).partition("\n")
    head, tail = head.rstrip(), tail.lstrip()
    joined = head + " " * (bool(tail) and not head.endswith(("-", ".", "/"))) + tail
    size, kind = _secret(joined, cues)
    if size > len(head):
        if not is_one_secret(head, joined, size, kind, cues, lambda part: _secret(part, cues)):
            return 0, kind
    elif tail:  # what follows the first line has no say in it
        size, kind = _secret(head, cues & ~MEASURE)
    places = [at for at, sign in enumerate(text) if sign.isalnum()]
    end = places[sum(map(str.isalnum, joined[:size])) - 1] + 1 if size else 0
    return end * any(sign in INVISIBLE or sign == "\n" for sign in text[:end]), kind


def _in_ascii(written: str) -> str:
    return "".join(str(unicodedata.decimal(sign, sign)) for sign in written.translate(_PLAIN_SIGNS))


def _secret(text: str, cues: int) -> tuple[int, int]:
    if _COMMON_PHONE.fullmatch(text):
        return len(text), kinds.PHONE
    if size := _ip_size(text, cues):
        return size, kinds.IP
    if size := _iban_size(text):
        return size, kinds.IBAN
    if size := _card_size(text, cues):
        return size, kinds.CARD
    if size := _id_size(text, cues):
        return size, kinds.ID
    if _BOOK.fullmatch(text) and not cues & PHONE_CUE and _passes("isbn", text):
        return 0, kinds.NUMBER
    if size := phone_size(text, cues):
        return size, kinds.PHONE
    if text.isdigit() and not cues & (LABEL | MEASURE | IN_CODE) and not text.endswith("000"):
        return len(text) * _passes(_BARE_IDS.get(len(text), ""), text), kinds.ID
    return 0, kinds.NUMBER


def _passes(checks: str, text: str) -> bool:
    return any(import_module(f"stdnum.{name}").is_valid(text) for name in checks.split())


def _prefixes(text: str, shortest: int) -> Iterator[str]:
    """Those that end with a group, the longest first."""
    ends = [found.start() for found in _GROUP_END.finditer(text, shortest)]
    return (text[:end] for end in reversed(ends))


def _ip_size(text: str, cues: int) -> int:
    if ":" not in text:
        found = _IPV4.match(text)
        if not found or (cues & (LABEL | MEASURE) and not cues & IP_CUE):
            return 0
        text = found[0]
    try:
        address = ipaddress.ip_address(text)
    except ValueError:
        return 0
    if cues & IN_CODE and (address.is_loopback or address.is_reserved or not address.packed[-1]):
        return 0  # a constant or a network, and nobody's address
    if address.version == 6:
        return len(text) * any(map(str.isdigit, text))
    # Single digits are a section or a version, except in the likes of 8.8.4.4.
    parts = address.packed
    is_address = max(parts) >= 10 or (parts[0] == parts[1] and parts[2] == parts[3])
    return len(text) * bool(is_address or cues & IP_CUE)


def _iban_size(text: str) -> int:
    if len(text) < 15 or not _IBAN.match(text):
        return 0
    iban = import_module("stdnum.iban")
    for prefix in _prefixes(text, 15):
        if iban.is_valid(prefix, check_country=False):
            return len(prefix)
    mistyped = _PRINTED_IBAN.match(text) or re.match(r"[A-Z]{2}\d\d[A-Z]{0,4}\d{10,26}\b", text)
    return mistyped.end() if mistyped else 0


def _card_size(text: str, cues: int) -> int:
    if len(text) < 13 or not text[:4].isdigit() or cues & MEASURE:
        return 0
    for prefix in _prefixes(text, 13) if text[0] in "23456" else ():
        digits = re.sub(r"\D", "", prefix)
        is_length = len(digits) in (15, 16, 19) or (len(digits) in (13, 14) and text[0] in "34")
        if is_length and _CARD.fullmatch(prefix) and _passes("luhn", digits):
            return len(prefix)
    # A card with one wrong digit is still a secret.
    found = _PRINTED_CARD.match(text)
    if not found or cues & (LABEL | AFTER_NUMBER):
        return 0
    groups = found[0].split(found[1])
    is_list = all(map(is_year, groups)) or all(group.endswith("00") for group in groups)
    return 0 if is_list else found.end()


@cache
def _any_id() -> re.Pattern[str]:
    return re.compile("|".join(rf"({layout})(?![-./]?\w| \d)" for layout in _IDS), re.IGNORECASE)


def _id_size(text: str, cues: int) -> int:
    found = _any_id().match(text) if len(text) >= 8 else None
    if found and found.lastindex and not cues & (MEASURE | AFTER_NUMBER):
        checks = _ID_CHECKS[found.lastindex - 1]
        is_phone = cues & PHONE_CUE and not cues & ID_CUE and not re.search(r"[A-Z.]", found[0])
        is_years = all(map(is_year, re.split("[ -]", found[0])))
        if not is_phone and not is_years and (not checks or _passes(checks, found[0])):
            return found.end()
    if cues & ID_CUE and not cues & (PHONE_CUE | MEASURE) and text[0].isalnum():
        found = re.match(r"[A-Z]{0,3}\d[\w ./-]*(?<=\d)[A-Z]?\b", text)
        groups = re.findall(r"\d+", found[0]) if found else []
        if found and sum(map(len, groups)) >= 6 and not any(map(is_year, groups[:1])):
            return found.end()
    return 0
