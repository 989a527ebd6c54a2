"""Trains the sentence model: logistic regression on the gaps that the rules leave open."""

from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_matrix
from sklearn.linear_model import LogisticRegression

from plainly.engine.arrays import I32Matrix, U8Matrix
from plainly.engine.kernel import kernel
from plainly.engine.texts import from_strings
from plainly.engine.words import table_of
from plainly.engine.workspace import Workspace
from plainly.sentences import model
from plainly.sentences.model import ATTRIBUTES, TEMPLATE_SIZE, Model, feature
from plainly.sentences.splitter import Splitter
from plainly.sentences.walk import PICTURED
from plainly.sentences.weighing import BINDING
from plainly.tokens.conventions import COMMON, column_of, conventions
from plainly.tokens.tokenizer import tokenizer_for
from plainly.training.sentences.lexicon import sign_table

# Each line is one feature: attributes of the gap, and of the last and the next word.
_TEMPLATES = """
NOTHING
MARK TRAIL SPACING LEAD
MARK TRAIL SPACING next.SHAPE
MARK SPACING last.SHAPE next.SHAPE
MARK TRAIL OPENING next.SHAPE
MARK TRAIL LEAD next.SHAPE
MARK TRAIL SPACING AHEAD
MARK SPACING next.SHAPE AHEAD
MARK TRAIL ENCLOSURE
MARK SPACING SINCE OPENING
MARK SINCE last.SHAPE
MARK SPACING next.STARTS
MARK SPACING next.SHAPE next.CAPITAL_STARTS
MARK TRAIL next.SHAPE next.STARTS
MARK TRAIL SPACING last.ENDS
MARK next.CAPITAL_STARTS next.STARTS last.SHAPE
MARK last.SHAPE last.DOTTED
MARK last.DOTTED next.SHAPE
MARK next.CAPITAL_STARTS
MARK last.DOTTED next.CAPITAL_STARTS
MARK last.SHAPE next.CAPITAL_STARTS
MARK last.SHAPE next.STARTS
MARK last.SHAPE EARLIER_SHAPE
MARK last.SHAPE EARLIER_WORD
MARK last.ENDS next.CAPITAL_STARTS
MARK last.WORD
MARK next.WORD next.SHAPE
MARK last.NEAR_BYTES
MARK last.MORE_BYTES
MARK TRAIL next.NEAR_BYTES
MARK next.MORE_BYTES
MARK next.STARTS next.CAPITAL_STARTS
LAST_BYTES SPACING next.SHAPE
SPACING LINE MARK next.SHAPE
SPACING OPENING AHEAD MARK
"""
_SLOTS = 1 << 18
_PENALTY = 0.3  # scikit-learn's C
_LEAST_COUNT = 2
_SCALE = 32
_DOUBT = 0.4  # in log odds: a break where no mark stands needs more than even chances


class Passage(NamedTuple):
    """Sentences, each with the white space after it."""

    sentences: Sequence[str]
    language: str
    weight: float = 1.0


def train_model(passages: Sequence[Passage], words: Sequence[str], traits: U8Matrix) -> Model:
    templates = np.array([_template(line) for line in _TEMPLATES.strip().splitlines()], np.int32)
    blank = Model(sign_table(), table_of(words), traits, templates, np.zeros(_SLOTS, np.int16))
    texts = from_strings(["".join(passage.sentences) for passage in passages])
    tokenizer = tokenizer_for(Workspace(), texts)
    tokens, sheet = tokenizer.cut(texts, COMMON), tokenizer.sheet
    splitter = Splitter(blank, conventions(), sheet, tokens, texts.size)
    columns = np.array([column_of(passage.language) for passage in passages], np.int32)
    gaps = np.zeros((splitter.split(columns), ATTRIBUTES), np.int32)
    splitter.split(columns, gaps)
    gaps = gaps[gaps[:, model.USE] != BINDING]

    true_starts = [
        start
        for passage, first in zip(passages, sheet.starts.tolist(), strict=False)
        for start in accumulate((len(s.encode()) for s in passage.sentences), initial=first)
    ]
    token = gaps[:, model.TOKEN]
    following = np.array(true_starts)[np.searchsorted(true_starts, tokens.ends[token - 1])]
    is_end = following <= tokens.starts[token]
    text = np.searchsorted(tokens.firsts[: texts.size], token, side="right") - 1

    slots = np.empty((len(gaps), len(templates)), np.int32)
    _hash_features(templates, gaps, _SLOTS, slots)
    used, inverse, counts = np.unique(slots.ravel(), return_inverse=True, return_counts=True)
    values = (counts >= _LEAST_COUNT)[inverse].astype(np.float64)
    matrix = csr_matrix((values, inverse, np.arange(0, slots.size + 1, len(templates))))
    regression = LogisticRegression(C=_PENALTY, solver="liblinear", fit_intercept=False, tol=1e-3)
    regression.fit(matrix, is_end, np.array([passage.weight for passage in passages])[text])
    blank.weights[used] = np.rint(_SCALE * regression.coef_[0])
    unmarked = (gaps[:, model.MARK] < model.ELLIPSIS) & (gaps[:, model.SPACING] == model.SPACED)
    blank.weights[np.unique(slots[unmarked & (gaps[:, model.TRAIL] & PICTURED == 0), 1])] -= int(
        _SCALE * _DOUBT
    )
    return blank


def _template(line: str) -> list[int]:
    sides = {"": 0, "last": model.LAST, "next": model.NEXT}
    parts = (name.rpartition(".") for name in line.split())
    attributes = [sides[side] + getattr(model, name) for side, _, name in parts]
    return attributes + [model.NOTHING] * (TEMPLATE_SIZE - len(attributes))


@kernel
def _hash_features(templates: I32Matrix, gaps: I32Matrix, size: int, slots: I32Matrix) -> None:
    for gap in range(len(gaps)):
        for template in range(len(templates)):
            slots[gap, template] = feature(templates, template, gaps[gap]) & (size - 1)
