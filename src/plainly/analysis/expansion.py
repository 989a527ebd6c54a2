"""Expanding the short forms of one piece of a batch."""

import numpy as np
from numpy.typing import NDArray

from plainly.analysis.plan import Plan
from plainly.analysis.stages import Stages
from plainly.engine.spans import gather
from plainly.engine.texts import Texts, from_strings
from plainly.engine.workspace import borrow_workspace
from plainly.forms.expansions import Expander
from plainly.forms.words import Words
from plainly.normalization.norms import MERGED, REPLACED, Norms, no_norms, render

#: A text is taken for English unless another language is this probable: `idk lol` shows none.
_SURELY_FOREIGN = 0.9


def expand_piece(plan: Plan, expander: Expander, texts: Texts) -> Texts:
    with borrow_workspace() as workspace:
        stages = Stages(plan, texts, workspace)
        stages.identify()
        norms = expansion_norms(plan, expander, stages)
        return render(stages.sheet, stages.tokens, texts.size, norms)


def expansion_norms(plan: Plan, expander: Expander, stages: Stages) -> Norms:
    """For texts that have been identified."""
    languages = plan.identifier.labels
    if "en" in languages:
        stages.labels[stages.confidences < _SURELY_FOREIGN] = languages.index("en")
    stages.settle_tokens()
    tokens, firsts = stages.tokens, stages.tokens.firsts[: stages.count + 1]
    starts, ends = tokens.starts[: firsts[-1]], tokens.ends[: firsts[-1]]
    forms = gather(stages.sheet.data, starts, ends)
    words = Words(forms, tokens.kinds[: len(starts)], firsts, languages, stages.labels)
    touches: NDArray[np.bool_] = starts == np.roll(ends, 1)
    return _as_norms(expander.expansions(words, touches), len(starts))


def _as_norms(expansions: dict[int, str], tokens: int) -> Norms:
    full, rows = from_strings(list(expansions.values())), list(expansions)
    norms = no_norms(tokens)._replace(data=full.data, used=full.offsets[-1:])
    norms.reasons[rows] = np.where(np.diff(full.offsets), REPLACED, MERGED)
    norms.starts[rows], norms.ends[rows] = full.offsets[:-1], full.offsets[1:]
    return norms
