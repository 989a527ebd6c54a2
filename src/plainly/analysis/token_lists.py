"""Analyzes texts that come as lists of tokens."""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
import pyarrow as pa

from plainly.analysis.by_language import ByLanguage
from plainly.analysis.docs import Docs
from plainly.analysis.shapes import is_missing
from plainly.engine.texts import from_strings
from plainly.engine.threads import map_in_threads
from plainly.engine.workspace import CHUNK_BYTES
from plainly.errors import NotTextError
from plainly.tokens.given import join_tokens


def analyze_token_lists(work: Callable[..., Any], token_lists: Any, threads: int | None) -> Docs:
    """`work` takes a chunk's texts and its `GivenTokens`."""
    if isinstance(token_lists, pa.Array | pa.ChunkedArray):
        token_lists = token_lists.to_pylist()
    if not isinstance(token_lists, Iterable):
        raise NotTextError(f"expected lists of tokens, not {type(token_lists).__name__}")
    given = list(token_lists)
    missing = [row for row, tokens in enumerate(given) if is_missing(tokens)]
    lists = [_checked(row, tokens) for row, tokens in enumerate(given)]
    if isinstance(work, ByLanguage):
        work.require_size(len(lists))

    def analyze(rows: tuple[int, int]) -> Any:
        own = lists[rows[0] : rows[1]]
        if not isinstance(work, ByLanguage):
            return _joined(work, own)
        return work.run(rows[0], len(own), lambda it, at: _joined(it, [own[row] for row in at]))

    texts = from_strings(list(map(" ".join, lists)))
    chunks = map_in_threads(analyze, list(texts.chunks(CHUNK_BYTES)), threads)
    return Docs(chunks, np.array(missing, np.int64), threads)


def _joined(work: Callable[..., Any], lists: list[list[str]]) -> Any:
    texts, sizes, firsts = join_tokens(lists)
    return work(texts, (sizes, firsts))


def _checked(row: int, tokens: Any) -> list[str]:
    if is_missing(tokens):
        return []
    if isinstance(tokens, Iterable) and not isinstance(tokens, str):
        tokens = list(tokens)
        if all(isinstance(token, str) for token in tokens):
            return list(tokens)
    raise NotTextError(f"the value at index {row} is not a list of tokens: {tokens!r:.40}")
