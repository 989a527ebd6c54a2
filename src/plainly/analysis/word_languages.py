"""How a call tags its words, and which normalizer may change which of them."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from plainly.engine.arrays import I32, U8
from plainly.engine.sheet import Sheet
from plainly.engine.workspace import Workspace
from plainly.language.identifier import Identifier
from plainly.tagging.languages import Choice, code_of, is_romanized, shipped_languages
from plainly.tagging.tagger import Tagger, Tags, shipped_tagger
from plainly.tokens.intern import intern_words
from plainly.tokens.kinds import NUMBER
from plainly.tokens.scanner import Tokens

#: A word with this confidence in another language than its text's is withheld from the text's
#: normalizer, and given to its own. Romanized text is expected to mix, so it needs less.
_SURE, _SURE_IF_ROMANIZED = 0.9, 0.6
#: In a text with so many such words, each normalizer gets only the words tagged for it.
_MIXED_WORDS = 2


class Division(NamedTuple):
    """The tokens of a piece, divided among normalizers."""

    hosted: U8  # those that the normalizer of their text's language may change
    guests: dict[str, tuple[U8, U8]]  # for another language's: the texts, and the tokens


@dataclass(frozen=True)
class WordLanguages:
    """Loads nothing until a word is to be tagged."""

    identifier: Identifier
    own: Tagger | None
    allowed: tuple[str, ...] | None  # labels of the identifier
    fixed: bool  # whether `lang` was given

    @cached_property
    def _choice(self) -> Choice:
        return shipped_languages().choice(self.identifier.labels, self.allowed)

    @cached_property
    def _romanized(self) -> U8:
        """By label. Such texts mix so often that the identifier lists English words as theirs."""
        return np.array(list(map(is_romanized, self.identifier.labels)), np.uint8)

    def tag(
        self,
        workspace: Workspace,
        sheet: Sheet,
        tokens: Tokens,
        labels: I32,
        with_confidences: bool = True,
    ) -> Tags:
        wanted = np.ones(len(labels), np.uint8)
        intern_words(workspace, sheet, tokens, len(labels), wanted)
        tagger = self.own or shipped_tagger()
        return tagger.tag(
            workspace,
            sheet,
            tokens,
            wanted,
            labels,
            self._choice,
            with_confidences=with_confidences,
        )

    def divide(
        self, workspace: Workspace, sheet: Sheet, tokens: Tokens, labels: I32, tags: Tags | None
    ) -> Division | None:
        """None if no text mixes languages. `tags` spares tagging those that may."""
        intern_words(workspace, sheet, tokens, len(labels), np.ones(len(labels), np.uint8))
        choice, mixed = self._choice, self._romanized[labels]
        homes = choice.homes[labels]
        shipped_languages().mark_mixes(workspace, sheet.data, tokens, homes, choice, mixed)
        if not mixed.any():
            return None
        tagger = self.own if self.own and self.own.is_language.sum() > 1 else shipped_tagger()
        if tags is None or tags.names is not tagger.names:
            tags = tagger.tag(workspace, sheet, tokens, mixed, labels, choice)
        return self._division(tagger, tags, tokens, labels, mixed)

    def _division(
        self, tagger: Tagger, tags: Tags, tokens: Tokens, labels: I32, mixed: U8
    ) -> Division:
        sizes = np.diff(tokens.firsts[: len(labels) + 1])
        rows, places = np.flatnonzero(mixed), np.flatnonzero(np.repeat(mixed, sizes))
        texts, tagged = np.repeat(rows, sizes[rows]), tags.labels[places]
        romanized = self._romanized[labels[texts]].view(bool)
        sure = tags.confidences[places] >= np.where(romanized, _SURE_IF_ROMANIZED, _SURE)
        # A digit may stand for a word of the language that is on both sides of it.
        between = (texts[:-2] == texts[2:]) & (tagged[:-2] == tagged[2:])
        digits = 1 + np.flatnonzero(between & (tokens.kinds[places[1:-1]] == NUMBER))
        tagged[digits], sure[digits] = tagged[digits + 1], sure[digits - 1] & sure[digits + 1]

        codes = (code_of(self.identifier.labels[label]) for label in labels[rows].tolist())
        hosts = np.repeat([tagger.label_of.get(code, -1) for code in codes], sizes[rows])
        foreign = sure & (tagged != hosts) & tagger.is_language[tagged]
        plainly_mixed = np.bincount(texts[foreign], minlength=len(labels)) >= _MIXED_WORDS
        hosted = np.ones(len(tags.labels), np.uint8)
        hosted[places[foreign | (plainly_mixed[texts] & (tagged != hosts))]] = 0

        if self.fixed:
            foreign &= romanized
        guests = {}
        for label in sorted(set(tagged[foreign].tolist())):
            own = foreign & (tagged == label)
            wanted, editable = guests[tags.names[label]] = np.zeros_like(mixed), 0 * hosted
            wanted[texts[own]] = editable[places[own]] = 1
        return Division(hosted, guests)
