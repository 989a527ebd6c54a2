"""The sentence splitter's buffers, and its steps over one chunk of a batch."""

from typing import NamedTuple

import numpy as np

from plainly.engine.arrays import I32, U8, I32Matrix
from plainly.engine.kernel import kernel
from plainly.engine.text_buffer import TextBuffer
from plainly.engine.unicode import unicode_tables
from plainly.sentences.boundaries import find_starts
from plainly.sentences.gaps import TokenView
from plainly.sentences.layout import Prose, find_prose, has_layout, restore_starts
from plainly.sentences.model import ATTRIBUTES, SentenceModel
from plainly.sentences.walk import STATE_SIZE
from plainly.tokens.conventions import COMMON, Conventions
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
            np.empty(FOLDED_BYTES, np.uint8),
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
        return self._find_starts(columns, False, log)

    def try_split(self) -> None:
        """Split the texts whose language does not matter, and leave the others `undecided`."""
        columns = np.empty(len(self.undecided), np.int32)
        columns.fill(COMMON)
        self._find_starts(columns, True, _NO_LOG)

    def split_undecided(self, columns: I32) -> None:
        """Each by the column of its own language."""
        self.split(np.where(self.undecided, columns, np.int32(AS_BEFORE)))

    def sentences(self) -> Sentences:
        is_start = self._is_start
        if self._prose:
            is_start = np.empty_like(is_start)
            restore_starts(self._prose, self._is_start, self._all_firsts, is_start)
        size, firsts = is_start.tobytes().count(1) - 1, np.empty(len(self._all_firsts), np.int32)
        out = Sentences(np.empty(size, np.int32), np.empty(size, np.int32), firsts)
        _list_sentences(self._all.starts, self._all.ends, self._all_firsts, is_start, out)
        return out

    def gaps_before(self, tokens: I32) -> tuple[I32, I32]:
        """Where the gaps before some logged tokens start and end."""
        return self._view.ends[tokens - 1], self._view.starts[tokens]

    def _find_starts(self, columns: I32, is_trial: bool, log: I32Matrix) -> int:
        return find_starts(
            self._model,
            self._conventions,
            self._view,
            self._firsts,
            columns,
            is_trial,
            np.empty(STATE_SIZE, np.int32),
            log,
            self._is_start,
            self.undecided,
        )


@kernel
def _list_sentences(starts: I32, ends: I32, firsts: I32, is_start: U8, out: Sentences) -> None:
    """Each text's first token starts a sentence."""
    count = out.firsts[0] = 0
    for text in range(len(firsts) - 1):
        first = firsts[text] + 0
        for token in range(first, firsts[text + 1]):
            if is_start[token + 1]:
                out.starts[count], out.ends[count] = starts[first], ends[token]
                count, first = count + 1, token + 1
        out.firsts[text + 1] = count
