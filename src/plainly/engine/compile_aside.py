"""Compiles a large kernel in a second process, while this one compiles those that run first."""

import os
import subprocess
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from importlib import import_module
from typing import Any

from plainly.engine.kernel_cache import cache_file


@contextmanager
def compiling_aside(kernel: Any) -> Iterator[None]:
    """Only ever saves time: whatever the other process leaves undone is compiled here."""
    path = cache_file(kernel.__wrapped__)
    with ExitStack() as started:
        with suppress(OSError):
            path.parent.mkdir(parents=True, exist_ok=True)
            if not path.exists() and os.access(path.parent, os.W_OK):
                command = [sys.executable, "-P", "-m", __name__, kernel.__module__, kernel.__name__]
                silent = subprocess.DEVNULL
                child = subprocess.Popen(command, stdin=silent, stdout=silent, stderr=silent)
                started.callback(child.wait)
                started.callback(child.kill)
        yield


if __name__ == "__main__":
    getattr(import_module(sys.argv[1]), sys.argv[2]).compile()
