"""A user's glossary: their own replacements, and the words that they want left alone."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from rapidfuzz.distance import OSA

from plainly.engine.arrays import I32, U8, Flags
from plainly.engine.folding import fold
from plainly.engine.lexemes import Attribute, LexemeStore, NewWords
from plainly.engine.texts import SURROGATES
from plainly.errors import InputError
from plainly.tokens.kinds import WORD
from plainly.tokens.scanner import Tokens

#: In place of a language's code: the entries hold in all.
EVERY_LANGUAGE = "*"
#: One slip in a shorter word is as likely another word or name.
_SHORTEST_TYPO_TARGET = 6
_STARTS_ENTRY, _IS_NEAR_KEPT = 1, 2


class Match(NamedTuple):
    first: int  # its tokens
    stop: int
    standard: str | None  # None if they stay as they are


def cased_like(written: str, standard: str) -> str:
    """`standard` in the casing of `written`, unless it has capitals of its own."""
    if written.isupper() and len(written) > 1:
        return standard.upper()
    if written[:1].isupper() and standard.islower():
        return standard[:1].upper() + standard[1:]
    return standard


class OwnWords:
    """An entry is a word or a phrase. One with capitals matches only itself.

    One in lower case matches any case, but no acronym. A word in `keep` matches any case.
    """

    def __init__(self, replacements: Mapping[str, Any], keep: Iterable[str]) -> None:
        """A value of `replacements` is a standard form, or else the entries of one language."""
        #: By language, then by the entry as it is written.
        self.replacements: dict[str, dict[str, str]] = {}
        for key, value in replacements.items():
            language, entries = (
                (key, value) if isinstance(value, Mapping) else (EVERY_LANGUAGE, {key: value})
            )
            own = self.replacements.setdefault(language, {})
            own |= {_checked_entry(word): _checked_form(word, it) for word, it in entries.items()}
        self._keep = {(entry := _checked_entry(word)).casefold(): entry for word in keep}
        listed = [
            *self._keep,
            *(it.casefold() for own in self.replacements.values() for it in own),
        ]
        # An entry such as `c/o` or `log in` is cut into several tokens, so its start may be one.
        self._starts = {it[:end] for it in listed if not it.isalpha() for end in range(1, len(it))}
        self._typo_targets = _by_deletions(self._keep)
        self._roles = Attribute(partial(_find_roles, {*self._starts, *listed}, self._typo_targets))
        #: Whether a word is in `keep`, or in one of its phrases.
        self.is_kept = Attribute(partial(_are_in, {w for it in self._keep for w in it.split()}))

    def matches(
        self,
        store: LexemeStore,
        data: U8,
        tokens: Tokens,
        labels: I32,
        languages_of: Callable[[int], Iterable[str]],
        is_word: Callable[[str, int], bool],
    ) -> Iterator[Match]:
        """The longest entry at each place.

        For a text's label, `languages_of` gives the languages whose entries hold, best first, and
        `is_word` tells a word of the dictionary from a slip in a kept one.
        """
        firsts = tokens.firsts[: len(labels) + 1]
        size, stop = firsts.item(-1), 0
        roles = store.values(
            self._roles, store.add_spans(data, tokens.starts[:size], tokens.ends[:size])
        )
        rows = roles.nonzero()[0]
        for first, text in zip(
            rows.tolist(), (firsts.searchsorted(rows, "right") - 1).tolist(), strict=True
        ):
            if first < stop:
                continue
            post, label = _Post(data, tokens, *firsts[text : text + 2].tolist()), labels.item(text)
            match = self._longest(post, first, languages_of(label))
            if not match and roles[first] & _IS_NEAR_KEPT:
                written = post.between(first, first + 1)
                if not is_word(written, label) and (meant := _meant(self._typo_targets, written)):
                    match = Match(first, first + 1, cased_like(written, self._keep[meant]))
            if match:
                stop = match.stop
                yield match

    def _longest(self, post: "_Post", first: int, languages: Iterable[str]) -> Match | None:
        match = None
        for stop in range(first + 1, post.stop + 1):
            written = post.between(first, stop)
            entry = _spaced(written)
            if entry.casefold() in self._keep:
                match = Match(first, stop, None)
            elif standard := self._standard(post, entry, languages):
                match = Match(first, stop, None if standard == written else standard)
            if entry.casefold() not in self._starts:
                break
        return match

    def _standard(self, post: "_Post", entry: str, languages: Iterable[str]) -> str | None:
        for own in map(self.replacements.__getitem__, languages):
            if entry in own:
                return own[entry]
            if standard := own.get(entry.lower()):
                is_acronym = entry.isupper() and sum(map(str.isalpha, entry)) > 1
                return None if is_acronym and not post.is_shouted() else cased_like(entry, standard)
        return None


class _Post(NamedTuple):
    data: U8
    tokens: Tokens
    first: int
    stop: int

    def between(self, first: int, stop: int) -> str:
        start, end = self.tokens.starts.item(first), self.tokens.ends.item(stop - 1)
        return str(self.data.data[start:end], "utf-8", SURROGATES)

    def is_shouted(self) -> bool:
        """Whether most of its opening words are in capitals, and at least two."""
        opening = range(self.first, min(self.stop, self.first + 40))
        words = [self.between(at, at + 1) for at in opening if self.tokens.kinds[at] == WORD]
        capitals = sum(map(str.isupper, words))
        return capitals > 1 and 3 * capitals > 2 * len(words)


def _checked_entry(word: object) -> str:
    if not isinstance(word, str) or not word.strip():
        raise InputError(f"a word to replace or keep must be text, not {word!r:.40}")
    return _spaced(word.strip())


def _checked_form(word: str, standard: object) -> str:
    if not isinstance(standard, str) or not standard.strip():
        raise InputError(f"the replacement for {word!r} must be text, not {standard!r:.40}")
    return standard


def _spaced(entry: str) -> str:
    """Folded, with single spaces. A line break stays, so no phrase spans one."""
    entry = entry if entry.isascii() else fold(entry).replace("’", "'")
    return entry if "\n" in entry else " ".join(entry.split())


def _with_one_deleted(word: str) -> list[str]:
    return [word, *(word[:at] + word[at + 1 :] for at in range(1, len(word)))]


def _by_deletions(words: Iterable[str]) -> dict[str, list[str]]:
    """The index of symmetric deletion, as in SymSpell, for one edit."""
    index: dict[str, list[str]] = {}
    for word in words:
        if len(word) >= _SHORTEST_TYPO_TARGET and word.isalpha():
            for shorter in _with_one_deleted(word):
                index.setdefault(shorter, []).append(word)
    return index


def _meant(index: Mapping[str, list[str]], written: str) -> str | None:
    """The one kept word that is a slip away. Another last letter is an inflection, and no slip."""
    word = written.casefold()
    near = {it for shorter in _with_one_deleted(word) for it in index.get(shorter, ())}
    slips = [it for it in near if OSA.distance(it, word) == 1 and not _differ_at_end(it, word)]
    return slips[0] if len(slips) == 1 else None


def _differ_at_end(one: str, other: str) -> bool:
    longest = max(len(one), len(other))
    return one[: longest - 1] == other[: longest - 1]


def _find_roles(listed: set[str], index: Mapping[str, list[str]], words: NewWords) -> U8:
    folded = [_spaced(word).casefold() for word in words.spellings.to_list()]
    roles = np.array([word in listed for word in folded], np.uint8) * np.uint8(_STARTS_ENTRY)
    sizes = range(_SHORTEST_TYPO_TARGET - 1, 40 if index else 0)
    near = [at for at, word in enumerate(folded) if len(word) in sizes and word.isalpha()]
    roles[[at for at in near if _meant(index, folded[at])]] |= _IS_NEAR_KEPT
    return roles


def _are_in(listed: set[str], words: NewWords) -> Flags:
    return np.array([_spaced(word).casefold() in listed for word in words.spellings.to_list()])
