"""Excel workbooks. Numbers and dates keep their types, and a text is never a formula."""

import datetime
import math
import re
import shutil
import tempfile
import warnings
import zlib
from collections.abc import Generator, Iterator, Mapping, Sequence
from contextlib import ExitStack, closing, contextmanager, suppress
from decimal import Decimal
from functools import partial
from itertools import islice, repeat
from pathlib import Path
from typing import Any, BinaryIO
from zipfile import BadZipFile

import pyarrow as pa

from plainly.errors import InputError, PlainlyError
from plainly.extras import needs_extra
from plainly.files.columns import (
    HEADER_ROWS,
    SAMPLE_ROWS,
    names_text,
    reach,
    text_column,
)
from plainly.files.header import read_header
from plainly.files.layout import Layout
from plainly.files.options import Note, ReadOptions, counted
from plainly.files.source import ByteSource
from plainly.files.table import OutputSpec, RowBatch, Table, Writer
from plainly.files.values import Column, as_list, as_text, common_type, text_of, type_of

with needs_extra("xlsx"):
    import openpyxl
    import xlsxwriter
    from openpyxl.utils.escape import unescape

_BATCH_CELLS = 50_000
_DAMAGE = (BadZipFile, zlib.error, EOFError, LookupError, SyntaxError, ValueError, TypeError)
#: Excel keeps 15 digits of a number, so a longer one is written as text.
_DIGITS = 15
#: Excel's calendar has no earlier days, and before this one it counts a 29 February 1900.
_FIRST_DAY = datetime.date(1900, 3, 1)
_LAST_MOMENT = datetime.datetime(9999, 12, 31, 23, 59, 59, 999_000)
_TIME_FORMATS = {
    datetime.datetime: "yyyy-mm-dd hh:mm:ss",
    datetime.date: "yyyy-mm-dd",
    datetime.time: "hh:mm:ss",
    datetime.timedelta: "[h]:mm:ss",
}

warnings.filterwarnings("ignore", module="openpyxl")  # of styles and other parts that are not read


class ExcelTable(Table):
    def __init__(self, source: ByteSource, options: ReadOptions, note: Note) -> None:
        super().__init__(source, options, note)
        with self._workbook(results=False) as book:
            titles = [sheet.title for sheet in book.worksheets]
        self.sheet = self._sheet = self._choose_sheet(titles)
        sample = self._first_rows(self._sheet, SAMPLE_ROWS + (options.header or 0))
        # A sheet stores no empty cells, and a column need not have a name.
        width = max(map(reach, sample), default=0)
        sample = [_padded(row, width) for row in sample]
        self._names, self._top = read_header(self, sample)
        samples = [[row[at] for row in sample[self._top :]] for at in range(width)]
        self._text = text_column(self, self._names, samples)
        self.text_name = self._names[self._text]

    @property
    def names(self) -> list[str]:
        return self._names

    def types(self) -> list[Any]:
        found = [{pa.null()} for _ in self._names]
        for rows in self.batches():
            for kinds, column in zip(found, rows.columns(), strict=True):
                kinds.add(type_of(column))
        return list(map(common_type, found))

    def batches(self) -> Generator[RowBatch]:
        rows, width = self._data_rows(), len(self._names)
        while batch := list(islice(rows, max(_BATCH_CELLS // width, 1))):
            columns = [list(column) for column in zip(*batch, strict=True)]
            # A post that says only "2024" is a number to a spreadsheet.
            yield RowBatch(list(map(text_of, columns[self._text])), partial(list, columns))

    def _data_rows(self) -> Iterator[list[Any]]:
        width, blank = len(self._names), 0
        for number, row in islice(enumerate(self._rows(self._sheet), 1), self._top, None):
            if (cells := reach(row)) > width:
                self.reject(
                    f"row {number}", f"{counted(cells, 'cell')}, but the header has {width}"
                )
            elif cells:
                if width == 1:  # the blank rows above were empty texts
                    yield from repeat([None], blank)
                    blank = 0
                yield _padded(row, width)
            else:
                blank += 1
        if blank:
            self.caution(f"left out {counted(blank, 'blank row')}")

    def _choose_sheet(self, titles: list[str]) -> str:
        wanted, listed = self.options.sheet, ", ".join(map(repr, titles))
        if wanted is not None:
            if not (found := [title for title in titles if names_text(title, wanted)]):
                raise self.error(f"there is no sheet {wanted!r}; there are {listed}")
            return wanted if wanted in found else found[0]
        tops = {title: self._first_rows(title, HEADER_ROWS) for title in titles}
        filled = [title for title, rows in tops.items() if any(map(reach, rows))]
        if len(filled) <= 1:
            return (filled or titles)[0]
        column = self.options.column
        found = [it for it in filled if any(names_text(c, column) for r in tops[it] for c in r)]
        if len(found) != 1:
            raise self.error(f"say with --sheet which sheet holds the texts: {listed}")
        self.caution(f"only the sheet {found[0]!r} is read, of {listed}")
        return found[0]

    def _first_rows(self, title: str, count: int) -> list[list[Any]]:
        with closing(self._rows(title)) as rows:
            return list(islice(rows, count))

    def _rows(self, title: str) -> Generator[list[Any]]:
        """A formula gives its result or, if it has none, what was typed: often a post."""
        with ExitStack() as opened:

            def read(results: bool) -> Iterator[tuple[int, Any]]:
                sheet = opened.enter_context(self._workbook(results))[title]
                sheet.reset_dimensions()  # some programs state too few rows
                yield from enumerate(sheet.iter_rows())

            computed = read(results=True)  # is opened only if there is a formula
            for number, row in read(results=False):
                values = [getattr(cell.value, "text", cell.value) for cell in row]
                if formulas := [at for at, cell in enumerate(row) if cell.data_type == "f"]:
                    results = next(cells for at, cells in computed if at == number)
                    for at in formulas:
                        if results[at].value is not None and results[at].data_type != "e":
                            values[at] = results[at].value
                yield [unescape(value) if isinstance(value, str) else value for value in values]

    @contextmanager
    def _workbook(self, results: bool) -> Iterator[Any]:
        with self.source.open() as stream:
            try:
                yield openpyxl.load_workbook(stream, read_only=True, data_only=results)
            except PlainlyError:
                raise
            except _DAMAGE as error:
                raise self.error(f"not an .xlsx workbook, or a damaged one: {error}") from error


def _padded(row: list[Any], width: int) -> list[Any]:
    return row[:width] + [None] * (width - len(row))


class ExcelWriter(Writer):
    def __init__(self, stream: BinaryIO, spec: OutputSpec) -> None:
        super().__init__(stream, spec)
        self._layout = Layout(spec)
        self._scratch = tempfile.TemporaryDirectory(prefix="plainly-")
        options = {"constant_memory": True, "tmpdir": self._scratch.name, "use_zip64": True}
        self._draft = Path(self._scratch.name, "draft.xlsx")
        self._book = xlsxwriter.Workbook(self._draft, options)
        self._sheet = self._book.add_worksheet(_sheet_name(spec))
        self._formats = {
            kind: self._book.add_format({"num_format": form})
            for kind, form in _TIME_FORMATS.items()
        }
        self._row = 0
        self._write_row(self._layout.names)

    def write(self, table: Table, rows: RowBatch, added: Mapping[str, Column]) -> None:
        for row in zip(*map(_cells, self._layout.columns(table, rows, added)), strict=True):
            self._write_row(row)

    def finish(self) -> None:
        try:
            self._book.close()
        except xlsxwriter.exceptions.FileCreateError as error:
            raise error.args[0] from error
        with self._draft.open("rb") as draft:
            shutil.copyfileobj(draft, self.stream)

    def close(self) -> None:
        with suppress(OSError):  # after a failure, which is reported already
            self._sheet.fh.close()
        self._scratch.cleanup()

    def _write_row(self, row: Sequence[Any]) -> None:
        if self._row >= self._sheet.xls_rowmax or len(row) > self._sheet.xls_colmax:
            raise InputError("a sheet holds 1,048,576 rows and 16,384 columns; write .csv instead")
        for at, value in enumerate(row):
            if value is not None:
                self._write_cell(at, value)
        self._row += 1

    def _write_cell(self, at: int, value: Any) -> None:
        if isinstance(value, bool):
            self._sheet.write_boolean(self._row, at, value)
        elif _fits_a_number(value):
            self._sheet.write_number(self._row, at, float(value))
        elif type(value) in self._formats and _fits_a_time(value):
            self._sheet.write_datetime(self._row, at, value, self._formats[type(value)])
        elif (units := _utf16_units(text := text_of(value) or "")) > self._sheet.xls_strmax:
            raise InputError(
                f"row {self._row + 1}, column {self._layout.names[at]!r} has {units:,} "
                "characters (an emoji counts twice), "
                "and a cell of a sheet holds 32,767; write .csv instead"
            )
        elif text.startswith("<r>") and text.endswith("</r>"):  # XlsxWriter takes this for markup
            self._sheet.write_rich_string(self._row, at, text[:1], text[1:2], text[2:])
        else:
            self._sheet.write_string(self._row, at, text)


def _sheet_name(spec: OutputSpec) -> str | None:
    """That of the input, unless another program gave it one that Excel forbids."""
    name = spec.tables[0].sheet or ""
    return name if re.fullmatch(r"(?!')[^\[\]:*?/\\]{1,31}(?<!')", name) else None


def _fits_a_number(value: object) -> bool:
    if isinstance(value, Decimal):
        digits = "".join(map(str, value.as_tuple().digits)).rstrip("0")
        return len(digits) <= _DIGITS and value.adjusted() < _DIGITS
    if isinstance(value, float):
        return math.isfinite(value)
    return isinstance(value, int) and abs(value) < 10**_DIGITS


def _fits_a_time(value: object) -> bool:
    if getattr(value, "tzinfo", None):
        return False
    if isinstance(value, datetime.datetime):
        return value.date() >= _FIRST_DAY and value <= _LAST_MOMENT
    return not isinstance(value, datetime.date) or value >= _FIRST_DAY


def _utf16_units(text: str) -> int:
    return len(text) if text.isascii() else len(text.encode("utf-16-le")) // 2


def _cells(column: Column) -> list[Any]:
    """Python has no values for nested and nanosecond columns that a sheet could take."""
    kind = getattr(column, "type", pa.null())
    if getattr(kind, "unit", None) == "ns" and pa.types.is_timestamp(kind):
        with suppress(pa.ArrowInvalid):
            return as_list(column.cast(pa.timestamp("us", kind.tz)))
    is_text = pa.types.is_nested(kind) or getattr(kind, "unit", None) == "ns"
    with suppress(OverflowError, ValueError):  # a year outside 1 to 9999
        return as_list(as_text(column) if is_text else column)
    return as_list(as_text(column))
