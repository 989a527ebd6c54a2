"""Runs the stages and steps that `analyze` needs over one chunk, and keeps what they found."""

from collections.abc import Collection, Sequence
from itertools import takewhile

import numpy as np

from plainly.engine.arrays import I32
from plainly.engine.lazy import lazy
from plainly.engine.text_buffer import TextBuffer, buffer_of
from plainly.engine.texts import Texts
from plainly.engine.workspace import borrow_workspace
from plainly.forms.words import Words
from plainly.normalization.norms import KEPT, changes_of, replacement_ids
from plainly.stages.chunk import Chunk, GivenTokens
from plainly.stages.config import Config
from plainly.stages.planner import fill, run
from plainly.steps.repairs import TextRepair
from plainly.steps.rewrites import Normalize
from plainly.steps.step import Step, TextStep

_NEED_STEPS = frozenset(("normalized", "tokens", "edits"))


class Annotation:
    """`written` has the tokens after the leading repairs; `stepped` is after all steps, if any."""

    def __init__(self, written: Chunk, stepped: Chunk | None) -> None:
        self.written, self.stepped = written, stepped

    def filled(self, *columns: str) -> Chunk:
        """`written` with these columns. Several threads may ask at once."""
        with borrow_workspace(self.written.store) as workspace:
            return fill(self.written.fork(workspace), *columns)

    @lazy
    def final(self) -> Chunk:
        """The chunk whose texts are the output, and whose alignment has all the edits."""
        chunk = (self.stepped or self.written).fork()
        if self.stepped:
            chunk.commit()
        elif (norms := chunk.norms).used.item():
            confidences = norms.confidences[norms.reasons > KEPT]
            chunk.rewrite(Normalize.name, changes_of(chunk.tokens, norms), confidences)
        return chunk

    @lazy
    def input_buffer(self) -> TextBuffer:
        written = self.written
        return buffer_of(written.input) if written.alignment.rewrites else written.buffer

    @lazy
    def token_spans(self) -> tuple[I32, I32]:
        return self.in_input(self.written.tokens.starts, self.written.tokens.ends)

    @lazy
    def standard_words(self) -> Words:
        """Each token's standard form, in its own language."""
        chunk = self.filled("table", "word_languages")
        forms = chunk.table.forms.copy()
        if chunk.norms.used.item():
            rows, replacements = replacement_ids(chunk.store, chunk.norms)
            forms[rows] = replacements
        return Words(
            chunk.store, forms, chunk.table.kinds, chunk.table.firsts, chunk.word_languages
        )

    def in_input(self, starts: I32, ends: I32) -> tuple[I32, I32]:
        """Where spans of `written` came from. Of several from one repair, the first gets it all."""
        if not self.written.alignment.rewrites:
            return starts, ends
        starts, ends = self.written.alignment.back(starts, ends)
        return np.maximum(starts, np.append(np.int32(0), ends)[:-1]), ends


def annotate(
    config: Config,
    steps: Sequence[Step] | None,
    fields: Collection[str],
    texts: Texts,
    given: GivenTokens | None = None,
) -> Annotation:
    """Does the work of models and of steps that the `fields` need. The rest is done on reading."""
    needs_steps = not _NEED_STEPS.isdisjoint(fields)
    rest = steps or ()
    if not needs_steps:  # only those before the language is detected
        rest = list(takewhile(lambda step: isinstance(step, TextStep), rest))
    repairs = [] if given else list(takewhile(lambda step: isinstance(step, TextRepair), rest))
    rest = rest[len(repairs) :]
    with borrow_workspace() as workspace:
        chunk = fill(
            run(Chunk(config, texts, workspace, given), repairs), "text_languages", "tokens"
        )
        if "tokens" in fields:
            fill(chunk, "tags", "norms")
        elif needs_steps and steps is None:
            fill(chunk, "norms")
        written = chunk.detached()
        if steps is None:
            return Annotation(written, None)
        if rest and isinstance(rest[0], TextStep):
            chunk.start_over()
        fill(run(chunk, rest), "text_languages", "table" if "tokens" in fields else "tokens")
        return Annotation(written, chunk.detached())
