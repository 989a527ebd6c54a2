"""Trains the sentence model: logistic regression on the gaps that the rules leave open."""

from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_matrix
from sklearn.linear_model import LogisticRegression

from plainly.engine.arrays import I32, I32Matrix
from plainly.engine.kernel import kernel
from plainly.engine.texts import from_strings
from plainly.engine.workspace import Workspace
from plainly.sentences import model
from plainly.sentences.classifier import BINDING
from plainly.sentences.features import FEATURES, slot_of
from plainly.sentences.gaps import SMALL_LETTER
from plainly.sentences.model import ATTRIBUTES, PICTURED, SLOT_BITS, SentenceModel
from plainly.sentences.splitter import Splitter
from plainly.tokens.conventions import COMMON, column_of, conventions
from plainly.tokens.tokenizer import tokenizer_for
from plainly.training.sentences.lexicon import sign_table

_INVERSE_PENALTY = 0.3  # scikit-learn's C
_LEAST_COUNT = 2
_SCALE = 24
#: Log-odds margin that a break needs where no mark stands.
_UNMARKED_MARGIN = 0.4
#: In real posts, most pictures before a word in lower case end a sentence: more than in ours.
_PICTURE_ODDS = 1.4


class SentenceRun(NamedTuple):
    """Sentences, each with the white space after it."""

    sentences: Sequence[str]
    language: str
    weight: float = 1.0


def train_model(passages: Sequence[SentenceRun], lexicon: I32) -> SentenceModel:
    blank = SentenceModel(sign_table(), lexicon, np.zeros(1 << SLOT_BITS, np.int8))
    texts = from_strings(["".join(passage.sentences) for passage in passages])
    tokenizer = tokenizer_for(Workspace(), texts)
    tokens, buffer = tokenizer.cut(texts, COMMON), tokenizer.buffer
    splitter = Splitter(blank, conventions(), buffer, tokens, texts.size)
    columns = np.array([column_of(passage.language) for passage in passages], np.int32)
    gaps = np.zeros((splitter.split(columns), ATTRIBUTES), np.int32)
    splitter.split(columns, gaps)
    gaps = gaps[gaps[:, model.USE] != BINDING]

    true_starts = [
        start
        for passage, first in zip(passages, buffer.starts.tolist(), strict=False)
        for start in accumulate((len(s.encode()) for s in passage.sentences), initial=first)
    ]
    gap_starts, gap_ends = splitter.gaps_before(gaps[:, model.TOKEN])
    is_end = np.array(true_starts)[np.searchsorted(true_starts, gap_starts)] <= gap_ends
    text = np.searchsorted(buffer.starts[: texts.size], gap_ends, side="right") - 1

    slots = np.empty((len(gaps), FEATURES), np.int32)
    _hash_features(gaps, slots)
    used, inverse, counts = np.unique(slots.ravel(), return_inverse=True, return_counts=True)
    values = (counts >= _LEAST_COUNT)[inverse].astype(np.float64)
    matrix = csr_matrix((values, inverse, np.arange(0, slots.size + 1, FEATURES)))
    regression = LogisticRegression(
        C=_INVERSE_PENALTY, solver="liblinear", fit_intercept=False, tol=1e-3
    )
    regression.fit(matrix, is_end, np.array([passage.weight for passage in passages])[text])
    weights = np.zeros(len(blank.weights))
    weights[used] = regression.coef_[0]
    unmarked = (gaps[:, model.MARK] < model.ELLIPSIS) & (gaps[:, model.SPACING] == model.SPACED)
    weights[np.unique(slots[unmarked & (gaps[:, model.TRAIL] & PICTURED == 0), 1])] -= (
        _UNMARKED_MARGIN
    )
    is_pictured = gaps[:, model.TRAIL] & PICTURED != 0
    before_small = gaps[:, model.NEXT + model.SHAPE] <= SMALL_LETTER
    weights[np.unique(slots[is_pictured & before_small, 2])] += _PICTURE_ODDS
    return blank._replace(weights=np.clip(np.rint(_SCALE * weights), -127, 127).astype(np.int8))


@kernel
def _hash_features(gaps: I32Matrix, slots: I32Matrix) -> None:
    for gap in range(len(gaps)):
        for feature in range(FEATURES):
            slots[gap, feature] = slot_of(feature, gaps[gap])
