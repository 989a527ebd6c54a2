"""Tells a personal number that is wrapped over a line break from numbers on two lines."""

import re
from collections.abc import Callable
from importlib import import_module

from plainly.tokens import kinds
from plainly.tokens.cues import MEASURE, NUMBER_CUE, PHONE_CUE, STARTS_LINE
from plainly.tokens.phones import is_unmistakable, is_year

_GROUP = re.compile(r"\d+")
_WHOLE_PHONE, _LONGEST_NATIONAL = 9, 12  # digits


def is_one_secret(
    head: str, joined: str, size: int, kind: int, cues: int, judge: Callable[[str], tuple[int, int]]
) -> bool:
    """Whether `joined[:size]`, a secret on one line, is still one though `head` ends a line."""
    number = joined[:size]
    before, after = _GROUP.findall(head), _GROUP.findall(number[len(head) :])
    if not before or not after or (head[-1] == "." and len(before) < 2):
        return False
    if kind == kinds.IBAN:
        return not import_module("stdnum.iban").is_valid(head, check_country=False)
    head_size, head_kind = judge(head)
    is_cut = head[-1] in "-.)"
    if head_size == len(head) and head_kind != kinds.PHONE and head_kind == kind:
        return False
    if kind == kinds.CARD and import_module("stdnum.luhn").is_valid("".join(before + after)):
        return True
    if sum(map(str.isdigit, joined[size:])) > 2 and kind != kinds.CARD:
        return False  # the rest of another number
    is_called = bool(cues & (PHONE_CUE | NUMBER_CUE))
    is_spaced = number.replace(" ", "").isdigit()
    if is_spaced and cues & STARTS_LINE and not is_called and not head_size:
        return False  # the rows of a table
    if kind != kinds.PHONE:
        return is_cut or kind != kinds.IP
    if cues & MEASURE or (len(after[0]) < 3 and len(before[-1]) > 3 and len(after) == 1):
        return False
    digits = sum(map(len, before))
    is_figure = len(after) == 1 and (is_year(after[0]) or after[0].endswith("00"))
    if "+" in head[:2]:
        whole, part = _plausibility(number), _plausibility(head)
        return whole > part or (whole == part > 0 and digits < 11 and not is_figure)
    total = digits + sum(map(len, after))
    if total > _LONGEST_NATIONAL or (digits >= _WHOLE_PHONE and head_size and not is_cut):
        return False
    if is_unmistakable(number):
        return not is_figure or not is_spaced or (is_called and digits != 7)
    is_enough = total >= (_WHOLE_PHONE if head_size and not is_cut else 7)
    return is_called and is_enough and not is_figure


def _plausibility(number: str) -> int:
    """0 if an international number is impossible, 1 if its length is possible, 2 if it is valid."""
    library = import_module("phonenumbers")
    try:
        parsed = library.parse("+" + number.lstrip("(+"))
    except library.NumberParseException:
        return 0
    reason = library.is_possible_number_with_reason(parsed)
    is_possible = reason == library.ValidationResult.IS_POSSIBLE
    return int(is_possible) + int(library.is_valid_number(parsed))
