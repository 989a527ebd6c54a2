"""A map from forms to lemmas as a minimal acyclic automaton, as in Morfologik.

A path spells a form, a zero, how many bytes to trim off the form, and what to add to get the lemma.
Words that inflect alike share their ends, so millions of forms take a few megabytes.
"""

import lzma
import threading
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from plainly.engine.arrays import I32, U8
from plainly.engine.kernel import brief_kernel, kernel
from plainly.engine.texts import SURROGATES
from plainly.errors import ModelError

SEPARATOR, TRIM_ALL = 0, 255
LONGEST = 1024  # bytes of a form, or of a lemma
#: An arc is its label, whether it is its state's last, and above those the first arc of its target.
LAST, TARGET_SHIFT = 1 << 8, 9
MOST_ARCS = 1 << 31 - TARGET_SHIFT
FINAL = 0  # the target that has no arcs
_ABSENT = -1


class _WordBuffer(threading.local):
    def __init__(self) -> None:
        self.bytes = bytearray(2 * LONGEST)
        self.array = np.frombuffer(self.bytes, np.uint8)


_buffer = _WordBuffer()


class LemmaAutomaton(Mapping[str, str]):
    """Opens what `training.forms.automaton.packed` makes."""

    def __init__(self, packed: bytes) -> None:
        try:
            stream = np.frombuffer(lzma.decompress(packed), np.uint8)
        except lzma.LZMAError as error:
            raise ModelError(f"a dictionary of lemmas is damaged: {error}") from error
        arcs, states, stack = (np.zeros(len(stream) // 2 + 2, np.int32) for _ in range(3))
        size, self._root = _unpack(stream, arcs, states, stack)
        if not 0 < size < MOST_ARCS:
            raise ModelError("a dictionary of lemmas is damaged")
        self._arcs = arcs[:size].copy()
        self._step = -1 if stream[0] else 1  # forms that inflect at the front are kept backwards

    def get(self, key: str, default: Any = None) -> Any:
        form, buffer = key.encode("utf-8", SURROGATES)[:: self._step], _buffer
        if len(form) > LONGEST:
            return default
        buffer.bytes[: len(form)] = form
        size = _find(self._arcs, self._root, buffer.array, len(form))
        return default if size == _ABSENT else buffer.bytes[:size][:: self._step].decode()

    def __getitem__(self, key: str) -> str:
        if (value := self.get(key)) is None:
            raise KeyError(key)
        return str(value)

    def __contains__(self, key: Any) -> bool:
        return self.get(key) is not None

    def __iter__(self) -> Iterator[str]:
        arcs, pending = self._arcs.tolist(), [(self._root, b"")] * (self._root != FINAL)
        while pending:
            at, form = pending.pop()
            if not arcs[at] & LAST:
                pending.append((at + 1, form))
            if (label := arcs[at] & 0xFF) == SEPARATOR:
                yield form[:: self._step].decode()
            else:
                pending.append((arcs[at] >> TARGET_SHIFT, form + bytes([label])))

    def __len__(self) -> int:
        return _count_forms(self._arcs, self._root, np.zeros(len(self._arcs) + 1, np.int32))


@kernel
def _unpack(stream: U8, arcs: I32, states: I32, stack: I32) -> tuple[int, int]:
    """The number of arcs, or 0 if the stream is unsound; and the root.

    States come after their targets. An arc is a label and a number of seven bits a byte: twice its
    target's rank among the states, or 0 for one that no arc has led to yet; plus 1 if it is last.
    """
    at = size = count = first = 1
    depth = root = 0
    while at + 1 < len(stream):
        label, number, shift = stream[at] + 0, 0, 0
        at += 1
        while stream[at] >= 0x80 and shift < 28 and at + 1 < len(stream):
            number, shift, at = number | (stream[at] & 0x7F) << shift, shift + 7, at + 1
        number, at = number | (stream[at] + 0) << shift, at + 1
        if number >> 1 > count:
            return 0, 0
        target = states[(number >> 1) - 1] + 0 if number > 1 else _ABSENT
        arcs[size], size = target << TARGET_SHIFT | (number & 1) * LAST | label, size + 1
        if number & 1:
            for arc in range(size - 1, first - 1, -1):
                if arcs[arc] < 0:
                    if depth == 0:
                        return 0, 0
                    depth -= 1
                    arcs[arc] = arcs[arc] & (LAST | 0xFF) | (stack[depth] + 0) << TARGET_SHIFT
            root = states[count] = stack[depth] = first
            count, depth, first = count + 1, depth + 1, size
    return (size, root) if first == size and len(stream) else (0, 0)


@brief_kernel
def _find(arcs: I32, root: int, word: U8, size: int) -> int:
    """Turn the form in `word` into its lemma and return that one's size, or _ABSENT."""
    at = root
    word[size] = SEPARATOR
    for place in range(size + 1):
        if at == FINAL or (word[place] == SEPARATOR and place < size):
            return _ABSENT
        while arcs[at] & 0xFF != word[place]:
            if arcs[at] & LAST:
                return _ABSENT
            at += 1
        at = arcs[at] >> TARGET_SHIFT
    trim, at = arcs[at] & 0xFF, arcs[at] >> TARGET_SHIFT
    size = 0 if trim == TRIM_ALL else max(size - trim, 0)
    while at != FINAL and size < len(word):
        word[size], size, at = arcs[at] & 0xFF, size + 1, arcs[at] >> TARGET_SHIFT
    return size


@kernel
def _count_forms(arcs: I32, root: int, forms: I32) -> int:
    first = 1
    for at in range(1, len(arcs)):
        forms[first] += 1 if arcs[at] & 0xFF == SEPARATOR else forms[arcs[at] >> TARGET_SHIFT]
        first = at + 1 if arcs[at] & LAST else first
    return int(forms[root])
