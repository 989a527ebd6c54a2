"""Builds the context model from a corpus."""

import re
from collections import Counter
from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

from plainly.engine.arrays import I32, I64
from plainly.normalization import lexicon as traits
from plainly.normalization.alphabet import BLANK, Alphabet
from plainly.normalization.contexts import (
    ENDING,
    LONGEST_ENDING,
    MERGE,
    UNLABELLED,
    Contexts,
    ending_id,
)
from plainly.normalization.hashed import STEPS, value_table
from plainly.normalization.lexicon import ENDINGS, FIRST_ENDING, FIRST_WORD, ID_BITS
from plainly.training.normalization.alphabets import spell_all
from plainly.training.normalization.corpus import (
    MASKED,
    Corpus,
    as_logarithm,
    count_ngrams,
    with_edges,
)
from plainly.training.normalization.usage import learn_usage, rivals_of, word_classes
from plainly.training.normalization.vocabulary import LEAST_COUNT, SURE, Vocabulary

_OFTEN = 500  # uses
#: Only a corpus of this many tokens shows that an unseen pair is rare.
_LARGE = 10_000_000


def _plain(vocabulary: Vocabulary, alphabet: Alphabet) -> list[str]:
    """Each word without its diacritics, apostrophes and repeated letters."""
    bases = dict(enumerate(alphabet.bases[:128].tolist()))
    return [re.sub(r"(.)\1+", r"\1", w.translate(bases).replace("\0", "")) for w in vocabulary.ids]


def _bare_twins(vocabulary: Vocabulary, alphabet: Alphabet) -> I32:
    """Per word: the word that it becomes without its diacritics (`se` for `sé`), or itself."""
    bases, table = alphabet.bases[:BLANK].tolist(), vocabulary.traits
    twins = np.arange(len(table), dtype=np.int32)
    for word, index in list(vocabulary.ids.items())[FIRST_WORD : vocabulary.targets]:
        bare = vocabulary.ids.get(word.translate(bases), index)
        is_far_rarer = (
            int(table[index, traits.FREQUENCY]) + 4 * STEPS < table[bare, traits.FREQUENCY]
        )
        if bare < vocabulary.targets and not is_far_rarer:
            twins[index] = bare
    return twins


def _in_text_with(marked: NDArray[np.bool_], firsts: I64) -> NDArray[np.bool_]:
    """Per token: whether its text has a marked one."""
    totals = np.concatenate(([0], np.cumsum(marked)))
    return np.repeat(np.diff(totals[firsts]) > 0, np.diff(firsts))


def context_ids(vocabulary: Vocabulary, corpus: Corpus, alphabet: Alphabet, posts: int) -> I32:
    """The corpus as it would read if it were normalized, as far as that is sure.

    Its first texts are `posts`, and the others are edited.
    """
    table, size = vocabulary.traits, len(vocabulary.ids)
    words, plain = list(vocabulary.ids), _plain(vocabulary, alphabet)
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
    in_noisy_post = _in_text_with(reading[own] != own, corpus.firsts)
    unsure = doubtful[own] & (in_noisy_post | (ids == traits.A_NUMBER))
    # One that may lack a diacritic needs a clean post that shows that its author writes them.
    has_diacritic = np.array([min(word, default=" ") < " " for word in corpus.spelled], bool)
    is_careless = in_noisy_post | ~_in_text_with(has_diacritic[corpus.tokens], corpus.firsts)
    is_careless[corpus.firsts[posts] :] = False
    twins = _bare_twins(vocabulary, alphabet)
    may_lack = np.isin(own, twins[twins != np.arange(size)])
    ids[unsure | (may_lack & is_careless)] = MASKED
    return np.asarray(ids, np.int32)


def learn_contexts(
    vocabulary: Vocabulary,
    corpus: Corpus,
    tokens: I32,
    alphabet: Alphabet,
    joined: Mapping[str, Mapping[str, int]],
    ngrams: int,
    weights: int,
) -> Contexts:
    """`tokens` are the corpus's `context_ids`, and `joined` the word list's pairs of words."""
    size = len(vocabulary.ids)
    tokens, endings = _with_endings(corpus, tokens, size)
    ids = with_edges(tokens, corpus.firsts)
    uses = np.bincount(ids[ids != MASKED], minlength=size)
    uses[:FIRST_WORD] += 1
    vocabulary.traits[:, traits.IN_CONTEXTS] = as_logarithm(uses)
    vocabulary.traits[:, traits.WORD_CLASS] = word_classes(ids, uses)
    keys, counts = count_ngrams(ids, ngrams)
    merges = _merges(vocabulary, uses, dict(zip(keys.tolist(), counts.tolist(), strict=True)))
    for written, forms in joined.items():
        first, second = map(vocabulary.ids.get, spell_all(alphabet, written.split(" ")))
        if first and second:
            merges[MERGE | first << ID_BITS | second] = 101 - forms.get(written, 0)
    firsts = [key >> ID_BITS & (1 << ID_BITS) - 1 for key in merges]
    vocabulary.traits[firsts, traits.FLAGS] |= traits.STARTS_MERGE
    others = merges | endings
    shapes = value_table(np.array(list(others), np.int64), np.array([*others.values()], np.uint8))
    rivals = rivals_of(vocabulary, _plain(vocabulary, alphabet))
    # Half of the places are met as a writer would leave them who uses no diacritics.
    twins = _bare_twins(vocabulary, alphabet)[ids]
    is_bare = (np.cumsum(ids == traits.TEXT_EDGE) & 2 > 0) & (ids != MASKED) & (uses[twins] > 0)
    usage = learn_usage(vocabulary.traits, ids, np.where(is_bare, twins, ids), rivals, weights)
    total = int(as_logarithm(uses.sum()))
    return Contexts(value_table(keys, as_logarithm(counts)), total, shapes, usage)


def _with_endings(corpus: Corpus, ids: I32, size: int) -> tuple[I32, dict[int, int]]:
    """The ids with each rare word as its ending, and the ids of the endings by their keys."""
    uses = np.bincount(ids[ids != MASKED], minlength=size)
    is_rare = (ids == traits.UNKNOWN) | ((ids >= FIRST_WORD) & (uses[ids] < LEAST_COUNT))
    words = {
        kind: word.encode()
        for kind in np.unique(corpus.tokens[is_rare]).tolist()
        if not any(map(str.isdigit, word := corpus.spelled[kind]))
    }
    counts = Counter(
        ENDING | int.from_bytes(word[-letters:])
        for word in words.values()
        for letters in range(1, min(LONGEST_ENDING, len(word) - 2) + 1)
    )
    commonest = sorted(counts, key=lambda key: (-counts[key], key))[:ENDINGS]
    endings = {key: FIRST_ENDING + rank for rank, key in enumerate(commonest)}
    table = value_table(np.array(commonest, np.int64), np.array([*endings.values()], np.uint8))
    stand_ins = np.full(len(corpus.types), traits.UNKNOWN, np.int32)
    for kind, word in words.items():
        stand_ins[kind] = ending_id(table, np.frombuffer(word, np.uint8), 0, len(word))
    return np.where(is_rare, stand_ins[corpus.tokens], ids), endings


def _merges(vocabulary: Vocabulary, uses: I64, counts: dict[int, int]) -> dict[int, int]:
    """Pairs of words that are far more often one word: seen side by side, or one a fragment."""
    merges = {}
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
                merges[MERGE | key] = UNLABELLED
    return merges
