"""Reads the posts, word lists and errors of prose that models have labelled or written."""

import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from plainly.text_file import read_lines
from plainly.training.corpora import read_rows
from plainly.training.normalization.examples import Example, Repair, post_hash
from plainly.training.normalization.pairs import read_pairs

_FOLDER = Path(__file__).parent
_MARKED = re.compile(r"\{([^{}|]+)\|([^{}|]+)\}")


class ListedForm(NamedTuple):
    readings: dict[str, int]  # in percent; the form itself is a reading too
    is_deliberate: bool


def read_columns(path: Path) -> list[tuple[str, str]]:
    """The first two columns of a table, if the file exists."""
    rows = read_rows(path) if path.is_file() else []
    return [(row[0], row[1]) for row in rows if len(row) > 1]


def _lines(name: str) -> list[str]:
    path = _FOLDER / name
    return [line for line in read_lines(path) if line[:2] != "# "] if path.is_file() else []


def listed_forms(language: str) -> dict[str, ListedForm]:
    """From lines of `written<TAB>kind<TAB>reading:percent|...`."""
    found = {}
    for line in _lines(f"lists/{language}.tsv"):
        written, kind, readings = line.split("\t")
        shares = (reading.partition(":") for reading in readings.split("|"))
        own = {form or written: int(share or 100) for form, _, share in shares}
        found[written] = ListedForm(own, kind == "deliberate")
    return found


def written_posts(language: str) -> list[Example]:
    """From lines that have each repair in its place, as `{written|standard}`."""
    return list(map(_example_of_line, _lines(f"written/{language}.txt")))


def _example_of_line(line: str) -> Example:
    text, *rest = _MARKED.split(line)
    repairs = []
    for written, standard, after in zip(rest[::3], rest[1::3], rest[2::3], strict=True):
        repairs.append(Repair(len(text), len(text) + len(written), standard))
        text += written + after
    return Example(text, repairs)


def prose_errors(language: str) -> dict[str, str]:
    """The normalizer's alarms in the prose that are real errors, each with its standard form."""
    rows = (line.split("\t") for line in _lines(f"alarms/{language}.tsv"))
    return {written: standard for written, standard in rows if standard not in ("", "?")}


def read_labels(language: str, part: str) -> dict[str, list[Repair]]:
    """By the hash of their post."""
    labels = defaultdict[str, list[Repair]](list)
    for line in _lines(f"labels/{language}.{part}.tsv")[1:]:
        post, start, written, standard = [*line.split("\t"), "", "", ""][:4]
        labels[post] += [Repair(int(start), int(start) + len(written), standard)] if start else []
    return labels


def labelled_posts(data: Path, language: str, *parts: str) -> list[Example]:
    """The model-labelled posts, found in the corpora by their hashes."""
    labels = {part: read_labels(language, part) for part in parts}
    wanted = {post for own in labels.values() for post in own}
    texts = (text for text in _all_posts(data, language)) if wanted else ()
    text_of = {code: text for text in texts if (code := post_hash(text)) in wanted}
    dev = set() if "dev" in parts or "second" in parts else set(read_labels(language, "dev"))
    whole = {post for part in parts if part != "words" for post in labels[part]}
    return [
        Example(text_of[post], sorted(repairs), is_whole=part != "words")
        for part in parts
        for post, repairs in labels[part].items()
        if post in text_of and post not in dev and (part != "words" or post not in whole)
    ]


def _all_posts(data: Path, language: str) -> Iterator[str]:
    for folder in ("raw", "today"):
        for path in sorted(data.glob(f"{folder}/{language}.*.txt.xz")):
            yield from read_lines(path)
    for path in sorted(data.glob(f"lexnorm/{language}.*.norm.xz")):
        yield from (" ".join(written for written, _ in post) for post in read_pairs(path))
    for name in ("tweets", "romanized"):
        rows = read_columns(data / f"langid/dev/{name}.tsv.xz")
        yield from (text for label, text in rows if label == language)
