"""How unlikely it is that one word was written for another: an edit distance with learned costs."""

from plainly.engine.arrays import I32, U8
from plainly.engine.kernel import inline_kernel, kernel
from plainly.normalization.alphabet import EDGE, LETTERS, ROW

# The costs are six tables, each indexed by three letters:
(
    CHANGE_AFTER,  # standard letter before, standard, written; added to the next
    CHANGE_BEFORE,  # standard letter after, standard, written
    DROP,  # standard letter before, standard, standard letter after
    ADD,  # written letter before, written, written letter after
    TWO_AS_ONE,  # two standard letters, written
    ONE_AS_TWO,  # standard, two written letters
    TABLES,
) = range(7)
COSTS_SIZE = TABLES * LETTERS**3 + 1  # the last item is the cost of a swap

# A cell of the grid holds its cost times 8, plus the step that led to it.
KEEP_STEP, CHANGE_STEP, DROP_STEP, ADD_STEP, TWO_AS_ONE_STEP, ONE_AS_TWO_STEP, SWAP_STEP = range(7)
GRID_SIZE = ROW * ROW
TOO_COSTLY = 1 << 20


@kernel
def number_letters(numbers: U8, word: U8, start: int, end: int, out: U8) -> None:
    """Write the letters' numbers from `out[1]` on, with an edge on both sides."""
    out[0] = out[end - start + 1] = EDGE
    for at in range(start, end):
        out[at - start + 1] = numbers[word[at]]


@inline_kernel
def _row(table: int, first: int, second: int) -> int:
    return ((table * LETTERS + first) * LETTERS + second) * LETTERS


@inline_kernel
def _step(cell: int, cost: int, step: int) -> int:
    return (cell & ~7) + (cost << 3) + step


@kernel
def writing_cost(
    costs: U8, standard: U8, rows: int, written: U8, columns: int, limit: int, grid: I32
) -> int:
    """The cost between two words given by `number_letters`; TOO_COSTLY if surely over `limit`."""
    grid[0] = 0
    adding = (ROW - 1) * ROW  # the grid's last row holds the cost of adding each letter
    for j in range(1, columns + 1):
        grid[adding + j] = costs[_row(ADD, written[j - 1], written[j]) + written[j + 1]]
        grid[j] = _step(grid[j - 1], grid[adding + j], ADD_STEP)
    last_least = 0
    for i in range(1, rows + 1):
        before, letter, after = standard[i - 1], standard[i], standard[i + 1]
        dropping = costs[_row(DROP, before, letter) + after] + 0
        change, change_too = _row(CHANGE_AFTER, before, letter), _row(CHANGE_BEFORE, after, letter)
        here, above = i * ROW, (i - 1) * ROW
        least = best = grid[here] = _step(grid[above], dropping, DROP_STEP)
        for j in range(1, columns + 1):
            mark, diagonal = written[j], grid[above + j - 1]
            best = min(
                _step(best, grid[adding + j], ADD_STEP), _step(grid[above + j], dropping, DROP_STEP)
            )
            changing = costs[change + mark] + 0 + costs[change_too + mark]
            best = min(best, _step(diagonal, changing, mark != letter))
            if j > 1:
                cost = costs[_row(ONE_AS_TWO, letter, written[j - 1]) + mark]
                best = min(best, _step(grid[above + j - 2], cost, ONE_AS_TWO_STEP))
            if i > 1:
                cost = costs[_row(TWO_AS_ONE, before, letter) + mark]
                best = min(best, _step(grid[above - ROW + j - 1], cost, TWO_AS_ONE_STEP))
                if before == mark and letter == written[j - 1]:
                    best = min(best, _step(grid[above - ROW + j - 2], costs[-1], SWAP_STEP))
            grid[here + j] = best
            least = min(least, best)
        if min(least, last_least) >> 3 > limit:
            return TOO_COSTLY
        last_least = least
    return int(grid[rows * ROW + columns] >> 3)
