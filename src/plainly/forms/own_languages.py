"""Gives a word the language that it was tagged with, in place of its text's.

The only word of its language in a text is mostly a loan or a name, which inflects like the words
around it, and a few doubtful ones are mostly errors. Those stay with their text, unless English.
"""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from plainly.engine.arrays import F32, I32, U8, I32Matrix
from plainly.engine.kernel import inline_kernel, kernel
from plainly.engine.texts import Texts
from plainly.forms.words import Words
from plainly.language.identifier import shipped_identifier

_AFTER_LATIN = 0xCE  # the first lead byte of Greek
#: When a tag counts: never, always, or in a text where two different words surely have it.
_NEVER, _ALWAYS, _IN_COMPANY = range(3)
_SURE = 0.8


class _Meanings(NamedTuple):
    """By tag."""

    labels: I32Matrix  # a row of labels such as `hi`, and one for Latin letters: `hi-Latn`
    counts: U8


def with_own_languages(words: Words, names: Sequence[str], tags: I32, confidences: F32) -> Words:
    """`tags` are per token, and index `names`. One that is no language changes nothing."""
    languages, meanings = _meanings(tuple(words.languages), tuple(names))
    own, latest = np.empty(len(tags), np.int32), np.full((2, len(names)), -1, np.int32)
    _choose(words.forms, words.firsts, words.labels, tags, confidences, meanings, latest, own)
    return words._replace(languages=languages, own_labels=own)


@lru_cache(maxsize=16)
def _meanings(of_texts: tuple[str, ...], names: tuple[str, ...]) -> tuple[list[str], _Meanings]:
    known = [label for label in shipped_identifier().labels if label != "und"]
    index = {label: at for at, label in enumerate(known, len(of_texts))}
    usual = [index.get(name, 0) for name in names]
    latin = [index.get(f"{name}-Latn", label) for name, label in zip(names, usual, strict=True)]
    counts = [_ALWAYS if it == "en" else _IN_COMPANY if it in index else _NEVER for it in names]
    meanings = _Meanings(np.array([usual, latin], np.int32), np.array(counts, np.uint8))
    return [*of_texts, *known], meanings


@inline_kernel
def _differ(forms: Texts, one: int, other: int) -> bool:
    start, shift = forms.offsets[one], forms.offsets[other] - forms.offsets[one]
    if forms.offsets[other + 1] - shift != forms.offsets[one + 1]:
        return True
    while start < forms.offsets[one + 1] and forms.data[start] == forms.data[start + shift]:
        start += 1
    return bool(start < forms.offsets[one + 1])


@kernel
def _choose(
    forms: Texts,
    firsts: I32,
    of_texts: I32,
    tags: I32,
    confidences: F32,
    meanings: _Meanings,
    latest: I32Matrix,
    out: I32,
) -> None:
    """`latest` holds for each tag its latest token, and the latest text where it had company."""
    for text in range(len(of_texts)):
        for token in range(firsts[text], firsts[text + 1]):
            tag = tags[token]
            if meanings.counts[tag] == _IN_COMPANY and confidences[token] >= _SURE:
                if latest[0, tag] >= firsts[text] and _differ(forms, latest[0, tag], token):
                    latest[1, tag] = text
                latest[0, tag] = token
        for token in range(firsts[text], firsts[text + 1]):
            tag, start = tags[token], forms.offsets[token]
            is_latin = start < forms.offsets[token + 1] and forms.data[start] < _AFTER_LATIN
            counts = (meanings.counts[tag] == _ALWAYS) | (latest[1, tag] == text)
            label, of_text = meanings.labels[int(is_latin), tag], of_texts[text]
            out[token] = label if counts else of_text
