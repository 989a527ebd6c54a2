"""The library's functions: the methods of a `Pipeline` with the shipped models."""

from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar, cast

from plainly.analysis.pipeline import Pipeline

Method = TypeVar("Method", bound=Callable[..., Any])


def _as_function(method: Method) -> Method:
    """A function pickles by its name. Of a method, `datasets` would hash all it reaches."""

    @wraps(method)
    def function(*arguments: Any, **options: Any) -> Any:
        return method(*arguments, **options)

    function.__module__, function.__qualname__ = __name__, method.__name__
    return cast(Method, function)


_SHIPPED = Pipeline()

detect = _as_function(_SHIPPED.detect)
rank_languages = _as_function(_SHIPPED.rank_languages)
tokenize = _as_function(_SHIPPED.tokenize)
split_sentences = _as_function(_SHIPPED.split_sentences)
normalize = _as_function(_SHIPPED.normalize)
correct = _as_function(_SHIPPED.correct)
suggest = _as_function(_SHIPPED.suggest)
expand = _as_function(_SHIPPED.expand)
tag = _as_function(_SHIPPED.tag)
transliterate = _as_function(_SHIPPED.transliterate)
analyze = _as_function(_SHIPPED.analyze)
analyze_table = _as_function(_SHIPPED.analyze_table)
analyze_tokens = _as_function(_SHIPPED.analyze_tokens)
