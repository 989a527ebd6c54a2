"""How languages differ in their word forms: `languages.toml`."""

import tomllib
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

#: A text is taken for English unless another language is this probable: `idk lol` shows none.
SURELY_FOREIGN = 0.9


@cache
def data_file(name: str) -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name(f"{name}.toml").read_text("utf-8"))


@cache
def has_trait(language: str, trait: str) -> bool:
    return language in data_file("languages")["traits"][trait]


def lower_case_of(language: str) -> Callable[[str], str]:
    return _dotless_lower if has_trait(language, "dotless_i") else str.lower


def _dotless_lower(word: str) -> str:
    return word.replace("I\u0307", "i").replace("İ", "i").replace("I", "ı").lower()


def meets_english(language: str) -> bool:
    """Whether texts in this language are English, or often mixed with it."""
    return has_trait(language, "meets_english")
