"""WordPiece's encoder: the longest match from the left, again and again."""

from collections.abc import Mapping
from typing import NamedTuple

from plainly.engine.kernel import kernel
from plainly.engine.unicode import count_characters
from plainly.subwords.splits import ADDED, END, START, Splits, Tiling
from plainly.subwords.trie import NO_PIECE, Trie, longest_match, trie_of


class WordPiece(NamedTuple):
    byte_level: bool
    openers: Trie
    followers: Trie  # the pieces that may continue a word, without their prefix
    unknown: int  # stands for a whole word that has no spelling, or too many letters
    max_letters: int

    def spell(self, splits: Splits, tiling: Tiling) -> None:
        _spell(self, splits, tiling)


def wordpiece_model(
    ids: Mapping[bytes, int], prefix: bytes, unknown: int, max_letters: int, *, byte_level: bool
) -> WordPiece:
    followers = {piece[len(prefix) :]: id for piece, id in ids.items() if piece.startswith(prefix)}
    openers = trie_of(ids)
    return WordPiece(
        byte_level, openers, trie_of(followers) if prefix else openers, unknown, max_letters
    )


def word_level_model(ids: Mapping[bytes, int], unknown: int) -> WordPiece:
    """No piece can follow another, so a word is one piece or unknown."""
    return WordPiece(True, trie_of(ids), trie_of({}), unknown, max(map(len, ids), default=0))


@kernel
def _spell(model: WordPiece, splits: Splits, tiling: Tiling) -> None:
    for row in range(len(splits.rows)):
        if splits.rows[row, ADDED] != NO_PIECE:
            continue
        start, end = splits.rows[row, START] + 0, splits.rows[row, END] + 0
        fits = end - start <= model.max_letters or (
            not model.byte_level and count_characters(splits.data, start, end) <= model.max_letters
        )
        at, pieces = start, model.openers
        while fits and at < end:
            piece, piece_end = longest_match(pieces, splits.data, at, end)
            if piece == NO_PIECE:
                break
            tiling.ids[at], tiling.ends[at] = piece, piece_end
            at, pieces = piece_end, model.followers
        if at < end:
            tiling.ids[start], tiling.ends[start] = model.unknown, end
