"""How a call tags its words, and which normalizer may change which of them."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from plainly.engine.arrays import I32, U8
from plainly.engine.kernel import kernel
from plainly.engine.masks import all_of, holds_any
from plainly.engine.spans import gather
from plainly.engine.text_buffer import TextBuffer
from plainly.engine.workspace import Workspace
from plainly.language.identifier import Identifier
from plainly.normalization.guarded_words import matcher
from plainly.tagging.languages import code_of, is_romanized, shipped_languages
from plainly.tagging.mixes import MixFinder
from plainly.tagging.policy import role_policy
from plainly.tagging.roles import RolePolicy
from plainly.tagging.tagger import Tagger, Tags, shipped_tagger
from plainly.tokens.intern import intern_words
from plainly.tokens.kinds import NUMBER
from plainly.tokens.scanner import Tokens
from plainly.traits import lingua_franca

#: A word that is likely in another language than its text's is withheld from the text's normalizer.
#: It goes to its own if the text has one that is sure, or is romanized and so expected to mix.
_SURE, _LIKELY = 0.9, 0.6
#: In a text with so many sure words, each normalizer gets only the words tagged for it.
_MIXED_WORDS = 2
_SHORT_BYTES = 2


class Division(NamedTuple):
    """The tokens of a piece, divided among normalizers."""

    hosted: U8  # those that the normalizer of their text's language may change
    guests: dict[str, tuple[U8, U8]]  # for another language's: the texts, and the tokens


@kernel
def _find_guests(firsts: I32, hosts: I32, labels: I32, is_language: U8, found: U8) -> None:
    """Mark the texts in which some word has another language than the host."""
    for text in range(len(hosts)):
        guests = 0
        for label in labels[firsts[text] : firsts[text + 1]]:
            guests += is_language[label] & (label != hosts[text])
        found[text] = guests > 0


@dataclass(frozen=True)
class WordLanguages:
    """Loads nothing until a word is to be tagged."""

    identifier: Identifier
    own: Tagger | None
    allowed: tuple[str, ...] | None  # labels of the identifier
    fixed: bool  # whether `lang` was given

    @cached_property
    def _choice(self) -> RolePolicy:
        return role_policy(shipped_languages(), self.identifier.labels, self.allowed)

    @cached_property
    def _mixes(self) -> MixFinder:
        return MixFinder(shipped_languages(), self.identifier.labels, self.allowed)

    @cached_property
    def _romanized(self) -> U8:
        """By label. Such texts mix so often that the identifier lists English words as theirs."""
        return np.array(list(map(is_romanized, self.identifier.labels)), np.uint8)

    @cached_property
    def _borrowers(self) -> U8:
        return np.array([label != lingua_franca() for label in self.identifier.labels], np.uint8)

    @cached_property
    def _divider(self) -> Tagger:
        return self.own if self.own and self.own.is_language.sum() > 1 else shipped_tagger()

    @cached_property
    def _hosts(self) -> I32:
        """By label: what the divider calls its language, or -1."""
        label_of = self._divider.label_of
        return np.array([label_of.get(code_of(x), -1) for x in self.identifier.labels], np.int32)

    def tag(
        self,
        workspace: Workspace,
        buffer: TextBuffer,
        tokens: Tokens,
        labels: I32,
        with_confidences: bool = True,
        wanted: U8 | None = None,
    ) -> Tags:
        wanted = all_of(len(labels)) if wanted is None else wanted
        intern_words(workspace, buffer, tokens, len(labels), wanted)
        tagger = self.own or shipped_tagger()
        return tagger.tag(
            workspace,
            buffer,
            tokens,
            wanted,
            labels,
            self._choice,
            with_confidences=with_confidences,
        )

    def may_borrow(
        self, workspace: Workspace, buffer: TextBuffer, tokens: Tokens, labels: I32
    ) -> U8:
        """The texts that may mix languages. Only those in the lingua franca seldom do."""
        intern_words(workspace, buffer, tokens, len(labels), all_of(len(labels)))
        if self.own:
            return all_of(len(labels))
        mixed = self._borrowers.take(labels)
        self._mixes.mark(workspace, tokens, labels * (mixed == 0), mixed)
        return mixed

    def divide(
        self,
        workspace: Workspace,
        buffer: TextBuffer,
        tokens: Tokens,
        labels: I32,
        tags: Tags | None,
    ) -> Division | None:
        """None if no text mixes languages. `tags` spares tagging those that may."""
        doubted = all_of(len(labels))
        if tags is not None and tags.names is self._divider.names:
            is_language = self._divider.is_language.view(np.uint8)
            _find_guests(tokens.firsts, self._hosts[labels], tags.labels, is_language, doubted)
        else:
            tags = None
        intern_words(workspace, buffer, tokens, len(labels), doubted)
        mixed = self._romanized[labels] & doubted
        self._mixes.mark(workspace, tokens, labels * doubted, mixed)
        if not holds_any(mixed):
            return None
        tags = tags or self._divider.tag(workspace, buffer, tokens, mixed, labels, self._choice)
        return self._division(tags, buffer.data, tokens, labels, mixed)

    def _division(self, tags: Tags, data: U8, tokens: Tokens, labels: I32, mixed: U8) -> Division:
        sizes = np.diff(tokens.firsts[: len(labels) + 1])
        rows, places = np.flatnonzero(mixed), np.flatnonzero(np.repeat(mixed, sizes))
        texts, tagged = np.repeat(rows, sizes[rows]), tags.labels[places]
        romanized = self._romanized[labels[texts]].view(bool)
        sure = tags.confidences[places] >= np.where(romanized, _LIKELY, _SURE)
        # A digit may stand for a word of the language that is on both sides of it.
        between = (texts[:-2] == texts[2:]) & (tagged[:-2] == tagged[2:])
        digits = 1 + np.flatnonzero(between & (tokens.kinds[places[1:-1]] == NUMBER))
        tagged[digits], sure[digits] = tagged[digits + 1], sure[digits - 1] & sure[digits + 1]

        hosts = self._hosts[labels[texts]]
        guest = (tagged != hosts) & self._divider.is_language[tagged]
        foreign, likely = guest & sure, guest & (tags.confidences[places] >= _LIKELY)
        sure_words = np.bincount(texts[foreign], minlength=len(labels))[texts]
        foreign |= likely & (sure_words > 0)
        hosted = np.ones(len(tags.labels), np.uint8)
        hosted[places[foreign | likely | ((sure_words >= _MIXED_WORDS) & (tagged != hosts))]] = 0

        # Romanized chat has short forms of its own, so two letters alone are no sure guest.
        follows = np.append(False, (texts[1:] == texts[:-1]) & (tagged[1:] == tagged[:-1]))
        in_company = follows | np.append(follows[1:], False)
        is_short = tokens.ends[places] - tokens.starts[places] == _SHORT_BYTES
        foreign &= ~(romanized & is_short & ~in_company)
        guessed = np.flatnonzero(foreign & romanized)
        if len(guessed):
            words = gather(data, tokens.starts[places[guessed]], tokens.ends[places[guessed]])
            is_own = matcher(("initials",), "romanized")
            foreign[guessed] = [not is_own(word.lower()) for word in words.to_list()]
        if self.fixed:
            foreign &= romanized
        guests = {}
        for label in sorted(set(tagged[foreign].tolist())):
            own = foreign & (tagged == label)
            wanted, editable = guests[tags.names[label]] = np.zeros_like(mixed), 0 * hosted
            wanted[texts[own]] = editable[places[own]] = 1
        return Division(hosted, guests)
