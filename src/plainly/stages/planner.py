"""The one list of stages, and the planner that runs those that an answer needs.

As in spaCy, a stage names the columns that it requires and those that it assigns.
"""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple, Protocol

from plainly.stages import languages, repairing, scanning, word_forms
from plainly.stages.chunk import Chunk
from plainly.stages.natives import transliterate_tagged


class Stage(NamedTuple):
    apply: Callable[[Chunk], None]
    requires: Sequence[str]
    assigns: Sequence[str]


STAGES = (
    Stage(scanning.scan, (), ("buffer", "scanned")),
    Stage(languages.identify_all, ("scanned",), ("text_languages",)),
    Stage(scanning.cut_tokens, ("scanned",), ("tokens",)),
    Stage(scanning.fill_table, ("tokens",), ("table",)),
    Stage(scanning.split_sentences, ("scanned",), ("sentences",)),
    Stage(languages.tag, ("text_languages", "tokens"), ("tags",)),
    Stage(languages.settle_word_languages, ("text_languages", "tokens"), ("word_languages",)),
    Stage(transliterate_tagged, ("tags",), ("natives",)),
    Stage(scanning.lay_out_forms, ("tokens",), ("layout",)),
    Stage(repairing.normalize, ("text_languages", "layout"), ("norms",)),
    Stage(repairing.correct, ("text_languages", "layout"), ("corrections",)),
    Stage(word_forms.expand, ("table",), ("expansions",)),
    Stage(word_forms.view_words, ("text_languages", "table"), ("words",)),
    Stage(word_forms.view_tagged_words, ("word_languages", "table"), ("tagged_words",)),
)
_STAGE_OF = {column: stage for stage in STAGES for column in stage.assigns}


class Runnable(Protocol):
    """A stage of the list above, or a step of a user's pipeline."""

    @property
    def requires(self) -> Sequence[str]: ...

    def apply(self, chunk: Chunk, /) -> None: ...


def fill(chunk: Chunk, *columns: str) -> Chunk:
    """Run the stages for those of the columns that the chunk lacks."""
    for column in columns:
        if column not in chunk.__dict__:
            stage = _STAGE_OF[column]
            stage.apply(fill(chunk, *stage.requires))
    return chunk


def run(chunk: Chunk, steps: Iterable[Runnable]) -> Chunk:
    for step in steps:
        step.apply(fill(chunk, *step.requires))
    return chunk
