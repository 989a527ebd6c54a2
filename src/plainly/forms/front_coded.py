"""Searches one of simplemma's dictionaries as it is stored.

Its own reader makes a Python dict, which takes seconds and 100 MB for each language that a corpus
so much as touches. A record is: how many bytes of the last key stay; the rest of the key; how many
bytes to trim off the key; and what to add to that to get the value.
"""

import lzma
import threading
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import numpy as np

from plainly.engine.arrays import I32, U8
from plainly.engine.kernel import brief_kernel, inline_kernel, kernel
from plainly.engine.unicode import copy_bytes
from plainly.errors import ModelError

_MAGIC = b"SMFC1"
_SAME_VALUE, _WHOLE_VALUE = 254, 255  # in place of a trim
#: Every so many records one is rewritten to stand alone, so that a search can start there.
_BLOCK = 16
#: A record's key and value, and the key that is sought, each have this room in one buffer.
_ROOM = 1024
_KEY, _VALUE, _SOUGHT = 0, _ROOM, 2 * _ROOM
_ABSENT = _BROKEN = -1


class _Buffer(threading.local):
    def __init__(self) -> None:
        self.bytes = bytearray(3 * _ROOM)
        self.array = np.frombuffer(self.bytes, np.uint8)


_buffer = _Buffer()


class FrontCoded(Mapping[str, str]):
    def __init__(self, path: Path) -> None:
        stream = np.frombuffer(lzma.decompress(path.read_bytes()) + bytes(16), np.uint8)
        self._count, at = _number(stream, len(_MAGIC) + 1)
        self._step = -1 if stream[len(_MAGIC)] & 1 else 1  # some are stored backwards
        self._blocks = np.empty(-(-min(self._count, len(stream)) // _BLOCK) + 1, np.int32)
        records = np.empty(4 * len(stream) + 4 * _ROOM, np.uint8)
        size = _in_blocks(stream, at, self._count, _buffer.array, records, self._blocks)
        if size == _BROKEN or stream[: len(_MAGIC)].tobytes() != _MAGIC:
            raise ModelError(f"{path} is damaged, or is from a simplemma that plainly cannot read")
        self._records = records[:size].copy()

    def get(self, key: str, default: Any = None) -> Any:
        sought, buffer = key.encode("utf-8", "surrogatepass")[:: self._step], _buffer.bytes
        if len(sought) > _ROOM:
            return default
        buffer[_SOUGHT : _SOUGHT + len(sought)] = sought
        size = _find(self._records, self._blocks, _buffer.array, len(sought))
        return default if size == _ABSENT else self._text(buffer, _VALUE, size)

    def __getitem__(self, key: str) -> str:
        if (value := self.get(key)) is None:
            raise KeyError(key)
        return str(value)

    def __contains__(self, key: Any) -> bool:
        return self.get(key) is not None

    def __iter__(self) -> Iterator[str]:
        own, at, value = _Buffer(), 0, 0
        for _ in range(self._count):
            at, key, value = _next_record(self._records, at, value, own.array)
            yield self._text(own.bytes, _KEY, key)

    def __len__(self) -> int:
        return int(self._count)

    def _text(self, buffer: bytearray, start: int, size: int) -> str:
        return buffer[start : start + size][:: self._step].decode()


@inline_kernel
def _number(data: U8, at: int) -> tuple[int, int]:
    """A number of seven bits a byte, and where it ends."""
    number = shift = 0
    while data[at] >= 0x80 and shift < 28:
        number, shift, at = number | (data[at] & 0x7F) << shift, shift + 7, at + 1
    return number | (data[at] + 0) << shift, at + 1


@inline_kernel
def _append(data: U8, at: int, buffer: U8, start: int, kept: int) -> tuple[int, int]:
    """Read counted bytes in after those kept at `start`. Return their end, and the new size."""
    size, at = _number(data, at)
    if kept < 0 or kept + size > _ROOM or at + size > len(data):
        return _BROKEN, 0
    return at + size, copy_bytes(data, at, at + size, buffer, start + kept) - start


@brief_kernel
def _next_record(data: U8, at: int, value: int, buffer: U8) -> tuple[int, int, int]:
    """Turn the last record in `buffer` into the next. Return its end, and its two sizes."""
    shared, at = _number(data, at)
    at, key = _append(data, at, buffer, _KEY, shared)
    if at == _BROKEN or at == len(data):
        return _BROKEN, 0, 0
    if data[at] == _SAME_VALUE:
        return at + 1, key, value
    kept = 0 if data[at] == _WHOLE_VALUE else key - data[at]
    copy_bytes(buffer, _KEY, _KEY + kept, buffer, _VALUE)
    at, value = _append(data, at + 1, buffer, _VALUE, kept)
    return at, key, value


@inline_kernel
def _put_counted(buffer: U8, start: int, size: int, out: U8, at: int) -> int:
    if size >= 0x80:
        out[at], at = size & 0x7F | 0x80, at + 1
    out[at] = size >> 7 or size
    return copy_bytes(buffer, start, start + size, out, at + 1)


@kernel
def _in_blocks(data: U8, at: int, count: int, buffer: U8, out: U8, blocks: I32) -> int:
    """Copy the records, with the first of each block written in full. Return their size."""
    used = value = 0
    for record in range(count):
        start = at
        at, key, value = _next_record(data, at, value, buffer)
        if at == _BROKEN or at > len(data) - 16 or used + 3 * _ROOM > len(out):
            return _BROKEN
        if record % _BLOCK:
            used = copy_bytes(data, start, at, out, used)
            continue
        blocks[record // _BLOCK], out[used] = used, 0
        used = _put_counted(buffer, _KEY, key, out, used + 1)
        out[used] = _WHOLE_VALUE
        used = _put_counted(buffer, _VALUE, value, out, used + 1)
    blocks[-1] = used
    return used


@inline_kernel
def _order(data: U8, start: int, size: int, buffer: U8, sought: int) -> int:
    """Negative if the key at `start` sorts before the sought one, and 0 if it is that."""
    for step in range(min(size, sought)):
        if data[start + step] != buffer[_SOUGHT + step]:
            return -1 if data[start + step] < buffer[_SOUGHT + step] else 1
    return size - sought


@brief_kernel
def _find(data: U8, blocks: I32, buffer: U8, sought: int) -> int:
    """The size of the sought key's value, which is left in `buffer`; or _ABSENT."""
    low, high = 0, len(blocks) - 1
    while high - low > 1:
        middle = (low + high) // 2
        size, start = _number(data, blocks[middle] + 1)
        low, high = (
            (middle, high) if _order(data, start, size, buffer, sought) <= 0 else (low, middle)
        )
    at, value = blocks[low] + 0, 0
    while at < blocks[high]:
        at, key, value = _next_record(data, at, value, buffer)
        order = _order(buffer, _KEY, key, buffer, sought)
        if order >= 0:
            return _ABSENT if order else value
    return _ABSENT
