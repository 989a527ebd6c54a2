"""Expanding the short forms of one piece of a batch."""

import numpy as np

from plainly.analysis.plan import Plan
from plainly.analysis.stages import Stages
from plainly.engine.arrays import I64, U8
from plainly.engine.spans import gather
from plainly.engine.texts import Texts, from_strings
from plainly.engine.workspace import borrow_workspace
from plainly.forms.expansions import Expander
from plainly.forms.traits import SURELY_FOREIGN
from plainly.forms.words import Words, offsets_of, ranges
from plainly.normalization.norms import MERGED, REPLACED, Norms, no_norms, render


def expand_piece(plan: Plan, expander: Expander, texts: Texts) -> Texts:
    with borrow_workspace() as workspace:
        stages = Stages(plan, texts, workspace)
        wanted = expander.wanted_texts(stages.buffer, stages.tokens, stages.count)
        if not wanted.any():
            return texts
        stages.identify(wanted)
        norms = expansion_norms(plan, expander, stages, wanted)
        return render(stages.buffer, stages.tokens, texts.size, norms)


def expansion_norms(
    plan: Plan, expander: Expander, stages: Stages, wanted: U8 | None = None
) -> Norms:
    """For texts that have been identified. `wanted` spares asking the expander for them."""
    if wanted is None:
        wanted = expander.wanted_texts(stages.buffer, stages.tokens, stages.count)
    languages = plan.identifier.labels
    if "en" in languages:
        stages.labels[stages.confidences < SURELY_FOREIGN] = languages.index("en")
    stages.settle_tokens()
    tokens, texts = stages.tokens, np.flatnonzero(wanted)
    sizes = tokens.firsts[texts + 1] - tokens.firsts[texts]
    rows, firsts = ranges(tokens.firsts[texts], sizes), offsets_of(sizes).astype(np.int32)
    starts, ends = tokens.starts[rows], tokens.ends[rows]
    forms = gather(stages.buffer.data, starts, ends)
    words = Words(forms, tokens.kinds[rows], firsts, languages, stages.labels[texts])
    touches = np.zeros(len(rows), bool)
    touches[1:] = starts[1:] == ends[:-1]
    found = expander.expansions(words, touches) if len(texts) else {}
    return _as_norms(rows[list(found)], list(found.values()), tokens.firsts.item(stages.count))


def _as_norms(rows: I64, expansions: list[str], tokens: int) -> Norms:
    full = from_strings(expansions)
    norms = no_norms(tokens)._replace(data=full.data, used=full.offsets[-1:])
    norms.reasons[rows] = np.where(np.diff(full.offsets), REPLACED, MERGED)
    norms.starts[rows], norms.ends[rows] = full.offsets[:-1], full.offsets[1:]
    return norms
