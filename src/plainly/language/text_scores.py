"""From the words of each text to its label and the confidence in it."""

from typing import NamedTuple

import numpy as np

from plainly.engine.arrays import F32, I32, U8, F32Matrix
from plainly.engine.kernel import inline_kernel, kernel
from plainly.language.feature_table import MAX_LABELS
from plainly.language.lanes import best_of
from plainly.language.model import Model
from plainly.language.quick_pass import Pending, add_ready_words, add_rough_words, empty_pending
from plainly.language.word_scores import WordScratch, add_word_scores, word_scratch
from plainly.tokens.scanner import Tokens

_ODDS_UNITS = 1 << 22  # MAX_LABELS of them fit in 32 bits


class Scratch(NamedTuple):
    word: WordScratch
    pending: Pending
    totals: F32
    rough: F32
    scores: F32


class Verdicts(NamedTuple):
    """One item, or row, for each text."""

    labels: I32
    confidences: F32
    scores: F32Matrix  # every label's log score; without rows if they are not wanted


def text_scratch(room: int) -> Scratch:
    totals = np.zeros(MAX_LABELS, np.float32)
    return Scratch(word_scratch(), empty_pending(room), totals, totals.copy(), totals.copy())


@inline_kernel
def _odds(behind: F32, top: float) -> int:
    """The sum of exp(score - top), in `_ODDS_UNITS`: a series and whole numbers vectorize."""
    one, total = np.float32(1), np.int32(0)
    for label in range(len(behind)):
        x = max(behind[label] - np.float32(top), np.float32(-24)) * np.float32(1 / 64)
        x = one + x * (one + x * (np.float32(1 / 2) + x * np.float32(1 / 6)))
        for _ in range(6):
            x *= x
        total = np.int32(total + np.int32(x * np.float32(_ODDS_UNITS)))
    return int(total)


@kernel
def _weigh(
    totals: F32, words: int, lift: F32, scale: float, prior: F32, scores: F32
) -> tuple[int, float]:
    """Turn totals into log scores. Return the best label and the odds against it."""
    for label in range(len(scores)):
        lifted = totals[label] + np.float32(words) * lift[label]
        scores[label] = lifted * np.float32(scale) + prior[label]
    best = best_of(scores)
    if not scores[best] > -np.inf:
        return 0, np.inf
    return best, _odds(scores, scores[best]) / _ODDS_UNITS - 1


@inline_kernel
def _judge(
    model: Model, prior: F32, data: U8, tokens: Tokens, text: int, scratch: Scratch
) -> tuple[int, float]:
    """The text's label and the odds against it. `scratch.scores` gets every label's score."""
    totals, scores = scratch.totals[: len(prior)], scratch.scores[: len(prior)]
    settings, pending = model.settings, scratch.pending
    totals[:] = 0
    words, left = add_ready_words(model, data, tokens, text, scratch.word.letters, pending, totals)
    if words == 0:
        return 0, np.inf
    scale = settings.scale * float(np.float32(words) ** np.float32(-settings.damping))
    if left and settings.mixture and words >= settings.quick_words:
        rough = scratch.rough[: len(prior)]
        for label in range(len(rough)):
            rough[label] = totals[label]
        doubt = add_rough_words(model, pending, left, rough) * scale
        label, odds = _weigh(rough, words, model.lift, scale, prior, scores)
        if odds < np.exp(np.float32(-settings.sure_margin - doubt)):
            return label, odds
    for token in pending.tokens[:left]:
        add_word_scores(model, data, tokens.starts[token], tokens.ends[token], scratch.word, totals)
    return _weigh(totals, words, model.lift, scale, prior, scores)


@kernel
def judge_texts(
    model: Model,
    prior: F32,
    data: U8,
    tokens: Tokens,
    count: int,
    wanted: U8,
    scratch: Scratch,
    out: Verdicts,
) -> None:
    for text in range(count):
        if wanted[text]:
            label, odds = _judge(model, prior, data, tokens, text, scratch)
            out.labels[text], out.confidences[text] = label, 1 / (1 + odds)
            for other in range(len(prior) if len(out.scores) else 0):
                out.scores[text, other] = scratch.scores[other] if label else -np.inf
