"""Chooses the words that are worth their room in the model."""

from collections.abc import Mapping
from itertools import pairwise

import numpy as np

from plainly.engine.arrays import F64, I64, F32Matrix
from plainly.language.feature_table import FeatureTable
from plainly.language.model import IdentifierModel
from plainly.training.language.balance import letter_scores
from plainly.training.language.lexicon import UnigramModel
from plainly.training.language.packing import weights_table
from plainly.training.language.tables import ENTRIES_PER_BUCKET
from plainly.training.language.vocabulary import joined

_LEVELS = 64
_BLOCK = 20_000
#: An entry this far behind the word's best one can never count.
_HOPELESS = 11.0
#: What any entry is worth, beside its effect on the answer: it spares the scoring of letters.
_FOR_SPEED = 0.05
_CHANCE = 0.02


def word_table(
    model: IdentifierModel, lexicons: Mapping[int, UnigramModel], room: int
) -> FeatureTable:
    """The `room` entries that most improve on the letters' verdict, weighed by their frequency."""
    words = joined([lexicon.words for lexicon in lexicons.values()])
    logs = np.log(np.concatenate([lexicon.probabilities for lexicon in lexicons.values()]))
    labels = np.repeat(list(lexicons), [len(one.probabilities) for one in lexicons.values()])
    order = np.argsort(words.codes, kind="stable")
    codes, logs, labels = words.codes[order], logs[order], labels[order]
    firsts = np.flatnonzero(np.diff(codes, prepend=codes[0] - 1))
    which = np.repeat(np.arange(len(firsts)), np.diff(firsts, append=len(codes)))
    gains = np.zeros(len(codes))
    for first, stop in pairwise([*range(0, len(firsts), _BLOCK), len(firsts)]):
        entries = slice(*np.searchsorted(which, [first, stop]))
        scores = letter_scores(model, words.take(order[firsts[first:stop]]))
        gains[entries] = _gains(scores, which[entries] - first, labels[entries], logs[entries])
    worth = np.log(gains + _FOR_SPEED) + 0.6 * logs + 0.15 * model.prior[labels]
    worth[logs < np.maximum.reduceat(logs, firsts)[which] - _HOPELESS] = -np.inf
    kept = np.argsort(-worth, kind="stable")[: min(room, int(np.isfinite(worth).sum()))]
    return weights_table(codes[kept], labels[kept], logs[kept], ENTRIES_PER_BUCKET, _LEVELS)


def _gains(scores: F32Matrix, rows: I64, labels: I64, logs: F64) -> F64:
    """How much likelier each entry makes its label. `scores` has a row per word, by letters."""
    spelled = scores[rows, labels]
    scores[rows, labels] = -np.inf
    listed = np.maximum(logs, spelled)
    firsts = np.flatnonzero(np.diff(rows, prepend=-1))
    totals = np.logaddexp(scores.max(axis=1), np.logaddexp.reduceat(listed, firsts))
    share = np.minimum(np.exp(listed - totals[rows]), 1 - 1e-12)
    without = share * np.exp(spelled - listed)
    alone = np.log((share + _CHANCE) / (without / (without + 1 - share) + _CHANCE))
    # In a sentence, a word also counts for a label that it does not make the best.
    return np.asarray(alone + 0.1 * np.minimum(listed - spelled, 5) * (share < 0.5))
