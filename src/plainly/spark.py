"""Analyzes a column of a Spark data frame on its executors."""

import io
import pickle
import shutil
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any

import pyarrow as pa
import xxhash

from plainly.analysis.doc import ADDED_FIELDS, checked_fields
from plainly.analysis.pipeline import Pipeline
from plainly.errors import InputError, NotTextError
from plainly.extras import needs_extra

with needs_extra("spark"):
    from pyspark import SparkFiles, TaskContext
    from pyspark.sql.pandas.types import from_arrow_schema
    from pyspark.sql.types import NullType, StringType, StructType


def analyze(
    frame: Any,
    column: str = "text",
    pipeline: Pipeline | None = None,
    *,
    lang: str | None = None,
    languages: Iterable[str] | None = None,
    fields: Sequence[str] | None = None,
    prefix: str = "",
) -> Any:
    """`frame` with the columns of `Docs.to_arrow()`, but for `text`, which it has already.

    `fields` chooses among those columns, and `prefix` goes before their names.
    """
    pipeline = pipeline or Pipeline()
    source = _text_column(frame, column)
    languages = languages if languages is None or isinstance(languages, str) else list(languages)
    chosen = ADDED_FIELDS if fields is None else checked_fields(fields)
    empty = pipeline.analyze_table([], chosen, lang=lang, languages=languages)
    names = [prefix + name for name in chosen]
    if taken := {name.lower() for name in names} & {name.lower() for name in frame.columns}:
        raise InputError(f"the frame has a column {min(taken)!r} already: give a prefix")
    added = from_arrow_schema(empty.schema)
    packed = _pack(pipeline, frame.sparkSession)

    def analyze_partition(batches: Iterable[Any]) -> Iterator[Any]:
        own, cores = _unpack(packed), TaskContext.get().cpus()
        for batch in batches:
            texts = batch.column(source)
            table = own.analyze_table(texts, chosen, lang=lang, languages=languages, threads=cores)
            columns = [*batch.columns, *table.columns]
            yield from pa.table(columns, [*batch.schema.names, *table.column_names]).to_batches()

    # `mapInArrow` looks columns up by name, which fails for a dot in one and for namesakes.
    plain = frame.toDF(*(f"_{at}" for at in range(len(frame.columns))))
    schema = StructType([*plain.schema, *added])
    return plain.mapInArrow(analyze_partition, schema).toDF(*frame.columns, *names)


def _text_column(frame: Any, column: str) -> int:
    """Spark's names ignore case."""
    names = frame.columns
    found = [at for at, name in enumerate(names) if name.lower() == column.lower()]
    if len(found) != 1:
        raise InputError(f"the frame must have one column {column!r}; it has {names}")
    kind = frame.schema[found[0]].dataType
    if not isinstance(kind, StringType | NullType):
        raise NotTextError(f"the column {column!r} holds {kind.simpleString()}, not text")
    return found[0]


def _pack(pipeline: Pipeline, session: Any) -> bytes:
    """Pickle a pipeline, and send each of its model files to the executors."""

    class Packer(pickle.Pickler):
        def persistent_id(self, value: object) -> str | None:
            return _send(value, session.sparkContext) if isinstance(value, Path) else None

    packed = io.BytesIO()
    Packer(packed).dump(pipeline)
    return packed.getvalue()


def _send(model: Path, context: Any) -> str:
    """Spark knows a file by its name alone, and never replaces it: so name it by its content."""
    name = f"plainly-{xxhash.xxh3_128_hexdigest(model.read_bytes())}"
    # Executors fetch it later, so the copy lives in a folder that Spark removes when it stops.
    copy = Path(SparkFiles.getRootDirectory(), "plainly", name)
    if not copy.exists():
        copy.parent.mkdir(exist_ok=True)
        shutil.copyfile(model, copy)
        context.addFile(str(copy))
    return name


@lru_cache(maxsize=4)
def _unpack(packed: bytes) -> Pipeline:
    """Cached, because a Python worker outlives its tasks."""

    class Unpacker(pickle.Unpickler):
        def persistent_load(self, name: str) -> Path:
            return Path(SparkFiles.get(name))

    pipeline: Pipeline = Unpacker(io.BytesIO(packed)).load()
    return pipeline
