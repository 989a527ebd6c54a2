"""Columns whose rows differ in size, as offsets into their items, and columns that grow."""

from itertools import repeat
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from plainly.engine.arrays import I64
from plainly.engine.texts import Texts

_GROWTH = 3


class Ragged(NamedTuple):
    """Row `i` holds the items from `offsets[i]` up to `offsets[i + 1]`. The first offset is 0."""

    items: Any  # an array, `Texts`, or a NamedTuple of those
    offsets: I64


def offsets_of(sizes: NDArray[Any]) -> I64:
    offsets = np.zeros(len(sizes) + 1, np.int64)
    sizes.cumsum(dtype=np.int64, out=offsets[1:])
    return offsets


def ranges(starts: NDArray[Any], sizes: NDArray[Any]) -> I64:
    """The numbers of all the ranges, one range after another."""
    offsets = offsets_of(sizes)
    numbers: I64 = np.repeat(starts - offsets[:-1], sizes) + np.arange(offsets[-1])
    return numbers


def appended(column: Any, rows: int, new: Any, new_rows: int) -> Any:
    """The first `rows` of a column and then the first `new_rows` of `new`.

    A column is an array, `Texts`, `Ragged`, or a NamedTuple of those. It grows in place while it
    has room. The old rows never change, so another thread may go on reading them.
    """
    if isinstance(column, np.ndarray):
        column = with_room(column, rows, new_rows)
        column[rows : rows + new_rows] = new[:new_rows]
        return column
    if isinstance(column, (Texts, Ragged)):
        used, added = column.offsets.item(rows), new.offsets.item(new_rows)
        offsets = appended(column.offsets, rows + 1, new.offsets[1:] + used, new_rows)
        return type(column)(appended(column[0], used, new[0], added), offsets)
    return column._make(map(appended, column, repeat(rows), new, repeat(new_rows)))


def with_room(array: NDArray[Any], rows: int, more: int) -> NDArray[Any]:
    """An array with these first `rows`, room for `more`, and eight to spare for block reads."""
    if rows + more + 8 <= len(array) and array.flags.writeable:
        return array
    larger = np.zeros((max(_GROWTH * rows, rows + more) + 8, *array.shape[1:]), array.dtype)
    larger[:rows] = array[:rows]
    return larger
