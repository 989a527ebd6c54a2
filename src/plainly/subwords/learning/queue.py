"""The pairs that may be merged, best first: a heap whose entries can be changed in place."""

from typing import NamedTuple

import numpy as np

from plainly.engine.arrays import F64, I32, I64
from plainly.engine.kernel import inline_kernel, kernel


class Queue(NamedTuple):
    heap: I32  # pairs; the best is at 1
    size: I64  # one item
    nodes: I32  # per pair: its place in the heap, or 0
    scores: F64  # per pair
    firsts: I32  # per pair: where it first occurs, which breaks ties


def empty_queue(pairs: int) -> Queue:
    return Queue(
        np.empty(pairs + 1, np.int32),
        np.zeros(1, np.int64),
        np.zeros(pairs, np.int32),
        np.empty(pairs),
        np.empty(pairs, np.int32),
    )


@inline_kernel
def _beats(queue: Queue, pair: int, other: int) -> bool:
    if queue.scores[pair] != queue.scores[other]:
        return bool(queue.scores[pair] > queue.scores[other])
    return bool(queue.firsts[pair] < queue.firsts[other])


@kernel
def _settle(queue: Queue, pair: int, node: int) -> None:
    """Put `pair` in the hole at `node`, or as far above or below it as it belongs."""
    heap = queue.heap
    while node > 1 and _beats(queue, pair, heap[node // 2]):
        heap[node] = heap[node // 2]
        queue.nodes[heap[node]] = node
        node //= 2
    while 2 * node <= queue.size[0]:
        child = 2 * node
        if child < queue.size[0] and _beats(queue, heap[child + 1], heap[child]):
            child += 1
        if not _beats(queue, heap[child], pair):
            break
        heap[node] = heap[child]
        queue.nodes[heap[node]] = node
        node = child
    heap[node], queue.nodes[pair] = pair, node


@inline_kernel
def enqueue(queue: Queue, pair: int, score: float, first: int) -> None:
    """Add a pair, or change its standing."""
    queue.scores[pair], queue.firsts[pair] = score, first
    if queue.nodes[pair] == 0:
        queue.size[0] += 1
        queue.nodes[pair] = queue.size[0]
    _settle(queue, pair, queue.nodes[pair])


@inline_kernel
def dequeue(queue: Queue, pair: int) -> None:
    """Take a pair out, if it is in."""
    node = queue.nodes[pair]
    if node > 0:
        last = queue.heap[queue.size[0]]
        queue.size[0] -= 1
        queue.nodes[pair] = 0
        if last != pair:
            _settle(queue, last, node)
