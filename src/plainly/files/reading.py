"""Opens an input with the reader for its format."""

from codecs import BOM_UTF16_LE
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from os import PathLike
from pathlib import Path

from plainly.errors import InputError
from plainly.files.columns import names_text
from plainly.files.formats import Format, format_of
from plainly.files.options import Note, ReadOptions
from plainly.files.source import ByteSource
from plainly.files.table import Table
from plainly.files.values import as_list
from plainly.text_file import encoding_of


def input_format(path: Path | None, options: ReadOptions) -> Format:
    """Without an ending, a file is plain text, or CSV if a column is named.

    Excel saves tables as `.txt` too: with tabs, and as "Unicode Text" in UTF-16.
    """
    if path and path.is_dir():
        return Format.PARQUET
    named = options.format or format_of(path, "--format")
    if path and named is Format.TXT and not options.format:
        return Format.TSV if _is_table(path, options) else named
    return named or (Format.TXT if options.column is None else Format.CSV)


def _is_table(path: Path, options: ReadOptions) -> bool:
    if not path.is_file():
        return False
    with suppress(OSError), path.open("rb") as file:
        first_line = file.readline(1 << 16)
        if b"\t" in first_line:
            return bool(options.column or first_line.startswith(BOM_UTF16_LE))
        name = first_line.decode(encoding_of(first_line) or "utf_8", "ignore").strip('\ufeff\r\n"')
        return options.column is not None and names_text(name, options.column)
    return False


@contextmanager
def open_table(
    source: ByteSource, options: ReadOptions, note: Note, *, needs_names: bool = False
) -> Iterator[Table]:
    """Lines and JSON Lines are read as a pipe brings them, unless all keys must be known first."""
    kind = input_format(source.path, options)
    streams = kind is Format.TXT or (kind in (Format.JSONL, Format.JSON) and not needs_names)
    with ExitStack() as held:
        if (source.is_pipe and not streams) or (source.compression and kind.is_binary):
            held.enter_context(source.as_plain_file())
        yield _table(source, options, note, kind)


def read_texts(
    path: str | PathLike[str], options: ReadOptions | None = None, note: Note = lambda _: None
) -> Iterator[list[str | None]]:
    """The texts of a file in any format, in batches. A missing one is `None`."""
    with open_table(ByteSource(Path(path)), options or ReadOptions(), note) as table:
        for rows in table.batches():
            yield as_list(rows.texts)


def _table(source: ByteSource, options: ReadOptions, note: Note, kind: Format) -> Table:
    """A reader is imported when it is needed: some are slow to load, and one is an extra."""
    match kind:
        case Format.TXT:
            from plainly.files.lines import LinesTable

            return LinesTable(source, options, note)
        case Format.CSV | Format.TSV:
            from plainly.files.delimited import DelimitedTable

            return DelimitedTable(source, options, note, kind)
        case Format.JSONL | Format.JSON:
            from plainly.files.json_lines import JsonTable

            return JsonTable(source, options, note)
        case Format.PARQUET:
            from plainly.files.parquet import ParquetTable

            return ParquetTable(source, options, note)
        case Format.XLSX:
            from plainly.files.excel import ExcelTable

            return ExcelTable(source, options, note)
        case Format.CONLLU:
            raise InputError(f"{source.name}: plainly writes CoNLL-U, but does not read it")
