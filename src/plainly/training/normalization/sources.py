"""Reads the corpora, labels and lists that say what written forms stand for."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from plainly.normalization.shipped import parts_of
from plainly.training.normalization.alphabets import recipe_of
from plainly.training.normalization.examples import Example, Repair, example_of
from plainly.training.normalization.model_labelled import (
    labelled_posts,
    listed_forms,
    prose_errors,
    read_columns,
    written_posts,
)
from plainly.training.normalization.pairs import Post, read_pairs
from plainly.traits import lingua_franca


@dataclass
class Annotations:
    pairs: list[Example] = field(default_factory=list)  # labelled by people
    labels: list[Example] = field(default_factory=list)  # model-labelled
    written: list[Example] = field(default_factory=list)  # model-written
    #: Labelled by people, who marked only misspellings, and overlooked many.
    spelling: list[Example] = field(default_factory=list)
    #: Readings of written forms, in percent; the form itself is a reading too.
    listed: dict[str, dict[str, int]] = field(default_factory=dict)
    #: For listed forms: whether they are written on purpose.
    deliberate: dict[str, bool] = field(default_factory=dict)
    slang: list[tuple[str, str]] = field(default_factory=list)
    misspellings: list[tuple[str, str]] = field(default_factory=list)
    kindred: list[Example] = field(default_factory=list)


def read_sentences(path: Path) -> list[Post]:
    pairs = read_columns(path)
    return [list(zip(noisy.split(" "), clean.split(" "), strict=True)) for noisy, clean in pairs]


def annotations(data: Path, language: str) -> Annotations:
    found = Annotations(pairs=_corpus(data, language))
    found.pairs += _corpus(data, f"{language}.more")
    for kin in recipe_of(language)["kindred"].split():
        found.kindred += _corpus(data, kin)
    for part in parts_of(language):
        labelled = labelled_posts(data, part, "words", "train")
        (found.labels if part == language else found.kindred).extend(labelled)
        (found.written if part == language else found.kindred).extend(written_posts(part))
        found.slang += read_columns(data / f"slang/{part}.tsv.xz")
        if part != lingua_franca() or part == language:  # too many of its forms are words in a mix
            for written, form in listed_forms(part).items():
                found.listed[written], found.deliberate[written] = form
            found.misspellings += prose_errors(part).items()
    if language == lingua_franca():
        found.misspellings += read_columns(data / "spelling/words.train.tsv.xz")
        # Only spelling is marked in these, so their texting forms are not known to stay.
        for text, repairs, _ in map(
            example_of, read_sentences(data / "spelling/context.train.tsv.xz")
        ):
            found.spelling.append(Example(text, [*repairs, *_texting_forms(text, found)]))
    return found


def _texting_forms(text: str, found: Annotations) -> Iterator[Repair]:
    start = 0
    for word in text.split(" "):
        form = word.lower()
        if found.deliberate.get(form) and found.listed[form].get(form, 0) < 10:
            yield Repair(start, start + len(word), None)
        start += len(word) + 1


def _corpus(data: Path, name: str) -> list[Example]:
    path = data / f"lexnorm/{name}.train.norm.xz"
    return list(map(example_of, read_pairs(path))) if path.is_file() else []
