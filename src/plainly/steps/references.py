"""Takes a replacement with back-references apart, so that carried words keep their offsets."""

import re
from itertools import pairwise
from typing import Any

from plainly.steps.text_edits import Found

_ESCAPE = re.compile(r"\\(?:g<(\w+)>|[0-7]{3}|([1-9][0-9]?)|.)", re.DOTALL)
_WORD_OR_GAP = re.compile(r"\s+|\S+")


class Template:
    def __init__(self, replacement: str) -> None:
        references = [found for found in _ESCAPE.finditer(replacement) if found.lastindex]
        names = [found[1] or found[2] for found in references]
        self.groups = [int(name) if name.isdecimal() else name for name in names]
        cuts = [0, *(at for found in references for at in found.span()), len(replacement)]
        self._literals = [replacement[start:end] for start, end in pairwise(cuts)][::2]

    def changes(self, match: Any, replacement: str) -> list[Found]:
        """Those around the groups; one to the whole match if groups are moved or repeated."""
        pieces: list[Found] = []
        at, literal = match.start(), match.expand(self._literals[0])
        for group, following in zip(self.groups, self._literals[1:], strict=True):
            start, end = match.span(group)
            if start < end:
                if start < at or end > match.end():
                    return [(match.start(), match.end(), replacement)]
                pieces.append((at, start, literal))
                words = _WORD_OR_GAP.finditer(match.string, start, end)
                pieces += [(*word.span(), word[0]) for word in words]
                at, literal = end, ""
            literal += match.expand(following)
        return _without_insertions([*pieces, (at, match.end(), literal)])


def _without_insertions(pieces: list[Found]) -> list[Found]:
    """New text joins the piece beside it, so that no token comes from an empty span."""
    joined = pieces[:1]
    for start, end, new in pieces[1:]:
        last_start, last_end, last = joined[-1]
        if start == end or last_start == last_end:
            joined[-1] = last_start, end, last + new
        else:
            joined.append((start, end, new))
    return joined
