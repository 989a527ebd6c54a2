"""From the words of each text to its label and the confidence in it."""

from typing import NamedTuple

import numpy as np

from plainly.engine.arrays import F32, I32, U8, F32Matrix
from plainly.engine.kernel import inline_kernel, kernel
from plainly.language.argmax import argmax
from plainly.language.feature_table import MAX_LABELS
from plainly.language.model import IdentifierModel
from plainly.language.noise import WORD_EVIDENCE, chance_of_language
from plainly.language.quick_pass import (
    PendingWords,
    PrecomputedWords,
    add_precomputed_words,
    add_rough_words,
    empty_lists,
    prefetch_buckets,
    prefetch_scores,
    sort_words,
)
from plainly.language.word_scores import WordScratch, add_word_scores, word_scratch
from plainly.tokens.scanner import Tokens

_MOST_ROUNDS = 4
_FIXED_POINT = 1 << 22  # MAX_LABELS of them fit in 32 bits
#: In place of the predictions that are not wanted.
NO_CONFIDENCES, NO_SCORES = np.zeros(0, np.float32), np.zeros((0, 0), np.float32)


class TextScratch(NamedTuple):
    word: WordScratch
    precomputed: PrecomputedWords
    pending: PendingWords
    totals: F32
    rough: F32
    scores: F32


class Predictions(NamedTuple):
    """One item, or row, for each text."""

    labels: I32
    confidences: F32
    scores: F32Matrix = NO_SCORES  # every label's log score: their softmax is the probabilities


def text_scratch(room: int) -> TextScratch:
    totals = np.zeros(MAX_LABELS, np.float32)
    return TextScratch(word_scratch(), *empty_lists(room), totals, totals.copy(), totals.copy())


@inline_kernel
def _partition_sum(behind: F32, top: float) -> int:
    """The sum of exp(score - top), in fixed point: a series and whole numbers vectorize."""
    one, total = np.float32(1), np.int32(0)
    for label in range(len(behind)):
        x = max(behind[label] - np.float32(top), np.float32(-24)) * np.float32(1 / 64)
        x = one + x * (one + x * (np.float32(1 / 2) + x * np.float32(1 / 6)))
        for _ in range(6):
            x *= x
        total = np.int32(total + np.int32(x * np.float32(_FIXED_POINT)))
    return int(total)


@inline_kernel
def _log_scores(
    model: IdentifierModel, totals: F32, words: int, damping: float, prior: F32, scores: F32
) -> int:
    """Turn totals into log scores. Return the best label, or 0 if all are ruled out."""
    fade, scale = np.float32(damping), np.float32(damping * model.settings.scale)
    grown = np.float32(1 + model.settings.growth * (1 - damping))
    for label in range(len(scores)):
        lifted = totals[label] + np.float32(words) * model.lift[label]
        scores[label] = lifted * scale + max(prior[label] * grown, prior[label] * fade)
    best = argmax(scores)
    return best if scores[best] > -np.inf else 0


@inline_kernel
def _contenders(scores: F32, best: int, margin: float) -> int:
    """How many labels, the best among them, might win once every word is scored in full."""
    least, count = scores[best] - np.float32(margin), np.int32(0)
    for label in range(len(scores)):
        count = np.int32(count + (scores[label] >= least))
    return int(count)


@inline_kernel
def _classify(
    model: IdentifierModel, prior: F32, data: U8, tokens: Tokens, text: int, scratch: TextScratch
) -> int:
    """The text's label. `scratch.scores` gets every label's score."""
    totals, scores = scratch.totals[: len(prior)], scratch.scores[: len(prior)]
    settings, precomputed, pending = model.settings, scratch.precomputed, scratch.pending
    at, end = pending.firsts[text] + 0, pending.firsts[text + 1] + 0
    words = precomputed.firsts[text + 1] - precomputed.firsts[text] + end - at
    if words == 0:
        return 0
    noise, others = 0.0, words  # the evidence of the words scored in full, and how many are not
    totals[:] = 0
    add_precomputed_words(model, precomputed, text, totals)
    damping = float(np.float32(words) ** np.float32(-settings.damping))
    rough, step = scratch.rough[: len(prior)], (end - at) // _MOST_ROUNDS + 1
    stop = at if settings.mixture and words >= settings.quick_words else end
    # Each round scores a few more words in full, until the rest cannot change the answer.
    while True:
        for token in pending.tokens[at:stop]:
            first, last = tokens.starts[token], tokens.ends[token]
            noise += add_word_scores(model, data, first, last, scratch.word, totals)
        others -= stop - at
        for label in range(len(rough)):
            rough[label] = totals[label]
        margin = add_rough_words(model, pending, stop, end, rough) * damping * settings.scale
        best = _log_scores(model, rough, words, damping, prior, scores)
        margin *= settings.lender_doubt if best == settings.lender else 1.0
        if stop == end or (noise <= 0 and _contenders(scores, best, margin) == 1):
            chance = chance_of_language(noise + WORD_EVIDENCE * others, prior[best])
            for label in range(len(scores) if 0 < chance < 1 else 0):
                scores[label] *= chance * chance  # as a temperature, so the order stays
            return best if chance > 0 else 0
        at, stop = stop, min(stop + step, end)


@kernel
def classify_texts(
    model: IdentifierModel,
    prior: F32,
    data: U8,
    tokens: Tokens,
    wanted: U8,
    scratch: TextScratch,
    out: Predictions,
) -> None:
    """Predict for the wanted texts whose label is still 0."""
    precomputed, pending, count = scratch.precomputed, scratch.pending, len(out.labels)
    sort_words(model, data, tokens, wanted, out.labels, scratch.word.letters, precomputed, pending)
    # Memory is prefetched two texts ahead, so that nothing waits for it.
    for text in range(-2, count):
        if text + 2 < count:
            prefetch_buckets(model, pending, text + 2)
        if 0 <= text + 1 < count:
            prefetch_scores(model, precomputed, pending, text + 1)
        if text >= 0 and wanted[text] and not out.labels[text]:
            out.labels[text] = label = _classify(model, prior, data, tokens, text, scratch)
            scores = scratch.scores[: len(prior)]
            if len(out.confidences):
                out.confidences[text] = (
                    _FIXED_POINT / _partition_sum(scores, scores[label]) if label else 0
                )
            for other in range(len(prior) if len(out.scores) else 0):
                out.scores[text, other] = scores[other] if label else -np.inf
