"""The stretches of a text that are in one language, and each language's share of its words."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Protocol

from plainly.tagging.model import NOT_LANGUAGES


class Tagged(Protocol):
    start: int
    end: int
    lang: str


@dataclass(slots=True)
class Run:
    """From one word of a language to its last before another language. Names do not end a run."""

    lang: str
    start: int
    end: int
    text: str


def runs_of(text: str, tokens: Sequence[Tagged]) -> list[Run]:
    words = (token for token in tokens if token.lang not in NOT_LANGUAGES)
    groups = (list(group) for _, group in groupby(words, lambda word: word.lang))
    spans = ((group[0].lang, group[0].start, group[-1].end) for group in groups)
    return [Run(lang, start, end, text[start:end]) for lang, start, end in spans]


def shares_of(tokens: Sequence[Tagged]) -> dict[str, float]:
    counts = Counter(token.lang for token in tokens if token.lang not in NOT_LANGUAGES)
    return {lang: count / counts.total() for lang, count in counts.most_common()}
