"""Raw posts as one array of word numbers."""

from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from plainly.analysis.shapes import batch_of
from plainly.engine.arrays import F64, I32, I64
from plainly.errors import InputError
from plainly.normalization.token_classes import FIRST_WORD, TEXT_EDGE, UNKNOWN, class_of
from plainly.training.dictionary.settings import WIDEST_WINDOW
from plainly.training.normalization.corpus import read_corpus


class Posts(NamedTuple):
    language: str
    #: Indexes of `words`, with a window's width of edges around each post.
    tokens: I32
    #: In lower case. The first few are empty, and stand for edges, numbers, handles and signs.
    words: list[str]
    counts: I64
    in_dictionary: NDArray[np.bool_]
    #: The share of a word's uses inside a sentence that have a capital.
    capitalized: F64


def folded(word: str) -> str:
    return word.strip().replace("’", "'").replace("İ", "i").lower()


def read_posts(texts: Any, dictionary: Iterable[str], lang: str = "en") -> Posts:
    """Tokenize `texts`, an iterable or a column. `dictionary` holds the standard words."""
    if isinstance(texts, str) or isinstance(dictionary, str):
        raise InputError("expected many posts and many dictionary words, not one string")
    standard = set(map(folded, dictionary))
    if not standard:
        raise InputError("the dictionary holds no words")
    column = batch_of(texts).texts
    if not column.data.size:
        raise InputError("there are no posts to mine")
    corpus = read_corpus(column.to_list(), lang)
    ids: dict[str, int] = {}
    classes = map(class_of, corpus.kinds.tolist(), corpus.types)
    id_of_type = [
        ids.setdefault(folded(word), FIRST_WORD + len(ids)) if kind == UNKNOWN else kind
        for word, kind in zip(corpus.types, classes, strict=True)
    ]
    words = [""] * FIRST_WORD + list(ids)
    tokens = np.array(id_of_type, np.int32)[corpus.tokens]

    inside = np.append(np.roll(tokens, 1) >= FIRST_WORD, False)
    inside[corpus.firsts] = False
    inside = inside[:-1]
    capitals = np.array([word[0].isupper() for word in corpus.types], bool)[corpus.tokens]
    with_capital, in_all = (
        np.bincount(tokens[mask], minlength=len(words)) for mask in (inside & capitals, inside)
    )
    return Posts(
        lang,
        np.insert(tokens, np.repeat(corpus.firsts, WIDEST_WINDOW), TEXT_EDGE),
        words,
        np.bincount(tokens, minlength=len(words)),
        np.array([bool(word) and word in standard for word in words]),
        with_capital / np.maximum(in_all, 1),
    )
