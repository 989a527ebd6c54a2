"""How unlikely it is that one word was written for another: an edit distance with learned costs.

It is the error model of a noisy channel (Kernighan, Church and Gale 1990). Costs are in STEPS.
"""

from typing import Annotated, TypeAlias

import numpy as np

from plainly.engine.arrays import F64, I32, U8, I32Matrix
from plainly.engine.kernel import inline_kernel, kernel
from plainly.normalization.alphabet import EDGE, LETTERS, VOWEL, Alphabet
from plainly.normalization.lexicon import STEPS

#: [table, letter, letter]. A drop or an addition costs the lesser of its two tables.
EditCosts: TypeAlias = Annotated[U8, 3]
(
    CHANGE,  # standard letter, written letter
    DROP_AFTER,  # standard letter before, standard letter
    DROP_BEFORE,  # standard letter after, standard letter
    ADD_AFTER,  # written letter before, written letter
    ADD_BEFORE,  # written letter after, written letter
    TABLES,
) = range(6)
COSTS_SHAPE = (TABLES, LETTERS, LETTERS)
SWAP_COST = 9 * STEPS // 2


@inline_kernel
def _letter(word: U8, at: int, length: int) -> int:
    return word[at] & (LETTERS - 1) if 0 <= at < length else EDGE


@kernel
def addition_costs(costs: EditCosts, written: U8, length: int, out: I32) -> None:
    """For each written letter, the cost of its having been added."""
    for at in range(length):
        letter = _letter(written, at, length)
        out[at] = min(
            costs[ADD_AFTER, _letter(written, at - 1, length), letter],
            costs[ADD_BEFORE, _letter(written, at + 1, length), letter],
        )


@kernel
def shared_ends(first: U8, first_length: int, second: U8, second_length: int) -> tuple[int, int]:
    """The lengths of two words' common start, and of the common end of the rest."""
    start = end = 0
    shorter = min(first_length, second_length)
    while start < shorter and first[start] == second[start]:
        start += 1
    while (
        end < shorter - start and first[first_length - 1 - end] == second[second_length - 1 - end]
    ):
        end += 1
    return start, end


@kernel
def writing_cost(
    costs: EditCosts,
    standard: U8,
    size: int,
    written: U8,
    length: int,
    adding: I32,
    grid: I32Matrix,
) -> int:
    """`adding` holds the `addition_costs` of the written word."""
    start, end = shared_ends(standard, size, written, length)
    rows, columns = size - start - end, length - start - end
    grid[0, 0] = 0
    for j in range(columns):
        grid[0, j + 1] = grid[0, j] + adding[start + j]
    for i in range(rows):
        before, letter = _letter(standard, start + i - 1, size), _letter(standard, start + i, size)
        after = _letter(standard, start + i + 1, size)
        dropping = min(costs[DROP_AFTER, before, letter], costs[DROP_BEFORE, after, letter]) + 0
        best = grid[i + 1, 0] = grid[i, 0] + dropping
        for j in range(columns):
            mark = written[start + j] & (LETTERS - 1)
            best = min(best + adding[start + j], grid[i, j + 1] + dropping)
            best = min(best, grid[i, j] + costs[CHANGE, letter, mark])
            if i and j and before == mark and letter == written[start + j - 1]:
                best = min(best, grid[i - 1, j - 1] + SWAP_COST)
            grid[i + 1, j + 1] = best
    return int(grid[rows, columns])


def plain_chances(alphabet: Alphabet) -> F64:
    """Before learning: a writer leaves out diacritics and marks, and slips on the keyboard."""
    bases, sounds = alphabet.bases[:LETTERS], alphabet.sounds[:, VOWEL]
    same, is_mark = np.eye(LETTERS, dtype=bool), bases == 0
    nats = np.empty(COSTS_SHAPE)
    nats[CHANGE] = np.select(
        [
            same,
            bases[:, None] == np.arange(LETTERS),
            bases[:, None] == bases,
            alphabet.adjacent > 0,
            (sounds[:, None] == sounds) & (sounds > 0),
        ],
        [0, 0.6, 3, 5.5, 6],
        8.5,
    )
    dropping = np.select([is_mark & ~same, same], [1.5, 3], 4.5)
    adding = np.select([same, is_mark & ~same, alphabet.adjacent > 0], [4, 4, 6], 8.5)
    nats[[DROP_AFTER, DROP_BEFORE]] = dropping
    nats[[ADD_AFTER, ADD_BEFORE]] = adding
    return np.exp(-nats)


def as_costs(chances: F64) -> EditCosts:
    """Fewer levels pack smaller."""
    return np.asarray(2 * np.round(-STEPS * np.log(np.minimum(chances, 1)) / 2), np.uint8)
