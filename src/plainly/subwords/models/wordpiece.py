"""WordPiece's encoder: the longest match from the left, again and again."""

from collections.abc import Mapping
from typing import NamedTuple

from plainly.engine.kernel import kernel
from plainly.engine.unicode import count_characters
from plainly.subwords.splitting import Draft
from plainly.subwords.trie import NO_PIECE, Trie, longest_match, trie_of


class WordPiece(NamedTuple):
    byte_level: bool
    openers: Trie
    followers: Trie  # the pieces that may continue a word, without their prefix
    unknown: int  # stands for a whole word that has no spelling, or too many letters
    max_letters: int

    def spell(self, draft: Draft, words: int, _longest: int) -> None:
        _spell(self, draft, words)


def wordpiece_model(
    ids: Mapping[bytes, int], prefix: bytes, unknown: int, max_letters: int, *, byte_level: bool
) -> WordPiece:
    followers = {piece[len(prefix) :]: id for piece, id in ids.items() if piece.startswith(prefix)}
    openers = trie_of(ids)
    return WordPiece(
        byte_level, openers, trie_of(followers) if prefix else openers, unknown, max_letters
    )


@kernel
def _spell(model: WordPiece, draft: Draft, words: int) -> None:
    for word in range(words):
        start, end = draft.word_starts[word] + 0, draft.word_ends[word] + 0
        fits = end - start <= model.max_letters or (
            not model.byte_level and count_characters(draft.data, start, end) <= model.max_letters
        )
        at, pieces = start, model.openers
        while fits and at < end:
            piece, piece_end = longest_match(pieces, draft.data, at, end)
            if piece == NO_PIECE:
                break
            draft.piece_ids[at], draft.piece_ends[at] = piece, piece_end
            at, pieces = piece_end, model.followers
        if at < end:
            draft.piece_ids[start], draft.piece_ends[start] = model.unknown, end
