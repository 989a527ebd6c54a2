"""Reads a language's prose and posts. The errors that are known in the prose are repaired."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from plainly.normalization.own_words import cased_like
from plainly.normalization.shipped import parts_of
from plainly.text_file import read_lines
from plainly.training.normalization.alphabets import recipe_of
from plainly.training.normalization.examples import post_hash
from plainly.training.normalization.model_labelled import (
    prose_errors,
    read_columns,
    read_labels,
    written_posts,
)
from plainly.training.treebanks import read_treebank

_CLEAN = ("tatoeba", "commonvoice", "xed", "rog")
_EDITED = ("ntrex", "seed", "tico19", "udhr", "wikimedia-ui", *_CLEAN)
#: Treebanks of posts, and those whose sentences are in the test sets of other tasks.
_NOT_PROSE = ("ark", "empirist", "twittiro", "ewt", "markit", "dantestocks", "taiga")
#: The dev posts of romanized Hindi come from this source.
_NOT_POSTS = ("hi-Latn.sarcasm.txt.xz",)
#: Prose is held out in blocks of lines, so that their rare words are new to the lexicon.
_BLOCK, _HELD_OUT_EVERY, _HELD_OUT_BYTES = 40, 9, 14_000_000
_MIX_BYTES = 4_000_000
#: One block in this many of each file of prose is in no model, and serves to measure harm.
_UNSEEN_EVERY = 25
_WORD = re.compile(r"\w+(?:[-'’\u200c]+\w+)*")


@dataclass
class RawText:
    prose: list[str] = field(default_factory=list)
    held_out: list[str] = field(default_factory=list)  # prose that only the ranker learns from
    posts: list[str] = field(default_factory=list)


def split_prose(lines: list[str]) -> tuple[list[str], list[str]]:
    """The lines to count and to model, and those to hold out."""
    every = max(_HELD_OUT_EVERY, sum(map(len, lines)) // _HELD_OUT_BYTES)
    block = min(_BLOCK, 1 + len(lines) // 100)
    parts: tuple[list[str], list[str]] = [], []
    for at, line in enumerate(lines):
        parts[at // block % every == 1].append(line)
    return parts


def raw_text(data: Path, language: str) -> RawText:
    prose, posts, parts = list[str](), list[str](), parts_of(language)
    for part in parts:
        dev = set(read_labels(part, "dev"))
        own = (
            list(_repaired(dict.fromkeys(_prose(data, part)), prose_errors(part))),
            [post for post in _posts(data, part) if post_hash(post) not in dev],
        )
        if len(parts) > 1:
            own = tuple(x[:: 1 + sum(map(len, x)) // _MIX_BYTES] for x in own)  # type: ignore[assignment]
        prose, posts = prose + own[0], posts + own[1]
    return RawText(*split_prose(prose), posts)


def prose_lines(path: Path) -> tuple[list[str], list[str]]:
    """The lines of a file to learn from, and those that stay unseen."""
    parts: tuple[list[str], list[str]] = [], []
    for at, line in enumerate(read_lines(path)):
        parts[at // _BLOCK % _UNSEEN_EVERY == 3].append(line)
    return parts


def _repaired(lines: Iterable[str], errors: dict[str, str]) -> Iterator[str]:
    """Left in, they would teach that a plain typo stays."""

    def standard(word: re.Match[str]) -> str:
        form = errors.get(word[0].lower())
        return cased_like(word[0], form) if form else word[0]

    for line in lines:
        is_right = errors.keys().isdisjoint(_WORD.findall(line.lower()))
        yield line if is_right else _WORD.sub(standard, line)


def _prose(data: Path, language: str) -> Iterator[str]:
    casual = recipe_of(language).get("casual", "").split()
    for path in sorted(data.glob(f"prose/{language}.*.txt.xz")):
        yield from prose_lines(path)[0]
    for path in sorted(data.glob(f"raw/{language}.*.txt.xz")):
        if path.name.split(".")[1] in _CLEAN:
            yield from read_lines(path)
    # Serbian has both scripts in one normalizer.
    for label in ("sr-Latn", "sr") if language == "sr" else (language,):
        rows = read_columns(data / f"langid/train/{label}.tsv.xz")
        yield from (text for source, text in rows if source in _EDITED and source not in casual)
    for path in sorted(data.glob(f"treebanks/{language}.*.train.conllu.xz")):
        if path.name.split(".")[1] not in _NOT_PROSE:
            yield from (sentence.text for sentence in read_treebank(path))


def _posts(data: Path, language: str) -> Iterator[str]:
    casual = recipe_of(language).get("casual", "").split()
    for path in sorted(data.glob(f"raw/{language}.*.txt.xz")):
        if path.name.split(".")[1] not in _CLEAN and path.name not in _NOT_POSTS:
            yield from read_lines(path)
    rows = read_columns(data / f"langid/train/{language}.tsv.xz")
    yield from (text for source, text in rows if source in ("dakshina", *casual))
    yield from (example.text for example in written_posts(language))
