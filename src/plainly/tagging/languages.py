"""The languages that can fill a role, and the step that describes a piece's tokens in them."""

from collections.abc import Iterable, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from plainly.engine.arrays import F32, I32, U8, I32Matrix
from plainly.engine.sheet import Sheet
from plainly.engine.unicode import unicode_tables
from plainly.engine.workspace import Workspace
from plainly.language.identifier import Identifier, shipped_identifier
from plainly.tagging import mixes
from plainly.tagging.field import Source
from plainly.tagging.roles import (
    ENGLISH,
    FIRST,
    OPEN,
    ROLES,
    SECOND,
    TOKEN_FACTS,
    VACANT,
    Described,
    describe_texts,
)
from plainly.tagging.spelling import shipped_names
from plainly.tagging.words import UNITS, Knowledge, empty_notes, empty_scratch
from plainly.tokens.scanner import Tokens

CAPITAL_NOUNS = ("de", "lb", "gsw", "nds", "frr")
#: Informal English passes for these, so words get them only in their own texts, or on request.
_NEAR_ENGLISH = ("pcm", "sco")
#: In nats: what the words must say for a language beside English, and for one more beside those.
_FIRST_HURDLE, _SECOND_HURDLE = 1.0, 10.0
#: What they must say for English in a text of another language whose own script is Latin.
_ENGLISH_HURDLE = 2.5
#: Below this log prior, the identifier knows few of a language's words, so many look foreign.
_WELL_KNOWN, _BARELY_KNOWN = -4.0, -6.0
#: What the listed words alone must say for another language before a text may be mixed.
_MIX_HURDLE = 4.0
_STAND_IN_TOLL = UNITS


class Choice(NamedTuple):
    """Which languages a text's words may have."""

    roles: I32Matrix  # by the label of the text: how its roles start out
    priors: tuple[F32, F32]  # by language, for an OPEN first and second role
    english_hurdles: F32  # by the label of the text
    homes: I32  # by the label of the text: its language
    mix_prior: F32


class Languages:
    """A language is known by one label of the identifier, whatever its scripts."""

    def __init__(self, identifier: Identifier) -> None:
        self.identifier = identifier
        # The identifier excuses English words in every language; the tagger must tell them apart.
        model = identifier.model
        self._model = model._replace(settings=model.settings._replace(lender=0))
        self.codes = [code_of(label) for label in identifier.labels]
        self.index = {code: label for label, code in reversed(list(enumerate(self.codes)))}
        self.english = self.index["en"]
        self.capital_nouns = np.isin(self.codes, CAPITAL_NOUNS).view(np.uint8)
        chief = [self.index[code] for code in self.codes]
        self._chiefs = np.array(chief, np.int32)
        self.prior = np.full(len(chief), -np.inf, np.float32)
        np.maximum.at(self.prior, chief[1:], model.prior[1:])
        self.english_hurdles = _ENGLISH_HURDLE + 1.5 * np.maximum(_WELL_KNOWN - self.prior, 0)
        self._known = Knowledge(unicode_tables(), shipped_names().slots, self._stand_ins())

    def _stand_ins(self) -> I32Matrix:
        """A language that the identifier knows only in Devanagari is romanized much like Hindi."""
        labels, scripts = self.identifier.labels, self.identifier.scripts
        rows = [(chief, label, 0) for label, chief in enumerate(self._chiefs) if chief != label]
        rows += [
            (at, labels.index("hi-Latn"), _STAND_IN_TOLL)
            for at, label in enumerate(labels)
            if scripts.get(label) == "Deva" and f"{label}-Latn" not in labels
        ]
        return np.array(rows, np.int32)

    def choice(self, text_labels: Sequence[str], allowed: Iterable[str] | None) -> Choice:
        """For texts that have one of `text_labels`, and words of the `allowed` labels or any."""
        own = np.array([self.index.get(code_of(label), VACANT) for label in text_labels], np.int32)
        roles = np.full((len(own), ROLES), VACANT, np.int32)
        english = self.english
        prior = np.where(np.isin(self.codes, _NEAR_ENGLISH), -np.inf, self.prior)
        if allowed is not None:
            admitted = {self.index.get(code_of(label), VACANT) for label in allowed} - {VACANT}
            english = english if english in admitted else VACANT
            others = sorted(admitted - {english})
            prior = np.where(np.isin(np.arange(len(prior)), others), np.float32(0), -np.inf)
        foreign = (own != self.english) & (own != VACANT)
        roles[:, FIRST] = np.where(foreign, own, OPEN)
        roles[:, SECOND] = np.where(foreign, OPEN, VACANT)
        roles[:, ENGLISH] = english
        hurdles = np.zeros(len(own), np.float32)
        if allowed is None:
            edited = foreign & ~np.array([is_romanized(label) for label in text_labels], bool)
            scripts = [self.identifier.scripts.get(label, "Latn") for label in text_labels]
            latin = edited & (np.array(scripts, str) == "Latn")
            hurdles[latin] = self.english_hurdles[own[latin]]
            roles[edited & (self.prior[own] < _BARELY_KNOWN), SECOND] = VACANT
        if allowed is not None and len(others) <= 2:
            roles[:, :ENGLISH] = [*others, VACANT, VACANT][:2]
            swapped = foreign & (roles[:, SECOND] == own)
            roles[swapped, :ENGLISH] = roles[swapped, SECOND::-1]
        first, second = (np.float32(hurdle) for hurdle in (_FIRST_HURDLE, _SECOND_HURDLE))
        mix_prior = prior - np.float32(_MIX_HURDLE)
        mix_prior[self.english] = -1 if english else -np.inf
        return Choice(roles, (prior - first, prior - second), hurdles, own, mix_prior)

    def mark_mixes(
        self, workspace: Workspace, data: U8, tokens: Tokens, homes: I32, choice: Choice, mixed: U8
    ) -> None:
        """Mark the texts that have words of another language than their home, unless that is 0."""
        notes, scratch = workspace.notes(mixes, self._mix_memory)
        model, prior = self._model, choice.mix_prior
        mixes.find_mixes(model, self._chiefs, data, tokens, homes, prior, notes, scratch, mixed)

    def _mix_memory(self, capacity: int) -> tuple[I32Matrix, mixes.Scratch]:
        return mixes.empty_notes(capacity), mixes.empty_scratch(len(self.codes))

    def describe(
        self,
        workspace: Workspace,
        sheet: Sheet,
        tokens: Tokens,
        wanted: U8,
        roles: I32Matrix,
        priors: tuple[F32, F32],
        english_hurdles: F32,
    ) -> Source:
        """Describe the wanted texts, whose words must have their ids, and fill OPEN `roles`."""
        facts = np.empty((tokens.firsts.item(len(roles)), TOKEN_FACTS), np.int32)
        source = Source(self._known.unicode, sheet.data, tokens, Described(facts, roles))
        describe_texts(
            self._model,
            self._known,
            sheet.data,
            tokens,
            wanted,
            priors,
            english_hurdles,
            workspace.notes(self, lambda capacity: empty_notes(capacity, len(self.codes))),
            workspace.buffers(empty_scratch),
            np.empty(len(self.codes), np.float32),
            source.described,
        )
        return source


def code_of(label: str) -> str:
    """`hi` for `hi-Latn`."""
    return label.partition("-")[0]


def is_romanized(label: str) -> bool:
    """Whether a label is for the informal Latin spelling of a language with another script."""
    return label.endswith("-Latn") and label != "sr-Latn"


@cache
def shipped_languages() -> Languages:
    """Every tagger reads the shipped identifier's word scores, since it was trained on them."""
    return Languages(shipped_identifier())
