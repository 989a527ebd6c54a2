"""Reads a user's lists of words, as an editor or a spreadsheet saves them."""

import csv
import re
from collections.abc import Iterable, Iterator, Mapping
from os import PathLike
from pathlib import Path
from typing import Any

from plainly.errors import InputError
from plainly.normalization.own_words import EVERY_LANGUAGE
from plainly.text_file import read_lines

Replacements = Mapping[str, str | Mapping[str, str]] | str | PathLike[str]
Words = Iterable[str] | str | PathLike[str]

#: Without a tab, a line's cells are parted by one of these between two things: not the one in `;)`.
_DELIMITER = re.compile(r"(?<=[^\s;,])([;,])\s*[\w\"]")
#: In a list of single words, these are no two cells.
_ONE_WORD = re.compile(r"[\d.,]+|tl;dr", re.IGNORECASE)
_LANGUAGE_NAMES = ("lang", "language")
_OF_LANGUAGE = re.compile("[a-z]{2}(-[A-Z][a-zA-Z]+)?|(?i:lang|language)")


def read_replacements(source: Replacements) -> dict[str, Any]:
    """A mapping, or a file with a written and a standard form on each line.

    A header may order the columns, and name a `lang` or `language` column.
    Of two lines for one form, the first holds.
    """
    if not isinstance(source, str | PathLike):
        if not hasattr(source, "items") or hasattr(source, "columns"):
            raise _not_a_list("a mapping", source)
        return {key: dict(it) if isinstance(it, Mapping) else it for key, it in source.items()}
    lines = _lines(source)
    found = (_DELIMITER.search(line) for line in lines.values())
    delimiter = next((match[1] for match in found if match), "\t")
    delimiter = "\t" if any("\t" in line for line in lines.values()) else delimiter
    replacements: dict[str, dict[str, str]] = {}
    columns, language_column, has_header = (0, 1), slice(0), False
    for number, line in lines.items():
        cells = _cells(line, delimiter)
        names = [cell.lower() for cell in cells]
        if not any(cells) or line.startswith("#"):
            continue
        if not replacements and "written" in names and "standard" in names:
            columns = names.index("written"), names.index("standard")
            for at, name in enumerate(names):
                language_column = slice(at, at + 1) if name in _LANGUAGE_NAMES else language_column
            has_header = True
        elif not has_header and any(map(_OF_LANGUAGE.fullmatch, cells[2:])):
            raise InputError(
                f"{source}, line {number}: a column seems to hold languages; name the columns in "
                "the first line, as in written,standard,lang"
            )
        elif len(cells) > max(columns) and all(cells[column] for column in columns):
            own = replacements.setdefault("".join(cells[language_column]) or EVERY_LANGUAGE, {})
            own.setdefault(cells[columns[0]], cells[columns[1]])
        else:
            expected = "expected written<TAB>standard"
            raise InputError(f"{source}, line {number}: {expected}: {line!r:.60}")
    is_general = set(replacements) <= {EVERY_LANGUAGE}
    return replacements.get(EVERY_LANGUAGE, {}) if is_general else replacements


def read_words(source: Words) -> list[str]:
    """An iterable of words, or a file with one on each line."""
    if isinstance(source, str | PathLike):
        if not Path(source).exists():
            raise InputError(f"cannot read {source}: expected a file with a word on each line")
        return list(_words_in(source))
    if not isinstance(source, Iterable) or hasattr(source, "columns"):
        raise _not_a_list("a list of words", source)
    return list(source)


def _words_in(path: str | PathLike[str]) -> Iterator[str]:
    for number, line in _lines(path).items():
        word = _unquoted(line.strip().rstrip(",;\t"))  # a spreadsheet's empty columns
        if _DELIMITER.search(word) and not _ONE_WORD.fullmatch(word):
            raise InputError(f"{path}, line {number}: expected one word, not {line!r:.60}")
        if word:
            yield _one_word(path, number, word)


def _lines(path: str | PathLike[str]) -> dict[int, str]:
    return dict(enumerate(read_lines(Path(path)), 1))


def _cells(line: str, delimiter: str) -> list[str]:
    """In TSV a quotation mark may be part of a word."""
    if delimiter == "\t":
        return [_unquoted(cell.strip()) for cell in line.split("\t")]
    rows = csv.reader([line], delimiter=delimiter, skipinitialspace=True)
    return [cell.strip() for row in rows for cell in row]


def _unquoted(cell: str) -> str:
    is_quoted = len(cell) > 1 and cell[0] == cell[-1] == '"'
    return cell[1:-1].replace('""', '"') if is_quoted else cell


def _one_word(path: str | PathLike[str], number: int, word: str) -> str:
    if len(word.split()) != 1:
        raise InputError(f"{path}, line {number}: expected one word, not {word!r:.60}")
    return word


def _not_a_list(expected: str, given: Any) -> InputError:
    return InputError(f"expected {expected} or a file's path, not {type(given).__name__}")
