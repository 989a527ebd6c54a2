"""A column of texts as Arrow lays it out: UTF-8 bytes and offsets."""

from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from plainly.engine.arrays import I64, U8
from plainly.errors import InputError

MAX_CHARACTERS = 20_000_000
#: Python's strings may hold lone surrogates. They pass through as three bytes each.
SURROGATES = "surrogatepass"


class Texts(NamedTuple):
    """Text `i` is `data[offsets[i]:offsets[i + 1]]`. The first offset need not be 0."""

    data: U8
    offsets: I64

    @property
    def size(self) -> int:
        return len(self.offsets) - 1

    def rows(self, start: int, stop: int) -> "Texts":
        return Texts(self.data, self.offsets[start : stop + 1])

    def chunks(self, chunk_bytes: int) -> Iterator[tuple[int, int]]:
        """Ranges of rows of about `chunk_bytes` each; an empty column has one empty range."""
        cost = self.offsets + np.arange(len(self.offsets))  # empty texts take room too
        cuts = np.searchsorted(cost, np.arange(cost[0] + chunk_bytes, cost[-1], chunk_bytes))
        return pairwise([0, *sorted({*cuts.tolist(), self.size})])

    def to_list(self) -> list[str]:
        buffers = pa.py_buffer(self.offsets), pa.py_buffer(self.data)
        array = pa.LargeStringArray.from_buffers(len(self.offsets) - 1, *buffers)
        try:
            return array.to_pylist()  # type: ignore[no-any-return]
        except UnicodeDecodeError:  # Arrow refuses lone surrogates
            encoded = array.view(pa.large_binary()).to_pylist()
            return [text.decode("utf-8", SURROGATES) for text in encoded]

    def to_arrow(self) -> Any:
        """A `string` array of under 2 GB. Arrow cannot hold lone surrogates: they become U+FFFD."""
        data = self.data[self.offsets[0] : self.offsets[-1]]
        leads = np.flatnonzero(data == 0xED)
        if len(surrogates := leads[data[leads + 1] >= 0xA0]):
            data = data.copy()
            data[surrogates[:, None] + np.arange(3)] = tuple("\ufffd".encode())
        offsets = (self.offsets - self.offsets[0]).astype(np.int32)
        return pa.StringArray.from_buffers(self.size, pa.py_buffer(offsets), pa.py_buffer(data))


def numbers_to_arrow(numbers: NDArray[Any]) -> Any:
    """Like `pa.array`, which would import pandas where that is installed."""
    buffers = [None, pa.py_buffer(np.ascontiguousarray(numbers))]
    return pa.Array.from_buffers(pa.from_numpy_dtype(numbers.dtype), len(numbers), buffers)


def too_long(characters: int, row: int | None = None) -> InputError:
    which = "the text" if row is None else f"the text at index {row}"
    return InputError(f"{which} has {characters:,} characters; the limit is {MAX_CHARACTERS:,}")


def from_string(text: str) -> Texts:
    if len(text) > MAX_CHARACTERS:
        raise too_long(len(text))
    data, offsets = text.encode("utf-8", SURROGATES), np.empty(2, np.int64)
    offsets[0], offsets[1] = 0, len(data)
    return Texts(np.frombuffer(data, np.uint8), offsets)


def from_strings(texts: Sequence[str]) -> Texts:
    try:
        encoded = list(map(str.encode, texts))  # naming a codec would double the time
    except UnicodeEncodeError:
        encoded = [str.encode(text, "utf-8", SURROGATES) for text in texts]
    offsets = np.fromiter(accumulate(map(len, encoded), initial=0), np.int64, len(texts) + 1)
    if offsets.item(-1) > MAX_CHARACTERS and max(map(len, texts)) > MAX_CHARACTERS:
        row = max(range(len(texts)), key=lambda row: len(texts[row]))
        raise too_long(len(texts[row]), row)
    return Texts(np.frombuffer(b"".join(encoded), np.uint8), offsets)


def from_arrow(array: Any) -> Texts:
    """View a `large_string` array without nulls, after checking what kernels rely on."""
    try:
        array.validate(full=True)
    except pa.ArrowInvalid as error:
        raise InputError(f"the column is not valid text: {error}") from error
    if len(array) == 0:
        return from_strings([])
    _, offsets, data = array.buffers()
    texts = Texts(
        np.frombuffer(data or b"", np.uint8),
        np.frombuffer(offsets, np.int64, len(array) + 1, array.offset * 8),
    )
    for row in np.flatnonzero(np.diff(texts.offsets) > MAX_CHARACTERS).tolist():
        data = texts.data[texts.offsets[row] : texts.offsets[row + 1]]
        if (characters := int(np.count_nonzero(data & 0xC0 != 0x80))) > MAX_CHARACTERS:
            raise too_long(characters, row)
    return texts
