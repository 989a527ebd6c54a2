"""The languages that can fill a role, and how the identifier's scores become costs in them."""

from collections.abc import Iterable, Sequence
from functools import cache, cached_property

import numpy as np
import xxhash

from plainly.engine.arrays import F32, I32
from plainly.engine.model_file import SHIPPED
from plainly.engine.texts import from_strings
from plainly.engine.unicode import unicode_tables
from plainly.language.identifier import Identifier, shipped_identifier
from plainly.tagging.roles import VACANT
from plainly.tagging.spelling import NameLexicon, load_names
from plainly.tagging.words import UNITS, LoanPenalty, WordScorer, word_columns
from plainly.traits import has_trait, languages_with, lingua_franca

_FALLBACK_PENALTY = UNITS
#: A language's log prior counts so many times, for what it lacks of the best beside English.
_PRIOR_WEIGHT, _BEST_PRIOR = 2.0, -2.0
#: A word's rival is its best language, each with a handicap: its prior, shared among a few words.
#: The rivals give an upper bound, by which most texts skip the search for another language.
_SHARING_WORDS, _MOST_HANDICAP = 3, 4
#: These words are English alone, so they show how much English another label's list holds.
_PLAIN_ENGLISH = "the and you that with this have what just they would about because people think"
#: In nats: their lead in English over a language that seldom mixes, and the width of the ramp
#: on which a word's cost in a language that often does is raised to match.
_USUAL_LEAD, _LOAN_RAMP = 5.0, 1.5
_PADDING = 32  # labels: loops over them are padded, since their last few items cost the most


class TaggerLanguages:
    """A language is known by one label of the identifier, whatever its scripts."""

    def __init__(self, identifier: Identifier, names: NameLexicon) -> None:
        self.identifier, self._names = identifier, names
        self.codes = [code_of(label) for label in identifier.labels]
        self.index = {code: label for label, code in reversed(list(enumerate(self.codes)))}
        self.english = self.index[lingua_franca()]
        #: Informal English passes for its kin, so words get those only in their own texts.
        kin = self.labels_of(languages_with("near_lingua_franca"))
        self.english_kin = [self.english, *kin[kin != VACANT].tolist()]
        self.capital_nouns = np.isin(self.codes, languages_with("capital_nouns")).view(np.uint8)
        #: By label: the one that stands for its language.
        self.main_labels = self.labels_of(self.codes)
        count, prior = len(self.codes), identifier.model.prior
        self.prior = np.full(count, -np.inf, np.float32)
        np.maximum.at(self.prior, self.main_labels[1:], prior[1:])
        self.width = -(-count // _PADDING) * _PADDING
        #: By label: how likely it is as a guest in a text, against the likeliest but English.
        self.log_odds = _PRIOR_WEIGHT * np.minimum(prior - _BEST_PRIOR, 0)
        self.log_odds[[VACANT, *self.english_kin]] = -np.inf
        self.handicaps = np.full(self.width, UNITS * _MOST_HANDICAP, np.uint8)
        self.handicaps[:count] = UNITS * np.minimum(-self.log_odds / _SHARING_WORDS, _MOST_HANDICAP)

    def labels_of(self, names: Iterable[str | None]) -> I32:
        """The language of each, or VACANT if it is none of the identifier's."""
        return np.array([self.index.get(code_of(name or ""), VACANT) for name in names], np.int32)

    @cached_property
    def fingerprint(self) -> str:
        """Of the tables that score words. A tagger's weights fit only those that it learned on."""
        model, digest = self.identifier.model, xxhash.xxh3_64(" ".join(self.codes).encode())
        tables = *model.alphabet, *model.words, *model.grams, *model.heirs, *self._names, model.rows
        weights = model.per_word, model.per_letter, model.per_gram, model.prior
        settings = np.array([model.settings.row_step, model.settings.letter_blend])
        for array in (*tables, *weights, settings):
            digest.update(array.data)
        return digest.hexdigest()

    @cached_property
    def mixing(self) -> F32:
        """By label, in nats: how far plain English words fall short of their usual lead."""
        words, scorer = _PLAIN_ENGLISH.split(), self._scorer(np.zeros(self.width, np.float32), ())
        costs = word_columns(scorer, from_strings(words)).costs.astype(np.float32) / UNITS
        leads = np.sort(costs - costs[:, [self.english]], axis=0)[len(words) // 2]
        shortfalls: F32 = np.maximum(_USUAL_LEAD - leads, 0)
        shortfalls[self.english_kin] = 0
        return shortfalls

    @cached_property
    def scorer(self) -> WordScorer:
        return self._scorer(self.mixing, self._fallbacks())

    def _scorer(self, mixing: F32, fallbacks: Sequence[tuple[int, int, int]]) -> WordScorer:
        starts = np.maximum(_USUAL_LEAD - mixing - _LOAN_RAMP, 0)
        return WordScorer(
            self.identifier.model,
            unicode_tables(),
            self._names.slots,
            np.array(fallbacks, np.int32).reshape(-1, 3),
            LoanPenalty(self.english, UNITS * starts, mixing / _LOAN_RAMP, UNITS * mixing),
            self.handicaps,
        )

    def _fallbacks(self) -> list[tuple[int, int, int]]:
        """A language takes its other scripts' costs; Bhojpuri, with no -Latn label, Hindi's."""
        labels, scripts = self.identifier.labels, self.identifier.scripts
        rows = [(main, label, 0) for label, main in enumerate(self.main_labels) if main != label]
        for lender in set(languages_with("lends_romanization")).intersection(labels):
            rows += [
                (at, labels.index(lender), _FALLBACK_PENALTY)
                for at, label in enumerate(labels)
                if scripts.get(label) == scripts[code_of(lender)] and f"{label}-Latn" not in labels
            ]
        return rows


def code_of(label: str) -> str:
    """`hi` for `hi-Latn`."""
    return label.partition("-")[0]


def is_romanized(label: str) -> bool:
    """Whether a label is for the informal Latin spelling of a language with another script."""
    return label.endswith("-Latn") and not has_trait(label, "standard_latin")


@cache
def shipped_languages() -> TaggerLanguages:
    return TaggerLanguages(shipped_identifier(), load_names(SHIPPED / "names.plainly"))
