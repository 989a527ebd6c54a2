"""Finds the row of column names, where that is plain. A post is never to be taken for it."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import zip_longest
from statistics import mode

from plainly.files.columns import HEADER_ROWS, WORDS, Cells, is_blank, names_text, reach, share
from plainly.files.options import counted
from plainly.files.table import Table

#: Fewer rows do not show which labels a column has.
_LABEL_ROWS = 20
_NAME = re.compile(r"^\W*[^\W\d]")
_DIGIT = re.compile(r"\d")
_NUMBER = re.compile(r"\W*\d[\W\dTZ]*")  # or a date
_MISSING = re.compile(r"(?i)\W*(?:n\W?a|na[nt]|null|nil|none|unknown|missing|undefined|tbd)\W*|\\N")
_COLUMN_NOUN = re.compile(
    r"(?i)(?:\w*text|tweet|post|message|comment|body|content|sentence|review|feedback|description"
    "|title|headline|caption|question|answer|response|utterance|note|id|label|category|class"
    "|sentiment|topic|user|username|author|name|date|timestamp|lang|language|url|source)s?"
)
_JOINT = re.compile(r"[_.]|(?<=[a-z])(?=[A-Z])")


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
    """A header names the text column, has a name above numbers, or differs from all below."""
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
    if not numbered and _stands_out(sample[first], sample[first + 1 :]):
        return first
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


def _stands_out(row: Cells, below: Sequence[Cells]) -> bool:
    """Names that are no values of their columns: usual ones, or any above labels and prose."""
    columns = zip_longest(row, *(cells for cells in below if cells != row))
    named = [(name, values) for name, *values in columns if not is_blank(name)]
    if not _is_all_names(row) or any(name in values for name, values in named):
        return False
    usual = [values for name, values in named if _is_usual_name(name)]
    if any(WORDS.search(name) and not _is_usual_name(name) for name, _ in named):
        # `user,see you` may be data, but not `Timestamp,Any comments?` above times.
        return any(share(values, _DIGIT) == 1 for values in usual)
    has_prose = any(share(values, WORDS) >= 0.9 for _, values in named)
    return bool(usual) or (has_prose and any(_are_labels(values) for _, values in named))


def _is_usual_name(name: str) -> bool:
    """`reviewText` and `Review Text` are, but `nice review` may be a post."""
    return all(_COLUMN_NOUN.fullmatch(_JOINT.split(word)[-1]) for word in name.split())


def _are_labels(values: Cells) -> bool:
    """Where every value recurs, a new one is unlikely (Good 1953)."""
    counts = Counter(value for value in values if not is_blank(value))
    return counts.total() >= max(_LABEL_ROWS, 4 * len(counts)) and 1 not in counts.values()


def _above_numbers(sample: Sequence[Cells]) -> list[int]:
    """The rows of names that stand above a column of numbers, such as ids or dates."""
    columns = list(zip_longest(*sample))
    found = set()
    for column in columns:
        filled = [at for at, cell in enumerate(column) if not _is_missing(cell)]
        words = [at for at in filled if not _is_number(column[at])]
        if len(words) < len(filled) and all(at < HEADER_ROWS for at in words):
            start = next(at for at in filled if _is_number(column[at]))
            found |= set(words) if all(at < start for at in words) else set()
    if columns[0][1:3] in (("0", "1"), (0, 1)) and is_blank(columns[0][0]):  # pandas' index
        found.add(0)
    return sorted(at for at in found if _is_all_names(sample[at]))


def _is_missing(cell: object) -> bool:
    return is_blank(cell) or (isinstance(cell, str) and bool(_MISSING.fullmatch(cell)))


def _is_number(cell: object) -> bool:
    return not isinstance(cell, str) or bool(_NUMBER.fullmatch(cell))


def _is_all_names(row: Cells) -> bool:
    return share(row, _NAME) == 1
