"""Ready lists of steps."""

from plainly.steps.descriptions import Describe
from plainly.steps.kinds import Drop, Mask
from plainly.steps.listing import unknown
from plainly.steps.repairs import FixMojibake, UnescapeHtml, UnescapeUnicode
from plainly.steps.step import Step
from plainly.steps.words import DropStopWords, Expand, FoldCase, Normalize, SplitParts, Stem

# In this order, since both kinds of escape can spell out mojibake.
_REPAIRS = (UnescapeUnicode(), UnescapeHtml(), FixMojibake())

PRESETS: dict[str, tuple[Step, ...]] = {
    "reading": (*_REPAIRS, Normalize()),
    "search": (
        *_REPAIRS,
        Normalize(),
        Expand(),
        Describe(("emoji", "emoticon", "url", "date", "time", "phone")),
        SplitParts(),
        FoldCase(),
        DropStopWords(),
        Drop(("punct", "symbol")),
        Stem(),
    ),
    "training": (*_REPAIRS, Normalize(), Mask()),
}


def preset_steps(name: str) -> tuple[Step, ...]:
    if not isinstance(name, str) or name not in PRESETS:
        raise unknown("preset", name, PRESETS)
    return PRESETS[name]
