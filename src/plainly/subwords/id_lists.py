"""The rule for shapes, backwards: a list of ids gives a text, and many lists give many texts."""

from collections.abc import Callable, Iterable, Mapping
from itertools import chain
from numbers import Integral
from typing import Any

import numpy as np
import pyarrow as pa

from plainly.analysis.shapes import is_missing
from plainly.engine.arrays import I64
from plainly.errors import InputError


def apply_to_ids(work: Callable[[I64, I64], list[Any]], values: Any) -> Any:
    """`work(ids, offsets)` gives a result for each `ids[offsets[i]:offsets[i + 1]]`."""
    if is_missing(values):
        return None
    is_arrow = isinstance(values, pa.Array | pa.ChunkedArray)
    rows = _listed(values)
    is_one = not (is_arrow and pa.types.is_nested(values.type)) and (
        not rows or isinstance(rows[0], Integral)
    )
    lists = [rows] if is_one else [[] if is_missing(row) else _listed(row) for row in rows]
    offsets = np.cumsum([0, *map(len, lists)])
    results = work(_as_ids(list(chain.from_iterable(lists))), offsets)
    if is_one:
        return results[0]
    results = [None if is_missing(row) else one for row, one in zip(rows, results, strict=True)]
    if not is_arrow:
        return results
    column = pa.array(results, pa.large_string())
    return column if isinstance(values, pa.Array) else pa.chunked_array([column])


def _listed(values: Any) -> list[Any]:
    if isinstance(values, pa.Array | pa.ChunkedArray):
        return list(values.to_pylist())
    if hasattr(values, "tolist"):  # arrays and tensors, whose items are not Python's numbers
        values = values.tolist()
    if not isinstance(values, Iterable) or isinstance(values, str | bytes | Mapping):
        raise InputError(f"expected a list of ids, not {type(values).__name__}")
    return list(values)


def _as_ids(values: list[Any]) -> I64:
    for kind in set(map(type, values)):
        if not issubclass(kind, Integral):
            raise InputError(f"an id must be a whole number, not {kind.__name__}")
    try:
        return np.array(values, np.int64)
    except OverflowError as error:
        raise InputError(f"the id {max(values, key=abs)} is not in the vocabulary") from error


def check_ids(ids: I64, size: int) -> None:
    if len(strangers := ids[(ids < 0) | (ids >= size)]):
        raise InputError(f"the id {strangers[0]} is not in the vocabulary")
