"""`plainly normalize --explain`: each edit in its place, with its reason."""

from collections.abc import Mapping
from typing import Any

import pyarrow as pa
from rich.console import Console
from rich.style import Style

from plainly.analysis.doc import Doc
from plainly.analysis.pipeline import Pipeline

_STYLES = Style(color="red"), Style(color="green", bold=True), Style(dim=True)


def explanations(
    pipeline: Pipeline, batch: Any, choices: Mapping[str, Any], *, to_stdout: bool
) -> Any:
    """In the shape of `batch`; in colour on a terminal, unless NO_COLOR is set."""
    console = Console()
    coloured = to_stdout and console.color_system is not None and not console.no_color
    lines = [doc and explained(doc, coloured) for doc in pipeline.analyze(batch, **choices)]
    return lines if isinstance(batch, list) else pa.array(lines, pa.string())


def explained(doc: Doc, coloured: bool = False) -> str:
    """The text with `[written → standard: reason]` in the place of each edit."""
    pieces, copied = [], 0
    for edit in doc.edits:
        parts = edit.original, edit.replacement, edit.reason
        written, standard, reason = map(Style.render, _STYLES, parts) if coloured else parts
        pieces += [doc.text[copied : edit.start], f"[{written} → {standard}: {reason}]"]
        copied = edit.end
    return "".join(pieces) + doc.text[copied:]
