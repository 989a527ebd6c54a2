"""The unigram model's encoder: the likeliest spelling, by Viterbi's algorithm."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from plainly.engine.arrays import F64, I32, U8
from plainly.engine.kernel import inline_kernel, kernel
from plainly.engine.unicode import width
from plainly.subwords.splits import ADDED, END, START, Splits, Tiling
from plainly.subwords.trie import NO_NODE, NO_PIECE, ROOT, Trie, child_of, id_at, node_ids, trie_of

_UNKNOWN_PENALTY = 10.0  # below the least likely piece, as in SentencePiece


class Unigram(NamedTuple):
    byte_level: bool
    pieces: Trie
    scores: F64  # per node of the trie
    unknown: int
    unknown_score: float
    byte_ids: I32  # spell out an unknown character; empty if `unknown` stands for it

    def spell(self, splits: Splits, tiling: Tiling) -> None:
        room = len(splits.data) + 1
        paths = _ViterbiPaths(np.empty(room), np.empty(room, np.int32), np.empty(room, np.int32))
        _spell(self, splits, tiling, paths)


class _ViterbiPaths(NamedTuple):
    """Per place in a word: the score of the best spelling up to it, and that one's last piece."""

    scores: F64
    ids: I32
    starts: I32


def unigram_model(
    ids: Mapping[bytes, int],
    scores: Sequence[float],
    unknown: int,
    byte_ids: Sequence[int],
    *,
    byte_level: bool,
) -> Unigram:
    pieces = trie_of(ids)
    node_scores = np.array([*scores, -np.inf])[node_ids(pieces)]  # NO_PIECE picks the last
    unknown_score = min(scores) - _UNKNOWN_PENALTY
    return Unigram(
        byte_level, pieces, node_scores, unknown, unknown_score, np.array(byte_ids, np.int32)
    )


@inline_kernel
def _offer(paths: _ViterbiPaths, start: int, end: int, piece: int, score: float) -> None:
    if score > paths.scores[end]:
        paths.scores[end], paths.ids[end], paths.starts[end] = score, piece, start


@inline_kernel
def _find_paths(model: Unigram, word: U8, paths: _ViterbiPaths) -> None:
    for place in range(len(word)):
        paths.scores[place + 1] = -np.inf
    paths.scores[0], start = 0.0, 0
    while start < len(word):
        letter_end = start + (1 if model.byte_level else width(word[start]))
        node, known, so_far = ROOT, False, paths.scores[start]
        for end in range(start + 1, len(word) + 1):
            node = child_of(model.pieces, node, word[end - 1])
            if node == NO_NODE:
                break
            known |= (end == letter_end) & (id_at(model.pieces, node) != NO_PIECE)
            _offer(paths, start, end, id_at(model.pieces, node), so_far + model.scores[node])
        if not known:
            _offer(paths, start, letter_end, NO_PIECE, so_far + model.unknown_score)
        start = letter_end


@kernel
def _spell(model: Unigram, splits: Splits, tiling: Tiling, paths: _ViterbiPaths) -> None:
    ids, ends = tiling
    for row in range(len(splits.rows)):
        if splits.rows[row, ADDED] != NO_PIECE:
            continue
        first, last = splits.rows[row, START] + 0, splits.rows[row, END] + 0
        _find_paths(model, splits.data[first:last], paths)
        end = last
        while end > first:
            piece, start = paths.ids[end - first], first + paths.starts[end - first]
            ids[start], ends[start] = model.unknown if piece == NO_PIECE else piece, end
            if piece == NO_PIECE and len(model.byte_ids) > 0:
                for at in range(start, end):
                    ids[at], ends[at] = model.byte_ids[splits.data[at]], at + 1
            elif end < last and ids[start] == ids[end] == model.unknown:
                ends[start] = ends[end]  # one unknown piece stands for a whole run
            end = start
