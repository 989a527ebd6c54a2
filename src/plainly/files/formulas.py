"""Tells the cells of a CSV file that a spreadsheet would run (CWE-1236).

Many posts start with `@` or `-`, so after those signs a cell must also have a formula's syntax.
The pattern is for RE2, which takes linear time.
"""

import pyarrow as pa
import pyarrow.compute as pc

_NAME = r"[\p{Lu}\p{Ll}][\p{Lu}\p{Ll}\d_.]*"
_OPERATOR = r"[-+*/^&=<>]"
_CELL = r"\$?[A-Za-z]{1,3}\$?\d+"
_AT, _SIGN = "[@＠]", "[-+－＋]"
_OPERAND = rf'(?:{_NAME}|[\d.]+%?|"[^"]*")'

FORMULA = "(?s)^(?:[\t\r]|[\\s\u00a0]*(?:{}))".format(
    "|".join(
        [
            "[=＝]",
            rf"(?:{_AT}|{_SIGN}).*(?:[\p{{Lu}}\p{{Ll}}][\d_]*\(|\|)",  # a call, or DDE
            rf"(?:{_AT}|{_AT}.*{_OPERATOR}|(?:{_SIGN}|{_AT}\W).*)\s*{_NAME}\s+\(",  # a spaced call
            rf"(?:{_SIGN}|{_AT}\W)(?:.*[^\w.])?{_CELL}\b",  # a reference
            rf"{_AT}(?:{_CELL}\s*(?:$|{_OPERATOR}|:\S)|\w+!{_CELL})",
            rf"{_SIGN}[\s(]*{_OPERAND}[\s)]*(?:{_OPERATOR}+[\s(]*{_OPERAND}[\s)]*)+$",  # a sum
            rf"{_SIGN}(?:{_NAME}(?::{_NAME})?$|'?\[)",  # a named range, or another workbook
        ]
    )
)
#: Numbers, and phone numbers, that would otherwise pass for sums.
NUMBER = r"^ *[-+](?:[\d\s().-]+|[\d.]+[eE][-+]?\d+|(?i:inf(?:inity)?))$"


def unguarded(cell: str) -> str:
    """A cell without the guard's apostrophe, which some spreadsheets keep when they save."""
    is_guarded = (
        cell[:1] == "'" and pc.match_substring_regex(pa.array([cell[1:]]), FORMULA)[0].as_py()
    )
    return cell[1:] if is_guarded else cell
