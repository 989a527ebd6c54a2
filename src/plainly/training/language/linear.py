"""Fits linear classifiers on words and character n-grams, and lays them out for the scorer."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from plainly.engine.arrays import F64, I64
from plainly.errors import InputError
from plainly.extras import needs_extra
from plainly.language.feature_table import LEVELS, FeatureTable
from plainly.language.model import Backoff, IdentifierModel, ScoringSettings
from plainly.language.spelling import FoldingTable
from plainly.training.language.alphabet import build_alphabet
from plainly.training.language.packing import empty_table, weights_table
from plainly.training.language.vocabulary import grams_of, read_words

_FOLDS = 3
_MOST_ITERATIONS = 1000


class FeatureCounts(NamedTuple):
    """Feature `features[i]` occurs in text `texts[i]`, once for each time that it is listed."""

    alphabet: FoldingTable
    orders: range
    codes: I64  # by feature: the words, then the n-grams
    words: int  # how many of them are words
    texts: I64
    features: I64


class LinearWeights(NamedTuple):
    """Feature `features[i]` adds `values[i]` to class `classes[i]`."""

    features: I64
    classes: I64
    values: F64
    prior: F64
    per_feature: F64  # by class, for every feature of a text, known or not
    unknown: float = 0.0


def count_features(texts: Sequence[str], use_words: bool, orders: range) -> FeatureCounts:
    alphabet = build_alphabet({}, other_scripts=1)
    words, owners = read_words(alphabet, texts)
    word_rows = slice(None if use_words else 0)
    word_codes, word_features = np.unique(words.codes[word_rows], return_inverse=True)
    grams = grams_of(words, orders.stop - 1 if orders else 0)[:, orders.start - 1 :]
    places, columns = np.nonzero(grams)
    gram_codes, gram_features = np.unique(grams[places, columns], return_inverse=True)
    if len(word_codes) + len(gram_codes) == 0:
        raise InputError("the texts have no words to learn from")
    return FeatureCounts(
        alphabet,
        orders,
        np.concatenate([word_codes, gram_codes]),
        len(word_codes),
        np.concatenate([owners[word_rows], np.repeat(owners, np.diff(words.offsets))[places]]),
        np.concatenate([word_features, gram_features + len(word_codes)]),
    )


def naive_bayes(counts: FeatureCounts, classes: I64, alpha: float) -> LinearWeights:
    """P(feature | class) = (count + alpha) / (the class's total + alpha * number of features)."""
    documents, size = np.bincount(classes), len(counts.codes)
    width, prior = len(documents), np.log(documents / len(classes))
    totals = np.bincount(classes[counts.texts], minlength=width)
    cells = counts.features * width + classes[counts.texts]
    if alpha:
        cells, seen = np.unique(cells, return_counts=True)
        unseen = np.log(alpha / (totals + alpha * size))
        return LinearWeights(cells // width, cells % width, np.log1p(seen / alpha), prior, unseen)
    seen = np.bincount(cells, minlength=size * width)
    features, columns = np.divmod(np.arange(len(seen)), width)
    with np.errstate(divide="ignore"):
        logs = np.log(seen / np.maximum(totals, 1)[columns])
    return LinearWeights(features, columns, logs, prior, np.zeros(width), -np.inf)


def discriminative(counts: FeatureCounts, classes: I64, c: float, *, svm: bool) -> LinearWeights:
    with needs_extra("train"):
        from scipy.sparse import csr_matrix
        from sklearn.linear_model import LogisticRegression
        from sklearn.svm import LinearSVC

    ones, shape = np.ones(len(counts.texts)), (len(classes), len(counts.codes))
    matrix = csr_matrix((ones, (counts.texts, counts.features)), shape)
    if svm:
        learner = LinearSVC(C=c, max_iter=10 * _MOST_ITERATIONS, random_state=0)
    else:
        learner = LogisticRegression(C=c, max_iter=_MOST_ITERATIONS)
    learner.fit(matrix, classes)
    scale = _margin_scale(learner, matrix, classes) if svm else 1.0
    values = _by_class(learner.coef_.T) * scale
    prior = _by_class(learner.intercept_[None])[0] * scale
    # Weights that would round to nothing are most of them.
    features, columns = np.nonzero(np.abs(values) > np.ptp(values) / (4 * LEVELS))
    return LinearWeights(features, columns, values[features, columns], prior, np.zeros(len(prior)))


def _by_class(scores: F64) -> F64:
    """For two classes scikit-learn gives one column, the second's lead."""
    return np.hstack([-scores / 2, scores / 2]) if scores.shape[1] == 1 else scores


def _margin_scale(learner: Any, matrix: Any, classes: I64) -> float:
    """What turns an SVM's margins into log probabilities, by cross-validation."""
    from scipy.special import log_softmax
    from sklearn.model_selection import cross_val_predict

    if np.bincount(classes).min() < _FOLDS:
        return 1.0
    margins = cross_val_predict(learner, matrix, classes, cv=_FOLDS, method="decision_function")
    margins, rows = _by_class(margins.reshape(len(classes), -1)), np.arange(len(classes))
    scales = np.geomspace(0.25, 16, 25)
    fits = [log_softmax(margins * scale, axis=1)[rows, classes].sum() for scale in scales]
    return float(scales[np.argmax(fits)])


def linear_model(counts: FeatureCounts, weights: LinearWeights) -> IdentifierModel:
    """Class `i` becomes label `i + 1`, and every script has all the labels."""

    def table(chosen: Any) -> FeatureTable:
        codes, labels = counts.codes[weights.features[chosen]], weights.classes[chosen] + 1
        if len(codes) == 0:
            return empty_table()
        return weights_table(
            codes, labels, weights.values[chosen], len(codes) / len(np.unique(codes))
        )

    count = len(weights.prior) + 1
    per_feature = np.pad(weights.per_feature, (1, 0)).astype(np.float32)
    nothing, orders = np.zeros(0, np.float32), counts.orders
    return IdentifierModel(
        counts.alphabet,
        words=table(weights.features < counts.words),
        grams=table(weights.features >= counts.words),
        rows=np.zeros(0, np.uint8),
        scripts=np.array([[0, 0, 0, 0], [1, count, max(orders, default=0), 0]], np.int32),
        votes=np.zeros((2, 4), np.float32),
        per_word=per_feature * (counts.words > 0),
        per_letter=np.zeros(count, np.float32),
        per_gram=per_feature,
        prior=np.pad(weights.prior, (1, 0)).astype(np.float32),
        heirs=Backoff(np.zeros(count + 1, np.int32), np.zeros(0, np.int32), nothing, nothing),
        lift=np.zeros(count, np.float32),
        settings=ScoringSettings(
            shortest_gram=min(orders, default=1), unknown_feature=weights.unknown
        ),
    )
