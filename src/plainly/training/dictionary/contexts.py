"""Counts the contexts of words."""

from typing import Any

import numpy as np
import pyarrow as pa

from plainly.engine.arrays import I32, I64
from plainly.extras import needs_extra
from plainly.training.dictionary.posts import Posts
from plainly.training.dictionary.settings import Settings

_NOT_COUNTED = -1


def ngrams_of(posts: Posts, size: int, dictionary_only: bool) -> I32:
    """For each place, the number of the n-gram that starts there, if that counts as context."""
    tokens = posts.tokens
    grams, usable = tokens, posts.in_dictionary[tokens] | (not dictionary_only)
    counted = usable.copy()
    for step in range(1, size):
        keys = grams.astype(np.int64) * len(posts.words) + np.roll(tokens, -step)
        grams = pa.array(keys).dictionary_encode().indices.to_numpy()
        counted &= np.roll(usable, -step)
    counted &= (np.bincount(grams) > 1)[grams]  # what occurs once is shared by no two uses
    return np.where(counted, grams, _NOT_COUNTED).astype(np.int32)


def count_contexts(posts: Posts, grams: I32, words: I64, settings: Settings) -> Any:
    """A sparse matrix with a row for each of `words`, and a column for each context."""
    with needs_extra("train"):
        from scipy import sparse

    row_of = np.full(len(posts.words), -1, np.int32)
    row_of[words] = np.arange(len(words))
    places = np.flatnonzero((row_of >= 0)[posts.tokens])
    rows = row_of[posts.tokens[places]]
    shape = len(words), max(int(grams.max()) + 1, 1)
    gaps = range(settings.window - settings.ngram + 1)
    blocks = []
    for offset in [-gap - settings.ngram for gap in gaps] + [gap + 1 for gap in gaps]:
        found = grams[places + offset]
        counted = found != _NOT_COUNTED
        ones = np.ones(np.count_nonzero(counted), np.float32)
        blocks.append(sparse.csr_array((ones, (rows[counted], found[counted])), shape))
    return sparse.hstack(blocks, "csr") if settings.positional else sum(blocks[1:], blocks[0])
