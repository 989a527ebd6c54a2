"""Raw text as an array of word numbers."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from plainly.engine.arrays import I32, I64, U8
from plainly.engine.spans import gather
from plainly.engine.text_buffer import TextBuffer
from plainly.engine.texts import from_strings
from plainly.engine.workspace import CHUNK_BYTES, Workspace
from plainly.normalization.lexicon import STEPS
from plainly.normalization.shipped import parts_of
from plainly.tokens.conventions import column_of
from plainly.tokens.scanner import Tokens
from plainly.tokens.tokenizer import tokenizer_for


class Corpus(NamedTuple):
    tokens: I32  # indexes of types
    firsts: I64  # each text's first token
    types: list[str]  # as written
    kinds: U8  # per type


def scan(texts: Sequence[str], language: str) -> Iterator[tuple[range, TextBuffer, Tokens]]:
    """Some rows of `texts` at a time, with their tokens. Each chunk overwrites the one before."""
    column, workspace = from_strings(texts), Workspace()
    for rows in column.chunks(CHUNK_BYTES):
        chunk = column.rows(*rows)
        tokenizer = tokenizer_for(workspace, chunk)
        tokens = tokenizer.cut(chunk, column_of(parts_of(language)[0]))
        yield range(*rows), tokenizer.buffer, tokens


def read_corpus(texts: Sequence[str], language: str) -> Corpus:
    words, kinds, lengths = [], [], []
    for rows, buffer, cut in scan(texts, language):
        total = cut.firsts[len(rows)]
        words.append(gather(buffer.data, cut.starts[:total], cut.ends[:total]).to_arrow())
        kinds.append(cut.kinds[:total].copy())
        lengths.append(np.diff(cut.firsts[: len(rows) + 1]))
    encoded = pa.chunked_array(words).combine_chunks().dictionary_encode()
    tokens, types = encoded.indices.to_numpy(), encoded.dictionary.to_pylist()
    kind_of = np.zeros(len(types), np.uint8)
    kind_of[tokens] = np.concatenate(kinds)
    return Corpus(tokens, np.cumsum(np.concatenate([[0], *lengths])), types, kind_of)


def as_logarithm(counts: np.typing.ArrayLike, steps: int = STEPS) -> U8:
    """0 for none; else 1 + the logarithm in steps."""
    counts = np.asarray(counts, np.float64)
    logarithms = np.where(counts >= 1, 1 + steps * np.log(np.maximum(counts, 1)), 0)
    return np.minimum(logarithms.round(), 255).astype(np.uint8)
