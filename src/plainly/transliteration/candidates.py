"""The few native words that a romanized word may be, with their scores out of context."""

from typing import NamedTuple

import numpy as np

from plainly.engine.arrays import F32, I32, U8, F32Matrix, I32Matrix
from plainly.engine.kernel import inline_kernel, kernel
from plainly.engine.unicode import copy_bytes
from plainly.engine.word_table import ABSENT, WordTable, empty_table, find_word
from plainly.transliteration.letters import (
    BEAM,
    GRAPHONE_BYTES,
    MAX_LETTERS,
    Beam,
    LetterModel,
    empty_beam,
    search,
    write_spelling,
)
from plainly.transliteration.model import BONUS_STEP, UNLISTED, Lexicon

CANDIDATES = 4
SPELLING_BYTES = (MAX_LETTERS + 1) * GRAPHONE_BYTES
_POOL = BEAM + 16


class Candidates(NamedTuple):
    """Rows by the id of a romanized word. At most one candidate is not in the lexicon."""

    romanized: WordTable
    words: I32Matrix  # in the lexicon
    scores: F32Matrix  # log odds; minus infinity where there is no candidate
    unlisted_offsets: I32  # of the spelling of the UNLISTED candidate
    unlisted: U8


class Pool(NamedTuple):
    """Scratch space: every word found for one romanized word."""

    beam: Beam
    spelling: U8
    words: I32
    shares: F32


def empty_candidates(words: int, letters: int) -> Candidates:
    return Candidates(
        empty_table(words, letters),
        np.zeros((words, CANDIDATES), np.int32),
        np.zeros((words, CANDIDATES), np.float32),
        np.zeros(words + 1, np.int32),
        np.zeros((words + letters) * GRAPHONE_BYTES, np.uint8),
    )


def empty_pool(model: LetterModel) -> Pool:
    spelling = np.zeros(SPELLING_BYTES + 8, np.uint8)
    return Pool(empty_beam(model), spelling, np.zeros(_POOL, np.int32), np.zeros(_POOL, np.float32))


@inline_kernel
def _add_share(pool: Pool, size: int, word: int, share: float) -> int:
    for at in range(size):
        if pool.words[at] == word:
            pool.shares[at] += share
            return size
    if size == _POOL:
        return size
    pool.words[size], pool.shares[size] = word, share
    return size + 1


@inline_kernel
def _pool_spellings(
    model: LetterModel, lexicon: Lexicon, word: int, pool: Pool, out: Candidates
) -> int:
    """Pool the letter model's spellings, with shares that add up to the weight `trust`."""
    start, end = out.romanized.offsets[word], out.romanized.offsets[word + 1]
    row, weights, size, total = end - start + 1, lexicon.weights, 0, 0.0
    written = out.unlisted_offsets[word + 1] = out.unlisted_offsets[word]
    for rank in range(search(model, out.romanized.data, start, end, pool.beam)):
        first = write_spelling(model, pool.beam, row, rank, pool.spelling, SPELLING_BYTES)
        score = weights.letters * (pool.beam.costs[row * BEAM] - pool.beam.costs[row * BEAM + rank])
        found = find_word(lexicon.words, pool.spelling, first, SPELLING_BYTES)
        if found != ABSENT:
            score += BONUS_STEP * lexicon.bonuses[found]
        elif out.unlisted_offsets[word + 1] == written and first < SPELLING_BYTES:
            found = UNLISTED
            stop = copy_bytes(pool.spelling, first, SPELLING_BYTES, out.unlisted, written)
            out.unlisted_offsets[word + 1] = stop
        else:
            continue
        size = _add_share(pool, size, found, np.exp(score))
        total += np.exp(score)
    for at in range(size):
        pool.shares[at] *= weights.trust / total
    return size


@kernel
def find_candidates(
    model: LetterModel, lexicon: Lexicon, first: int, pool: Pool, out: Candidates
) -> None:
    """Fill the rows of the romanized words from `first` on."""
    table, attested = out.romanized, lexicon.attested
    for word in range(first, table.used[0]):
        size = _pool_spellings(model, lexicon, word, pool, out)
        seen = find_word(
            lexicon.romanized, table.data, table.offsets[word], table.offsets[word + 1]
        )
        if seen != ABSENT:
            for entry in range(attested.firsts[seen], attested.firsts[seen + 1]):
                size = _add_share(pool, size, attested.words[entry], attested.counts[entry])
        for rank in range(CANDIDATES):
            best, share = 0, 0.0
            for at in range(size):
                if pool.shares[at] > share:
                    best, share = at, pool.shares[at]
            out.words[word, rank] = pool.words[best] if share else UNLISTED
            out.scores[word, rank] = np.log(share)
            pool.shares[best] = 0
