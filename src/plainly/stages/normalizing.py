"""Which normalizer a text gets, and with which settings."""

from dataclasses import dataclass, field

import numpy as np

from plainly.engine.arrays import I32, U8
from plainly.engine.text_buffer import TextBuffer
from plainly.engine.workspace import Workspace
from plainly.normalization.normalizer import (
    Normalizer,
    Settings,
    serves,
    shipped_languages,
    shipped_normalizer,
)
from plainly.normalization.norms import Norms, no_norms
from plainly.stages.word_languages import Division
from plainly.tokens.intern import intern_words
from plainly.tokens.scanner import Tokens


@dataclass(frozen=True)
class Normalizing:
    own: Normalizer | None = None  # takes the place of the shipped one for its languages
    settings: Settings = field(default_factory=Settings)
    mix: Normalizer | None = None  # serves every text, when the call names just its languages

    def for_language(self, label: str) -> Normalizer | None:
        if self.own and serves(self.own.language, label):
            return self.own
        return self.mix if self.mix and label != "und" else shipped_normalizer(label)

    def follows_words(self, fixed_language: str | None) -> bool:
        """Whether each word goes to the normalizer of its own language.

        Not for a mix, whose normalizer serves both. Nor for a language that the caller fixed,
        if its normalizer learned from posts with English in them: the tagger would take that
        language's own texting forms for English.
        """
        if fixed_language in (None, "en"):
            return self.mix is None
        return self.for_language(str(fixed_language)) is None

    def run(
        self,
        workspace: Workspace,
        buffer: TextBuffer,
        tokens: Tokens,
        names: list[str],
        labels: I32,
        editable: U8,
        division: Division | None = None,
    ) -> Norms:
        """Normalize the `editable` tokens of each text, whose language is `names[labels[text]]`."""
        norms = no_norms(len(editable))
        if division:
            for language, (wanted, own) in division.guests.items():
                if language != "en":
                    # What looks like a misspelt guest may be a good word of a related host that has
                    # no lexicon here: Javanese "milih", beside Indonesian "memilih".
                    wanted = wanted & np.isin(labels, self._served(names, labels))
                if wanted.any() and (normalizer := self.for_language(language)):
                    norms = normalizer.normalize(
                        workspace, buffer, tokens, wanted, editable & own, self.settings, norms
                    )
            editable = editable & division.hosted
        for label in sorted(set(labels.tolist())):
            if normalizer := self.for_language(names[label]):
                wanted = (labels == label).view(np.uint8)
                intern_words(workspace, buffer, tokens, len(labels), wanted)
                norms = normalizer.normalize(
                    workspace, buffer, tokens, wanted, editable, self.settings, norms
                )
        return norms

    def _served(self, names: list[str], labels: I32) -> list[int]:
        return [label for label in set(labels.tolist()) if self.for_language(names[label])]


def mix_for(languages: tuple[str, ...] | None) -> Normalizer | None:
    """The shipped normalizer for exactly these languages, if there is one."""
    asked = {code.lower() for code in languages or ()}
    mixes = (mix for mix in shipped_languages() if "-" in mix and set(mix.split("-")) == asked)
    return next(map(shipped_normalizer, mixes), None)
