"""Cuts texts into chunks, and gives each distinct chunk an id.

A chunk is about a word with the spaces before it. It is cut only where no word and no added
token can cross, so it has the same pieces wherever it stands, and they are worked out once.
The loops here run for every byte and chunk, so they avoid branches.
"""

from typing import NamedTuple

import numpy as np

from plainly.engine.arrays import I32, I64, U8
from plainly.engine.kernel import inline_kernel, kernel
from plainly.engine.machine import load_eight, mix, prefetch
from plainly.engine.texts import Texts
from plainly.engine.word_table import WordTable, add_word, hash_bytes
from plainly.subwords.characters import LETTER, SPACE
from plainly.subwords.splitting import BLANK, GPT2, Scheme

# Classes of bytes beyond the kinds of ASCII: the space itself, what may bind to a character of
# another kind, and the bytes of wider characters.
_BLANK, _STICKY, _WIDE = range(SPACE + 1, SPACE + 4)
_CLASSES = 8
_PADDING = 16
_SHORT = 12  # bytes; a chunk this short and its id fit in two numbers
_RECENT_SLOTS = 1 << 16
_RUN, _AHEAD = 128, 8  # how far ahead the recent chunks and the table are fetched
_LOW_HALF = 0xFFFFFFFF
# For each size, the bits past a chunk's end. They are set, since no text holds the byte 0xFF.
_BEYOND = np.array(
    [[0] * size + [0xFF] * (16 - size) for size in range(_SHORT + 1)], np.uint8
).view(np.int64)


class Cutter(NamedTuple):
    class_of: U8  # per byte
    cuts: U8  # per three classes: whether a chunk ends after the first


class Chunks(NamedTuple):
    """Chunk `i` is `data[bounds[i]:bounds[i + 1]]`, and text `i` starts with chunk `firsts[i]`."""

    data: U8
    bounds: I32
    firsts: I32
    ids: I32
    missed: I32  # scratch
    keys: tuple[I64, I64, I64]  # scratch


def cutter_of(scheme: Scheme, kinds: U8) -> Cutter:
    class_of = np.append(kinds[:0x80], np.full(0x80, _WIDE, np.uint8))
    class_of[[chr(point).encode()[0] for point in np.flatnonzero(kinds == SPACE)]] = SPACE
    class_of[BLANK] = _BLANK
    for bound in [token.text.encode() for token in scheme.added] + [b"'"] * (scheme.style == GPT2):
        others = [byte for byte in bound if class_of[byte] not in (LETTER, _WIDE)]
        class_of[[bound[0], *others]] = _STICKY
    cuts = np.zeros((_CLASSES,) * 3, np.uint8)
    cuts[[*range(SPACE), _STICKY], _BLANK] = True
    # A wide character may be white space, whose run stays whole unless a word follows.
    cuts[_WIDE, _BLANK, [*range(SPACE), _WIDE]] = True
    if not scheme.prefix_space:  # with one, only the start of a text may lack a space
        cuts[:SPACE, :SPACE] = 1 - np.eye(SPACE)[:, :, None]
    return Cutter(class_of, cuts.reshape(-1))


def empty_chunks(size: int) -> Chunks:
    bounds, firsts, ids, missed = (np.zeros(size + 1, np.int32) for _ in range(4))
    heads, tails, slots = np.empty((3, _RUN), np.int64)
    data = np.zeros(size + _PADDING, np.uint8)
    return Chunks(data, bounds, firsts, ids, missed, (heads, tails, slots))


def no_recent_chunks() -> I64:
    return np.full(2 * _RECENT_SLOTS, -1, np.int64)


def cut(cutter: Cutter, texts: Texts, chunks: Chunks) -> int:
    """Copy the texts and find their chunks. Returns the number of those."""
    source = texts.data[texts.offsets[0] : texts.offsets[-1]]
    chunks.data[: len(source)] = source
    return _find_bounds(cutter, texts.offsets, chunks)


@kernel
def _find_bounds(cutter: Cutter, offsets: I64, chunks: Chunks) -> int:
    class_of, data, bounds = cutter.class_of, chunks.data, chunks.bounds
    count = 0
    for text in range(len(offsets) - 1):
        start, end = offsets[text] - offsets[0], offsets[text + 1] - offsets[0]
        bounds[count] = start
        count += start < end
        window = class_of[data[start]] * _CLASSES + class_of[data[start + 1]]
        for at in range(start + 1, end - 1):
            window = window * _CLASSES + class_of[data[at + 1]]
            bounds[count] = at  # kept only if the count moves on
            count += cutter.cuts[window & (_CLASSES**3 - 1)]
        chunks.firsts[text + 1], bounds[count] = count, end
    return int(np.int64(count))


def identify(table: WordTable, recent: I64, count: int, chunks: Chunks) -> None:
    """Fill in the ids. The table must have room for every chunk.

    `recent` keeps the table's latest answers for short chunks, each id beside its bytes.
    """
    _look_up(table, recent, _recall(recent, count, chunks), chunks)


@inline_kernel
def _key(chunks: Chunks, chunk: int) -> tuple[int, int, int]:
    """A chunk's first bytes as two numbers, and their slot. A long one's tail is too large."""
    start, end = chunks.bounds[chunk] + 0, chunks.bounds[chunk + 1]
    size = min(end - start, _SHORT)
    head = load_eight(chunks.data, start) | _BEYOND[size, 0]
    tail = (load_eight(chunks.data, start + 8) | _BEYOND[size, 1]) & _LOW_HALF
    slot = 2 * (mix(head, tail << 29) >> 20 & (_RECENT_SLOTS - 1))
    return head, tail | (end - start > _SHORT) << 32, slot


@kernel
def _recall(recent: I64, count: int, chunks: Chunks) -> int:
    """Take the ids of recent chunks, and list the others as missed. Returns their number."""
    heads, tails, slots = chunks.keys
    misses = 0
    for first in range(0, count, _RUN):
        run = min(_RUN, count - first)
        for step in range(run):
            heads[step], tails[step], slots[step] = _key(chunks, first + step)
            prefetch(recent, slots[step])
        for step in range(run):
            head, rest = recent[slots[step]], recent[slots[step] + 1]
            chunks.ids[first + step], chunks.missed[misses] = rest >> 32, first + step
            misses += (head != heads[step]) | (rest & _LOW_HALF != tails[step])
    return int(np.int64(misses))


@kernel
def _look_up(table: WordTable, recent: I64, misses: int, chunks: Chunks) -> None:
    data, bounds = chunks.data, chunks.bounds
    for miss in range(misses):
        soon = chunks.missed[min(miss + _AHEAD, misses - 1)]
        code = hash_bytes(data, bounds[soon], bounds[soon + 1], table.seed)
        prefetch(table.slots, code & (len(table.slots) - 1))
        chunk = chunks.missed[miss]
        id = chunks.ids[chunk] = add_word(table, data, bounds[chunk], bounds[chunk + 1])
        head, tail, slot = _key(chunks, chunk)
        if tail <= _LOW_HALF:
            recent[slot], recent[slot + 1] = head, (id << 32) | tail
