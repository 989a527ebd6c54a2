"""Gives a word the language that it was tagged with, in place of its text's."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from plainly.engine.arrays import I32, I32Matrix
from plainly.engine.kernel import kernel
from plainly.engine.texts import Texts
from plainly.forms.words import Words
from plainly.language.identifier import shipped_identifier

_NONE = -1
_AFTER_LATIN = 0xCE  # the first lead byte of Greek


def with_own_languages(words: Words, names: Sequence[str], tags: I32) -> Words:
    """`tags` are per token, and index `names`. One that is no language changes nothing."""
    languages, labels = _labels_of(tuple(words.languages), tuple(names))
    own = np.empty(len(tags), np.int32)
    _choose(words.forms, words.firsts, words.labels, tags, labels, own)
    return words._replace(languages=languages, own_labels=own)


@lru_cache(maxsize=16)
def _labels_of(of_texts: tuple[str, ...], names: tuple[str, ...]) -> tuple[list[str], I32Matrix]:
    """All labels; and for each name its label, then that for Latin letters: `hi`, `hi-Latn`."""
    known = [label for label in shipped_identifier().labels if label != "und"]
    index = {label: at for at, label in enumerate(known, len(of_texts))}
    usual = [index.get(name, _NONE) for name in names]
    latin = [index.get(f"{name}-Latn", label) for name, label in zip(names, usual, strict=True)]
    return [*of_texts, *known], np.array([usual, latin], np.int32)


@kernel
def _choose(
    forms: Texts, firsts: I32, of_texts: I32, tags: I32, labels: I32Matrix, out: I32
) -> None:
    for text in range(len(of_texts)):
        for token in range(firsts[text], firsts[text + 1]):
            start = forms.offsets[token]
            is_latin = start < forms.offsets[token + 1] and forms.data[start] < _AFTER_LATIN
            label = labels[int(is_latin), tags[token]]
            out[token] = of_texts[text] if label == _NONE else label
