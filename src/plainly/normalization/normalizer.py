"""A normalizer for one language, and where the shipped ones are found."""

from pathlib import Path
from typing import Protocol

from plainly.engine.arrays import U8
from plainly.engine.sheet import Sheet
from plainly.engine.workspace import Workspace
from plainly.errors import ModelError
from plainly.normalization.norms import Norms
from plainly.tokens.scanner import Tokens


class Normalizer(Protocol):
    language: str

    def normalize(
        self, workspace: Workspace, sheet: Sheet, tokens: Tokens, wanted: U8, norms: Norms
    ) -> Norms: ...


def load_normalizer(path: Path) -> Normalizer:
    raise ModelError(f"{path} is not a normalizer")


def shipped_normalizer(_language: str) -> Normalizer | None:
    """No language has a normalizer yet."""
    return None
