"""Reads a user's lists of words."""

from collections.abc import Iterable, Mapping
from os import PathLike
from pathlib import Path

from plainly.errors import InputError
from plainly.text_file import read_lines

Replacements = Mapping[str, str] | str | PathLike[str]
Words = Iterable[str] | str | PathLike[str]


def read_replacements(source: Replacements) -> dict[str, str]:
    """A mapping, or a file of `written<TAB>standard` lines; a header may order the columns."""
    if isinstance(source, Mapping):
        return dict(source)
    replacements: dict[str, str] = {}
    columns = 0, 1
    for number, line in enumerate(read_lines(Path(source)), 1):
        cells = [_unquoted(cell.strip()) for cell in line.split("\t")]
        if not any(cells) or line.startswith("#"):
            continue
        names = [cell.lower() for cell in cells]
        if not replacements and "written" in names and "standard" in names:
            columns = names.index("written"), names.index("standard")
        elif len(cells) > max(columns) and all(cells[column] for column in columns):
            replacements.setdefault(cells[columns[0]], cells[columns[1]])
        else:
            expected = "expected written<TAB>standard"
            raise InputError(f"{source}, line {number}: {expected}: {line!r:.60}")
    return replacements


def _unquoted(cell: str) -> str:
    is_quoted = len(cell) > 1 and cell[0] == cell[-1] == '"'
    return cell[1:-1].replace('""', '"') if is_quoted else cell


def read_words(source: Words) -> list[str]:
    """An iterable of words, or a file with one on each line."""
    if isinstance(source, str | PathLike):
        return [line.strip() for line in read_lines(Path(source)) if line.strip()]
    return list(source)
