"""The language of each text of a piece."""

from plainly.analysis.answers import Names
from plainly.analysis.plan import Plan
from plainly.analysis.stages import Stages
from plainly.engine.texts import Texts
from plainly.engine.workspace import borrow_workspace


def detect_piece(plan: Plan, texts: Texts) -> Names:
    with borrow_workspace() as workspace:
        stages = Stages(plan, texts, workspace)
        stages.identify()
        return Names(plan.identifier.labels, stages.labels)
