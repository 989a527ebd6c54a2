"""The sentence splitter's buffers, and its steps over one piece of a batch."""

from typing import NamedTuple

import numpy as np

from plainly.engine.arrays import I32, U8, I32Matrix
from plainly.engine.text_buffer import TextBuffer
from plainly.engine.unicode import unicode_tables
from plainly.sentences.boundaries import find_starts
from plainly.sentences.gaps import Page
from plainly.sentences.model import ATTRIBUTES, Model
from plainly.sentences.walk import STATE_SIZE
from plainly.tokens.conventions import Conventions
from plainly.tokens.scan import FOLDED_BYTES
from plainly.tokens.scanner import AS_BEFORE, Tokens

_NO_LOG = np.zeros((0, ATTRIBUTES), np.int32)


class Sentences(NamedTuple):
    """The sentences of text `i` are those from `firsts[i]` up to `firsts[i + 1]`."""

    starts: I32  # in the buffer
    ends: I32
    firsts: I32


class Splitter:
    """Splits the texts on a buffer. The tokens must stay as they are while it is in use."""

    def __init__(
        self, model: Model, conventions: Conventions, buffer: TextBuffer, tokens: Tokens, count: int
    ) -> None:
        self._model, self._conventions = model, conventions
        self._firsts = tokens.firsts[: count + 1]
        self._page = Page(
            buffer.data,
            buffer.classes,
            tokens.starts,
            tokens.ends,
            tokens.kinds,
            unicode_tables().lower_shift,
            np.zeros(FOLDED_BYTES, np.uint8),
            np.empty(self._firsts.item(-1) + 1, np.int32),
        )
        self._is_start = np.empty(self._firsts.item(-1) + 1, np.uint8)
        self._is_start[-1] = 1
        #: Per text: whether its sentences depend on its language.
        self.undecided: U8 = np.empty(count, np.uint8)

    def split(self, columns: I32, log: I32Matrix = _NO_LOG) -> int:
        """Split each text by its column of the conventions. Counts the gaps that were weighed."""
        gap = np.zeros(STATE_SIZE, np.int32)
        model, page, firsts = self._model, self._page, self._firsts
        return find_starts(
            model,
            self._conventions,
            page,
            firsts,
            columns,
            gap,
            log,
            self._is_start,
            self.undecided,
        )

    def split_again(self, columns: I32) -> None:
        """Split the undecided texts again, each by the column of its own language."""
        self.split(np.where(self.undecided, columns, np.int32(AS_BEFORE)))

    def sentences(self) -> Sentences:
        edges = self._is_start.view(bool).nonzero()[0]
        firsts = edges.searchsorted(self._firsts).astype(np.int32)
        return Sentences(self._page.starts[edges[:-1]], self._page.ends[edges[1:] - 1], firsts)
