"""What every reader gives, and every writer takes."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Generator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, BinaryIO

from plainly.errors import InputError
from plainly.files.options import Caution, Note, ReadOptions
from plainly.files.source import Source
from plainly.files.values import Column


@dataclass(frozen=True)
class Rows:
    """Some consecutive rows of a table."""

    texts: Column
    #: Gives the columns in the order of `Table.names`. Not every writer needs them.
    columns: Callable[[], list[Column]]
    #: From JSON Lines: each row as it was written, and the keys that any of them has.
    objects: list[str] | None = None
    keys: frozenset[str] = frozenset()


class Table(ABC):
    """One input, as rows that each have a text."""

    #: Whether quotation marks are ordinary characters in this file.
    has_plain_quotes = False
    #: What else the file holds, which an output in its place would lack.
    other_sheets: Sequence[str] = ()

    def __init__(self, source: Source, options: ReadOptions, note: Note) -> None:
        self.source, self.options, self._note = source, options, note

    @property
    @abstractmethod
    def names(self) -> list[str]:
        """The names of the columns."""

    @abstractmethod
    def types(self) -> list[Any]:
        """The Arrow type of each column. Finding them may take a pass over the file."""

    @abstractmethod
    def batches(self) -> Generator[Rows]:
        """All rows, in batches of a few megabytes."""

    def note(self, message: str) -> None:
        self._note(f"{self.source.name}: {message}")

    def caution(self, message: str) -> None:
        self._note(Caution(f"{self.source.name}: {message}"))

    def error(self, message: str) -> InputError:
        return InputError(f"{self.source.name}: {message}")

    def reject(self, place: str, fault: str) -> None:
        """Stop at a broken row, or name it and go on if the user said so."""
        message = f"{self.source.name}, {place}: {fault}"
        if not self.options.skip_bad_rows:
            raise InputError(f"{message} (--skip-bad-rows leaves such rows out)")
        self._note(Caution(f"{message}; left out"))


@dataclass(frozen=True)
class Outline:
    """What a writer may need to know before the first row."""

    tables: Sequence[Table]
    #: The name and Arrow type of each column that is added.
    added: Mapping[str, Any]
    prefix: str
    overwrite: bool
    note: Note

    def replaced(self, table: Table, names: Sequence[str] | frozenset[str]) -> set[str]:
        """Those of a table's `names` that added columns take the place of, if that is allowed."""
        taken = {name for name in names if name in self.added}
        if taken and not self.overwrite:
            raise table.error(
                f"there is a column {min(taken)!r} already: give --prefix to name the new "
                "one differently, or --overwrite to replace it"
            )
        return taken


class Writer(ABC):
    def __init__(self, stream: BinaryIO, outline: Outline) -> None:
        self.stream, self.outline = stream, outline

    @abstractmethod
    def write(self, table: Table, rows: Rows, added: Mapping[str, Column]) -> None: ...

    def finish(self) -> None:  # noqa: B027  (most writers have nothing to add)
        """Complete the output, after the last row."""

    def close(self) -> None:  # noqa: B027
        """Let go of what is held, whether or not the output is complete."""
