"""Texts with their repairs, and how those fall on the scanner's tokens."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import xxhash
from numpy.typing import NDArray

from plainly.engine.text_buffer import TextBuffer
from plainly.tokens.scanner import Tokens
from plainly.training.normalization.corpus import scan
from plainly.training.normalization.pairs import Post, is_counted

FOLDS = 5
_CLOSING = re.compile(r"""(?<=\w)[.,!?:;)"]+$""")
_LAUGHTER = re.compile(r"a?([hj]+[aeiou]+){2,}[hj]*", re.I)


class Repair(NamedTuple):
    """The standard form of `text[start:end]`, which may be the same; None if it is not known."""

    start: int
    end: int
    standard: str | None


class Example(NamedTuple):
    text: str
    repairs: Sequence[Repair] = ()
    is_whole: bool = True  # whether the other words are known to stay

    @property
    def fold(self) -> int:
        return int(post_hash(self.text), 16) % FOLDS


def post_hash(text: str) -> str:
    return xxhash.xxh3_64_hexdigest(text.encode("utf-8", "surrogatepass"))[:12]


def example_of(post: Post) -> Example:
    """A post of a corpus, less the changes that our standard does not make."""
    repairs: list[Repair] = []
    start = 0
    for written, standard in post:
        end = start + len(written)
        core, standard = _CLOSING.sub("", written), standard.replace("_", " ")
        if not standard and repairs and repairs[-1].end == start - 1:
            repairs[-1] = repairs[-1]._replace(end=end)
        elif not standard or not is_counted(written, standard) or _LAUGHTER.fullmatch(core):
            repairs.append(Repair(start, end, None))
        elif standard.lower() != written.replace("_", " ").lower():
            repairs.append(Repair(start, start + len(core), _CLOSING.sub("", standard)))
        start = end + 1
    return Example(" ".join(written for written, _ in post), repairs)


class Aligned(NamedTuple):
    """Some examples as tokens."""

    rows: range
    buffer: TextBuffer
    tokens: Tokens
    is_known: NDArray[np.bool_]  # per token: whether its standard form is known
    #: By token: the number of tokens that a repair covers, and their standard form.
    standards: dict[int, tuple[int, str]]


def align(examples: Sequence[Example], language: str) -> Iterator[Aligned]:
    for rows, buffer, tokens in scan([example.text for example in examples], language):
        chunk, firsts = examples[rows.start : rows.stop], tokens.firsts[: len(rows) + 1]
        is_known = np.repeat(np.array([x.is_whole for x in chunk], bool), np.diff(firsts))
        spans, forms = [], []
        for (text, repairs, _), offset in zip(
            chunk, buffer.starts[: len(rows)].tolist(), strict=True
        ):
            for start, end, standard in repairs:
                spans += [offset + _byte_offset(text, at) for at in (start, end)]
                forms.append(standard)
        starts, ends = tokens.starts[: firsts[-1]], tokens.ends[: firsts[-1]]
        begins = np.searchsorted(ends, spans[::2], side="right").tolist()
        stops = np.searchsorted(starts, spans[1::2]).tolist()
        standards = {}
        for at, (first, stop, form) in enumerate(zip(begins, stops, forms, strict=True)):
            fits = form and 0 < stop - first <= 2
            if form and fits and [starts[first], ends[stop - 1]] == spans[2 * at : 2 * at + 2]:
                is_known[first:stop] = False
                is_known[first], standards[first] = True, (stop - first, form)
            elif first not in standards or form is None:
                is_known[first:stop] = False
        yield Aligned(rows, buffer, tokens, is_known, standards)


def _byte_offset(text: str, at: int) -> int:
    return at if text.isascii() else len(text[:at].encode("utf-8", "surrogatepass"))


def repaired(example: Example) -> str:
    text = example.text
    for start, end, standard in sorted(example.repairs, key=lambda repair: -repair.start):
        text = text[:start] + (standard or text[start:end]) + text[end:]
    return text
