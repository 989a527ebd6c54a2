"""Reads one Parquet file, or a folder of them with Hive's `name=value` partitions, as one table."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from plainly.files.parquet_metadata import merged_metadata
from plainly.files.table import Table

_READ_ROWS = 1024
_HIVE_NULL = "__HIVE_DEFAULT_PARTITION__"
#: A partition's values become integers only if that changes none, as it would `007`.
_INTEGER = re.compile(r"0|-?[1-9]\d{0,17}", re.ASCII)


class ParquetParts:
    def __init__(self, table: Table) -> None:
        self._table = table
        self._files: list[Path | None] = [*table.source.parts] or [None]
        self._int96_unit = "us"
        if any(map(self._needs_nanoseconds, self._files)):
            self._int96_unit = "ns"
            if any(map(self._outruns_nanoseconds, self._files)):
                self._int96_unit = "us"
                table.caution(
                    "times are cut to microseconds, to hold years before 1678 or after 2261"
                )
        self._partitions = {file: self._partition(file) for file in self._files}
        self.schema = self._whole_schema()

    def batches(self) -> Iterator[Any]:
        for part in self._files:
            with self._open(part, self._int96_unit) as file:
                for batch in file.iter_batches(_READ_ROWS, use_threads=False):
                    yield batch if part is None else self._widened(batch, self._partitions[part])

    @contextmanager
    def _open(self, part: Path | None, unit: str) -> Iterator[Any]:
        with self._table.source.open(part) as stream:
            try:
                yield pq.ParquetFile(
                    stream, buffer_size=1 << 16, pre_buffer=False, coerce_int96_timestamp_unit=unit
                )
            except (pa.ArrowException, OSError) as error:
                fault = f"not a Parquet file, or a damaged one: {' '.join(str(error).split())}"
                raise self._table.error(f"{part.name}: {fault}" if part else fault) from error

    def _whole_schema(self) -> Any:
        schemas = []
        for part in self._files:
            with self._open(part, self._int96_unit) as file:
                schemas.append(file.schema_arrow)
        if not self._table.source.parts:
            return schemas[0]
        try:
            schema = pa.unify_schemas(schemas, promote_options="permissive")
        except pa.ArrowException as error:
            raise self._table.error(f"its files differ in their types: {error}") from error
        everywhere = set.intersection(*(set(it.names) for it in schemas))
        fields = [it if it.name in everywhere else it.with_nullable(True) for it in schema]
        metadata = merged_metadata(schema, schemas, ())
        partitions = self._partitions.values()
        for name in dict.fromkeys(name for it in partitions for name in it):
            if name not in schema.names:
                values = [value for it in partitions if (value := it.get(name)) is not None]
                kind = pa.int64() if all(map(_INTEGER.fullmatch, values)) else pa.string()
                fields.append(pa.field(name, kind))
        return pa.schema(fields, metadata)

    def _partition(self, part: Path | None) -> dict[str, str | None]:
        root = self._table.source.path
        folders = part.relative_to(root).parts[:-1] if part and root else ()
        pairs = (map(unquote, folder.split("=", 1)) for folder in folders if "=" in folder)
        return {name: None if value == _HIVE_NULL else value for name, value in pairs}

    def _widened(self, batch: Any, partition: dict[str, str | None]) -> Any:
        columns = []
        for field in self.schema:
            if field.name in batch.schema.names:
                columns.append(batch[field.name].cast(field.type))
            elif (value := partition.get(field.name)) is None:
                columns.append(pa.nulls(len(batch), field.type))
            else:
                columns.append(pa.repeat(value, len(batch)).cast(field.type))
        return pa.RecordBatch.from_arrays(columns, schema=self.schema)

    def _int96_values(self, part: Path | None, unit: str) -> Iterator[Any]:
        """Spark's timestamps span more years than nanoseconds in 64 bits, which wrap around."""
        with self._open(part, unit) as file:
            for column in file.schema:
                if column.physical_type == "INT96":
                    for batch in file.iter_batches(columns=[column.path], use_threads=False):
                        yield from _timestamps(batch.to_struct_array())

    def _needs_nanoseconds(self, part: Path | None) -> bool:
        pairs = zip(self._int96_values(part, "us"), self._int96_values(part, "ns"), strict=True)
        return any(pc.not_equal(pc.multiply(us, 1000), ns).true_count for us, ns in pairs)

    def _outruns_nanoseconds(self, part: Path | None) -> bool:
        times = self._int96_values(part, "us")
        return any(pc.greater(pc.abs(us), 2**63 // 1000 - 1).true_count for us in times)


def _timestamps(array: Any) -> Iterator[Any]:
    """Those at any depth, as integers."""
    if pa.types.is_timestamp(array.type):
        yield array.cast(pa.int64())
    elif pa.types.is_nested(array.type):
        for child in array.flatten() if pa.types.is_struct(array.type) else [array.values]:
            yield from _timestamps(child)
