"""Builds the shipped normalizers."""

from pathlib import Path

from plainly.normalization.model import save
from plainly.training.normalization.background import ENGLISH_SIZE, USUAL_SIZE, build_background
from plainly.training.normalization.course import Course, prepare
from plainly.training.normalization.pairs import read_pairs
from plainly.training.normalization.sources import shipped_sources
from plainly.training.normalization.trainer import train_models

#: The languages that are trained together.
GROUPS = (("en",), ("da", "de", "es", "hr", "id", "it", "nl", "sl", "sr", "tr", "id-en", "tr-de"))


def course_for(data: Path, language: str) -> Course:
    sources = shipped_sources(data, language)
    background = build_background(sources, ENGLISH_SIZE if language == "en" else USUAL_SIZE)
    # Twelve languages' raw texts and word lists would take gigabytes.
    sources.posts, sources.prose = [], []
    sources.frequencies, sources.elsewhere, sources.standings = {}, {}, {}
    return prepare(background, sources, read_pairs(data / f"lexnorm/{language}.train.norm.xz"))


def build(data: Path, models: Path) -> None:
    for group in GROUPS:
        trained = train_models([course_for(data, language) for language in group])
        for language, model in zip(group, trained, strict=True):
            save(models / f"normalizer.{language}.plainly", model, language)
