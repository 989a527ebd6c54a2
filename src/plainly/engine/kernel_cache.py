"""Keeps compiled kernels on disk: a file each, named by everything its code depends on."""

import gc
import os
import pickle
import re
import sys
from collections.abc import Callable
from contextlib import ExitStack, suppress
from functools import cache
from pathlib import Path
from typing import Any

import numba
import platformdirs
import xxhash
from numba.core import serialize
from numba.core.compiler import CompileResult
from numba.core.compiler_lock import global_compiler_lock
from numba.core.registry import cpu_target

_ROOT = Path(__file__).parents[2]
_IMPORT = re.compile(rb"^(?:from (plainly[\w.]*) import (\([^)]*|.*)|import (plainly[\w.]*))", re.M)
_CHECKSUM_BYTES = 16
_OBJECTS_BETWEEN_COLLECTIONS = 200_000


def cache_folder() -> Path:
    return Path(os.environ.get("PLAINLY_CACHE") or platformdirs.user_cache_dir("plainly"))


def cache_file(function: Callable[..., Any]) -> Path:
    return cache_folder() / f"{function.__name__}-{_fingerprint(function)}.kernel"


def load_or_compile(function: Callable[..., Any], compile_now: Callable[[], Any]) -> Any:
    """The compile result of `function`. Only one process at a time compiles it for a folder."""
    path = cache_file(function)
    with global_compiler_lock, ExitStack() as held:
        if compiled := _load(path):
            return compiled
        _announce()
        with suppress(OSError):  # without a writable folder, run without a cache
            from filelock import FileLock  # slow to import, and a warm start never locks

            path.parent.mkdir(parents=True, exist_ok=True)
            held.enter_context(FileLock(path.parent / f"{function.__name__}.lock"))
        if compiled := _load(path):
            return compiled
        # A compilation makes millions of objects, and looking them over took an eighth of it.
        held.callback(gc.set_threshold, *gc.get_threshold())
        gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
        compiled = compile_now()
        with suppress(OSError):
            _store(path, compiled)
        return compiled


def _load(path: Path) -> Any:
    try:
        stored = path.read_bytes()
    except OSError:
        return None
    checksum, payload = stored[:_CHECKSUM_BYTES], stored[_CHECKSUM_BYTES:]
    if xxhash.xxh3_128_digest(payload) != checksum:
        return None
    return CompileResult._rebuild(cpu_target.target_context, *pickle.loads(payload))


def _store(path: Path, compiled: Any) -> None:
    payload = serialize.dumps(compiled._reduce())
    # A reader that meets a half-written file fails the checksum and waits for the lock.
    path.write_bytes(xxhash.xxh3_128_digest(payload) + payload)


@cache
def _announce() -> None:
    if sys.stderr is not None and sys.stderr.isatty():
        print("plainly: compiling for this machine; later runs start at once", file=sys.stderr)


@cache
def source_hashes(file: str) -> list[int]:
    """Of a file and all that it imports: Numba's own cache would miss a change to a callee.

    Call it on import. Files can change under a running process, as in an upgrade, and its old
    code must not be stored under their new hashes.
    """
    sources = {Path(file)}
    unread = list(sources)
    while unread:
        new = _read(unread.pop())[1] - sources
        sources |= new
        unread += new
    return sorted(_read(source)[0] for source in sources)


def _fingerprint(function: Callable[..., Any]) -> str:
    facts = (
        function.__module__,
        function.__qualname__,
        source_hashes(function.__code__.co_filename),
        sys.version,
        numba.__version__,
        bool(numba.config.BOUNDSCHECK),
        cpu_target.target_context.codegen().magic_tuple(),
    )
    return xxhash.xxh3_128_hexdigest(repr(facts).encode())


@cache
def _read(source: Path) -> tuple[int, frozenset[Path]]:
    """A file's hash, and the files of this package that it imports."""
    code = source.read_bytes()
    modules = []
    for package, names, module in _IMPORT.findall(code):
        modules.append(package or module)
        modules += [package + b"." + name for name in re.findall(rb"\w+", names)]
    paths = (_ROOT / f"{module.decode().replace('.', '/')}.py" for module in modules)
    return xxhash.xxh3_64_intdigest(code), frozenset(filter(Path.is_file, paths))
