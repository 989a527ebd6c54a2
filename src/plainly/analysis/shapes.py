"""The one rule for shapes: a text gives one result, an iterable a list, a column a column."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np
import pyarrow as pa

from plainly.analysis.answers import Answer
from plainly.engine.arrays import I64
from plainly.engine.texts import Texts, from_arrow, from_string, from_strings
from plainly.engine.threads import map_in_threads, thread_count
from plainly.engine.workspace import PIECE_BYTES
from plainly.errors import NotTextError

Result = TypeVar("Result")


@dataclass(frozen=True)
class Batch:
    """Many texts, however they came. A missing value stands in `texts` as an empty text."""

    texts: Texts
    missing: I64  # the rows of the missing values

    def map(self, work: Callable[[Texts], Result], threads: int | None) -> list[Result]:
        """`work` of each piece of the batch, in order."""
        pieces = [self.texts.rows(*rows) for rows in self.texts.pieces(PIECE_BYTES)]
        return map_in_threads(work, pieces, threads)


def apply(work: Callable[[Texts], Answer], values: Any, threads: int | None) -> Any:
    """Run `work` over `values`, and give its answers the same shape."""
    if isinstance(values, str):
        if threads is not None:
            thread_count(threads)
        return work(from_string(values)).to_list()[0]
    if is_missing(values):
        return None
    batch = batch_of(values)
    if _is_arrow(values):
        parts = batch.map(lambda texts: work(texts).to_arrow(), threads)
        return _like(values, with_nulls(pa.chunked_array(parts), batch.missing))
    results = [item for part in batch.map(lambda t: work(t).to_list(), threads) for item in part]
    for row in batch.missing.tolist():
        results[row] = None
    return results


def is_missing(value: object) -> bool:
    return value is None or (isinstance(value, float | np.floating) and value != value)


def batch_of(values: Any) -> Batch:
    if _is_arrow(values):
        return _from_column(values)
    if not isinstance(values, Iterable) or isinstance(values, bytes | bytearray | Mapping):
        raise NotTextError(f"expected a text or many texts, not {type(values).__name__}")
    texts = list(values)
    others = [row for row, value in enumerate(texts) if not isinstance(value, str)]
    for row in others:
        if not is_missing(texts[row]):
            raise NotTextError(f"the value at index {row} is not text: {texts[row]!r:.40}")
        texts[row] = ""
    return Batch(from_strings(texts), np.array(others, np.int64))


def with_nulls(column: Any, missing: I64) -> Any:
    if len(missing) == 0:
        return column
    mask = np.zeros(len(column), bool)
    mask[missing] = True
    return column.take(pa.array(np.arange(len(column)), mask=mask))


def _is_arrow(values: object) -> bool:
    return isinstance(values, pa.Array | pa.ChunkedArray)


def _from_column(column: Any) -> Batch:
    held = column.type.value_type if pa.types.is_dictionary(column.type) else column.type
    if held not in (pa.string(), pa.large_string(), pa.string_view(), pa.null()):
        raise NotTextError(f"expected a column of text, not of {held}")
    array = column.cast(pa.large_string())
    if isinstance(array, pa.ChunkedArray):
        array = array.chunk(0) if array.num_chunks == 1 else array.combine_chunks()
    if array.null_count == 0:
        return Batch(from_arrow(array), np.empty(0, np.int64))
    missing = np.flatnonzero(array.is_null().to_numpy(zero_copy_only=False))
    return Batch(from_arrow(array.fill_null("")), missing)


def _like(values: Any, column: Any) -> Any:
    if column.type == pa.string() and values.type == pa.large_string():
        column = column.cast(values.type)
    return column.combine_chunks() if isinstance(values, pa.Array) else column
