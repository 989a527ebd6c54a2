"""The CRF's observations of a chunk: each token's facts, and the languages in each text's roles."""

from typing import NamedTuple

import numpy as np

from plainly.engine.arrays import I32, U8, I32Matrix, U8Matrix
from plainly.engine.kernel import inline_kernel, kernel
from plainly.engine.lexemes import EMPTY, Attribute
from plainly.engine.machine import prefetch
from plainly.engine.unicode import Unicode, fold_word, unicode_tables
from plainly.engine.word_table import ABSENT, WordTable, add_word
from plainly.engine.workspace import Workspace
from plainly.language.feature_table import MAX_LABELS
from plainly.tagging.roles import ROLES, GainScratch, RolePolicy, assign_roles
from plainly.tagging.spelling import (
    CASELESS,
    MARKS,
    MAX_LETTERS,
    SMALL,
    STOP,
    TAG,
    shape_of_sign,
    shape_of_word,
)
from plainly.tagging.words import (
    CODE,
    COSTS,
    HIGHEST_COST,
    IN_ENGLISH,
    KIND,
    NAME_CLASS,
    RARITY,
    RIVAL,
    ROW,
    SHAPE,
    SPREAD,
    WORD_FACTS,
    WordColumns,
)
from plainly.tokens.kinds import MODEL_KINDS, WORD
from plainly.tokens.scanner import Tokens

#: In place of a text's CRF: it is not to be tagged.
UNWANTED = -1
_LONGEST = 96  # bytes of a token that are read
_AHEAD = 16  # tokens between asking for memory and reading it
_HAS_NO_CAPITALS = sum(1 << shape for shape in (SMALL, CASELESS, MARKS, STOP))


class Observations(NamedTuple):
    """Text `i` has the tokens from `firsts[i]` up to `firsts[i + 1]`."""

    firsts: I32
    lexemes: I32  # by token, in lower case; EMPTY if its spelling is not read
    facts: I32Matrix  # by token
    roles: I32Matrix  # by text: labels of the identifier
    crfs: I32  # by text: which of the tagger's CRFs labels it

    def sizes(self) -> I32:
        return self.firsts[1 : len(self.crfs) + 1] - self.firsts[: len(self.crfs)]


class _ObserverScratch(NamedTuple):
    lowered: U8
    letters: I32
    gains: GainScratch


def _scratch(_room: int) -> _ObserverScratch:
    gains = GainScratch(np.empty(MAX_LABELS, np.int32), np.empty(MAX_LABELS, np.int16))
    return _ObserverScratch(
        np.zeros(2 * _LONGEST, np.uint8), np.zeros(MAX_LETTERS, np.int32), gains
    )


def observe(
    workspace: Workspace,
    data: U8,
    tokens: Tokens,
    wanted: U8,
    text_labels: I32,
    policy: RolePolicy,
    attribute: Attribute[WordColumns],
    crf_of: U8Matrix,
) -> tuple[Observations, I32, WordColumns]:
    """Of the wanted texts; then each token's row of `attribute`, and its values.

    `crf_of` gives a text's CRF by the labels in its first and second role.
    """
    count, store, scratch = len(wanted), workspace.lexemes, workspace.buffers(_scratch)
    size = tokens.firsts.item(count)
    found = Observations(
        tokens.firsts,
        np.empty(size, np.int32),
        np.empty((size, COSTS + ROLES), np.int32),
        np.empty((count, ROLES), np.int32),
        np.empty(count, np.int32),
    )
    store.intern(_read_tokens, unicode_tables(), data, tokens, wanted, scratch, found)
    rows, words = store.look_up(attribute, found.lexemes)
    _describe_texts(wanted, text_labels, policy, crf_of, rows, words, scratch.gains, found)
    return found, rows, words


@kernel
def _read_tokens(
    table: WordTable,
    unicode: Unicode,
    data: U8,
    tokens: Tokens,
    wanted: U8,
    scratch: _ObserverScratch,
    out: Observations,
) -> bool:
    """Fill each token's lexeme, KIND and SHAPE. Say whether the table had room."""
    out.lexemes[:] = EMPTY
    for text in range(len(wanted)):
        for token in range(tokens.firsts[text], tokens.firsts[text + 1] if wanted[text] else 0):
            start, end, lexeme = tokens.starts[token], tokens.ends[token], tokens.words[token] + 0
            kind = MODEL_KINDS[tokens.kinds[token]] + 0
            if kind == WORD:
                shape = shape_of_word(unicode, data, start, end, scratch.letters)
            else:
                shape = shape_of_sign(kind, data[start])
            out.facts[token, KIND], out.facts[token, SHAPE] = kind, shape
            if shape == TAG:  # no link or user name is learned
                continue
            if lexeme == ABSENT or not _HAS_NO_CAPITALS >> shape & 1:
                end = min(end, start + _LONGEST)
                length = fold_word(unicode.lower_shift, data, start, end, scratch.lowered)
                lexeme = add_word(table, scratch.lowered, 0, length)
                if lexeme == ABSENT:
                    return False
            out.lexemes[token] = lexeme
    return True


@inline_kernel
def _copy_facts(words: I32Matrix, rows: I32, first: int, stop: int, out: I32Matrix) -> None:
    """Give some tokens the facts of their words. Only a word has a language or is a name."""
    for token in range(first, stop):
        later = rows[min(token + _AHEAD, len(rows) - 1)] * WORD_FACTS
        prefetch(words, later)
        prefetch(words, later + WORD_FACTS - 1)
        own, word = out[token], words[rows[token]]
        for fact in range(WORD_FACTS):
            own[fact] = word[fact]
        own[ROW] = rows[token]
        if own[KIND] != WORD:
            own[CODE] = own[KIND] if own[SHAPE] == TAG else own[CODE]
            own[NAME_CLASS] = own[RARITY] = own[SPREAD] = 0
            own[IN_ENGLISH] = own[RIVAL] = HIGHEST_COST


@kernel
def _describe_texts(
    wanted: U8,
    text_labels: I32,
    policy: RolePolicy,
    crf_of: U8Matrix,
    rows: I32,
    words: WordColumns,
    scratch: GainScratch,
    out: Observations,
) -> None:
    for text in range(len(wanted)):
        out.crfs[text] = UNWANTED
        if wanted[text]:
            first, stop, label = out.firsts[text], out.firsts[text + 1], text_labels[text]
            _copy_facts(words.facts, rows, first, stop, out.facts)
            facts, roles = out.facts[first:stop], out.roles[text]
            out.crfs[text] = assign_roles(facts, words.costs, policy, label, crf_of, scratch, roles)
