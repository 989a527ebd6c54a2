"""Some texts on their way through the steps: their present form, their tokens and their past."""

from collections.abc import Sequence
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from plainly.engine.arrays import F32, I32, I64, U8
from plainly.engine.texts import Texts
from plainly.forms.own_languages import with_own_languages
from plainly.forms.traits import SURELY_FOREIGN
from plainly.forms.words import Words, take
from plainly.steps.splices import Changes, Mask, Page, Splice, overlapped, traced_back
from plainly.tokens.kinds import URL


class Spans(NamedTuple):
    """Tokens, in order, by their places."""

    starts: I64
    ends: I64
    kinds: U8
    is_masked: Mask

    def only(self, chosen: NDArray[Any]) -> "Spans":
        return Spans(*(column[chosen] for column in self))

    def moved(self, changes: Changes) -> "Spans":
        """Tokens between the changes, once those are made."""
        starts = changes.forward(self.starts)
        return self._replace(starts=starts, ends=starts + self.ends - self.starts)


class Languages(NamedTuple):
    names: Sequence[str]
    labels: I32  # per text
    confidences: F32


class Tagged(NamedTuple):
    """The language of each of some tokens. Each text has a last one, which is none, at its end."""

    ends: I64
    names: Sequence[str]
    labels: I32
    confidences: F32


class Reader(Protocol):
    """The pipeline's models. Each finds the languages unless it is given them."""

    def cut(self, texts: Texts, languages: Languages | None) -> tuple[Spans, Languages]: ...

    def tag(self, texts: Texts, languages: Languages) -> Tagged: ...

    def rewrite(
        self, step: str, texts: Texts, languages: Languages | None
    ) -> tuple[Changes, Languages]: ...


_NO_SPANS = Spans(*np.empty((2, 0), np.int64), np.empty(0, np.uint8), np.empty(0, bool))  # type: ignore[call-arg]


class Draft:
    """A text's language is settled when a step first needs its tokens. Only `und` can change."""

    def __init__(self, texts: Texts, reader: Reader) -> None:
        self.original = self.page = Page(texts)
        self.splices: list[Splice] = []
        self._reader = reader
        self._languages: Languages | None = None
        self._tokens: Spans | None = None
        self._masks = _NO_SPANS
        self._tagged: tuple[Tagged, int] | None = None  # and the number of splices by then
        self._names: tuple[Spans, int] = _NO_SPANS, 0  # likewise

    @property
    def tokens(self) -> Spans:
        if self._tokens is None:
            tokens, languages = self._reader.cut(self.page.texts, self._languages)
            self._settle(languages)
            self._tokens = _with_masks(tokens, self._masks)
        return self._tokens

    @property
    def languages(self) -> Languages:
        if self._languages is None:
            _ = self.tokens
        assert self._languages is not None
        return self._languages

    def peek(self) -> Spans:
        """The tokens, without settling the languages."""
        return self.tokens if self._languages else self._reader.cut(self.page.texts, None)[0]

    def firsts(self, tokens: Spans) -> I32:
        return np.searchsorted(tokens.starts, self.page.starts).astype(np.int32)

    def words(self) -> Words:
        """A mask counts as a link, since links have no word forms."""
        tokens, (names, labels, _) = self.tokens, self.languages
        kinds = np.where(tokens.is_masked, np.uint8(URL), tokens.kinds)
        forms = self.page.cut(tokens.starts, tokens.ends)
        return Words(forms, kinds, self.firsts(tokens), names, labels)

    def tagged_words(self) -> Words:
        """Each word in its own language. Tagging is done once, before words are dropped or cut."""
        words, tokens = self.words(), self.tokens
        if self._tagged is None:
            self._tagged = self._reader.tag(self.page.texts, self.languages), len(self.splices)
        (ends, names, labels, confidences), since = self._tagged
        starts, _ = traced_back(self.splices[since:], tokens.starts, tokens.ends)
        sources = np.searchsorted(ends, starts, "right")
        return with_own_languages(words, names, labels[sources], confidences[sources])

    def note_names(self, are_names: Mask) -> None:
        """Remember what capitals showed, before they are lost."""
        if are_names.any():
            self._names = self.tokens.only(are_names | self.noted_names()), len(self.splices)

    def noted_names(self) -> Mask:
        (names, since), tokens = self._names, self.tokens
        if not len(names.starts):
            return np.zeros(len(tokens.starts), bool)
        spans = traced_back(self.splices[since:], tokens.starts, tokens.ends)
        return overlapped(*spans, names.starts, names.ends) >= 0

    def detect_again(self, rows: I64) -> None:
        """For texts that had no words until now. Two or three are English unless surely not."""
        names, labels, confidences = self.languages
        found = self._reader.cut(take(self.page.texts, rows), None)[1]
        labels, confidences = labels.copy(), confidences.copy()
        labels[rows], confidences[rows] = found.labels, found.confidences
        if "en" in names:
            labels[rows[found.confidences < SURELY_FOREIGN]] = names.index("en")
        self._languages = Languages(names, labels, confidences)

    def origins(self, starts: I64, ends: I64) -> tuple[I64, I64]:
        return traced_back(self.splices, starts, ends)

    def rewrite(self, step: str) -> None:
        """Run one of the reader's models over the texts."""
        changes, languages = self._reader.rewrite(step, self.page.texts, self._languages)
        self._settle(languages)
        self.change_text(step, changes)

    def change_text(self, step: str, changes: Changes) -> None:
        """Masks stay as they are, and the rest will be cut into tokens again."""
        masks = self._masks if self._tokens is None else self._tokens.only(self._tokens.is_masked)
        changes = changes.only(overlapped(*changes[:2], *masks[:2]) < 0)
        self._splice(step, changes)
        self._tokens, self._masks = None, masks.moved(changes)

    def relabel(self, tokens: Spans) -> None:
        self._tokens = tokens

    def change_tokens(self, step: str, changes: Changes, tokens: Spans) -> None:
        """`tokens` are those of the changed texts."""
        self._splice(step, changes)
        self._tokens = tokens

    def _splice(self, step: str, changes: Changes) -> None:
        if len(changes.starts):
            self.page = self.page.spliced(changes)
            self.splices.append(Splice(step, changes))

    def _settle(self, languages: Languages) -> None:
        if self._languages is None:
            self._languages = languages


def _with_masks(tokens: Spans, masks: Spans) -> Spans:
    """The masks in place of what the scanner made of them."""
    if not len(masks.starts):
        return tokens
    bounds = np.sort(np.concatenate((tokens.starts, tokens.ends, masks.starts, masks.ends)))
    starts, ends = bounds[:-1][np.diff(bounds) > 0], bounds[1:][np.diff(bounds) > 0]
    token, mask = overlapped(starts, ends, *tokens[:2]), overlapped(starts, ends, *masks[:2])
    free = (token >= 0) & (mask < 0)
    rest = tokens.only(token[free])._replace(starts=starts[free], ends=ends[free])
    columns: Any = zip(rest, masks, strict=True)
    joined = Spans(*map(np.concatenate, columns))
    return joined.only(np.argsort(joined.starts, kind="stable"))
