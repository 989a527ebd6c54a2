"""Cutting one piece of a batch into sentences, or into characters."""

from plainly.analysis.answers import Lists
from plainly.analysis.plan import Plan
from plainly.analysis.stages import Stages
from plainly.engine.spans import gather
from plainly.engine.texts import Texts
from plainly.engine.workspace import borrow_workspace
from plainly.segmentation.characters import cut_characters


def sentences_piece(plan: Plan, texts: Texts) -> Lists:
    with borrow_workspace() as workspace:
        stages = Stages(plan, texts, workspace)
        starts, ends, firsts = stages.split_sentences(identified=plan.label is not None)
        return Lists(gather(stages.buffer.data, starts, ends), firsts)


def characters_piece(texts: Texts) -> Lists:
    return Lists(*cut_characters(texts))
