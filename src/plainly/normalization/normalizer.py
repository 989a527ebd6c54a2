"""A learned normalizer for one language or mix, and where the shipped ones are found."""

from functools import cache, cached_property
from pathlib import Path
from typing import NamedTuple, Protocol

import numpy as np

from plainly.engine.arrays import I32, U8
from plainly.engine.model_file import SHIPPED
from plainly.engine.text_buffer import TextBuffer
from plainly.engine.unicode import unicode_tables
from plainly.engine.word_table import words_of
from plainly.engine.workspace import Workspace
from plainly.normalization import model as model_file
from plainly.normalization.alphabet import unspell
from plainly.normalization.candidates import QUICK, THOROUGH
from plainly.normalization.choosing import (
    LONGEST_REPLACEMENT,
    Page,
    Task,
    Trace,
    choose_norms,
    empty_desk,
    empty_trace,
)
from plainly.normalization.lexicon import FIRST_WORD, NAME, STANDING
from plainly.normalization.model import Model
from plainly.normalization.neighbours import build_index
from plainly.normalization.norms import Norms, with_room
from plainly.normalization.notes import Notes, empty_notes, enlarged
from plainly.tokens.scanner import Tokens

_NO_TRACE = empty_trace(0)
#: Labels of the identifier that are served by the model of another name.
_SERVED_BY = {"sr-Latn": "sr"}


class Settings(NamedTuple):
    threshold: float = 0.5
    strict: bool = False
    spelling_only: bool = False


class Normalizer(Protocol):
    language: str

    def normalize(
        self,
        workspace: Workspace,
        buffer: TextBuffer,
        tokens: Tokens,
        wanted: U8,
        editable: U8,
        settings: Settings,
        norms: Norms,
    ) -> Norms:
        """Add to `norms` the changes to the `editable` tokens of the `wanted` texts."""


class LearnedNormalizer:
    def __init__(self, model: Model, language: str) -> None:
        self.model, self.language = model, language

    @cached_property
    def index(self) -> I32:
        return build_index(self.model.knowledge.alphabet, self.model.knowledge.lexicon)

    def standard_words(self) -> set[str]:
        alphabet, lexicon = self.model.knowledge[:2]
        words = words_of(lexicon.words)
        ids = np.flatnonzero(lexicon.traits[:, STANDING] >= NAME).tolist()
        return {unspell(alphabet, words[word]) for word in ids if word >= FIRST_WORD}

    def normalize(
        self,
        workspace: Workspace,
        buffer: TextBuffer,
        tokens: Tokens,
        wanted: U8,
        editable: U8,
        settings: Settings,
        norms: Norms,
    ) -> Norms:
        forest = self.model.correcting if settings.spelling_only else self.model.normalizing
        effort = THOROUGH if settings.spelling_only else QUICK
        task = Task(forest, settings.threshold, settings.strict, effort)
        page = Page(buffer, tokens, editable, unicode_tables().lower_shift)
        kept = workspace.notes((self, effort), _KeptNotes)
        room = 2 * len(editable) + 4 * LONGEST_REPLACEMENT
        norms, text = with_room(norms, room), 0
        while True:
            text = self.run(workspace, task, page, wanted, text, kept.notes, norms)
            if text == len(wanted):
                return norms
            if norms.used.item() + LONGEST_REPLACEMENT > len(norms.data):
                room *= 4
                norms = with_room(norms, room)
            else:
                kept.notes = enlarged(kept.notes)

    def run(
        self,
        workspace: Workspace,
        task: Task,
        page: Page,
        wanted: U8,
        first_text: int,
        notes: Notes,
        norms: Norms,
        trace: Trace = _NO_TRACE,
    ) -> int:
        desk, knowledge = workspace.buffers(empty_desk), self.model.knowledge
        return choose_norms(
            knowledge, self.index, task, page, wanted, first_text, notes, desk, norms, trace
        )


class _KeptNotes:
    """What a workspace holds, so that larger notes can take the place of full ones."""

    def __init__(self, ids: int) -> None:
        self.notes = empty_notes(ids)


def serves(language: str, label: str) -> bool:
    """Whether a normalizer for a language or mix is meant for texts with this label."""
    return language == label or _SERVED_BY.get(label, label) in language.split("-")


def load_normalizer(path: Path) -> LearnedNormalizer:
    return LearnedNormalizer(*model_file.load(path))


@cache
def shipped_languages() -> frozenset[str]:
    """The languages that have a normalizer; a mix is two codes joined by a hyphen."""
    paths = SHIPPED.glob("normalizer.*.plainly")
    return frozenset(path.name.split(".")[1] for path in paths)


@cache
def shipped_normalizer(language: str) -> LearnedNormalizer | None:
    if language in _SERVED_BY:
        return shipped_normalizer(_SERVED_BY[language])
    if language not in shipped_languages():
        return None
    return load_normalizer(SHIPPED / f"normalizer.{language}.plainly")
