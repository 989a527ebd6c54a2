"""JSON that is not one object a line: an array of objects, indented objects, or a pandas frame."""

import json
import re
from collections.abc import Iterator
from typing import Any

from plainly.files import decoding
from plainly.files.columns import names_text
from plainly.files.table import Table

Record = dict[str, Any]

_SPACE = re.compile(r"[ \t\r\n]*")
#: Only between tokens can JSON have a line break.
_INDENT = re.compile(r"[\r\n][ \t\r\n]*")
_decode_at = json.JSONDecoder().raw_decode


class JsonDocument:
    """Yields each row as it was written, but on one line. Only a block is held at a time."""

    def __init__(self, table: Table, texts: Iterator[str]) -> None:
        self._table, self._texts = table, texts
        self._text, self._at, self._rows = "", 0, 0

    def lines(self) -> Iterator[list[str]]:
        block, size = [], 0
        for row in self._values():
            block.append(row)
            if (size := size + len(row)) >= decoding.BLOCK_BYTES:
                yield block
                block, size = [], 0
        yield block

    def _values(self) -> Iterator[str]:
        while self._peek():
            if not self._take("["):
                yield self._value()
            elif not self._take("]"):
                yield self._value()
                while self._take(","):
                    yield self._value()
                if not self._take("]"):
                    raise self._table.error(f"a comma or ] must follow row {self._rows:,}")

    def _peek(self) -> str:
        """The next character that is not a space; none at the end."""
        while True:
            self._at = _SPACE.match(self._text, self._at).end()  # type: ignore[union-attr]
            if self._at < len(self._text) or not self._read_more():
                return self._text[self._at : self._at + 1]

    def _take(self, mark: str) -> bool:
        found = self._peek() == mark
        self._at += found
        return found

    def _value(self) -> str:
        self._peek()
        self._rows += 1
        while True:
            try:
                _, end = _decode_at(self._text, self._at)
            except (ValueError, RecursionError) as error:
                if len(self._text) - self._at > decoding.LONGEST_LINE or not self._read_more():
                    reason = getattr(error, "msg", "too large to read")
                    raise self._table.error(f"row {self._rows:,} is not JSON: {reason}") from error
            else:
                start, self._at = self._at, end
                return _INDENT.sub("", self._text[start:end])

    def _read_more(self) -> bool:
        """At least double what is held, so that parsing a long row again stays linear."""
        parts = [self._text[self._at :]]
        added = 0
        while added <= len(parts[0]) and (text := next(self._texts, None)) is not None:
            parts.append(text)
            added += len(text)
        self._text, self._at = "".join(parts), 0
        return added > 0


def may_be_table(record: Record, wanted: str | None) -> bool:
    """Whether an object that is alone in its file would be a whole table, and not a row."""
    values = list(record.values())
    if values and all(isinstance(it, dict) and it.keys() == values[0].keys() for it in values):
        leaf = wanted and wanted.rpartition(".")[2]
        is_row = any(names_text(key, leaf) for key in values[0]) and not _are_numbers(record)
        return not is_row or (len(values) > 1 and "." not in (wanted or ""))
    if values and all(isinstance(it, list) for it in values):  # a list for each column
        return True
    has_rows = any(isinstance(it, list) and it and isinstance(it[0], dict | list) for it in values)
    return has_rows and not wanted and not any(names_text(key, None) for key in record)


def frame_rows(table: Table, frame: Record) -> list[Record]:
    """The rows of pandas' `to_json()`, by columns or by index, where the index is of numbers."""
    first = next(iter(frame.values()))
    if not all(isinstance(it, dict) for it in frame.values()) or (
        _are_numbers(first) == _are_numbers(frame)
    ):
        raise table.error(
            "one JSON object seems to hold the whole table; save it as an array of rows, "
            'in pandas with to_json(orient="records")'
        )
    if _are_numbers(first):
        frame = {label: {name: frame[name][label] for name in frame} for label in first}
    if list(frame) == list(map(str, range(len(frame)))):
        return list(frame.values())
    name = "index"
    while name in next(iter(frame.values())):
        name = f"_{name}"
    return [{name: label, **row} for label, row in frame.items()]


def _are_numbers(labels: Record) -> bool:
    return all(label.removeprefix("-").isdecimal() for label in labels)
