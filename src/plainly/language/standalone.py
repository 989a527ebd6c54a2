"""Runs an identifier on plain texts, when nothing else is wanted of them."""

from collections.abc import Sequence

import numpy as np

from plainly.engine.masks import all_of
from plainly.engine.texts import Texts, from_strings
from plainly.engine.workspace import CHUNK_BYTES, borrow_workspace
from plainly.language.identifier import Choice, Identifier
from plainly.language.text_scores import Verdicts
from plainly.tokens.conventions import COMMON, Conventions
from plainly.tokens.tokenizer import tokenizer_for

#: How much of a verdict is wanted.
LABEL, CONFIDENCE, SCORES = range(3)


def judge_piece(
    identifier: Identifier, texts: Texts, choice: Choice, own: Conventions | None, detail: int
) -> Verdicts:
    """`own` holds a user's rules for tokens. What goes beyond `detail` is left empty."""
    count = texts.size
    out = Verdicts(
        np.empty(count, np.int32),
        np.empty(count * (detail >= CONFIDENCE), np.float32),
        np.empty((count * (detail >= SCORES), len(identifier.labels)), np.float32),
    )
    with borrow_workspace() as workspace:
        tokenizer = tokenizer_for(workspace, texts)
        tokens, wanted = tokenizer.cut(texts, COMMON, own), workspace.buffers(all_of)
        identifier.identify(workspace, tokenizer.buffer, tokens, count, wanted, choice, *out)
    return out


def judge(identifier: Identifier, texts: Sequence[str], choice: Choice) -> Verdicts:
    """Each text's label and confidence, and its log score for every label."""
    column = from_strings(texts)
    parts = [
        judge_piece(identifier, column.rows(*rows), choice, None, SCORES)
        for rows in column.chunks(CHUNK_BYTES)
    ]
    return Verdicts(*map(np.concatenate, zip(*parts, strict=True)))
