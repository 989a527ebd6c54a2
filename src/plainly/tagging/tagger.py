"""A tagger, ready to label the tokens of a piece."""

from collections.abc import Sequence
from functools import cache
from os import PathLike
from typing import NamedTuple

import numpy as np

from plainly.engine.arrays import F32, I32, U8, I8Matrix
from plainly.engine.model_file import SHIPPED, open_model
from plainly.engine.text_buffer import TextBuffer
from plainly.engine.workspace import Workspace
from plainly.tagging.choice import Choice
from plainly.tagging.field import (
    Field,
    empty_lattice,
    field_of,
    label_tokens,
    sums_with_room,
)
from plainly.tagging.languages import shipped_languages
from plainly.tagging.model import KIND, VERSION, Model, checked_model
from plainly.tagging.roles import UNWANTED, VACANT
from plainly.tokens.scanner import Tokens


class Tags(NamedTuple):
    """By token. Those of a text that was not tagged have the label 0 and no confidence."""

    names: Sequence[str]
    labels: I32
    confidences: F32


class Tagger:
    def __init__(self, model: Model) -> None:
        self.model = model
        self.languages = shipped_languages()
        index = self.languages.index
        #: What a token's label is an index into.
        self.names = model.labels + (self.languages.codes if model.role_labels else [])
        self.label_of = {name: label for label, name in reversed(list(enumerate(self.names)))}
        #: By name: whether it is the code of a language that this tagger tells from others.
        known = model.languages or self.languages.codes
        self.is_language = np.array([name in known for name in self.names])
        self._field = cache(self._load_field)
        self._field_of = np.zeros((len(self.languages.codes),) * 2, np.uint8)
        for field, (firsts, second) in enumerate(model.specialties, 1):
            for first in firsts:
                self._field_of[index[first], [VACANT, index.get(second or "", VACANT)]] = field

    def tag(
        self,
        workspace: Workspace,
        buffer: TextBuffer,
        tokens: Tokens,
        wanted: U8,
        text_labels: I32,
        choice: Choice,
        *,
        with_confidences: bool = True,
    ) -> Tags:
        """Label the tokens of the wanted texts, whose words must have their ids."""
        model, roles = self.model, choice.roles[text_labels]
        hurdles = choice.english_hurdles[text_labels]
        if model.languages is not None:
            hurdles[:] = 0
            roles[:] = [self.languages.index.get(code or "", VACANT) for code in model.languages]
        source, book = self.languages.describe(
            workspace, buffer, tokens, wanted, roles, hurdles, choice.priors, self._field_of
        )
        firsts, width = tokens.firsts[: len(roles) + 1], model.stored.weights.shape[1]
        labels = np.zeros(firsts[-1], np.int32)
        confidences = np.zeros(len(labels) if with_confidences else 0, np.float32)
        lattice = empty_lattice(int((firsts[1:] - firsts[:-1]).max(initial=0)), width)
        sums = sums_with_room(len(book.notes.facts), width, book.extras.get(self))
        book.extras[self] = sums
        for number in set(source.described.fields.tolist()) - {UNWANTED}:
            (field, weights), own = self._field(number), len(model.labels)
            label_tokens(field, weights, number, source, sums, lattice, own, labels, confidences)
        return Tags(self.names, labels, confidences)

    def field_for(self, first: str | None, second: str | None) -> int:
        labels = (self.languages.index.get(code or "", VACANT) for code in (first, second))
        return int(self._field_of[tuple(labels)])

    def _load_field(self, field: int) -> tuple[Field, I8Matrix]:
        model, nouns = self.model, self.languages.capital_nouns
        return field_of(model.transitions(field), model.role_labels, nouns), model.weights(field)


def load_tagger(path: str | PathLike[str]) -> Tagger:
    return Tagger(checked_model(open_model(path, KIND, VERSION)))


@cache
def shipped_tagger() -> Tagger:
    return load_tagger(SHIPPED / "tagger.plainly")
