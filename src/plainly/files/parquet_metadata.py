"""The key-value metadata of a Parquet output, from that of its inputs."""

import json
from collections.abc import Collection, Sequence
from contextlib import suppress
from typing import Any

import pyarrow as pa

#: Spark and Avro would trust these lists of columns, and so miss the added ones.
_STALE = (b"org.apache.spark.sql.parquet.row.metadata", b"parquet.avro.schema", b"avro.schema")


def merged_metadata(
    schema: Any, inputs: Sequence[Any | None], added: Collection[str]
) -> dict[bytes, bytes]:
    """`inputs` has the schema of each input, or None if it is not Parquet."""
    first, *others = (getattr(it, "metadata", None) or {} for it in inputs)
    agreed = {
        key: value
        for key, value in first.items()
        if key not in (*_STALE, b"pandas") and all(it.get(key, value) == value for it in others)
    }
    pandas = _for_pandas(schema, inputs, added)
    return agreed | {b"pandas": json.dumps(pandas).encode()} if pandas["columns"] else agreed


def _for_pandas(schema: Any, inputs: Sequence[Any | None], added: Collection[str]) -> Any:
    """Without its record of the dtypes, pandas reads integers with a null as rounded floats."""
    records = list(map(_pandas_record, inputs))
    columns = []
    for field in schema:
        if field.name in added:
            continue
        same = [it is not None and _type_in(it, field.name) == field.type for it in inputs]
        entries = [
            entry
            for record, fits in zip(records, same, strict=True)
            for entry in record.get("columns", ())
            if fits and entry.get("field_name", entry["name"]) == field.name
        ]
        dtypes = {entry["numpy_type"] for entry in entries}
        varies = not all(same) or len(dtypes) > 1 or 0 < len(entries) < len(inputs)
        if pa.types.is_integer(field.type) and varies:
            masked = str(field.type).title().replace("Ui", "UI")
            names = {"name": field.name, "field_name": field.name, "metadata": None}
            columns.append(names | {"pandas_type": str(field.type), "numpy_type": masked})
        else:
            columns += entries[:1]
    described = {entry.get("field_name", entry["name"]) for entry in columns}
    index = [
        level
        for level in records[0].get("index_columns", ())
        if all(level in record.get("index_columns", ()) for record in records)
        and (level in described if isinstance(level, str) else len(records) == 1)
    ]
    return {"column_indexes": []} | records[0] | {"columns": columns, "index_columns": index}


def _type_in(schema: Any, name: str) -> Any:
    return schema.types[schema.names.index(name)] if name in schema.names else None


def _pandas_record(schema: Any | None) -> dict[str, Any]:
    with suppress(ValueError):
        return getattr(schema, "pandas_metadata", None) or {}
    return {}
