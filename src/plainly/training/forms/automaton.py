"""Builds a `LemmaAutomaton` from sorted forms, minimal as it grows.

Daciuk, Mihov, Watson and Watson (2000), Incremental Construction of Minimal Acyclic Finite-State
Automata.
"""

import lzma
from collections.abc import Iterable, Mapping
from itertools import islice, takewhile
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from plainly.engine.arrays import I32, I64, U8, I32Matrix
from plainly.engine.kernel import inline_kernel, kernel
from plainly.engine.machine import mix
from plainly.engine.texts import Texts
from plainly.errors import ModelError
from plainly.forms.automaton import FINAL, LONGEST, MOST_ARCS, SEPARATOR, TRIM_ALL

_PATH = 2 * LONGEST + 3
_IS_NEW, _STATE_SHIFT = 1 << 8, 9  # above an arc's label: whether it is the first to its state
_ARC_BYTES = 5
_SAMPLE, _RUN = 2000, 1 << 16


class _Register(NamedTuple):
    """The finished states. State `i` has the arcs from `firsts[i]` to `firsts[i + 1]`."""

    arcs: I32
    firsts: I32
    slots: I32  # a hash set of states
    used: I64  # one item


class _OpenPath(NamedTuple):
    """The states along the last path, which may still gain arcs."""

    labels: U8
    arcs: I32Matrix
    sizes: I32


def packed(entries: Mapping[str, str], preset: int = 1) -> bytes:
    """`preset` is that of `lzma`."""
    forms, lemmas = _column(entries.keys()), _column(map(entries.get, entries))
    if is_backwards := _inflects_at_front(forms, lemmas):
        forms, lemmas = pc.binary_reverse(forms), pc.binary_reverse(lemmas)
    order = pc.sort_indices(forms).to_numpy().astype(np.int64)
    forms, lemmas = _texts(forms), _texts(lemmas)
    longest = max(np.diff(column.offsets).max(initial=0) for column in (forms, lemmas))
    room = min(MOST_ARCS, len(forms.data) + len(lemmas.data) + 2 * len(order) + 2)
    arcs, firsts = np.zeros((2, room + 1), np.int32)
    slots = np.zeros(1 << room.bit_length(), np.int32)
    register = _Register(arcs, firsts, slots, np.ones(1, np.int64))
    path = _OpenPath(
        np.zeros(_PATH, np.uint8), np.zeros((_PATH, 256), np.int32), np.zeros(_PATH, np.int32)
    )
    is_sound = longest <= LONGEST and SEPARATOR not in forms.data
    if not (is_sound and _build(forms, lemmas, order, register, path, np.zeros(_PATH, np.uint8))):
        raise ModelError("a dictionary of lemmas is too large, or holds something other than words")
    stream = np.full(1 + _ARC_BYTES * firsts[register.used[0]], is_backwards, np.uint8)
    filters = [{"id": lzma.FILTER_LZMA2, "preset": preset, "dict_size": 1 << 22, "lc": 4, "pb": 0}]
    return lzma.compress(stream[: _write(register, stream)].tobytes(), filters=filters)


def _column(strings: Iterable[Any]) -> Any:
    remaining = iter(strings)
    runs = iter(lambda: list(islice(remaining, _RUN)), [])
    arrays = (pa.array(run, pa.large_binary()) for run in runs)
    return pa.concat_arrays([pa.array([], pa.large_binary()), *arrays])


def _texts(column: Any) -> Texts:
    _, offsets, data = column.buffers()
    bounds = np.frombuffer(offsets, np.int64, len(column) + 1)
    return Texts(np.frombuffer(data or b"", np.uint8)[: bounds[-1]], bounds)


def _inflects_at_front(forms: Any, lemmas: Any) -> bool:
    rows = range(0, len(forms), len(forms) // _SAMPLE + 1)
    pairs = [(forms[row].as_py(), lemmas[row].as_py()) for row in rows]
    starts = sum(_shared(form, lemma) for form, lemma in pairs)
    return sum(_shared(form[::-1], lemma[::-1]) for form, lemma in pairs) > 2 * starts


def _shared(one: bytes, other: bytes) -> int:
    return sum(takewhile(bool, map(int.__eq__, one, other)))


@inline_kernel
def _spell_path(forms: Texts, lemmas: Texts, entry: int, out: U8) -> int:
    form = forms.data[forms.offsets[entry] : forms.offsets[entry + 1]]
    lemma = lemmas.data[lemmas.offsets[entry] : lemmas.offsets[entry + 1]]
    size, kept = len(form), 0
    while kept < min(size, len(lemma)) and form[kept] == lemma[kept]:
        kept += 1
    kept = 0 if size - kept >= TRIM_ALL else kept
    for at in range(size):
        out[at] = form[at]
    out[size], out[size + 1] = SEPARATOR, size - kept if kept else TRIM_ALL
    for at in range(kept, len(lemma)):
        out[size + 2 + at - kept] = lemma[at]
    return int(size + 2 + len(lemma) - kept)


@kernel
def _finish(register: _Register, arcs: I32) -> int:
    """The state with these arcs, shifted and flagged as in an arc that leads to it."""
    if len(arcs) == 0:
        return FINAL
    code, mask = 0, len(register.slots) - 1
    for arc in arcs:
        code = mix(code, arc & ~_IS_NEW)
    while register.slots[code & mask]:
        state = register.slots[code & mask] + 0
        known = register.arcs[register.firsts[state] : register.firsts[state + 1]]
        same = 0
        while same < min(len(arcs), len(known)) and (known[same] ^ arcs[same]) & ~_IS_NEW == 0:
            same += 1
        if same == len(arcs) == len(known):
            return int(state) << _STATE_SHIFT
        code += 1
    state = register.slots[code & mask] = register.used[0]
    for at in range(len(arcs)):
        register.arcs[register.firsts[state] + at] = arcs[at]
    register.firsts[state + 1], register.used[0] = register.firsts[state] + len(arcs), state + 1
    return int(state) << _STATE_SHIFT | _IS_NEW


@kernel
def _build(
    forms: Texts, lemmas: Texts, order: I64, register: _Register, path: _OpenPath, new: U8
) -> bool:
    """Whether the register had room."""
    depth = 0
    for place in range(len(order) + 1):
        size = _spell_path(forms, lemmas, order[place], new) if place < len(order) else 0
        shared = 0
        while shared < min(size, depth) and new[shared] == path.labels[shared]:
            shared += 1
        while depth > shared:
            if register.firsts[register.used[0]] + 512 >= MOST_ARCS:
                return False
            target = _finish(register, path.arcs[depth, : path.sizes[depth]])
            path.sizes[depth], depth = 0, depth - 1
            path.arcs[depth, path.sizes[depth]] = target | path.labels[depth]
            path.sizes[depth] += 1
        for at in range(shared, size):
            path.labels[at] = new[at]
        depth = size
    _finish(register, path.arcs[0, : path.sizes[0]])
    return True


@kernel
def _write(register: _Register, stream: U8) -> int:
    at = 1
    for state in range(1, register.used[0]):
        for place in range(register.firsts[state], register.firsts[state + 1]):
            arc = register.arcs[place] + 0
            number = 0 if arc & _IS_NEW else 2 * ((arc >> _STATE_SHIFT) + 1)
            number += place + 1 == register.firsts[state + 1]
            stream[at], at = arc & 0xFF, at + 1
            while number >= 0x80:
                stream[at], number, at = number & 0x7F | 0x80, number >> 7, at + 1
            stream[at], at = number, at + 1
    return at
