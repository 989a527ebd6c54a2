"""Where a normalizer keeps what it has worked out about the words that it has met."""

from typing import NamedTuple

import numpy as np

from plainly.engine.arrays import I32, I64, I32Matrix, U8Matrix
from plainly.engine.kernel import inline_kernel
from plainly.engine.machine import prefetch
from plainly.normalization import features as f
from plainly.normalization.alphabet import LONGEST, NO_CASE
from plainly.normalization.shortlist import MOST_CANDIDATES

# Of a word: its id in the lexicon, the ids by which its neighbours know it, its candidates.
OWN_ID, SEEN_FROM_LEFT, SEEN_FROM_RIGHT, FIRST_CANDIDATE = range(4)
# Of a candidate: the ids of its first and last words, and its length.
FIRST_ID, LAST_ID, SIZE = range(3)
WORDS_USED, CANDIDATES_USED = range(2)
#: The rows that stand for no word, and for a merge while it is weighed.
NO_WORD = MERGE_ROW = 0
_FIRST_ROWS, _GROWTH = 1 << 9, 3
_AHEAD = 12  # tokens


class Notes(NamedTuple):
    """Rows are filled in order, so memory grows with the words that are met."""

    rows: I32  # [id in the word table]: the word's row here, or NO_WORD
    words: U8Matrix  # features
    word_links: I32Matrix
    candidates: U8Matrix  # features
    candidate_links: I32Matrix
    spellings: U8Matrix  # of the candidates
    used: I64


def empty_notes(ids: int, words: int = _FIRST_ROWS, candidates: int = _FIRST_ROWS) -> Notes:
    notes = Notes(
        np.zeros(ids, np.int32),
        np.empty((words + 1, f.WORD_FEATURES), np.uint8),
        np.empty((words + 1, 4), np.int32),
        np.empty((candidates + MOST_CANDIDATES + 1, f.CANDIDATE_FEATURES), np.uint8),
        np.empty((candidates + MOST_CANDIDATES + 1, 3), np.int32),
        # The last row is padding for the hash of the one before.
        np.empty((candidates + MOST_CANDIDATES + 2, LONGEST + 1), np.uint8),
        np.ones(2, np.int64),
    )
    notes.words[NO_WORD] = notes.word_links[NO_WORD] = 0
    notes.words[NO_WORD, f.CASING] = NO_CASE
    return notes


@inline_kernel
def are_full(notes: Notes) -> bool:
    """Whether one more word may not fit."""
    spare = len(notes.candidates) - notes.used[CANDIDATES_USED]
    return bool(notes.used[WORDS_USED] == len(notes.words) or spare < MOST_CANDIDATES)


@inline_kernel
def prefetch_notes(notes: Notes, words: I32, token: int, tokens: int) -> None:
    """Start fetching the notes on later tokens, which lie scattered in memory."""
    if token + 2 * _AHEAD < tokens:
        prefetch(notes.rows, words[token + 2 * _AHEAD])
        row = notes.rows[max(words[token + _AHEAD], 0)]
        prefetch(notes.words, row * f.WORD_FEATURES + f.CANDIDATES)
        prefetch(notes.words, row * f.WORD_FEATURES)
        prefetch(notes.word_links, row * 4)


def enlarged(notes: Notes) -> Notes:
    words, candidates = notes.used.tolist()
    larger = empty_notes(0, _GROWTH * words + _FIRST_ROWS, _GROWTH * candidates + _FIRST_ROWS)
    larger.words[:words], larger.word_links[:words] = notes.words[:words], notes.word_links[:words]
    larger.candidates[:candidates] = notes.candidates[:candidates]
    larger.candidate_links[:candidates] = notes.candidate_links[:candidates]
    larger.spellings[:candidates] = notes.spellings[:candidates]
    return larger._replace(rows=notes.rows, used=notes.used)
