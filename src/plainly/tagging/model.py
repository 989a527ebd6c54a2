"""What a tagger's file holds: a general field, and what to add to it for some languages."""

from typing import NamedTuple

import numpy as np

from plainly.engine.arrays import I32, F32Matrix, I8Matrix, I16Matrix
from plainly.engine.model_file import ModelFile
from plainly.engine.simd import padded
from plainly.tagging.features import TABLE_ROWS
from plainly.tagging.roles import ROLES

KIND, VERSION = "tagger", 1
NAME, OTHER, MIXED, UNKNOWN = NOT_LANGUAGES = ("name", "other", "mixed", "unk")
MAX_LABELS = 128
WEIGHT_STEP, MOST_STEPS = 1 / 32, 127
#: No transition is likelier than another by more than twice this, in nats.
TRANSITION_LIMIT = 8.0


class Stored(NamedTuple):
    """Field `i` has the rows from `firsts[i]` up to `firsts[i + 1]`. All but 0 add to field 0."""

    firsts: I32
    gaps: I32  # from the row before, in the table of weights
    weights: I16Matrix  # in `WEIGHT_STEP`s
    transitions: F32Matrix  # field after field


class Specialty(NamedTuple):
    """A field for texts whose first language is one of `firsts`, with no second one but this."""

    firsts: list[str]
    second: str | None


class Model(NamedTuple):
    stored: Stored
    labels: list[str]  # without the roles
    #: The languages whose scores the field reads; None if they are chosen for each text,
    #: and the field's first labels are the roles.
    languages: list[str | None] | None
    specialties: list[Specialty]

    @property
    def role_labels(self) -> int:
        return ROLES if self.languages is None else 0

    def facts(self) -> dict[str, object]:
        return {"labels": self.labels, "languages": self.languages, "specialties": self.specialties}

    def weights(self, field: int) -> I8Matrix:
        """In `WEIGHT_STEP`s, padded. Bytes keep the table small enough for the CPU's cache."""
        stored, labels = self.stored, self.stored.weights.shape[1]
        weights = np.zeros((TABLE_ROWS, padded(labels)), np.int8)
        for part in sorted({0, field}):
            own = slice(stored.firsts[part], stored.firsts[part + 1])
            rows = np.cumsum(stored.gaps[own])
            steps = weights[rows, :labels] + stored.weights[own]
            weights[rows, :labels] = steps.clip(-MOST_STEPS, MOST_STEPS)
        return weights

    def transitions(self, field: int) -> F32Matrix:
        width = self.stored.weights.shape[1]
        return self.stored.transitions[field * width : (field + 1) * width]


def checked_model(file: ModelFile) -> Model:
    stored, facts = file.tables(Stored), file.facts
    labels, languages = facts.get("labels"), facts.get("languages")
    file.require(
        isinstance(labels, list)
        and 0 < len(labels) <= MAX_LABELS
        and all(isinstance(label, str) for label in labels)
        and (languages is None or (isinstance(languages, list) and len(languages) == ROLES)),
        "its labels are not a list of names",
    )
    specialties = [Specialty(*specialty) for specialty in facts.get("specialties", ())]
    model = Model(stored, facts["labels"], languages, specialties)
    fields, width = 1 + len(specialties), model.role_labels + len(model.labels)
    file.require(
        len(stored.firsts) == fields + 1
        and stored.weights.shape == (len(stored.gaps), width)
        and stored.transitions.shape == (fields * width, width)
        and (np.abs(stored.transitions) <= TRANSITION_LIMIT).all()
        and (stored.gaps >= 0).all()
        and all(gaps.sum() < TABLE_ROWS for gaps in np.split(stored.gaps, stored.firsts[1:-1])),
        "its weights do not match its labels",
    )
    return model
