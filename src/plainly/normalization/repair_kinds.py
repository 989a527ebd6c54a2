"""The kinds of repair, as bits. A candidate has one or more, and is used if all are allowed."""

from collections.abc import Iterable

from plainly.errors import InputError

KIND_NAMES = (
    "slips",  # startegy
    "real_words",  # longer then
    "diacritics",  # asi, dont
    "spacing",  # alot, no where
    "texting",  # tmrw, gonna
    "stretched",  # sooo
    "disguised",  # fr33
    "romanized",  # nhi
)
SLIP, REAL_WORD, DIACRITICS, SPACING, TEXTING, STRETCHED, DISGUISED, ROMANIZED = (
    1 << bit for bit in range(len(KIND_NAMES))
)
ALL_KINDS = (1 << len(KIND_NAMES)) - 1
#: What `correct` repairs.
ACCIDENTS = SLIP | REAL_WORD | DIACRITICS | SPACING


def kinds_except(names: Iterable[str]) -> int:
    kinds = ALL_KINDS
    for name in names:
        if name not in KIND_NAMES:
            raise InputError(
                f"{name!r:.40} is no kind of repair: choose from {', '.join(KIND_NAMES)}"
            )
        kinds &= ~(1 << KIND_NAMES.index(name))
    return kinds
