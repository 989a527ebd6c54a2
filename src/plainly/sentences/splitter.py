"""The sentence splitter's buffers, and its steps over one chunk of a batch."""

from typing import NamedTuple

import numpy as np

from plainly.engine.arrays import I32, U8, I32Matrix
from plainly.engine.text_buffer import TextBuffer
from plainly.engine.unicode import unicode_tables
from plainly.sentences.boundaries import find_starts
from plainly.sentences.gaps import TokenView
from plainly.sentences.layout import Prose, find_prose, has_layout, restore_starts
from plainly.sentences.model import ATTRIBUTES, SentenceModel
from plainly.sentences.walk import STATE_SIZE
from plainly.tokens.conventions import Conventions
from plainly.tokens.scan import AS_BEFORE, FOLDED_BYTES
from plainly.tokens.scanner import Tokens

_NO_LOG = np.zeros((0, ATTRIBUTES), np.int32)


class Sentences(NamedTuple):
    """The sentences of text `i` are those from `firsts[i]` up to `firsts[i + 1]`."""

    starts: I32  # in the buffer
    ends: I32
    firsts: I32


class Splitter:
    """Splits the texts on a buffer. The tokens must stay as they are while it is in use."""

    def __init__(
        self,
        model: SentenceModel,
        conventions: Conventions,
        buffer: TextBuffer,
        tokens: Tokens,
        count: int,
    ) -> None:
        self._model, self._conventions = model, conventions
        self._all_firsts = self._firsts = tokens.firsts[: count + 1]
        size, unicode = self._firsts.item(-1), unicode_tables()
        self._all = self._view = TokenView(
            buffer.data,
            buffer.classes,
            tokens.starts,
            tokens.ends,
            tokens.kinds,
            unicode.classes,
            unicode.lower_shift,
            np.zeros(FOLDED_BYTES, np.uint8),
            np.empty(size + 1, np.int32),
        )
        self._prose: Prose | None = None
        if has_layout(tokens.kinds, size):
            starts, ends, origins = np.zeros((3, size + 1), np.int32)
            kinds, parted = np.zeros((2, size + 1), np.uint8)
            self._view = self._all._replace(starts=starts, ends=ends, kinds=kinds)
            self._firsts = np.empty(count + 1, np.int32)
            self._prose = Prose(origins, parted, self._firsts)
            find_prose(conventions, self._all, self._all_firsts, self._view, self._prose)
        self._is_start = np.empty(size + 1, np.uint8)
        self._is_start[-1] = 1
        #: Per text: whether its sentences depend on its language.
        self.undecided: U8 = np.empty(count, np.uint8)

    def split(self, columns: I32, log: I32Matrix = _NO_LOG) -> int:
        """Split each text by its column of the conventions. Counts the classified gaps."""
        gap = np.zeros(STATE_SIZE, np.int32)
        model, view, firsts = self._model, self._view, self._firsts
        return find_starts(
            model,
            self._conventions,
            view,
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
        is_start = self._is_start
        if self._prose:
            is_start = np.empty_like(is_start)
            restore_starts(self._prose, self._is_start, self._all_firsts, is_start)
        edges = is_start.view(bool).nonzero()[0]
        firsts = edges.searchsorted(self._all_firsts).astype(np.int32)
        return Sentences(self._all.starts[edges[:-1]], self._all.ends[edges[1:] - 1], firsts)

    def gaps_before(self, tokens: I32) -> tuple[I32, I32]:
        """Where the gaps before some logged tokens start and end."""
        return self._view.ends[tokens - 1], self._view.starts[tokens]
