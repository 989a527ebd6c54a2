"""What all steps share: a name, checked options, and a way to change a draft."""

from collections.abc import Iterable
from dataclasses import dataclass, fields
from typing import Any, ClassVar

import numpy as np

from plainly.errors import InputError
from plainly.steps.draft import Draft
from plainly.steps.splices import Mask
from plainly.tokens.kinds import KIND_NAMES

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
    name: ClassVar[str]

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

    def apply(self, draft: Draft) -> None:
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


def of_kinds(draft: Draft, kinds: Names) -> Mask:
    wanted: Mask = np.array([name in kinds for name in KIND_NAMES])[draft.tokens.kinds]
    return wanted
