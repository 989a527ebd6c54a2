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
    rows = _listed(values)
    if rows and isinstance(rows[0], Integral):
        return work(_as_ids(rows), np.array([0, len(rows)]))[0]
    lists = [[] if is_missing(row) else _listed(row) for row in rows]
    texts = work(_as_ids(list(chain.from_iterable(lists))), np.cumsum([0, *map(len, lists)]))
    return _like(values, [None if is_missing(row) else texts[at] for at, row in enumerate(rows)])


def _like(values: Any, texts: list[str | None]) -> Any:
    if isinstance(values, pa.Array):
        return pa.array(texts, pa.large_string())
    if isinstance(values, pa.ChunkedArray):
        return pa.chunked_array([texts], pa.large_string())
    package = type(values).__module__.partition(".")[0]
    if package == "pandas":
        return type(values)(texts, values.index, name=values.name)
    if package == "polars":
        return type(values)(values.name, texts, str)
    return texts or ""  # an empty list is taken as the ids of an empty text


def _listed(values: Any) -> list[Any]:
    if isinstance(values, pa.Array | pa.ChunkedArray):
        return list(values.to_pylist())
    if hasattr(values, "columns"):
        raise InputError("expected ids, not a whole table: pass one of its columns")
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
