"""Sums a CRF's weights into emission scores, and decodes the texts of a chunk."""

from typing import NamedTuple

import numpy as np

from plainly.engine.arrays import F32, I32, U8, F32Matrix, I8Matrix, I32Matrix
from plainly.engine.kernel import inline_kernel, kernel
from plainly.engine.machine import prefetch
from plainly.engine.simd import LANES, add, load, multiply, padded, splat, store
from plainly.engine.texts import Texts
from plainly.engine.unicode import Unicode, unicode_tables
from plainly.tagging.crf import (
    Transitions,
    Trellis,
    empty_trellis,
    forward_backward,
    to_potentials,
    transitions_of,
    viterbi,
)
from plainly.tagging.features import (
    CONTEXT_FEATURES,
    MOST_WORD_FEATURES,
    TEMPLATES,
    TextSummary,
    context_features,
    empty_summary,
    summarize_text,
    word_features,
)
from plainly.tagging.model import WEIGHT_STEP
from plainly.tagging.observations import Observations
from plainly.tagging.roles import ROLES, VACANT
from plainly.tagging.spelling import MAX_LETTERS
from plainly.tagging.words import KIND
from plainly.tokens.kinds import WORD

#: So many tokens' weights are prefetched before any is added, so that the waits overlap.
_BATCH = 32
_ALL_VACANT = (1 << ROLES) - 1


class Crf(NamedTuple):
    """All but its feature weights, which are bytes for tagging and floats for training."""

    transitions: Transitions
    role_labels: int  # the first labels stand for roles, if the CRF has such
    #: For each set of vacant roles, minus infinity for the labels that are ruled out.
    masks: F32Matrix
    capital_nouns: U8  # by label of the identifier


class DecoderScratch(NamedTuple):
    """For one text."""

    summary: TextSummary
    features: I32Matrix
    trellis: Trellis


def crf_of(log_transitions: F32Matrix, role_labels: int, capital_nouns: U8) -> Crf:
    labels = len(log_transitions)
    lanes, vacant = np.arange(padded(labels)), np.arange(_ALL_VACANT + 1)[:, None]
    ruled_out = (lanes >= labels) | ((lanes < role_labels) & (vacant >> lanes % ROLES & 1 > 0))
    masks = np.where(ruled_out, np.float32(-np.inf), np.float32(0))
    return Crf(transitions_of(log_transitions), role_labels, masks, capital_nouns)


def decoder_scratch(tokens: int, labels: int) -> DecoderScratch:
    features = np.empty((_BATCH, CONTEXT_FEATURES), np.int32)
    return DecoderScratch(empty_summary(tokens), features, empty_trellis(tokens, labels))


def word_emissions(weights: I8Matrix, words: Texts) -> F32Matrix:
    """What each word's own features add to each label."""
    emissions = np.empty((words.size, weights.shape[1]), np.float32)
    letters, features = np.empty(MAX_LETTERS, np.int32), np.empty((2, MOST_WORD_FEATURES), np.int32)
    _sum_words(unicode_tables(), weights, words, letters, features, emissions)
    return emissions


@inline_kernel
def _sum_rows(
    weights: I8Matrix, rows: I32, count: int, out: F32Matrix, to: int, width: int
) -> None:
    for first in range(0, width, LANES):
        even = load(weights, rows[count - 1], first) if count & 1 else splat(0)
        odd = splat(0)
        for pair in range(count >> 1):
            even = add(even, load(weights, rows[2 * pair], first))
            odd = add(odd, load(weights, rows[2 * pair + 1], first))
        store(out, to, first, multiply(add(even, odd), splat(WEIGHT_STEP)))


@kernel
def _sum_words(
    unicode: Unicode,
    weights: I8Matrix,
    words: Texts,
    letters: I32,
    features: I32Matrix,
    out: F32Matrix,
) -> None:
    """A word's weights are prefetched while those of the word before are summed."""
    count, width = 0, out.shape[1]
    for word in range(len(out) + 1):
        rows, earlier = features[word & 1], count
        count = word_features(unicode, words, word, letters, rows) if word < len(out) else 0
        for row in rows[:count]:
            prefetch(weights, row * width)
        if word:
            _sum_rows(weights, features[~word & 1], earlier, out, word - 1, width)


@inline_kernel
def add_row(source: F32Matrix, row: int, out: F32Matrix, to: int, width: int) -> None:
    for first in range(0, width, LANES):
        store(out, to, first, add(load(out, to, first), load(source, row, first)))


@inline_kernel
def vacancies(roles: I32, kind: int) -> int:
    """A token's row of `Crf.masks`: only words have a language, and only one of their text's."""
    vacant = _ALL_VACANT * (kind != WORD)
    for role in range(ROLES):
        vacant |= int(roles[role] == VACANT) << role
    return vacant


@kernel
def _extract_batch(
    crf: Crf, weights: I8Matrix, facts: I32Matrix, start: int, roles: I32, scratch: DecoderScratch
) -> None:
    """Write the context features of a batch of tokens, and prefetch their weights."""
    for token in range(start, min(start + _BATCH, len(facts))):
        features = scratch.features[token - start]
        context_features(facts, token, roles, crf.capital_nouns, scratch.summary, features)
        for feature in range(TEMPLATES, CONTEXT_FEATURES):
            prefetch(weights, features[feature] * weights.shape[1])


@inline_kernel
def _decode(
    crf: Crf,
    weights: I8Matrix,
    width: int,
    facts: I32Matrix,
    roles: I32,
    rows: I32,
    emissions: F32Matrix,
    scratch: DecoderScratch,
    path: I32,
    with_marginals: bool,
) -> None:
    scores, size = scratch.trellis.potentials, len(facts)
    for start in range(0, size, _BATCH):
        for row in rows[start : start + _BATCH]:
            prefetch(emissions, row * width)
        _extract_batch(crf, weights, facts, start, roles, scratch)
        for token in range(start, min(start + _BATCH, size)):
            features = scratch.features[token - start]
            _sum_rows(weights, features, CONTEXT_FEATURES, scores, token, width)
            add_row(emissions, rows[token], scores, token, width)
            add_row(crf.masks, vacancies(roles, facts[token, KIND]), scores, token, width)
    to_potentials(scores, size, width)
    viterbi(scratch.trellis, width, crf.transitions, path)
    if with_marginals:
        forward_backward(scratch.trellis, size, width, crf.transitions)


@kernel
def decode_texts(
    crf: Crf,
    weights: I8Matrix,
    number: int,
    observed: Observations,
    word_rows: I32,
    emissions: F32Matrix,
    scratch: DecoderScratch,
    first_language: int,
    labels: I32,
    confidences: F32,
) -> None:
    """Give each token of the texts for CRF `number` its label on the best path.

    A role becomes its language, counted from `first_language`, and the other labels count from 0.
    `confidences` gets that label's marginal, unless it is empty.
    """
    marginals, wanted = scratch.trellis.marginals, len(confidences) > 0
    for text in range(len(observed.crfs)):
        if observed.crfs[text] != number:
            continue
        first, stop, roles = observed.firsts[text], observed.firsts[text + 1], observed.roles[text]
        facts, rows, path = observed.facts[first:stop], word_rows[first:stop], labels[first:stop]
        summarize_text(facts, scratch.summary)
        width = weights.shape[1]
        if width == LANES:  # the usual width, as a constant, spares every loop over labels
            _decode(crf, weights, LANES, facts, roles, rows, emissions, scratch, path, wanted)
        else:
            _decode(crf, weights, width, facts, roles, rows, emissions, scratch, path, wanted)
        for at in range(len(path)):
            label = path[at]
            if wanted:
                confidences[first + at] = marginals[at, label]
            language = first_language + roles[min(label, ROLES - 1)]
            path[at] = language if label < crf.role_labels else label - crf.role_labels
