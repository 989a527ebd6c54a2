"""CSV and TSV. Every cell is text, so none is changed by being read."""

import csv
import io
from collections.abc import Generator, Iterator, Mapping
from contextlib import closing
from functools import partial
from itertools import chain, islice
from typing import Any, BinaryIO

import pyarrow as pa
import pyarrow.compute as pc

from plainly.engine.texts import MAX_CHARACTERS
from plainly.files.columns import SAMPLE_ROWS, reach, text_column
from plainly.files.decoding import TextDecoder
from plainly.files.dialect import find_dialect
from plainly.files.formats import Format
from plainly.files.formulas import FORMULA, NUMBER
from plainly.files.header import read_header
from plainly.files.layout import Layout
from plainly.files.options import Caution, Note, ReadOptions, counted
from plainly.files.source import ByteSource
from plainly.files.table import OutputSpec, RowBatch, Table, Writer
from plainly.files.values import Column, as_text, bytes_of, holds_any, joined


class DelimitedTable(Table):
    def __init__(self, source: ByteSource, options: ReadOptions, note: Note, kind: Format) -> None:
        super().__init__(source, options, note)
        csv.field_size_limit(max(csv.field_size_limit(), MAX_CHARACTERS))
        self._decoder = TextDecoder(source, options.encoding, note)
        with closing(self._decoder.blocks()) as blocks:
            self._dialect = find_dialect(blocks, kind, options)
        self.has_plain_quotes = not self._dialect.quotes
        with closing(self._decoder.blocks()) as blocks:
            # Not strictly: a broken row is named when its turn comes.
            sample = list(islice(self._sample(blocks), SAMPLE_ROWS + (options.header or 0)))
        self._names, self._top = read_header(self, sample)
        whole = [row for row in sample[self._top :] if len(row) >= len(self._names)]
        samples = [[row[at] for row in whole] for at in range(len(self._names))]
        self._text = text_column(self, self._names, samples)
        self.text_name = self._names[self._text]

    @property
    def names(self) -> list[str]:
        return self._names

    def types(self) -> list[Any]:
        return [pa.string()] * len(self._names)

    def batches(self) -> Generator[RowBatch]:
        width = len(self._names)
        for cells in self._cells():
            columns = [pa.array(cells[at::width], pa.string()) for at in range(width)]
            cells.clear()
            yield RowBatch(columns[self._text], partial(list, columns))

    def _reader(self, blocks: Iterator[str], strict: bool) -> Any:
        return csv.reader(
            chain.from_iterable(io.StringIO(block, newline="") for block in blocks),
            delimiter=self._dialect.delimiter,
            quoting=csv.QUOTE_MINIMAL if self._dialect.quotes else csv.QUOTE_NONE,
            skipinitialspace=self._dialect.spaced,
            strict=strict,
        )

    def _sample(self, blocks: Iterator[str]) -> Iterator[list[str]]:
        try:
            yield from self._reader(islice(blocks, 4), strict=False)
        except csv.Error as error:
            raise self.error(f"a cell in the first rows is too long: {error}") from error

    def _cells(self) -> Iterator[list[str]]:
        """The cells of about a block of rows at a time, row after row in one list."""
        block_ended = False

        def watched(blocks: Iterator[str]) -> Iterator[str]:
            nonlocal block_ended
            for block in blocks:
                yield block
                block_ended = True

        width, blank, number, line = len(self._names), 0, 0, 0
        cells: list[str] = []
        with closing(self._decoder.blocks()) as blocks:
            reader = self._reader(watched(blocks), strict=True)
            while True:
                number, line = number + 1, reader.line_num + 1
                try:
                    row = next(reader)
                except StopIteration:
                    break
                except csv.Error as error:
                    if number > self._top:
                        self._reject_quotes(number, line, reader.line_num, error)
                    continue
                if number <= self._top:
                    continue
                if len(row) == width and (width == 1 or any(row)):
                    cells += row
                elif width == 1 and not reach(row):  # an empty text
                    cells.append("")
                elif not reach(row):
                    blank += 1
                elif reach(row) <= width < len(row):  # delimiters at the end of the line
                    cells += row[:width]
                else:
                    fault = f"{counted(len(row), 'cell')}, but the header has {width}"
                    self.reject(_place(number, line, reader.line_num), fault)
                if block_ended and cells:
                    yield cells
                    cells, block_ended = [], False
        if cells:
            yield cells
        if blank:
            self.caution(f"left out {counted(blank, 'blank row')}")

    def _reject_quotes(self, number: int, first: int, last: int, error: csv.Error) -> None:
        fault = "a quoted cell is not closed properly; --no-quotes reads quotation marks as text"
        if "field limit" in str(error):
            fault = f"a cell has over {MAX_CHARACTERS:,} characters, or a quotation mark is open"
        self.reject(_place(number, first, last), fault)


def _place(row: int, first_line: int, last_line: int) -> str:
    """Spreadsheets count rows and editors count lines; a cell may hold several lines."""
    if last_line > first_line:
        return f"row {row} (lines {first_line} to {last_line})"
    return f"row {row}" if row == first_line else f"row {row} (line {first_line})"


class DelimitedWriter(Writer):
    """Quotes only the cells that need it, and keeps spreadsheets from running any."""

    def __init__(self, stream: BinaryIO, spec: OutputSpec, delimiter: str) -> None:
        super().__init__(stream, spec)
        self._layout, self._delimiter, self._guarded = Layout(spec), delimiter, 0
        # A TSV file that went in without quoting comes out without it.
        plain = delimiter == "\t" and all(table.has_plain_quotes for table in spec.tables)
        self._special = f"{delimiter}\r\n" if plain else f'{delimiter}\r\n"'
        self._write_rows([[name] for name in self._layout.names])

    def write(self, table: Table, rows: RowBatch, added: Mapping[str, Column]) -> None:
        self._write_rows(self._layout.columns(table, rows, added))

    def finish(self) -> None:
        if self._guarded:
            cells = counted(self._guarded, "cell")
            change = f"put an apostrophe before {cells} that a spreadsheet would run"
            self.spec.note(Caution(f"{change}; for a program, give --no-formula-guard"))

    def _write_rows(self, columns: list[Column]) -> None:
        cells = [self._quote(self._guard(as_text(column))) for column in columns]
        if len(cells) == 1:  # most programs would skip an empty line
            cells[0] = pc.if_else(
                pc.equal(cells[0], ""), '""' if '"' in self._special else "", cells[0]
            )
        cells[-1] = joined(cells[-1], "\n")
        self.stream.write(bytes_of(pc.binary_join_element_wise(*cells, self._delimiter)))

    def _guard(self, cells: Any) -> Any:
        if not self.spec.options.formula_guard:
            return cells
        formulas = pc.match_substring_regex(cells, FORMULA)
        if formulas.true_count:
            formulas = pc.and_not(formulas, pc.match_substring_regex(cells, NUMBER))
        self._guarded += formulas.true_count
        return pc.if_else(formulas, joined("'", cells), cells) if formulas.true_count else cells

    def _quote(self, cells: Any) -> Any:
        if not holds_any(cells, self._special):
            return cells
        special = pc.match_substring_regex(cells, f"[{self._special}]")
        quoted = joined('"', pc.replace_substring(cells.filter(special), '"', '""'), '"')
        return pc.replace_with_mask(cells, special, quoted)
