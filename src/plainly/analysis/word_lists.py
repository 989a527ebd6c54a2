"""Reads a user's lists of words."""

from collections.abc import Iterable, Mapping
from os import PathLike
from pathlib import Path

from plainly.errors import InputError
from plainly.text_file import read_lines

Replacements = Mapping[str, str] | str | PathLike[str]
Words = Iterable[str] | str | PathLike[str]


def read_replacements(source: Replacements) -> dict[str, str]:
    """A mapping, or a file of `written<TAB>standard` lines; further columns are ignored."""
    if isinstance(source, Mapping):
        return dict(source)
    replacements: dict[str, str] = {}
    for number, line in enumerate(read_lines(Path(source)), 1):
        cells = [cell.strip() for cell in line.split("\t")]
        if not any(cells) or line.startswith("#") or cells[:2] == ["written", "standard"]:
            continue
        if len(cells) < 2 or not all(cells[:2]):
            raise InputError(
                f"{source}, line {number}: expected written<TAB>standard: {line!r:.60}"
            )
        replacements.setdefault(cells[0], cells[1])
    return replacements


def read_words(source: Words) -> list[str]:
    """An iterable of words, or a file with one on each line."""
    if isinstance(source, str | PathLike):
        return [line.strip() for line in read_lines(Path(source)) if line.strip()]
    return list(source)
