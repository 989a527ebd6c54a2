"""Multi-word expressions: finds those of a list in texts, and those of a corpus by its counts."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import partial
from itertools import pairwise
from typing import Any

import numpy as np

from plainly.engine.arrays import Flags
from plainly.engine.lexemes import Attribute, NewWords
from plainly.errors import InputError
from plainly.forms.stop_words import stop_words
from plainly.forms.words import Words, words_from

#: Expressions and tokens are compared piece by piece, so it does not matter how `St.` was cut.
#: In a script without spaces, each character is a piece.
_UNSPACED = r"\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3005-\u9fff\uf900-\ufaff\uff66-\uff9f"
_PIECES = re.compile(rf"[^\s.,&/'’{_UNSPACED}\U00020000-\U0003ffff-]+|\S")
_COMPLETE = ""


class Expressions:
    """Matches ignore case. Of two that overlap, the earlier wins, and then the longer."""

    def __init__(self, expressions: Iterable[str]) -> None:
        self.expressions = (expressions,) if isinstance(expressions, str) else tuple(expressions)
        self._tree: dict[str, Any] = {}
        for expression in self.expressions:
            if not isinstance(expression, str) or not expression.strip():
                raise InputError(f"an expression is some words in a string, not {expression!r:.40}")
            node = self._tree
            for piece in _pieces(expression):
                node = node.setdefault(piece, {})
            node[_COMPLETE] = {}
        self._can_start = Attribute(partial(_find_starts, self._tree))

    def joins_of(self, words: Words) -> Flags:
        joins = np.zeros(len(words.forms), bool)
        starts = words.store.values(self._can_start, words.inflected).nonzero()[0]
        stops = words.firsts[words.firsts.searchsorted(starts, "right")]
        for start, stop in zip(starts.tolist(), stops.tolist(), strict=True):
            node = None if joins[start] else self._tree
            for token in range(start, stop):
                for piece in _pieces(words.form(token)):
                    node = node and node.get(piece)
                if not node:
                    break
                if _COMPLETE in node:
                    joins[start + 1 : token + 1] = True
        return joins


def _find_starts(tree: dict[str, Any], words: NewWords) -> Flags:
    pieces = map(_pieces, words.spellings.to_list())
    return np.array([bool(own) and own[0] in tree for own in pieces], bool)


def _pieces(text: str) -> list[str]:
    return _PIECES.findall(text.casefold().replace("’", "'").replace("i\u0307", "i"))


def merge_expressions(
    token_lists: Iterable[Sequence[str]],
    expressions: Iterable[str] | Expressions,
    joiner: str = " ",
) -> list[list[str]]:
    """The tokens of each text, with those of an expression joined into one."""
    if not isinstance(expressions, Expressions):
        expressions = Expressions(expressions)
    texts = _checked(token_lists)
    joins = iter(expressions.joins_of(words_from(texts, "und")).tolist())
    merged: list[list[str]] = [[] for _ in texts]
    for tokens, out in zip(texts, merged, strict=True):
        for token in tokens:
            out.append(out.pop() + joiner + token if next(joins) else token)
    return merged


def find_collocations(
    token_lists: Iterable[Sequence[str]],
    *,
    lang: str = "en",
    min_count: int = 5,
    threshold: float = 0.5,
    max_words: int = 3,
) -> list[str]:
    """Runs of words that go together, in lower case and the most frequent first.

    However a run is cut in two, the normalized pointwise mutual information of the sides must reach
    `threshold`: 0 is chance, 1 is never apart. No run starts or ends with a stop word of `lang`.
    """
    if min_count < 1 or max_words < 2 or not -1 <= threshold <= 1:
        raise InputError("min_count must be 1 or more, max_words 2 or more, threshold from -1 to 1")
    texts = [[token.lower() for token in tokens] for tokens in _checked(token_lists)]
    total = sum(map(len, texts))
    counts: dict[tuple[str, ...], int] = {
        (word,): count
        for word, count in Counter(word for text in texts for word in text).items()
        if count >= min_count and word[:1].isalpha()
    }
    for size in range(2, max_words + 1):
        shorter = (zip(*(text[at:] for at in range(size - 1)), strict=False) for text in texts)
        runs = Counter(
            (*left, right[-1])
            for text in shorter
            for left, right in pairwise(text)
            if left in counts and right in counts
        )
        counts |= {run: count for run, count in runs.items() if count >= min_count}

    def strength(run: tuple[str, ...]) -> float:
        chance = max(counts[run[:cut]] * counts[run[cut:]] for cut in range(1, len(run))) / total
        return math.log(counts[run] / chance) / math.log(total / counts[run])

    stops = stop_words(lang, keep_negations=False)
    found = [run for run in counts if len(run) > 1 and not stops & {run[0], run[-1]}]
    found = [run for run in found if len(set(run)) > 1 and strength(run) >= threshold]
    return [" ".join(run) for run in sorted(found, key=lambda run: (-counts[run], run))]


def _checked(token_lists: Iterable[Sequence[str]]) -> list[Sequence[str]]:
    texts = list(token_lists)
    for row, tokens in enumerate(texts):
        is_list = isinstance(tokens, Iterable) and not isinstance(tokens, str)
        if not is_list or not all(isinstance(token, str) for token in tokens):
            raise InputError(f"the value at index {row} is not a list of tokens: {tokens!r:.40}")
    return texts
