"""Counts the words of texts, and gives their features, with the kernels that prediction uses."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from plainly.engine.arrays import F64, I32, I64, U8
from plainly.engine.kernel import kernel
from plainly.engine.texts import from_strings
from plainly.engine.workspace import CHUNK_BYTES, borrow_workspace
from plainly.language.spelling import MAX_LETTERS, FoldingTable, hash_grams, spell
from plainly.tokens.conventions import COMMON
from plainly.tokens.kinds import WORD
from plainly.tokens.scanner import Tokens
from plainly.tokens.tokenizer import tokenizer_for


class SpelledWords(NamedTuple):
    """Spelled words. Word `i` is `letters[offsets[i]:offsets[i + 1]]`, its marks included."""

    letters: I32
    offsets: I64
    codes: I64
    scripts: I32

    def take(self, rows: NDArray[np.intp]) -> "SpelledWords":
        lengths = self.offsets[rows + 1] - self.offsets[rows]
        offsets = np.concatenate([[0], np.cumsum(lengths)])
        places = np.arange(offsets[-1]) + np.repeat(self.offsets[rows] - offsets[:-1], lengths)
        return SpelledWords(self.letters[places], offsets, self.codes[rows], self.scripts[rows])

    def to_list(self) -> list[str]:
        return self.letters.tobytes().decode("utf-32-le").split()


def joined(parts: Sequence[SpelledWords]) -> SpelledWords:
    lengths = np.concatenate([[0], *(np.diff(part.offsets) for part in parts)])
    return SpelledWords(
        np.concatenate([part.letters for part in parts]),
        np.cumsum(lengths),
        np.concatenate([part.codes for part in parts]),
        np.concatenate([part.scripts for part in parts]),
    )


@kernel
def _spell_tokens(
    alphabet: FoldingTable, data: U8, tokens: Tokens, count: int, out: SpelledWords, texts: I32
) -> int:
    word = 0
    for text in range(count):
        for token in range(tokens.firsts[text], tokens.firsts[text + 1]):
            start, end = tokens.starts[token] + 0, tokens.ends[token]
            while tokens.kinds[token] == WORD and start < end:
                letters = out.letters[out.offsets[word] :]
                length, script, code, start = spell(alphabet, data, start, end, letters)
                if script:
                    out.codes[word], out.scripts[word] = code, script
                    out.offsets[word + 1], texts[word] = out.offsets[word] + length, text
                    word += 1
    return word


def read_words(alphabet: FoldingTable, texts: Sequence[str]) -> tuple[SpelledWords, I64]:
    """Every word of `texts`, in order, and the index of the text that each is in."""
    column = from_strings(texts)
    parts, owners = [], []
    with borrow_workspace() as workspace:
        for first, stop in column.chunks(CHUNK_BYTES):
            chunk = column.rows(first, stop)
            tokenizer = tokenizer_for(workspace, chunk)
            tokens = tokenizer.cut(chunk, COMMON)
            room = int(chunk.offsets[-1] - chunk.offsets[0]) + 1
            letters, owner = np.empty(3 * room + MAX_LETTERS, np.int32), np.empty(room, np.int32)
            out = SpelledWords(
                letters, np.zeros(room + 1, np.int64), np.empty(room, np.int64), owner.copy()
            )
            size = _spell_tokens(alphabet, tokenizer.buffer.data, tokens, chunk.size, out, owner)
            parts.append(out._replace(offsets=out.offsets[: size + 1]).take(np.arange(size)))
            owners.append(owner[:size] + np.int64(first))
    return joined(parts), np.concatenate(owners)


def distinct(words: SpelledWords, weights: F64) -> tuple[SpelledWords, F64]:
    """Each word once, in the order of the hashes, with the sum of its weights."""
    _, firsts, which = np.unique(words.codes, return_index=True, return_inverse=True)
    return words.take(firsts), np.bincount(which, weights, len(firsts)).astype(np.float64)


@kernel
def _hash_all_grams(words: SpelledWords, longest: int, codes: I64) -> None:
    for word in range(len(words.codes)):
        start, stop = words.offsets[word], words.offsets[word + 1]
        letters, script = words.letters[start:stop], words.scripts[word]
        hash_grams(letters, stop - start, script, longest, codes[start * longest :])


def grams_of(words: SpelledWords, longest: int) -> I64:
    """A row for each of `words.letters`: the hashes of the 1 to `longest` letters that end there.

    An n-gram that would start before its word is 0.
    """
    codes = np.zeros((len(words.letters), longest), np.int64)
    _hash_all_grams(words, longest, codes.reshape(-1))
    return codes
