"""Finds the frequent words that a normalizer neither knows nor changes."""

from collections.abc import Callable, Iterator
from functools import cache
from itertools import islice
from typing import Any, NamedTuple

import numpy as np
import pyarrow.compute as pc

from plainly.analysis.answers import Names
from plainly.analysis.views import Views
from plainly.corpus.tally import counted_rows
from plainly.engine.texts import from_strings
from plainly.normalization.normalizer import LearnedNormalizer
from plainly.stages.normalizing import Normalizing
from plainly.tagging.model import NAME, NOT_LANGUAGES


class Unknown(NamedTuple):
    word: str
    language: str
    times: int


def count_kept_words(analyzed: Views) -> Any:
    """The words that no edit touches, names aside, each with its language or else its text's."""
    columns: Any = analyzed.columns
    tokens = columns["tokens"].items.columns
    labels = tokens["lang"].to_arrow()
    of_texts = np.repeat(columns["lang"].chosen, np.diff(columns["tokens"].firsts))
    is_unlabelled = pc.is_in(labels, from_strings(NOT_LANGUAGES).to_arrow())
    languages = pc.if_else(is_unlabelled, Names(columns["lang"].names, of_texts).to_arrow(), labels)
    return kept_words(tokens, languages)[0]


def kept_words(tokens: Any, languages: Any) -> tuple[Any, Any]:
    """Their counts, given the language of each token; and the tokens that were counted."""
    written, labels = tokens["text"].to_arrow(), tokens["lang"].to_arrow()
    is_word = pc.and_(pc.equal(tokens["kind"].to_arrow(), "word"), pc.not_equal(labels, NAME))
    is_kept = pc.and_(is_word, pc.equal(written, tokens["norm"].to_arrow()))
    # Not the folded forms: in a dictionary, ß is not ss.
    words = pc.utf8_lower(written.filter(is_kept))
    counted = counted_rows({"word": words, "language": languages.filter(is_kept)})
    return counted, pc.indices_nonzero(is_kept)


def frequent_unknown(kept: Any, normalizing: Normalizing, limit: int) -> list[Unknown]:
    """`kept` is the tally of `count_kept_words`. A word must recur to be listed."""
    return list(islice(_unknown(kept, cache(normalizing.for_language)), limit))


def _unknown(kept: Any, normalizer_for: Callable[[str], object]) -> Iterator[Unknown]:
    for batch in kept.to_batches(max_chunksize=4096):
        columns = (batch[name].to_pylist() for name in ("word", "language", "count"))
        for word, language, count in zip(*columns, strict=True):
            if count < 2:
                return
            normalizer = normalizer_for(language)
            if isinstance(normalizer, LearnedNormalizer) and normalizer.lacks(word):
                yield Unknown(word, language, count)
