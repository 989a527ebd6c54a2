"""The base of `Token` that works out its word forms when one is first read."""

from dataclasses import fields
from typing import TYPE_CHECKING, Any, Protocol

FORM_FIELDS = ("parts", "lemma", "stem", "is_stop")


class FormSource(Protocol):
    def value(self, name: str, row: int) -> Any: ...


class LazyForms:
    """A form's slot starts empty, and Python calls `__getattr__` only for an empty slot."""

    __slots__ = ("_row", "_source")
    _row: int
    _source: FormSource

    if not TYPE_CHECKING:  # or any attribute would pass the type check

        def __getattr__(self, name):
            if name not in FORM_FIELDS:
                raise AttributeError(f"{type(self).__name__!r} object has no attribute {name!r}")
            value = self._source.value(name, self._row)
            setattr(self, name, value)
            return value

    def __getstate__(self: Any) -> tuple[None, dict[str, Any]]:
        """A copy takes the forms along, and not the other texts of its batch."""
        return None, {field.name: getattr(self, field.name) for field in fields(self)}
