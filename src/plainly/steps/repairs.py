"""Steps that undo what happened to a text on its way: wrong encodings, entities and escapes."""

import html
import re
from collections.abc import Iterator
from dataclasses import dataclass
from html.entities import html5

from plainly.engine.alignment import Changes
from plainly.engine.arrays import I64
from plainly.engine.texts import Texts
from plainly.steps.mojibake import mojibake_repairs, suspects
from plainly.steps.step import TextStep
from plainly.steps.text_edits import (
    Found,
    changes_in,
    repairs_outside_links,
    rows_matching,
)

# Text that was escaped twice has `&amp;lt;`. Without its semicolon, `&copy` is too often meant.
_ENTITY = re.compile(
    r"&(?:amp;){0,8}(#[0-9]{1,7}|#[xX][0-9a-fA-F]{1,6}|[A-Za-z][A-Za-z0-9]{1,31});"
)
_ESCAPE = re.compile(
    r"\\{1,2}u([dD][89abAB][0-9a-fA-F]{2})\\{1,2}u([dD][c-fC-F][0-9a-fA-F]{2})"
    r"|\\{1,2}(?:u([0-9a-fA-F]{4})|U(00(?:0[0-9a-fA-F]|10)[0-9a-fA-F]{4}))"
)
_ENTITY_SIGN = re.compile(rb"&(?=#?[0-9A-Za-z]{1,32};)")
_ESCAPE_SIGN = re.compile(rb"\\(?=[uU][0-9a-fA-F]{4})")
_PATH = re.compile(r"(?<![^\s\"'(])(?:[A-Za-z]:|\\)\\(?!u[0-9a-fA-F]{4}\b)\S*")


@dataclass(frozen=True)
class TextRepair(TextStep):
    def changes(self, texts: Texts) -> Changes | None:
        if not len(rows := self._suspects(texts)):
            return None
        changes = changes_in(texts, rows, self._repairs)
        return repairs_outside_links(texts, changes) if len(changes.starts) else None

    def _suspects(self, texts: Texts) -> I64:
        """The texts that may need the repair. Python sees no other."""
        raise NotImplementedError

    def _repairs(self, text: str) -> Iterator[Found]:
        raise NotImplementedError


@dataclass(frozen=True)
class FixMojibake(TextRepair):
    """`cafÃ©` → `café`: text that was read in the wrong encoding."""

    name = "fix_mojibake"

    def _suspects(self, texts: Texts) -> I64:
        return suspects(texts)

    def _repairs(self, text: str) -> Iterator[Found]:
        return mojibake_repairs(text)


@dataclass(frozen=True)
class UnescapeHtml(TextRepair):
    """`&lt;3` → `<3`, and `&#39;` → `'`."""

    name = "unescape_html"

    def _suspects(self, texts: Texts) -> I64:
        return rows_matching(texts, _ENTITY_SIGN)

    def _repairs(self, text: str) -> Iterator[Found]:
        return _entities(text)


@dataclass(frozen=True)
class UnescapeUnicode(TextRepair):
    r"""`it\u2019s` → `it’s`, where the backslash is in the text."""

    name = "unescape_unicode"

    def _suspects(self, texts: Texts) -> I64:
        return rows_matching(texts, _ESCAPE_SIGN)

    def _repairs(self, text: str) -> Iterator[Found]:
        return _escapes(text)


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
