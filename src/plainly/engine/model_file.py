"""The format of every model: named arrays and JSON facts in an Arrow IPC file.

It holds no pickle, and is checked whole before a kernel sees it. A shipped model is memory-mapped.
Any other is read into memory, since its file may be overwritten while it is in use.
"""

import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any, TypeVar, get_type_hints

import numpy as np
import pyarrow as pa
import xxhash
from numpy.typing import NDArray

from plainly.engine.signatures import conforms, numba_type
from plainly.errors import ModelError

SHIPPED = Path(__file__).parents[1] / "models"

Tables = TypeVar("Tables", bound=tuple[Any, ...])


@dataclass(frozen=True)
class ModelFile:
    path: Path
    version: int
    facts: dict[str, Any]
    arrays: dict[str, NDArray[Any]]

    def tables(self, layout: type[Tables], prefix: str = "") -> Tables:
        """The NamedTuple that was saved, with the type of each array checked."""
        values = []
        for field, annotation in get_type_hints(layout, include_extras=True).items():
            name = prefix + field
            value: Any = self.arrays.get(name)
            if hasattr(annotation, "_fields"):
                value = self.tables(annotation, f"{name}.")
            elif value is not None and value.ndim == 0:
                value = value.item()
            self.require(conforms(value, numba_type(annotation)), f"{name} is missing or mistyped")
            values.append(value)
        return layout(*values)

    def require(self, condition: object, fault: str) -> None:
        """Kernels do not check bounds, so loaders state here what the kernels rely on."""
        if not condition:
            raise ModelError(f"{self.path} is damaged: {fault}")


def save_model(
    path: str | PathLike[str],
    kind: str,
    version: int,
    tables: tuple[Any, ...],
    facts: Mapping[str, Any] | None = None,
    *,
    compressed: bool = False,
) -> None:
    """Write `tables`, a NamedTuple of arrays, numbers and further NamedTuples.

    Compression is for a model that is unpacked into other tables anyway.
    """
    from plainly.whole_file import whole_file  # here, so that no kernel's hash depends on it

    arrays = dict(_flatten(tables))
    layout = {name: [array.dtype.name, array.shape] for name, array in arrays.items()}
    header = json.dumps(
        {"kind": kind, "version": version, "arrays": layout, "facts": facts or {}}, sort_keys=True
    ).encode()
    columns = {
        name: pa.LargeListArray.from_arrays([0, array.size], array.reshape(-1))
        for name, array in arrays.items()
    }
    table = pa.table(columns, metadata={"plainly": header, "checksum": _checksum(header, arrays)})
    options = pa.ipc.IpcWriteOptions(compression=pa.Codec("zstd", 15) if compressed else None)
    with (
        whole_file(Path(path)) as draft,
        pa.ipc.new_file(str(draft), table.schema, options=options) as writer,
    ):
        writer.write_table(table)


def open_model(path: str | PathLike[str], kind: str, version: int) -> ModelFile:
    """Load a model of this `kind`, in format `version` or an earlier one."""
    path = Path(path)
    if not path.is_file():
        raise ModelError(f"no such model file: {path}")
    try:
        header, arrays = _read(path)
    except (pa.ArrowException, OSError, ValueError, LookupError, TypeError) as error:
        raise ModelError(f"{path} is damaged, or is not a plainly model") from error
    if header["kind"] != kind:
        raise ModelError(f"{path} is a {header['kind']} model, but a {kind} model is needed")
    if header["version"] > version:
        raise ModelError(f"{path} was made by a later version of plainly: upgrade to open it")
    return ModelFile(path, header["version"], header["facts"], arrays)


def _read(path: Path) -> tuple[dict[str, Any], dict[str, NDArray[Any]]]:
    with (pa.memory_map if SHIPPED in path.parents else pa.OSFile)(str(path)) as file:
        batch = pa.ipc.open_file(file.read_buffer()).get_batch(0)
    batch.validate(full=True)
    metadata = batch.schema.metadata
    header = json.loads(metadata[b"plainly"])
    arrays = {}
    for name, (dtype, shape) in header["arrays"].items():
        buffer = batch.column(name).buffers()[-1] or b""
        arrays[name] = np.frombuffer(buffer, dtype, int(np.prod(shape))).reshape(shape)
        arrays[name].flags.writeable = False
    if _checksum(metadata[b"plainly"], arrays) != metadata[b"checksum"]:
        raise ValueError("wrong checksum")
    return header, arrays


def _flatten(tables: Any, prefix: str = "") -> Iterator[tuple[str, NDArray[Any]]]:
    for field, value in tables._asdict().items():
        if isinstance(value, tuple):
            yield from _flatten(value, f"{prefix}{field}.")
        else:
            yield prefix + field, np.asarray(value, order="C")


def _checksum(header: bytes, arrays: Mapping[str, NDArray[Any]]) -> bytes:
    digest = xxhash.xxh3_128(header)
    for name in sorted(arrays):
        digest.update(arrays[name].reshape(-1).data)
    return digest.hexdigest().encode()
