"""What a function gives for one chunk of a batch: a value per text, as a list or for Arrow."""

from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import Any, NamedTuple, Protocol

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from plainly.engine.arrays import I32
from plainly.engine.spans import gather
from plainly.engine.texts import Texts, from_strings, numbers_to_arrow


class Answer(Protocol):
    def to_list(self) -> list[Any]: ...

    def to_arrow(self) -> Any: ...


class Column(Answer, Protocol):
    """An answer that can be cut into rows."""

    @property
    def size(self) -> int: ...

    def rows(self, start: int, stop: int) -> "Column": ...


class Numbers(NamedTuple):
    values: NDArray[Any]

    @property
    def size(self) -> int:
        return len(self.values)

    def rows(self, start: int, stop: int) -> "Numbers":
        return Numbers(self.values[start:stop])

    def to_list(self) -> list[Any]:
        return list(self.values.tolist())

    def to_arrow(self) -> Any:
        if self.values.dtype == bool:  # Arrow packs those into bits
            return numbers_to_arrow(self.values.view(np.uint8)).cast(pa.bool_())
        return numbers_to_arrow(self.values)


class Names(NamedTuple):
    """Values from a short list of names."""

    names: Sequence[str]
    chosen: I32

    @property
    def size(self) -> int:
        return len(self.chosen)

    def rows(self, start: int, stop: int) -> "Names":
        return Names(self.names, self.chosen[start:stop])

    def to_list(self) -> list[str]:
        names = self.names
        return [names[chosen] for chosen in self.chosen.tolist()]

    def to_arrow(self) -> Any:
        names = from_strings(self.names)
        offsets = names.offsets.astype("int32")
        return gather(names.data, offsets[self.chosen], offsets[1:][self.chosen]).to_arrow()


class OptionalTexts(NamedTuple):
    """A column in which an empty text stands for a missing one."""

    texts: Texts

    @property
    def size(self) -> int:
        return self.texts.size

    def rows(self, start: int, stop: int) -> "OptionalTexts":
        return OptionalTexts(self.texts.rows(start, stop))

    def to_list(self) -> list[str | None]:
        if self.texts.offsets[0] == self.texts.offsets[-1]:
            return [None] * self.size
        return [text or None for text in self.texts.to_list()]

    def to_arrow(self) -> Any:
        present = np.packbits(np.diff(self.texts.offsets) > 0, bitorder="little")
        buffers = [pa.py_buffer(present), *self.texts.to_arrow().buffers()[1:]]
        return pa.Array.from_buffers(pa.string(), self.size, buffers)


class Lists(NamedTuple):
    """A list for each text: the items from `firsts[i]` up to `firsts[i + 1]`."""

    items: Column
    firsts: I32

    @property
    def size(self) -> int:
        return len(self.firsts) - 1

    def rows(self, start: int, stop: int) -> "Lists":
        firsts = self.firsts[start : stop + 1]
        return Lists(self.items.rows(firsts.item(0), firsts.item(-1)), firsts - firsts[0])

    def to_list(self) -> list[list[Any]]:
        items = self.items.to_list()
        return [items[start:end] for start, end in pairwise(self.firsts.tolist())]

    def to_arrow(self) -> Any:
        return pa.ListArray.from_arrays(numbers_to_arrow(self.firsts), self.items.to_arrow())


class Records(NamedTuple):
    """Columns that are named and ordered as the fields of a class."""

    record: type
    columns: Mapping[str, Column]

    @property
    def size(self) -> int:
        return next(iter(self.columns.values())).size

    def rows(self, start: int, stop: int) -> "Records":
        cut = {name: column.rows(start, stop) for name, column in self.columns.items()}
        return Records(self.record, cut)

    def to_list(self) -> list[Any]:
        return list(map(self.record, *(column.to_list() for column in self.columns.values())))

    def to_arrow(self) -> Any:
        arrays = [column.to_arrow() for column in self.columns.values()]
        return pa.StructArray.from_arrays(arrays, names=list(self.columns))
