"""The memory that one thread works in, kept between calls so that words are worked out once.

No two threads share a workspace, so kernels need no locks. What is kept about a word depends
on that word alone; forgetting it changes speed and never a result.
"""

import os
from collections.abc import Callable, Hashable
from typing import Any, TypeVar

from plainly.engine.word_table import WordTable, empty_table

#: Batches are cut into pieces of about this size, which keeps a piece's arrays in the CPU's cache.
CHUNK_BYTES = 1 << 17
#: When the word table holds this many words, it starts afresh.
TABLE_WORDS = 1 << 18
_BYTES_PER_WORD = 16
_USUAL_ROOM = 2 * CHUNK_BYTES

Kept = TypeVar("Kept")


class Workspace:
    def __init__(self) -> None:
        self.room = _USUAL_ROOM
        self._buffers: dict[Hashable, Any] = {}
        self._start_table(TABLE_WORDS)

    def make_room(self, size: int) -> None:
        """Let buffers take a piece whose texts' bytes and number add up to `size`."""
        if size > self.room:
            self.room = size
            self._buffers.clear()

    def buffers(self, make: Callable[[int], Kept]) -> Kept:
        """Scratch space for a piece, made once by `make(room)`."""
        try:
            return self._buffers[make]  # type: ignore[no-any-return]
        except KeyError:
            made = self._buffers[make] = make(self.room)
            return made

    def notes(self, owner: Hashable, make: Callable[[int], Kept]) -> Kept:
        """What `owner` keeps per word id, made by `make(capacity)` for each new table."""
        try:
            return self._notes[owner]  # type: ignore[no-any-return]
        except KeyError:
            made = self._notes[owner] = make(self.capacity)
            return made

    def renew_table(self, *, larger: bool) -> None:
        """Forget every word; `larger` is for a piece that overflows even an empty table."""
        self._start_table(self.capacity * 4 if larger else self.capacity)

    def _start_table(self, capacity: int) -> None:
        self.capacity = capacity
        # A random seed keeps anyone from writing texts whose words all collide.
        seed = int.from_bytes(os.urandom(7))
        self.table: WordTable = empty_table(capacity, capacity * _BYTES_PER_WORD, seed)
        self._notes: dict[Hashable, Any] = {}

    def __enter__(self) -> "Workspace":
        return self

    def __exit__(self, error: object, *_: object) -> None:
        # One that grew for a huge text is dropped, so that its memory is given back.
        if error is None and self.room == _USUAL_ROOM and self.capacity == TABLE_WORDS:
            _idle.append(self)


_idle: list[Workspace] = []


def borrow_workspace() -> Workspace:
    """A workspace for a `with` block. Nothing in it may be used after the block."""
    try:
        return _idle.pop()
    except IndexError:
        return Workspace()


def forget_words() -> None:
    """Free the idle workspaces, so that the next call meets every word as new."""
    _idle.clear()
