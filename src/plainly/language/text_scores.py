"""From the words of each text to its label and the confidence in it."""

from typing import NamedTuple

import numpy as np

from plainly.engine.arrays import F32, I32, U8, F32Matrix, I32Matrix
from plainly.engine.kernel import inline_kernel, kernel
from plainly.language.feature_table import MAX_LABELS
from plainly.language.model import Model
from plainly.language.quick_pass import (
    NewWords,
    add_listed_words,
    empty_new_words,
    note_new_words,
)
from plainly.language.word_scores import WordScratch, add_word_scores, largest, word_scratch
from plainly.tokens.kinds import WORD
from plainly.tokens.scanner import Tokens

#: Shorter texts always get the full pass: it costs them little, and one word can mislead.
_QUICK_WORDS = 3
_NEGLIGIBLE = 17.0  # a label this far behind adds nothing to a 32-bit sum


class Scratch(NamedTuple):
    word: WordScratch
    new: NewWords
    totals: F32


class Verdicts(NamedTuple):
    """One item, or row, for each text."""

    labels: I32
    confidences: F32
    scores: F32Matrix  # every label's log score; without rows if they are not wanted


def text_scratch(room: int) -> Scratch:
    return Scratch(word_scratch(), empty_new_words(room), np.zeros(MAX_LABELS, np.float32))


@kernel
def _weigh(totals: F32, scale: float, prior: F32) -> tuple[int, float]:
    """Turn totals into log scores. Return the best label and the odds against it."""
    for label in range(len(totals)):
        totals[label] = totals[label] * np.float32(scale) + prior[label]
    top = np.float32(largest(totals))
    if top == -np.inf:
        return 0, np.inf
    near, best, odds = top - np.float32(_NEGLIGIBLE), 0, 0.0
    for label in range(len(totals)):
        if totals[label] >= near:
            if totals[label] == top and best == 0:
                best = label
            else:
                odds += np.exp(totals[label] - top)
    return best, odds


@inline_kernel
def _add_all_words(
    model: Model, data: U8, tokens: Tokens, text: int, scratch: WordScratch, totals: F32
) -> int:
    words = 0
    for token in range(tokens.firsts[text], tokens.firsts[text + 1]):
        if tokens.kinds[token] == WORD:
            start, end = tokens.starts[token], tokens.ends[token]
            words += add_word_scores(model, data, start, end, scratch, totals)
    return words


@kernel
def judge_texts(
    model: Model,
    prior: F32,
    data: U8,
    tokens: Tokens,
    count: int,
    wanted: U8,
    notes: I32Matrix,
    scratch: Scratch,
    out: Verdicts,
) -> None:
    settings, totals = model.settings, scratch.totals[: len(prior)]
    if settings.mixture:
        letters = scratch.word.letters
        note_new_words(model, data, tokens, tokens.firsts[count], notes, scratch.new, letters)
    for text in range(count):
        if not wanted[text]:
            continue
        label, odds = 0, np.inf
        if settings.mixture:
            totals[:] = 0
            words, unlisted = add_listed_words(model, tokens, text, notes, totals)
            if words >= _QUICK_WORDS:
                scale = settings.quick_scale * words**-settings.damping
                label, odds = _weigh(totals, scale, prior)
                if odds > np.exp(-settings.sure_margin - settings.doubt * unlisted * scale):
                    label = 0
        if label == 0:
            totals[:] = 0
            words = _add_all_words(model, data, tokens, text, scratch.word, totals)
            if words:
                label, odds = _weigh(totals, settings.scale * words**-settings.damping, prior)
        out.labels[text], out.confidences[text] = label, 1 / (1 + odds) if label else 0.0
        if len(out.scores):
            for other in range(len(totals)):
                out.scores[text, other] = totals[other] if label else -np.inf
