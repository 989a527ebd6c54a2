"""The tokens of one piece of a corpus, as they are written and in their standard forms."""

from typing import Any, NamedTuple

import numpy as np
import pyarrow.compute as pc

from plainly.analysis.answers import Records
from plainly.analysis.plan import Plan
from plainly.analysis.stages import Stages
from plainly.engine.spans import gather
from plainly.engine.texts import Texts
from plainly.engine.workspace import borrow_workspace
from plainly.forms.columns import fold_case
from plainly.forms.words import ITSELF, Words, pick, take
from plainly.normalization.norms import KEPT
from plainly.tokens.kinds import WORD


class Piece(NamedTuple):
    written: Words
    standard: Words


def read_piece(plan: Plan, texts: Texts) -> Piece:
    """Runs only the stages that counting needs."""
    with borrow_workspace() as workspace:
        stages = Stages(plan, texts, workspace)
        stages.identify()
        stages.settle_tokens()
        norms, tokens = stages.normalize(), stages.tokens
        firsts = tokens.firsts[: texts.size + 1].copy()
        total = firsts.item(-1)
        forms = gather(stages.sheet.data, tokens.starts[:total], tokens.ends[:total])
        kinds = tokens.kinds[:total].copy()
        written = Words(forms, kinds, firsts, plan.identifier.labels, stages.labels)
        is_edited = norms.reasons != KEPT
        replacements = gather(norms.data, norms.starts[is_edited], norms.ends[is_edited])
        rows = np.where(is_edited, np.cumsum(is_edited) - 1, ITSELF)
        return Piece(written, written._replace(forms=pick(replacements, rows, forms)))


def piece_of(analyzed: Records) -> Piece:
    columns: Any = analyzed.columns
    tokens, languages = columns["tokens"].items.columns, columns["lang"]
    kinds, firsts = tokens["kind"].chosen.astype(np.uint8), columns["tokens"].firsts
    written = Words(tokens["text"], kinds, firsts, languages.names, languages.chosen)
    return Piece(written, written._replace(forms=tokens["norm"]))


def folded_words(tokens: Words) -> Any:
    """An Arrow array of those that are words."""
    return take(fold_case(tokens), np.flatnonzero(tokens.kinds == WORD)).to_arrow()


def single_words(tokens: Words) -> Any:
    """Like `folded_words`, for forms that may hold several words or none."""
    words = pc.split_pattern(folded_words(tokens), " ").flatten()
    return words.filter(pc.binary_length(words).cast("bool"))
