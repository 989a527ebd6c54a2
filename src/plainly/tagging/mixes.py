"""Finds the texts that may mix languages, at a fraction of the cost of tagging them.

It reads only the identifier's lists of words. A glance asks whether some words in a row are
likelier in any other language; a closer look asks whether that is one and the same language.
"""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from plainly.engine.arrays import F32, I32, U8, I32Matrix
from plainly.engine.kernel import kernel
from plainly.engine.word_table import ABSENT
from plainly.engine.workspace import Workspace
from plainly.language.feature_table import find_feature, label_of, weight_of
from plainly.language.model import Model
from plainly.language.spelling import MAX_LETTERS, spell
from plainly.tagging.languages import Languages
from plainly.tagging.words import UNITS
from plainly.tokens.kinds import WORD
from plainly.tokens.scanner import Tokens

# A word's note: its entries in the lists, the last language that it was met in, and in `UNITS`
# its log probability there and its best lead elsewhere, less that language's handicap.
_FIRST, _STOP, _HOME, _AT_HOME, _EXCESS, _COLUMNS = range(6)
_UNLISTED, _MOST = -16.0, 8.0  # in nats: the log probability of such a word, and the most lead
#: What some words in a row must lead by at a glance, and what a word that is at home takes off.
_GLANCE, _SETBACK = 4.5, 2.0
#: The toll for a word, unless the one before spoke for its language too.
_OPENING = 2.5
#: What the words must then say for a language of the best prior, and for English or one asked for.
_HURDLE, _LOW_HURDLE = 3.0, 1.5


class Odds(NamedTuple):
    """By label."""

    chiefs: I32
    prior: F32
    handicaps: U8


class Scratch(NamedTuple):
    letters: I32
    gains: F32
    latest: I32  # by language: the last word that spoke for it


class MixFinder:
    """For texts that have one of `text_labels`, and words of the `allowed` labels or any."""

    def __init__(
        self, languages: Languages, text_labels: Sequence[str], allowed: Iterable[str] | None
    ) -> None:
        self._languages, self._homes = languages, languages.labels_of(text_labels)
        prior, handicaps = languages.log_odds - _HURDLE, languages.handicaps.copy()
        prior[languages.english], handicaps[languages.english] = -_LOW_HURDLE, 0
        if allowed is not None:
            admitted = np.isin(languages.chiefs, languages.labels_of(allowed))
            prior[:], handicaps[:] = np.where(admitted, -_LOW_HURDLE, -np.inf), 0
        self._odds = Odds(languages.chiefs, prior, handicaps)
        self._memory = MixFinder, allowed is None  # the notes depend on the handicaps

    def mark(self, workspace: Workspace, data: U8, tokens: Tokens, labels: I32, mixed: U8) -> None:
        """Mark the texts that have words of another language than their label's, unless it is 0."""
        model, homes = self._languages.identifier.model, self._homes[labels]
        notes, scratch = workspace.notes(self._memory, self._empty_memory)
        find_mixes(model, self._odds, data, tokens, homes, notes, scratch, mixed)

    def _empty_memory(self, capacity: int) -> tuple[I32Matrix, Scratch]:
        letters, gains = np.zeros(MAX_LETTERS, np.int32), np.zeros_like(self._odds.prior)
        scratch = Scratch(letters, gains, np.zeros(len(gains), np.int32))
        return np.zeros((capacity, _COLUMNS), np.int32), scratch


@kernel
def _note_home(model: Model, odds: Odds, home: int, note: I32) -> None:
    table, at_home, best = model.words, _UNLISTED, -np.inf
    for entry in table.entries[note[_FIRST] : note[_STOP]]:
        label, weight = label_of(entry), weight_of(table, entry)
        if odds.chiefs[label] == home:
            at_home = max(at_home, weight)
            break  # the rest are less likely
        best = max(best, weight - odds.handicaps[label] / UNITS)
    note[_HOME], note[_AT_HOME] = home, UNITS * at_home
    note[_EXCESS] = UNITS * max(min(best - at_home, _MOST), -_SETBACK)


@kernel
def _looks_mixed(
    model: Model, odds: Odds, tokens: Tokens, text: int, notes: I32Matrix, scratch: Scratch
) -> bool:
    _, gains, latest = scratch
    gains[:], latest[:], place = 0, -1, 0
    for token in range(tokens.firsts[text], tokens.firsts[text + 1]):
        if tokens.words[token] == ABSENT or tokens.kinds[token] != WORD:
            continue
        note, place = notes[tokens.words[token]], place + 1
        for entry in model.words.entries[note[_FIRST] : note[_STOP]]:
            label, lead = label_of(entry), weight_of(model.words, entry) - note[_AT_HOME] / UNITS
            if lead <= 0 or odds.chiefs[label] == note[_HOME]:
                break
            toll = 0.0 if latest[label] == place - 1 else _OPENING
            gains[label], latest[label] = gains[label] + max(min(lead, _MOST) - toll, 0), place
            if gains[label] + odds.prior[label] > 0:
                return True
    return False


@kernel
def find_mixes(
    model: Model,
    odds: Odds,
    data: U8,
    tokens: Tokens,
    homes: I32,
    notes: I32Matrix,
    scratch: Scratch,
    mixed: U8,
) -> None:
    """`homes` holds each text's language, or 0 to pass the text by."""
    for text in range(len(homes)):
        home, run, longest = homes[text], 0, 0
        for token in range(tokens.firsts[text], tokens.firsts[text + 1] if home else 0):
            word = tokens.words[token]
            if word == ABSENT or tokens.kinds[token] != WORD:
                continue
            if notes[word, _HOME] == 0:
                start, end = tokens.starts[token], tokens.ends[token]
                _, _, code, _ = spell(model.alphabet, data, start, end, scratch.letters)
                notes[word, _FIRST], notes[word, _STOP] = find_feature(model.words, code)
            if notes[word, _HOME] != home:
                _note_home(model, odds, home, notes[word])
            run = max(run + notes[word, _EXCESS], 0)
            longest = max(longest, run)
        if longest >= UNITS * _GLANCE:
            mixed[text] |= _looks_mixed(model, odds, tokens, text, notes, scratch)
