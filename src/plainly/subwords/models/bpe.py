"""Byte-pair encoding: joins neighbouring pieces, in the order in which the merges were learned.

Sennrich, Haddow and Birch (2016), Neural Machine Translation of Rare Words with Subword Units.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from plainly.engine.arrays import I32, I64, U8, I32Matrix
from plainly.engine.kernel import inline_kernel, kernel
from plainly.engine.simd import BLOCK, least_in_block
from plainly.engine.unicode import code_point, width
from plainly.subwords.pairs import NO_VALUE, pair_table, value_of
from plainly.subwords.splits import ADDED, END, START, Splits, Tiling
from plainly.subwords.trie import NO_PIECE, Trie, longest_match, trie_of

_PLACE_BITS = 32  # a bid is a merge's rank above its place, so the least bid is the next merge
_NO_BID = NO_VALUE << _PLACE_BITS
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

    def spell(self, splits: Splits, tiling: Tiling) -> None:
        places = BLOCK * (len(splits.data) // (BLOCK - 1) + _GROUP_WORDS)
        _spell(
            self,
            splits,
            tiling,
            np.empty(5 * places, np.int32),
            np.empty(places + 2 * _GROUP_WORDS, np.int64),
        )


class _MergeGroup(NamedTuple):
    """Words that are merged side by side. Each has a run of places, from its base on."""

    ids: I32  # of the linked pieces, each at the place of its first letter
    starts: I32  # in the data
    before: I32
    after: I32
    # Per word, a tree with a leaf for each place, so that a merge takes logarithmic time. Node `i`
    # holds the least bid of block `i + 1`. Block 0 is the top, and all that most words need.
    bids: I64
    inner: I32  # at a base: the number of nodes that come before the leaves
    busy: I64  # the bases of the words that may have merges left
    best: I64  # their least bids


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
    return Bpe(
        byte_level,
        alphabets,
        unknown,
        fuses_unknown,
        np.array(byte_ids, np.int32),
        trie_of(whole_words) if whole_words else np.empty(0, np.int64),
        pair_table(lefts, rights, list(ranks.values())),
        results,
    )


@inline_kernel
def _bid(model: Bpe, left: int, right: int, place: int) -> int:
    return (value_of(model.ranks, left, right) << _PLACE_BITS) | place


@kernel
def _pass_up(bids: I64, base: int, node: int) -> None:
    while node >= BLOCK:
        node = node // BLOCK - 1
        bids[base + node] = least_in_block(bids, base + (node + 1) * BLOCK)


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


@inline_kernel
def _lay_out(model: Bpe, data: U8, start: int, end: int, group: _MergeGroup, base: int) -> int:
    """Put a word after `base`, between two places that never merge. Returns the next base."""
    inner = group.inner[base] = (end - start) // (BLOCK - 1)
    for block in range(inner + 1):
        for node in range(BLOCK):
            group.bids[base + block * BLOCK + node] = _NO_BID
    last, last_id, first, follows_unknown = base, NO_PIECE, start, False
    while start < end:
        id, stop = _letter(model, data, first, start, end)
        is_unknown = id == _NONE
        is_left_out = False
        if is_unknown:
            id = model.unknown
            is_left_out = last > base and (
                id == NO_PIECE or (follows_unknown and model.fuses_unknown)
            )
        if not is_left_out:
            group.bids[inner + last] = _bid(model, last_id, id, last)
            last, last_id = last + 1, id
            group.ids[last], group.starts[last] = id, start
            group.before[last], group.after[last] = last - 1, last + 1
        start, follows_unknown = stop, is_unknown
    group.ids[base] = group.ids[last + 1] = NO_PIECE
    group.starts[last + 1], group.after[last + 1] = end, _NONE
    for node in range(inner - 1, -1, -1):
        group.bids[base + node] = least_in_block(group.bids, base + (node + 1) * BLOCK)
    return base + (inner + 1) * BLOCK


@inline_kernel
def _merge(model: Bpe, group: _MergeGroup, base: int, bid: int) -> None:
    ids, bids, inner = group.ids, group.bids, group.inner[base] + 0
    place, merged = bid & 0x7FFFFFFF, model.results[bid >> _PLACE_BITS]
    left, right = group.before[place] + 0, group.after[place] + 0
    after = group.after[right] + 0
    bids[inner + left] = _bid(model, ids[left], merged, left)
    bids[inner + place] = _bid(model, merged, ids[after], place)
    bids[inner + right] = _NO_BID
    ids[place], group.after[place], group.before[after] = merged, after, place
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
        while group.after[place] != _NONE:
            start, id, place = group.starts[place], group.ids[place], group.after[place] + 0
            tiling.ids[start], tiling.ends[start] = id, group.starts[place]
        base += (group.inner[base] + 1) * BLOCK


@inline_kernel
def _is_whole(model: Bpe, data: U8, start: int, end: int, tiling: Tiling) -> bool:
    if len(model.whole_words) == 0:
        return False
    tiling.ids[start], tiling.ends[start] = longest_match(model.whole_words, data, start, end)
    return bool(tiling.ends[start] == end)


@inline_kernel
def _group_in(small: I32, large: I64) -> _MergeGroup:
    size = len(small) // 5
    ids, starts, before = small[:size], small[size : 2 * size], small[2 * size : 3 * size]
    after, inner = small[3 * size : 4 * size], small[4 * size :]
    busy, best = large[size : size + _GROUP_WORDS], large[size + _GROUP_WORDS :]
    return _MergeGroup(ids, starts, before, after, large[:size], inner, busy, best)


@kernel
def _spell(model: Bpe, splits: Splits, tiling: Tiling, small: I32, large: I64) -> None:
    """The last two are scratch space."""
    data, rows, group = splits.data, splits.rows, _group_in(small, large)
    for first in range(0, len(rows), _GROUP_WORDS):
        used = members = 0
        for row in range(first, min(first + _GROUP_WORDS, len(rows))):
            start, end = rows[row, START], rows[row, END]
            if rows[row, ADDED] == NO_PIECE and not _is_whole(model, data, start, end, tiling):
                group.busy[members], members = used, members + 1
                used = _lay_out(model, data, start, end, group, used)
        _merge_all(model, group, members)
        _write_out(group, used, tiling)
