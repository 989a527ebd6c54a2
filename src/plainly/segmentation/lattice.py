"""Finds the best words in a run of letters: a semi-Markov model (Sarawagi and Cohen, 2004).

A word scores by its length, by its entry in the dictionary if it has one, and by how well each
of its letters fits its place, given the n-grams around it. Viterbi decodes it.
"""

from typing import NamedTuple

import numpy as np

from plainly.engine.arrays import I32, U8, U16, I8Matrix, I32Matrix
from plainly.engine.fingerprints import home_slot, probe_16_bits
from plainly.engine.kernel import inline_kernel, kernel
from plainly.engine.machine import load_eight, mix, prefetch
from plainly.engine.unicode import MARK, code_point, width
from plainly.segmentation.model import (
    ALONE,
    EMPTY_ROW,
    FIRST,
    LAST,
    LETTERS,
    LONGEST_GRAM,
    LONGEST_WORD,
    MIDDLE,
    PLACES,
    ROW,
    TYPES,
    SegmenterTables,
)

#: The most letters that are decoded together. A longer run takes several windows.
WINDOW = 512
#: The bit of a check which says that a longer entry starts with this one.
GOES_ON = 1
_LENGTH_BITS = LONGEST_WORD.bit_length()
_EVEN_BYTES, _SIGN_BITS = 0x00FF00FF00FF00FF, ~0x7F7F7F7F7F7F7F7F
_BLANK = ord(" ")


class Lattice(NamedTuple):
    """Scratch for one window. Its first and last letters are the neighbours of the run."""

    letters: I32
    types: I32
    offsets: I32  # in the buffer
    depths: I32  # how many entries of the trie start at a letter
    slots: I32Matrix  # [letter, length - 1]: those entries
    place_scores: I32  # of letter `i`, from `PLACES * (i + 1)` on
    word_scores: I32Matrix  # [letter, length - 1]
    lengths: I32  # of the best word that starts at a letter
    closings: I32  # the best score from the last letter of a word onwards


def empty_lattice() -> Lattice:
    size = WINDOW + 4
    letters, types, offsets, depths, lengths, closings = np.zeros((6, size), np.int32)
    slots, word_scores = np.zeros((2, size, LONGEST_WORD), np.int32)
    places = np.zeros(PLACES * size + ROW, np.int32)
    return Lattice(letters, types, offsets, depths, slots, places, word_scores, lengths, closings)


@inline_kernel
def find_slot(checks: U16, code: int) -> tuple[int, int]:
    """The slot that holds the hash `code`, or the free one that would; and what it holds."""
    fingerprint = max(code >> 1 & 0x7FFF, 1)
    return probe_16_bits(checks, home_slot(code, len(checks)), fingerprint, 1), fingerprint << 1


@kernel
def read_letters(tables: SegmenterTables, data: U8, start: int, end: int, lattice: Lattice) -> int:
    """Put a window of the run `data[start:end]` in the lattice, and count its letters."""
    at = start - 1
    while data[at] & 0xC0 == 0x80:
        at -= 1
    count = 0
    while at <= end and count < WINDOW:
        outside = data[at] == 0xFF
        letter = tables.letters[_BLANK if outside else min(code_point(data, at), LETTERS - 1)]
        lattice.letters[count], lattice.types[count] = letter, tables.types[letter]
        lattice.offsets[count] = at
        at += 1 if outside else width(data[at])
        count += 1
    lattice.types[count] = lattice.types[count + 1] = 0
    return count


@kernel
def look_up(tables: SegmenterTables, longest: int, count: int, lattice: Lattice) -> None:
    """Find the words and n-grams that start at each letter."""
    checks = tables.checks
    for start in range(count - 1):
        code = mix(mix(0, lattice.letters[start] + 1), lattice.letters[start + 1] + 1)
        prefetch(checks, home_slot(code, len(checks)))
    for start in range(count):
        code = depth = 0
        while depth < min(longest, count - start):
            code = mix(code, lattice.letters[start + depth] + 1)
            slot = find_slot(checks, code)[0]
            if checks[slot] == 0:
                break
            lattice.slots[start, depth] = slot
            prefetch(tables.rows, slot)
            prefetch(tables.word_weights, slot)
            depth += 1
            if not checks[slot] & GOES_ON:
                break
        lattice.depths[start] = depth


@inline_kernel
def types_row(types: I32, start: int) -> int:
    return int((types[start] * TYPES + types[start + 1]) * TYPES + types[start + 2])


@inline_kernel
def _add_row(
    weights: I8Matrix, row: int, sums: tuple[int, int, int, int]
) -> tuple[int, int, int, int]:
    """Add a row's even and odd bytes to lanes of 16 bits: for two letters, then the next two.

    Flipping the sign bits adds 128 to every place alike, which changes no choice.
    """
    near = load_eight(weights, ROW * row) ^ _SIGN_BITS
    far = load_eight(weights, ROW * row + 8) ^ _SIGN_BITS
    return (
        sums[0] + (near & _EVEN_BYTES),
        sums[1] + (near >> 8 & _EVEN_BYTES),
        sums[2] + (far & _EVEN_BYTES),
        sums[3] + (far >> 8 & _EVEN_BYTES),
    )


@inline_kernel
def _score(tables: SegmenterTables, count: int, lattice: Lattice) -> None:
    places, words, slots = lattice.place_scores, lattice.word_scores, lattice.slots
    sums = (0, 0, 0, 0)
    for start in range(count):
        depth = lattice.depths[start]
        sums = _add_row(tables.weights, types_row(lattice.types, start), sums)
        for gram in range(LONGEST_GRAM):
            row = tables.rows[slots[start, gram] * (gram < depth)]
            sums = _add_row(tables.weights, row if gram < depth else EMPTY_ROW, sums)
        # The letter before this one now has all its scores.
        even, odd, later_even, later_odd = sums
        at = PLACES * start
        places[at + FIRST], places[at + LAST] = even & 0xFFFF, even >> 16 & 0xFFFF
        places[at + MIDDLE], places[at + ALONE] = odd & 0xFFFF, odd >> 16 & 0xFFFF
        even, odd = even >> 32 | later_even << 32, odd >> 32 | later_odd << 32
        sums = (even, odd, later_even >> 32, later_odd >> 32)
        by_length = tables.length_weights[lattice.types[start]]
        for more in range(len(by_length)):
            words[start, more] = by_length[more]
        for more in range(depth):
            words[start, more] += tables.word_weights[slots[start, more]]


@kernel
def choose_words(longest: int, count: int, lattice: Lattice) -> None:
    """Fill `lattice.lengths` from the scores, going backwards.

    Scores are kept relative to making every letter a middle one, so a word needs no sum.
    """
    places, closings = lattice.place_scores, lattice.closings
    rest = 0
    for start in range(count - 2, 0, -1):
        at = PLACES * (start + 1)
        middle, words, later = places[at + MIDDLE], lattice.word_scores[start], closings[start:]
        opening = places[at + FIRST] - middle
        best = (rest + places[at + ALONE] - middle + words[0] - opening) << _LENGTH_BITS
        for more in range(1, min(longest, count - 1 - start)):
            best = max(best, ((later[more] + words[more]) << _LENGTH_BITS) + more)
        closings[start] = rest + places[at + LAST] - middle
        rest = (best >> _LENGTH_BITS) + opening
        lattice.lengths[start] = (best & LONGEST_WORD) + 1


@inline_kernel
def mark_words(
    tables: SegmenterTables, data: U8, classes: U8, start: int, end: int, lattice: Lattice, cuts: U8
) -> None:
    """Set `cuts` at the first byte of each word of a run."""
    longest = tables.length_weights.shape[1]
    while start < end:
        count = read_letters(tables, data, start, end, lattice)
        look_up(tables, longest, count, lattice)
        _score(tables, count, lattice)
        choose_words(longest, count, lattice)
        # Words near the edge of a window are left to the next one, which sees what follows.
        stop = count - 1 if lattice.offsets[count - 1] == end else count - 2 * LONGEST_WORD
        letter = 1
        while letter < stop:
            cuts[lattice.offsets[letter]] |= classes[lattice.offsets[letter]] != MARK
            letter += lattice.lengths[letter]
        start = lattice.offsets[letter]
