"""Keeps compiled kernels on disk: a file each, named by everything its code depends on."""

import gc
import logging
import os
import pickle
import re
import stat
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, suppress
from functools import cache
from pathlib import Path
from typing import Any

import numba
import platformdirs
import xxhash
from llvmlite.binding import parse_assembly
from numba.core import serialize
from numba.core.codegen import get_host_cpu_features
from numba.core.compiler import CompileResult
from numba.core.compiler_lock import global_compiler_lock
from numba.core.registry import cpu_target

from plainly.forking import hold_across_fork

_ROOT = Path(__file__).parents[2]
_IMPORT = re.compile(rb"^(?:from (plainly[\w.]*) import (\([^)]*|.*)|import (plainly[\w.]*))", re.M)
_CHECKSUM_BYTES = 16
_OBJECTS_BETWEEN_COLLECTIONS = 200_000
#: The feature levels of the x86-64 psABI, best first, and what a CPU needs for each.
_X86_LEVELS = {
    "x86-64-v3": "avx avx2 bmi bmi2 f16c fma lzcnt movbe xsave",
    "x86-64-v2": "cx16 popcnt sahf sse3 sse4.1 sse4.2 ssse3",
}

#: The entry points that this process has loaded or compiled.
used: list[Callable[..., Any]] = []

hold_across_fork(global_compiler_lock._lock)


def cache_folder() -> Path:
    own = Path(platformdirs.user_cache_dir("plainly"))
    asked = Path(os.environ.get("PLAINLY_CACHE") or own)
    if is_open_to_all(asked):
        _warn_of(asked)
        return own
    return asked


def cache_file(function: Callable[..., Any], cpu: str | None = None) -> Path:
    """The file of the code for this machine, or for one of `portable_cpus`."""
    return cache_folder() / f"{function.__name__}-{_fingerprint(function, cpu)}.kernel"


def usable_files(function: Callable[..., Any]) -> Iterator[Path]:
    """Where code that runs on this machine may be, the fastest first."""
    asked = numba.config.CPU_NAME  # a process that compiles for one level wants just that one
    others = () if asked in portable_cpus() else portable_cpus()
    return (cache_file(function, cpu) for cpu in (None, *others))


@cache
def portable_cpus() -> tuple[str, ...]:
    """LLVM's names for the common feature levels that this machine has, best first."""
    features = get_host_cpu_features().split(",")
    levels = [
        level
        for level, needs in _X86_LEVELS.items()
        if all(f"+{feature}" in features for feature in needs.split())
    ]
    return (*levels, "generic")


def load_or_compile(function: Callable[..., Any], compile_now: Callable[[], Any]) -> Any:
    """The compile result of `function`. Only one process at a time compiles it for a folder."""
    with global_compiler_lock, ExitStack() as held:
        # Kernels use machine operations, so they cannot run as Python under NUMBA_DISABLE_JIT.
        held.callback(setattr, numba.config, "DISABLE_JIT", numba.config.DISABLE_JIT)
        numba.config.DISABLE_JIT = False
        used.append(function)
        if compiled := next(filter(None, map(_load, usable_files(function))), None):
            return compiled
        path = cache_file(function)
        _announce()
        with suppress(OSError):  # without a writable folder, run without a cache
            path.parent.mkdir(0o755, parents=True, exist_ok=True)
            # Windows has no such lock: there two processes may compile the same kernel.
            if hasattr(os, "lockf") and not is_open_to_all(path.parent):
                lock = held.enter_context(path.with_suffix(".lock").open("ab"))
                os.lockf(lock.fileno(), os.F_LOCK, 0)
        if compiled := _load(path):
            return compiled
        # A compilation makes millions of objects, and looking them over took an eighth of it.
        held.callback(gc.set_threshold, *gc.get_threshold())
        gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
        compiled = compile_now()
        with suppress(OSError):
            _store(path, compiled)
        return compiled


def is_open_to_all(folder: Path) -> bool:
    try:
        return os.name == "posix" and bool(folder.stat().st_mode & stat.S_IWOTH)
    except OSError:
        return False


def _is_trusted(file: os.stat_result) -> bool:
    """Loading runs a file's code: only this user, root or the installer may have written it."""
    if os.name != "posix":
        return True
    others = stat.S_IWOTH | (stat.S_IWGRP if file.st_gid else 0)
    owners = (os.geteuid(), 0, os.stat(__file__).st_uid)
    return file.st_uid in owners and not file.st_mode & others


def _load(path: Path) -> Any:
    try:
        with path.open("rb") as file:
            if is_open_to_all(path.parent) or not _is_trusted(os.fstat(file.fileno())):
                return None
            stored = file.read()
    except OSError:
        return None
    checksum, payload = stored[:_CHECKSUM_BYTES], stored[_CHECKSUM_BYTES:]
    if _checksum(path, payload) != checksum:
        return None
    return CompileResult._rebuild(cpu_target.target_context, *pickle.loads(payload))


def _store(path: Path, compiled: Any) -> None:
    if is_open_to_all(path.parent):
        return
    payload = serialize.dumps(_needed_to_run(compiled))
    path.unlink(missing_ok=True)
    path.touch(0o644, exist_ok=False)
    # A reader that meets a half-written file fails the checksum and waits for the lock.
    path.write_bytes(_checksum(path, payload) + payload)


def _needed_to_run(compiled: Any) -> tuple[Any, ...]:
    """Numba's record without what only a calling kernel would use, which is slow to load.

    That is the LLVM bitcode, of which the entry point's name stays, and the parts' environments.
    """
    (name, kind, (code, _)), *description, _annotated, hooks, _environments = compiled._reduce()
    entry_point = compiled.fndesc.llvm_cpython_wrapper_name
    bitcode = parse_assembly(f'define void @"{entry_point}"() {{ ret void }}').as_bitcode()
    return (name, kind, (code, bitcode)), *description, "", hooks, ()


def _checksum(path: Path, payload: bytes) -> bytes:
    return xxhash.xxh3_128_digest(payload, seed=xxhash.xxh3_64_intdigest(path.name.encode()))


@cache
def _warn_of(folder: Path) -> None:
    logging.getLogger("plainly").warning(
        "compiled code in %s is not used, since anyone can write there: run chmod o-w on it", folder
    )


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
    sources = {file}
    unread = list(sources)
    while unread:
        new = _read(unread.pop())[1] - sources
        sources |= new
        unread += new
    return sorted(_read(source)[0] for source in sources)


def _fingerprint(function: Callable[..., Any], cpu: str | None) -> str:
    triple, *this_cpu = cpu_target.target_context.codegen().magic_tuple()
    facts = (
        function.__module__,
        function.__qualname__,
        source_hashes(function.__code__.co_filename),
        sys.version,
        numba.__version__,
        bool(numba.config.BOUNDSCHECK),
        triple,
        [cpu, ""] if cpu else this_cpu,
    )
    return xxhash.xxh3_128_hexdigest(repr(facts).encode())


@cache
def _read(source: str) -> tuple[int, frozenset[str]]:
    """A file's hash, and the files of this package that it imports."""
    code = Path(source).read_bytes()
    modules = []
    for package, names, module in _IMPORT.findall(code):
        modules.append(package or module)
        modules += [package + b"." + name for name in re.findall(rb"\w+", names)]
    return xxhash.xxh3_64_intdigest(code), frozenset(filter(None, map(_file_of, modules)))


@cache
def _file_of(module: bytes) -> str | None:
    path = f"{_ROOT}/{module.decode().replace('.', '/')}.py"
    return path if os.path.isfile(path) else None
