"""Finds the column that holds the texts, where that is plain."""

import re
from collections.abc import Sequence
from typing import Any

from plainly.files.options import folded
from plainly.files.table import Table

#: The rows at the top of a table that these choices rest on.
SAMPLE_ROWS = 200
#: The header is among this many first rows.
HEADER_ROWS = 12
_TEXT_NAME = re.compile(
    "texts?|fulltext|tweet|tweettext|post|message|comment|body|content|sentence|review"
)
#: Such as `Wed Oct 10 20:19:24 +0000 2018`, which has words and is no text.
_TIMESTAMP = re.compile(r"^(?=.*\d:\d\d)(?=.*\d{4}).{0,40}$")
_LETTER = re.compile(r"[^\W\d_]")
WORDS = re.compile(r"[^\W\d_]\W*\s\W*[^\W\d_]|[^\W\d_\0-\u0dff]{4}")  # some scripts have no spaces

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


def text_column(table: Table, names: Sequence[str], samples: Sequence[Cells]) -> int:
    """The column that was asked for, or else the only one that can be meant."""
    if table.options.column is not None:
        return table.place_of(table.options.column, names)
    if len(names) == 1:
        return 0
    every, keys = range(len(names)), [folded(name.rpartition(".")[2]) for name in names]
    undated = [at for at in every if share(samples[at], _TIMESTAMP) < 1]
    wordy = [at for at in undated if share(samples[at], WORDS) >= 0.5]
    lettered = [at for at in undated if share(samples[at], _LETTER) > 0]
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


def share(cells: Cells, pattern: re.Pattern[str]) -> float:
    filled = [cell for cell in cells if not is_blank(cell)]
    matching = sum(isinstance(cell, str) and bool(pattern.search(cell[:500])) for cell in filled)
    return matching / max(len(filled), 1)


def _length(cells: Cells) -> int:
    return sum(len(cell) for cell in cells if isinstance(cell, str))
