"""Takes a corpus a chunk at a time, so that a stream is never held whole."""

from collections.abc import Iterable, Iterator, Sized
from itertools import islice
from typing import Any

from plainly.analysis.shapes import batch_of
from plainly.engine.texts import Texts
from plainly.engine.workspace import CHUNK_BYTES
from plainly.errors import NotTextError

_ROWS = 4096


def chunks_of(corpus: Any) -> Iterator[Texts]:
    """A text, or a list, column or stream of them. Missing values come as empty texts."""
    for batch in _batches_of(corpus):
        for rows in batch.chunks(CHUNK_BYTES):
            yield batch.rows(*rows)


def _batches_of(corpus: Any) -> Iterator[Texts]:
    if isinstance(corpus, Sized) or not isinstance(corpus, Iterable):
        yield batch_of([corpus] if isinstance(corpus, str) else corpus).texts
        return
    stream, read = iter(corpus), 0
    while rows := list(islice(stream, _ROWS)):
        try:
            yield batch_of(rows).texts
        except NotTextError as error:
            raise NotTextError(f"after {read:,} texts, {error}" if read else str(error)) from error
        read += len(rows)
