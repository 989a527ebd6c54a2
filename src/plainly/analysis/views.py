"""Records that are views of columns, which are worked out when they are first read."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import fields
from itertools import repeat
from typing import Any, TypeVar

import pyarrow as pa

from plainly.analysis.answers import Column, Lists

_BLOCK_BITS = 16  # so many rows of a column become Python's objects at a time

Record = TypeVar("Record", bound="View")


class LazyColumns(Mapping[str, Column]):
    def __init__(self, makers: Mapping[str, Callable[[Any], Column]], source: Any) -> None:
        self._makers, self._source = makers, source
        self._made: dict[str, Column] = {}

    def __getitem__(self, name: str) -> Column:
        if name not in self._made:
            self._made[name] = self._makers[name](self._source)
        return self._made[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._makers)

    def __len__(self) -> int:
        return len(self._makers)


class Views:
    """Some rows of columns that are named as the fields of a `View`."""

    def __init__(
        self, record: type["View"], columns: Mapping[str, Column], size: int, first: int = 0
    ) -> None:
        self.record, self.columns, self.size, self._first = record, columns, size, first
        self._blocks: dict[str, tuple[int, list[Any]]] = {}

    def rows(self, start: int, stop: int) -> "Views":
        return Views(self.record, self.columns, stop - start, self._first + start)

    def row(self, row: int) -> Any:
        return self.record(self.rows(row, row + 1), 0)

    def value(self, name: str, row: int) -> Any:
        block = self._blocks.get(name)
        if block is None or block[0] != row >> _BLOCK_BITS:
            start = row >> _BLOCK_BITS << _BLOCK_BITS
            values = self._cut(name, start, min(start + (1 << _BLOCK_BITS), self.size)).to_list()
            block = self._blocks[name] = row >> _BLOCK_BITS, values
        return block[1][row & (1 << _BLOCK_BITS) - 1]

    def to_list(self) -> list[Any]:
        # Of a copy, so that Python's objects are freed with the records that were read.
        return list(map(self.record, repeat(self.rows(0, self.size)), range(self.size)))

    def to_arrow(self, names: Sequence[str] | None = None) -> Any:
        names = list(names or self.columns)
        arrays = [self._cut(name, 0, self.size).to_arrow() for name in names]
        return pa.StructArray.from_arrays(arrays, names=names)

    def materialized(self) -> "Views":
        """With every column worked out, those of nested records too."""
        columns = dict(self.columns)
        for name, column in columns.items():
            if isinstance(column, Lists) and isinstance(column.items, Views):
                columns[name] = column._replace(items=column.items.materialized())
        return Views(self.record, columns, self.size, self._first)

    def _cut(self, name: str, start: int, stop: int) -> Column:
        column = self.columns[name]
        if stop - start == column.size:
            return column
        return column.rows(self._first + start, self._first + stop)


class View:
    """The base of a dataclass whose fields are read from a row of `Views`. See `viewed`."""

    __slots__ = ("__dict__", "_row", "_views")

    def __init__(self, views: Views, row: int) -> None:
        self._views, self._row = views, row

    def __reduce__(self) -> tuple[Any, ...]:
        """A copy takes its values along, and not the other texts of its batch."""
        values = {field.name: getattr(self, field.name) for field in fields(self)}  # type: ignore[arg-type]
        return type(self), (None, 0), values


class _Field:
    """Gives way to a value in the instance's dictionary, as a copy has them."""

    def __init__(self, name: str) -> None:
        self._name = name

    def __get__(self, view: View | None, owner: type | None = None) -> Any:
        return self if view is None else view._views.value(self._name, view._row)


def viewed(record: type[Record]) -> type[Record]:
    """Have the fields of a dataclass read from its row."""
    for field in fields(record):  # type: ignore[arg-type]
        setattr(record, field.name, _Field(field.name))
    return record
