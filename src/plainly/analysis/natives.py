"""Romanized words in their own script: as a column of tokens, and as whole texts."""

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa

from plainly.analysis.answers import Column, Names, Numbers
from plainly.engine.arrays import U8
from plainly.engine.spans import gather
from plainly.engine.text_buffer import TextBuffer
from plainly.engine.texts import Texts
from plainly.engine.workspace import Workspace
from plainly.errors import InputError
from plainly.normalization.norms import Norms, no_norms
from plainly.tagging.languages import code_of
from plainly.tagging.tagger import Tags
from plainly.tokens.kinds import WORD
from plainly.tokens.scanner import Tokens
from plainly.transliteration.transliterator import LANGUAGES, Natives, shipped_transliterator

_REPLACED = 1  # any reason will do for rendering


class OptionalTexts(NamedTuple):
    """A column in which an empty text stands for a missing one."""

    texts: Texts

    @property
    def size(self) -> int:
        return self.texts.size

    def rows(self, start: int, stop: int) -> "OptionalTexts":
        return OptionalTexts(self.texts.rows(start, stop))

    def to_list(self) -> list[str | None]:
        if self.texts.offsets[0] == self.texts.offsets[-1]:
            return [None] * self.size
        return [text or None for text in self.texts.to_list()]

    def to_arrow(self) -> Any:
        present = np.packbits(np.diff(self.texts.offsets) > 0, bitorder="little")
        buffers = [pa.py_buffer(present), *self.texts.to_arrow().buffers()[1:]]
        return pa.Array.from_buffers(pa.string(), self.size, buffers)


def checked_language(label: str) -> str:
    if (code := code_of(label)) not in LANGUAGES:
        raise InputError(f"cannot transliterate {code!r}: the languages are {', '.join(LANGUAGES)}")
    return code


def tagged_words(tags: Tags) -> dict[str, U8]:
    """For each language that can be transliterated and has tokens, a mask of those."""
    present = np.flatnonzero(np.bincount(tags.labels)).tolist()
    return {
        tags.names[label]: (tags.labels == label).view(np.uint8)
        for label in present
        if tags.names[label] in LANGUAGES
    }


def transliterate_words(
    workspace: Workspace, buffer: TextBuffer, tokens: Tokens, count: int, masks: Mapping[str, U8]
) -> Norms:
    """The native spellings of the words in each language's mask, as replacements."""
    total = tokens.firsts.item(count)
    words = tokens.kinds[:total] == WORD
    found = [
        shipped_transliterator(language).transliterate(
            workspace, buffer, tokens, count, mask & words
        )
        for language, mask in masks.items()
    ]
    return _as_norms(total, found)


def _as_norms(tokens: int, found: Iterable[Natives]) -> Norms:
    norms = no_norms(tokens)
    norms.starts[:] = norms.ends[:] = 0
    for changed, spellings in found:
        offsets = spellings.offsets + len(norms.data)
        norms.reasons[changed] = _REPLACED
        norms.starts[changed], norms.ends[changed] = offsets[:-1], offsets[1:]
        norms = norms._replace(data=np.append(norms.data, spellings.data[: spellings.offsets[-1]]))
    norms.used[0] = len(norms.data)
    return norms


def word_columns(tags: Tags, natives: Norms) -> dict[str, Column]:
    """The fields of `Token` that tagging fills."""
    return {
        "lang": Names(tags.names, tags.labels),
        "confidence": Numbers(tags.confidences),
        "native": OptionalTexts(gather(natives.data, natives.starts, natives.ends)),
    }
