"""The columns of an output with a header: those of all its inputs, and then the added ones."""

from collections import Counter
from collections.abc import Iterator, Mapping
from typing import Any

import pyarrow as pa

from plainly.files.options import folded
from plainly.files.table import OutputSpec, RowBatch, Table
from plainly.files.values import Column, common_type


class Layout:
    """Inputs are lined up by their columns' names. Where one lacks a column, it is empty."""

    def __init__(self, spec: OutputSpec) -> None:
        self._spec = spec
        self.names: list[str] = []
        #: For each of a table's columns that is written: its place there, and in the output.
        self._places: dict[Table, dict[int, int]] = {}
        known: dict[tuple[str, int], int] = {}
        spec.check_dropped(dict.fromkeys(name for it in spec.tables for name in it.names))
        for table in spec.tables:
            spec.replaced(table, table.names)
            dropped, self._places[table] = spec.dropped(table, table.names), {}
            for at, (name, key) in enumerate(zip(table.names, _keys(table.names), strict=True)):
                if name not in dropped:
                    self._places[table][at] = known.setdefault(key, len(self.names))
                    if known[key] == len(self.names):
                        self.names.append(name)
        self.names += [name for name in spec.added if name not in self.names]

    def types(self) -> list[Any]:
        found: list[list[Any]] = [[] for _ in self.names]
        for table, places in self._places.items():
            types = table.types()
            for at, place in places.items():
                found[place].append(types[at])
        for name, kind in self._spec.added.items():
            found[self.names.index(name)] = [kind]
        return list(map(common_type, found))

    def columns(self, table: Table, rows: RowBatch, added: Mapping[str, Column]) -> list[Column]:
        columns = [pa.nulls(len(rows.texts))] * len(self.names)
        own = rows.columns()
        for at, place in self._places[table].items():
            columns[place] = own[at]
        for name, column in added.items():
            columns[self.names.index(name)] = column
        return columns


def distinct(names: list[str]) -> list[str]:
    """For formats that cannot repeat a name: a table's second `note` becomes `note_2`."""
    taken, keys = set(names), dict[str, None]()
    for name in names:
        key, number = name, 1
        while key in keys or (key != name and key in taken):
            number += 1
            key = f"{name}_{number}"
        keys[key] = None
    return list(keys)


def _keys(names: list[str]) -> Iterator[tuple[str, int]]:
    """Tells apart the columns of one table that share a name."""
    seen: Counter[str] = Counter()
    for name in map(folded, names):
        seen[name] += 1
        yield name, seen[name]
