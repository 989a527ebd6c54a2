"""What every reader gives, and every writer takes."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Generator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, BinaryIO

from plainly.errors import InputError
from plainly.files.options import Caution, Note, ReadOptions, WriteOptions, folded
from plainly.files.source import ByteSource
from plainly.files.values import Column, as_text


@dataclass(frozen=True)
class RowBatch:
    """Some consecutive rows of a table."""

    texts: Column
    #: Gives the columns in the order of `Table.names`. Not every writer needs them.
    columns: Callable[[], list[Column]]
    #: From JSON Lines: each row as it was written, and the keys that any of them has.
    objects: list[str] | None = None
    keys: frozenset[str] = frozenset()
    records: Sequence[dict[str, Any]] = ()


class Table(ABC):
    """One input, as rows that each have a text."""

    #: Whether quotation marks are ordinary characters in this file.
    has_plain_quotes = False
    #: The sheet that is read, if the file is a workbook.
    sheet: str | None = None
    #: The column that holds the texts, or the field with them. JSON knows it after its first batch.
    text_name = "text"

    def __init__(self, source: ByteSource, options: ReadOptions, note: Note) -> None:
        self.source, self.options, self._note = source, options, note

    @property
    @abstractmethod
    def names(self) -> list[str]:
        """The names of the columns."""

    @abstractmethod
    def types(self) -> list[Any]:
        """The Arrow type of each column. Finding them may take a pass over the file."""

    @abstractmethod
    def batches(self) -> Generator[RowBatch]:
        """All rows, in batches of a few megabytes."""

    def column(self, rows: RowBatch, name: str) -> Column:
        """The values that a column of the user's choice has in these rows."""
        return rows.columns()[self.place_of(name, self.names)]

    def labels(self, rows: RowBatch, name: str) -> list[str | None]:
        """A column as text, such as language codes. An empty cell is None, like a null."""
        return [cell.strip() or None for cell in as_text(self.column(rows, name)).to_pylist()]

    def place_of(self, wanted: str, names: Sequence[str]) -> int:
        found = [at for at, name in enumerate(names) if name == wanted]
        found = found or [at for at, name in enumerate(names) if folded(name) == folded(wanted)]
        if not found:
            raise self.error(f"there is no column {wanted!r}; there are {self.listed(names)}")
        if len(found) > 1:
            raise self.error(f"{len(found)} columns are called {wanted!r}; rename all but one")
        return found[0]

    @staticmethod
    def listed(names: Sequence[str]) -> str:
        shown = ", ".join(repr(name[:40]) for name in names[:30])
        return shown if len(names) <= 30 else f"{shown} and {len(names) - 30:,} more"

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
class OutputSpec:
    """What a writer may need to know before the first row."""

    tables: Sequence[Table]
    #: The name and Arrow type of each column that is added.
    added: Mapping[str, Any]
    options: WriteOptions
    note: Note

    def dropped(self, table: Table, names: Collection[str]) -> set[str]:
        """Those of a table's `names` that the output is to go without."""
        asked = set(map(folded, self.options.drop))
        text = table.text_name if self.options.drop_text else None
        return {name for name in names if folded(name) in asked or name == text}

    def check_dropped(self, names: Collection[str]) -> None:
        """A mistyped name would leave in the output what was meant to be left out."""
        known = set(map(folded, names))
        for name in self.options.drop:
            if folded(name) not in known:
                there = Table.listed(list(names))
                raise InputError(f"--drop: there is no column {name!r}; there are {there}")

    def replaced(self, table: Table, names: Collection[str]) -> set[str]:
        """Those of a table's `names` that added columns take the place of, if that is allowed."""
        taken = {name for name in names if name in self.added} - self.dropped(table, names)
        if taken and not self.options.overwrite:
            raise table.error(
                f"there is a column {min(taken)!r} already: give --prefix to name the new "
                "one differently, or --overwrite to replace it"
            )
        return taken


class Writer(ABC):
    def __init__(self, stream: BinaryIO, spec: OutputSpec) -> None:
        self.stream, self.spec = stream, spec

    @abstractmethod
    def write(self, table: Table, rows: RowBatch, added: Mapping[str, Column]) -> None: ...

    def finish(self) -> None:  # noqa: B027  (most writers have nothing to add)
        """Complete the output, after the last row."""

    def close(self) -> None:  # noqa: B027
        """Let go of what is held, whether or not the output is complete."""
