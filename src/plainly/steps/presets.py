"""Ready lists of steps."""

from plainly.steps import (
    Dehyphenate,
    Describe,
    Drop,
    DropStopWords,
    Expand,
    FixMojibake,
    FoldCase,
    Mask,
    Normalize,
    SplitParts,
    Stem,
    Step,
    StripMarkup,
    UnescapeHtml,
    UnescapeUnicode,
)
from plainly.steps.listing import unknown

# In this order, since both kinds of escape can spell out mojibake.
_REPAIRS = (UnescapeUnicode(), UnescapeHtml(), FixMojibake())

PRESETS: dict[str, tuple[Step, ...]] = {
    "reading": (*_REPAIRS, Normalize()),
    "search": (
        *_REPAIRS,
        StripMarkup(),
        Dehyphenate(),
        Normalize(),
        Expand(),
        Describe(("emoji", "emoticon", "url", "date", "time", "phone")),
        SplitParts(),
        FoldCase(),
        DropStopWords(),
        Drop(("punct", "symbol")),
        Stem(fold_accents=True),
    ),
    "training": (*_REPAIRS, Normalize(), Mask()),
}


def preset_steps(name: str) -> tuple[Step, ...]:
    if not isinstance(name, str) or name not in PRESETS:
        raise unknown("preset", name, PRESETS)
    return PRESETS[name]
