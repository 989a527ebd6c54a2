"""Word forms for all the tokens of some texts, in any mix of languages: a value per token."""

from collections.abc import Callable
from functools import partial
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from plainly.engine.texts import Texts
from plainly.forms.casing import folded_of, restored_of
from plainly.forms.expressions import Expressions
from plainly.forms.lemmas import lemmas_of
from plainly.forms.parts import parts_of
from plainly.forms.stems import Suffixes, check_stemmer, stems_of
from plainly.forms.stop_words import stop_like_names, stops_of
from plainly.forms.vocabulary import Run, run_of
from plainly.forms.words import Words

Column = TypeVar("Column")


def parts(words: Words) -> Texts:
    """With a space between them; empty for a simple word."""
    return _one(words, parts_of)


def lemmas(words: Words) -> Texts:
    return _one(words, lemmas_of)


def stems(words: Words, stemmer: str | Suffixes = "snowball") -> Texts:
    """`porter` is for English; with it, other languages still get their usual stemmer."""
    check_stemmer(stemmer)
    return _one(words, partial(stems_of, stemmer=stemmer))


def are_stop_words(words: Words, *, keep_negations: bool = True) -> NDArray[np.bool_]:
    return _one(words, partial(stops_of, keep_negations=keep_negations))


def are_stop_like_names(words: Words) -> NDArray[np.bool_]:
    """The acronyms and names that would be stop words in lower case: `US`, `Theresa May`."""
    return _one(words, stop_like_names)


def fold_case(words: Words, *, spare_names: bool = False) -> Texts:
    """Words and hashtags in Unicode's caseless form. Links and emoticons stay."""
    return _one(words, partial(folded_of, spare_names=spare_names))


def restore_case(words: Words) -> Texts:
    """English words with their usual capitals. Other languages stay."""
    return _one(words, restored_of)


def joins_previous(words: Words, expressions: Expressions) -> NDArray[np.bool_]:
    """Whether each token goes on with a multi-word expression that the one before is part of."""
    return _one(words, expressions.joins_of)


def _one(words: Words, work: Callable[[Run], Column]) -> Column:
    with run_of(words) as run:
        return work(run)
