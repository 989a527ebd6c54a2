"""Byte-pair encoding: joins neighbouring pieces, in the order in which the merges were learned.

Sennrich, Haddow and Birch (2016), Neural Machine Translation of Rare Words with Subword Units.
"""

from collections.abc import Mapping, Sequence
from itertools import product, repeat
from typing import NamedTuple

import numpy as np

from plainly.engine.arrays import I32, I64, U8, I32Matrix
from plainly.engine.kernel import inline_kernel, kernel
from plainly.engine.simd import BLOCK, copy_block, least_in_block
from plainly.engine.unicode import code_point, width
from plainly.subwords.pairs import NO_VALUE, pair_table, value_of
from plainly.subwords.splits import ADDED, END, START, Splits, Tiling
from plainly.subwords.trie import NO_PIECE, Trie, longest_match, trie_of

_LANE_BITS = 4  # a bid is a merge's rank above its lane in a block, so the least is the next merge
_LANES = BLOCK - 1
_NO_BID = NO_VALUE << _LANE_BITS
_NO_BIDS = np.full(BLOCK, _NO_BID, np.int32)
_ONES = np.ones(BLOCK, np.int32)
_GROUP_WORDS = 32
_NONE = -1


class Bpe(NamedTuple):
    byte_level: bool
    # The id of each byte or code point, or _NONE, as the last column is for all later ones. With
    # affixes there are four rows: for a letter that is first, alone, inside, and last.
    alphabets: I32Matrix
    unknown: int  # NO_PIECE drops unknown letters
    fuses_unknown: bool
    byte_ids: I32  # spell out an unknown character; empty if `unknown` stands for it
    whole_words: Trie  # pieces that are taken without merging; may be empty
    ranks: I64  # (left id, right id) → rank
    results: I32  # per rank
    byte_pair_bids: I32  # by two bytes, if every byte is a piece and there are no affixes

    def spell(self, splits: Splits, tiling: Tiling) -> None:
        letters, rows = len(splits.data), splits.rows
        if len(rows) > _GROUP_WORDS:
            letters = min(letters, _GROUP_WORDS * int((rows[:, END] - rows[:, START]).max()))
        places = 3 * letters + 2 * BLOCK * _GROUP_WORDS
        _spell(self, splits, tiling, np.empty((len(_MergeGroup._fields), places), np.int32))


class _MergeGroup(NamedTuple):
    """Words that are merged side by side. Each has a run of places, from its base on."""

    ids: I32  # of the linked pieces, each at the place of its first letter
    starts: I32  # in the data
    before: I32  # the distance to the neighbour
    after: I32
    # Per word, a tree with a leaf for each place, so that a merge takes logarithmic time. Node `i`
    # holds the least rank of block `i + 1`. Block 0 is the top, and all that most words need.
    bids: I32
    inner: I32  # at a base: the number of nodes that come before the leaves
    sizes: I32  # at a base: the distance to the next
    busy: I32  # the bases of the words that may have merges left
    best: I32  # their least bids


def bpe_model(
    letters: Sequence[Mapping[int, int]],
    merges: Sequence[tuple[int, int, int]],
    unknown: int,
    byte_ids: Sequence[int],
    whole_words: Mapping[bytes, int],
    *,
    byte_level: bool,
    fuses_unknown: bool,
) -> Bpe:
    """`letters` gives the rows of `alphabets`; a merge is (left, right, result)."""
    highest = max(max(ids, default=0) for ids in letters)
    alphabets = np.full((len(letters), highest + 2), _NONE, np.int32)
    for alphabet, ids in zip(alphabets, letters, strict=True):
        alphabet[list(ids)] = list(ids.values())
    ranks = {merge[:2]: rank for rank, merge in enumerate(merges)}
    lefts, rights = [left for left, _ in ranks], [right for _, right in ranks]
    results = np.array([merge[2] for merge in merges], np.int32)
    byte_pair_bids = np.empty(0, np.int32)
    if byte_level and len(letters) == 1 and len(letters[0]) == 256:
        units = alphabets[0, :256].tolist()
        pair_ranks = map(ranks.get, product(units, units), repeat(NO_VALUE))
        byte_pair_bids = np.fromiter(pair_ranks, np.int32) << _LANE_BITS
    return Bpe(
        byte_level,
        alphabets,
        unknown,
        fuses_unknown,
        np.array(byte_ids, np.int32),
        trie_of(whole_words) if whole_words else np.empty(0, np.int64),
        pair_table(lefts, rights, list(ranks.values())),
        results,
        byte_pair_bids,
    )


@inline_kernel
def _bid(model: Bpe, left: int, right: int, place: int) -> int:
    return (value_of(model.ranks, left, right) << _LANE_BITS) | (place & _LANES)


@inline_kernel
def _renew(bids: I32, base: int, node: int) -> None:
    least = least_in_block(bids, base + (node + 1) * BLOCK)
    bids[base + node] = least & ~_LANES | node & _LANES


@kernel
def _pass_up(bids: I32, base: int, node: int) -> None:
    while node >= BLOCK:
        node = node // BLOCK - 1
        _renew(bids, base, node)


@inline_kernel
def _letter(model: Bpe, data: U8, first: int, at: int, end: int) -> tuple[int, int]:
    """The id of the letter `at`, or _NONE, and where it ends."""
    letter, stop = data[at] + 0, at + 1
    if not model.byte_level:
        if letter & 0xC0 == 0x80:  # the rest of a character that is being spelled in bytes
            return model.byte_ids[letter] + 0, stop
        letter, stop = code_point(data, at), at + width(letter)
    rows, columns = model.alphabets.shape
    row = 2 * (at > first) + (stop == end) if rows > 1 else 0
    id = model.alphabets[row, min(letter, columns - 1)] + 0
    if id == _NONE and len(model.byte_ids):
        return model.byte_ids[data[at]] + 0, at + 1
    return id, stop


@kernel
def _put_letters(model: Bpe, data: U8, start: int, end: int, group: _MergeGroup, base: int) -> int:
    """Returns the place of the last."""
    last, last_id, first, follows_unknown = base, NO_PIECE, start, False
    while start < end:
        id, stop = _letter(model, data, first, start, end)
        is_unknown = id == _NONE
        id = model.unknown if is_unknown else id
        is_left_out = id == NO_PIECE or (is_unknown and follows_unknown and model.fuses_unknown)
        if last == base or not is_left_out:
            group.bids[group.inner[base] + last] = _bid(model, last_id, id, last)
            last, last_id = last + 1, id
            group.ids[last], group.starts[last] = id, start
        start, follows_unknown = stop, is_unknown
    return last


@inline_kernel
def _put_bytes(model: Bpe, data: U8, start: int, end: int, group: _MergeGroup, base: int) -> int:
    last, inner = base, group.inner[base] + 0
    for at in range(start, end):
        last += 1
        group.ids[last], group.starts[last] = model.alphabets[0, data[at]], at
        pair = (data[at] + 0) << 8 | data[min(at + 1, end - 1)]
        group.bids[inner + last] = model.byte_pair_bids[pair] | last & _LANES
    group.bids[inner + last] = _NO_BID
    return last


@inline_kernel
def _lay_out(model: Bpe, data: U8, start: int, end: int, group: _MergeGroup, base: int) -> int:
    """Put a word after `base`, between two places that never merge. Returns the next base."""
    inner, leaves = 0, BLOCK
    while leaves < end - start + 2:  # all leaves are equally deep, so the leftmost wins a tie
        inner, leaves = inner + leaves, leaves * BLOCK
    blocks = (inner + end - start + 1) // BLOCK + 1
    group.inner[base], group.sizes[base] = inner, blocks * BLOCK
    for block in range(blocks):
        copy_block(_NO_BIDS, 0, group.bids, base + block * BLOCK)
        copy_block(_ONES, 0, group.before, base + block * BLOCK)
        copy_block(_ONES, 0, group.after, base + block * BLOCK)
    if len(model.byte_pair_bids):
        last = _put_bytes(model, data, start, end, group, base)
    else:
        last = _put_letters(model, data, start, end, group, base)
    group.ids[base] = group.ids[last + 1] = NO_PIECE
    group.starts[last + 1], group.after[last + 1] = end, 0
    for node in range(blocks - 2, -1, -1):
        _renew(group.bids, base, node)
    return base + blocks * BLOCK


@inline_kernel
def _merge(model: Bpe, group: _MergeGroup, base: int, bid: int) -> None:
    ids, bids, inner = group.ids, group.bids, group.inner[base] + 0
    node = bid & _LANES
    while node < inner:
        node = (node + 1) * BLOCK + (least_in_block(bids, base + (node + 1) * BLOCK) & _LANES)
    place, merged = base + node - inner, model.results[bid >> _LANE_BITS]
    left, right = place - group.before[place], place + group.after[place]
    after = right + group.after[right]
    bids[inner + left] = _bid(model, ids[left], merged, left)
    bids[inner + place] = _bid(model, merged, ids[after], place)
    bids[inner + right] = _NO_BID
    ids[place], group.after[place], group.before[after] = merged, after - place, after - place
    if inner > 0:
        for changed in (left, place, right):
            _pass_up(bids, base, inner + changed - base)


@inline_kernel
def _merge_all(model: Bpe, group: _MergeGroup, words: int) -> None:
    """The words take turns, so that the CPU can wait for the look-ups of several at once."""
    while words > 0:
        busy = 0
        for word in range(words):
            base = group.busy[word]
            best = least_in_block(group.bids, base)
            group.busy[busy], group.best[busy] = base, best
            busy += best < _NO_BID
        words = busy
        for word in range(words):
            _merge(model, group, group.busy[word], group.best[word])


@inline_kernel
def _write_out(group: _MergeGroup, used: int, tiling: Tiling) -> None:
    base = 0
    while base < used:
        place = base + 1
        while group.after[place]:
            start, id, place = group.starts[place], group.ids[place], place + group.after[place]
            tiling.ids[start], tiling.ends[start] = id, group.starts[place]
        base += group.sizes[base]


@inline_kernel
def _is_whole(model: Bpe, data: U8, start: int, end: int, tiling: Tiling) -> bool:
    if len(model.whole_words) == 0:
        return False
    tiling.ids[start], tiling.ends[start] = longest_match(model.whole_words, data, start, end)
    return bool(tiling.ends[start] == end)


@kernel
def _spell(model: Bpe, splits: Splits, tiling: Tiling, room: I32Matrix) -> None:
    data, rows = splits.data, splits.rows
    group = _MergeGroup(
        room[0], room[1], room[2], room[3], room[4], room[5], room[6], room[7], room[8]
    )
    for first in range(0, len(rows), _GROUP_WORDS):
        used = members = 0
        for row in range(first, min(first + _GROUP_WORDS, len(rows))):
            start, end = rows[row, START], rows[row, END]
            if rows[row, ADDED] == NO_PIECE and not _is_whole(model, data, start, end, tiling):
                group.busy[members], members = used, members + 1
                used = _lay_out(model, data, start, end, group, used)
        _merge_all(model, group, members)
        _write_out(group, used, tiling)
