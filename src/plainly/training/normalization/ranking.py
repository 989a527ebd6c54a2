"""Turns examples into rows of features, by the kernels that normalize, and rows into trees."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from plainly.engine.arrays import F32, I32, U8, F32Matrix, U8Matrix
from plainly.engine.texts import from_strings
from plainly.engine.workspace import Workspace
from plainly.normalization import features as f
from plainly.normalization import lexicon as lex
from plainly.normalization.alphabet import TITLE_CASE, encode_all
from plainly.normalization.contexts import Options, Proposals
from plainly.normalization.forest import DEPTH, LEAVES, NO_TREES, RUN, Forest, add_log_odds
from plainly.normalization.normalizer import LearnedNormalizer, Passage, RepairSettings
from plainly.normalization.screening import SCREEN_START, screen_words
from plainly.training.normalization.examples import Aligned, Example, align

#: Where a word is wrong anyway and no candidate repairs it, a wrong one does less harm.
_LOST = 0.4
#: Of the wrong candidates whose log odds are already under _EASY, one in _THINNING is kept.
_EASY, _THINNING = -3.5, 4
_OF_CANDIDATE = f.WORD_FEATURES
#: Flags follow from the labels, and the rest are told by other features.
_HIDDEN = (lex.FLAGS, f.FIRST_SEEN + lex.FORM_FLAGS, _OF_CANDIDATE + lex.FLAGS)
_SET_BY_SCREEN = (f.NOISE, f.STRIPPED, _OF_CANDIDATE + f.PRIOR)
#: A candidate is never the worse for more of these. That helps where examples are few.
_ASSETS = (
    *(f.FIT_GAIN, f.CANDIDATE_FIT, f.POSTERIOR, f.POSTERIOR_LEAD, f.READING_LEAD, f.NOISY_CHANNEL),
    *(_OF_CANDIDATE + at for at in (f.MARGIN, f.OVER_EXPECTED, f.LEAD, f.PRIOR, f.RULE_CHANCE)),
    *(
        _OF_CANDIDATE + f.FIRST_EVIDENCE + at
        for at in (lex.PAIR_SHARE, lex.LABEL_SHARE, lex.LIST_SHARE)
    ),
)


class FeatureRows(NamedTuple):
    features: U8Matrix
    labels: U8
    weights: F32
    log_odds: F32  # what is known before the trees that these rows are for

    def take(self, chosen: Any) -> "FeatureRows":
        return FeatureRows(*(column[chosen] for column in self))


def join(parts: Sequence[FeatureRows], width: int = f.FEATURES) -> FeatureRows:
    empty = FeatureRows(
        np.zeros((0, width), np.uint8), np.zeros(0, np.uint8), *np.zeros((2, 0), np.float32)
    )
    return FeatureRows(
        *(np.concatenate(column) for column in zip(*(parts or [empty]), strict=True))
    )


def passage_of(workspace: Workspace, chunk: Aligned) -> Passage:
    count, tokens = len(chunk.is_known), chunk.tokens
    ids = workspace.lexemes.add_spans(chunk.buffer.data, tokens.starts[:count], tokens.ends[:count])
    return Passage(
        workspace,
        chunk.buffer,
        tokens._replace(words=ids),
        np.arange(len(chunk.rows), dtype=np.int32),
        np.zeros(len(chunk.rows), np.float32),
        np.ones(count, np.uint8),
    )


def _described(
    normalizer: LearnedNormalizer, examples: Sequence[Example], weights: F32Matrix
) -> Iterator[tuple[FeatureRows, I32]]:
    """The rows of each chunk, and for each row a number that its word and candidate share.

    `weights` has for each example its lesson's weight and caution.
    """
    workspace = Workspace()
    for chunk in align(examples, normalizer.language):
        for options, proposals in normalizer.options(
            passage_of(workspace, chunk), RepairSettings()
        ):
            labels, lost, known = labels_of(normalizer, chunk, options, proposals)
            own, caution = weights[chunk.rows.start + options.texts].T
            own = own * np.where(lost, _LOST, 1) * np.where(_looks_right(options), caution, 1)
            rows = FeatureRows(options.features, labels, own.astype(np.float32), options.log_odds)
            yield rows.take(known), options.candidates[known]


def _looks_right(options: Options) -> Any:
    """A change to such a word alters the meaning, and is easily overlooked."""
    rows = options.features
    is_name = (rows[:, f.CASING] == TITLE_CASE) & (rows[:, f.STARTS_SENTENCE] == 0)
    is_name &= rows[:, f.FIRST_PRIOR + f.CAPITAL_NOUNS] == 0
    return is_name | (rows[:, lex.STANDING] == lex.STANDARD)


def labels_of(
    normalizer: LearnedNormalizer, chunk: Aligned, options: Options, proposals: Proposals
) -> tuple[U8, Any, Any]:
    """Whether each option is right, its token needs a repair that none makes, and this is known."""
    forms = encode_all(normalizer.model.alphabet, [form for _, form in chunk.standards.values()])
    gold = {
        t: (span, form.encode())
        for (t, (span, _)), form in zip(chunk.standards.items(), forms, strict=True)
    }
    labels, needs = np.zeros(len(options.tokens), np.uint8), np.zeros(len(chunk.is_known), bool)
    needs[list(gold)] = True
    data, tokens = chunk.buffer.data, chunk.tokens
    for at in np.flatnonzero(needs[options.tokens]).tolist():
        token, size = options.tokens.item(at), options.features.item(at, _OF_CANDIDATE + f.SIZE)
        spelling = proposals.candidates.spellings[options.candidates[at], :size].tobytes()
        labels[at] = gold[token] == (proposals.span, spelling)
        written = data[tokens.starts[token] : tokens.ends[token]].tobytes()
        needs[token] &= not labels[at] and written != chunk.standards[token][1].encode()
    known = chunk.is_known[options.tokens]
    known &= (labels > 0) | chunk.is_known[options.tokens + proposals.span - 1]
    return labels, needs[options.tokens], known


def screen_rows(
    normalizer: LearnedNormalizer, examples: Sequence[Example], weights: F32Matrix
) -> FeatureRows:
    """A row for each distinct word, candidate and label, with the weight of all its uses."""
    parts, keys = [], [np.zeros(0, np.int64)]
    for rows, candidates in _described(normalizer, examples, weights):
        keys.append(2 * candidates.astype(np.int64) + rows.labels)
        parts.append(rows._replace(features=rows.features[:, : f.SCREEN_FEATURES]))
    rows = join(parts, f.SCREEN_FEATURES)
    _, firsts, places = np.unique(np.concatenate(keys), return_index=True, return_inverse=True)
    rows = rows.take(firsts)._replace(weights=np.bincount(places, rows.weights).astype(np.float32))
    rows.features[:, _SET_BY_SCREEN], rows.log_odds[:] = 0, SCREEN_START
    is_behind = rows.features[:, _OF_CANDIDATE + f.LEAD] < f.EVEN - lex.STEPS
    return _thinned(rows, is_behind & (rows.weights < 3))


def context_rows(
    normalizer: LearnedNormalizer, examples: Sequence[Example], weights: F32Matrix
) -> FeatureRows:
    rows = join([rows for rows, _ in _described(normalizer, examples, weights)])
    return _thinned(rows, rows.log_odds < _EASY)


def suggestion_rows(normalizer: LearnedNormalizer, pairs: Sequence[tuple[str, str]]) -> FeatureRows:
    """For written words, each alone, and their standard forms."""
    written, standard = [pair[0] for pair in pairs], [pair[1] for pair in pairs]
    found = screen_words(normalizer.tables, normalizer.wide_screen, from_strings(written))
    candidates, offsets = found.candidates
    owners = np.repeat(np.arange(len(pairs)), np.diff(offsets))
    features = np.hstack([found.features[owners], candidates.features[: len(owners)]])
    gold = encode_all(normalizer.model.alphabet, standard)
    sizes = candidates.features[: len(owners), f.SIZE].tolist()
    labels = np.array(
        [
            candidates.spellings[at, : sizes[at]].tobytes() == gold[owner].encode()
            for at, owner in enumerate(owners.tolist())
        ],
        np.uint8,
    )
    features[:, _SET_BY_SCREEN] = 0
    rows = FeatureRows(
        features,
        labels,
        np.ones(len(owners), np.float32),
        np.full(len(owners), SCREEN_START, np.float32),
    )
    return _thinned(rows, features[:, _OF_CANDIDATE + f.LEAD] < f.EVEN - 3 * lex.STEPS)


def _thinned(rows: FeatureRows, is_easy: Any) -> FeatureRows:
    """Most rows are plainly wrong candidates. A weighted sample of those teaches as much."""
    is_easy = is_easy & (rows.labels == 0)
    rows.weights[is_easy] *= _THINNING
    return rows.take(
        ~is_easy | (np.random.default_rng(0).integers(_THINNING, size=len(is_easy)) == 0)
    )


def sample(rows: FeatureRows, most: int) -> FeatureRows:
    """About `most` rows, drawn by how wrong their log odds are, and weighted to make up for it."""
    if len(rows.labels) <= most:
        return rows
    errors = np.abs(rows.labels - 1 / (1 + np.exp(-rows.log_odds)))
    worth = rows.weights * (np.sqrt(errors) + 0.02)
    chances = worth * most / worth.sum()
    for _ in range(5):
        chances = np.minimum(chances * most / np.minimum(chances, 1).sum(), 1)
    kept = np.random.default_rng(0).random(len(chances)) < chances
    return rows._replace(weights=(rows.weights / chances).astype(np.float32)).take(kept)


def after(rows: FeatureRows, forest: Forest, limit: float = np.inf) -> FeatureRows:
    """The rows with the trees counted in their log odds."""
    log_odds = rows.log_odds.copy()
    add_log_odds(forest, rows.features, limit, log_odds)
    return rows._replace(log_odds=log_odds)


def train_forest(
    rows: FeatureRows, runs: int, rate: float, leaves: int = LEAVES - 8, least: float = 2
) -> Forest:
    """`runs` runs of trees by LightGBM. `least` is the least Hessian in a leaf."""
    import lightgbm

    if not len(rows.labels):
        return NO_TREES
    settings = {
        "objective": "binary",
        "learning_rate": rate,
        "max_depth": DEPTH,
        "num_leaves": leaves,
        "min_data_in_leaf": min(20, 1 + len(rows.labels) // 100),
        "min_sum_hessian_in_leaf": least,
        "max_delta_step": 3,
        "feature_fraction": 0.4,
        "lambda_l2": 5 * least,
        "max_bin": 63,
        "monotone_constraints": [int(at in _ASSETS) for at in range(rows.features.shape[1])],
        "deterministic": True,
        "force_col_wise": True,
        "seed": 0,
        "verbose": -1,
    }
    features = rows.features.astype(np.float32)
    features[:, [at for at in _HIDDEN if at < features.shape[1]]] = 0
    data = lightgbm.Dataset(features, rows.labels, weight=rows.weights, init_score=rows.log_odds)
    forest = Forest(
        np.zeros((runs * RUN, LEAVES), np.uint8),
        np.full((runs * RUN, LEAVES), 255, np.uint8),
        np.zeros((runs * RUN, LEAVES), np.float32),
    )
    for at, tree in enumerate(lightgbm.train(settings, data, runs * RUN).dump_model()["tree_info"]):
        _place(tree["tree_structure"], 1, *(table[at] for table in forest))
    return Forest._make(table.ravel() for table in forest)


def _place(node: dict[str, Any], at: int, features: U8, thresholds: U8, leaves: F32) -> None:
    """Write a subtree into a complete tree. Under an early leaf, every path goes left."""
    if "leaf_value" in node:
        while at < LEAVES:
            at *= 2
        leaves[at - LEAVES] = np.float16(node["leaf_value"])  # fewer bits pack smaller
        return
    features[at], thresholds[at] = node["split_feature"], min(int(node["threshold"]), 255)
    _place(node["left_child"], 2 * at, features, thresholds, leaves)
    _place(node["right_child"], 2 * at + 1, features, thresholds, leaves)
