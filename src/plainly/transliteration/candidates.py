"""The few native words that a romanized word may be, with their scores out of context."""

from typing import NamedTuple

import numpy as np

from plainly.engine.arrays import F32, I32, U8, F32Matrix, I32Matrix
from plainly.engine.kernel import inline_kernel, kernel
from plainly.engine.texts import Texts
from plainly.engine.unicode import copy_bytes
from plainly.engine.word_table import ABSENT, find_word
from plainly.transliteration.letters import (
    BEAM,
    GRAPHONE_BYTES,
    MAX_LETTERS,
    GraphoneModel,
    SpellingBeam,
    empty_beam,
    search,
    write_spelling,
)
from plainly.transliteration.model import BONUS_STEP, UNLISTED, NativeLexicon, TransliterationModel

CANDIDATES = 4
SPELLING_BYTES = (MAX_LETTERS + 1) * GRAPHONE_BYTES
_POOL = BEAM + 16


class NativeCandidates(NamedTuple):
    """A row for each romanized word. At most one candidate is not in the lexicon."""

    words: I32Matrix  # in the lexicon
    scores: F32Matrix  # log odds; minus infinity where there is no candidate
    unlisted: Texts  # the spelling of the UNLISTED candidate


class _CandidatePool(NamedTuple):
    """Scratch space: every word found for one romanized word."""

    beam: SpellingBeam
    spelling: U8
    words: I32
    shares: F32


def generate_candidates(model: TransliterationModel, romanized: Texts) -> NativeCandidates:
    """For words of the letters a to z, with eight bytes of padding after the last."""
    count, beam = romanized.size, empty_beam(model.letters)
    spelling, shares = np.empty(SPELLING_BYTES + 8, np.uint8), np.zeros(_POOL, np.float32)
    pool = _CandidatePool(beam, spelling, np.empty(_POOL, np.int32), shares)
    room = (count + len(romanized.data)) * GRAPHONE_BYTES
    out = NativeCandidates(
        np.empty((count, CANDIDATES), np.int32),
        np.empty((count, CANDIDATES), np.float32),
        Texts(np.empty(room, np.uint8), np.zeros(count + 1, np.int64)),
    )
    _rank_candidates(model.letters, model.lexicon, romanized, pool, out)
    return out


@inline_kernel
def _add_share(pool: _CandidatePool, size: int, word: int, share: float) -> int:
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
    model: GraphoneModel,
    lexicon: NativeLexicon,
    romanized: Texts,
    word: int,
    pool: _CandidatePool,
    out: NativeCandidates,
) -> int:
    """Pool the letter model's spellings, with shares that add up to the weight `trust`."""
    start, end = romanized.offsets[word], romanized.offsets[word + 1]
    row, weights, size, total = end - start + 1, lexicon.weights, 0, 0.0
    written = out.unlisted.offsets[word + 1] = out.unlisted.offsets[word]
    for rank in range(search(model, romanized.data, start, end, pool.beam)):
        first = write_spelling(model, pool.beam, row, rank, pool.spelling, SPELLING_BYTES)
        score = weights.letters * (pool.beam.costs[row * BEAM] - pool.beam.costs[row * BEAM + rank])
        found = find_word(lexicon.words, pool.spelling, first, SPELLING_BYTES)
        if found != ABSENT:
            score += BONUS_STEP * lexicon.bonuses[found]
        elif out.unlisted.offsets[word + 1] == written and first < SPELLING_BYTES:
            found = UNLISTED
            stop = copy_bytes(pool.spelling, first, SPELLING_BYTES, out.unlisted.data, written)
            out.unlisted.offsets[word + 1] = stop
        else:
            continue
        size = _add_share(pool, size, found, np.exp(score))
        total += np.exp(score)
    for at in range(size):
        pool.shares[at] *= weights.trust / total
    return size


@kernel
def _rank_candidates(
    model: GraphoneModel,
    lexicon: NativeLexicon,
    romanized: Texts,
    pool: _CandidatePool,
    out: NativeCandidates,
) -> None:
    attested = lexicon.attested
    for word in range(len(out.words)):
        size = _pool_spellings(model, lexicon, romanized, word, pool, out)
        seen = find_word(
            lexicon.romanized, romanized.data, romanized.offsets[word], romanized.offsets[word + 1]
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
