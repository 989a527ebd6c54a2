"""Draws a `Doc` as HTML: its words coloured by language, and its edits with their reasons.

Styles are inline and colours translucent, since notebooks drop style sheets and may be dark.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from html import escape
from typing import TYPE_CHECKING
from zlib import crc32

from plainly.tagging.model import NAME, NOT_LANGUAGES

if TYPE_CHECKING:
    from plainly.analysis.doc import Doc, Edit

_MOST_CHARACTERS = 5000
_HUES = (212, 28, 145, 325, 52, 268, 182, 0)
_FIRST_HUE_IS_FOR = "en"
_GREY = "hsla(0,0%,50%,.22)"
_SMALL = "font-size:.75em;opacity:.8"


def draw(doc: "Doc") -> str:
    """Text from the `Doc` is always escaped."""
    shown = min(len(doc.text), _MOST_CHARACTERS)
    painter, parts, at = _Painter(doc, shown), [], 0
    for edit in doc.edits:
        if edit.end > shown:
            break
        original = painter.paint(edit.start, edit.end)
        parts += [painter.paint(at, edit.start), _edit(original, edit)]
        at = edit.end
    parts.append(painter.paint(at, shown))
    legend = [_coloured(escape(label), colour) for label, colour in painter.colours.items()]
    legend.append(f"text: {escape(doc.lang)}, {doc.confidence:.0%} sure")
    if shown < len(doc.text):
        legend.append(f"· the first {shown:,} of {len(doc.text):,} characters")
    # The classes keep Jupyter from reading what is between dollar signs as mathematics.
    drawn = (
        '<div class="tex2jax_ignore mathjax_ignore">'
        '<div dir="auto" style="white-space:pre-wrap;overflow-wrap:anywhere;line-height:1.7">'
        f"{''.join(parts)}</div>"
        f'<div style="{_SMALL};margin-top:.4em">{" ".join(legend)}</div></div>'
    )
    return drawn.encode("utf-8", "replace").decode()  # a lone surrogate could not be saved


class _Painter:
    def __init__(self, doc: "Doc", shown: int) -> None:
        self._text = doc.text
        self._words = [
            token
            for token in doc.tokens
            if token.start < shown and (token.lang == NAME or token.lang not in NOT_LANGUAGES)
        ]
        self.colours = _colours(word.lang for word in self._words)

    def paint(self, at: int, stop: int) -> str:
        first = bisect_right(self._words, at, key=lambda word: word.end)
        last = bisect_left(self._words, stop, key=lambda word: word.start)
        parts = []
        for word in self._words[first:last]:
            start, end = max(word.start, at), min(word.end, stop)
            title = " ".join(filter(None, (word.lang, word.native)))
            painted = _coloured(escape(self._text[start:end]), self.colours[word.lang], title)
            parts += [escape(self._text[at:start]), painted]
            at = end
        return "".join(parts) + escape(self._text[at:stop])


def _colours(labels: Iterable[str]) -> dict[str, str]:
    """A language has the same colour in every text, unless another one there has taken it."""
    colours, free = {}, list[int]()
    for label in sorted(set(labels), key=lambda label: (label != _FIRST_HUE_IS_FOR, label)):
        if label == NAME:
            colours[label] = _GREY
            continue
        free = free or list(_HUES)
        usual = 0 if label == _FIRST_HUE_IS_FOR else 1 + crc32(label.encode()) % (len(_HUES) - 1)
        hue = _HUES[usual] if _HUES[usual] in free else free[-1]
        free.remove(hue)
        colours[label] = f"hsla({hue},85%,55%,.28)"
    return colours


def _coloured(content: str, colour: str, title: str = "") -> str:
    style = f"background:{colour};border-radius:3px;padding:1px 2px"
    return f'<span title="{escape(title)}" style="{style}">{content}</span>'


def _edit(original: str, edit: "Edit") -> str:
    return (
        '<span style="display:inline-block;vertical-align:top;text-align:center;margin:0 .15em">'
        '<span dir="ltr" style="display:block">'
        f"<bdi>{original}</bdi> → <b>{escape(edit.replacement)}</b></span>"
        f'<span title="{edit.confidence:.0%} sure" style="display:block;line-height:1.5;{_SMALL};'
        f'border-top:1px solid {_GREY}">{escape(edit.reason)}</span></span>'
    )
