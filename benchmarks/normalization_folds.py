"""ERR beside MFR by cross-validation on the training files, since most dev files are tiny."""

from collections import defaultdict
from pathlib import Path
from statistics import mean
from tempfile import TemporaryDirectory

import plainly
from benchmarks.common import print_table
from plainly.normalization.forest import NO_TREES
from plainly.normalization.model import Model, save
from plainly.training.normalization.course import FOLDS, normalizing
from plainly.training.normalization.own import norms_of
from plainly.training.normalization.pairs import (
    Score,
    most_frequent_replacements,
    read_pairs,
    score,
)
from plainly.training.normalization.recipe import GROUPS, course_for
from plainly.training.normalization.trainer import train_rankers, train_screen

#: The folds that are tested together. Each language's background is built once and serves all.
ROUNDS = ((0, 1), (2, 3), (4,))


def held_out_models(courses):
    """Each fold of each course, with a model whose tables and trees have not seen that fold."""
    exercises = [normalizing(course) for course in courses]
    for tested in ROUNDS:
        taught = [[one for at, one in enumerate(own) if at not in tested] for own in exercises]
        screen = train_screen(taught)
        for course, forest in zip(courses, train_rankers(taught, screen), strict=True):
            for fold in tested:
                knowledge = course.folds[fold].blind._replace(screen=screen)
                yield course.sources.language, fold, Model(knowledge, forest, NO_TREES, NO_TREES)


def fold_scores(posts, fold, language, path):
    """Ours, MFR's, and ours on the words that the other folds lack."""
    test = posts[fold::FOLDS]
    train = [post for row, post in enumerate(posts) if row % FOLDS != fold]
    norms = norms_of(plainly.Pipeline(normalizer=path), test, language)
    unseen = score(test, norms, leaving_out=(word for post in train for word, _ in post))
    return score(test, norms), score(test, most_frequent_replacements(train, test)), unseen


def run(data):
    scores = defaultdict(list)
    with TemporaryDirectory() as folder:
        for group in GROUPS:
            for language, fold, model in held_out_models([course_for(data, own) for own in group]):
                save(path := Path(folder) / f"{language}.{fold}", model, language)
                posts = read_pairs(data / f"lexnorm/{language}.train.norm.xz")
                scores[language].append(fold_scores(posts, fold, language, path))
    rows = []
    for language, folds in scores.items():
        ours, baseline, unseen = (
            Score(*map(sum, zip(*kind, strict=True))) for kind in zip(*folds, strict=True)
        )
        rows.append([language, ours.needed, baseline.err, ours.err, ours.err - baseline.err])
        rows[-1] += [unseen.err, ours.precision, ours.recall]
    means = [mean(row[column] for row in rows if row[0] != "id") for column in range(2, 8)]
    header = ["", "tokens to change", "MFR", "ERR", "gain", "ERR, unseen words", "P", "R"]
    print_table("Normalization, five folds", header, [*rows, ["MultiLexNorm's 12", "", *means]])
