"""Harm to English prose of domains that are left out of training. It builds three normalizers."""

from pathlib import Path
from tempfile import TemporaryDirectory

import plainly
from benchmarks.common import print_table
from benchmarks.normalization_noise import (
    HARM_HEADER,
    changed_and_harmed,
    unseen_sentences,
    with_mean,
)
from plainly.normalization.model import shipped_ranker
from plainly.training.normalization import recipe
from plainly.training.normalization.alphabets import recipes
from plainly.training.normalization.model_labelled import prose_errors

FOLDS = 3
#: The context network is trained on this many million examples, to save time.
MILLIONS = 15


def built_without(data, left_out, folder):
    """The shared ranker, which holds no words, is the shipped one."""
    (folder / "prose").mkdir()
    for path in (*data.iterdir(), *data.glob("prose/*")):
        if path.name != "prose" and path not in left_out:
            (folder / path.relative_to(data)).symlink_to(path.resolve())
    found = recipe.training_set(folder, "en", *recipe.model_language(folder, "en"))
    recipe.save_language(
        folder, found, found.context_rows(shipped_ranker().screen), shipped_ranker()
    )
    return plainly.Pipeline(normalizer=folder / "en.plainly")


def run(data):
    recipes()["en"]["network"][-1] = MILLIONS
    paths, rows = sorted(data.glob("prose/en.*.txt.xz")), []
    for fold in range(FOLDS):
        with TemporaryDirectory() as folder:
            pipeline = built_without(data, paths[fold::FOLDS], Path(folder))
        for path in paths[fold::FOLDS]:
            texts = unseen_sentences(path)
            row = changed_and_harmed(pipeline, texts, prose_errors("en"))
            rows.append([path.name.split(".")[1], len(texts), *row])
    print_table("English prose, with its domain left out", HARM_HEADER, with_mean(sorted(rows)))
