"""What a user can say about the files, where plainly would otherwise work it out."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from plainly.files.formats import Format

#: Takes a line for the user about something that was chosen, left out or changed.
Note = Callable[[str], None]


class Caution(str):
    """A note that is never hidden: data was left out, changed, or may have been misread."""


@dataclass(frozen=True)
class ReadOptions:
    column: str | None = None
    format: Format | None = None
    encoding: str | None = None
    delimiter: str | None = None
    #: Whether quotation marks enclose cells, or are ordinary characters.
    quotes: bool | None = None
    #: The row of column names, counted from 1; 0 if there is none.
    header: int | None = None
    sheet: str | None = None
    skip_bad_rows: bool = False


@dataclass(frozen=True)
class WriteOptions:
    format: Format | None = None
    #: Goes before the name of each added column.
    prefix: str = ""
    #: Whether an input file, or a column that the input has already, may be replaced.
    overwrite: bool = False
    #: The input's columns to leave out, and whether that of the texts is one.
    drop: tuple[str, ...] = ()
    drop_text: bool = False
    #: Whether CSV and TSV get an apostrophe before each cell that a spreadsheet would run.
    formula_guard: bool = True


def folded(name: str) -> str:
    """A name without the differences that people do not mean: case, spaces and underscores."""
    return re.sub(r"[\s_]", "", name).casefold()


def counted(count: int, thing: str) -> str:
    return f"{count:,} {thing}{'' if count == 1 else 's'}"
