"""The steps that a `Pipeline` can be given."""

from plainly.steps.descriptions import Describe
from plainly.steps.kinds import Drop, Keep, Mask
from plainly.steps.own import MapText, MapTokens, Substitute
from plainly.steps.repairs import FixMojibake, UnescapeHtml, UnescapeUnicode
from plainly.steps.step import Step
from plainly.steps.words import (
    Correct,
    DropStopWords,
    Expand,
    FoldCase,
    Lemmatize,
    MergeExpressions,
    Normalize,
    RestoreCase,
    SplitParts,
    Stem,
)

__all__ = [
    "Correct", "Describe", "Drop", "DropStopWords", "Expand", "FixMojibake", "FoldCase", "Keep",
    "Lemmatize", "MapText", "MapTokens", "Mask", "MergeExpressions", "Normalize", "RestoreCase",
    "SplitParts", "Stem", "Step", "Substitute", "UnescapeHtml", "UnescapeUnicode",
]  # fmt: skip
