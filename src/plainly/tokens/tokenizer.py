"""The tokenizer's buffers, and its steps over one chunk of a batch."""

import numpy as np

from plainly.engine.arrays import I32
from plainly.engine.masks import holds_any
from plainly.engine.text_buffer import empty_buffer, lay_out
from plainly.engine.texts import Texts
from plainly.engine.unicode import unicode_tables
from plainly.engine.workspace import Workspace
from plainly.tokens import scan
from plainly.tokens.conventions import Conventions, conventions
from plainly.tokens.domains import shipped_domains
from plainly.tokens.regions import mark_regions
from plainly.tokens.scan import AS_BEFORE, FOLDED_BYTES, MENDED_BYTES, NO_MATCH, STATE_SIZE, Scan
from plainly.tokens.scanner import AT_REGIONS, Tokens, empty_tokens, scan_texts
from plainly.tokens.secrets import judge


class ChunkScanner:
    def __init__(self, room: int) -> None:
        self.buffer = empty_buffer(room)
        self._first, self._second = empty_tokens(room), empty_tokens(room)
        self._columns, self._region_ends = np.empty((2, room), np.int32)
        self._unicode = unicode_tables()
        self._scan = Scan(
            self.buffer.data,
            self.buffer.classes,
            conventions(),
            shipped_domains(),
            np.zeros(len(self.buffer.data), np.uint8),
            self._unicode.lower_shift,
            np.zeros(FOLDED_BYTES, np.uint8),
            np.zeros(2 * MENDED_BYTES, np.uint8),
            np.zeros(STATE_SIZE, np.int32),
        )

    def cut(self, texts: Texts, column: int | I32, own: Conventions | None = None) -> Tokens:
        """Lay `texts` out in the buffer and tokenize them, by one column or by one for each."""
        if (wanted := own or conventions()) is not self._scan.conventions:
            self._scan = self._scan._replace(conventions=wanted)
        count = texts.size
        lay_out(texts, self._unicode.classes, self.buffer)
        self._columns[:count] = column
        self._fill(self._first, count, self._columns)
        return self._first

    def cut_again(self, column_of: I32, labels: I32) -> Tokens:
        """Tokenize the undecided texts again, each by the column of its own language."""
        undecided = self._first.undecided[: len(labels)]
        if not holds_any(undecided):
            return self._first
        columns = np.where(undecided, column_of[labels], np.int32(AS_BEFORE))
        self._fill(self._second, len(columns), columns)
        return self._second

    def _fill(self, tokens: Tokens, count: int, columns: I32) -> None:
        """Run the scanner, and do for it what it stops for."""
        state, starts, ends = self._scan.state, self.buffer.starts, self._region_ends
        state.fill(0)
        while stop := scan_texts(self._scan, starts, count, columns, ends, self._first, tokens):
            if stop == AT_REGIONS:
                mark_regions(self._scan, starts, count, columns, ends)
                continue
            start, end, cues = state[scan.SUSPECT_START : scan.SUSPECT_CUES + 1].tolist()
            size, state[scan.SECRET_KIND] = judge(self.buffer.data[start:end].tobytes(), cues)
            state[scan.JUDGED], state[scan.SECRET_END] = start, start + size if size else NO_MATCH


def tokenizer_for(workspace: Workspace, texts: Texts) -> ChunkScanner:
    """The workspace's tokenizer, with room for `texts`."""
    offsets = texts.offsets
    workspace.make_room(offsets.item(-1) - offsets.item(0) + len(offsets))
    return workspace.buffers(ChunkScanner)
