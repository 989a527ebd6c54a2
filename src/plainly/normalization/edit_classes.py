"""Han and Baldwin's five classes of non-standard words."""

from collections.abc import Iterable
from typing import Protocol

from plainly.normalization.reasons import reason_for

CLASSES = ("letter and number", "letter", "number substitution", "slang", "other")
LETTER_AND_NUMBER, LETTER, NUMBER_SUBSTITUTION, SLANG, OTHER = CLASSES


class Change(Protocol):
    @property
    def original(self) -> str: ...

    @property
    def replacement(self) -> str: ...


def edit_class(written: str, standard: str) -> str:
    """In the order of `CLASSES`: `b4`, `shuld`, `4`, `lol` and `sucha`."""
    if written.isdigit():
        return NUMBER_SUBSTITUTION
    if any(map(str.isdigit, written)):
        return LETTER_AND_NUMBER
    if len(written.split()) == len(standard.split()):
        shares_a_letter = not set(written.lower()).isdisjoint(standard.lower())
        return LETTER if shares_a_letter or len(written) == 1 else SLANG
    only_spaces = {"joined", "split"}.intersection(reason_for(written, standard).split(" + "))
    return OTHER if only_spaces else SLANG


def count_edit_classes(edits: Iterable[Change | tuple[str, str]]) -> dict[str, int]:
    """Counts a `Doc`'s edits, or pairs of a written form and its standard one, by class."""
    counts = dict.fromkeys(CLASSES, 0)
    for edit in edits:
        pair = edit if isinstance(edit, tuple) else (edit.original, edit.replacement)
        counts[edit_class(*pair)] += 1
    return counts
