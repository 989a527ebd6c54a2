"""How the cells of a CSV or TSV file are set apart."""

import csv
import re
from collections.abc import Iterable
from itertools import pairwise
from typing import NamedTuple

from plainly.errors import InputError
from plainly.files.columns import HEADER_ROWS, names_text
from plainly.files.formats import Format
from plainly.files.options import ReadOptions

_DELIMITERS = "\t;,|"
#: With only one column, Excel quotes no commas where its delimiter is the semicolon.
_ONE_COLUMN = "\N{INFORMATION SEPARATOR ONE}"
_QUOTED_CELL = re.compile(r'(?<![^\t;,|\r\n]) ?"(?:[^"]++|"")*+"(?![^\t;,|\r\n])')
_OPENING_QUOTE = re.compile(r'"(?<![^\t\r\n]")((?:[^"]++|"")*+)("(?![^\t\r\n]))?')
_SAMPLE_CHARACTERS = 1 << 16


class Dialect(NamedTuple):
    delimiter: str
    quotes: bool
    #: Whether a space follows each delimiter, and is no part of the cell.
    spaced: bool


def find_dialect(blocks: Iterable[str], kind: Format, options: ReadOptions) -> Dialect:
    blocks = iter(blocks)
    head = next(blocks, "")
    bare = _QUOTED_CELL.sub(_without_marks, head[:_SAMPLE_CHARACTERS])
    lines = re.split(r"\r\n?|\n", re.sub("[\"']", "", bare))[:100]
    header = _header(lines, options.column)
    delimiter = _given(options.delimiter) or _sniff([header] if header else _lower_half(lines))
    delimiter = delimiter or ("\t" if kind is Format.TSV else _ONE_COLUMN if header else ",")
    quotes = options.quotes
    if quotes is None and delimiter == "\t":
        quotes = _encloses_cells(head)
        while quotes is None and (block := next(blocks, None)) is not None:
            quotes = _encloses_cells(block)
    elif quotes is None:
        quotes = True
    spaces = bare.count(f"{delimiter} ")
    spaced = spaces > 0 and spaces + bare.count(f'{delimiter}"') == bare.count(delimiter)
    return Dialect(delimiter, bool(quotes), spaced)


def _without_marks(cell: re.Match[str]) -> str:
    return re.sub(r'[\t;,|\r\n]|(?<=") +', "", cell[0])


def _given(delimiter: str | None) -> str | None:
    if delimiter in ("tab", r"\t"):
        return "\t"
    if delimiter is not None and (len(delimiter) != 1 or delimiter in '"\r\n'):
        raise InputError(f"--delimiter takes one character, or the word tab, not {delimiter!r}")
    return delimiter


def _header(lines: list[str], wanted: str | None) -> str | None:
    """The line that names the text column. Posts are full of commas, so it is the best sample."""

    def is_named(line: str) -> bool:
        return any(names_text(cell, wanted) for cell in re.split(f"[{_DELIMITERS}]", line))

    for line, below in pairwise(lines[: HEADER_ROWS + 1]):
        is_title = names_text(line, wanted) and (not below or is_named(below))
        if is_named(line) and not is_title:
            return line
    return None


def _lower_half(lines: list[str]) -> list[str]:
    """Lines that are below any title."""
    filled = list(filter(str.strip, lines))
    return filled[len(filled) // 2 :] if len(filled) > 2 else filled


def _sniff(lines: list[str]) -> str | None:
    sniffer = csv.Sniffer()
    sniffer.preferred = list(_DELIMITERS)
    try:
        return sniffer.sniff("\n".join(lines), _DELIMITERS).delimiter
    except csv.Error:  # one column
        return None


def _encloses_cells(block: str) -> bool | None:
    """Whether a TSV file has quoted cells, as Excel and pandas write them; None if it is unclear.

    Most TSV files have none: there a quotation mark that opens a cell is the author's own.
    """
    needed, joins_rows, quoted_commas = False, False, 0
    for cell in _OPENING_QUOTE.finditer(block):
        if not cell[2]:  # not closed, though it may be in the next block
            return needed and cell.end() == len(block)
        if "\n" in cell[1] and _joins_whole_rows(block, cell):
            joins_rows = True
            continue
        quotes_all = cell.start() == 0 and block.startswith('\t"', cell.end())
        needed = needed or quotes_all or any(mark in cell[1] for mark in '"\t\n')
        quoted_commas += cell[1].count(",")
    if needed or joins_rows:
        return needed
    return True if 0 < quoted_commas == block.count(",") else None  # Excel quotes commas too


def _joins_whole_rows(block: str, cell: re.Match[str]) -> bool:
    end = block.find("\n", cell.end())
    lines = block[block.rfind("\n", 0, cell.start()) + 1 : end if end >= 0 else None].split("\n")
    tabs = {line.count("\t") for line in lines if line.strip()}
    return len(tabs) == 1 and "\t" in cell[1]
