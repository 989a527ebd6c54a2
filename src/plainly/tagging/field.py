"""A conditional random field over the described tokens of a piece."""

from typing import NamedTuple

import numpy as np

from plainly.engine.arrays import F32, I32, U8, F32Matrix, I8Matrix, I32Matrix, U8Matrix
from plainly.engine.kernel import inline_kernel, kernel
from plainly.engine.machine import prefetch
from plainly.engine.simd import LANES, add, load, multiply, padded, splat, store
from plainly.engine.unicode import Unicode
from plainly.engine.word_table import WordTable
from plainly.tagging.chain import (
    Chain,
    Transitions,
    best_path,
    empty_chain,
    forward_backward,
    to_odds,
    transitions_of,
)
from plainly.tagging.features import (
    CONTEXT_FEATURES,
    MOST_WORD_FEATURES,
    TEMPLATES,
    Outline,
    context_features,
    empty_outline,
    outline_text,
    word_features,
)
from plainly.tagging.model import WEIGHT_STEP
from plainly.tagging.notebook import regrown
from plainly.tagging.roles import ROLES, VACANT, Described
from plainly.tagging.spelling import MAX_LETTERS, read_letters
from plainly.tagging.words import KIND, ROW
from plainly.tokens.kinds import REFERENCE, WORD, kind_is
from plainly.tokens.scanner import Tokens

#: So many tokens' weights are asked for before any is added, so that the waits overlap.
_BATCH = 32
_ALL_VACANT = (1 << ROLES) - 1


class Field(NamedTuple):
    """All but its weights, which are bytes for tagging and fractions for training."""

    transitions: Transitions
    role_labels: int  # the first labels stand for roles, if the field has such
    #: For each set of vacant roles, minus infinity for the labels that are ruled out.
    bars: F32Matrix
    capital_nouns: U8  # by label of the language identifier


class Source(NamedTuple):
    unicode: Unicode
    spellings: WordTable  # by row of the word notes
    tokens: Tokens
    described: Described


class WordSums(NamedTuple):
    """What a word's own features add to each label.

    Each row of the word notes has two here: for the general field, and for the latest other one.
    """

    fields: U8Matrix  # one column: the number of the field that was summed, plus one
    sums: F32Matrix


class Lattice(NamedTuple):
    """Scratch space for one text."""

    outline: Outline
    letters: I32
    rows: I32Matrix
    chain: Chain


def field_of(transitions: F32Matrix, role_labels: int, capital_nouns: U8) -> Field:
    """`transitions` are logs."""
    labels, width = len(transitions), padded(len(transitions))
    lanes, vacant = np.arange(width), np.arange(_ALL_VACANT + 1)[:, None]
    barred = (lanes >= labels) | ((lanes < role_labels) & (vacant >> lanes % ROLES & 1 > 0))
    bars = np.where(barred, np.float32(-np.inf), np.float32(0))
    return Field(transitions_of(transitions), role_labels, bars, capital_nouns)


def sums_with_room(words: int, labels: int, earlier: WordSums | None) -> WordSums:
    if earlier is None:
        earlier = WordSums(np.empty((0, 1), np.uint8), np.empty((0, padded(labels)), np.float32))
    kept = len(earlier.fields)
    if kept >= 2 * words:
        return earlier
    grown = WordSums(*(regrown(matrix, kept, 2 * words) for matrix in earlier))
    grown.fields[kept:] = 0
    return grown


def empty_lattice(tokens: int, labels: int) -> Lattice:
    return Lattice(
        empty_outline(tokens),
        np.empty(MAX_LETTERS, np.int32),
        np.empty((_BATCH, CONTEXT_FEATURES + MOST_WORD_FEATURES), np.int32),
        empty_chain(tokens, labels),
    )


@inline_kernel
def own_features(source: Source, token: int, letters: I32, rows: I32) -> int:
    """Write the rows that depend on the token alone, and return their number."""
    facts, spellings = source.described.facts[token], source.spellings
    if kind_is(facts[KIND], REFERENCE):
        return 0
    start, end = spellings.offsets[facts[ROW]], spellings.offsets[facts[ROW] + 1] - 1
    length, _ = read_letters(source.unicode, spellings.data, start, end, letters)
    return word_features(letters, length, rows)


@inline_kernel
def _sum_rows(
    weights: I8Matrix, rows: I32, count: int, out: F32Matrix, to: int, width: int
) -> None:
    for first in range(0, width, LANES):
        even = load(weights, rows[count - 1], first) if count & 1 else splat(0)
        odd = splat(0)
        for pair in range(count >> 1):
            even = add(even, load(weights, rows[2 * pair], first))
            odd = add(odd, load(weights, rows[2 * pair + 1], first))
        store(out, to, first, multiply(add(even, odd), splat(WEIGHT_STEP)))


@inline_kernel
def add_row(source: F32Matrix, row: int, out: F32Matrix, to: int, width: int) -> None:
    for first in range(0, width, LANES):
        store(out, to, first, add(load(out, to, first), load(source, row, first)))


@inline_kernel
def vacancies(roles: I32, kind: int) -> int:
    """A token's row of `Field.bars`: only words have a language, and only one of their text's."""
    vacant = _ALL_VACANT * (kind != WORD)
    for role in range(ROLES):
        vacant |= int(roles[role] == VACANT) << role
    return vacant


@kernel
def _sum_words(
    weights: I8Matrix, number: int, source: Source, text: int, words: WordSums, lattice: Lattice
) -> None:
    """Make sure of the sums of a text's words."""
    described, rows = source.described, lattice.rows[0]
    for token in range(source.tokens.firsts[text], source.tokens.firsts[text + 1]):
        later = described.facts[min(token + _BATCH, len(described.facts) - 1), ROW]
        prefetch(words.fields, 2 * later)
        prefetch(words.sums, (2 * later + (number > 0)) * words.sums.shape[1])
        row = described.facts[token, ROW]
        slot = 2 * row + (number > 0)
        if words.fields[slot, 0] != number + 1:
            count = own_features(source, token, lattice.letters, rows)
            _sum_rows(weights, rows, count, words.sums, slot, words.sums.shape[1])
            words.fields[slot, 0] = number + 1


@kernel
def _find_rows(
    field: Field, weights: I8Matrix, facts: I32Matrix, start: int, roles: I32, lattice: Lattice
) -> None:
    """Write the context features of a batch of tokens, and start fetching their weights."""
    for token in range(start, min(start + _BATCH, len(facts))):
        rows = lattice.rows[token - start]
        context_features(facts, token, roles, field.capital_nouns, lattice.outline, rows)
        for feature in range(TEMPLATES, CONTEXT_FEATURES):
            prefetch(weights, rows[feature] * weights.shape[1])


@inline_kernel
def _decode(
    field: Field,
    weights: I8Matrix,
    width: int,
    facts: I32Matrix,
    roles: I32,
    sums: F32Matrix,
    lattice: Lattice,
    path: I32,
    with_shares: bool,
) -> None:
    odds, size = lattice.chain.odds, len(facts)
    for start in range(0, size, _BATCH):
        _find_rows(field, weights, facts, start, roles, lattice)
        for token in range(start, min(start + _BATCH, size)):
            rows = lattice.rows[token - start]
            _sum_rows(weights, rows, CONTEXT_FEATURES, odds, token, width)
            add_row(sums, 2 * facts[token, ROW], odds, token, width)
            add_row(field.bars, vacancies(roles, facts[token, KIND]), odds, token, width)
    to_odds(odds, size, width)
    best_path(lattice.chain, width, field.transitions, path)
    if with_shares:
        forward_backward(lattice.chain, size, width, field.transitions)


@kernel
def label_tokens(
    field: Field,
    weights: I8Matrix,
    number: int,
    source: Source,
    words: WordSums,
    lattice: Lattice,
    first_language: int,
    labels: I32,
    confidences: F32,
) -> None:
    """Give each token of the texts for field `number` its label on the best path.

    A role becomes its language, counted from `first_language`, and the other labels count from 0.
    `confidences` gets that label's probability, unless it is empty.
    """
    firsts, described, chain = source.tokens.firsts, source.described, lattice.chain
    for text in range(len(described.fields)):
        if described.fields[text] != number:
            continue
        first, stop, roles = firsts[text], firsts[text + 1], described.roles[text]
        _sum_words(weights, number, source, text, words, lattice)
        facts, path, width = described.facts[first:stop], labels[first:stop], chain.odds.shape[1]
        sums = words.sums[int(number > 0) :]
        outline_text(facts, lattice.outline)
        if width == LANES:  # the usual width, as a constant, spares every loop over labels
            _decode(field, weights, LANES, facts, roles, sums, lattice, path, len(confidences) > 0)
        else:
            _decode(field, weights, width, facts, roles, sums, lattice, path, len(confidences) > 0)
        for at in range(len(path)):
            label = path[at]
            if len(confidences):
                confidences[first + at] = chain.shares[at, label]
            in_role = label < field.role_labels
            language = first_language + roles[min(label, ROLES - 1)]
            path[at] = language if in_role else label - field.role_labels
