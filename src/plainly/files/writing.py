"""Opens an output, so that a file appears whole or not at all, with the writer for its format."""

import os
import stat
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any, BinaryIO

from plainly.errors import InputError
from plainly.files.compression import compression_of, through
from plainly.files.formats import Format, format_of
from plainly.files.options import Note, ReadOptions, WriteOptions
from plainly.files.source import ByteSource
from plainly.files.table import OutputSpec, Writer
from plainly.files.workbook_parts import check_replaceable
from plainly.whole_file import whole_file


def check_output(path: Path | None, sources: Iterable[ByteSource], overwrite: bool) -> None:
    """Refuse, before any work is done, an output that cannot or must not be written."""
    if path and not path.resolve().parent.is_dir():
        raise InputError(f"no such folder: {path.parent}")
    sources = list(sources)
    for folder in (source.path for source in sources if source.parts):
        if path and folder and path.resolve().is_relative_to(folder.resolve()):
            raise InputError(f"{path} would become a part of the input {folder}; write elsewhere")
    if path and not path.exists():
        return
    status = os.stat(path or sys.stdout.fileno())
    for source in sources:
        if stat.S_ISREG(status.st_mode) and os.path.samestat(status, source.status):
            if path is None:
                raise InputError(f"{source.name} is the output too; write to another file")
            if not overwrite:
                raise InputError(f"{path} is an input; write to another file, or give --overwrite")


@contextmanager
def open_output(path: Path | None) -> Iterator[BinaryIO]:
    """`path` is None for standard output."""
    with ExitStack() as opened:
        if path is None:
            stream: BinaryIO = opened.enter_context(open(sys.stdout.fileno(), "wb", closefd=False))
        else:
            stream = opened.enter_context(opened.enter_context(_draft_of(path)).open("wb"))
        if compression := compression_of(path):
            stream = opened.enter_context(through(compression, stream, writing=True))
        yield stream


@contextmanager
def _draft_of(path: Path) -> Iterator[Path]:
    with whole_file(path) as draft:
        try:
            yield draft
        except OSError as error:
            if error.errno and error.filename in (None, str(draft)):
                error.filename = str(path)
            raise


def check_writable_as(kind: Format, output: Path | None) -> None:
    if output and output.is_file():
        check_replaceable(output)
    if kind.is_binary and output is None and sys.stdout.isatty():
        raise InputError(f"a terminal cannot show {kind}; give a file with -o")


def write_table(
    make: Callable[[], Any], output: Path | None, options: WriteOptions, note: Note
) -> None:
    """Write the Arrow table that `make` gives, as CSV unless another format is named.

    The output is opened first, so that it cannot fail after the work.
    """
    from plainly.files.lines import GivenTexts

    kind = options.format or format_of(output, "--to") or Format.CSV
    if kind in (Format.TXT, Format.CONLLU):
        raise InputError(f"this command writes a table, such as .csv or .xlsx, not .{kind}")
    check_writable_as(kind, output)
    with open_output(output) as stream:
        table = make()
        # Writers add columns to an input's. This input has only its texts, which are dropped.
        blank = GivenTexts([""] * len(table), ReadOptions(), note)
        columns = {name: table[name].combine_chunks() for name in table.column_names}
        types = {field.name: field.type for field in table.schema}
        spec = OutputSpec([blank], types, replace(options, drop_text=True), note)
        with closing(writer_for(kind, stream, spec)) as writer:
            for rows in blank.batches() if len(table) else ():
                writer.write(blank, rows, columns)
            writer.finish()


def writer_for(kind: Format, stream: BinaryIO, spec: OutputSpec) -> Writer:
    match kind:
        case Format.TXT:
            from plainly.files.lines import LinesWriter

            return LinesWriter(stream, spec)
        case Format.CSV | Format.TSV:
            from plainly.files.delimited import DelimitedWriter

            return DelimitedWriter(stream, spec, "," if kind is Format.CSV else "\t")
        case Format.JSONL | Format.JSON:
            from plainly.files.json_lines import JsonWriter

            return JsonWriter(stream, spec, as_array=kind is Format.JSON)
        case Format.PARQUET:
            from plainly.files.parquet import ParquetWriter

            return ParquetWriter(stream, spec)
        case Format.XLSX:
            from plainly.files.excel import ExcelWriter

            return ExcelWriter(stream, spec)
        case Format.CONLLU:
            from plainly.files.conllu import ConlluWriter

            return ConlluWriter(stream, spec)
