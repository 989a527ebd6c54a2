"""Compiles kernels in other processes: large ones beside the rest, or all for other machines."""

import os
import subprocess
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from importlib import import_module
from pathlib import Path
from typing import Any

from plainly.engine import kernel_cache
from plainly.engine.threads import thread_count
from plainly.errors import PlainlyError

#: Each takes some 500 MB.
_MOST_PROCESSES = 4


@contextmanager
def compiling_aside(*kernels: Any) -> Iterator[None]:
    """Only ever saves time: whatever the other process leaves undone is compiled here."""
    functions = [kernel.__wrapped__ for kernel in kernels]
    missing = [it for it in functions if not any(map(Path.exists, kernel_cache.usable_files(it)))]
    with ExitStack() as started:
        if missing and _can_store():
            _start(missing, started)
        yield


def compile_for_other_machines() -> None:
    """Store the kernels that this process has used once more, for a common feature level."""
    cpu = kernel_cache.portable_cpus()[0]
    ours = [
        function for function in kernel_cache.used if function.__module__.startswith("plainly.")
    ]
    missing = [function for function in ours if not kernel_cache.cache_file(function, cpu).exists()]
    if not missing or not _can_store():
        return
    count = min(thread_count(), _MOST_PROCESSES, len(missing))
    with ExitStack() as started:
        children = [
            _start(missing[first::count], started, NUMBA_CPU_NAME=cpu, NUMBA_CPU_FEATURES="")
            for first in range(count)
        ]
        if any(child is None or child.wait() for child in children):
            raise PlainlyError("could not compile for other machines; this one is served")


def _can_store() -> bool:
    folder = kernel_cache.cache_folder()
    try:
        folder.mkdir(0o755, parents=True, exist_ok=True)
    except OSError:
        return False
    return os.access(folder, os.W_OK) and not kernel_cache.is_open_to_all(folder)


def _start(
    functions: Sequence[Callable[..., Any]], started: ExitStack, **environment: str
) -> subprocess.Popen[bytes] | None:
    names = [f"{function.__module__}:{function.__name__}" for function in functions]
    silent = subprocess.DEVNULL
    try:
        child = subprocess.Popen(
            [sys.executable, "-P", "-m", __name__, *names],
            env={**os.environ, **environment},
            stdin=silent,
            stdout=silent,
            stderr=silent,
        )
    except OSError:
        return None
    started.callback(child.wait)
    started.callback(child.kill)
    return child


if __name__ == "__main__":
    for module, name in (argument.split(":") for argument in sys.argv[1:]):
        getattr(import_module(module), name).compile()
