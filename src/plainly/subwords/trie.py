"""A trie of byte strings, each with an id, as a double array: a step is one addition and a read."""

from collections.abc import Mapping
from typing import TypeAlias

import numpy as np

from plainly.engine.arrays import I32, I64, U8
from plainly.engine.kernel import inline_kernel, kernel
from plainly.errors import ModelError

#: A slot holds its parent's slot, the base of its children's slots, and its id + 1; or 0 if free.
Trie: TypeAlias = I64

ROOT, NO_NODE = 1, 0
NO_PIECE = -1
_BITS = 21
_MASK = (1 << _BITS) - 1
_BYTES = 256
_REACH = 4 * _BYTES  # free slots further back than this are given up, which keeps building linear


def trie_of(ids: Mapping[bytes, int]) -> Trie:
    edges: dict[int, int] = {}  # parent and byte → child
    last_nodes = []
    for string in ids:
        node = 0
        for byte in string:
            node = edges.setdefault(node * _BYTES + byte, len(edges) + 1)
        last_nodes.append(node)
    keys = np.fromiter(edges, np.int64, len(edges))
    order = np.argsort(keys)
    trie = np.zeros(min(_MASK, _BYTES * (len(edges) + 3)), np.int64)
    slots = np.full(len(edges) + 1, ROOT, np.int32)
    size = _place(keys[order], order + 1, trie, slots)
    if size < 0:
        raise ModelError("the vocabulary is too large")
    trie[slots[last_nodes]] |= np.fromiter(ids.values(), np.int64, len(ids)) + 1
    return trie[:size].copy()


@kernel
def _place(edges: I64, children: I64, trie: Trie, slots: I32) -> int:
    """Give each node a slot, family by family. Returns the trie's size, or -1 if it overflows."""
    first, free, top = 0, _BYTES, _BYTES
    while first < len(edges):
        parent, stop = edges[first] // _BYTES, first
        while stop < len(edges) and edges[stop] // _BYTES == parent:
            stop += 1
        if top + 2 * _BYTES > len(trie):
            return -1
        while trie[free] != 0 or free < top - _REACH:
            free += 1
        base, edge = free - edges[first] % _BYTES, first
        while edge < stop:
            taken = trie[base + edges[edge] % _BYTES] != 0
            base, edge = (base + 1, first) if taken else (base, edge + 1)
        trie[slots[parent]] |= base << _BITS
        for edge in range(first, stop):
            slot = slots[children[edge]] = base + edges[edge] % _BYTES
            trie[slot] = (slots[parent] + 0) << 2 * _BITS
            top = max(top, slot + 1)
        first = stop
    return top + _BYTES


@inline_kernel
def child_of(trie: Trie, node: int, byte: int) -> int:
    """The node that `byte` leads to, or NO_NODE."""
    child = ((trie[node] >> _BITS) & _MASK) + byte
    return int(child) if trie[child] >> 2 * _BITS == node else NO_NODE


@inline_kernel
def id_at(trie: Trie, node: int) -> int:
    """The id of the string that ends at `node`, or NO_PIECE."""
    return int(trie[node] & _MASK) - 1


def node_ids(trie: Trie) -> I64:
    return (trie & _MASK) - 1


@inline_kernel
def longest_match(trie: Trie, data: U8, start: int, end: int) -> tuple[int, int]:
    """The id and the end of the longest string at `start`, or NO_PIECE and `start`."""
    node, found, found_end = ROOT, NO_PIECE, start
    for at in range(start, end):
        node = child_of(trie, node, data[at])
        if node == NO_NODE:
            break
        id = id_at(trie, node)
        found, found_end = (found, found_end) if id == NO_PIECE else (id, at + 1)
    return found, found_end
