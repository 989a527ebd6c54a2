"""The languages that can fill a role, and the step that describes a piece's tokens in them."""

from collections.abc import Iterable, Sequence
from functools import cache, cached_property

import numpy as np

from plainly.engine.arrays import F32, I32, U8, I32Matrix, U8Matrix
from plainly.engine.text_buffer import TextBuffer
from plainly.engine.unicode import unicode_tables
from plainly.engine.word_table import table_of
from plainly.engine.workspace import Workspace
from plainly.language.identifier import Identifier, shipped_identifier
from plainly.tagging.field import Source
from plainly.tagging.notebook import Notebook, empty_notes
from plainly.tagging.roles import (
    TOKEN_FACTS,
    VACANT,
    Casting,
    Described,
    Priors,
    Standings,
    cast_roles,
)
from plainly.tagging.spelling import shipped_names
from plainly.tagging.words import (
    UNITS,
    Knowledge,
    Loans,
    empty_scratch,
    note_words,
)
from plainly.tokens.kinds import WORD
from plainly.tokens.scanner import Tokens

CAPITAL_NOUNS = ("de", "lb", "gsw", "nds", "frr")
#: Informal English passes for these, so words get them only in their own texts, or on request.
_NEAR_ENGLISH = ("pcm", "sco")
_STAND_IN_TOLL = UNITS
#: A language's log prior counts so many times, for what it lacks of the best beside English.
_PRIOR_WEIGHT, _BEST_PRIOR = 2.0, -2.0
#: A word's rival is its best language, each with a handicap: its prior, shared among a few words.
#: By their rivals, most texts show at a glance that they need no other language.
_SHARING_WORDS, _MOST_HANDICAP = 3, 4
#: These words are English alone, so they show how much English another label's list holds.
_PLAIN_ENGLISH = "the and you that with this have what just they would about because people think"
#: In nats: their lead in English over a language that seldom mixes, and the width of the ramp
#: on which a word's cost in a language that often does is raised to match.
_USUAL_LEAD, _LOAN_RAMP = 5.0, 1.5
_BLOCK = 32  # labels: loops over them are padded, since their last few items cost the most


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
        self.english_kin = [self.index[code] for code in ("en", *_NEAR_ENGLISH)]
        self.capital_nouns = np.isin(self.codes, CAPITAL_NOUNS).view(np.uint8)
        chief = [self.index[code] for code in self.codes]
        #: By label: the one that stands for its language.
        self.chiefs = np.array(chief, np.int32)
        self.prior = np.full(len(chief), -np.inf, np.float32)
        np.maximum.at(self.prior, chief[1:], model.prior[1:])
        self.width = -(-len(chief) // _BLOCK) * _BLOCK
        #: By label: how likely it is as a guest in a text, against the likeliest but English.
        self.log_odds = _PRIOR_WEIGHT * np.minimum(model.prior - _BEST_PRIOR, 0)
        self.log_odds[[VACANT, *self.english_kin]] = -np.inf
        handicaps = np.minimum(-self.log_odds / _SHARING_WORDS, _MOST_HANDICAP)
        self.handicaps = np.full(self.width, UNITS * _MOST_HANDICAP, np.uint8)
        self.handicaps[: len(chief)] = UNITS * handicaps

    def labels_of(self, names: Iterable[str]) -> I32:
        """The language of each, or VACANT if it is none of the identifier's."""
        return np.array([self.index.get(code_of(name), VACANT) for name in names], np.int32)

    def _english_leads(self) -> F32:
        """By label, in nats: how much likelier plain English words are in English."""
        words = [word + chr(WORD) for word in _PLAIN_ENGLISH.split()]
        notes, count = empty_notes(table_of(words), len(words), self.width), len(words)
        known = self._knowledge(np.zeros(self.width, np.float32), ())
        note_words(self._model, known, notes, empty_scratch(0))
        costs = notes.costs.astype(np.float32) / UNITS
        leads: F32 = np.sort(costs - costs[:, [self.english]], axis=0)[count // 2]
        return leads

    @cached_property
    def mixing(self) -> F32:
        """By label, in nats: how far plain English words fall short of their usual lead."""
        shortfalls: F32 = np.maximum(_USUAL_LEAD - self._english_leads(), 0)
        shortfalls[self.english_kin] = 0
        return shortfalls

    @cached_property
    def _known(self) -> Knowledge:
        return self._knowledge(self.mixing, self._stand_ins())

    def _knowledge(self, missing: F32, stand_ins: Sequence[tuple[int, int, int]]) -> Knowledge:
        starts = np.maximum(_USUAL_LEAD - missing - _LOAN_RAMP, 0)
        loans = Loans(self.english, UNITS * starts, missing / _LOAN_RAMP, UNITS * missing)
        rows = np.array(stand_ins, np.int32).reshape(-1, 3)
        return Knowledge(unicode_tables(), shipped_names().slots, rows, loans, self.handicaps)

    def _stand_ins(self) -> list[tuple[int, int, int]]:
        """A language that the identifier knows only in Devanagari is romanized much like Hindi."""
        labels, scripts = self.identifier.labels, self.identifier.scripts
        rows = [(chief, label, 0) for label, chief in enumerate(self.chiefs) if chief != label]
        rows += [
            (at, labels.index("hi-Latn"), _STAND_IN_TOLL)
            for at, label in enumerate(labels)
            if scripts.get(label) == "Deva" and f"{label}-Latn" not in labels
        ]
        return rows

    def describe(
        self,
        workspace: Workspace,
        buffer: TextBuffer,
        tokens: Tokens,
        wanted: U8,
        roles: I32Matrix,
        english_hurdles: F32,
        priors: Priors,
        fields: U8Matrix,
    ) -> tuple[Source, Notebook]:
        """Describe the wanted texts, whose words should have their ids, and fill OPEN `roles`."""
        facts = np.empty((tokens.firsts.item(len(roles)), TOKEN_FACTS), np.int32)
        book = workspace.notes(self, lambda rows: Notebook(rows, self.width, workspace.table.seed))
        book.find_rows(buffer.data, tokens, wanted, facts)
        note_words(self._model, self._known, book.notes, workspace.buffers(empty_scratch))
        described = Described(facts, roles, np.empty(len(roles), np.int32))
        standings = Standings(np.empty(self.width, np.int32), np.empty(self.width, np.int16))
        casting, firsts = Casting(priors, self.chiefs, fields), tokens.firsts
        cast_roles(firsts, wanted, book.notes, casting, english_hurdles, standings, described)
        return Source(self._known.unicode, book.notes.spellings, tokens, described), book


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
