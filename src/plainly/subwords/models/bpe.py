"""Byte-pair encoding: joins neighbouring pieces, in the order in which the merges were learned."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from plainly.engine.arrays import I32, I64, U8
from plainly.engine.kernel import inline_kernel, kernel
from plainly.engine.simd import BLOCK, least_in_block
from plainly.engine.unicode import CODE_POINTS, code_point, width
from plainly.subwords.pairs import NO_VALUE, pair_table, value_of
from plainly.subwords.splitting import Draft
from plainly.subwords.trie import NO_PIECE

_PLACE_BITS = 32  # a bid is a merge's rank above its place, so the least bid is the next merge
_NO_BID = NO_VALUE << _PLACE_BITS
_GROUP_WORDS = 32
_NONE = -1


class Bpe(NamedTuple):
    byte_level: bool
    alphabet: I32  # the id of each byte or code point, or NO_PIECE for one that is dropped
    ranks: I64  # (left id, right id) → rank
    results: I32  # per rank

    def spell(self, draft: Draft, words: int, longest: int) -> None:
        letters = min(_GROUP_WORDS * longest, int(draft.word_ends[words - 1]) if words else 0)
        places = BLOCK * (letters // (BLOCK - 1) + _GROUP_WORDS)
        ids, starts, before, after, inner = np.empty((5, places), np.int32)
        bids, (busy, best) = np.empty(places, np.int64), np.empty((2, _GROUP_WORDS), np.int64)
        _spell(self, draft, words, _Group(ids, starts, before, after, bids, inner, busy, best))


class _Group(NamedTuple):
    """Words that are merged side by side. Each has a run of places, from its base on."""

    ids: I32  # of the linked pieces, each at the place of its first letter
    starts: I32  # in the draft
    before: I32
    after: I32
    # Per word, a tree with a leaf for each place, so that a merge takes logarithmic time. Node `i`
    # holds the least bid of block `i + 1`. Block 0 is the top, and all that most words need.
    bids: I64
    inner: I32  # at a base: the number of nodes that come before the leaves
    busy: I64  # the bases of the words that may have merges left
    best: I64  # their least bids


def bpe_model(
    letters: Mapping[int, int],
    merges: Sequence[tuple[int, int, int]],
    unknown: int,
    *,
    byte_level: bool,
) -> Bpe:
    """`letters` gives the ids of bytes or code points; a merge is (left, right, result)."""
    alphabet = np.full(256 if byte_level else CODE_POINTS, unknown, np.int32)
    alphabet[list(letters)] = list(letters.values())
    ranks = {merge[:2]: rank for rank, merge in enumerate(merges)}
    lefts, rights = [left for left, _ in ranks], [right for _, right in ranks]
    results = np.array([merge[2] for merge in merges], np.int32)
    return Bpe(byte_level, alphabet, pair_table(lefts, rights, list(ranks.values())), results)


@inline_kernel
def _bid(model: Bpe, left: int, right: int, place: int) -> int:
    return (value_of(model.ranks, left, right) << _PLACE_BITS) | place


@kernel
def _pass_up(bids: I64, base: int, node: int) -> None:
    while node >= BLOCK:
        node = node // BLOCK - 1
        bids[base + node] = least_in_block(bids, base + (node + 1) * BLOCK)


@inline_kernel
def _lay_out(model: Bpe, data: U8, start: int, end: int, group: _Group, base: int) -> int:
    """Put a word after `base`, between two places that never merge. Returns the next base."""
    inner = group.inner[base] = (end - start) // (BLOCK - 1)
    for block in range(inner + 1):
        for node in range(BLOCK):
            group.bids[base + block * BLOCK + node] = _NO_BID
    last, last_id = base, NO_PIECE
    while start < end:
        letter, step = data[start] + 0, 1
        if not model.byte_level:
            letter, step = code_point(data, start), width(letter)
        id = model.alphabet[letter] + 0
        if id != NO_PIECE or last == base:
            group.bids[inner + last] = _bid(model, last_id, id, last)
            last, last_id = last + 1, id
            group.ids[last], group.starts[last] = id, start
            group.before[last], group.after[last] = last - 1, last + 1
        start += step
    group.ids[base] = group.ids[last + 1] = NO_PIECE
    group.starts[last + 1], group.after[last + 1] = end, _NONE
    for node in range(inner - 1, -1, -1):
        group.bids[base + node] = least_in_block(group.bids, base + (node + 1) * BLOCK)
    return base + (inner + 1) * BLOCK


@inline_kernel
def _merge(model: Bpe, group: _Group, base: int, bid: int) -> None:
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
def _merge_all(model: Bpe, group: _Group, words: int) -> None:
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
def _write_out(group: _Group, used: int, draft: Draft) -> None:
    base = 0
    while base < used:
        place = base + 1
        while group.after[place] != _NONE:
            start, id, place = group.starts[place], group.ids[place], group.after[place] + 0
            draft.piece_ids[start], draft.piece_ends[start] = id, group.starts[place]
        base += (group.inner[base] + 1) * BLOCK


@kernel
def _spell(model: Bpe, draft: Draft, words: int, group: _Group) -> None:
    for first in range(0, words, _GROUP_WORDS):
        used, members = 0, min(_GROUP_WORDS, words - first)
        for member in range(members):
            start, end = draft.word_starts[first + member], draft.word_ends[first + member]
            group.busy[member] = used
            used = _lay_out(model, draft.data, start, end, group, used)
        _merge_all(model, group, members)
        _write_out(group, used, draft)
