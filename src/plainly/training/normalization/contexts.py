"""Builds the context model from a corpus."""

import re

import numpy as np

from plainly.engine.arrays import I32, I64, U8
from plainly.normalization import lexicon as traits
from plainly.normalization.alphabet import Alphabet
from plainly.normalization.contexts import MERGE, Contexts
from plainly.normalization.hashed import value_table
from plainly.normalization.lexicon import FIRST_WORD, ID_BITS
from plainly.training.normalization.corpus import (
    MASKED,
    Corpus,
    as_logarithm,
    count_ngrams,
)
from plainly.training.normalization.vocabulary import LEAST_COUNT, SURE, Vocabulary

_OFTEN = 500  # uses
#: Only a corpus of this many tokens shows that an unseen pair is rare.
_LARGE = 10_000_000


def context_ids(vocabulary: Vocabulary, corpus: Corpus, alphabet: Alphabet) -> I32:
    """The corpus as it would read if it were normalized, as far as that is sure."""
    table, size = vocabulary.traits, len(vocabulary.ids)
    bases = dict(enumerate(alphabet.bases[:128].tolist()))
    words = list(vocabulary.ids)
    plain = [re.sub(r"(.)\1+", r"\1", word.translate(bases).replace("\0", "")) for word in words]
    commonest = {plain[index]: index for index in range(vocabulary.targets - 1, FIRST_WORD - 1, -1)}
    reading, doubtful = np.arange(size, dtype=np.int32), np.zeros(size, bool)
    for index in range(FIRST_WORD, size):
        kept = int(table[index, traits.LABEL_KEPT]) - 1
        shares = {s: e[traits.LABEL_SHARE] for s, e in vocabulary.listed.get(index, {}).items()}
        if kept > 100 - SURE:
            doubtful[index] = kept < SURE
        elif kept >= 0:
            best = max(shares, key=shares.__getitem__, default=index)
            is_sure = shares.get(best, 0) >= SURE and " " not in words[best]
            reading[index] = best if is_sure else MASKED
        elif table[index, traits.STANDING] == traits.NOT_STANDARD:
            reading[index] = commonest.get(plain[index], index)
    own = np.array([vocabulary.ids.get(word, 0) for word in corpus.spelled], np.int32)
    per_type = np.where(
        (own > 0) & (corpus.classes == traits.UNKNOWN), reading[own], corpus.classes
    )
    ids, own = per_type[corpus.tokens], own[corpus.tokens]
    # A doubtful word, such as "ill" or "4", counts as itself only in a post that is clean.
    noisy = np.concatenate(([0], np.cumsum(reading[own] != own)))
    in_noisy_post = np.repeat(np.diff(noisy[corpus.firsts]) > 0, np.diff(corpus.firsts))
    ids[doubtful[own] & (in_noisy_post | (ids == traits.A_NUMBER))] = MASKED
    return np.asarray(ids, np.int32)


def count_contexts(vocabulary: Vocabulary, ids: I64, most: int) -> Contexts:
    uses = np.bincount(ids[ids != MASKED], minlength=len(vocabulary.ids))
    uses[uses < LEAST_COUNT] = 0
    uses[:FIRST_WORD] += 1
    ids = np.where((ids != MASKED) & (uses[ids] == 0), traits.UNKNOWN, ids)
    vocabulary.traits[:, traits.IN_CONTEXTS] = as_logarithm(uses)
    keys, counts = count_ngrams(ids, most)
    merges = _merges(vocabulary, uses, dict(zip(keys.tolist(), counts.tolist(), strict=True)))
    values: U8 = np.concatenate((as_logarithm(counts), np.ones(len(merges), np.uint8)))
    table = value_table(np.concatenate((keys, MERGE | merges)), values)
    return Contexts(table, int(as_logarithm(uses.sum())))


def _merges(vocabulary: Vocabulary, uses: I64, counts: dict[int, int]) -> I64:
    """Pairs of words that are far more often one word: seen side by side, or one a fragment."""
    merges = []
    often = _OFTEN if uses.sum() > _LARGE else np.inf
    for word, index in list(vocabulary.ids.items())[FIRST_WORD : vocabulary.targets]:
        if vocabulary.traits[index, traits.STANDING] < traits.UNCOMMON or uses[index] < 10:
            continue
        for cut in range(2, len(word) - 1):
            first, second = (vocabulary.ids.get(part, 0) for part in (word[:cut], word[cut:]))
            if not (first and second):
                continue
            key = first << ID_BITS | second
            is_fragment = vocabulary.traits[[first, second], traits.STANDING].min() < traits.COMMON
            seen = counts.get(
                key, is_fragment and uses[index] > often and uses[[first, second]].all()
            )
            if 0 < seen * 3 < uses[index]:
                vocabulary.traits[first, traits.FLAGS] |= traits.STARTS_MERGE
                merges.append(key)
    return np.array(merges, np.int64)
