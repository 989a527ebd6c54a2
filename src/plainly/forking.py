"""Makes `fork` safe while another thread is in its first call.

A child has only the thread that forked, so a lock that another thread held is never released.
A fork therefore waits until no other thread compiles, loads or imports for plainly.
"""

# Fork hooks run in the reverse order of their imports. These two take locks that the awaited thread
# may need, so they must run after ours.
import concurrent.futures.thread  # noqa: F401
import logging  # noqa: F401

# isort: split
import _imp
import os
import sys
import time
from _thread import RLock, get_ident
from functools import cached_property
from types import FrameType
from typing import Any

_POLL_SECONDS = 0.005
#: Longer than any compilation. By then the other thread is waiting for this one.
_PATIENCE_SECONDS = 300
_locks: list[Any] = []
_held: list[Any] = []


def hold_across_fork(lock: Any) -> None:
    """Have every fork wait until `lock`, which lives as long as the process, is free."""
    _locks.append(lock)


def _before_fork() -> None:
    deadline = time.monotonic() + _PATIENCE_SECONDS
    while True:  # all locks or none, so that their order cannot matter
        _imp.acquire_lock()  # no import starts without it
        _held[:] = [lock for lock in _locks if lock.acquire(blocking=False)]
        others = (frame for thread, frame in sys._current_frames().items() if thread != get_ident())
        is_quiet = len(_held) == len(_locks) and not any(map(_imports_for_plainly, others))
        if is_quiet or time.monotonic() > deadline:
            return
        _release()
        time.sleep(_POLL_SECONDS)


def _imports_for_plainly(frame: FrameType | None) -> bool:
    importing = False
    while frame:  # from the innermost call outwards
        module = str(frame.f_globals.get("__name__"))
        importing |= frame.f_code.co_name == "<module>" or "importlib._bootstrap" in module
        if importing and module.partition(".")[0] == "plainly":
            return True
        frame = frame.f_back
    return False


def _release() -> None:
    while _held:
        _held.pop().release()
    _imp.release_lock()


def _in_child() -> None:
    _release()
    if sys.version_info < (3, 12):  # until then, a cached property holds a lock while it computes
        modules = [m for name, m in sys.modules.items() if name.startswith("plainly.")]
        classes = {c for module in modules for c in vars(module).values() if isinstance(c, type)}
        for member in (member for owner in classes for member in vars(owner).values()):
            if isinstance(member, cached_property):
                vars(member)["lock"] = RLock()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(before=_before_fork, after_in_parent=_release, after_in_child=_in_child)
