"""Gives a word the language that it was tagged with, in place of its text's.

The only word of its language in a text is mostly a loan or a name, which inflects like the words
around it. So it stays with its text, unless it is English.
"""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from plainly.engine.arrays import I32, I32Matrix
from plainly.engine.kernel import kernel
from plainly.engine.texts import Texts
from plainly.forms.words import Words
from plainly.language.identifier import shipped_identifier

_NONE = -1
_AFTER_LATIN = 0xCE  # the first lead byte of Greek


class _Labels(NamedTuple):
    languages: list[str]
    by_name: I32Matrix  # a row of labels such as `hi`, and one for Latin letters: `hi-Latn`
    head_starts: I32  # by name, in counting a text's words


def with_own_languages(words: Words, names: Sequence[str], tags: I32) -> Words:
    """`tags` are per token, and index `names`. One that is no language changes nothing."""
    languages, labels, head_starts = _labels_of(tuple(words.languages), tuple(names))
    own, counts = np.empty(len(tags), np.int32), head_starts.copy()
    _choose(words.forms, words.firsts, words.labels, tags, labels, counts, own)
    return words._replace(languages=languages, own_labels=own)


@lru_cache(maxsize=16)
def _labels_of(of_texts: tuple[str, ...], names: tuple[str, ...]) -> _Labels:
    known = [label for label in shipped_identifier().labels if label != "und"]
    index = {label: at for at, label in enumerate(known, len(of_texts))}
    usual = [index.get(name, _NONE) for name in names]
    latin = [index.get(f"{name}-Latn", label) for name, label in zip(names, usual, strict=True)]
    head_starts = np.array([name == "en" for name in names], np.int32)
    return _Labels([*of_texts, *known], np.array([usual, latin], np.int32), head_starts)


@kernel
def _choose(
    forms: Texts, firsts: I32, of_texts: I32, tags: I32, labels: I32Matrix, counts: I32, out: I32
) -> None:
    for text in range(len(of_texts)):
        for token in range(firsts[text], firsts[text + 1]):
            counts[tags[token]] += 1
        for token in range(firsts[text], firsts[text + 1]):
            start = forms.offsets[token]
            is_latin = start < forms.offsets[token + 1] and forms.data[start] < _AFTER_LATIN
            label = labels[int(is_latin), tags[token]]
            out[token] = of_texts[text] if (label == _NONE) | (counts[tags[token]] < 2) else label
        for token in range(firsts[text], firsts[text + 1]):
            counts[tags[token]] -= 1
