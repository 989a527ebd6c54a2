"""Development sets made of training text that a draft of the model has not seen."""

import random
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from plainly.engine.arrays import F32, I64
from plainly.language.identifier import Identifier
from plainly.training.language.sources import TextSource
from plainly.traits import language_info, lingua_franca

#: Sources that many labels have. Held out whole, they stand for unseen genres.
UNSEEN_GENRES = ("udhr", "ntrex")
#: The log priors of the rarest labels that are tried on single words, and mixed with English.
_COMMON, _MAJOR = -6.0, -4.0

Rows = list[tuple[str, str]]  # a label and a text


class HeldOut(NamedTuple):
    """What the draft has not seen of one label."""

    lines: list[TextSource]  # a few lines of each source that it did learn from
    genres: list[TextSource]  # whole sources


class DevSet(NamedTuple):
    name: str
    weight: float
    texts: list[str]
    labels: I64
    prior: F32


def make_dev_sets(identifier: Identifier, held_out: Mapping[str, HeldOut]) -> list[DevSet]:
    def dev_set(name: str, weight: float, rows: Rows, prior: F32) -> DevSet:
        labels = np.array([identifier.labels.index(label) for label, _ in rows])
        return DevSet(name, weight, [text for _, text in rows], labels, prior)

    rng, everything = random.Random(0), identifier.log_prior()
    informal = list(_informal(held_out, rng))
    english = [row for row in informal if row[0] == lingua_franca()]
    dev_sets = [
        dev_set("English posts", 3, english, everything),
        dev_set(
            "other posts", 1, [row for row in informal if row[0] != lingua_franca()], everything
        ),
    ]
    for genre in UNSEEN_GENRES:
        # A label that has learned from the source would win on its subject alone.
        prior = everything.copy()
        for label, own in held_out.items():
            if any(source.name == genre for source in own.lines):
                prior[identifier.labels.index(label)] = -np.inf
        texts = {
            label: rng.sample(source.texts, len(source.texts))
            for label, own in held_out.items()
            for source in own.genres
            if source.name == genre
        }
        passages = [
            (label, " ".join(text.split()[-20:])[:160])
            for label, own in texts.items()
            for text in own[:25]
        ]
        mixed = list(_beside_english(passages, [text for _, text in english], rng))
        common = {
            label: own for label, own in texts.items() if language_info(label).log_prior >= _COMMON
        }
        equals = np.array([0 if label in common else -np.inf for label in identifier.labels])
        dev_sets += [
            dev_set(f"{genre} passages", 1, passages, prior),
            dev_set(f"{genre} with English", 0.25, mixed, prior),
            dev_set(f"{genre} words", 0.3, _runs(common, 1, rng), equals.astype("f4")),
            dev_set(f"{genre} pairs", 1.2, _runs(common, 2, rng), equals.astype("f4")),
        ]
    return dev_sets


def _informal(held_out: Mapping[str, HeldOut], rng: random.Random) -> Iterator[tuple[str, str]]:
    for label, own in held_out.items():
        for source in own.lines:
            texts = rng.sample(source.texts, len(source.texts))
            if source.social:
                yield from (
                    (label, text) for text in texts[: 3000 if label == lingua_franca() else 100]
                )
            elif source.name == "tatoeba" and language_info(label).log_prior > _COMMON:
                yield from ((label, text) for text in texts[:20])


def _beside_english(
    passages: Rows, english: Sequence[str], rng: random.Random
) -> Iterator[tuple[str, str]]:
    """The end of a passage, and then fewer words of an English post."""
    for label, text in passages:
        if (
            language_info(label).log_prior >= _MAJOR
            or lingua_franca() in language_info(label).borrows
        ):
            words = text.split()[-rng.randint(4, 10) :]
            loans = rng.choice(english).split()[: int(len(words) * rng.uniform(0.3, 0.9))]
            yield label, " ".join(words + loans)


def _runs(texts: Mapping[str, list[str]], length: int, rng: random.Random) -> Rows:
    """Single long words or pairs of them, without names."""
    rows = []
    for label, own in texts.items():
        runs = {
            " ".join(pair[:length])
            for text in own[:200]
            for pair in pairwise(text.split())
            if all(4 < len(word) < 25 and word == word.lower() for word in pair[:length])
        }
        rows += [(label, run) for run in rng.sample(sorted(runs), min(len(runs), 100))]
    return rows
