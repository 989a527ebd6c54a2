"""Aligns romanized words with their native spellings, by expectation maximization."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from plainly.engine.arrays import F64, I32, I64, U8, I32Matrix
from plainly.engine.kernel import inline_kernel, kernel
from plainly.transliteration.letters import LETTERS, MAX_LETTERS

LONGEST_CHUNK = 3  # characters that one letter may stand for
_SIDE = MAX_LETTERS + 1
_ROUNDS = 8
#: Left alone, the alignment would rather give one letter a whole syllable and the next nothing.
_SIZE_PRIOR = np.array([0.5, 1, 0.3, 0.03])
_RAREST = 2.5  # expected uses that a graphone needs

Graphone = tuple[str, str]


class _WordPairs(NamedTuple):
    letters: U8  # 0 to 25
    letter_offsets: I64
    chunks: I32Matrix  # by native position and size: the id of the characters that end there
    chunk_offsets: I64


def align(pairs: Sequence[tuple[str, str]]) -> list[list[Graphone] | None]:
    """For each pair, its letters with what each stands for; None if that is too unusual."""
    ids = {"": 0}
    chunks = [
        ids.setdefault(native[max(end - size, 0) : end], len(ids))
        for _, native in pairs
        for end in range(len(native) + 1)
        for size in range(LONGEST_CHUNK + 1)
    ]
    letters = np.frombuffer("".join(roman for roman, _ in pairs).encode(), np.uint8) - ord("a")
    table = _WordPairs(
        letters,
        np.cumsum([0, *(len(roman) for roman, _ in pairs)]),
        np.array(chunks, np.int32).reshape(-1, LONGEST_CHUNK + 1),
        np.cumsum([0, *(len(native) + 1 for _, native in pairs)]),
    )
    prior = np.repeat(_SIZE_PRIOR[[len(chunk) for chunk in ids]], LETTERS)
    odds, grids = prior.copy(), np.zeros((2, _SIDE * _SIDE))
    for _ in range(_ROUNDS):
        counts = np.zeros(len(odds))
        _count(table, odds, grids[0], grids[1], counts)
        odds = counts / counts.sum() * prior
    odds[counts < _RAREST] = 0
    chosen = np.full(len(letters), -1, np.int32)
    _choose(table, odds, grids[0], chosen)
    names, found = list(ids), chosen.tolist()
    return [
        None if found[at] < 0 else [(c, names[found[at + i]]) for i, c in enumerate(roman)]
        for (roman, _), at in zip(pairs, table.letter_offsets.tolist(), strict=False)
    ]


@inline_kernel
def _graphone(pairs: _WordPairs, pair: int, row: int, column: int, size: int) -> int:
    """The letter before `row` with the `size` characters before `column`."""
    chunk = pairs.chunks[pairs.chunk_offsets[pair] + column, size]
    return int(chunk * LETTERS + pairs.letters[pairs.letter_offsets[pair] + row - 1])


@kernel
def _forward(
    pairs: _WordPairs, pair: int, odds: F64, best_only: bool, grid: F64
) -> tuple[int, int]:
    """Fill `grid` with the odds of each two prefixes, and return its last row and column."""
    rows = pairs.letter_offsets[pair + 1] - pairs.letter_offsets[pair]
    columns = pairs.chunk_offsets[pair + 1] - pairs.chunk_offsets[pair] - 1
    grid[: (rows + 1) * _SIDE] = 0
    grid[0] = 1
    for row in range(1, rows + 1):
        for column in range(columns + 1):
            at = row * _SIDE + column
            for size in range(min(column, LONGEST_CHUNK) + 1):
                path = grid[at - _SIDE - size] * odds[_graphone(pairs, pair, row, column, size)]
                grid[at] = max(grid[at], path) if best_only else grid[at] + path
    return rows, columns


@kernel
def _count(pairs: _WordPairs, odds: F64, forward: F64, backward: F64, counts: F64) -> None:
    for pair in range(len(pairs.letter_offsets) - 1):
        rows, columns = _forward(pairs, pair, odds, False, forward)
        last = rows * _SIDE + columns
        if forward[last] < 1e-250:
            continue
        backward[:last] = 0
        backward[last] = 1 / forward[last]
        for row in range(rows, 0, -1):
            for column in range(columns + 1):
                at = row * _SIDE + column
                for size in range(min(column, LONGEST_CHUNK) + 1):
                    graphone = _graphone(pairs, pair, row, column, size)
                    rest = odds[graphone] * backward[at]
                    backward[at - _SIDE - size] += rest
                    counts[graphone] += forward[at - _SIDE - size] * rest


@kernel
def _choose(pairs: _WordPairs, odds: F64, grid: F64, chosen: I32) -> None:
    for pair in range(len(pairs.letter_offsets) - 1):
        rows, column = _forward(pairs, pair, odds, True, grid)
        if grid[rows * _SIDE + column] == 0:
            continue
        for row in range(rows, 0, -1):
            at = row * _SIDE + column
            for size in range(min(column, LONGEST_CHUNK) + 1):
                graphone = _graphone(pairs, pair, row, column, size)
                if grid[at - _SIDE - size] * odds[graphone] == grid[at]:
                    chosen[pairs.letter_offsets[pair] + row - 1] = graphone // LETTERS
                    column -= size
                    break
