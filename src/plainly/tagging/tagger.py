"""A tagger, ready to label the tokens of a piece."""

from collections.abc import Sequence
from functools import cache
from os import PathLike
from typing import NamedTuple

import numpy as np

from plainly.engine.arrays import F32, I32, U8, I32Matrix
from plainly.engine.model_file import SHIPPED, open_model
from plainly.engine.sheet import Sheet
from plainly.engine.workspace import Workspace
from plainly.tagging.field import Field, empty_lattice, empty_sums, label_tokens
from plainly.tagging.languages import Choice, shipped_languages
from plainly.tagging.model import KIND, VERSION, Model, checked_model
from plainly.tagging.roles import COSTS, FIRST, ROLES, SECOND, VACANT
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
        self._field_of = np.zeros((len(self.languages.codes),) * 2, np.int32)
        for field, (firsts, second) in enumerate(model.specialties, 1):
            for first in firsts:
                self._field_of[index[first], [VACANT, index.get(second or "", VACANT)]] = field

    def tag(
        self,
        workspace: Workspace,
        sheet: Sheet,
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
        source = self.languages.describe(
            workspace, sheet, tokens, wanted, roles, choice.priors, hurdles
        )
        fields = self._choose_fields(roles, source.described.facts, tokens, wanted)
        sizes, width = np.diff(tokens.firsts[: len(roles) + 1]), model.stored.weights.shape[1]
        labels = np.full(len(source.described.facts), model.role_labels, np.int32)
        confidences = np.zeros(len(labels) if with_confidences else 0, np.float32)
        lattice = empty_lattice(int(sizes.max(initial=0)), width)
        for field in set(fields[wanted.view(bool)].tolist()):
            sums = workspace.notes((self, field), lambda capacity: empty_sums(capacity, width))
            chosen = wanted & (fields == field)
            label_tokens(self._field(field), source, chosen, sums, lattice, labels, confidences)
        if model.role_labels:
            in_role = np.flatnonzero(labels < ROLES)
            texts = np.repeat(np.arange(len(roles)), sizes)[in_role]
            labels[in_role] = roles[texts, labels[in_role]] + len(model.labels) + ROLES
        return Tags(self.names, labels - np.int32(model.role_labels), confidences)

    def field_for(self, first: str | None, second: str | None) -> int:
        labels = (self.languages.index.get(code or "", VACANT) for code in (first, second))
        return int(self._field_of[tuple(labels)])

    def _choose_fields(self, roles: I32Matrix, facts: I32Matrix, tokens: Tokens, wanted: U8) -> I32:
        """Each text's field. Its first two roles change places where a specialist wants that."""
        roles[wanted == 0] = VACANT
        fields: I32 = self._field_of[roles[:, FIRST], roles[:, SECOND]]
        if roles[:, SECOND].any():
            swapped = self._field_of[roles[:, SECOND], roles[:, FIRST]] * (fields == 0)
            in_swapped = np.repeat(swapped > 0, np.diff(tokens.firsts[: len(roles) + 1]))
            roles[swapped > 0, :2] = roles[swapped > 0, 1::-1]
            facts[in_swapped, COSTS : COSTS + 2] = facts[in_swapped, COSTS + 1 : COSTS - 1 : -1]
            fields += swapped
        return fields

    def _load_field(self, field: int) -> Field:
        model = self.model
        odds = np.exp(model.transitions(field))
        return Field(model.weights(field), odds, model.role_labels, self.languages.capital_nouns)


def load_tagger(path: str | PathLike[str]) -> Tagger:
    return Tagger(checked_model(open_model(path, KIND, VERSION)))


@cache
def shipped_tagger() -> Tagger:
    return load_tagger(SHIPPED / "tagger.plainly")
