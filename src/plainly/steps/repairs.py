"""Steps that undo what happened to a text on its way: wrong encodings, entities and escapes."""

import html
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from html.entities import html5
from itertools import accumulate, pairwise

from plainly.engine.arrays import I64
from plainly.engine.texts import SURROGATES
from plainly.forms.words import take
from plainly.steps.columns import rows_matching
from plainly.steps.draft import Draft
from plainly.steps.step import Step
from plainly.steps.text_edits import (
    Found,
    changes_in,
    differences,
    repairs_outside_links,
)

# Text that was escaped twice has `&amp;lt;`. Without its semicolon, `&copy` is too often meant.
_ENTITY = re.compile(
    r"&(?:amp;){0,8}(#[0-9]{1,7}|#[xX][0-9a-fA-F]{1,6}|[A-Za-z][A-Za-z0-9]{1,31});"
)
_ESCAPE = re.compile(
    r"\\{1,2}u([dD][89abAB][0-9a-fA-F]{2})\\{1,2}u([dD][c-fC-F][0-9a-fA-F]{2})"
    r"|\\{1,2}(?:u([0-9a-fA-F]{4})|U(00(?:0[0-9a-fA-F]|10)[0-9a-fA-F]{4}))"
)
_PATH = re.compile(r"(?<![^\s\"'(])(?:[A-Za-z]:|\\)\\(?!u[0-9a-fA-F]{4}\b)\S*")
# The end of `“MAÇÃ”` is also a valid UTF-8 sequence.
_WORD_END = re.compile(r"(?<=[^\W\d_]|[“‘«„»])[Ã-ï][”’»›“‘«…—–\u00a0]* ?")
#: ftfy gets a line at a time, and a long line in stretches, so that its time stays linear.
LONGEST_STRETCH = 1000
# A stretch ends, if it can, before a word; else before a character that leads a UTF-8 sequence.
_STRETCH = re.compile(
    "|".join(
        f"[^\n]{{1,{LONGEST_STRETCH}}}{end}"
        for end in ("(?![^\n])", "(?<= )(?=[!-~])", "(?=[!-~Â-ô])", "")
    )
)


@dataclass(frozen=True)
class Repair(Step):
    def _repair(self, draft: Draft, rows: I64, find: Callable[[str], Iterable[Found]]) -> None:
        if len(rows):
            changes = changes_in(draft.page, rows, find)
            draft.change_text(self.name, repairs_outside_links(draft.page, changes))


@dataclass(frozen=True)
class FixMojibake(Repair):
    """`cafÃ©` → `café`: text that was read in the wrong encoding."""

    name = "fix_mojibake"

    def apply(self, draft: Draft) -> None:
        # Every sign holds a character below U+0500, or two symbols. Searching for those is quicker.
        rows = rows_matching(draft.page.texts, r"[\xc2-\xd3]|[\xe2\xef][\x80-\xbf]{2}[\xe2\xef]")
        if len(rows):
            suspects = take(draft.page.texts, rows)
            rows = rows[rows_matching(suspects, _signs_of_mojibake(), by_characters=True)]
        self._repair(draft, rows, _mojibake)


@dataclass(frozen=True)
class UnescapeHtml(Repair):
    """`&lt;3` → `<3`, and `&#39;` → `'`."""

    name = "unescape_html"

    def apply(self, draft: Draft) -> None:
        self._repair(draft, rows_matching(draft.page.texts, "&#?[0-9A-Za-z]+;"), _entities)


@dataclass(frozen=True)
class UnescapeUnicode(Repair):
    r"""`it\u2019s` → `it’s`, where the backslash is in the text."""

    name = "unescape_unicode"

    def apply(self, draft: Draft) -> None:
        self._repair(draft, rows_matching(draft.page.texts, r"\\[uU][0-9a-fA-F]{4}"), _escapes)


@cache
def _signs_of_mojibake() -> str:
    """ftfy's own test, for Arrow. What the two read differently is widened to match anything."""
    from ftfy.badness import BADNESS_RE

    def translated(part: re.Match[str]) -> str:
        return part["set"] or ("(?s:.)" if part["escape"] else "")

    parts = r"(?P<set>\[[^\]]*\])|(?P<escape>\\[sw])|#.*|[ \n^]"
    return re.sub(parts, translated, BADNESS_RE.pattern)


def _mojibake(text: str) -> Iterator[Found]:
    from ftfy import fix_encoding

    for stretch in _STRETCH.finditer(text):
        found = list(differences(stretch[0], fix_encoding(stretch[0]), stretch.start()))
        bounds = [stretch.start(), *(at for change in found for at in change[:2]), stretch.end()]
        intact = "".join(text[start:end] for start, end in list(pairwise(bounds))[::2])
        is_sound = not intact.isascii()
        for start, end, fixed in found:
            if is_sound and _ends_word(text, start, end):
                continue
            # Each byte of a character had become a character, so each gets its own offsets.
            sizes = [len(character.encode("utf-8", SURROGATES)) for character in fixed]
            if fixed and sum(sizes) == end - start:
                spans = pairwise(accumulate(sizes, initial=start))
                yield from ((*span, new) for span, new in zip(spans, fixed, strict=True))
            else:
                yield start, end, fixed


def _ends_word(text: str, start: int, end: int) -> bool:
    """Whether a span reads well as it is: a word's last letter, and the marks after it."""
    breaks_case = text[start - 1 : start].islower() and text[start : start + 1].isupper()
    goes_on = text[end - 1 : end] != " " and text[end : end + 1].isalpha()
    return bool(_WORD_END.fullmatch(text, start, end)) and not breaks_case and not goes_on


def _entities(text: str) -> Iterator[Found]:
    for match in _ENTITY.finditer(text):
        name = match[1]
        meant = html.unescape(f"&{name};") if name[0] == "#" else html5.get(f"{name};", "")
        if meant and _is_text(meant):
            yield *match.span(), meant
        elif match.start(1) > match.start() + 1:
            yield match.start(), match.start(1), "&"


def _escapes(text: str) -> Iterator[Found]:
    outside_paths = _PATH.sub(lambda path: " " * len(path[0]), text)
    for match in _ESCAPE.finditer(outside_paths):
        if match[1]:
            meant = bytes.fromhex(match[1] + match[2]).decode("utf-16-be")
        else:
            meant = chr(int(match[3] or match[4], 16))
        if _is_text(meant):
            yield *match.span(), meant


def _is_text(meant: str) -> bool:
    """Half a surrogate pair, a control code or a lost character says less than its escape."""
    code = ord(meant[0])
    is_control = (code < 0x20 or 0x7F <= code < 0xA0) and meant not in "\t\n\r"
    return not (is_control or 0xD800 <= code < 0xE000 or code == 0xFFFD)
