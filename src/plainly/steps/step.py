"""What all steps share: a name, checked options, and the columns that they require."""

from collections.abc import Iterable
from dataclasses import dataclass, fields
from functools import lru_cache
from typing import Any, ClassVar

import numpy as np

from plainly.engine.alignment import Changes
from plainly.engine.arrays import Flags
from plainly.engine.texts import Texts
from plainly.errors import InputError
from plainly.stages.chunk import Chunk
from plainly.stages.planner import fill
from plainly.tokens.kinds import KIND_NAMES
from plainly.tokens.table import MASKED

#: One name, or several.
Names = str | Iterable[str]

_PLAIN_TYPES: dict[Any, tuple[Any, str]] = {
    bool: (bool, "true or false"),
    bool | None: (bool | None, "true or false"),
    str: (str, "a text"),
    str | None: (str | None, "a text"),
    float: (int | float, "a number"),
}


@dataclass(frozen=True)
class Step:
    """A stage that a user asks for. Unless it is a `TextStep`, it edits the token table."""

    name: ClassVar[str]
    requires: ClassVar[tuple[str, ...]] = ("text_languages", "table")

    def __post_init__(self) -> None:
        for field in fields(self):
            value = getattr(self, field.name)
            if field.type == Names:
                self._set(field.name, self._names(field.name, value))
            elif field.type in _PLAIN_TYPES:
                wanted, description = _PLAIN_TYPES[field.type]
                if not isinstance(value, wanted) or (field.type is float and type(value) is bool):
                    raise self.error(f"{field.name} must be {description}, not {value!r:.40}")
        for kind in getattr(self, "kinds", ()):
            if kind not in KIND_NAMES:
                raise self.error(f"{kind!r:.40} is no kind of token: use {', '.join(KIND_NAMES)}")
        if getattr(self, "kinds", None) == ():
            raise self.error("kinds must name at least one kind of token")
        self.check()

    def check(self) -> None:
        """Refuse options that have the right types and still cannot be used."""

    def apply(self, chunk: Chunk) -> None:
        raise NotImplementedError

    def error(self, cause: str) -> InputError:
        return InputError(f"{self.name}: {cause}")

    def _set(self, option: str, value: object) -> None:
        object.__setattr__(self, option, value)

    def _names(self, option: str, value: Any) -> tuple[str, ...]:
        is_many = isinstance(value, Iterable) and not isinstance(value, str | dict)
        names = tuple(value) if is_many else (value,)
        for name in names:
            if not isinstance(name, str):
                raise self.error(f"{option} must be a list of texts, and {name!r:.40} is none")
        return tuple(sorted(names)) if isinstance(value, set | frozenset) else names


@dataclass(frozen=True)
class TextStep(Step):
    """A step that rewrites the texts as strings. They are scanned when tokens are next needed."""

    requires = ()

    def apply(self, chunk: Chunk) -> None:
        if "tokens" in chunk:
            fill(chunk, "text_languages")  # a text keeps the language that it was first cut in
        chunk.commit()
        if changes := self.changes(chunk.texts):
            chunk.rewrite(self.name, changes)

    def changes(self, texts: Texts) -> Changes | None:
        raise NotImplementedError


def of_kinds(chunk: Chunk, kinds: Names) -> Flags:
    return _kind_mask(tuple(kinds)).take(chunk.table.kinds)


def unmasked(chunk: Chunk, rows: Flags) -> Flags:
    return np.where(chunk.table.flags & MASKED, False, rows)


@lru_cache(maxsize=64)
def _kind_mask(kinds: tuple[str, ...]) -> Flags:
    return np.array([name in kinds for name in KIND_NAMES])
