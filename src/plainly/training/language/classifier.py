"""A language classifier of your own, run by the same scorer as the shipped model."""

from collections.abc import Iterable
from functools import partial
from os import PathLike
from typing import Any, Literal, Self, get_args

import numpy as np

from plainly.analysis.detection import detect_chunk, rank_chunk
from plainly.analysis.shapes import apply
from plainly.engine.model_file import save_model
from plainly.errors import InputError
from plainly.language.feature_table import MAX_LABELS
from plainly.language.identifier import Identifier, load_identifier
from plainly.language.model import KIND, UNDETERMINED, VERSION
from plainly.language.spelling import MAX_ORDER
from plainly.language.standalone import predict
from plainly.stages.config import Config, make_config
from plainly.stages.normalizing import Normalizing
from plainly.training.language.linear import (
    count_features,
    discriminative,
    linear_model,
    naive_bayes,
)

Method = Literal["bayes", "maxent", "svm"]
Features = Literal["words", "ngrams", "both"]


class LanguageClassifier:
    """Learns any labels from texts, by naive Bayes, maximum entropy or a linear SVM.

    `ngrams` gives the shortest and longest character n-gram, counting a mark at each end of a
    word. `alpha` is what naive Bayes adds to each count; `c` is how closely the other methods fit.
    """

    def __init__(
        self,
        method: Method = "bayes",
        features: Features = "both",
        *,
        ngrams: tuple[int, int] = (2, 5),
        alpha: float = 1.0,
        c: float = 1.0,
    ) -> None:
        for name, value, kind in (("method", method, Method), ("features", features, Features)):
            if value not in get_args(kind):
                raise InputError(f"{name} is one of {', '.join(get_args(kind))}, not {value!r}")
        if not 1 <= ngrams[0] <= ngrams[1] <= MAX_ORDER:
            raise InputError(f"ngrams must be a range within 1 to {MAX_ORDER}, not {ngrams}")
        if not (0 <= alpha < np.inf and 0 < c < np.inf):
            raise InputError(f"alpha must be 0 or more and c above 0, not {alpha} and {c}")
        self.method, self.features = method, features
        self.ngrams, self.alpha, self.c = ngrams, alpha, c
        self._identifier: Identifier | None = None

    def fit(self, texts: Iterable[str], labels: Iterable[str]) -> Self:
        texts, labels = _strings(texts, "text"), _strings(labels, "label")
        names = _label_names(labels, len(texts))
        numbers = {name: number for number, name in enumerate(names)}
        classes = np.array([numbers[label] for label in labels], np.int64)
        orders = range(self.ngrams[0], self.ngrams[1] + 1) if self.features != "words" else range(0)
        counts = count_features(texts, self.features != "ngrams", orders)
        if self.method == "bayes":
            weights = naive_bayes(counts, classes, self.alpha)
        else:
            weights = discriminative(counts, classes, self.c, svm=self.method == "svm")
        self._identifier = Identifier(linear_model(counts, weights), [UNDETERMINED, *names])
        return self

    @property
    def labels(self) -> list[str]:
        return self._fitted().labels[1:]

    def predict(self, texts: Any) -> Any:
        """The label of one text, or of many; `und` if there is nothing to go by."""
        return apply(partial(detect_chunk, self._config(), 0.0), texts, None)

    def rank(self, texts: Any, top: int | None = None) -> Any:
        """The labels of one text, or of many, with their probabilities, best first."""
        return apply(partial(rank_chunk, self._config(), top), texts, None)

    def scores(self, text: str) -> dict[str, float]:
        """Each label's raw score. For naive Bayes it is the log of the joint probability."""
        identifier = self._fitted()
        scores = predict(identifier, [text], identifier.log_prior()).scores[0, 1:]
        return dict(zip(self.labels, scores.tolist(), strict=True))

    def save(self, path: str | PathLike[str]) -> None:
        """Write a model for `load`, `Pipeline(language=path)` and the command."""
        identifier = self._fitted()
        save_model(path, KIND, VERSION, identifier.model, {"labels": identifier.labels})

    @classmethod
    def load(cls, path: str | PathLike[str]) -> Self:
        """A saved model, ready to predict. Fitting it again starts afresh, with the defaults."""
        classifier = cls()
        classifier._identifier = load_identifier(path)
        return classifier

    def _fitted(self) -> Identifier:
        if self._identifier is None:
            raise InputError("the classifier has no model yet: call fit or load first")
        return self._identifier

    def _config(self) -> Config:
        return make_config(self._fitted(), Normalizing(), None, None)


def _strings(values: Iterable[str], what: str) -> list[str]:
    if isinstance(values, str):
        raise InputError(f"expected many {what}s, not one string")
    listed = list(values)
    for row, value in enumerate(listed):
        if not isinstance(value, str):
            raise InputError(f"the {what} at index {row} is not a string: {value!r:.40}")
    return listed


def _label_names(labels: list[str], texts: int) -> list[str]:
    names = sorted(set(labels))
    if len(labels) != texts:
        raise InputError(f"there are {texts:,} texts but {len(labels):,} labels")
    if not 2 <= len(names) < MAX_LABELS:
        raise InputError(f"a classifier needs 2 to {MAX_LABELS - 1} labels, not {len(names):,}")
    if "" in names or UNDETERMINED in names:
        raise InputError(f"a label cannot be empty or {UNDETERMINED}, which means no answer")
    return names
