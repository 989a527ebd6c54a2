"""The word lists of this folder, and which texts they apply to."""

import tomllib
from functools import cache
from pathlib import Path
from typing import Any

from plainly.traits import has_trait

#: A text is taken for English unless another language is this probable: `idk lol` shows none.
SURELY_FOREIGN = 0.9


@cache
def data_file(name: str) -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name(f"{name}.toml").read_text("utf-8"))


def meets_english(language: str) -> bool:
    """Whether texts in this language are English, or often mixed with it."""
    return has_trait(language, "meets_english")
