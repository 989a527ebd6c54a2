"""Lays a whole corpus of given tokens out as one chunk."""

from collections.abc import Sequence

import numpy as np

from plainly.engine.text_buffer import TextBuffer
from plainly.engine.texts import from_strings
from plainly.engine.workspace import Workspace
from plainly.tokens.conventions import COMMON
from plainly.tokens.given import given_tokens
from plainly.tokens.scanner import Tokens
from plainly.tokens.tokenizer import tokenizer_for


def lay_out_tokens(token_lists: Sequence[Sequence[str]]) -> tuple[Workspace, TextBuffer, Tokens]:
    workspace, texts = Workspace(), from_strings([" ".join(tokens) for tokens in token_lists])
    sizes = np.diff(from_strings([token for tokens in token_lists for token in tokens]).offsets)
    firsts = np.cumsum([0, *map(len, token_lists)]).astype(np.int32)
    tokenizer = tokenizer_for(workspace, texts)
    scanned = tokenizer.cut(texts, COMMON)
    return workspace, tokenizer.buffer, given_tokens(tokenizer.buffer, scanned, sizes, firsts)
