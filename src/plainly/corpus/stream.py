"""Takes a corpus through the pipeline once, holding a few chunks of it at a time."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import islice
from typing import Any, NamedTuple, TypeVar

import numpy as np
import pyarrow as pa

from plainly.analysis.shapes import Batch, batch_of, is_missing
from plainly.engine.texts import Texts
from plainly.engine.threads import map_in_threads, thread_count
from plainly.engine.workspace import CHUNK_BYTES
from plainly.errors import InputError

Result = TypeVar("Result")

_TEXTS_AT_ONCE = 20_000
_CHUNKS_PER_THREAD = 8
#: Beyond this, the column is likely one of ids, and nobody would read the result.
_MOST_GROUPS = 1000


class GroupedBatch(NamedTuple):
    batch: Batch
    #: The group of each text, or None for a text without one; None if there are no groups.
    groups: list[str | None] | None = None


def batches_of(texts: Any, by: Any = None) -> Iterator[GroupedBatch]:
    """A text is a corpus of one. An iterator, such as an open file, is never held whole."""
    if by is None:
        yield from map(GroupedBatch, _batches_of(texts))
        return
    if (
        isinstance(by, str | bytes | Mapping)
        or not isinstance(by, Iterable)
        or hasattr(by, "columns")
    ):
        raise InputError('by takes a value for each text, as in by=frame["label"]')
    values = iter(by.to_pylist() if hasattr(by, "to_pylist") else by)
    for batch in _batches_of(texts):
        groups = list(islice(values, batch.texts.size))
        if len(groups) < batch.texts.size:
            raise InputError("by has fewer values than there are texts")
        yield GroupedBatch(batch, [None if is_missing(it) else str(it) or None for it in groups])
    if list(islice(values, 1)):
        raise InputError("by has more values than there are texts")


def _batches_of(texts: Any) -> Iterator[Batch]:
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

    def __init__(self, batches: Iterable[GroupedBatch], threads: int | None) -> None:
        self._batches, self._threads = batches, thread_count(threads)
        self.texts = self.missing = 0
        self.groups: Counter[str] = Counter()

    def map(self, work: Callable[[Texts, Any], Result]) -> Iterator[Result]:
        """`work` of each chunk and its groups, in order. Missing values are left out."""
        for batch, groups in self._batches:
            # They stand in the batch as empty texts, so only their offsets need to go.
            texts = Texts(batch.texts.data, np.delete(batch.texts.offsets, batch.missing))
            self.texts += texts.size
            self.missing += len(batch.missing)
            labels = None if groups is None else self._labels(groups, batch)
            chunks = (
                (texts.rows(start, stop), None if labels is None else labels[start:stop])
                for start, stop in texts.chunks(CHUNK_BYTES)
            )
            while some := list(islice(chunks, _CHUNKS_PER_THREAD * self._threads)):
                yield from map_in_threads(lambda chunk: work(*chunk), some, self._threads)

    def _labels(self, groups: list[str | None], batch: Batch) -> Any:
        kept = np.delete(np.array(groups, object), batch.missing).tolist()
        self.groups.update(filter(None, kept))
        if len(self.groups) > _MOST_GROUPS:
            raise InputError(f"there are over {_MOST_GROUPS:,} groups; choose a column of labels")
        return pa.array(kept, pa.string())
