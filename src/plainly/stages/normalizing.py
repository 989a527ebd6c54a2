"""Which normalizer a text gets, and with which settings."""

import math
from dataclasses import dataclass, field, replace

import numpy as np

from plainly.engine.arrays import F32, I32, U8
from plainly.engine.kernel import kernel
from plainly.engine.masks import all_of
from plainly.engine.text_buffer import TextBuffer
from plainly.engine.unicode import UPPER
from plainly.engine.workspace import Workspace
from plainly.errors import InputError
from plainly.normalization.disguises import undisguise
from plainly.normalization.normalizer import Passage, Repairer, RepairSettings, shipped_normalizer
from plainly.normalization.norms import Norms, no_norms
from plainly.normalization.repair_kinds import ACCIDENTS, ALL_KINDS, DISGUISED
from plainly.normalization.shipped import kinds_for, parts_of, serves, shipped_languages
from plainly.stages.word_languages import Division
from plainly.tagging.languages import is_romanized
from plainly.tokens.intern import intern_words
from plainly.tokens.scanner import Tokens
from plainly.traits import lingua_franca

#: Doubt about a text's language is taken off each edit's log odds. In a long text it is mostly
#: between close relatives, which repair alike, so it is divided by the number of tokens.
_DOUBT_WEIGHT = 10
#: With this much, a text is left alone, and no model is loaded for it.
_MOST_DOUBT = 3
_SURE_HOST, _FEWEST_GUESTS, _NO_LABEL = 0.8, 3, 1 << 30


@kernel
def _group_texts(
    labels: I32, confidences: F32, firsts: I32, doubts: F32, texts: I32, groups: I32
) -> int:
    """Fill `doubts`, and list in `texts`, label by label, those that are not too doubtful.

    `groups` gets each label and the end of its texts. Return the number of its items.
    """
    for text in range(len(labels)):
        size = max(firsts[text + 1] - firsts[text], 2.5)
        doubts[text] = math.log(max(confidences[text], 1e-3)) * -_DOUBT_WEIGHT / size
    listed, found, label = 0, 0, -1
    while label < _NO_LABEL:
        following, start = _NO_LABEL, listed
        for text in range(len(labels)):
            if doubts[text] < _MOST_DOUBT and labels[text] == label:
                texts[listed] = text
                listed += 1
            elif labels[text] > label:
                following = min(following, labels[text] + 0)
        if listed > start:
            groups[found], groups[found + 1] = label, listed
            found += 2
        label = following
    return found


def _without_names(buffer: TextBuffer, tokens: Tokens, wanted: U8, own: U8) -> tuple[U8, U8]:
    """A guest's capitalized words, and one or two others, are mostly names and set phrases."""
    places = np.flatnonzero(own)
    own, is_capital = own.copy(), buffer.classes[tokens.starts[places]] == UPPER
    own[places[is_capital]] = 0
    texts = tokens.firsts[1 : len(wanted) + 1].searchsorted(places[~is_capital], side="right")
    return wanted & (np.bincount(texts, minlength=len(wanted)) >= _FEWEST_GUESTS), own


@dataclass(frozen=True)
class Normalizing:
    own: tuple[Repairer, ...] = ()  # each takes the place of the shipped one for its languages
    settings: RepairSettings = field(default_factory=RepairSettings)
    mix: Repairer | None = None  # serves every text, when the call names just its languages

    def __post_init__(self) -> None:
        languages = [part for own in self.own for part in parts_of(own.language)]
        if repeated := [part for part in languages if languages.count(part) > 1]:
            raise InputError(f"two normalizers are for {repeated[0]!r}: give one for each language")

    def _own_for(self, label: str) -> Repairer | None:
        return next((own for own in self.own if serves(own.language, label)), None)

    def for_language(self, label: str) -> Repairer | None:
        if self.own and (own := self._own_for(label)):
            return own
        return self.mix if self.mix and label != "und" else shipped_normalizer(label)

    def _kinds_for(self, label: str) -> int:
        return ALL_KINDS if self.own and self._own_for(label) else kinds_for(label)

    def correcting(self) -> "Normalizing":
        """The same, for accidents only."""
        return replace(self, settings=self.settings.for_spelling())

    def repairs_spelling(self, label: str) -> bool:
        normalizer = self.for_language(label)
        return bool(normalizer and normalizer.kinds & self._kinds_for(label) & ACCIDENTS)

    def require_spelling(self, label: str, wanted: str) -> Repairer:
        """The normalizer of a language that the caller named, if it repairs spelling."""
        normalizer = self.for_language(label)
        if normalizer is None or not self.repairs_spelling(label):
            raise InputError(
                f"there is no learned normalizer for {label!r} that repairs spelling, so no "
                f"{wanted}: `plainly languages` lists those that have one"
            )
        return normalizer

    def follows_words(self, fixed_language: str | None) -> bool:
        """Whether each word goes to the normalizer of its own language.

        Not for a mix, whose normalizer serves both. Nor for a language that the caller fixed,
        if its normalizer learned from posts with some English in them: the tagger would take that
        language's own texting forms for English.
        """
        if fixed_language is None or fixed_language == lingua_franca():
            return self.mix is None
        normalizer = self.for_language(fixed_language)
        return not normalizer or not normalizer.kinds & ACCIDENTS or is_romanized(fixed_language)

    def run(
        self,
        workspace: Workspace,
        buffer: TextBuffer,
        tokens: Tokens,
        names: list[str],
        labels: I32,
        confidences: F32,
        editable: U8,
        division: Division | None = None,
    ) -> Norms:
        """Normalize the `editable` tokens of each text, whose language is `names[labels[text]]`."""
        count, lexemes, settings = len(labels), workspace.lexemes, self.settings
        norms = no_norms(len(editable))
        intern_words(workspace, buffer, tokens, count, all_of(count))
        if settings.kinds & DISGUISED:
            tokens, norms = undisguise(lexemes, buffer, tokens, count, editable, norms)
        if division and division.guests:
            sizes = np.diff(tokens.firsts[: count + 1])
            labels, division = self._with_guests_as_hosts(
                names, labels, confidences, sizes, division
            )
        doubts, texts = np.empty(count, np.float32), np.empty(count, np.int32)
        groups = np.empty(2 * count, np.int32)
        found = groups[: _group_texts(labels, confidences, tokens.firsts, doubts, texts, groups)]
        hosts, start = {}, 0
        for label, stop in found.reshape(-1, 2).tolist():
            hosts[label], start = (self.for_language(names[label]), texts[start:stop]), stop
        if division:
            has_lexicon = np.zeros(count, bool)
            for host, texts in hosts.values():
                has_lexicon[texts] = host is not None
            for language, (wanted, own) in division.guests.items():
                if language != lingua_franca():
                    # What looks like a misspelt guest may be a good word of a related host that has
                    # no lexicon here: Javanese "milih", beside Indonesian "memilih".
                    wanted = wanted & has_lexicon
                    wanted, own = _without_names(buffer, tokens, wanted, own)
                if wanted.any() and (own & editable).any():
                    # The host's words would all be unknown, and slow to search, so they are hidden.
                    guests = tokens._replace(words=tokens.words[: len(own)] * own)
                    texts = np.flatnonzero(wanted).astype(np.int32)
                    part = Passage(workspace, buffer, guests, texts, 0 * doubts, editable & own)
                    norms = self._repair(self._for_guest(language), part, norms)
            editable = editable & division.hosted
        for label, (host, texts) in hosts.items():
            passage = Passage(workspace, buffer, tokens, texts, doubts, editable)
            norms = self._repair(host, passage, norms, self._kinds_for(names[label]))
        return norms

    def _with_guests_as_hosts(
        self, names: list[str], labels: I32, confidences: F32, sizes: I32, division: Division
    ) -> tuple[I32, Division]:
        """Heavy texting passes for a romanized language. The words then tell better."""
        unsure = confidences < _SURE_HOST
        suspects = [x for x in set(labels[unsure].tolist()) if is_romanized(names[x])]
        suspects = [label for label in suspects if not self.for_language(names[label])]
        if not suspects:
            return labels, division
        unsure &= np.isin(labels, suspects)
        text_of, labels = np.repeat(np.arange(len(labels)), sizes), labels.copy()
        hosted, guests = division.hosted.copy(), dict(division.guests)
        for language, (wanted, own) in division.guests.items():
            if language in names and (unsure & wanted).any():
                taken = unsure & (
                    2 * np.bincount(text_of, own, len(labels)) >= np.maximum(sizes, 4)
                )
                labels[taken], hosted[taken[text_of]] = names.index(language), 1
                guests[language] = wanted & ~taken, own
        return labels, Division(hosted, guests)

    def _repair(
        self,
        normalizer: Repairer | None,
        passage: Passage,
        norms: Norms,
        kinds: int = ALL_KINDS,
    ) -> Norms:
        settings = self.settings
        if settings.kinds & ~kinds:
            settings = settings._replace(kinds=settings.kinds & kinds)
        if not normalizer or not normalizer.kinds & settings.kinds:
            return norms
        return normalizer.normalize(passage, settings, norms)

    def _for_guest(self, language: str) -> Repairer | None:
        """The tagger names a language without its script, and its guests are mostly romanized."""
        romanized = f"{language}-Latn"
        return self.for_language(romanized if romanized in shipped_languages() else language)


def mix_for(languages: tuple[str, ...] | None) -> Repairer | None:
    """The shipped normalizer for exactly these languages, if there is one."""
    asked = {code.lower() for code in languages or ()}
    mixes = (mix for mix in shipped_languages() if len(asked) > 1 and set(parts_of(mix)) == asked)
    return next(map(shipped_normalizer, mixes), None)
