"""Labelled posts: how they are read, and how they become what the descent reads."""

from collections.abc import Sequence
from itertools import groupby
from os import PathLike
from pathlib import Path
from typing import NamedTuple

import numpy as np

from plainly.engine.arrays import F32, I32Matrix
from plainly.errors import InputError
from plainly.tagging.choice import open_priors
from plainly.tagging.field import Source
from plainly.tagging.languages import shipped_languages
from plainly.text_file import read_lines
from plainly.tokens.intern import intern_words
from plainly.training.laid_out import lay_out_tokens


class Post(NamedTuple):
    tokens: list[str]
    labels: list[str]


def read_posts(path: str | PathLike[str]) -> list[Post]:
    """Lines of `token<TAB>label`, with a blank line between posts. Further columns are ignored."""
    path = Path(path)
    lines = read_lines(path)
    posts = []
    for filled, block in groupby(enumerate(lines, 1), lambda line: bool(line[1].strip())):
        if filled:
            rows = [_row(path, number, line) for number, line in block]
            posts.append(Post([token for token, _ in rows], [label for _, label in rows]))
    if not posts:
        raise InputError(f"{path} has no labelled tokens")
    return posts


def _row(path: Path, number: int, line: str) -> tuple[str, str]:
    token, label, *_ = *line.split("\t"), ""
    if not label.strip():
        raise InputError(f"{path}, line {number}: expected a token, a tab and a label")
    return token, label.strip()


def describe(
    token_lists: Sequence[Sequence[str]], roles: I32Matrix, english_hurdles: F32 | None = None
) -> Source:
    """The tokens as the tagger sees them, all in one piece. OPEN `roles` are filled."""
    workspace, buffer, tokens = lay_out_tokens(token_lists)
    languages, wanted = shipped_languages(), np.ones(len(roles), np.uint8)
    intern_words(workspace, buffer, tokens, len(roles), wanted)
    hurdles = np.zeros(len(roles), np.float32) if english_hurdles is None else english_hurdles
    priors = open_priors(languages)
    fields = np.zeros((len(languages.codes),) * 2, np.uint8)
    return languages.describe(workspace, buffer, tokens, wanted, roles, hurdles, priors, fields)[0]
