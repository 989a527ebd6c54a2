"""Finds the texts that may mix languages, at a fraction of the cost of tagging them."""

from typing import NamedTuple

import numpy as np

from plainly.engine.arrays import F32, I32, U8, I32Matrix
from plainly.engine.kernel import inline_kernel, kernel
from plainly.engine.words import ABSENT
from plainly.language.feature_table import find_feature, label_of, weight_of
from plainly.language.model import Model
from plainly.language.spelling import MAX_LETTERS, spell
from plainly.tokens.kinds import WORD
from plainly.tokens.scanner import Tokens

# A word's note: its entries in the identifier's lists, and the last language it was at home in.
_FIRST, _STOP, _HOME = range(3)
_NOWHERE = -1
# In nats. A word speaks for a language by its lead there beyond a toll, up to a limit.
_UNLISTED, _TOLL, _MOST = -16.0, 3.0, 6.0


class Scratch(NamedTuple):
    letters: I32
    gains: F32


def empty_notes(capacity: int) -> I32Matrix:
    return np.zeros((capacity, 3), np.int32)


def empty_scratch(labels: int) -> Scratch:
    return Scratch(np.zeros(MAX_LETTERS, np.int32), np.zeros(labels, np.float32))


@inline_kernel
def _weigh_word(model: Model, chiefs: I32, home: int, note: I32, prior: F32, gains: F32) -> float:
    """Add what a word says for other languages than `home`. Return their best standing."""
    table, floor, best = model.words, _UNLISTED, -np.inf
    entries = table.entries[note[_FIRST] : note[_STOP]]
    for entry in entries:
        if chiefs[label_of(entry)] == home:
            floor = max(floor, weight_of(table, entry))
    for entry in entries:
        label, lead = chiefs[label_of(entry)], weight_of(table, entry) - floor - _TOLL
        if lead > 0:
            gains[label] += min(lead, _MOST)
            best = max(best, gains[label] + prior[label], -_MOST)
    return best


@kernel
def find_mixes(
    model: Model,
    chiefs: I32,
    data: U8,
    tokens: Tokens,
    homes: I32,
    prior: F32,
    notes: I32Matrix,
    scratch: Scratch,
    mixed: U8,
) -> None:
    """Mark the texts in which listed words lift another language's prior above 0.

    `homes` holds each text's language, or 0 to pass the text by.
    """
    for text in range(len(homes)):
        home, best = homes[text], -np.inf
        for token in range(tokens.firsts[text], tokens.firsts[text + 1] if home else 0):
            word = tokens.words[token]
            if word == ABSENT or notes[word, _HOME] == home or tokens.kinds[token] != WORD:
                continue
            if notes[word, _HOME] == 0:
                start, end = tokens.starts[token], tokens.ends[token]
                _, _, code, _ = spell(model.alphabet, data, start, end, scratch.letters)
                notes[word, _FIRST], notes[word, _STOP] = find_feature(model.words, code)
            standing = _weigh_word(model, chiefs, home, notes[word], prior, scratch.gains)
            notes[word, _HOME] = home if standing == -np.inf else _NOWHERE
            best = max(best, standing)
        if best > -np.inf:
            scratch.gains[:] = 0
        mixed[text] |= best > 0
