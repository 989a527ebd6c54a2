"""The one rule for shapes: a text gives one result, an iterable a list, a column a column."""

import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import partial, wraps
from itertools import chain, repeat
from math import ceil
from operator import methodcaller
from typing import Any, TypeVar, cast

import numpy as np
import pyarrow as pa

from plainly.analysis.answers import Answer
from plainly.analysis.by_language import ByLanguage
from plainly.engine.arrays import I64
from plainly.engine.texts import Texts, from_arrow, from_string, from_strings
from plainly.engine.threads import map_in_threads, thread_count
from plainly.engine.workspace import CHUNK_BYTES, LARGE_CHUNK_BYTES
from plainly.errors import NotTextError

Result = TypeVar("Result")
Method = TypeVar("Method", bound=Callable[..., Any])

_OFFSET_BYTES = 2**31 - 1


@dataclass(frozen=True)
class Batch:
    """Many texts, however they came. A missing value stands in `texts` as an empty text."""

    texts: Texts
    missing: I64  # the rows of the missing values

    def map(
        self, work: Callable[[Texts], Any], threads: int | None, finish: Callable[[Any], Result]
    ) -> list[Result]:
        """For each chunk of the batch in order, `finish` of what `work` answers."""
        if isinstance(work, ByLanguage):
            work.require_size(self.texts.size)

        def run(rows: tuple[int, int]) -> Result:
            chunk = self.texts.rows(*rows)
            return finish(
                work.of_chunk(chunk, rows[0]) if isinstance(work, ByLanguage) else work(chunk)
            )

        threads = thread_count(threads)
        return map_in_threads(run, list(self.texts.chunks(self._chunk_bytes(threads))), threads)

    def _chunk_bytes(self, threads: int) -> int:
        """As large as may be, if each thread is to get as many chunks."""
        offsets = self.texts.offsets
        share = (offsets.item(-1) - offsets.item(0) + len(offsets)) / threads
        return max(ceil(share / ceil(share / LARGE_CHUNK_BYTES)), CHUNK_BYTES)


def apply(work: Callable[[Texts], Answer], values: Any, threads: int | None) -> Any:
    """Run `work` over `values`, and give its answers the same shape."""
    if isinstance(values, str):
        if threads is not None:
            thread_count(threads)
        return work(from_string(values)).to_list()[0]
    if is_missing(values):
        return None
    if is_expression(values):
        return lazily(partial(apply, work, threads=threads), values)
    batch = batch_of(values)
    if _is_of(values, "pandas", "Series"):
        return _like_pandas(values, _as_column(work, batch, threads))
    if _is_of(values, "polars", "Series"):
        return type(values)(values.name, _as_column(work, batch, threads))
    if _is_arrow(values):
        return _like_arrow(values, _as_column(work, batch, threads))
    results = list(chain.from_iterable(batch.map(work, threads, methodcaller("to_list"))))
    for row in batch.missing.tolist():
        results[row] = None
    return results


def takes_expressions(method: Method) -> Method:
    """Have a Polars query hold the method's object, which pickles, and not its loaded models."""

    @wraps(method)
    def call(self: Any, *arguments: Any, **options: Any) -> Any:
        if arguments and type(arguments[0]) is not str and is_expression(arguments[0]):
            kept = {name: [*it] if isinstance(it, Iterator) else it for name, it in options.items()}
            later = partial(_call_method, self, method.__name__, arguments[1:], kept)
            if is_expression(codes := kept.get("lang")):
                del kept["lang"]
                return lazily(later, arguments[0], codes)
            return lazily(later, arguments[0])
        return method(self, *arguments, **options)

    return cast(Method, call)


def _call_method(
    owner: Any, name: str, arguments: Any, options: Any, texts: Any, **more: Any
) -> Any:
    return getattr(owner, name)(texts, *arguments, **options, **more)


def is_expression(values: object) -> bool:
    return _is_of(values, "polars", "Expr")


def is_missing(value: object) -> bool:
    if value is None or isinstance(value, float | np.floating):
        return value is None or bool(value != value)
    pandas = sys.modules.get("pandas")
    return pandas is not None and (value is pandas.NA or value is pandas.NaT)


def batch_of(values: Any) -> Batch:
    if _is_arrow(values):
        return _from_column(values)
    if _is_of(values, "polars", "Series"):
        is_object = values.dtype == sys.modules["polars"].Object  # Arrow would get its pointers
        return _from_list(values.to_list()) if is_object else _from_column(values.to_arrow())
    if _is_of(values, "pandas", "Series"):
        return _from_pandas(values)
    if hasattr(values, "columns") or hasattr(values, "column_names"):
        raise NotTextError("expected texts, not a whole table: pass one of its columns")
    if not isinstance(values, Iterable) or isinstance(values, bytes | bytearray | Mapping):
        raise NotTextError(f"expected a text or many texts, not {type(values).__name__}")
    return _from_list(list(values))


def with_nulls(column: Any, missing: I64) -> Any:
    if len(missing) == 0:
        return column
    mask = np.zeros(len(column), bool)
    mask[missing] = True
    if not isinstance(column, pa.ChunkedArray):
        return _masked(column, mask)
    # Taking from the whole column would join its chunks, whose offsets hold 2 GB.
    masks = np.split(mask, np.cumsum([len(chunk) for chunk in column.chunks])[:-1])
    return pa.chunked_array(list(map(_masked, column.chunks, masks)), column.type)


def as_one_array(column: Any) -> Any:
    """The chunks end to end, with 64-bit offsets if they need them."""
    if column.nbytes > _OFFSET_BYTES:
        column = column.cast(_with_large_offsets(column.type))
    return column.combine_chunks()


def _masked(array: Any, mask: Any) -> Any:
    return array.take(pa.array(np.arange(len(array)), mask=mask)) if mask.any() else array


def _with_large_offsets(kind: Any) -> Any:
    if pa.types.is_list(kind):
        return pa.large_list(_with_large_offsets(kind.value_type))
    if pa.types.is_struct(kind):
        return pa.struct([field.with_type(_with_large_offsets(field.type)) for field in kind])
    return pa.large_string() if kind == pa.string() else kind


def _is_arrow(values: object) -> bool:
    return isinstance(values, pa.Array | pa.ChunkedArray)


def _is_of(values: object, package: str, name: str) -> bool:
    """Imports nothing: whoever holds such an object has imported its package."""
    return isinstance(values, getattr(sys.modules.get(package), name, ()))


def _holds_text(column: Any) -> bool:
    held = column.type.value_type if pa.types.is_dictionary(column.type) else column.type
    return held in (pa.string(), pa.large_string(), pa.string_view(), pa.null())


def _from_list(texts: list[Any], labels: Any = None) -> Batch:
    with suppress(TypeError):
        return Batch(from_strings(texts), np.empty(0, np.int64))
    others = np.flatnonzero(~np.fromiter(map(isinstance, texts, repeat(str)), bool, len(texts)))
    for row in others.tolist():
        if not is_missing(texts[row]):
            raise _not_text(texts[row], row, labels)
        texts[row] = ""
    return Batch(from_strings(texts), others.astype(np.int64))


def _from_pandas(series: Any) -> Batch:
    # Arrow refuses mixed columns and lone surrogates. As a list, each value is looked at.
    with suppress(pa.ArrowException, UnicodeEncodeError, OverflowError):
        if _holds_text(column := pa.array(series, from_pandas=True)):
            return _from_column(column)
    return _from_list(series.tolist(), series.index)


def _from_column(column: Any) -> Batch:
    if not _holds_text(column):
        return _from_list(column.to_pylist())  # names the first row that is not missing
    if pa.types.is_dictionary(column.type):
        column = column.cast(pa.dictionary(column.type.index_type, pa.large_string()))
    array = column.cast(pa.large_string())
    if isinstance(array, pa.ChunkedArray):
        array = array.chunk(0) if array.num_chunks == 1 else array.combine_chunks()
    if array.null_count == 0:
        return Batch(from_arrow(array), np.empty(0, np.int64))
    missing = np.flatnonzero(array.is_null().to_numpy(zero_copy_only=False))
    return Batch(from_arrow(array.fill_null("")), missing)


def _not_text(value: object, row: int, labels: Any) -> NotTextError:
    label = row if labels is None else labels[row : row + 1].tolist()[0]
    place = f"index {label!r}" if repr(label) == str(row) else f"index {label!r} (position {row})"
    return NotTextError(f"the value at {place} is not text: {value!r:.40}")


def _as_column(work: Callable[[Texts], Answer], batch: Batch, threads: int | None) -> Any:
    parts = batch.map(work, threads, methodcaller("to_arrow"))
    return with_nulls(pa.chunked_array(parts), batch.missing)


def _like_arrow(values: Any, column: Any) -> Any:
    if column.type == pa.string() and values.type == pa.large_string():
        column = column.cast(values.type)
    return as_one_array(column) if isinstance(values, pa.Array) else column


def _like_pandas(series: Any, column: Any) -> Any:
    """Text keeps its dtype. As with `.str.split`, lists are Python's unless the dtype is Arrow's.

    Arrow's lists would be quicker, but by default pandas cannot read them back from Parquet.
    """
    import pandas as pd

    dtype = series.dtype
    if isinstance(dtype, pd.CategoricalDtype):
        dtype = dtype.categories.dtype
    is_text = column.type == pa.string()
    if is_text and isinstance(dtype, pd.StringDtype):
        values = dtype.__from_arrow__(column)
    elif isinstance(dtype, pd.ArrowDtype):
        is_large = is_text and dtype.pyarrow_dtype == pa.large_string()
        values = pd.arrays.ArrowExtensionArray(
            column.cast(pa.large_string()) if is_large else column
        )
    else:
        values = column.to_numpy() if is_text else np.fromiter(column.to_pylist(), object)
        if column.null_count:  # each stays what it was: None, NaN or NA
            missing = column.is_null().to_numpy()
            values[missing] = series[missing].to_numpy(object)
    return pd.Series(values, series.index, values.dtype, series.name, copy=False)


def lazily(answer: Callable[..., Any], expression: Any, codes: Any = None) -> Any:
    """A Polars expression for `answer` of a Series. It pickles if `answer` does.

    `codes` is an expression for its `lang`.
    """
    import polars as pl

    kind = answer(pl.Series(dtype=pl.String)).dtype
    if codes is not None:
        expression, answer = pl.struct(expression, _lang=codes), partial(_with_codes, answer)
    return expression.map_batches(answer, return_dtype=kind, is_elementwise=True)


def _with_codes(answer: Callable[..., Any], pairs: Any) -> Any:
    texts, codes = pairs.struct.unnest()
    return answer(texts, lang=codes)
