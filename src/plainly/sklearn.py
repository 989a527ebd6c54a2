"""A transformer for scikit-learn's pipelines, and an analyzer for its vectorizers."""

from collections.abc import Collection, Sequence
from typing import Any, Self

import numpy as np

import plainly
from plainly.analysis.pipeline import Pipeline
from plainly.errors import InputError, NotTextError
from plainly.extras import needs_extra
from plainly.tokens.kinds import KIND_NAMES
from plainly.traits import lower_case_of

with needs_extra("sklearn"):
    from sklearn.base import BaseEstimator, OneToOneFeatureMixin, TransformerMixin


class Normalizer(OneToOneFeatureMixin, TransformerMixin, BaseEstimator, auto_wrap_output_keys=None):  # type: ignore[misc,call-arg]
    """Normalizes a column of texts, or every cell of a table of them. It learns nothing.

    A column stays a column whatever `set_output` says: a vectorizer would take the names of a
    data frame's columns for the texts.
    """

    def __init__(
        self,
        *,
        lang: str | None = None,
        languages: Sequence[str] | None = None,
        pipeline: Pipeline | None = None,
        threads: int | None = None,
    ) -> None:
        self.lang = lang
        self.languages = languages
        self.pipeline = pipeline
        self.threads = threads

    def fit(self, X: Any, y: Any = None) -> Self:  # noqa: N803  (scikit-learn's name)
        """Checks the parameters, and notes the names of the columns."""
        self._normalize([])
        self.n_features_in_ = X.shape[1] if _is_table(X) else 1
        names = list(getattr(X, "columns", [getattr(X, "name", None)]))
        self.__dict__.pop("feature_names_in_", None)
        if all(isinstance(name, str) for name in names):
            self.feature_names_in_ = np.array(names, object)
        return self

    def transform(self, X: Any) -> Any:  # noqa: N803
        if isinstance(X, str):
            raise NotTextError("expected many texts, not one: put it in a list")
        if not _is_table(X):
            return self._normalize(X)
        fitted = list(getattr(self, "feature_names_in_", ()))
        if hasattr(X, "columns") and fitted and list(X.columns) != fitted:
            if sorted(map(str, X.columns)) != sorted(fitted):
                raise InputError(f"the columns were {fitted} in fit, and are {list(X.columns)} now")
            X = X[fitted]  # noqa: N806
        if X.shape[1] != getattr(self, "n_features_in_", X.shape[1]):
            raise InputError(f"there were {self.n_features_in_} columns in fit, not {X.shape[1]}")
        return _TableNormalizer(self).transform(X)

    def set_output(self, *, transform: str | None = None) -> Self:
        """The kind of data frame for a table of texts, as in scikit-learn."""
        if transform is not None:
            self._sklearn_output_config = {"transform": transform}  # `clone` copies this name
        return self

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.requires_fit = False
        tags.input_tags.string = tags.input_tags.one_d_array = tags.input_tags.allow_nan = True
        return tags

    def _normalize(self, texts: Any) -> Any:
        normalize = (self.pipeline or plainly).normalize
        return normalize(texts, lang=self.lang, languages=self.languages, threads=self.threads)


class _TableNormalizer(TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """Lets scikit-learn wrap the answer for a table in the data frame that was asked for."""

    def __init__(self, owner: Normalizer) -> None:
        self.owner = owner

    def transform(self, X: Any) -> Any:  # noqa: N803
        self.set_output(**getattr(self.owner, "_sklearn_output_config", {}))
        self._names = list(getattr(X, "columns", getattr(self.owner, "feature_names_in_", ())))
        self._width, normalize = X.shape[1], self.owner._normalize
        if hasattr(X, "iloc"):  # by place, since names may repeat
            result = X.copy()
            for at in range(self._width):
                result.isetitem(at, normalize(X.iloc[:, at]))
            return result
        if hasattr(X, "columns"):
            return type(X)({name: normalize(X[name]) for name in X.columns})
        return np.array(normalize(X.ravel()), object).reshape(X.shape)

    def get_feature_names_out(self, _names: Any = None) -> Any:
        return np.array(self._names or [f"x{at}" for at in range(self._width)], object)


class Analyzer(BaseEstimator):  # type: ignore[misc]
    """The standard words of a text, for `analyzer=` of a vectorizer.

    `skip` names the kinds of token to leave out. A vectorizer ignores its own `lowercase` and
    `ngram_range` when it is given an analyzer, so they are parameters here.
    """

    def __init__(
        self,
        *,
        lang: str | None = None,
        languages: Sequence[str] | None = None,
        pipeline: Pipeline | None = None,
        lowercase: bool = True,
        ngram_range: tuple[int, int] = (1, 1),
        skip: Collection[str] = ("punct",),
    ) -> None:
        self.lang = lang
        self.languages = languages
        self.pipeline = pipeline
        self.lowercase = lowercase
        self.ngram_range = ngram_range
        self.skip = skip

    def __call__(self, text: str) -> list[str]:
        shortest, longest = self.ngram_range
        if not 1 <= shortest <= longest:
            raise InputError(f"ngram_range must be like (1, 2), not {self.ngram_range}")
        if set(self.skip).difference(KIND_NAMES):
            raise InputError(f"skip takes a list of {', '.join(KIND_NAMES)}; not {self.skip!r}")
        doc = (self.pipeline or plainly).analyze(text, lang=self.lang, languages=self.languages)
        cased = lower_case_of(doc.lang) if doc and self.lowercase else str
        words = [
            cased(word)
            for token in (doc.tokens if doc else ())
            if token.kind not in self.skip
            for word in (token.norm.split() if token.norm != token.text else [token.text])
        ]
        return [
            " ".join(words[start : start + size])
            for size in range(shortest, longest + 1)
            for start in range(len(words) - size + 1)
        ]


def _is_table(values: Any) -> bool:
    return len(getattr(values, "shape", ())) == 2
