"""Calibrates the letter models, so that none wins unknown words merely by being vague."""

import numpy as np
from scipy.special import softmax

from plainly.engine.arrays import F32, F64, I64, F32Matrix
from plainly.engine.kernel import kernel
from plainly.language.model import FIRST_LABEL, STOP_LABEL, IdentifierModel
from plainly.language.word_scores import WordScratch, score_letters, word_scratch
from plainly.training.language.vocabulary import SpelledWords

_STEPS = 40
_TYPICAL_LENGTH = 9


@kernel
def _score_all(
    model: IdentifierModel, words: SpelledWords, scratch: WordScratch, out: F32Matrix
) -> None:
    for word in range(len(words.codes)):
        start, script = words.offsets[word], words.scripts[word]
        length = words.offsets[word + 1] - start
        for at in range(length):
            scratch.letters[at] = words.letters[start + at]
        score_letters(model, script, length, scratch)
        for label in range(model.scripts[script, FIRST_LABEL], model.scripts[script, STOP_LABEL]):
            out[word, label] = scratch.spelled[label]


def letter_scores(model: IdentifierModel, words: SpelledWords) -> F32Matrix:
    """Each word's score by its letters alone; minus infinity for labels of other scripts."""
    scores = np.full((len(words.codes), len(model.prior)), -np.inf, np.float32)
    _score_all(model, words, word_scratch(), scores)
    return scores


def balanced(model: IdentifierModel, words: SpelledWords, labels: I64) -> IdentifierModel:
    """Fit each label's constants, by logistic regression on `words` that no model has seen."""
    scores = letter_scores(model, words)
    lengths = (np.diff(words.offsets) - 1).astype(np.float32)
    centred = (lengths - _TYPICAL_LENGTH) / lengths.std()
    count = len(model.prior)
    sizes = np.maximum(np.bincount(labels, minlength=count), 1)
    weights = (1 / sizes[labels]).astype(np.float32)  # every label counts the same
    features = np.stack([np.ones_like(centred), centred], axis=1)
    offsets: F32 = np.zeros((2, count), np.float32)
    for _ in range(_STEPS):
        errors: F64 = softmax(scores + features @ offsets, axis=1)
        errors[np.arange(len(labels)), labels] -= 1
        offsets -= 1.5 * (features.T * weights) @ errors + 0.01 * offsets
    per_letter = offsets[1] / lengths.std()
    return model._replace(
        per_word=model.per_word + offsets[0] - _TYPICAL_LENGTH * per_letter,
        per_letter=model.per_letter + per_letter,
    )
