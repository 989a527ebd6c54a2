"""What `analyze` gives for many texts: columns that read as a sequence of `Doc`."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate
from operator import methodcaller
from typing import Any, overload

import pyarrow as pa

from plainly.analysis.by_language import Interleaved
from plainly.analysis.doc import Doc
from plainly.analysis.shapes import with_nulls
from plainly.analysis.views import Views
from plainly.engine.arrays import I64
from plainly.engine.threads import map_in_threads


def as_table(chunks: list[Any], missing: I64) -> Any:
    """A table of struct arrays, in which the `missing` rows are null."""
    rows = pa.chunked_array(chunks)
    columns = with_nulls(rows, missing).flatten()
    return pa.Table.from_arrays(columns, [field.name for field in rows.type])


class Docs(Sequence[Doc | None]):
    """A missing text gives `None`. A `Doc` is built only when it is asked for."""

    def __init__(
        self, chunks: Sequence[Views | Interleaved], missing: I64, threads: int | None
    ) -> None:
        self._chunks, self._threads = chunks, threads
        self._firsts = list(accumulate((chunk.size for chunk in chunks), initial=0))
        self._missing = missing
        self._is_missing = frozenset(missing.tolist())

    def to_arrow(self) -> Any:
        """A table with a row for each text, and a column for each field of `Doc`."""
        chunks = map_in_threads(methodcaller("to_arrow"), self._chunks, self._threads)
        return as_table(chunks, self._missing)

    def __len__(self) -> int:
        return self._firsts[-1]

    @overload
    def __getitem__(self, index: int) -> Doc | None: ...

    @overload
    def __getitem__(self, index: slice) -> list[Doc | None]: ...

    def __getitem__(self, index: int | slice) -> Doc | list[Doc | None] | None:
        if isinstance(index, slice):
            return [self[row] for row in range(len(self))[index]]
        row = range(len(self))[index]
        if row in self._is_missing:
            return None
        chunk = bisect_right(self._firsts, row) - 1
        row -= self._firsts[chunk]
        doc: Doc = self._chunks[chunk].row(row)
        return doc

    def __iter__(self) -> Iterator[Doc | None]:
        for first, chunk in zip(self._firsts, self._chunks, strict=False):
            for row, doc in enumerate(chunk.to_list(), first):
                yield None if row in self._is_missing else doc

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Docs | list) and list(self) == list(other)

    def __reduce__(self) -> tuple[Any, ...]:
        """A copy takes the columns along, and not the lexeme store that they are made from."""
        return Docs, (
            [chunk.materialized() for chunk in self._chunks],
            self._missing,
            self._threads,
        )

    def __repr__(self) -> str:
        return f"<Docs: {len(self):,} texts>"
