"""The steps that a `Pipeline` can be given."""

from plainly.steps.descriptions import Describe
from plainly.steps.folding import FoldAccents, FoldUnicode
from plainly.steps.kinds import Drop, Keep, Mask
from plainly.steps.layout import Dehyphenate, StripMarkup
from plainly.steps.own import MapText, MapTokens, Substitute
from plainly.steps.repairs import FixMojibake, UnescapeHtml, UnescapeUnicode
from plainly.steps.rewrites import Correct, Expand, Normalize
from plainly.steps.step import Step
from plainly.steps.words import (
    DropStopWords,
    FoldCase,
    Lemmatize,
    MergeExpressions,
    RestoreCase,
    SplitParts,
    Stem,
)

__all__ = [
    "Correct", "Dehyphenate", "Describe", "Drop", "DropStopWords", "Expand", "FixMojibake",
    "FoldAccents", "FoldCase", "FoldUnicode", "Keep", "Lemmatize", "MapText", "MapTokens", "Mask",
    "MergeExpressions", "Normalize", "RestoreCase", "SplitParts", "Stem", "Step", "StripMarkup",
    "Substitute", "UnescapeHtml", "UnescapeUnicode",
]  # fmt: skip
