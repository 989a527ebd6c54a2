"""The words of one chunk of a corpus, as they are written and in their standard forms."""

from typing import Any, NamedTuple

import numpy as np
import pyarrow.compute as pc

from plainly.analysis.annotation import Annotation, annotate
from plainly.analysis.answers import Names
from plainly.engine.spans import take
from plainly.engine.texts import Texts
from plainly.forms.columns import fold_case, lemmas
from plainly.forms.words import Words
from plainly.stages.config import Config
from plainly.tokens.kinds import WORD


class ChunkWords(NamedTuple):
    languages: Names  # of the texts
    written: Words
    standard: Words


def read_chunk(config: Config, texts: Texts) -> ChunkWords:
    return chunk_of(annotate(config, None, ("tokens",), texts))


def chunk_of(found: Annotation) -> ChunkWords:
    chunk = found.filled("words")
    return ChunkWords(
        Names(chunk.config.identifier.labels, chunk.labels), chunk.words, found.standard_words
    )


def lemmatized(tokens: Words) -> Words:
    forms = tokens.store.add(lemmas(tokens))
    return Words(tokens.store, forms, tokens.kinds, tokens.firsts, tokens.languages)


def folded_words(tokens: Words) -> Any:
    """An Arrow array of those that are words."""
    return take(fold_case(tokens), np.flatnonzero(tokens.kinds == WORD)).to_arrow()


def single_words(tokens: Words) -> Any:
    """Like `folded_words`, for forms that may hold several words or none."""
    words = pc.split_pattern(folded_words(tokens), " ").flatten()
    return words.filter(pc.binary_length(words).cast("bool"))
