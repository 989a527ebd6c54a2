"""Runs an identifier on plain texts, when nothing else is wanted of them."""

from collections.abc import Sequence

import numpy as np

from plainly.engine.arrays import F32
from plainly.engine.masks import all_of
from plainly.engine.texts import Texts, from_strings
from plainly.engine.workspace import CHUNK_BYTES, borrow_workspace
from plainly.language.identifier import Identifier
from plainly.language.text_scores import NO_CONFIDENCES, NO_SCORES, Predictions
from plainly.tokens.conventions import COMMON, Conventions
from plainly.tokens.tokenizer import tokenizer_for

#: How much of a prediction is wanted.
LABEL, CONFIDENCE, SCORES = range(3)


def predict_chunk(
    identifier: Identifier, texts: Texts, prior: F32, own: Conventions | None, detail: int
) -> Predictions:
    """`own` holds a user's rules for tokens. What goes beyond `detail` is left empty."""
    count = texts.size
    out = Predictions(
        np.zeros(count, np.int32),
        np.empty(count, np.float32) if detail >= CONFIDENCE else NO_CONFIDENCES,
        np.empty((count, len(identifier.labels)), np.float32) if detail >= SCORES else NO_SCORES,
    )
    with borrow_workspace() as workspace:
        tokenizer = tokenizer_for(workspace, texts)
        tokens, wanted = tokenizer.cut(texts, COMMON, own), workspace.buffers(all_of)
        identifier.identify(workspace, tokenizer.buffer, tokens, wanted, prior, out)
    return out


def predict(identifier: Identifier, texts: Sequence[str], prior: F32) -> Predictions:
    """Each text's label and confidence, and its log score for every label."""
    column = from_strings(texts)
    parts = [
        predict_chunk(identifier, column.rows(*rows), prior, None, SCORES)
        for rows in column.chunks(CHUNK_BYTES)
    ]
    return Predictions(*map(np.concatenate, zip(*parts, strict=True)))
