"""A conditional random field over the described tokens of a piece."""

from typing import NamedTuple

import numpy as np

from plainly.engine.arrays import F32, I32, U8, F32Matrix, U8Matrix
from plainly.engine.kernel import inline_kernel, kernel
from plainly.engine.unicode import Unicode
from plainly.engine.words import ABSENT
from plainly.tagging.chain import best_path, forward_backward, to_odds
from plainly.tagging.features import (
    CONTEXT_FEATURES,
    MOST_WORD_FEATURES,
    Outline,
    context_features,
    empty_outline,
    outline_text,
    word_features,
)
from plainly.tagging.roles import VACANT, Described
from plainly.tagging.spelling import MAX_LETTERS, read_letters
from plainly.tokens.kinds import HASHTAG, URL, WORD
from plainly.tokens.scanner import Tokens


class Field(NamedTuple):
    weights: F32Matrix  # by feature and label
    transitions: F32Matrix  # odds, by label and next label
    role_labels: int  # the first labels stand for roles, if the field has such
    capital_nouns: U8  # by label of the language identifier


class Source(NamedTuple):
    unicode: Unicode
    data: U8
    tokens: Tokens
    described: Described


class WordSums(NamedTuple):
    """By word id, what the word's own features add to each label. The last row is a spare."""

    known: U8
    sums: F32Matrix


class Lattice(NamedTuple):
    """Scratch space for one text."""

    outline: Outline
    letters: I32
    rows: I32
    odds: F32Matrix
    forward: F32Matrix
    backward: F32Matrix
    links: U8Matrix


def empty_sums(capacity: int, labels: int) -> WordSums:
    return WordSums(np.zeros(capacity + 1, np.uint8), np.zeros((capacity + 1, labels), np.float32))


def empty_lattice(tokens: int, labels: int) -> Lattice:
    odds, forward, backward = np.empty((3, tokens, labels), np.float32)
    return Lattice(
        empty_outline(tokens),
        np.empty(MAX_LETTERS, np.int32),
        np.empty(CONTEXT_FEATURES + MOST_WORD_FEATURES, np.int32),
        odds,
        forward,
        backward,
        np.empty((tokens, labels), np.uint8),
    )


@inline_kernel
def own_features(source: Source, token: int, letters: I32, rows: I32) -> int:
    """Write the rows that depend on the token alone, and return their number."""
    tokens = source.tokens
    if URL <= tokens.kinds[token] <= HASHTAG:
        return 0
    start, end = tokens.starts[token], tokens.ends[token]
    length, _ = read_letters(source.unicode, source.data, start, end, letters)
    return word_features(letters, length, rows)


@kernel
def sum_rows(weights: F32Matrix, rows: I32, out: F32) -> None:
    # Four labels at a time, which share the work of finding each row.
    last = len(out) - 1
    for first in range(0, len(out), 4):
        i, j = np.uint32(first), np.uint32(min(first + 1, last))
        k, m = np.uint32(min(first + 2, last)), np.uint32(min(first + 3, last))
        a = b = c = d = np.float32(0)
        for row in rows:
            at = np.uint32(row)
            a, b = a + weights[at, i], b + weights[at, j]
            c, d = c + weights[at, k], d + weights[at, m]
        out[i], out[j], out[k], out[m] = a, b, c, d


@inline_kernel
def rule_out_roles(field: Field, roles: I32, kind: int, scores: F32) -> None:
    """Only words have a language, and only one that the text has."""
    for role in range(field.role_labels):
        if roles[role] == VACANT or kind != WORD:
            scores[role] = -np.inf


@kernel
def label_tokens(
    field: Field,
    source: Source,
    wanted: U8,
    words: WordSums,
    lattice: Lattice,
    labels: I32,
    confidences: F32,
) -> None:
    """Give each token of the wanted texts its label on the best path.

    `confidences` gets that label's probability, unless it is empty.
    """
    tokens, spare = source.tokens, len(words.known) - 1
    for text in range(len(wanted)):
        if not wanted[text]:
            continue
        first, stop = tokens.firsts[text], tokens.firsts[text + 1]
        facts, roles = source.described.facts[first:stop], source.described.roles[text]
        odds, rows = lattice.odds[: stop - first], lattice.rows
        outline_text(facts, lattice.outline)
        for at in range(stop - first):
            word = spare if tokens.words[first + at] == ABSENT else tokens.words[first + at] + 0
            if not words.known[word]:
                count = own_features(source, first + at, lattice.letters, rows)
                sum_rows(field.weights, rows[:count], words.sums[word])
                words.known[word] = word != spare
            context_features(facts, at, roles, field.capital_nouns, lattice.outline, rows)
            sum_rows(field.weights, rows[:CONTEXT_FEATURES], odds[at])
            for label in range(odds.shape[1]):
                odds[at, label] += words.sums[word, label]
            rule_out_roles(field, roles, tokens.kinds[first + at], odds[at])
            to_odds(odds[at])
        best_path(odds, field.transitions, lattice.forward, lattice.links, labels[first:stop])
        if len(confidences) == 0:
            continue
        forward_backward(odds, field.transitions, lattice.forward, lattice.backward)
        for at in range(stop - first):
            label = labels[first + at]
            confidences[first + at] = min(
                lattice.forward[at, label] * lattice.backward[at, label], 1
            )
