"""The best candidates for one word so far, by their frequency less the cost of the edits."""

from typing import NamedTuple

import numpy as np

from plainly.engine.arrays import I32, U8, I32Matrix, U8Matrix
from plainly.engine.kernel import kernel
from plainly.engine.unicode import copy_bytes
from plainly.normalization.alphabet import ROW
from plainly.normalization.edit_costs import EditCosts, shared_ends, writing_cost
from plainly.normalization.lexicon import STEPS

MOST_CANDIDATES = 24
NOT_LISTED = -1
# The columns of `Shortlist.entries`.
SIZE, WORD, FREQUENCY, COST, SOURCE, LISTING, RULE_CHANCE, FLAGS, COLUMNS = range(9)
# The items of `Shortlist.state`. No candidate stays whose score is under the floor, which is kept
# within the spread of the best one.
COUNT, FLOOR, SPREAD, WRITTEN_SIZE, READ_SIZE, STATE_SIZE = range(6)
#: A rewrite rule has been seen to make its candidate, so that costs no more than this.
_RULE_COST = 4 * STEPS


class Shortlist(NamedTuple):
    written: U8  # the word, encoded
    read: U8  # the same, with digits read out and no letter thrice
    adding: I32  # the `addition_costs` of `read`
    state: I32
    draft: U8  # the candidate on offer
    offered: I32  # its entry
    words: U8Matrix
    entries: I32Matrix
    grid: I32Matrix


def empty_shortlist() -> Shortlist:
    written, read, draft = np.zeros((3, 2 * ROW), np.uint8)
    adding, state, offered = np.zeros((3, ROW), np.int32)
    words = np.zeros((MOST_CANDIDATES, ROW), np.uint8)
    entries, grid = np.zeros((MOST_CANDIDATES, COLUMNS), np.int32), np.zeros((ROW, ROW), np.int32)
    return Shortlist(written, read, adding, state, draft, offered, words, entries, grid)


@kernel
def are_equal(first: U8, first_size: int, second: U8, second_size: int) -> bool:
    return (
        first_size == second_size
        and shared_ends(first, first_size, second, second_size)[0] == first_size
    )


@kernel
def offer(shortlist: Shortlist, costs: EditCosts) -> None:
    """Keep the draft, if it is new and good enough. One that a list offers always is."""
    state, offered, entries = shortlist.state, shortlist.offered, shortlist.entries
    draft, size = shortlist.draft, offered[SIZE] + 0
    if are_equal(draft, size, shortlist.written, state[WRITTEN_SIZE]):
        return
    row, lowest = state[COUNT] + 0, 1 << 20
    for other in range(state[COUNT]):
        if are_equal(draft, size, shortlist.words[other], entries[other, SIZE]):
            entries[other, RULE_CHANCE] = max(entries[other, RULE_CHANCE], offered[RULE_CHANCE])
            return
        score = entries[other, FREQUENCY] - entries[other, COST]
        if state[COUNT] == MOST_CANDIDATES and entries[other, LISTING] < 0 and score < lowest:
            row, lowest = other, score
    offered[COST] = writing_cost(
        costs, draft, size, shortlist.read, state[READ_SIZE], shortlist.adding, shortlist.grid
    )
    if offered[RULE_CHANCE]:
        offered[COST] = min(offered[COST], _RULE_COST)
    score = offered[FREQUENCY] - offered[COST]
    is_behind = score < state[FLOOR] or (state[COUNT] == MOST_CANDIDATES and score <= lowest)
    if row == MOST_CANDIDATES or (is_behind and offered[LISTING] == NOT_LISTED):
        return
    copy_bytes(draft, 0, size, shortlist.words[row], 0)
    for column in range(COLUMNS):
        entries[row, column] = offered[column]
    state[COUNT] = max(state[COUNT], row + 1)
    state[FLOOR] = max(state[FLOOR], score - state[SPREAD])
