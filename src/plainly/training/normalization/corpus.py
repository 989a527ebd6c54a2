"""Raw text as an array of word numbers, and the n-grams in it."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from plainly.engine.arrays import I32, I64, U8
from plainly.engine.spans import gather
from plainly.engine.texts import from_strings
from plainly.engine.workspace import CHUNK_BYTES, Workspace
from plainly.normalization.alphabet import Alphabet
from plainly.normalization.contexts import TRIPLE
from plainly.normalization.hashed import STEPS
from plainly.normalization.lexicon import ID_BITS, TEXT_EDGE
from plainly.normalization.surroundings import class_of
from plainly.tokens.conventions import column_of
from plainly.tokens.kinds import NUMBER
from plainly.tokens.tokenizer import tokenizer_for
from plainly.training.normalization.alphabets import spell_all

#: A token that no n-gram may span.
MASKED = -1


class Corpus(NamedTuple):
    tokens: I32  # indexes of types
    firsts: I64  # each text's first token
    types: list[str]  # as written
    spelled: list[str]  # empty for what is neither a word nor a number
    classes: I32  # per type: how the context model knows it if not as a word

    def posts(self, rows: Sequence[int]) -> list[list[str]]:
        spans = (self.tokens[self.firsts[row] : self.firsts[row + 1]].tolist() for row in rows)
        return [[self.types[token] for token in span] for span in spans]


def read_corpus(texts: Sequence[str], language: str, alphabet: Alphabet) -> Corpus:
    column, workspace = from_strings(texts), Workspace()
    words, kinds, lengths = [], [], []
    for rows in column.chunks(CHUNK_BYTES):
        piece = column.rows(*rows)
        tokenizer = tokenizer_for(workspace, piece)
        cut = tokenizer.cut(piece, column_of(language.split("-")[0]))
        total = cut.firsts[piece.size]
        words.append(gather(tokenizer.buffer.data, cut.starts[:total], cut.ends[:total]).to_arrow())
        kinds.append(cut.kinds[:total].copy())
        lengths.append(np.diff(cut.firsts[: piece.size + 1]))
    encoded = pa.chunked_array(words).combine_chunks().dictionary_encode()
    tokens, types = encoded.indices.to_numpy(), encoded.dictionary.to_pylist()
    kind_of = np.zeros(len(types), np.uint8)
    kind_of[tokens] = np.concatenate(kinds)
    kinds_and_types = list(zip(kind_of.tolist(), types, strict=True))
    return Corpus(
        tokens,
        np.cumsum(np.concatenate([[0], *lengths])),
        types,
        spell_all(alphabet, (word if kind <= NUMBER else "" for kind, word in kinds_and_types)),
        np.array([class_of(kind, word.encode()[0]) for kind, word in kinds_and_types], np.int32),
    )


def as_logarithm(counts: np.typing.ArrayLike) -> U8:
    """0 for none; else 1 + the logarithm in steps."""
    counts = np.asarray(counts, np.float64)
    steps = np.where(counts >= 1, 1 + STEPS * np.log(np.maximum(counts, 1)), 0)
    return np.minimum(steps.round(), 255).astype(np.uint8)


def with_edges(ids: I32, firsts: I64) -> I64:
    """The ids with two edges before each text and after the last."""
    return np.insert(ids, np.repeat(firsts, 2), TEXT_EDGE).astype(np.int64)


def count_ngrams(ids: I64, most: int) -> tuple[I64, I64]:
    """The keys and counts of about `most` pairs and as many triples, the commonest."""
    known = ids != MASKED
    pairs = ids[:-1] << ID_BITS | ids[1:]
    triples = TRIPLE | pairs[:-1] << ID_BITS | ids[2:]
    keys, counts = [], []
    for grams, valid in (
        (pairs, known[:-1] & known[1:]),
        (triples, known[:-2] & known[1:-1] & known[2:]),
    ):
        unique, found = np.unique(grams[valid], return_counts=True)
        least = 2
        while np.count_nonzero(found >= least) > most:
            least += 1
        keys.append(unique[found >= least])
        counts.append(found[found >= least])
    return np.concatenate(keys), np.concatenate(counts)
