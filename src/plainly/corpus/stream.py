"""Takes a corpus through the pipeline once, holding a few pieces of it at a time."""

from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import Any, TypeVar

import numpy as np

from plainly.analysis.shapes import Batch, batch_of
from plainly.engine.texts import Texts
from plainly.engine.threads import map_in_threads, thread_count
from plainly.engine.workspace import CHUNK_BYTES
from plainly.errors import InputError

Result = TypeVar("Result")

_TEXTS_AT_ONCE = 20_000
_PIECES_PER_THREAD = 8


def batches_of(texts: Any) -> Iterator[Batch]:
    """A text is a corpus of one. An iterator, such as an open file, is never held whole."""
    if not isinstance(texts, Iterator):
        yield batch_of([texts] if isinstance(texts, str) else texts)
        return
    done = 0
    while some := list(islice(texts, _TEXTS_AT_ONCE)):
        try:
            batch = batch_of(some)
        except InputError as error:
            raise type(error)(f"after {done:,} texts, {error}" if done else error) from None
        yield batch
        done += len(some)


class Stream:
    """Counts the texts as it goes."""

    def __init__(self, batches: Iterable[Batch], threads: int | None) -> None:
        self._batches, self._threads = batches, thread_count(threads)
        self.texts = self.missing = 0

    def map(self, work: Callable[[Texts], Result]) -> Iterator[Result]:
        """`work` of each piece, in order. Missing values are left out."""
        for batch in self._batches:
            texts = _without_missing(batch)
            self.texts += texts.size
            self.missing += len(batch.missing)
            pieces = (texts.rows(*rows) for rows in texts.chunks(CHUNK_BYTES))
            while some := list(islice(pieces, _PIECES_PER_THREAD * self._threads)):
                yield from map_in_threads(work, some, self._threads)


def _without_missing(batch: Batch) -> Texts:
    # They stand in the batch as empty texts, so only their offsets need to go.
    return Texts(batch.texts.data, np.delete(batch.texts.offsets, batch.missing))
