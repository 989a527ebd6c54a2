"""Finds the row of column names, and the column that holds the texts, where that is plain."""

import re
from collections.abc import Sequence
from itertools import zip_longest
from statistics import mode
from typing import Any

from plainly.files.options import counted, folded
from plainly.files.table import Table

#: The rows at the top of a table that these choices rest on.
SAMPLE_ROWS = 200
#: The header is among this many first rows.
HEADER_ROWS = 12
_TEXT_NAME = re.compile(
    "texts?|fulltext|tweet|tweettext|post|message|comment|body|content|sentence|review"
)
_NAME = re.compile(r"^\W*[^\W\d]")
_NUMBER = re.compile(r"\W*\d[\W\dTZ]*")  # or a date
_LETTER = re.compile(r"[^\W\d_]")
_WORDS = re.compile(r"[^\W\d_]\W*\s\W*[^\W\d_]|[^\W\d_\0-\u0dff]{4}")  # some scripts have no spaces

Cells = Sequence[Any]


def names_text(cell: object, wanted: str | None) -> bool:
    """Whether a cell is the wanted name, or else a usual name for a column of texts."""
    if not isinstance(cell, str):
        return False
    name = folded(cell)
    return bool(_TEXT_NAME.fullmatch(name)) if wanted is None else name == folded(wanted)


def is_blank(cell: object) -> bool:
    return cell is None or (isinstance(cell, str) and not cell.strip())


def reach(row: Cells) -> int:
    """The length of a row without the empty cells at its end."""
    return next((at for at in range(len(row), 0, -1) if not is_blank(row[at - 1])), 0)


def read_header(table: Table, sample: Sequence[Cells]) -> tuple[list[str], int]:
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


def _find_header(table: Table, sample: Sequence[Cells]) -> int:
    """A header names the text column, or has a name above a column of numbers."""
    wanted, top = table.options.column, range(min(len(sample), HEADER_ROWS))
    width = mode(filter(None, map(reach, reversed(sample))))
    # Titles are narrower than the table, or an empty row sets them apart.
    wide = [at for at in top if reach(sample[at]) >= min(width, 2)]
    first = wide[0] if wide else 0
    opening = [at for at in wide if at - 1 not in wide]
    numbered = _above_numbers(sample)
    named = [at for at in top if _names_text_column(sample, at, wanted)]
    for at in sorted(named, key=lambda at: -min(reach(sample[at]), width)):
        if at == first or (at in numbered and at in wide):
            return at
        if _is_all_names(sample[at]) and (wanted or at in opening or (at < first and not numbered)):
            return at
    numbered = [at for at in numbered if at in wide] or numbered
    if numbered and numbered[-1] - 1 not in numbered:
        return numbered[-1]
    if wanted and not wanted.isdecimal() and not named:
        return first  # the error about the column lists this row's cells
    fix = f"give --header {first + 1} if it names the columns, or --header 0 if no row does"
    raise table.error(f"row {first + 1} may be the header or data; {fix}")


def _names_text_column(sample: Sequence[Cells], at: int, wanted: str | None) -> bool:
    """A usual name is no sign where it is one of a column's labels, as in `post` and `comment`."""
    row = sample[at]
    places = [place for place, cell in enumerate(row) if names_text(cell, wanted)]
    if wanted or not places or reach(row) == 1:
        return bool(places)
    below = [cells for cells in sample[at + 1 :] if len(cells) >= len(row) and cells != row]
    return any(
        sum(names_text(it[place], None) for it in below) * 4 <= len(below) for place in places
    )


def _above_numbers(sample: Sequence[Cells]) -> list[int]:
    """The rows of names that stand above a column of numbers, such as ids or dates."""
    columns = list(zip_longest(*sample))
    found = set()
    for column in columns:
        filled = [at for at, cell in enumerate(column) if not is_blank(cell)]
        words = [at for at in filled if not _is_number(column[at])]
        if len(words) < len(filled) and all(at < HEADER_ROWS for at in words):
            start = next(at for at in filled if _is_number(column[at]))
            found |= set(words) if all(at < start for at in words) else set()
    if columns[0][1:3] in (("0", "1"), (0, 1)) and is_blank(columns[0][0]):  # pandas' index
        found.add(0)
    return sorted(at for at in found if _is_all_names(sample[at]))


def _is_number(cell: object) -> bool:
    return not isinstance(cell, str) or bool(_NUMBER.fullmatch(cell))


def _is_all_names(row: Cells) -> bool:
    return _share(row, _NAME) == 1


def text_column(table: Table, names: Sequence[str], samples: Sequence[Cells]) -> int:
    """The column that was asked for, or else the only one that can be meant."""
    if table.options.column is not None:
        return table.place_of(table.options.column, names)
    if len(names) == 1:
        return 0
    every, keys = range(len(names)), [folded(name.rpartition(".")[2]) for name in names]
    wordy = [at for at in every if _share(samples[at], _WORDS) >= 0.5]
    lettered = [at for at in every if _share(samples[at], _LETTER) > 0]
    named = [at for at in every if names_text(keys[at], None)]
    named = [at for at in named if at in wordy or keys[at] == "text"] or named
    if len(named) == 1 and keys[at := named[0]] != "text":
        if at in wordy:  # `review` may hold a verdict, and `review_body` the review
            longer = (it for it in wordy if _length(samples[it]) > _length(samples[at]))
            named += [it for it in longer if _TEXT_NAME.search(keys[it])]
        else:
            named = [at, *wordy] if at in lettered else wordy or named
    found = named or wordy or lettered
    if len({names[at] for at in found}) != 1:
        choices = table.listed([names[at] for at in found or every])
        raise table.error(f"say with --column which column holds the texts: {choices}")
    place = found[0] if len(found) == 1 else table.place_of(names[found[0]], names)
    table.note(f"the texts are taken from the column {names[place]!r}")
    return place


def _share(cells: Cells, pattern: re.Pattern[str]) -> float:
    filled = [cell for cell in cells if not is_blank(cell)]
    matching = sum(isinstance(cell, str) and bool(pattern.search(cell[:500])) for cell in filled)
    return matching / max(len(filled), 1)


def _length(cells: Cells) -> int:
    return sum(len(cell) for cell in cells if isinstance(cell, str))
