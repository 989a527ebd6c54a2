"""A prefilter for the tagger: finds the texts that may mix languages, by word lists alone.

A first test asks whether some run of words is likelier in any other language than the text's.
A second asks whether that is one and the same language.
"""

from collections.abc import Iterable, Sequence
from functools import cache, partial
from typing import NamedTuple

import numpy as np

from plainly.engine.arrays import F32, I32, I64, U8, U16, I32Matrix
from plainly.engine.kernel import kernel
from plainly.engine.lexemes import EMPTY, Attribute, NewWords, language_id
from plainly.engine.texts import Texts
from plainly.engine.workspace import Workspace
from plainly.language.feature_table import (
    MAX_LABELS,
    FeatureTable,
    find_feature,
    label_of,
    weight_of,
)
from plainly.language.model import IdentifierModel
from plainly.language.spelling import MAX_LETTERS
from plainly.tagging.languages import TaggerLanguages
from plainly.tagging.words import UNITS, hash_words
from plainly.tokens.kinds import WORD
from plainly.tokens.scanner import Tokens

# Of a word in a host language: its entries in the word lists, and in `UNITS` its log probability
# in the host and its best lead elsewhere, less that language's handicap.
_FIRST, _STOP, _IN_HOST, _LEAD, _COLUMNS = range(5)
_UNLISTED, _MOST_LEAD = -16.0, 8.0  # in nats; the first is the log probability of such a word
#: The lead that a run of words needs in the first test, and the most that a host word takes off.
_RUN_THRESHOLD, _SETBACK = 4.5, 2.0
#: In the second test, for a word that follows no word of its language.
_SWITCH_PENALTY = 2.5
#: The evidence that a language of the best prior then needs; and English, or one asked for.
_THRESHOLD, _LOW_THRESHOLD = 3.0, 1.5
_BATCH = 32  # words whose memory is prefetched together


class _Guests(NamedTuple):
    words: FeatureTable
    keys: U16  # by label: the `language_id` of its language
    prior: F32  # by label


class _MixScratch(NamedTuple):
    lexemes: I32  # by token
    hosts: U16  # by token
    gains: F32  # by label
    latest: I32  # by label: the last word that was evidence for it


class MixFinder:
    """For texts that have one of `text_labels`, and words of the `allowed` labels or any."""

    def __init__(
        self, languages: TaggerLanguages, text_labels: Sequence[str], allowed: Iterable[str] | None
    ) -> None:
        prior = languages.log_odds - _THRESHOLD
        prior[languages.english] = -_LOW_THRESHOLD
        if allowed is not None:
            admitted = np.isin(languages.main_labels, languages.labels_of(allowed))
            prior[:] = np.where(admitted, -_LOW_THRESHOLD, -np.inf)
        keys, self._evidence = _evidence_attribute(languages, limited=allowed is not None)
        self._hosts = keys[languages.labels_of(text_labels)]
        self._guests = _Guests(languages.identifier.model.words, keys, prior)

    def mark(self, workspace: Workspace, tokens: Tokens, labels: I32, mixed: U8) -> None:
        """Mark the texts that have words of another language than their label's, unless it is 0.

        Their words must have their ids.
        """
        scratch = workspace.buffers(_scratch)
        size = _list_words(tokens, labels, self._hosts, scratch)
        rows, evidence = workspace.lexemes.look_up(
            self._evidence, scratch.lexemes[:size], scratch.hosts
        )
        _find_mixes(self._guests, tokens.firsts, rows, evidence, scratch, mixed)


def _scratch(room: int) -> _MixScratch:
    by_label = np.empty(MAX_LABELS, np.float32), np.empty(MAX_LABELS, np.int32)
    return _MixScratch(np.empty(room, np.int32), np.empty(room, np.uint16), *by_label)


@cache
def _evidence_attribute(
    languages: TaggerLanguages, *, limited: bool
) -> tuple[U16, Attribute[I32Matrix]]:
    """Each label's `language_id`, and the attribute. Languages that were asked for start equal."""
    keys = np.array(list(map(language_id, languages.codes)), np.uint16)
    handicaps = languages.handicaps * np.uint8(not limited)
    handicaps[languages.english] = 0
    return keys, Attribute(partial(_evidence, languages.identifier.model, keys, handicaps))


def _evidence(model: IdentifierModel, keys: U16, handicaps: U8, words: NewWords) -> I32Matrix:
    out = np.empty((len(words.ids), _COLUMNS), np.int32)
    letters, codes = np.empty(MAX_LETTERS, np.int32), np.empty(_BATCH, np.int64)
    _weigh_words(model, keys, handicaps, words.spellings, words.languages, letters, codes, out)
    return out


@kernel
def _weigh_words(
    model: IdentifierModel,
    keys: U16,
    handicaps: U8,
    words: Texts,
    hosts: U16,
    letters: I32,
    codes: I64,
    out: I32Matrix,
) -> None:
    for word in range(len(out)):
        if word % _BATCH == 0:
            hash_words(model, words.data, words.offsets[word : word + _BATCH + 1], letters, codes)
        first, stop = find_feature(model.words, codes[word % _BATCH])
        in_host, best = _UNLISTED, -np.inf
        for entry in model.words.entries[first:stop]:
            label, weight = label_of(entry), weight_of(model.words, entry)
            if keys[label] == hosts[word]:
                in_host = max(in_host, weight)
                break  # the rest are less likely
            best = max(best, weight - handicaps[label] / UNITS)
        out[word, _FIRST], out[word, _STOP], out[word, _IN_HOST] = first, stop, UNITS * in_host
        out[word, _LEAD] = UNITS * max(min(best - in_host, _MOST_LEAD), -_SETBACK)


@kernel
def _list_words(tokens: Tokens, labels: I32, hosts: U16, out: _MixScratch) -> int:
    """Write each token's host language, and its lexeme if it is a word. Count the tokens."""
    for text in range(len(labels)):
        host = hosts[labels[text]]
        for token in range(tokens.firsts[text], tokens.firsts[text + 1]):
            is_read = (host != 0) & (tokens.kinds[token] == WORD)
            out.lexemes[token], out.hosts[token] = tokens.words[token] if is_read else EMPTY, host
    return int(tokens.firsts[len(labels)])


@kernel
def _has_guest(
    guests: _Guests, host: int, rows: I32, evidence: I32Matrix, scratch: _MixScratch
) -> bool:
    table, gains, latest = guests.words, scratch.gains, scratch.latest
    gains[:], latest[:], place = 0, -1, 0
    for row in rows:
        if row == 0:
            continue
        word, place = evidence[row], place + 1
        for entry in table.entries[word[_FIRST] : word[_STOP]]:
            label, lead = label_of(entry), weight_of(table, entry) - word[_IN_HOST] / UNITS
            if lead <= 0 or guests.keys[label] == host:
                break
            penalty = 0.0 if latest[label] == place - 1 else _SWITCH_PENALTY
            gains[label] += max(min(lead, _MOST_LEAD) - penalty, 0)
            latest[label] = place
            if gains[label] + guests.prior[label] > 0:
                return True
    return False


@kernel
def _find_mixes(
    guests: _Guests, firsts: I32, rows: I32, evidence: I32Matrix, scratch: _MixScratch, mixed: U8
) -> None:
    for text in range(len(mixed)):
        own, run, best_run = rows[firsts[text] : firsts[text + 1]], 0, 0
        for row in own:  # the maximum subarray, by Kadane's algorithm
            run = max(run + evidence[row, _LEAD] * (row != 0), 0)
            best_run = max(best_run, run)
        if best_run >= UNITS * _RUN_THRESHOLD:
            mixed[text] |= _has_guest(guests, scratch.hosts[firsts[text]], own, evidence, scratch)
