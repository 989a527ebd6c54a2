"""The bytes of one input: a file, which can be read again, or a pipe, which cannot."""

import lzma
import os
import shutil
import sys
import tempfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from importlib import import_module
from io import BufferedReader
from pathlib import Path

from plainly.errors import InputError
from plainly.files.formats import compression_of


class Source:
    """`path` is None for standard input."""

    def __init__(self, path: Path | None, name: str | None = None) -> None:
        if path and not path.exists():
            raise InputError(f"no such file: {path}")
        if path and path.is_dir():
            raise InputError(f"{path} is a folder; name the files in it, as in {path / '*.csv'}")
        if path is None and sys.stdin is None:
            raise InputError("standard input is closed")
        self.path = path
        self.name = name or str(path or "standard input")
        self.status = os.stat(path or sys.stdin.fileno())
        self.compression = compression_of(path)
        self._file = path if path and path.is_file() else None
        self._open: BufferedReader | None = None

    @property
    def is_pipe(self) -> bool:
        return self._file is None

    def share_read(self) -> float:
        """How far the file is read, from 0 to 1."""
        if self._open is None or self.is_pipe:
            return 1.0
        return self._open.tell() / max(os.fstat(self._open.fileno()).st_size, 1)

    @contextmanager
    def open(self) -> Iterator[BufferedReader]:
        """The bytes from the start, decompressed."""
        with ExitStack() as opened:
            target = self._file or self.path or sys.stdin.fileno()
            stream = opened.enter_context(open(target, "rb", closefd=not isinstance(target, int)))
            self._open = stream
            if self.compression:
                stream = opened.enter_context(import_module(self.compression).open(stream))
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
