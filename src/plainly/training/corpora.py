"""Reads the layouts that corpora come in, compressed or not. `treebanks` parses CoNLL-U on top."""

from collections.abc import Iterator
from itertools import groupby
from os import PathLike
from pathlib import Path
from typing import NamedTuple

from plainly.errors import InputError
from plainly.text_file import read_lines


class LabelledPost(NamedTuple):
    tokens: list[str]
    labels: list[str]


def read_rows(path: Path) -> list[list[str]]:
    """The tab-separated fields of each line."""
    return [line.split("\t") for line in read_lines(path)]


def read_texts(path: Path) -> list[str]:
    """One text a line, after any fields that name its source or label."""
    return [line.rpartition("\t")[2] for line in read_lines(path)]


def read_blocks(path: Path) -> Iterator[tuple[int, list[list[str]]]]:
    """Rows between blank lines, as in CoNLL files. Each block has the number of its first line."""
    number = 1
    for filled, group in groupby(read_lines(path), lambda line: bool(line.strip())):
        lines = list(group)
        if filled:
            yield number, [line.split("\t") for line in lines]
        number += len(lines)


def read_labelled_posts(path: str | PathLike[str]) -> list[LabelledPost]:
    """Lines of `token<TAB>label`, with a blank line between posts. Further columns are ignored."""
    posts = []
    for first, rows in read_blocks(Path(path)):
        for number, row in enumerate(rows, first):
            if len(row) < 2 or not row[1].strip():
                raise InputError(f"{path}, line {number}: expected a token, a tab and a label")
        posts.append(LabelledPost([row[0] for row in rows], [row[1].strip() for row in rows]))
    if not posts:
        raise InputError(f"{path} has no labelled tokens")
    return posts
