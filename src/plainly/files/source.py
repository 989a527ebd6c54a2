"""The bytes of one input: a file or folder, which can be read again, or a pipe, which cannot."""

import lzma
import os
import shutil
import sys
import tempfile
import zlib
from bisect import bisect_right
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from io import BufferedReader
from pathlib import Path

from plainly.errors import InputError
from plainly.files.compression import compression_of, through


class ByteSource:
    """`path` is None for standard input."""

    def __init__(self, path: Path | None, name: str | None = None) -> None:
        if path and not path.exists():
            raise InputError(f"no such file: {path}")
        if path is None and sys.stdin is None:
            raise InputError("standard input is closed")
        self.path = path
        self.name = name or str(path or "standard input")
        self.status = os.stat(path or sys.stdin.fileno())
        #: The files of a Parquet folder.
        self.parts = _parquet_parts(path) if path and path.is_dir() else []
        self.size = sum(part.stat().st_size for part in self.parts) or self.status.st_size
        self.compression = None if self.parts else compression_of(path)
        self._parts_read = 0
        self._file = path if path and path.is_file() else None
        self._open: BufferedReader | None = None

    @property
    def is_pipe(self) -> bool:
        return self._file is None and not self.parts

    def share_read(self) -> float:
        """How far the file is read, from 0 to 1."""
        if self.parts:
            return self._parts_read / len(self.parts)
        if self._open is None or self.is_pipe:
            return 1.0
        return self._open.tell() / max(os.fstat(self._open.fileno()).st_size, 1)

    @contextmanager
    def open(self, part: Path | None = None) -> Iterator[BufferedReader]:
        """The bytes from the start, decompressed."""
        with ExitStack() as opened:
            self._parts_read = bisect_right(self.parts, part) if part else 0
            target = part or self._file or self.path or sys.stdin.fileno()
            stream = opened.enter_context(open(target, "rb", closefd=not isinstance(target, int)))
            self._open = stream
            if self.compression:
                stream = opened.enter_context(through(self.compression, stream))
            try:
                yield stream
            except (EOFError, zlib.error, lzma.LZMAError, OSError) as error:
                if not self.compression or getattr(error, "errno", None):
                    raise
                raise InputError(f"{self.name} cannot be decompressed: {error}") from error
            finally:
                self._open = None

    @contextmanager
    def as_plain_file(self) -> Iterator[None]:
        """Stand on a decompressed copy, for readers that go back in what they read."""
        with tempfile.TemporaryDirectory(prefix="plainly-") as folder:
            copy = Path(folder, "input")
            with self.open() as stream, copy.open("wb") as out:
                shutil.copyfileobj(stream, out)
            self._file, self.compression = copy, None
            yield


def _parquet_parts(folder: Path) -> list[Path]:
    """As Spark and Arrow do, pass over names that start with a dot or an underscore."""
    if any((folder / log).exists() for log in ("_delta_log", ".hoodie")):
        raise InputError(
            f"{folder} also holds deleted rows, by its log; export it as plain Parquet"
        )
    parts = sorted(
        file
        for file in folder.rglob("*")
        if file.is_file() and not any(map(_is_hidden, file.relative_to(folder).parts))
    )
    if not parts or not all(map(_is_parquet, parts)):
        raise InputError(
            f"{folder} is a folder, and not one of Parquet files only; "
            f"name the files in it, as in {folder / '*.csv'}"
        )
    return parts


def _is_hidden(name: str) -> bool:
    return name.startswith((".", "_")) and "=" not in name


def _is_parquet(file: Path) -> bool:
    with file.open("rb") as stream:
        return stream.read(4) == b"PAR1"
