"""Counts distinct rows of strings over a stream, in memory that grows with their number only."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pyarrow as pa

from plainly.engine.texts import numbers_to_arrow

_FEWEST_TO_MERGE = 1 << 18


def counted_rows(columns: Mapping[str, Any]) -> Any:
    """A table of the distinct rows, with the `count` of each and where it `first` stood."""
    size = len(next(iter(columns.values())))
    return summed(columns, numbers_to_arrow(np.ones(size, np.int64)))


def summed(columns: Mapping[str, Any], counts: Any) -> Any:
    """Like `counted_rows`, for rows that each stand for `counts` of their kind."""
    places = numbers_to_arrow(np.arange(len(counts)))
    return _merged(pa.Table.from_arrays([*columns.values(), counts, places], _names(*columns)))


class Tally:
    def __init__(self, *keys: str) -> None:
        self.total = 0
        self._tables = [counted_rows({key: pa.nulls(0, pa.string()) for key in keys})]
        self._waiting = 0

    def add(self, counted: Any) -> None:
        """Go on with the next table from `counted_rows`."""
        if len(counted) == 0:
            return
        firsts = numbers_to_arrow(counted["first"].to_numpy() + self.total)
        self._tables.append(counted.set_column(counted.num_columns - 1, "first", firsts))
        self.total += int(counted["count"].to_numpy().sum())
        self._waiting += len(counted)
        # Waiting for as many rows as are merged already keeps the time linear.
        if self._waiting > max(len(self._tables[0]), _FEWEST_TO_MERGE):
            self._merge()

    def __len__(self) -> int:
        self._merge()
        return len(self._tables[0])

    def table(self) -> Any:
        """The commonest rows first; those that are as common in the order of their coming."""
        self._merge()
        return self._tables[0].sort_by([("count", "descending"), ("first", "ascending")])

    def _merge(self) -> None:
        if self._waiting:
            self._tables, self._waiting = [_merged(pa.concat_tables(self._tables))], 0


def _names(*keys: str) -> list[str]:
    return [*keys, "count", "first"]


def _merged(table: Any) -> Any:
    keys = table.column_names[:-2]
    groups = table.group_by(keys, use_threads=False).aggregate([("count", "sum"), ("first", "min")])
    return groups.select([*keys, "count_sum", "first_min"]).rename_columns(_names(*keys))
