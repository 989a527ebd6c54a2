"""Edit distance with settable costs, and the alignment that attains it."""

import math
from collections.abc import Callable, Hashable, Sequence
from numbers import Real
from typing import Any, NamedTuple

import numpy as np

from plainly.engine.arrays import F64, I32, U8Matrix
from plainly.engine.kernel import kernel
from plainly.errors import InputError

Items = Sequence[Hashable]
#: One cost, or a function of the item that goes and the item that takes its place.
SubstitutionCost = float | Callable[[Any, Any], float]

#: The time grows with the product of the two lengths, and so does an alignment's memory.
MOST_CELLS = 1_000_000_000
_NAMES = ("match", "substitution", "swap", "deletion", "insertion")
_MATCH, _SUBSTITUTION, _SWAP, _DELETION, _INSERTION = range(5)
_SPANS = ((1, 1), (1, 1), (2, 2), (1, 0), (0, 1))  # per move: the items of source and target


class EditOperation(NamedTuple):
    """A slice of the source, and the slice of the target that it becomes."""

    operation: str  # match, substitution, swap, deletion or insertion
    source: Items
    target: Items
    cost: float


class _Costs(NamedTuple):
    insertion: float
    deletion: float
    swap: float
    substitutions: F64  # one cost, or a row for each of the source's distinct items
    row_size: int


def edit_distance(
    source: Items,
    target: Items,
    *,
    insertion: float = 1,
    deletion: float = 1,
    substitution: SubstitutionCost = 1,
    swap: float | None = None,
) -> float:
    """The least cost of turning `source` into `target`: two strings, or two lists of tokens.

    `swap` is the cost of exchanging two neighbours, which are then not edited again; by default
    there are no swaps. A whole distance is an `int`.
    """
    return _solve(source, target, insertion, deletion, substitution, swap, False)[0]


def align(
    source: Items,
    target: Items,
    *,
    insertion: float = 1,
    deletion: float = 1,
    substitution: SubstitutionCost = 1,
    swap: float | None = None,
) -> list[EditOperation]:
    """The steps of a cheapest way from `source` to `target`; their costs add up to the distance."""
    moves = _solve(source, target, insertion, deletion, substitution, swap, True)[1]
    steps, row, column = [], len(source), len(target)
    while row or column:
        move = moves[row, column]
        gone, come = _SPANS[move]
        before, after = source[row - gone : row], target[column - come : column]
        cost = (0, substitution, swap or 0, deletion, insertion)[move]
        cost = cost(before[0], after[0]) if callable(cost) else cost
        steps.append(EditOperation(_NAMES[move], before, after, cost))
        row, column = row - gone, column - come
    return steps[::-1]


def _solve(
    source: Items,
    target: Items,
    insertion: float,
    deletion: float,
    substitution: SubstitutionCost,
    swap: float | None,
    keep_moves: bool,
) -> tuple[float, U8Matrix]:
    for items in source, target:
        if not isinstance(items, Sequence):
            raise InputError(f"expected a string or a list of tokens, not {type(items).__name__}")
    if len(source) * len(target) > MOST_CELLS:
        raise InputError(
            f"cannot compare {len(source):,} items with {len(target):,}: "
            f"the limit of their product is {MOST_CELLS:,}"
        )
    ids = {item: index for index, item in enumerate(dict.fromkeys((*source, *target)))}
    left, right = (np.array([ids[item] for item in side], np.int32) for side in (source, target))
    if callable(substitution):
        table = np.zeros((len(set(source)), len(ids)))
        for old in set(source):
            for new in set(target) - {old}:
                table[ids[old], ids[new]] = _checked("substitution", substitution(old, new))
    else:
        table = np.array([_checked("substitution", substitution)])
    costs = _Costs(
        _checked("insertion", insertion),
        _checked("deletion", deletion),
        math.inf if swap is None else _checked("swap", swap),
        table.ravel(),
        len(ids) if callable(substitution) else 0,
    )
    moves = np.empty((len(left) + 1 if keep_moves else 1, len(right) + 1), np.uint8)
    distance = _fill(left, right, costs, np.zeros(3 * (len(right) + 1)), moves)
    return int(distance) if distance.is_integer() else distance, moves


def _checked(name: str, cost: object) -> float:
    if not isinstance(cost, Real) or not 0 <= float(cost) < math.inf:
        raise InputError(f"the cost of {name} must be a number from 0 up, not {cost!r:.40}")
    return float(cost)


@kernel
def _fill(source: I32, target: I32, costs: _Costs, totals: F64, moves: U8Matrix) -> float:
    """`totals` holds the last three rows; `moves` has every row, or one that is overwritten."""
    width = len(target) + 1
    for row in range(len(source) + 1):
        here, above, higher = row % 3 * width, (row + 2) % 3 * width, (row + 1) % 3 * width
        for column in range(width):
            best, move = math.inf if row or column else 0.0, _MATCH
            if row and column:
                old, new = source[row - 1], target[column - 1]
                best = totals[above + column - 1]
                if old != new:
                    best += costs.substitutions[old * costs.row_size + new if costs.row_size else 0]
                    move = _SUBSTITUTION
                crossed = min(row, column) > 1 and old == target[column - 2] != new
                if crossed and new == source[row - 2]:
                    swapped = totals[higher + column - 2] + costs.swap
                    if swapped < best:
                        best, move = swapped, _SWAP
            if row and totals[above + column] + costs.deletion < best:
                best, move = totals[above + column] + costs.deletion, _DELETION
            if column and totals[here + column - 1] + costs.insertion < best:
                best, move = totals[here + column - 1] + costs.insertion, _INSERTION
            totals[here + column], moves[min(row, len(moves) - 1), column] = best, move
    return float(totals[len(source) % 3 * width + width - 1])
