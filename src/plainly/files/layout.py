"""The columns of an output with a header: those of all its inputs, and then the added ones."""

from collections import Counter
from collections.abc import Iterator, Mapping
from typing import Any

import pyarrow as pa

from plainly.files.columns import folded
from plainly.files.table import Outline, Rows, Table
from plainly.files.values import Column, common_type


class Layout:
    """Inputs are lined up by their columns' names. Where one lacks a column, it is empty."""

    def __init__(self, outline: Outline) -> None:
        self._outline = outline
        self.names: list[str] = []
        self._places: dict[Table, list[int]] = {}
        known: dict[tuple[str, int], int] = {}
        for table in outline.tables:
            outline.replaced(table, table.names)
            for name, key in zip(table.names, _keys(table.names), strict=True):
                if known.setdefault(key, len(self.names)) == len(self.names):
                    self.names.append(name)
            self._places[table] = [known[key] for key in _keys(table.names)]
        self.names += [name for name in outline.added if name not in self.names]

    def types(self) -> list[Any]:
        found: list[list[Any]] = [[] for _ in self.names]
        for table, places in self._places.items():
            for place, kind in zip(places, table.types(), strict=True):
                found[place].append(kind)
        for name, kind in self._outline.added.items():
            found[self.names.index(name)] = [kind]
        return list(map(common_type, found))

    def columns(self, table: Table, rows: Rows, added: Mapping[str, Column]) -> list[Column]:
        columns = [pa.nulls(len(rows.texts))] * len(self.names)
        for place, column in zip(self._places[table], rows.columns(), strict=True):
            columns[place] = column
        for name, column in added.items():
            columns[self.names.index(name)] = column
        return columns


def _keys(names: list[str]) -> Iterator[tuple[str, int]]:
    """Tells apart the columns of one table that share a name."""
    seen: Counter[str] = Counter()
    for name in map(folded, names):
        seen[name] += 1
        yield name, seen[name]
