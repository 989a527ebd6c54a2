"""JSON Lines. From one such file to another, a row keeps its very characters."""

import json
import re
from collections.abc import Generator, Iterator, Mapping
from functools import cached_property, partial
from itertools import chain
from typing import Any

from plainly.files.columns import SAMPLE_ROWS, text_column
from plainly.files.decoding import Decoder
from plainly.files.options import counted
from plainly.files.table import Rows, Table, Writer
from plainly.files.values import Column, bytes_of, common_type, joined, json_objects, type_of

Record = dict[str, Any]
FieldPath = tuple[str, ...]

_SPACE = " \t\r\n"
_BETWEEN = re.compile(r"[ \t\r\n]*[,:]?[ \t\r\n]*")
_decode_at = json.JSONDecoder().raw_decode


class JsonLinesTable(Table):
    """A nested field is named by its path, as in `post.text`."""

    @cached_property
    def names(self) -> list[str]:
        names: dict[str, None] = {}
        for _, _, records in self._blocks():
            names |= dict.fromkeys(chain.from_iterable(records))
        return list(names)

    def types(self) -> list[Any]:
        found: list[set[Any]] = [set() for _ in self.names]
        for _, _, records in self._blocks():
            for kinds, column in zip(found, self._columns(records), strict=True):
                kinds.add(type_of(column))
        return list(map(common_type, found))

    def batches(self) -> Generator[Rows]:
        path = None
        for numbers, lines, records in self._blocks():
            path = path or self._text_path(records)
            texts = _values_at(records, path)
            if bad := [at for at, text in enumerate(texts) if not isinstance(text, str | None)]:
                for at in bad:
                    fault = f"{'.'.join(path)} is not text: {json.dumps(texts[at]):.40}"
                    self.reject(f"line {numbers[at]}", fault)
                for at in reversed(bad):
                    del texts[at], lines[at], records[at]
            if texts:
                keys = frozenset(chain.from_iterable(records))
                yield Rows(texts, partial(self._columns, records), lines, keys)

    def _columns(self, records: list[Record]) -> list[Column]:
        return [[record.get(name) for record in records] for name in self.names]

    def _text_path(self, records: list[Record]) -> FieldPath:
        sample = records if self.options.column else records[:SAMPLE_ROWS]
        paths = list(dict.fromkeys(path for record in sample for path in _paths(record)))
        samples = [_values_at(records[:SAMPLE_ROWS], path) for path in paths]
        return paths[text_column(self, [".".join(path) for path in paths], samples)]

    def _blocks(self) -> Iterator[tuple[list[int], list[str], list[Record]]]:
        """The numbers, the text and the values of some lines."""
        first, blank = 1, 0
        for block in Decoder(self.source, self.options.encoding, self._note).lines():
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
            self.note(f"left out {counted(blank, 'blank line')}")

    def _parse(self, number: int, line: str) -> Record | None:
        if number == 1 and line.startswith("["):
            raise self.error("this is a JSON array; JSON Lines has one object on each line")
        try:
            record, end = _decode_at(line)
        except (ValueError, RecursionError) as error:
            reason = error.msg if isinstance(error, json.JSONDecodeError) else "too large to read"
            fault = f"not a JSON object on one line: {reason}"
        else:
            if isinstance(record, dict) and end == len(line):
                return record
            fault = "not a JSON object" if end == len(line) else "more follows the JSON object"
        self.reject(f"line {number}", fault)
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


class JsonLinesWriter(Writer):
    def write(self, table: Table, rows: Rows, added: Mapping[str, Column]) -> None:
        if rows.objects is None:
            self.outline.replaced(table, table.names)
            columns = dict(zip(_distinct(table.names), rows.columns(), strict=True)) | dict(added)
            self.stream.write(bytes_of(joined(json_objects(columns, columns.values()), "\n")))
            return
        objects = rows.objects
        if replaced := self.outline.replaced(table, rows.keys):
            objects = [_without(line, replaced) for line in objects]
        members = json_objects(added, added.values()).to_pylist()
        lines = [
            f"{old}{'' if (old == '{') else ', '}{new[1:]}\n"
            for old, new in zip((it[:-1].rstrip() for it in objects), members, strict=True)
        ]
        self.stream.write("".join(lines).encode())


def _distinct(names: list[str]) -> list[str]:
    """An object cannot repeat a key, so a table's second `note` becomes `note_2`."""
    taken, keys = set(names), dict[str, None]()
    for name in names:
        key, number = name, 1
        while key in keys or (key != name and key in taken):
            number += 1
            key = f"{name}_{number}"
        keys[key] = None
    return list(keys)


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
