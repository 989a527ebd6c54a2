"""What a tagger's file holds: a general CRF, and what to add to it for some pairs of languages."""

from os import PathLike
from typing import NamedTuple

import numpy as np

from plainly.engine.arrays import I32, F32Matrix, I8Matrix, I16Matrix
from plainly.engine.model_file import ModelFile, save_model
from plainly.engine.simd import padded
from plainly.tagging.features import TABLE_ROWS
from plainly.tagging.roles import ROLES

KIND, VERSION = "tagger", 1
NAME, OTHER, MIXED, UNKNOWN = NOT_LANGUAGES = ("name", "other", "mixed", "unk")
MAX_LABELS = 128
WEIGHT_STEP, MOST_STEPS = 1 / 32, 127
#: No transition is likelier than another by more than twice this, in nats.
TRANSITION_LIMIT = 8.0
GENERAL = 0  # the number of the CRF for any languages
#: Files of release 0.1 do not name the word scores that they were trained on. It had only these.
_FIRST_WORD_SCORES = "1d361b82944b583a"


class PackedCrfs(NamedTuple):
    """CRF `i` has the rows from `firsts[i]` up to `firsts[i + 1]`. The others add to 0."""

    firsts: I32
    gaps: I32  # from the row before, in the table of weights
    weights: I16Matrix  # in `WEIGHT_STEP`s
    transitions: F32Matrix  # CRF after CRF


class Specialty(NamedTuple):
    """A CRF for texts whose first language is one of `firsts`, with no second one but this."""

    firsts: list[str]
    second: str | None


class TaggerModel(NamedTuple):
    stored: PackedCrfs
    labels: list[str]  # without the roles
    #: The languages whose scores the CRF reads; None if they are chosen for each text,
    #: and the CRF's first labels are the roles.
    languages: list[str | None] | None
    specialties: list[Specialty]
    word_scores: str  # the `TaggerLanguages.fingerprint` that it was trained on

    @property
    def width(self) -> int:
        return int(self.stored.weights.shape[1])

    @property
    def role_labels(self) -> int:
        return ROLES if self.languages is None else 0

    def save(self, path: str | PathLike[str]) -> None:
        facts = self._asdict()
        save_model(path, KIND, VERSION, facts.pop("stored"), facts)

    def weights(self, crf: int) -> I8Matrix:
        """In `WEIGHT_STEP`s, padded. Bytes keep the table small enough for the CPU's cache."""
        stored, labels = self.stored, self.width
        weights = np.zeros((TABLE_ROWS, padded(labels)), np.int8)
        for part in sorted({GENERAL, crf}):
            own = slice(stored.firsts[part], stored.firsts[part + 1])
            rows = np.cumsum(stored.gaps[own])
            steps = weights[rows, :labels] + stored.weights[own]
            weights[rows, :labels] = steps.clip(-MOST_STEPS, MOST_STEPS)
        return weights

    def transitions(self, crf: int) -> F32Matrix:
        return self.stored.transitions[crf * self.width : (crf + 1) * self.width]


def checked_model(file: ModelFile) -> TaggerModel:
    stored, facts = file.tables(PackedCrfs), file.facts
    labels, languages = facts.get("labels"), facts.get("languages")
    file.require(
        isinstance(labels, list)
        and 0 < len(labels) <= MAX_LABELS
        and all(isinstance(label, str) for label in labels)
        and (languages is None or (isinstance(languages, list) and len(languages) == ROLES)),
        "its labels are not a list of names",
    )
    specialties = [Specialty(*specialty) for specialty in facts.get("specialties", ())]
    word_scores = facts.get("word_scores", _FIRST_WORD_SCORES)
    model = TaggerModel(stored, facts["labels"], languages, specialties, word_scores)
    crfs, width = 1 + len(specialties), model.role_labels + len(model.labels)
    file.require(
        len(stored.firsts) == crfs + 1
        and all(specialty.firsts for specialty in specialties)
        and stored.weights.shape == (len(stored.gaps), width)
        and stored.transitions.shape == (crfs * width, width)
        and (np.abs(stored.transitions) <= TRANSITION_LIMIT).all()
        and (stored.gaps >= 0).all()
        and all(gaps.sum() < TABLE_ROWS for gaps in np.split(stored.gaps, stored.firsts[1:-1])),
        "its weights do not match its labels",
    )
    return model
