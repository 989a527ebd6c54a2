"""A user's own replacements, and the words that they want left alone."""

from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

import numpy as np

from plainly.engine.arrays import I32, U8
from plainly.engine.spans import gather
from plainly.engine.texts import SURROGATES, from_strings
from plainly.engine.word_table import ABSENT
from plainly.engine.workspace import Workspace
from plainly.errors import InputError
from plainly.normalization.norms import MERGED, REPLACED, Norms, with_room
from plainly.tokens.scanner import Tokens

_NEW, _UNLISTED, _KEEP, _FIRST_REPLACEMENT = range(4)


def cased_like(written: str, standard: str) -> str:
    """`standard` in the casing of `written`, unless it has capitals of its own."""
    if written.isupper() and len(written) > 1:
        return standard.upper()
    if written[:1].isupper() and standard.islower():
        return standard[:1].upper() + standard[1:]
    return standard


class _Notes(NamedTuple):
    states: I32  # per word id; the last stands for tokens without one
    replacements: list[str]


def _empty_notes(words: int) -> _Notes:
    states = np.zeros(words + 1, np.int32)
    states[-1] = _UNLISTED
    return _Notes(states, [])


class OwnWords:
    """Entries hold no spaces, and match in any case and in texts of any language."""

    def __init__(self, replacements: Mapping[str, str], keep: Iterable[str]) -> None:
        keep = list(keep)
        for word in (*replacements, *keep):
            if not isinstance(word, str) or len(word.split()) != 1:
                raise InputError(f"a word to replace or keep must be one word, not {word!r:.40}")
        for word, standard in replacements.items():
            if not isinstance(standard, str) or not standard.strip():
                raise InputError(f"the replacement for {word!r} must be text, not {standard!r:.40}")
        self._replacements = {_folded(word): standard for word, standard in replacements.items()}
        self._keep = set(map(_folded, keep))
        # An entry such as `c/o` may be cut into several tokens, and `:)` is no word of the table.
        unusual = [word for word in (*self._replacements, *self._keep) if not word.isalpha()]
        self._starts = {word[: end + 1] for word in unusual for end in range(len(word))}

    def apply(
        self, workspace: Workspace, data: U8, tokens: Tokens, editable: U8, norms: Norms
    ) -> Norms:
        """Replace the listed words among the interned `tokens`, and mark them not `editable`."""
        notes = workspace.notes(self, _empty_notes)
        words = tokens.words[: len(editable)]
        self._study(workspace, np.unique(words[notes.states[words] == _NEW]), notes)
        states, standards = notes.states[words], {}
        merged: list[int] = []
        for first, stop, written in self._runs(data, tokens, len(editable)):
            states[first:stop] = _KEEP
            if standard := self._standard(written):
                standards[first] = standard
                merged += range(first + 1, stop)
        editable[states >= _KEEP] = 0
        for token in np.flatnonzero(states >= _FIRST_REPLACEMENT).tolist():
            standards[token] = notes.replacements[states[token] - _FIRST_REPLACEMENT]
        added, edited = from_strings(list(standards.values())), list(standards)
        norms, at = with_room(norms, len(added.data)), norms.used.item()
        norms.data[at:], norms.used[0] = added.data, at + len(added.data)
        norms.starts[edited], norms.ends[edited] = at + added.offsets[:-1], at + added.offsets[1:]
        norms.reasons[edited], norms.confidences[edited] = REPLACED, 1
        norms.reasons[merged], norms.starts[merged], norms.ends[merged] = MERGED, at, at
        return norms

    def _runs(self, data: U8, tokens: Tokens, count: int) -> Iterator[tuple[int, int, str]]:
        """The longest entries that are not one word of the table: their tokens, and their text."""
        if not self._starts:
            return
        starts, ends = tokens.starts[:count], tokens.ends[:count]
        goes_on = np.append(starts[1:] == ends[:-1], False)[:count]
        rows = np.flatnonzero(goes_on | (tokens.words[:count] == ABSENT))
        stop = 0
        for first, text in zip(
            rows.tolist(), gather(data, starts[rows], ends[rows]).to_list(), strict=True
        ):
            last, found = first, None
            while first >= stop and (folded := _folded(text)) in self._starts:
                if folded in self._keep or folded in self._replacements:
                    found = first, last + 1, text
                if not goes_on[last]:
                    break
                last += 1
                text += str(data.data[starts[last] : ends[last]], "utf-8", SURROGATES)
            if found:
                stop = found[1]
                yield found

    def _standard(self, written: str) -> str | None:
        """Of a listed word; None if it stays."""
        if (folded := _folded(written)) in self._keep:
            return None
        standard = cased_like(written, self._replacements[folded])
        return None if standard == written else standard

    def _study(self, workspace: Workspace, new: I32, notes: _Notes) -> None:
        table = workspace.table
        notes.states[new] = _UNLISTED
        words = gather(table.data, table.offsets[new], table.offsets[new + 1]).to_list()
        for word, written in zip(new.tolist(), words, strict=True):
            folded = _folded(written)
            if folded in self._keep or folded in self._replacements:
                if (standard := self._standard(written)) is None:
                    notes.states[word] = _KEEP
                else:
                    notes.states[word] = _FIRST_REPLACEMENT + len(notes.replacements)
                    notes.replacements.append(standard)


def _folded(word: str) -> str:
    return word.strip().replace("’", "'").casefold()
