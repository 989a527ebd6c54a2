"""Cuts the scanner's runs of unspaced scripts into words, each by a segmenter for its script."""

from collections.abc import Iterator

import numpy as np

from plainly.engine.arrays import U8
from plainly.engine.kernel import inline_kernel, kernel
from plainly.engine.text_buffer import TextBuffer
from plainly.engine.unicode import MARK, UNSPACED, code_point, unicode_tables, width
from plainly.engine.word_table import ABSENT
from plainly.engine.workspace import Workspace
from plainly.segmentation.lattice import Lattice, empty_lattice, mark_words
from plainly.segmentation.model import (
    FOREIGN,
    OWN,
    SHARED,
    Segmenter,
    SegmenterTables,
    shipped_segmenters,
)
from plainly.tokens.kinds import WORD
from plainly.tokens.scanner import Tokens, empty_tokens

# Bits of `cuts`: a word starts at this byte; a segmenter has taken this character.
_STARTS_WORD, _TAKEN = 1, 2
#: A segmenter takes a shared script when at least one letter in so many is of its own.
_OWN_ONE_IN = 10


class _SegmenterScratch:
    def __init__(self, room: int) -> None:
        self.cuts = np.empty(room + 2, np.uint8)
        self.tokens = empty_tokens(room)
        self.lattice = empty_lattice()


def cut_words(
    workspace: Workspace,
    buffer: TextBuffer,
    tokens: Tokens,
    count: int,
    language: str | None = None,
    own: Segmenter | None = None,
) -> Tokens:
    """`tokens` with their runs cut. The user's `own` segmenter, then that of `language`, lead."""
    if not _has_runs(buffer.classes, tokens, count):
        return tokens
    buffers, scripts = workspace.buffers(_SegmenterScratch), unicode_tables().scripts
    cuts, lattice = buffers.cuts, buffers.lattice
    cuts[: buffer.starts[count]] = 0
    for segmenter, serves in _in_order(language, own):
        if not _mark_texts(segmenter.tables, serves, scripts, buffer, tokens, count, lattice, cuts):
            break
    _split_tokens(buffer.classes, cuts, tokens, count, buffers.tokens)
    return buffers.tokens


def _in_order(language: str | None, own: Segmenter | None) -> Iterator[tuple[Segmenter, U8]]:
    code = language and language.partition("-")[0]
    segmenters = [*([own] if own else []), *shipped_segmenters()]
    for segmenter in sorted(segmenters, key=lambda each: each.language != code):
        serves = segmenter.serves
        if segmenter.language == code:
            serves = np.where(serves == SHARED, np.uint8(OWN), serves)
        yield segmenter, serves


@inline_kernel
def is_run(classes: U8, tokens: Tokens, token: int) -> bool:
    """Whether a token is a run of unspaced letters, which a dotted abbreviation is not."""
    is_word = classes[tokens.starts[token]] == UNSPACED and tokens.kinds[token] == WORD
    return bool(is_word and classes[tokens.ends[token] - 1] <= UNSPACED)


@kernel
def _has_runs(classes: U8, tokens: Tokens, count: int) -> bool:
    for token in range(tokens.firsts[count]):
        if is_run(classes, tokens, token):
            return True
    return False


@inline_kernel
def _least_served(serves: U8, scripts: U8, buffer: TextBuffer, text: int) -> int:
    """SHARED if a text has enough letters of a segmenter's own scripts; FOREIGN if none."""
    own = shared = 0
    at, end = buffer.starts[text] + 0, buffer.starts[text + 1] - 1
    while at < end:
        if buffer.classes[at] == UNSPACED:
            served = serves[scripts[code_point(buffer.data, at)]]
            own, shared = own + (served == OWN), shared + (served == SHARED)
        at += width(buffer.data[at])
    return FOREIGN if own == 0 else SHARED if own * _OWN_ONE_IN >= own + shared else OWN


@kernel
def _mark_texts(
    tables: SegmenterTables,
    serves: U8,
    scripts: U8,
    buffer: TextBuffer,
    tokens: Tokens,
    count: int,
    lattice: Lattice,
    cuts: U8,
) -> bool:
    """Mark the words of the runs that this segmenter serves. True if letters are left over."""
    data, classes = buffer.data, buffer.classes
    shares = left_over = False
    for script in range(len(serves)):
        shares |= serves[script] == SHARED
    for text in range(count):
        least = FOREIGN if shares else OWN
        for token in range(tokens.firsts[text], tokens.firsts[text + 1]):
            if not is_run(classes, tokens, token):
                continue
            if least == FOREIGN:
                least = _least_served(serves, scripts, buffer, text)
                if least == FOREIGN:
                    left_over = True
                    break
            at, end = tokens.starts[token] + 0, tokens.ends[token]
            while at < end:
                start = at
                while at < end and not cuts[at] & _TAKEN:
                    served = serves[scripts[code_point(data, at)]] >= least
                    if not (at > start if classes[at] == MARK else served):
                        break
                    cuts[at] |= _TAKEN
                    at += width(data[at])
                if at > start:
                    mark_words(tables, data, classes, start, at, lattice, cuts)
                    cuts[at] |= _STARTS_WORD
                else:
                    left_over |= not cuts[at] & _TAKEN
                    at += width(data[at])
    return left_over


@kernel
def _split_tokens(classes: U8, cuts: U8, tokens: Tokens, count: int, out: Tokens) -> None:
    made = 0
    for text in range(count):
        out.firsts[text] = made
        for token in range(tokens.firsts[text], tokens.firsts[text + 1]):
            first, word = made, tokens.words[token]
            out.starts[made] = tokens.starts[token]
            if is_run(classes, tokens, token):
                word = ABSENT
                for at in range(tokens.starts[token] + 1, tokens.ends[token]):
                    # Writing always, and moving on only at a cut, spares a branch.
                    out.ends[made] = out.starts[made + 1] = at
                    made += cuts[at] & _STARTS_WORD
            out.ends[made] = tokens.ends[token]
            made += 1
            for part in range(first, made):
                out.kinds[part], out.words[part] = tokens.kinds[token], word
    out.firsts[count] = made
