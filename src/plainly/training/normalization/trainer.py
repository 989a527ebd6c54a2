"""Trains normalizers from their courses."""

from collections.abc import Sequence

import numpy as np

from plainly.normalization.forest import NO_TREES, Forest
from plainly.normalization.model import Model
from plainly.training.normalization.course import Course, correcting, normalizing, suggesting
from plainly.training.normalization.rankers import (
    Exercise,
    Rows,
    join,
    rows_of,
    train_forest,
    without_context,
)
from plainly.training.normalization.settling import settled

_SHARED_ROWS = 40_000  # per language
_SCREEN_RUNS, _SCREEN_RATE = 3, 0.3
#: For normalizing, correcting and suggesting: runs of trees and their rate, for a language alone.
_ALONE = ((14, 0.1), (20, 0.05), (20, 0.1))
#: Runs of trees that languages share, and those that each adds.
_SHARED, _OWN = (8, 6, 6), 7


def train_models(courses: Sequence[Course]) -> list[Model]:
    """Most languages have few pairs, so those trained together share what their rankers learn."""
    exercises = [normalizing(course) for course in courses]
    screen = train_screen(exercises)
    rankers = [
        train_rankers(own, screen, task)
        for task, own in enumerate(
            (exercises, list(map(correcting, courses)), list(map(suggesting, courses)))
        )
    ]
    return [
        Model(settled(course.knowledge._replace(screen=screen)), *forests)
        for course, *forests in zip(courses, *rankers, strict=True)
    ]


def refined(model: Model, course: Course) -> Model:
    """`model`, with further trees for a course that was prepared from its knowledge."""
    screen = model.knowledge.screen
    forests = (
        train_forest(rows_of(exercises(course), screen), 10, 0.05, start)
        for exercises, start in zip((normalizing, correcting, suggesting), model[1:], strict=True)
    )
    return Model(settled(course.knowledge), *forests)


def train_screen(exercises: Sequence[Sequence[Exercise]]) -> Forest:
    rows = rows_of([one for own in exercises for one in own if not one.is_contrived], NO_TREES)
    return train_forest(without_context(rows), _SCREEN_RUNS, _SCREEN_RATE)


def train_rankers(
    exercises: Sequence[Sequence[Exercise]], screen: Forest, task: int = 0
) -> list[Forest]:
    rows = [rows_of(own, screen) for own in exercises]
    if len(rows) == 1:
        return [train_forest(rows[0], *_ALONE[task])]
    shared = train_forest(join(*map(_sample, rows)), _SHARED[task])
    return [train_forest(own, _OWN, 0.05, shared) for own in rows]


def _sample(rows: Rows) -> Rows:
    chosen = np.random.default_rng(0).permutation(len(rows.labels))[:_SHARED_ROWS]
    return Rows(rows.features[chosen], rows.labels[chosen], rows.weights[chosen])
