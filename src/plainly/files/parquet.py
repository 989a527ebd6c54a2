"""Parquet. Columns keep their types."""

from collections.abc import Generator, Iterator, Mapping
from contextlib import closing, suppress
from functools import partial
from typing import Any, BinaryIO

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from plainly.errors import InputError
from plainly.files.columns import SAMPLE_ROWS, text_column
from plainly.files.decoding import BLOCK_BYTES
from plainly.files.layout import Layout, distinct
from plainly.files.options import Note, ReadOptions
from plainly.files.parquet_metadata import merged_metadata
from plainly.files.parquet_parts import ParquetParts
from plainly.files.source import ByteSource
from plainly.files.table import OutputSpec, RowBatch, Table, Writer
from plainly.files.values import Column, as_arrow

_TEXT_TYPES = (pa.string(), pa.large_string(), pa.string_view(), pa.null())
_ROW_GROUP_BYTES = 32 << 20


class ParquetTable(Table):
    """A field of a struct is named by its path, as in `post.text`."""

    def __init__(self, source: ByteSource, options: ReadOptions, note: Note) -> None:
        super().__init__(source, options, note)
        self._parts = ParquetParts(self)
        self.schema = self._parts.schema
        with closing(self._tables()) as tables:
            first = next(tables)
        fields = dict(_leaves(self.schema))
        paths = list(fields)
        samples = [
            _column_at(first[:SAMPLE_ROWS], path).to_pylist() if _is_text(field) else [0]
            for path, (_, field) in fields.items()
        ]
        self._text = paths[text_column(self, [name for name, _ in fields.values()], samples)]
        name, field = fields[self._text]
        self.text_name = self.schema.names[self._text[0]]
        if not _is_text(field):
            raise self.error(f"the column {name!r} holds {field.type}, not text")

    @property
    def names(self) -> list[str]:
        return list(self.schema.names)

    def types(self) -> list[Any]:
        return list(self.schema.types)

    def batches(self) -> Generator[RowBatch]:
        for table in self._tables():
            if table.num_rows:
                yield RowBatch(_column_at(table, self._text), partial(list, table.columns))

    def column(self, rows: RowBatch, name: str) -> Column:
        fields = dict(_leaves(self.schema))
        path = list(fields)[self.place_of(name, [name for name, _ in fields.values()])]
        return _column_at(pa.table(rows.columns(), self.names), path)

    def _tables(self) -> Generator[Any]:
        """At least one, so that an empty file has its columns too."""
        held, size = [], 0
        for batch in self._parts.batches():
            held.append(batch)
            if (size := size + batch.nbytes) >= BLOCK_BYTES:
                yield pa.Table.from_batches(held)
                held, size = [], 0
        yield pa.Table.from_batches(held, self.schema)


def _leaves(
    fields: Any, above: tuple[int, ...] = (), prefix: str = ""
) -> Iterator[tuple[tuple[int, ...], tuple[str, Any]]]:
    for at, field in enumerate(fields):
        if pa.types.is_struct(field.type):
            yield from _leaves(field.type, (*above, at), f"{prefix}{field.name}.")
        else:
            yield (*above, at), (prefix + field.name, field)


def _column_at(table: Any, path: tuple[int, ...]) -> Any:
    column = table.column(path[0])
    return pc.struct_field(column, list(path[1:])) if path[1:] else column


def _is_text(field: Any) -> bool:
    kind = field.type
    return (kind.value_type if pa.types.is_dictionary(kind) else kind) in _TEXT_TYPES


def _as_given(field: Any, inputs: list[Any]) -> Any:
    """With its metadata and nullability, if all inputs agree on the field."""
    given = [next((it for it in schema or () if it.name == field.name), None) for schema in inputs]
    return given[0] if all(it is not None and it == given[0] for it in given) else field


class ParquetWriter(Writer):
    def __init__(self, stream: BinaryIO, spec: OutputSpec) -> None:
        super().__init__(stream, spec)
        self._layout = Layout(spec)
        inputs = [it.schema if isinstance(it, ParquetTable) else None for it in spec.tables]
        fields = map(pa.field, distinct(self._layout.names), self._layout.types())
        schema = pa.schema(it if it.name in spec.added else _as_given(it, inputs) for it in fields)
        self._schema = schema.with_metadata(merged_metadata(schema, inputs, spec.added))
        self._writer = pq.ParquetWriter(stream, self._schema)
        self._held: list[Any] = []

    def write(self, table: Table, rows: RowBatch, added: Mapping[str, Column]) -> None:
        arrays = []
        for column, field in zip(
            self._layout.columns(table, rows, added), self._schema, strict=True
        ):
            try:
                arrays.append(as_arrow(column, field.type))
            except (pa.ArrowException, UnicodeEncodeError) as error:
                raise InputError(
                    f"{table.source.name}: the column {field.name!r} does not fit the type "
                    f"{field.type} that its other values have: {error}"
                ) from error
        self._held.append(pa.Table.from_arrays(arrays, schema=self._schema))
        if sum(part.nbytes for part in self._held) >= _ROW_GROUP_BYTES:
            self._write_held()

    def finish(self) -> None:
        self._write_held()
        self._writer.close()

    def close(self) -> None:
        with suppress(OSError):  # after a failure, which is reported already
            self._writer.close()
        self._writer.is_open = False

    def _write_held(self) -> None:
        if self._held:
            self._writer.write_table(pa.concat_tables(self._held))
        self._held = []
