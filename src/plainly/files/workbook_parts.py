"""What a workbook holds beside one sheet of values, and so would lose by being replaced."""

import re
import zlib
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from zipfile import BadZipFile, ZipFile

from plainly.errors import InputError

_SHEET = re.compile(r"xl/\w*sheets/[^/]+\.xml")
_DRAWING = re.compile(r"xl/drawings/[^/]+\.xml")  # Google Sheets saves an empty one
_PARTS = {
    "xl/comments": "comments",
    "xl/charts/": "charts",
    "xl/media/": "pictures",
    "xl/tables/": "tables",
    "xl/pivotTables/": "pivot tables",
    "xl/vbaProject": "macros",
}
_ELEMENTS = {
    b"f": "formulas",
    b"hyperlink": "links",
    b"dataValidation": "validation rules",
    b"sp": "text boxes",
}
_ELEMENT = re.compile(rb"<(?:\w+:)?(%b)[\s/>]" % b"|".join(_ELEMENTS))
_READ_BYTES = 1 << 20


def check_replaceable(path: Path) -> None:
    with suppress(BadZipFile, zlib.error, EOFError), ZipFile(path) as book:
        if lost := next(_beside_values(book), None):
            raise InputError(f"{path} has {lost}, which would be lost; write to another file")


def _beside_values(book: ZipFile) -> Iterator[str]:
    names = book.namelist()
    sheets = list(filter(_SHEET.fullmatch, names))
    if len(sheets) > 1:
        yield f"{len(sheets)} sheets"
    yield from (what for part, what in _PARTS.items() if any(it.startswith(part) for it in names))
    for name in [*sheets, *filter(_DRAWING.fullmatch, names)]:
        with book.open(name) as xml:
            tail = b""
            while more := xml.read(_READ_BYTES):
                if found := _ELEMENT.search(tail + more):
                    yield _ELEMENTS[found[1]]
                tail = more[-64:]
