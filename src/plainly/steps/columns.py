"""Compares and searches columns of texts with Arrow, so that Python sees few of them."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pyarrow as pa

from plainly.engine.arrays import I32, I64
from plainly.engine.texts import Texts, from_strings
from plainly.forms.words import ITSELF, pick, take
from plainly.steps.splices import Mask


def distinct(forms: Texts) -> tuple[list[str], I32]:
    """The distinct forms, and which of them each form is."""
    encoded = as_binary(forms).dictionary_encode()
    examples = np.zeros(len(encoded.dictionary), np.int64)
    ids = np.frombuffer(encoded.indices.buffers()[1] or b"", np.int32, forms.size)
    examples[ids] = np.arange(forms.size)
    return take(forms, examples).to_list(), ids


def mapped(forms: Texts, chosen: Mask, function: Callable[[str], str]) -> Texts:
    """The forms, with `function` of the chosen ones. It sees each distinct form once."""
    written, ids = distinct(take(forms, np.flatnonzero(chosen)))
    rows = np.full(forms.size, ITSELF, np.int32)
    rows[chosen] = ids
    return pick(from_strings(list(map(function, written))), rows, forms)


def rows_matching(texts: Texts, pattern: str, *, by_characters: bool = False) -> I64:
    """The texts in whose bytes, or characters, RE2 finds the pattern."""
    column = texts.to_arrow() if by_characters else as_binary(texts)
    return np.flatnonzero(computed("match_substring_regex", column, pattern))


def as_binary(texts: Texts) -> Any:
    buffers = [None, pa.py_buffer(texts.offsets), pa.py_buffer(texts.data)]
    return pa.Array.from_buffers(pa.large_binary(), texts.size, buffers)


def computed(function: str, *arguments: Any) -> Mask:
    import pyarrow.compute as pc  # slow to import, and a pipeline without steps never needs it

    flags = getattr(pc, function)(*arguments).cast(pa.uint8())
    # `to_numpy` would import pandas where that is installed.
    return np.frombuffer(flags.buffers()[1] or b"", bool, len(flags))
