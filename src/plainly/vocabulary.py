"""A vocabulary of words or characters, and the document-term matrix of texts."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import asdict, dataclass
from functools import cached_property
from itertools import pairwise
from os import PathLike
from pathlib import Path
from types import MappingProxyType
from typing import Any

import numpy as np
import pyarrow as pa

from plainly.analysis.answers import Lists, Numbers
from plainly.analysis.defaults import tokenize
from plainly.analysis.shapes import apply, takes_expressions
from plainly.engine.arrays import I32, I64
from plainly.engine.texts import Texts
from plainly.errors import InputError
from plainly.subwords.corpus import chunks_of
from plainly.subwords.id_lists import apply_to_ids, check_ids
from plainly.subwords.json_file import read_json, write_json

_FORMAT = "plainly vocabulary 1"
_SEPARATORS = {"word": " ", "character": ""}
_LEFT_OUT = -1


@dataclass(frozen=True)
class _Terms:
    """How a text is cut into terms."""

    unit: str
    lowercase: bool
    lang: str | None

    def __post_init__(self) -> None:
        if self.unit not in _SEPARATORS:
            raise InputError(f"unit must be word or character, not {self.unit!r}")

    def of(self, texts: Texts) -> tuple[list[str], I32, I32]:
        """The distinct terms, the terms as indices of those, and where each text's begin."""
        column = texts.to_arrow()
        if self.unit == "word":
            lists = tokenize(column, lang=self.lang, threads=1)
            terms, firsts = lists.values, lists.offsets.to_numpy()
        else:
            _, offsets, data = column.buffers()
            bounds = np.frombuffer(offsets, np.int32)
            leads = np.flatnonzero(np.frombuffer(data, np.uint8) & 0xC0 != 0x80)
            starts = np.append(leads, bounds[-1]).astype(np.int32)
            terms = pa.StringArray.from_buffers(len(leads), pa.py_buffer(starts), data)
            firsts = np.searchsorted(leads, bounds).astype(np.int32)
        coded = terms.dictionary_encode()
        distinct = coded.dictionary.to_pylist()
        if self.lowercase:
            distinct = [term.lower() for term in distinct]
        return distinct, coded.indices.to_numpy(), firsts


class Vocabulary:
    """Terms with ids: the unknown term first, then the commonest. Made by `build` or `load`."""

    def __init__(self, counts: Mapping[str, int], unknown: str | None, terms: _Terms) -> None:
        self._counts = dict(counts)
        self._terms = terms
        self._ids = {term: id for id, term in enumerate(counts)}
        self._unknown = unknown
        self._unknown_id = _LEFT_OUT if unknown is None else self._ids[unknown]

    @classmethod
    def build(
        cls,
        texts: Any,
        unit: str = "word",
        *,
        min_count: int = 1,
        max_size: int | None = None,
        unknown: str | None = "<unk>",
        lowercase: bool = False,
        lang: str | None = None,
    ) -> "Vocabulary":
        """Count the words or characters of a list, column or stream of texts.

        Args:
            unit: "word" for the tokens of `plainly.tokenize`, or "character".
            min_count: leave out rarer terms.
            max_size: keep this many terms at most, the unknown one among them.
            unknown: stands for every term that is left out. With None, those are skipped.
            lang: the language to tokenize by; without it each text's is detected.
        """
        for name, value in (("min_count", min_count), ("max_size", max_size)):
            if value is not None and not (isinstance(value, int | np.integer) and value >= 1):
                raise InputError(f"{name} must be a whole number of 1 or more, not {value!r}")
        if not isinstance(unknown, str | None):
            raise InputError(f"unknown must be a text or None, not {unknown!r}")
        terms = _Terms(unit, bool(lowercase), lang)
        seen = _count(texts, terms)
        common = [(term, n) for term, n in seen.most_common() if n >= min_count and term != unknown]
        if unknown is None:
            return cls(dict(common[:max_size]), None, terms)
        kept = dict(common[: max_size and max_size - 1])
        return cls({unknown: seen.total() - sum(kept.values()), **kept}, unknown, terms)

    @classmethod
    def load(cls, path: str | PathLike[str]) -> "Vocabulary":
        def make(stored: Any) -> "Vocabulary":
            if stored["format"] != _FORMAT:
                raise ValueError(f"its format is {stored['format']!r}")
            return cls(stored["counts"], stored["unknown"], _Terms(**stored["terms"]))

        return read_json(Path(path), "vocabulary", make)

    def save(self, path: str | PathLike[str]) -> None:
        """Write the vocabulary as JSON."""
        settings = {"format": _FORMAT, "terms": asdict(self._terms), "unknown": self._unknown}
        write_json(Path(path), {**settings, "counts": self._counts})

    @cached_property
    def terms(self) -> tuple[str, ...]:
        """The terms, in the order of their ids."""
        return tuple(self._counts)

    @property
    def counts(self) -> Mapping[str, int]:
        """How often each term was seen. The unknown term counts all that were left out."""
        return MappingProxyType(self._counts)

    def __len__(self) -> int:
        return len(self._ids)

    def __iter__(self) -> Iterator[str]:
        return iter(self._ids)

    def __contains__(self, term: object) -> bool:
        return term in self._ids

    def __getitem__(self, term: str) -> int:
        """The id of a term, else that of the unknown term if there is one."""
        return self._ids[term] if self._unknown is None else self._ids.get(term, self._unknown_id)

    def __repr__(self) -> str:
        return f"<Vocabulary of {len(self):,} {self._terms.unit}s>"

    @takes_expressions
    def encode(self, texts: Any, *, threads: int | None = None) -> Any:
        """The ids of each text's terms."""

        def work(chunk: Texts) -> Lists:
            ids, firsts = self._encode(chunk)
            return Lists(Numbers(ids), firsts)

        return apply(work, texts, threads)

    def decode(self, ids: Any) -> Any:
        """The terms of a list of ids, or of each of many, as a text. Spaces part the words."""
        join = _SEPARATORS[self._terms.unit].join

        def work(ids: I64, offsets: I64) -> list[str]:
            check_ids(ids, len(self))
            terms = [self.terms[id] for id in ids.tolist()]
            return [join(terms[start:end]) for start, end in pairwise(offsets.tolist())]

        return apply_to_ids(work, ids)

    def matrix(self, texts: Any) -> Any:
        """A SciPy `csr_array` of counts: a row for each text, and a column for each id."""
        try:
            from scipy import sparse
        except ImportError as error:
            message = "a document-term matrix needs SciPy: pip install 'plainly[train]'"
            raise InputError(message) from error
        blocks = [sparse.csr_array((0, len(self)), dtype=np.int32)]
        for ids, firsts in map(self._encode, chunks_of(texts)):
            entries = (np.ones(len(ids), np.int32), ids, firsts)
            blocks.append(sparse.csr_array(entries, (len(firsts) - 1, len(self)), copy=True))
            blocks[-1].sum_duplicates()
        return sparse.vstack(blocks, "csr")

    def _encode(self, texts: Texts) -> tuple[I32, I32]:
        distinct, terms, firsts = self._terms.of(texts)
        ids = np.array([self._ids.get(term, self._unknown_id) for term in distinct], np.int32)[
            terms
        ]
        skipped = np.flatnonzero(ids == _LEFT_OUT)
        return np.delete(ids, skipped), firsts - np.searchsorted(skipped, firsts).astype(np.int32)


def _count(texts: Any, terms: _Terms) -> Counter[str]:
    seen: Counter[str] = Counter()
    for distinct, indices, _ in map(terms.of, chunks_of(texts)):
        for term, count in zip(distinct, np.bincount(indices).tolist(), strict=True):
            seen[term] += count
    return seen
