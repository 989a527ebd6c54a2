"""Finds the runs of Latin letters to transliterate, and writes tokens with those replaced."""

from typing import NamedTuple

import numpy as np

from plainly.engine.arrays import I32, I64, U8
from plainly.engine.kernel import inline_kernel, kernel
from plainly.engine.text_buffer import TextBuffer
from plainly.engine.texts import Texts
from plainly.engine.unicode import APOSTROPHE, MARK, copy_bytes
from plainly.engine.word_table import ABSENT, WordTable, add_word
from plainly.tokens.kinds import WORD
from plainly.tokens.scanner import Tokens
from plainly.transliteration.letters import MAX_LETTERS
from plainly.transliteration.model import FOREIGN, PAUSE, UNLISTED

#: In `Runs.befores` and `Runs.afters`: the neighbour is another run.
ADJACENT = -1
_LOWER_CASE_BIT, _A, _Z = 0x20, ord("a"), ord("z")


class Runs(NamedTuple):
    """`dheere-dheere` is one token and two runs."""

    tokens: I32
    starts: I32
    ends: I32
    lexemes: I32  # of their letters in lower case
    befores: I32  # PAUSE, FOREIGN or ADJACENT
    afters: I32
    used: I64  # one item: their number
    folded: U8  # scratch


def empty_runs(room: int) -> Runs:
    tokens, starts, ends, lexemes, befores, afters = np.empty((6, room), np.int32)
    used, folded = np.zeros(1, np.int64), np.zeros(MAX_LETTERS + 8, np.uint8)
    return Runs(tokens, starts, ends, lexemes, befores, afters, used, folded)


@inline_kernel
def _fold_run(buffer: TextBuffer, at: int, end: int, folded: U8) -> tuple[int, int]:
    """Write the run in lower case. Return its length (0 if it is not a to z) and its end.

    Apostrophes are left out. A stretched letter is kept twice, or once if it ends the word.
    """
    length, repeats, plain = 0, 0, True
    while at < end and (buffer.classes[at] <= MARK or buffer.classes[at] == APOSTROPHE):
        letter = buffer.data[at] | _LOWER_CASE_BIT
        if buffer.classes[at] != APOSTROPHE:
            repeats = repeats + 1 if length and letter == folded[length - 1] else 0
            plain = plain and _A <= letter <= _Z and length < MAX_LETTERS
            if plain and repeats < 2:
                folded[length] = letter
                length += 1
        at += 1
    return (length - (repeats >= 2) if plain else 0), at


@kernel
def find_runs(
    table: WordTable, buffer: TextBuffer, tokens: Tokens, count: int, wanted: U8, runs: Runs
) -> bool:
    """Fill `runs` from the wanted tokens. Say whether the table had room."""
    size = 0
    for text in range(count):
        before = PAUSE
        for token in range(tokens.firsts[text], tokens.firsts[text + 1]):
            at, end, earlier = tokens.starts[token] + 0, tokens.ends[token] + 0, size
            while wanted[token] and at < end:
                length, stop = _fold_run(buffer, at, end, runs.folded)
                if length:
                    if before == ADJACENT:
                        runs.afters[size - 1] = ADJACENT
                    runs.tokens[size], runs.starts[size], runs.ends[size] = token, at, stop
                    runs.lexemes[size] = add_word(table, runs.folded, 0, length)
                    if runs.lexemes[size] == ABSENT:
                        return False
                    runs.befores[size], runs.afters[size], before = before, PAUSE, ADJACENT
                    size += 1
                at = max(stop, at + 1)
            if size == earlier:
                gap = FOREIGN if tokens.kinds[token] == WORD else PAUSE
                if before == ADJACENT:
                    runs.afters[size - 1] = gap
                before = gap
    runs.used[0] = size
    return True


@kernel
def written_size(
    tokens: Tokens, runs: Runs, rows: I32, chosen: I32, lexicon: WordTable, unlisted: Texts
) -> tuple[int, int]:
    """How many tokens have runs, and no fewer than the bytes that `write_tokens` makes of them."""
    changed = size = 0
    for run in range(len(chosen)):
        token, word, row = runs.tokens[run], chosen[run], rows[run]
        if run == 0 or runs.tokens[run - 1] != token:
            changed, size = changed + 1, size + tokens.ends[token] - tokens.starts[token]
        size += lexicon.offsets[word + 1] - lexicon.offsets[word]
        size += unlisted.offsets[row + 1] - unlisted.offsets[row]
    return changed, size


@kernel
def write_tokens(
    data: U8,
    tokens: Tokens,
    runs: Runs,
    rows: I32,
    chosen: I32,
    lexicon: WordTable,
    unlisted: Texts,
    changed: I32,
    out: Texts,
) -> None:
    """List each token that has runs, and write it with the `chosen` words in their place."""
    at = written = out.offsets[0] = 0
    for run in range(len(chosen)):
        token, word, row = runs.tokens[run], chosen[run], rows[run]
        follows = run > 0 and runs.tokens[run - 1] == token
        copied = runs.ends[run - 1] if follows else tokens.starts[token]
        at = copy_bytes(data, copied, runs.starts[run], out.data, at)
        if word == UNLISTED:
            start, end = unlisted.offsets[row], unlisted.offsets[row + 1]
            at = copy_bytes(unlisted.data, start, end, out.data, at)
        else:
            start, end = lexicon.offsets[word], lexicon.offsets[word + 1]
            at = copy_bytes(lexicon.data, start, end, out.data, at)
        if run + 1 == len(chosen) or runs.tokens[run + 1] != token:
            at = copy_bytes(data, runs.ends[run], tokens.ends[token], out.data, at)
            changed[written], out.offsets[written + 1] = token, at
            written += 1
