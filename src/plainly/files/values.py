"""Columns in the forms that writers need: as text, as JSON and as Arrow arrays.

A column is an Arrow array, or a list where cells differ in type, as in JSON and spreadsheets.
"""

import base64
import datetime
import json
import re
from collections.abc import Iterable
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

Column = Any

_SURROGATE = re.compile("[\ud800-\udfff]")
_NOT_ARROW = (pa.ArrowException, OverflowError, UnicodeEncodeError)
_ESCAPES = {chr(code): json.dumps(chr(code))[1:-1] for code in range(0x20)}


def as_list(column: Column) -> list[Any]:
    return column if isinstance(column, list) else list(column.to_pylist())


def as_text(column: Column) -> Any:
    """A `string` array without nulls: nested values as JSON, missing ones empty."""
    cells = as_arrow(column, pa.string()).fill_null("")
    return cells.combine_chunks() if isinstance(cells, pa.ChunkedArray) else cells


def as_arrow(column: Column, kind: Any) -> Any:
    """Any column can become `string`; other types must fit its values."""
    if isinstance(column, list):
        return pa.array(list(map(text_of, column)) if kind == pa.string() else column, kind)
    column = _plain(column) if column.type != kind else column
    if kind != pa.string():
        return column.cast(kind)
    if pa.types.is_nested(column.type):
        return pc.if_else(column.is_valid(), as_json(column), None)
    if _is_bytes(column.type):
        return as_arrow(column.to_pylist(), kind)
    if pa.types.is_duration(column.type):  # Arrow would write the count without its unit
        return joined(column.cast(kind), f" {column.type.unit}")
    return column.cast(kind)


def text_of(value: Any) -> str | None:
    """A value as a cell of text. Half a surrogate pair, which JSON allows, becomes U+FFFD."""
    if value is None:
        return None
    if isinstance(value, list | dict | int | float):
        value = _json_of(value)
    elif not isinstance(value, str):
        value = _spell(value)
    return value if value.isascii() else _SURROGATE.sub("\N{REPLACEMENT CHARACTER}", value)


def as_json(column: Column) -> Any:
    """A `string` array of each value as JSON."""
    if isinstance(column, list):
        return pa.array(list(map(_json_of, column)), pa.string())
    column = _plain(column)
    kind = column.type
    if pa.types.is_struct(kind):
        written = json_objects([field.name for field in kind], column.flatten())
    elif pa.types.is_nested(kind):
        written = joined("[", pc.binary_join(_json_items(column), ", "), "]")
    elif pa.types.is_floating(kind):
        # JSON has no NaN, and a whole number must not come back as an integer.
        finite = pc.if_else(pc.is_finite(column), column, None).cast(pa.string())
        written = pc.if_else(pc.match_substring_regex(finite, "[.e]"), finite, joined(finite, ".0"))
    elif pa.types.is_integer(kind) or pa.types.is_decimal(kind) or pa.types.is_boolean(kind):
        written = column.cast(pa.string())
    else:
        written = _json_strings(as_text(column))
    if column.null_count:
        written = pc.if_else(column.is_valid(), written, None)
    return written.fill_null("null")


def json_objects(names: Iterable[str], columns: Iterable[Column]) -> Any:
    """An object for each row."""
    parts: list[Any] = []
    for name, column in zip(names, columns, strict=True):
        parts += [f"{', ' if parts else '{'}{_json_of(name)}: ", as_json(column)]
    return joined(*parts, "}")


def joined(*parts: Any) -> Any:
    """Arrays and constants, joined row by row."""
    return pc.binary_join_element_wise(*parts, "")


def bytes_of(strings: Any) -> Any:
    """The bytes of a `string` array, end to end."""
    _, offsets, data = strings.buffers()
    if len(strings) == 0 or data is None:
        return b""
    bounds = memoryview(offsets)[: 4 * (strings.offset + len(strings) + 1)].cast("B").cast("i")
    return memoryview(data)[bounds[strings.offset] : bounds[-1]]


def holds_any(strings: Any, characters: Iterable[str]) -> list[str]:
    """Those of these ASCII characters that occur anywhere in the array."""
    data = bytes(bytes_of(strings))
    return [character for character in characters if character.encode() in data]


def type_of(values: list[Any]) -> Any:
    """The Arrow type that holds all of `values` unchanged, else `string`."""
    classes = set(map(type, values)) - {type(None)}
    if len(classes) > 1 and classes != {int, float}:
        return pa.string()
    try:
        kind = pa.array(values).type
    except _NOT_ARROW:
        return pa.string()
    return pa.string() if "struct<>" in str(kind) else kind  # Parquet has no empty objects


def common_type(kinds: Iterable[Any]) -> Any:
    """The type that columns of all these types fit, else `string`."""
    try:
        schemas = [pa.schema([("", kind)]) for kind in kinds]
        return pa.unify_schemas(schemas, promote_options="permissive").field(0).type
    except pa.ArrowException:
        return pa.string()


def _plain(column: Any) -> Any:
    """One array, neither chunked nor encoded."""
    if isinstance(column, pa.ChunkedArray):
        column = column.combine_chunks()
    if isinstance(column, pa.ExtensionArray):
        column = column.storage
    return column.dictionary_decode() if pa.types.is_dictionary(column.type) else column


def _is_bytes(kind: Any) -> bool:
    binaries = (pa.binary(), pa.large_binary(), pa.binary_view())
    return kind in binaries or pa.types.is_fixed_size_binary(kind)


def _json_items(lists: Any) -> Any:
    if pa.types.is_map(lists.type):
        lists = lists.cast(pa.list_(pa.struct([lists.type.key_field, lists.type.item_field])))
    sizes = pc.list_value_length(lists).fill_null(0).cast(pa.int32())
    offsets = pa.concat_arrays([pa.array([0], pa.int32()), pc.cumulative_sum(sizes)])
    return pa.ListArray.from_arrays(offsets, as_json(lists.flatten()))


def _json_strings(strings: Any) -> Any:
    escapes = {"\\": "\\\\", '"': '\\"'} | _ESCAPES
    for character in holds_any(strings, escapes):
        strings = pc.replace_substring(strings, character, escapes[character])
    return joined('"', strings, '"')


def _spell(value: Any) -> str:
    if isinstance(value, bytes):
        return base64.b64encode(value).decode()
    if isinstance(value, datetime.datetime) and value.time() == datetime.time():
        return str(value if value.tzinfo else value.date())  # a spreadsheet's day is a midnight
    return str(value)


_encode = json.JSONEncoder(ensure_ascii=False, default=_spell).encode


def _json_of(value: Any) -> str:
    written = _encode(value)
    if written.isascii():
        return written
    return _SURROGATE.sub(lambda half: f"\\u{ord(half[0]):04x}", written)
