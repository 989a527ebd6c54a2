"""Builds the shipped normalizers."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np

from plainly.normalization.model import Model, save
from plainly.training.normalization.background import ENGLISH_SIZE, USUAL_SIZE, build_background
from plainly.training.normalization.pairs import read_pairs
from plainly.training.normalization.rankers import Rows, join, train_forest
from plainly.training.normalization.sources import shipped_sources
from plainly.training.normalization.trainer import Lessons, finish, prepare

OTHERS = ("da", "de", "es", "hr", "id", "it", "nl", "sl", "sr", "tr", "id-en", "tr-de")
_SHARED_ROWS = 40_000  # per language


def lessons_for(data: Path, language: str) -> Lessons:
    sources = shipped_sources(data, language)
    background = build_background(sources, ENGLISH_SIZE if language == "en" else USUAL_SIZE)
    return prepare(background, sources, read_pairs(data / f"lexnorm/{language}.train.norm.xz"))


def finish_together(lessons: Mapping[str, Lessons]) -> dict[str, Model]:
    """Most languages have few pairs, so their rankers start from one that all of them trained."""
    shared = [
        train_forest(join(*(_sample(own[task]) for own in lessons.values())), runs)  # type: ignore[arg-type]
        for task, runs in ((1, 12), (2, 6), (3, 6))
    ]
    return {language: finish(own, 5, shared) for language, own in lessons.items()}


def _sample(rows: Rows) -> Rows:
    chosen = np.random.default_rng(0).permutation(len(rows.labels))[:_SHARED_ROWS]
    return Rows(rows.features[chosen], rows.labels[chosen], rows.weights[chosen])


def build(data: Path, models: Path) -> None:
    save(models / "normalizer.en.plainly", finish(lessons_for(data, "en"), 20), "en")
    others = finish_together({language: lessons_for(data, language) for language in OTHERS})
    for language, model in others.items():
        save(models / f"normalizer.{language}.plainly", model, language)
