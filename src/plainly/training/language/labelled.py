"""Reads labelled texts from a user's files."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path

from plainly.errors import InputError
from plainly.files.formats import Format
from plainly.files.options import Note, ReadOptions
from plainly.files.reading import read_texts

_HEADERS = {f"{name}\ttext" for name in ("label", "lang", "language")}


def read_labelled(
    paths: Sequence[Path], options: ReadOptions, label_column: str, note: Note
) -> tuple[list[str], list[str]]:
    """The texts and their labels: two columns if `options` names one, else `label<TAB>text`."""
    texts, labels = [], []
    for path in paths:
        if options.column is None:
            rows = _from_lines(path, replace(options, format=Format.TXT), note)
        else:
            rows = _from_columns(path, options, label_column, note)
        for label, text in rows:
            labels.append(label)
            texts.append(text)
    return texts, labels


def _cells(path: Path, options: ReadOptions, note: Note) -> Iterator[str | None]:
    return chain.from_iterable(read_texts(path, options, note))


def _from_lines(path: Path, options: ReadOptions, note: Note) -> Iterator[tuple[str, str]]:
    for number, line in enumerate(_cells(path, options, note), 1):
        if not line or not line.strip() or (number == 1 and line.lower() in _HEADERS):
            continue
        label, tab, text = line.partition("\t")
        if not tab or not label.strip():
            raise InputError(
                f"{path}, line {number}: expected a label, a tab and a text "
                "(for a table, give --column and --label-column)"
            )
        yield label.strip(), text


def _from_columns(
    path: Path, options: ReadOptions, label_column: str, note: Note
) -> Iterator[tuple[str, str]]:
    labels = list(_cells(path, replace(options, column=label_column), note))
    skipped = 0
    for label, text in zip(labels, _cells(path, options, note), strict=True):
        if label and label.strip() and text:
            yield label.strip(), text
        else:
            skipped += 1
    if skipped:
        note(f"{path}: left out {skipped:,} of {len(labels):,} rows, which lack a label or a text")
