"""Work on texts that each have a language of their own, given as a list or a column."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa

from plainly.engine.arrays import I32, I64
from plainly.engine.spans import take
from plainly.engine.texts import Texts, numbers_to_arrow
from plainly.errors import InputError


class Interleaved(NamedTuple):
    """The answers for the groups of a chunk, read in the order of its texts."""

    parts: list[Any]
    places: I64  # of each text's answer, among those of the parts end to end

    @property
    def size(self) -> int:
        return len(self.places)

    def row(self, row: int) -> Any:
        place = self.places.item(row)
        for part in self.parts:
            if place < part.size:
                break
            place -= part.size
        return part.row(place)

    def to_list(self) -> list[Any]:
        items = [item for part in self.parts for item in part.to_list()]
        return [items[place] for place in self.places.tolist()]

    def to_arrow(self, *names: Sequence[str]) -> Any:
        joined = pa.concat_arrays([part.to_arrow(*names) for part in self.parts])
        return joined.take(numbers_to_arrow(self.places))

    def materialized(self) -> "Interleaved":
        return self._replace(parts=[part.materialized() for part in self.parts])


class ByLanguage:
    def __init__(self, codes: Sequence[str], work_for: Callable[[str | None], Any]) -> None:
        """An empty code has the text's language detected."""
        numbers = {code: number for number, code in enumerate(dict.fromkeys([*codes, ""]))}
        self._works = [work_for(code.strip() or None) for code in numbers]
        self._groups: I32 = np.fromiter(map(numbers.__getitem__, codes), np.int32, len(codes))

    def require_size(self, size: int) -> None:
        if size != len(self._groups):
            raise InputError(f"lang has {len(self._groups):,} codes, but there are {size:,} texts")

    def __call__(self, texts: Texts) -> Interleaved:
        """The answers for all the texts, as one chunk."""
        self.require_size(texts.size)
        return self.of_chunk(texts, 0)

    def of_chunk(self, texts: Texts, first: int) -> Interleaved:
        return self.run(first, texts.size, lambda work, rows: work(take(texts, rows)))

    def run(self, first: int, size: int, do: Callable[[Any, I64], Any]) -> Interleaved:
        """`do(work, rows)` for the rows of each language, counted from `first`."""
        groups = self._groups[first : first + size]
        order = groups.argsort(kind="stable")
        present, bounds = np.unique(groups[order], return_index=True)
        works = [self._works[group] for group in present.tolist() or [-1]]
        parts = list(map(do, works, np.split(order, bounds[1:])))
        return Interleaved(parts, order.argsort())
