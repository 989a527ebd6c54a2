"""A slice of a batch on its way through the stages: its texts, and the columns filled so far."""

from typing import NamedTuple

import numpy as np

from plainly.engine.alignment import Alignment, Cause, Changes, overlapped, spliced
from plainly.engine.arrays import F32, I32, I64, U8, U16, Flags
from plainly.engine.text_buffer import TextBuffer, buffer_of
from plainly.engine.texts import Texts
from plainly.engine.workspace import Workspace
from plainly.forms.words import Words
from plainly.normalization.cores import word_cores
from plainly.normalization.norms import Norms
from plainly.sentences.splitter import Sentences
from plainly.stages.config import Config
from plainly.tagging.tagger import Tags
from plainly.tokens.scanner import Tokens
from plainly.tokens.table import MASKED, TokenTable, differences, render

#: The sizes in bytes of the caller's tokens, and each text's first one.
GivenTokens = tuple[I64, I32]

_ALL = slice(None)
_UNCHANGED = Alignment()
_OF_FORMS = ("layout", "norms", "corrections", "expansions", "words", "tagged_words")
_OF_TEXTS = (
    "buffer", "scanned", "tokens", "table", "tags", "word_languages", "natives", "sentences",
    *_OF_FORMS,
)  # fmt: skip


class FlaggedSpans(NamedTuple):
    """The masks and names of a token table, which outlast a rewrite of the texts."""

    starts: I32
    ends: I32
    kinds: U8
    flags: U8

    def only(self, chosen: Flags) -> "FlaggedSpans":
        return FlaggedSpans._make(column[chosen] for column in self)

    @property
    def masks(self) -> "FlaggedSpans":
        return self.only(self.flags & MASKED > 0)


class Chunk:
    """A column exists once `planner.fill` has run its stage. Columns are replaced, not changed."""

    buffer: TextBuffer
    scanned: Tokens  # as far as they can be cut without the texts' languages
    text_languages: U16  # once this exists, so do all `labels` and `confidences`
    tokens: Tokens
    table: TokenTable
    tags: Tags  # by token of `tokens`, as are the next two
    word_languages: U16
    natives: Norms
    sentences: Sentences
    layout: tuple[TextBuffer, Tokens]  # the present forms, for models that read bytes
    norms: Norms  # by row of the table, as are the rest
    corrections: Norms
    expansions: dict[int, str]
    words: Words  # in the language of their text
    tagged_words: Words  # each in its own

    def __init__(
        self, config: Config, texts: Texts, workspace: Workspace, given: GivenTokens | None = None
    ) -> None:
        self.config, self.workspace, self.store = config, workspace, workspace.lexemes
        self.input = self.texts = texts
        self.count, self.given = texts.size, given
        #: Per text: the identifier's label, and its probability. Both are 0 until it is asked.
        self.labels: I32 = np.zeros(self.count, np.int32)
        self.confidences: F32 = np.zeros(self.count, np.float32)
        self.alignment = _UNCHANGED
        self.needs_marginals = True  # whether tags get their confidences
        self.is_edited = False  # whether the table differs from `texts`
        self.flagged: FlaggedSpans | None = None

    def __contains__(self, column: str) -> bool:
        return column in self.__dict__

    def fork(self, workspace: Workspace | None = None) -> "Chunk":
        """A chunk with the same columns, that goes its own way."""
        other = object.__new__(Chunk)
        other.__dict__.update(self.__dict__)
        if "text_languages" not in self:
            other.labels, other.confidences = self.labels.copy(), self.confidences.copy()
        if workspace:
            other.workspace = workspace
            workspace.make_room(self.buffer.starts.item(self.count))
        return other

    def detached(self) -> "Chunk":
        """A fork that may outlive the workspace. Its tokens must have been cut."""
        other = self.fork()
        other.leave_workspace()
        other.forget("workspace")
        return other

    def leave_workspace(self) -> None:
        """Copy the columns that lie in the workspace's scratch space."""
        is_same = self.tokens is self.scanned
        self.buffer, self.scanned = self.buffer.copy(self.count), self.scanned.copy(self.count)
        self.tokens = self.scanned if is_same else self.tokens.copy(self.count)
        self.forget("layout")

    def forget(self, *columns: str) -> None:
        for column in columns:
            self.__dict__.pop(column, None)

    def start_over(self) -> None:
        """Have the texts scanned and identified anew."""
        self.labels, self.confidences = np.zeros_like(self.labels), np.zeros_like(self.confidences)
        self.forget("text_languages", *_OF_TEXTS)

    @property
    def cores(self) -> Tokens:
        """The tokens as models read them: a caller's own may have punctuation attached."""
        return word_cores(self.buffer, self.tokens) if self.given else self.tokens

    def row_languages(self) -> U16:
        """For each row of the table, its text's language."""
        firsts = self.table.firsts
        return self.config.language_ids.take(self.labels).repeat(firsts[1:] - firsts[:-1])

    def output(self) -> Texts:
        return render(self.store, self.table).texts if self.is_edited else self.texts

    def blame(self, step: str, rows: Flags | I64, confidences: F32 | None = None) -> None:
        """Note that a step is about to change these rows of the table."""
        self._blame(step, self.table.starts, self.table.ends, rows, confidences)

    def edit(self, table: TokenTable) -> None:
        self.table, self.is_edited = table, True
        self.forget(*_OF_FORMS)

    def commit(self) -> None:
        """Write the table into the texts, which are then to be scanned again."""
        if self.is_edited:
            table, rendering = self.table, render(self.store, self.table)
            self._rewritten(differences(self.buffer, table, rendering), rendering.texts)
            spans = FlaggedSpans(rendering.starts, rendering.ends, table.kinds, table.flags)
            self.flagged = spans.only(table.flags > 0) if table.flags.any() else None
        if "tokens" in self or self.given:
            self.given, self.is_edited = None, False
            self.forget(*_OF_TEXTS)

    def rewrite(self, step: str, changes: Changes, confidences: F32 | None = None) -> None:
        """Change the texts, which have no edits in the table. Masks stay as they are."""
        if flagged := self.flagged:
            changes = changes.only(overlapped(*changes[:2], *flagged.masks[:2]) < 0)
            flagged = flagged.only(overlapped(*flagged[:2], *changes[:2]) < 0)
            self.flagged = FlaggedSpans(*changes.forward(*flagged[:2]), *flagged[2:])
        if len(changes.starts):
            buffer = self.buffer if "buffer" in self else buffer_of(self.texts)
            self._blame(step, changes.starts, changes.ends, _ALL, confidences)
            self._rewritten(changes, spliced(buffer, self.count, changes))
            self.forget(*_OF_TEXTS)

    def _blame(
        self, step: str, starts: I32, ends: I32, rows: Flags | I64 | slice, confidences: F32 | None
    ) -> None:
        rewrites, causes = self.alignment
        cause = Cause(step, len(rewrites), starts, ends, rows, confidences)
        self.alignment = Alignment(rewrites, (*causes, cause))

    def _rewritten(self, changes: Changes, texts: Texts) -> None:
        rewrites, causes = self.alignment
        self.texts, self.alignment = texts, Alignment((*rewrites, changes), causes)
