"""Turns examples into rows of features, and rows into a forest."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from plainly.engine.arrays import F32, U8, U8Matrix
from plainly.engine.kernel import kernel
from plainly.engine.workspace import Workspace
from plainly.normalization import features as f
from plainly.normalization.candidates import QUICK, THOROUGH, WIDE
from plainly.normalization.choosing import Task
from plainly.normalization.forest import DEPTH, LEAVES, NO_TREES, RUN, Forest, log_odds
from plainly.normalization.hashed import STEPS
from plainly.normalization.lexicon import LABEL_SHARE, PAIR_SHARE, STANDING, UNCOMMON, WORD_CLASS
from plainly.normalization.model import Knowledge, Model
from plainly.normalization.normalizer import LearnedNormalizer
from plainly.normalization.weighing import weigh
from plainly.training.normalization.alphabets import spell_all
from plainly.training.normalization.pairs import Example

NORMALIZING = Task(NO_TREES, 0.5, False, QUICK)
CORRECTING = NORMALIZING._replace(effort=THOROUGH)
SUGGESTING = NORMALIZING._replace(effort=WIDE)
_BATCH = 5000
_THINNING = 5
_LOST = 0.4
_UNLIKELY = -2.5  # log odds under which a candidate may be given up early

_OF_CANDIDATE = f.WORD_FEATURES
#: A candidate is never the worse for more of these. That keeps rankers sane where examples are few.
_ASSETS = (f.USAGE_GAIN, f.READING_LEAD, f.CANDIDATE_FIT + f.USAGE, f.POSTERIOR, f.POSTERIOR_LEAD)


class Exercise(NamedTuple):
    knowledge: Knowledge
    task: Task
    examples: Sequence[Example]
    weight: float = 1
    hides_errors: bool = False  # whether real-word errors in it pass for right
    is_contrived: bool = False  # whether it misleads about how often a word needs a change


class Rows(NamedTuple):
    features: U8Matrix
    labels: U8
    weights: F32


def join(*parts: Rows) -> Rows:
    return Rows(*(np.concatenate(column) for column in zip(*parts, strict=True)))


def rows_of(exercises: Sequence[Exercise], screen: Forest) -> Rows:
    return join(*(_rows_of(exercise, screen) for exercise in exercises))


def _rows_of(exercise: Exercise, screen: Forest) -> Rows:
    knowledge, task, examples, weight, hides_errors, _ = exercise
    knowledge = knowledge._replace(screen=screen)
    normalizer = LearnedNormalizer(Model(knowledge, NO_TREES, NO_TREES, NO_TREES), "")
    workspace, parts = Workspace(), []
    for start in range(0, max(len(examples), 1), _BATCH):
        batch = examples[start : start + _BATCH]
        found = weigh(normalizer, task, [[w for w, _ in post] for post in batch], workspace)
        forms = [form for post in batch for _, form in post]
        gold = spell_all(knowledge.alphabet, (form or "" for form in forms))
        is_known = np.array([form is not None and form != "" for form in forms], bool)[found.tokens]
        joins_next = np.array([form == "" for form in [*forms[1:], None]], bool)[found.tokens]
        is_merge = found.features[:, f.WORD_FEATURES + f.SOURCE] == f.MERGED_WITH_NEXT
        tokens = found.tokens.tolist()
        matches = np.array(
            [gold[t] == s for t, s in zip(tokens, found.spellings, strict=True)], bool
        )
        is_right = matches & (joins_next == is_merge)
        # Where a word is wrong anyway and no candidate repairs it, a wrong one does less harm.
        is_lost = np.array([w != s for post in batch for w, s in post], bool)
        is_lost[found.tokens[is_right]] = False
        weights = np.where(is_lost[found.tokens], _LOST * weight, weight).astype(np.float32)
        labels = is_right.astype(np.uint8)
        parts.append(Rows(found.features[is_known], labels[is_known], weights[is_known]))
    rows = _thinned(join(*parts))
    # The number of a class says nothing by itself.
    rows.features[:, [WORD_CLASS, _OF_CANDIDATE + WORD_CLASS]] = 0
    if task.effort != QUICK:  # the screen has learned what to normalize
        rows.features[:, [_OF_CANDIDATE + f.PRIOR, f.POSTERIOR, f.POSTERIOR_LEAD]] = 0
    return _without_natural_errors(rows) if hides_errors else rows


def without_context(rows: Rows) -> Rows:
    """The rows as the screen will see them."""
    features = rows.features[:, : f.WRITTEN_FIT].copy()
    features[:, [f.NOISINESS, f.CANDIDATES, _OF_CANDIDATE + f.PRIOR]] = 0
    return rows._replace(features=features)


def _thinned(rows: Rows) -> Rows:
    """Most rows are plainly wrong candidates. A weighted sample of those teaches as much."""
    word, candidate = rows.features, rows.features[:, f.WORD_FEATURES :]
    evidence = candidate[:, f.FIRST_EVIDENCE :]
    is_rare = (evidence[:, PAIR_SHARE] < 10) & (evidence[:, LABEL_SHARE] < 10)
    is_behind = (candidate[:, f.LEAD] < 128 - STEPS) & (word[:, f.CONTEXT_LEAD] < 128 - STEPS)
    easy = (rows.labels == 0) & is_rare & (is_behind | (word[:, STANDING] >= UNCOMMON))
    kept = ~easy | (np.random.default_rng(0).integers(_THINNING, size=len(easy)) == 0)
    weights = np.where(easy, rows.weights * _THINNING, rows.weights)
    return Rows(rows.features[kept], rows.labels[kept], weights[kept])


def _without_natural_errors(rows: Rows) -> Rows:
    """Raw posts hold real-word errors that are labelled as right. Their context gives them away."""
    is_listed = rows.features[:, f.WORD_FEATURES + f.FIRST_EVIDENCE + LABEL_SHARE] > 0
    fits_far_better = rows.features[:, f.LIFT_GAIN] > 128 + 2 * STEPS
    kept = (rows.labels == 1) | ~(is_listed & fits_far_better)
    return Rows(rows.features[kept], rows.labels[kept], rows.weights[kept])


def train_forest(rows: Rows, runs: int, rate: float = 0.1, start: Forest = NO_TREES) -> Forest:
    """Add `runs` runs of trees to `start`."""
    import lightgbm

    features = np.zeros((runs * RUN, LEAVES), np.uint8)
    thresholds = np.full((runs * RUN, LEAVES), 255, np.uint8)
    leaves = np.zeros((runs * RUN, LEAVES), np.float32)
    if len(set(rows.labels.tolist())) < 2:
        leaves[0] = 0 if len(start.floors) else 5 if rows.labels.any() else -5
    else:
        settings = {
            "objective": "binary",
            "learning_rate": rate,
            "max_depth": DEPTH,
            "num_leaves": 40,
            "min_data_in_leaf": min(20, 1 + len(rows.labels) // 100),
            "feature_fraction": 0.4,
            "lambda_l2": 5,
            "max_bin": 63,
            "monotone_constraints": [int(at in _ASSETS) for at in range(rows.features.shape[1])],
            "deterministic": True,
            "force_col_wise": True,
            "seed": 0,
            "verbose": -1,
        }
        score = all_log_odds(start, rows.features) if len(start.floors) else None
        data = lightgbm.Dataset(rows.features, rows.labels, weight=rows.weights, init_score=score)
        trees = lightgbm.train(settings, data, runs * RUN).dump_model()["tree_info"]
        for row, tree in enumerate(trees):
            _place(tree["tree_structure"], 1, features[row], thresholds[row], leaves[row])
    grown = Forest(features, thresholds, leaves, np.zeros(runs, np.float32))
    forest = Forest(*map(_appended, start, grown))
    return forest._replace(floors=_floors(forest, rows.features))


def all_log_odds(forest: Forest, features: U8Matrix) -> F32:
    odds = np.empty(len(features), np.float32)
    _weigh_rows(forest, features, odds)
    return odds


@kernel
def _weigh_rows(forest: Forest, features: U8Matrix, out: F32) -> None:
    for row in range(len(out)):
        out[row] = log_odds(forest, features[row], True)


def _appended(old: Any, new: Any) -> Any:
    return np.append(old, new)


def _place(node: dict[str, Any], at: int, features: U8, thresholds: U8, leaves: F32) -> None:
    """Write a subtree into a complete tree. Under an early leaf, every path goes left."""
    if "leaf_value" in node:
        while at < LEAVES:
            at *= 2
        leaves[at - LEAVES] = node["leaf_value"]
        return
    features[at], thresholds[at] = node["split_feature"], min(int(node["threshold"]), 255)
    _place(node["left_child"], 2 * at, features, thresholds, leaves)
    _place(node["right_child"], 2 * at + 1, features, thresholds, leaves)


def _floors(forest: Forest, features: U8Matrix) -> F32:
    """After each run: a sum below which hardly any likely candidate ever is."""
    sample = features[:: 1 + len(features) // 60_000]
    likely = sample[all_log_odds(forest, np.ascontiguousarray(sample)) > _UNLIKELY]
    floors = np.full(len(forest.floors), -100, np.float32)
    for run in range(len(floors) if len(likely) > 200 else 0):
        first_runs = forest._replace(floors=floors[: run + 1])
        floors[run] = np.quantile(all_log_odds(first_runs, likely), 0.002)
    return floors
