"""How a call tags its words, and which normalizer may change which of them."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from plainly.engine.arrays import F32, I32, U8, I32Matrix
from plainly.engine.kernel import inline_kernel, kernel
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
_NO_GUEST = -1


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
        doubted, mixed, hosts = all_of(len(labels)), self._romanized.take(labels), labels
        if tags is not None and tags.names is self._divider.names:
            is_language = self._divider.is_language.view(np.uint8)
            _find_guests(tokens.firsts, self._hosts.take(labels), tags.labels, is_language, doubted)
            mixed, hosts = mixed & doubted, labels * doubted
        else:
            tags = None
        intern_words(workspace, buffer, tokens, len(labels), doubted)
        self._mixes.mark(workspace, tokens, hosts, mixed)
        if not holds_any(mixed):
            return None
        tags = tags or self._divider.tag(workspace, buffer, tokens, mixed, labels, self._choice)
        return self._division(tags, buffer.data, tokens, labels, mixed)

    def _division(self, tags: Tags, data: U8, tokens: Tokens, labels: I32, mixed: U8) -> Division:
        hosts, romanized = self._hosts.take(labels), self._romanized.take(labels)
        hosted, found = all_of(len(tags.labels)), np.empty((len(tags.labels), 3), np.int32)
        tagging = _Tagging(tags.labels, tags.confidences, self._divider.is_language.view(np.uint8))
        wanted = mixed & romanized if self.fixed else mixed
        count = _list_guests(tagging, tokens, hosts, romanized, mixed, wanted, hosted, found)
        if not count:
            return Division(hosted, {})
        places, texts, tagged = found[:count].T.astype(np.int64)
        if len(guessed := romanized[texts].nonzero()[0]):
            words = gather(data, tokens.starts[places[guessed]], tokens.ends[places[guessed]])
            is_own = matcher(("initials",), "romanized")
            tagged[guessed[[bool(is_own(word.lower())) for word in words.to_list()]]] = _NO_GUEST
        guests = {}
        for label in sorted({*tagged.tolist()} - {_NO_GUEST}):
            own = tagged == label
            wanted, editable = np.zeros(len(mixed), np.uint8), np.zeros(len(hosted), np.uint8)
            wanted[texts[own]] = editable[places[own]] = 1
            guests[tags.names[label]] = wanted, editable
        return Division(hosted, guests)


class _Tagging(NamedTuple):
    labels: I32  # by token
    confidences: F32
    is_language: U8  # by label


@inline_kernel
def _reading(tagging: _Tagging, kinds: U8, first: int, stop: int, token: int) -> tuple[int, float]:
    """A token's label and confidence. A digit may stand for a word of the language around it."""
    labels, confidences = tagging.labels, tagging.confidences
    is_inside = kinds[token] == NUMBER and first < token < stop - 1
    if is_inside and labels[token - 1] == labels[token + 1]:
        return labels[token + 1] + 0, float(min(confidences[token - 1], confidences[token + 1]))
    return labels[token] + 0, float(confidences[token])


@inline_kernel
def _stands_alone(tagging: _Tagging, kinds: U8, first: int, stop: int, token: int) -> bool:
    """Whether neither neighbour has the token's label."""
    label, alike = _reading(tagging, kinds, first, stop, token)[0], 0
    for near in range(max(token - 1, first), min(token + 2, stop)):
        alike += _reading(tagging, kinds, first, stop, near)[0] == label
    return alike == 1


@kernel
def _list_guests(
    tagging: _Tagging,
    tokens: Tokens,
    hosts: I32,
    romanized: U8,
    mixed: U8,
    wanted: U8,
    hosted: U8,
    out: I32Matrix,
) -> int:
    """Clear `hosted` for the words that the mixed texts' normalizers must leave alone.

    In the wanted texts, list and count those for another one: the token, its text and its label.
    """
    kinds, count = tokens.kinds, 0
    for text in range(len(mixed)):
        first = tokens.firsts[text] + 0
        stop = tokens.firsts[text + 1] + 0 if mixed[text] else first
        host, least, sure_words = hosts[text], _LIKELY if romanized[text] else _SURE, 0
        for token in range(first, stop):
            label, confidence = _reading(tagging, kinds, first, stop, token)
            sure_words += label != host and tagging.is_language[label] != 0 and confidence >= least
        for token in range(first, stop):
            label, confidence = _reading(tagging, kinds, first, stop, token)
            is_likely = confidence >= least or tagging.confidences[token] >= _LIKELY
            is_guest = label != host and tagging.is_language[label] != 0 and is_likely
            hosted[token] = not (is_guest or (label != host and sure_words >= _MIXED_WORDS))
            if not (is_guest and sure_words and wanted[text]):
                continue
            # Romanized chat has short forms of its own, so two letters alone are no sure guest.
            is_short = romanized[text] and tokens.ends[token] - tokens.starts[token] == _SHORT_BYTES
            if not (is_short and _stands_alone(tagging, kinds, first, stop, token)):
                out[count, 0], out[count, 1], out[count, 2] = token, text, label
                count += 1
    return count
