"""Finds the row of column names, and the column that holds the texts."""

import re
from collections.abc import Sequence
from operator import contains
from statistics import mode
from typing import Any

from plainly.errors import InputError
from plainly.files.options import counted
from plainly.files.table import Table

#: The rows at the top of a table that these choices rest on.
SAMPLE_ROWS = 200
#: The header is among this many first rows.
HEADER_ROWS = 12
_TEXT_NAMES = frozenset(
    "text texts fulltext tweet tweettext post message comment body content sentence review".split()  # noqa: SIM905
)
_NAME = re.compile(r"^\W*[^\W\d]")
_PHRASE = re.compile(r"^\s*\S+\s+\S+\s+\S")  # longer than most names of columns
_LETTER = re.compile(r"[^\W\d_]")
_WORDS = re.compile(r"[^\W\d_]\W*\s\W*[^\W\d_]|[^\W\d_\0-\u0dff]{4}")  # some scripts have no spaces


def folded(name: str) -> str:
    """A name without the differences that people do not mean: case, spaces and underscores."""
    return re.sub(r"[\s_]", "", name).casefold()


def names_text(cell: object, wanted: str | None) -> bool:
    """Whether a cell is the wanted name, or else a usual name for a column of texts."""
    if not isinstance(cell, str):
        return False
    return folded(cell) in _TEXT_NAMES if wanted is None else folded(cell) == folded(wanted)


def is_blank(cell: object) -> bool:
    return cell is None or (isinstance(cell, str) and not cell.strip())


def reach(row: Sequence[Any]) -> int:
    """The length of a row without the empty cells at its end."""
    return next((at for at in range(len(row), 0, -1) if not is_blank(row[at - 1])), 0)


def read_header(table: Table, sample: Sequence[Sequence[Any]]) -> tuple[list[str], int]:
    """The names of the columns, and how many rows come before the data."""
    asked = table.options.header
    if not any(map(reach, sample)):
        raise table.error("the file is empty")
    if asked == 0:
        return [str(number + 1) for number in range(mode(len(r) for r in sample if reach(r)))], 0
    if asked is not None and (asked > len(sample) or not reach(sample[asked - 1])):
        raise table.error(f"row {asked} has no column names")
    at = _find_header(table, sample) if asked is None else asked - 1
    if titles := [row for row in sample[:at] if reach(row)]:
        title = str(next(cell for cell in titles[0] if not is_blank(cell)))
        rows = counted(len(titles), "title row")
        table.caution(f"left out {rows} above the header in row {at + 1}: {title[:60]!r}")
    return ["" if cell is None else str(cell) for cell in sample[at]], at + 1


def _find_header(table: Table, sample: Sequence[Sequence[Any]]) -> int:
    """The widest row that names the text column, or else the first as wide as most are."""
    reaches = list(map(reach, sample))
    width = mode(filter(None, reversed(reaches)))
    named: list[int] = []
    in_table = False
    for at, row in enumerate(sample[:HEADER_ROWS]):
        # Below a complete row, a cell that says "text" may be data, until an empty row parts them.
        if any(names_text(cell, table.options.column) for cell in row) and (
            not in_table or (not named and _heads_the_rest(table, sample, at))
        ):
            named.append(at)
        is_complete = reaches[at] >= max(width, 2) and not any(map(is_blank, row[1:width]))
        in_table = reaches[at] > 0 and (in_table or is_complete)
    if named:
        return max(named, key=lambda at: min(reaches[at], width))
    wide = next(at for at, cells in enumerate(reaches) if cells >= width)
    # Details of an export end in an empty row. Without one, a narrower row may be the header.
    start = max((at for at in range(wide) if not reaches[at]), default=0)
    first = next(at for at in range(start, wide + 1) if reaches[at] >= min(width, 2))
    return _unnamed_header(table, sample, first, width)


def _unnamed_header(table: Table, sample: Sequence[Sequence[Any]], at: int, width: int) -> int:
    """The header at or near row `at`, by the shape of the cells: no row names the text column."""
    rows = [row for row in sample[at + 1 :] if len(row) >= width and reach(row)]
    below = list(zip(*rows[len(rows) // 2 :], strict=False))
    numbered = [column for column, cells in enumerate(below) if _holds_numbers(cells)]

    def names_numbers(row: Sequence[Any]) -> bool:
        return any(_share(row[column : column + 1], _NAME) for column in numbered)

    def is_all_names(row: Sequence[Any]) -> bool:
        return reach(row) >= width and _share(row, _NAME) == 1 and names_numbers(row)

    row, following = sample[at], sample[at + 1] if at + 1 < len(sample) else ()
    if is_all_names(following) and reach(row) < width:  # such as "Date:" and a date
        return at + 1
    if is_all_names(following) and not any(map(contains, below, following)):
        raise _unclear(table, at + 1)
    phrases = [cell for cell in row if isinstance(cell, str) and _PHRASE.search(cell)]
    if names_numbers(row) or not rows or not phrases:
        return at
    if numbered and at > 0 and len(sample[at - 1]) >= width and reach(sample[at - 1]):
        return at - 1  # this row is data, below a header that leaves columns without names
    if numbered or width == 1 or at > 0 or not phrases[0].strip()[0].isupper():
        raise _unclear(table, at)
    return at


def _holds_numbers(cells: Sequence[Any]) -> bool:
    """Such as ids or dates."""
    return _share(cells, _NAME) == 0 and not all(map(is_blank, cells))


def _unclear(table: Table, at: int) -> InputError:
    fix = "give the header's row with --header, or --header 0 if there is none"
    return table.error(f"row {at + 1} may be the header or data; {fix}")


def _heads_the_rest(table: Table, sample: Sequence[Sequence[Any]], at: int) -> bool:
    """Whether a row with a text column's name is a header below a wide title, and not data."""
    row, wanted = sample[at], table.options.column
    below = [cells for cells in sample[at + 1 :] if len(cells) >= reach(row) and reach(cells)]
    names, columns = row[: reach(row)], list(zip(*below, strict=False))
    pairs = list(zip(names, columns, strict=False))
    if any(_share([name], _NAME) == 0 or name in cells for name, cells in pairs):
        return False
    if wanted is not None:
        return True
    if not any(names_text(name, None) and _share(cells, _WORDS) >= 0.5 for name, cells in pairs):
        return False
    if any(_holds_numbers(cells) for _, cells in pairs):
        return True
    raise _unclear(table, at)


def text_column(table: Table, names: Sequence[str], samples: Sequence[Sequence[Any]]) -> int:
    """The column that was asked for, or else the only one that can be meant."""
    wanted = table.options.column
    every = range(len(names))
    if wanted is not None:
        found = [at for at in every if names[at] == wanted]
        found = found or [at for at in every if names_text(names[at], wanted)]
        if not found:
            raise table.error(f"there is no column {wanted!r}; there are {_listed(names, every)}")
        if len(found) > 1:
            raise _namesakes(table, wanted, len(found))
        return found[0]
    if len(names) == 1:
        return 0
    lettered = [at for at in every if _share(samples[at], _LETTER) > 0]
    wordy = [at for at in lettered if _share(samples[at], _WORDS) >= 0.5]
    unfilled = [at for at in every if all(map(is_blank, samples[at]))]
    named = [at for at in every if names_text(names[at].rpartition(".")[2], None)]
    found = [at for at in named if at in wordy] or [at for at in named if at in lettered]
    if not wordy or any(folded(names[at]) == "text" for at in named):
        found = found or [at for at in named if at in unfilled or folded(names[at]) == "text"]
    found = found or wordy or lettered
    if len(found) > 1 and len({names[at] for at in found}) == 1:
        raise _namesakes(table, names[found[0]], len(found))
    if len(found) != 1:
        choices = _listed(names, found or every)
        raise table.error(f"say with --column which column holds the texts: {choices}")
    table.note(f"the texts are taken from the column {names[found[0]]!r}")
    return found[0]


def _namesakes(table: Table, name: str, count: int) -> InputError:
    return table.error(f"{count} columns are called {name!r}; rename all but one")


def _share(cells: Sequence[Any], pattern: re.Pattern[str]) -> float:
    filled = [cell for cell in cells if not is_blank(cell)]
    matching = sum(isinstance(cell, str) and bool(pattern.search(cell[:500])) for cell in filled)
    return matching / max(len(filled), 1)


def _listed(names: Sequence[str], chosen: Sequence[int]) -> str:
    shown = ", ".join(repr(names[at][:40]) for at in chosen[:30])
    return shown if len(chosen) <= 30 else f"{shown} and {len(chosen) - 30:,} more"
