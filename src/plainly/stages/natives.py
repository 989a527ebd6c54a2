"""The stage that writes romanized words in their own script."""

from collections.abc import Iterable, Mapping

import numpy as np

from plainly.engine.arrays import U8
from plainly.errors import InputError
from plainly.normalization.norms import REPLACED, Norms, no_norms
from plainly.stages.chunk import Chunk
from plainly.tagging.languages import code_of
from plainly.tagging.tagger import Tags
from plainly.tokens.kinds import WORD
from plainly.transliteration.transliterator import LANGUAGES, Natives, shipped_transliterator


def checked_language(label: str) -> str:
    if (code := code_of(label)) not in LANGUAGES:
        raise InputError(f"cannot transliterate {code!r}: the languages are {', '.join(LANGUAGES)}")
    return code


def transliterate_tagged(chunk: Chunk) -> None:
    chunk.natives = transliterate_words(chunk, _tagged_words(chunk.tags))


def _tagged_words(tags: Tags) -> dict[str, U8]:
    """For each language that can be transliterated and has tokens, a mask of those."""
    present = np.flatnonzero(np.bincount(tags.labels)).tolist()
    return {
        tags.names[label]: (tags.labels == label).view(np.uint8)
        for label in present
        if tags.names[label] in LANGUAGES
    }


def transliterate_words(chunk: Chunk, masks: Mapping[str, U8]) -> Norms:
    """The native spellings of the words in each language's mask, as replacements."""
    workspace, buffer, tokens, count = chunk.workspace, chunk.buffer, chunk.tokens, chunk.count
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
        norms.reasons[changed] = REPLACED
        norms.starts[changed], norms.ends[changed] = offsets[:-1], offsets[1:]
        norms = norms._replace(data=np.append(norms.data, spellings.data[: spellings.offsets[-1]]))
    norms.used[0] = len(norms.data)
    return norms
