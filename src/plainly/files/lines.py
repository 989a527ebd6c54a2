"""Plain text: a text on each line."""

import os
from collections.abc import Generator, Mapping
from functools import partial
from pathlib import Path
from typing import Any, BinaryIO

import pyarrow as pa

from plainly.files.decoding import TextDecoder
from plainly.files.options import Caution, Note, ReadOptions, counted
from plainly.files.source import ByteSource
from plainly.files.table import OutputSpec, RowBatch, Table, Writer
from plainly.files.values import Column, as_list


class LinesTable(Table):
    @property
    def names(self) -> list[str]:
        return ["text"]

    def types(self) -> list[Any]:
        return [pa.string()]

    def batches(self) -> Generator[RowBatch]:
        if self.options.column not in (None, "text"):
            raise self.error("plain text has no columns; if it is a table, give its --format")
        for lines in TextDecoder(self.source, self.options.encoding, self._note).lines():
            yield RowBatch(lines, partial(list, [lines]))


class GivenTexts(LinesTable):
    """Texts that are at hand already, such as the command's arguments."""

    def __init__(self, texts: list[str], options: ReadOptions, note: Note) -> None:
        super().__init__(ByteSource(Path(os.devnull), name="the arguments"), options, note)
        self._texts = texts

    def batches(self) -> Generator[RowBatch]:
        yield RowBatch(self._texts, lambda: [self._texts])


class LinesWriter(Writer):
    """Writes only the answers. The items of a list are joined by spaces."""

    def __init__(self, stream: BinaryIO, spec: OutputSpec) -> None:
        super().__init__(stream, spec)
        self._joined = 0

    def write(self, table: Table, rows: RowBatch, added: Mapping[str, Column]) -> None:
        ((name, answers),) = added.items()
        has_spaces = name.removeprefix(self.spec.options.prefix) in ("sentences", "suggestions")
        join = _join_by_tabs if has_spaces else " ".join
        lines = [join(it) if isinstance(it, list) else it or "" for it in as_list(answers)]
        if not isinstance(table, LinesTable):
            self._joined += sum("\n" in line for line in lines)
            lines = [line.replace("\r\n", " ").replace("\n", " ") for line in lines]
        # In an argument a lone surrogate stands for a byte that was not UTF-8; in JSON, for itself.
        errors = "surrogateescape" if isinstance(table, GivenTexts) else "backslashreplace"
        self.stream.write("\n".join([*lines, ""]).encode("utf-8", errors))

    def finish(self) -> None:
        if self._joined:
            texts = counted(self._joined, "text")
            change = f"line breaks became spaces in {texts}, to keep a line for each row"
            self.spec.note(Caution(change))


def _join_by_tabs(sentences: list[str]) -> str:
    return "\t".join(sentence.replace("\t", " ") for sentence in sentences)
