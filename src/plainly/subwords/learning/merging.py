"""The merge engine of BPE and WordPiece.

The distinct words lie end to end as linked symbols, and each pair has a list of the places where
it occurs, in order. A merge visits only those places, and recounts only their neighbours.
"""

from typing import NamedTuple

import numpy as np

from plainly.engine.arrays import I32, I64, U8, I32Matrix
from plainly.engine.kernel import inline_kernel, kernel
from plainly.subwords.learning.queue import Queue, dequeue, empty_queue, enqueue

#: No piece is longer. Without a limit, one long word could make pieces of any length.
MAX_PIECE_LETTERS = 100
_NONE = -1
_LEFT, _RIGHT, _BOTH = range(3)


class _Places(NamedTuple):
    """Per letter of the corpus; those inside a merged symbol are no longer linked."""

    symbols: I32
    weights: I64  # the count of its word
    before: I32  # the neighbouring symbols in its word
    after: I32
    pairs: I32  # the pair that starts here
    earlier: I32  # the neighbouring places of that pair
    later: I32


class _PairCounts(NamedTuple):
    used: I64  # one item
    sides: I32Matrix  # its symbols
    siblings: I32Matrix  # per side: an older pair with the same symbol there
    counts: I64
    firsts: I32  # the ends of its list of places
    lasts: I32
    is_changed: U8
    changed: I32  # a stack of those that must be scored again
    changes: I64  # one item: its height


class _Symbols(NamedTuple):
    counts: I64
    lengths: I32
    newest: I32Matrix  # per side, and for both: the last pair made with the symbol there


def learn_merges(
    letters: I32,
    offsets: I64,
    counts: I64,
    alphabet: int,
    most: int,
    min_count: int,
    *,
    by_likelihood: bool,
) -> list[tuple[int, int]]:
    """Up to `most` merges for the words `letters[offsets[i]:offsets[i + 1]]`.

    Merge `i` makes the symbol `alphabet + i`. A pair's score is its count, which
    `by_likelihood` divides by the counts of its symbols. Ties go to the pair that occurs first.
    """
    size = len(letters)
    most = min(most, size)
    before, after = np.arange(-1, size - 1, dtype=np.int32), np.arange(1, size + 1, dtype=np.int32)
    before[offsets[:-1]] = after[offsets[1:] - 1] = _NONE
    weights = np.repeat(counts, np.diff(offsets))
    places = _Places(letters.copy(), weights, before, after, *np.empty((3, size), np.int32))
    symbols = _Symbols(
        np.bincount(letters, weights, alphabet + most).astype(np.int64),
        np.ones(alphabet + most, np.int32),
        np.full((alphabet + most, 3), _NONE, np.int32),
    )
    room = 3 * size  # each place starts a pair, and its merging makes two more at most
    # Sorted by their left letter, the first pairs come about just as a merge's new pairs do.
    by_letter = np.argsort(letters.astype(np.min_scalar_type(alphabet)), kind="stable")
    merges = np.empty((most, 2), np.int32)
    rules = (alphabet, min_count, by_likelihood)
    made = _merge_all(places, _no_pairs(room), symbols, empty_queue(room), by_letter, rules, merges)
    return [(left, right) for left, right in merges[:made].tolist()]


def _no_pairs(room: int) -> _PairCounts:
    return _PairCounts(
        used=np.zeros(1, np.int64),
        sides=np.empty((room, 2), np.int32),
        siblings=np.empty((room, 2), np.int32),
        counts=np.zeros(room, np.int64),
        firsts=np.empty(room, np.int32),
        lasts=np.empty(room, np.int32),
        is_changed=np.zeros(room, np.uint8),
        changed=np.empty(room, np.int32),
        changes=np.zeros(1, np.int64),
    )


@inline_kernel
def _note_change(pairs: _PairCounts, pair: int) -> None:
    if not pairs.is_changed[pair]:
        pairs.is_changed[pair] = True
        pairs.changed[pairs.changes[0]] = pair
        pairs.changes[0] += 1


@kernel
def _link(places: _Places, pairs: _PairCounts, symbols: _Symbols, place: int, side: int) -> None:
    """Count the pair at `place`.

    All pairs with a given symbol on the other side are made in one go. So if this pair
    exists, it is the newest of its symbol on `side`, and no hash table is needed.
    """
    left, right = places.symbols[place], places.symbols[places.after[place]]
    side = _BOTH if left == right else side
    pair = symbols.newest[left if side == _LEFT else right, side] + 0
    if pair == _NONE or pairs.sides[pair, _LEFT] != left or pairs.sides[pair, _RIGHT] != right:
        pair = pairs.used[0]
        pairs.used[0] += 1
        pairs.firsts[pair] = pairs.lasts[pair] = _NONE
        for end, symbol in enumerate((left, right)):
            pairs.sides[pair, end], pairs.siblings[pair, end] = symbol, symbols.newest[symbol, end]
            symbols.newest[symbol, end] = pair
        if side == _BOTH:
            symbols.newest[left, _BOTH] = pair
    places.pairs[place], places.earlier[place], places.later[place] = pair, pairs.lasts[pair], _NONE
    if pairs.lasts[pair] == _NONE:
        pairs.firsts[pair] = place
    else:
        places.later[pairs.lasts[pair]] = place
    pairs.lasts[pair] = place
    pairs.counts[pair] += places.weights[place]
    _note_change(pairs, pair)


@kernel
def _unlink(places: _Places, pairs: _PairCounts, place: int) -> None:
    pair, earlier, later = places.pairs[place], places.earlier[place], places.later[place]
    if earlier == _NONE:
        pairs.firsts[pair] = later
    else:
        places.later[earlier] = later
    if later == _NONE:
        pairs.lasts[pair] = earlier
    else:
        places.earlier[later] = earlier
    pairs.counts[pair] -= places.weights[place]
    _note_change(pairs, pair)


@inline_kernel
def _merge(places: _Places, pairs: _PairCounts, symbols: _Symbols, pair: int, merged: int) -> None:
    while pairs.firsts[pair] != _NONE:
        place = pairs.firsts[pair]
        right = places.after[place]
        before, after = places.before[place], places.after[right]
        _unlink(places, pairs, place)
        places.symbols[place], places.after[place] = merged, after
        symbols.counts[merged] += places.weights[place]
        if before != _NONE:
            _unlink(places, pairs, before)
            _link(places, pairs, symbols, before, _LEFT)
        if after != _NONE:
            _unlink(places, pairs, right)
            places.before[after] = place
            _link(places, pairs, symbols, place, _RIGHT)


@inline_kernel
def _note_pairs_of(pairs: _PairCounts, symbols: _Symbols, queue: Queue, symbol: int) -> None:
    """Note every queued pair with this symbol, and drop the others from its lists for good."""
    for side in range(2):
        pair = symbols.newest[symbol, side]
        while pair != _NONE:
            _note_change(pairs, pair)
            older = pairs.siblings[pair, side]
            while older != _NONE and not (queue.nodes[older] or pairs.is_changed[older]):
                older = pairs.siblings[older, side]
            pairs.siblings[pair, side] = older
            pair = older


@inline_kernel
def _score_changed(
    pairs: _PairCounts, symbols: _Symbols, queue: Queue, min_count: int, by_likelihood: bool
) -> None:
    for pair in pairs.changed[: pairs.changes[0]]:
        pairs.is_changed[pair] = False
        left, right = pairs.sides[pair, _LEFT], pairs.sides[pair, _RIGHT]
        letters = symbols.lengths[left] + symbols.lengths[right]
        if pairs.counts[pair] < min_count or letters > MAX_PIECE_LETTERS:
            dequeue(queue, pair)
            continue
        chance = float(symbols.counts[left]) * symbols.counts[right] if by_likelihood else 1.0
        enqueue(queue, pair, pairs.counts[pair] / chance, pairs.firsts[pair])
    pairs.changes[0] = 0


@kernel
def _merge_all(
    places: _Places,
    pairs: _PairCounts,
    symbols: _Symbols,
    queue: Queue,
    by_letter: I64,
    rules: tuple[int, int, bool],
    merges: I32Matrix,
) -> int:
    alphabet, min_count, by_likelihood = rules
    for place in by_letter:
        if places.after[place] != _NONE:
            _link(places, pairs, symbols, place, _RIGHT)
    for step in range(len(merges)):
        _score_changed(pairs, symbols, queue, min_count, by_likelihood)
        if queue.size[0] == 0:
            return step
        pair, merged = queue.heap[1], alphabet + step
        _merge(places, pairs, symbols, pair, merged)
        symbols.lengths[merged] = 0
        for side in range(2):
            symbol = merges[step, side] = pairs.sides[pair, side]
            symbols.counts[symbol] -= symbols.counts[merged]
            symbols.lengths[merged] += symbols.lengths[symbol]
            if by_likelihood:  # a rarer symbol raises the score of all its pairs
                _note_pairs_of(pairs, symbols, queue, symbol)
    return len(merges)
