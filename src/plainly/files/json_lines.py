"""JSON Lines, and JSON. From one such file to another, a row keeps its very characters."""

import json
import re
from collections.abc import Generator, Iterator, Mapping
from functools import cached_property, partial
from itertools import chain
from typing import Any, BinaryIO

from plainly.files.columns import SAMPLE_ROWS, text_column
from plainly.files.decoding import TextDecoder
from plainly.files.json_document import JsonDocument, Record, frame_rows, may_be_table
from plainly.files.layout import distinct
from plainly.files.options import counted
from plainly.files.table import OutputSpec, RowBatch, Table, Writer
from plainly.files.values import Column, bytes_of, common_type, joined, json_objects, type_of

FieldPath = tuple[str, ...]

_SPACE = " \t\r\n"
_BETWEEN = re.compile(r"[ \t\r\n]*[,:]?[ \t\r\n]*")
_decode_at = json.JSONDecoder().raw_decode


class JsonTable(Table):
    """A nested field is named by its path, as in `post.text`."""

    has_lines, _is_array = True, False
    _path: FieldPath = ()

    @cached_property
    def names(self) -> list[str]:
        names: dict[str, None] = {}
        for _, _, records in self._blocks():
            self._text_path(records)
            names |= dict.fromkeys(chain.from_iterable(records))
        return list(names)

    def types(self) -> list[Any]:
        found: list[set[Any]] = [set() for _ in self.names]
        for _, _, records in self._blocks():
            for kinds, column in zip(found, self._columns(records), strict=True):
                kinds.add(type_of(column))
        return list(map(common_type, found))

    def batches(self) -> Generator[RowBatch]:
        for numbers, lines, records in self._blocks():
            path = self._text_path(records)
            texts = _values_at(records, path)
            if bad := [at for at, text in enumerate(texts) if not isinstance(text, str | None)]:
                for at in bad:
                    fault = f"{'.'.join(path)} is not text: {json.dumps(texts[at]):.40}"
                    self.reject(self._place(numbers[at]), fault)
                for at in reversed(bad):
                    del texts[at], lines[at], records[at]
            if texts:
                keys = frozenset(chain.from_iterable(records))
                yield RowBatch(texts, partial(self._columns, records), lines, keys, records)

    def column(self, rows: RowBatch, name: str) -> Column:
        if name not in self._fields:
            records = list(rows.records)
            paths = list(dict.fromkeys(path for record in records for path in _paths(record)))
            self._fields[name] = paths[self.place_of(name, [".".join(path) for path in paths])]
        return _values_at(list(rows.records), self._fields[name])

    @cached_property
    def _fields(self) -> dict[str, FieldPath]:
        return {}

    def _columns(self, records: list[Record]) -> list[Column]:
        return [[record.get(name) for record in records] for name in self.names]

    def _text_path(self, records: list[Record]) -> FieldPath:
        """The first rows decide."""
        if self._path:
            return self._path
        sample = records if self.options.column else records[:SAMPLE_ROWS]
        paths = list(dict.fromkeys(path for record in sample for path in _paths(record)))
        samples = [_values_at(records[:SAMPLE_ROWS], path) for path in paths]
        self._path = paths[text_column(self, [".".join(path) for path in paths], samples)]
        self.text_name = self._path[0]
        return self._path

    def _blocks(self) -> Iterator[tuple[list[int], list[str], list[Record]]]:
        """The numbers, the text and the values of some rows."""
        blocks = self._parsed()
        first = next(blocks, None)
        if first and len(first[2]) == 1 and may_be_table(first[2][0], self.options.column):
            if second := next(blocks, None):
                blocks = chain([second], blocks)
            elif not self._is_array:
                self.has_lines, rows = False, frame_rows(self, first[2][0])
                lines = [json.dumps(row, ensure_ascii=False) for row in rows]
                first = (list(range(1, len(rows) + 1)), lines, rows) if rows else None
        yield from chain([first] if first else [], blocks)

    def _lines(self) -> Iterator[list[str]]:
        decoder = TextDecoder(self.source, self.options.encoding, self._note)
        texts, start = decoder.texts(), ""
        while len(start.lstrip()) < 2 and (more := next(texts, None)) is not None:
            start += more
        texts = chain([start], texts)
        self._is_array = start.lstrip().startswith("[")
        self.has_lines = not (self._is_array or start.lstrip().startswith(("{\n", "{\r")))
        return decoder.lines(texts) if self.has_lines else JsonDocument(self, texts).lines()

    def _place(self, number: int) -> str:
        return f"{'line' if self.has_lines else 'row'} {number}"

    def _parsed(self) -> Iterator[tuple[list[int], list[str], list[Record]]]:
        first, blank = 1, 0
        for block in self._lines():
            numbers, lines, records = [], [], []
            for number, line in enumerate(block, first):
                if not (line := line.strip(_SPACE)):
                    blank += 1
                elif (record := self._parse(number, line)) is not None:
                    numbers.append(number)
                    lines.append(line)
                    records.append(record)
            first += len(block)
            if records:
                yield numbers, lines, records
        if blank:
            self.caution(f"left out {counted(blank, 'blank line')}")

    def _parse(self, number: int, line: str) -> Record | None:
        try:
            record, end = _decode_at(line)
        except (ValueError, RecursionError) as error:
            reason = error.msg if isinstance(error, json.JSONDecodeError) else "too large to read"
            fault = f"not a JSON object on one line: {reason}"
        else:
            if isinstance(record, dict) and end == len(line):
                return record
            fault = "not a JSON object" if end == len(line) else "more follows the JSON object"
        self.reject(self._place(number), fault)
        return None


def _paths(record: Record, above: FieldPath = ()) -> Iterator[FieldPath]:
    for key, value in record.items():
        if isinstance(value, dict):
            yield from _paths(value, (*above, key))
        else:
            yield (*above, key)


def _values_at(values: list[Any], path: FieldPath) -> list[Any]:
    for key in path:
        values = [value.get(key) if isinstance(value, dict) else None for value in values]
    return values


class JsonWriter(Writer):
    """An object on each line; with `as_array`, the lines together are a JSON array."""

    def __init__(self, stream: BinaryIO, spec: OutputSpec, as_array: bool) -> None:
        super().__init__(stream, spec)
        self._as_array, self._is_empty = as_array, True
        self._names: dict[str, None] = {}

    def write(self, table: Table, rows: RowBatch, added: Mapping[str, Column]) -> None:
        names = table.names if rows.objects is None else sorted(rows.keys)
        self._names |= dict.fromkeys(names)
        if len(self.spec.tables) == 1 and (rows.objects is None or table.source.is_pipe):
            self.spec.check_dropped(self._names)
        dropped, replaced = self.spec.dropped(table, names), self.spec.replaced(table, names)
        if rows.objects is None:
            own = zip(names, distinct(names), rows.columns(), strict=True)
            columns = {key: column for name, key, column in own if name not in dropped} | dict(
                added
            )
            lines = bytes_of(joined(json_objects(columns, columns.values()), "\n"))
        else:
            lines = _extended(rows.objects, dropped | replaced, added)
        # Lines that were named .json, as Spark names them, stay lines.
        self._as_array &= not (self._is_empty and getattr(table, "has_lines", False))
        if self._as_array:
            lines = (b"[\n" if self._is_empty else b",\n") + bytes(lines[:-1]).replace(
                b"\n", b",\n"
            )
        self.stream.write(lines)
        self._is_empty = False

    def finish(self) -> None:
        if not self._is_empty:
            self.spec.check_dropped(self._names)
        if self._as_array:
            self.stream.write(b"[]\n" if self._is_empty else b"\n]\n")


def _extended(objects: list[str], without: set[str], added: Mapping[str, Column]) -> bytes:
    if without:
        objects = [_without(line, without) for line in objects]
    members = json_objects(added, added.values()).to_pylist()
    lines = [
        f"{old}{'' if (old == '{') else ', '}{new[1:]}\n"
        for old, new in zip((it[:-1].rstrip() for it in objects), members, strict=True)
    ]
    return "".join(lines).encode("utf-8", "backslashreplace")


def _without(line: str, keys: set[str]) -> str:
    """A valid object without some members, and with the others as they were written."""
    members, at = [], _skip(line, 1)
    while line[at] != "}":
        key, end = _decode_at(line, at)
        _, end = _decode_at(line, _skip(line, end))
        if key not in keys:
            members.append(line[at:end])
        at = _skip(line, end)
    return f"{{{', '.join(members)}}}"


def _skip(line: str, at: int) -> int:
    between = _BETWEEN.match(line, at)
    return between.end() if between else at
