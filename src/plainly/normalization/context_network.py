"""The context model of standard text: how well a word suits the three tokens on each side.

A feed-forward network (Bengio et al. 2003) with one hidden layer, trained by sampled softmax
against the words' own frequencies. Its score is therefore pointwise mutual information (PMI).
Words of the context are known without their diacritics, so that text which lacks them reads alike.
"""

from typing import NamedTuple

import numpy as np

from plainly.engine.arrays import F32, I16, I32, I64, U8, I8Matrix, I16Matrix, I32Matrix
from plainly.engine.kernel import inline_kernel, kernel
from plainly.engine.simd import BLOCK, four_dots
from plainly.engine.word_table import WordTable, find_word, hash_bytes
from plainly.normalization.alphabet import NO_CASE, base_form
from plainly.normalization.packed_words import PackedWords, pack_words

REACH, MOST_DIMENSIONS, MOST_UNITS = 3, 128, 512
#: A word's vector is the sum of this many rows: its own, and those of its ending and its casing.
PARTS = 3
ENDINGS = 1024
# The rows of the inputs: a text's edge, signs by their byte, other tokens by their kind, and so on.
TEXT_EDGE, FIRST_KIND, FIRST_CASING = 0, 128, 160
FIRST_ENDING = FIRST_CASING + NO_CASE + 1
RARE_INPUT = FIRST_ENDING + ENDINGS  # the words follow
RARE_OUTPUT = ENDINGS  # the outputs have only endings and words
#: Hidden units are rounded to 16 bits too, in this many steps to one.
_UNIT_STEPS = 256


class StoredNetwork(NamedTuple):
    input_words: PackedWords
    output_words: PackedWords
    inputs: I8Matrix
    outputs: I8Matrix
    hidden: I8Matrix  # [unit, input]
    hidden_bias: F32
    projection: I8Matrix  # [unit, dimension]
    projection_bias: F32
    hidden_scale: float  # turns a product of whole numbers into the unit's sum
    projection_scale: float  # the same, with the scale of the outputs counted in
    #: Two words, of which one is likelier a mistake for another than itself: "to much". A word that
    #: is seldom wrong is read only beside such a cue. An empty word stands for any that is no word.
    cues: PackedWords


class ContextNetwork(NamedTuple):
    """Without hidden units it scores every word 0."""

    input_words: WordTable
    output_words: WordTable
    inputs: I8Matrix
    outputs: I8Matrix
    hidden: I16Matrix
    hidden_bias: F32
    hidden_scale: float
    projection: I16Matrix  # [dimension, unit]
    projection_bias: F32
    projection_scale: float
    cues: I64


def no_network() -> StoredNetwork:
    nothing, floats = pack_words([]), np.zeros(0, np.float32)
    rows = (RARE_INPUT + 1, RARE_OUTPUT + 1, 0, 0)
    inputs, outputs, hidden, projection = (np.zeros((count, 0), np.int8) for count in rows)
    return StoredNetwork(
        nothing, nothing, inputs, outputs, hidden, floats, projection, floats, 0.0, 0.0, nothing
    )


def is_sound(stored: StoredNetwork) -> bool:
    units, size = stored.projection.shape
    return bool(
        stored.inputs.shape == (RARE_INPUT + 1 + stored.input_words.size, size)
        and stored.outputs.shape == (RARE_OUTPUT + 1 + stored.output_words.size, size)
        and size <= MOST_DIMENSIONS
        and units <= MOST_UNITS
        and units % BLOCK == size % (BLOCK // 2) == 0
        and stored.hidden.shape == (units, 2 * REACH * size)
        and (len(stored.hidden_bias), len(stored.projection_bias)) == (units, size)
    )


def expanded(
    stored: StoredNetwork, inputs: WordTable, outputs: WordTable, cues: I64
) -> ContextNetwork:
    return ContextNetwork(
        inputs,
        outputs,
        stored.inputs,
        stored.outputs,
        stored.hidden.astype(np.int16),
        stored.hidden_bias,
        stored.hidden_scale,
        np.ascontiguousarray(stored.projection.T, np.int16),
        stored.projection_bias,
        stored.projection_scale / _UNIT_STEPS,
        cues,
    )


@inline_kernel
def _ending(word: U8, start: int, end: int, letters: int) -> int:
    return hash_bytes(word, max(start, end - letters), end, letters) & (ENDINGS - 1)


@kernel
def input_rows(
    words: WordTable, bases: U8, word: U8, start: int, end: int, casing: int, draft: U8, out: I32
) -> None:
    """Write the `PARTS` rows that stand for an encoded word in a context."""
    length = base_form(bases, word, start, end, False, draft)
    out[0] = RARE_INPUT + 1 + find_word(words, draft, 0, length)
    out[1] = FIRST_ENDING + _ending(draft, 0, length, 3 if length > 5 else 2)
    out[2] = FIRST_CASING + casing


@inline_kernel
def sign_row(kind: int, is_sign: bool, first_byte: int) -> int:
    """The one row that stands for a token which is no word."""
    return first_byte if is_sign and first_byte < FIRST_KIND else FIRST_KIND + min(kind, 31)


@kernel
def output_rows(words: WordTable, word: U8, start: int, end: int, out: I32) -> None:
    """Write the `PARTS` rows by which an encoded word is scored."""
    out[0] = RARE_OUTPUT + 1 + find_word(words, word, start, end)
    out[1] = _ending(word, start, end, 1 if end - start > 3 else 4)
    out[2] = _ending(word, start, end, 3)


@kernel
def read_context(
    network: ContextNetwork, window: I32Matrix, sums: I16, units: I16, out: F32
) -> None:
    """Write the vector of a context. `window` has the input rows of its 2 * REACH tokens."""
    inputs, size = network.inputs, len(network.projection_bias)
    sums, units = sums[: 2 * REACH * size], units[: len(network.hidden)]
    for place in range(2 * REACH):
        first, second, third = window[place, 0], window[place, 1], window[place, 2]
        for at in range(size):
            sums[place * size + at] = inputs[first, at] + inputs[second, at] + inputs[third, at]
    for unit in range(0, len(units), 4):
        for step, dot in enumerate(four_dots(network.hidden, unit, sums)):
            activation = dot * network.hidden_scale + network.hidden_bias[unit + step]
            units[unit + step] = int(min(max(activation * _UNIT_STEPS, 0.0), 32767.0))
    for at in range(0, size, 4):
        for step, dot in enumerate(four_dots(network.projection, at, units)):
            out[at + step] = dot * network.projection_scale + network.projection_bias[at + step]


@kernel
def pmi(outputs: I8Matrix, context: F32, rows: I32) -> float:
    """How well the word with these output rows suits a context, in nats."""
    total, first, second, third = 0.0, rows[0], rows[1], rows[2]
    for at in range(outputs.shape[1]):
        total += context[at] * (outputs[first, at] + outputs[second, at] + outputs[third, at])
    return total
