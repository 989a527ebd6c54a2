"""Spreads the chunks of a batch over threads."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from plainly.errors import InputError

Item = TypeVar("Item")
Result = TypeVar("Result")


def thread_count(threads: int | None = None) -> int:
    """`threads`, else PLAINLY_THREADS, else the cores that this process may use."""
    asked = str(threads) if threads is not None else os.environ.get("PLAINLY_THREADS", "").strip()
    if not asked:
        affinity = getattr(os, "sched_getaffinity", None)
        return len(affinity(0)) if affinity else os.cpu_count() or 1
    if not asked.isdecimal() or int(asked) < 1:
        name = "PLAINLY_THREADS" if threads is None else "threads"
        raise InputError(f"{name} must be a whole number of 1 or more, not {asked!r}")
    return int(asked)


def map_in_threads(
    work: Callable[[Item], Result], items: Sequence[Item], threads: int | None = None
) -> list[Result]:
    """`work` of each item, in order."""
    workers = min(thread_count(threads), len(items))
    if workers <= 1:
        return [work(item) for item in items]
    # A pool per call: one that outlived the call would be dead in a forked child.
    with ThreadPoolExecutor(workers, "plainly") as pool:
        return list(pool.map(work, items))
