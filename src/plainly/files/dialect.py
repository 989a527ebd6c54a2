"""How the cells of a CSV or TSV file are set apart."""

import csv
import re
from collections.abc import Iterable
from typing import NamedTuple

from plainly.errors import InputError
from plainly.files.columns import HEADER_ROWS, names_text
from plainly.files.formats import Format
from plainly.files.options import ReadOptions

_DELIMITERS = "\t;,|"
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
    delimiter = _given(options.delimiter) or _sniff(lines, options.column)
    delimiter = delimiter or ("\t" if kind is Format.TSV else ",")
    quotes = options.quotes
    if quotes is None and delimiter == "\t":
        quotes = _encloses_cells(head)
        while quotes is None and (block := next(blocks, None)) is not None:
            quotes = _encloses_cells(block)
    elif quotes is None:
        quotes = True
    return Dialect(
        delimiter, bool(quotes), 0 < bare.count(delimiter) == bare.count(f"{delimiter} ")
    )


def _without_marks(cell: re.Match[str]) -> str:
    return re.sub(r'[\t;,|\r\n]|(?<=") +', "", cell[0])


def _given(delimiter: str | None) -> str | None:
    if delimiter in ("tab", r"\t"):
        return "\t"
    if delimiter is not None and (len(delimiter) != 1 or delimiter in '"\r\n'):
        raise InputError(f"--delimiter takes one character, or the word tab, not {delimiter!r}")
    return delimiter


def _sniff(lines: list[str], wanted: str | None) -> str | None:
    """Posts and titles are full of commas, so the header is the sample where it can be told."""
    headers = (
        line
        for line, below in zip(lines[:HEADER_ROWS], [*lines[1:], ""], strict=False)
        if any(names_text(cell, wanted) for cell in re.split(f"[{_DELIMITERS}]", line))
        and (below or not names_text(line, wanted))  # a word above an empty line is a title
    )
    filled = list(filter(str.strip, lines))
    sample = next(headers, None) or "\n".join(filled[len(filled) // 2 if len(filled) > 2 else 0 :])
    sniffer = csv.Sniffer()
    sniffer.preferred = list(_DELIMITERS)
    try:
        return sniffer.sniff(sample, _DELIMITERS).delimiter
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
