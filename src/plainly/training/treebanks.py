"""Reads treebanks in the CoNLL-U format."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from plainly.errors import InputError
from plainly.training.corpora import read_blocks

_COLUMNS = 10
_UNSET = "_"


class Word(NamedTuple):
    """A syntactic word. What the treebank leaves out is `None`."""

    form: str
    lemma: str | None
    upos: str | None
    head: int | None  # counts the sentence's words from 1; the root's is 0
    relation: str | None


class SurfaceToken(NamedTuple):
    """A surface token, `text[start:end]` of its sentence. A multiword token has several words."""

    form: str
    start: int
    end: int
    words: tuple[Word, ...]


@dataclass(frozen=True)
class GoldSentence:
    text: str
    tokens: list[SurfaceToken]
    starts_document: bool
    starts_paragraph: bool  # also true where a document starts
    space_after: bool

    @property
    def words(self) -> list[Word]:
        return [word for token in self.tokens for word in token.words]


def read_treebank(path: Path) -> list[GoldSentence]:
    """The sentences of a `.conllu` or `.conllu.xz` file."""
    sentences = []
    for number, rows in read_blocks(path):
        try:
            sentences.append(_sentence(rows))
        except ValueError as error:
            raise InputError(f"{path}: the sentence at line {number}: {error}") from error
    return sentences


def paragraphs(sentences: Iterable[GoldSentence]) -> list[list[GoldSentence]]:
    """The sentences by paragraph. A treebank without marks is one paragraph."""
    found: list[list[GoldSentence]] = []
    for sentence in sentences:
        if sentence.starts_paragraph or not found:
            found.append([])
        found[-1].append(sentence)
    return found


def _sentence(rows: list[list[str]]) -> GoldSentence:
    pairs = ("\t".join(row)[1:].partition("=") for row in rows if row[0].startswith("#"))
    comments = {key.strip().removesuffix(" id"): value.strip() for key, _, value in pairs}
    surface = list(_surface([row for row in rows if not row[0].startswith("#")]))
    if not surface:
        raise ValueError("it has no words")
    text = comments.get("text") or "".join(form + " " * space for form, space, _ in surface).strip()
    tokens, end = [], 0
    for form, _, words in surface:
        if (start := text.find(form, end)) < 0:
            raise ValueError(f"its text lacks the token {form!r}")
        end = start + len(form)
        tokens.append(SurfaceToken(form, start, end, words))
    document = "newdoc" in comments
    return GoldSentence(text, tokens, document, document or "newpar" in comments, surface[-1][1])


def _surface(rows: list[list[str]]) -> Iterator[tuple[str, bool, tuple[Word, ...]]]:
    """Each token's form, whether a space follows it, and its words."""
    if any(len(row) != _COLUMNS for row in rows):
        raise ValueError(f"a row does not have {_COLUMNS} columns")
    rows = [row for row in rows if "." not in row[0]]  # empty nodes are not in the text
    at = 0
    while at < len(rows):
        row = rows[at]
        first, _, last = row[0].partition("-")
        stop = at + 1 + (max(int(last) - int(first) + 1, 0) if last else 0)
        words = tuple(map(_word, rows[at + bool(last) : stop]))
        yield row[1], "SpaceAfter=No" not in row[9].split("|"), words
        at = stop


def _word(row: list[str]) -> Word:
    lemma, upos, head, relation = (None if row[n] == _UNSET else row[n] for n in (2, 3, 6, 7))
    return Word(row[1], lemma, upos, None if head is None else int(head), relation)
