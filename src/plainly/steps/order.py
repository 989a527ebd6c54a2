"""Refuses an order of steps that makes no sense, with the reason."""

from collections.abc import Sequence

from plainly.errors import InputError
from plainly.steps.kinds import Drop, Keep, Mask
from plainly.steps.repairs import TextRepair
from plainly.steps.rewrites import Rewrite
from plainly.steps.step import Step, TextStep
from plainly.steps.words import (
    DropStopWords,
    FoldCase,
    Lemmatize,
    MergeExpressions,
    RestoreCase,
    SplitParts,
    Stem,
)
from plainly.tokens.kinds import KIND_NAMES

_IN_CONTEXT = Rewrite | RestoreCase | Lemmatize


def check_order(steps: Sequence[Step]) -> None:
    for number, step in enumerate(steps, 1):
        for earlier_number, earlier in enumerate(steps[: number - 1], 1):
            these, those = f"{step.name} (step {number})", f"{earlier.name} (step {earlier_number})"
            if reason := _clash(earlier, step):
                raise InputError(f"{those} and {these} cannot go together: {reason}")
            if reason := _too_late(earlier, step):
                raise InputError(f"{these} must come before {those}: {reason}")


def _clash(earlier: Step, step: Step) -> str | None:
    both = {type(earlier), type(step)}
    if both == {Stem, Lemmatize}:
        return "a pipeline takes stems or lemmas, not both"
    if both in ({Stem}, {Lemmatize}):
        return "the second would work on the first one's results, and not on words"
    if isinstance(earlier, RestoreCase) and isinstance(step, FoldCase) and not step.spare_names:
        return "the second undoes the first, unless it has spare_names"
    if isinstance(step, Drop):
        return None
    gone = [kind for kind in getattr(step, "kinds", ()) if kind in _dropped_by(earlier)]
    if gone and len(gone) == len(step.kinds):  # type: ignore[attr-defined]
        return f"no {' or '.join(gone)} token is left for the second"
    return None


def _too_late(earlier: Step, step: Step) -> str | None:
    if isinstance(step, TextRepair) and not isinstance(earlier, TextStep):
        return "a text is cut into the wrong tokens until it is repaired"
    if isinstance(earlier, Stem) and isinstance(
        step, _IN_CONTEXT | DropStopWords | SplitParts | MergeExpressions
    ):
        return "it looks words up, and stems are not words"
    if isinstance(earlier, Lemmatize) and isinstance(step, Rewrite):
        return "it needs words as they were written, and not their lemmas"
    if isinstance(step, Rewrite):
        if isinstance(earlier, FoldCase) and not earlier.spare_names:
            return "it tells names by their capitals"
        if isinstance(earlier, DropStopWords) or {"word", "punct"} & _dropped_by(earlier):
            return "it decides by the words and marks around each word"
    if isinstance(earlier, DropStopWords) and isinstance(step, MergeExpressions):
        return "words that were apart would be merged, and expressions with a stop word missed"
    if isinstance(earlier, MergeExpressions) and isinstance(step, TextStep | Rewrite | SplitParts):
        return "it would cut the merged expressions up again"
    if isinstance(earlier, Mask) and not isinstance(step, Drop | Keep | Mask):
        kinds = set(getattr(step, "kinds", ()))
        if kinds and kinds <= set(earlier.kinds):
            return "no step changes a mask"
    return None


def _dropped_by(step: Step) -> set[str]:
    if isinstance(step, Keep):
        return set(KIND_NAMES) - set(step.kinds)
    return set(step.kinds) if isinstance(step, Drop) else set()
