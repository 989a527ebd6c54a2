"""Compressed files, known by their endings."""

import bz2
import gzip
import lzma
from pathlib import Path
from typing import Any, BinaryIO

_ENDINGS = (".gz", ".xz", ".bz2", ".zst")


def compression_of(path: Path | None) -> str | None:
    ending = path.suffix.lower() if path else None
    return ending if ending in _ENDINGS else None


def through(compression: str, stream: BinaryIO, *, writing: bool = False) -> Any:
    """`stream` as plain bytes. The default levels would make compressing the slowest step."""
    mode = "wb" if writing else "rb"
    if compression == ".gz":
        return gzip.open(stream, mode, compresslevel=3)
    if compression == ".xz":
        return lzma.open(stream, mode, preset=1 if writing else None)
    if compression == ".bz2":
        return bz2.open(stream, mode)
    import pyarrow as pa

    return (pa.CompressedOutputStream if writing else pa.CompressedInputStream)(stream, "zstd")
