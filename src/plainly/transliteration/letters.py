"""Spells a romanized word in its own script, by a joint-sequence model (Bisani and Ney, 2008).

A graphone is a Latin letter with the native characters that it stands for, possibly none.
An n-gram model scores sequences of graphones, and a beam search finds the likeliest ones.
"""

from typing import NamedTuple

import numpy as np

from plainly.engine.arrays import F32, I32, U8, U16, I32Matrix
from plainly.engine.kernel import inline_kernel, kernel
from plainly.engine.texts import Texts
from plainly.engine.unicode import copy_bytes

LETTERS = 26
MAX_LETTERS = 40
#: The most bytes that one graphone writes: three characters.
GRAPHONE_BYTES = 9
#: Graphone 0 marks both edges of a word. Node 0 is the root, so its node is 1.
EDGE_NODE = 1
COST_STEP = 1 / 12
BEAM = 48
_BEAM_WIDTH = 13.0  # a spelling that costs this much more than the best is dropped
_LETTER_A = ord("a")


class GraphoneModel(NamedTuple):
    """The n-grams form a trie, level by level. Costs are negative logs, in `COST_STEP`s."""

    natives: Texts  # by graphone
    letter_firsts: I32  # the graphones of each letter are a range
    graphones: U16  # by node: the last of its n-gram
    costs: U8
    backoffs: U8
    child_firsts: I32
    suffixes: I32  # the node of the n-gram without its first graphone


class SpellingBeam(NamedTuple):
    """Row `i` holds the best spellings of the first `i` letters, the cheapest first."""

    nodes: I32Matrix
    parents: I32Matrix
    costs: F32  # row after row
    seen: U8  # by graphone


def empty_beam(model: GraphoneModel) -> SpellingBeam:
    nodes, parents = np.zeros((2, MAX_LETTERS + 2, BEAM), np.int32)
    costs = np.zeros(nodes.size, np.float32)
    return SpellingBeam(nodes, parents, costs, np.zeros(model.natives.size, np.uint8))


@inline_kernel
def _first_child(model: GraphoneModel, node: int, graphone: int) -> int:
    """The first child of `node` whose graphone is not below `graphone`."""
    low, high = model.child_firsts[node] + 0, model.child_firsts[node + 1] + 0
    while low < high:
        middle = (low + high) // 2
        if model.graphones[middle] < graphone:
            low = middle + 1
        else:
            high = middle
    return int(low)


@inline_kernel
def _offer(beam: SpellingBeam, row: int, size: int, node: int, parent: int, cost: float) -> int:
    """Put a spelling in its place in a row of `size`, and return the new size."""
    at = min(size, BEAM - 1)
    while at > 0 and beam.costs[row * BEAM + at - 1] > cost:
        beam.costs[row * BEAM + at] = beam.costs[row * BEAM + at - 1]
        beam.nodes[row, at] = beam.nodes[row, at - 1]
        beam.parents[row, at] = beam.parents[row, at - 1]
        at -= 1
    beam.costs[row * BEAM + at], beam.nodes[row, at], beam.parents[row, at] = cost, node, parent
    return min(size + 1, BEAM)


@inline_kernel
def _advance(
    model: GraphoneModel, beam: SpellingBeam, row: int, parents: int, low: int, high: int
) -> int:
    """Fill `row` by extending the row before it with the graphones from `low` up to `high`."""
    size, limit = 0, np.inf
    for parent in range(parents):
        node, cost = beam.nodes[row - 1, parent] + 0, beam.costs[(row - 1) * BEAM + parent] + 0.0
        beam.seen[low:high] = 0
        while cost < limit:
            for child in range(_first_child(model, node, low), model.child_firsts[node + 1]):
                graphone = model.graphones[child]
                if graphone >= high:
                    break
                total = cost + COST_STEP * model.costs[child]
                if total < limit and not beam.seen[graphone]:
                    size = _offer(beam, row, size, child, parent, total)
                    limit = beam.costs[row * BEAM] + _BEAM_WIDTH
                    if size == BEAM:
                        limit = min(limit, beam.costs[row * BEAM + BEAM - 1])
                beam.seen[graphone] = 1
            if node == 0:
                break
            cost += COST_STEP * model.backoffs[node]
            node = model.suffixes[node]
    return size


@kernel
def search(model: GraphoneModel, data: U8, start: int, end: int, beam: SpellingBeam) -> int:
    """Spell a word of the letters a to z. Return how many spellings row `length + 1` holds."""
    beam.nodes[0, 0], beam.costs[0], size = EDGE_NODE, 0, 1
    for at in range(start, end + 1):
        low, high = 0, 1
        if at < end:
            letter = data[at] - _LETTER_A
            low, high = model.letter_firsts[letter], model.letter_firsts[letter + 1]
        size = _advance(model, beam, at - start + 1, size, low, high)
    return size


@inline_kernel
def write_spelling(
    model: GraphoneModel, beam: SpellingBeam, row: int, rank: int, out: U8, end: int
) -> int:
    """Write a spelling of `row` so that it ends at `out[end]`, and return where it starts."""
    natives = model.natives
    while row > 0:
        graphone = model.graphones[beam.nodes[row, rank]]
        first, stop = natives.offsets[graphone], natives.offsets[graphone + 1]
        end -= stop - first
        copy_bytes(natives.data, first, stop, out, end)
        rank = beam.parents[row, rank]
        row -= 1
    return end
