"""The scratch space of one thread, kept between calls, and the lexeme store that it works with."""

from collections.abc import Callable, Hashable
from typing import Any, TypeVar

from plainly.engine.lexemes import LexemeStore, shared_store

#: Work is cut into chunks of about this size. A large batch gets larger ones, up to the second:
#: each model then runs longer at a time, and finds more of its tables in the CPU's cache.
CHUNK_BYTES, LARGE_CHUNK_BYTES = 1 << 17, 1 << 19
_USUAL_ROOM = LARGE_CHUNK_BYTES + CHUNK_BYTES

Scratch = TypeVar("Scratch")


class Workspace:
    """No two threads use one at the same time."""

    def __init__(self, lexemes: LexemeStore | None = None) -> None:
        self.room, self.is_enlarged = _USUAL_ROOM, False
        self.lexemes = lexemes or LexemeStore()
        self._buffers: dict[Hashable, Any] = {}

    def make_room(self, size: int) -> None:
        """Let buffers take a chunk whose texts' bytes and number add up to `size`."""
        if size > self.room:
            self.room, self.is_enlarged = size, True
            self._buffers.clear()

    def free_buffers(self) -> None:
        self._buffers = {}

    def buffers(self, make: Callable[[int], Scratch]) -> Scratch:
        """Scratch space for a chunk, made once by `make(room)`."""
        try:
            return self._buffers[make]  # type: ignore[no-any-return]
        except KeyError:
            made = self._buffers[make] = make(self.room)
            return made

    def __enter__(self) -> "Workspace":
        return self

    def __exit__(self, error: object, *_: object) -> None:
        del self.lexemes
        # One that grew for a huge text is dropped, so that its memory is given back.
        if error is None and not self.is_enlarged:
            _idle.append(self)


_idle: list[Workspace] = []


def borrow_workspace(lexemes: LexemeStore | None = None) -> Workspace:
    """A workspace for a `with` block. Nothing in it may be used after the block."""
    lexemes = lexemes or shared_store()
    try:
        workspace = _idle.pop()
    except IndexError:
        return Workspace(lexemes)
    workspace.lexemes = lexemes
    return workspace
