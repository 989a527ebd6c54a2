"""Reads a table of `plainly review` that a person has marked, as a spreadsheet saved it."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

import pyarrow as pa

from plainly.corpus.reviewing import CLOSING, OPENING
from plainly.errors import InputError
from plainly.files.columns import HEADER_ROWS
from plainly.files.formats import Format, format_of
from plainly.files.formulas import unguarded
from plainly.files.options import Note, ReadOptions, folded
from plainly.files.reading import open_table
from plainly.files.source import ByteSource
from plainly.files.values import as_text
from plainly.normalization.shipped import name_for, serves

_COLUMNS = ("original", "replacement", "verdict", "should_be", "context", "lang")
_RIGHT, _WRONG = (
    {"right", "yes", "y", "ok", "correct", "true", "1"},
    {"wrong", "no", "n", "false", "0"},
)
_WORD_IN_CONTEXT = re.compile(rf"(.*){re.escape(OPENING)}(.+?){re.escape(CLOSING)}(.*)", re.DOTALL)
#: A context that is cut short may start or end inside a word.
_CUT_START, _CUT_END = re.compile(r"^…\S*\s"), re.compile(r"\s\S*…$")

Row = dict[str, str]


class Mark(NamedTuple):
    """A word in its context, and its standard form: the word itself if it is to stay."""

    before: str
    written: str
    after: str
    standard: str
    language: str  # empty if the table does not say


def is_review_table(path: Path) -> bool:
    """As against a file of pairs, which may have any name but has a tab on its first line."""
    kind = None
    with suppress(InputError):
        kind = format_of(path, "")
    if kind in (Format.XLSX, Format.PARQUET, Format.JSON, Format.JSONL):
        return True
    if (source := ByteSource(path)).is_pipe:
        return False
    with source.open() as stream:
        lines = [line.replace(b"\0", b"").lower() for line in islice(stream, HEADER_ROWS)]
    has_header = any(
        b"context" in line and re.search(rb"verdict|should.be", line) for line in lines
    )
    return has_header or (kind is Format.CSV and not any(b"\t" in line for line in lines))


def marked_rows(table: Any, note: Note = lambda _: None) -> list[Row]:
    """`table` is a path, an Arrow table or a data frame."""
    rows = _rows_of_file(table, note) if isinstance(table, Path) else _rows_of_frame(table)
    cleaned = ({name: unguarded(row.get(name, "")).strip() for name in _COLUMNS} for row in rows)
    return [row for row in cleaned if row["verdict"] or row["should_be"]]


def read_marks(table: Any, note: Note = lambda _: None) -> list[Mark]:
    name = str(table) if isinstance(table, Path) else "the table"
    if not (rows := marked_rows(table, note)):
        raise InputError(
            f"{name} has no marked row: write right or wrong under verdict, or a form under "
            "should_be"
        )
    marks = []
    for row in rows:
        try:
            marks.append(_mark_of(row))
        except InputError as error:
            shown = row["original"] or row["context"]
            raise InputError(f"{name}, the row of {shown!r:.60}: {error}") from None
    return marks


def language_of_marks(marks: Sequence[Mark]) -> str:
    """Empty if no row names one."""
    counts = Counter(name_for(mark.language) for mark in marks if mark.language)
    if len(counts) > 1:
        raise InputError(
            f"the marked rows are in several languages: {_listed(counts)}. A normalizer is for "
            "one, so train each with its --lang"
        )
    return next(iter(counts), "")


def marks_in(marks: Sequence[Mark], language: str) -> list[Mark]:
    """Those that a normalizer for this language or mix would meet."""
    own = [mark for mark in marks if not mark.language or serves(language, mark.language)]
    if not own:
        there = _listed(Counter(mark.language for mark in marks))
        raise InputError(f"no marked row is in {language}; there are {there}")
    return own


def _listed(counts: Counter[str]) -> str:
    return ", ".join(f"{language} ({count:,})" for language, count in counts.most_common())


def _rows_of_file(path: Path, note: Note) -> Iterator[Row]:
    options = ReadOptions("context")
    if path.suffix.lower() in ("", ".txt"):  # Excel's "Unicode Text"; the delimiter is found
        options = replace(options, format=Format.TSV)
    with open_table(ByteSource(path), options, note, needs_names=True) as table:
        names = _own_names(table.names, str(path))
        for rows in table.batches():
            yield from _zipped({own: table.column(rows, name) for own, name in names.items()})


def _rows_of_frame(frame: Any) -> Iterator[Row]:
    table = pa.table(frame)
    names = _own_names(table.column_names, "the table")
    return _zipped({own: table[name].combine_chunks() for own, name in names.items()})


def _own_names(names: Sequence[str], source: str) -> dict[str, str]:
    """What a table calls each of our columns that it has."""
    given = {folded(name): name for name in names}
    found = {own: given[folded(own)] for own in _COLUMNS if folded(own) in given}
    for needed in (["context"], ["replacement"], ["verdict", "should_be"]):
        if found.keys().isdisjoint(needed):
            raise InputError(f"{source} lacks the column {needed[0]!r}, which `review` writes")
    return found


def _zipped(columns: dict[str, Any]) -> Iterator[Row]:
    for cells in zip(*(as_text(column).to_pylist() for column in columns.values()), strict=True):
        yield dict(zip(columns, cells, strict=True))


def _mark_of(row: Row) -> Mark:
    # The word is taken from its context, since a spreadsheet makes a date of a cell like "2-3".
    found = _WORD_IN_CONTEXT.fullmatch(row["context"])
    before, written, after = found.groups() if found else ("", row["original"], "")
    if not written:
        raise InputError(f"it has no original, and no {OPENING}word{CLOSING} in its context")
    standard = _standard_of(row, written)
    if "?" in written + standard:
        raise InputError("a letter was lost in saving, and is now '?'; save as UTF-8 or .xlsx")
    return Mark(_CUT_START.sub("", before), written, _CUT_END.sub("", after), standard, row["lang"])


def _standard_of(row: Row, written: str) -> str:
    verdict, given, made = row["verdict"].lower(), row["should_be"], row["replacement"] or written
    if verdict and verdict not in _RIGHT | _WRONG:
        raise InputError(
            f"the verdict is {row['verdict']!r:.40}; write right or wrong there, and a form under "
            "should_be"
        )
    if verdict in _RIGHT and given and given.lower() != made.lower():
        raise InputError(f"{made!r} is marked right, but should_be says {given!r:.40}")
    if verdict in _WRONG and not given and not row["replacement"]:
        raise InputError("it was left alone and is marked wrong; write its form under should_be")
    return given or (made if verdict in _RIGHT else written)
