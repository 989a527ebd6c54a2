"""Reads the texts of a command's inputs, for the commands that write nothing back for each."""

import os
from collections.abc import Generator, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from plainly.cli.options import Reading
from plainly.cli.reporting import notes, progress_bar

if TYPE_CHECKING:
    from plainly.files.values import Column


class Inputs:
    """The files, of which `-` is standard input."""

    def __init__(self, paths: Sequence[Path], reading: Reading, quiet: bool) -> None:
        from plainly.files.source import ByteSource

        self.sources = [ByteSource(None if str(path) == "-" else path) for path in paths]
        self.note = notes(quiet)
        self._options, self._quiet = reading.options(), quiet

    def batches(self) -> Generator["Column"]:
        return (texts for texts, _ in self.labelled_batches(None))

    def labelled_batches(self, column: str | None) -> Generator[tuple["Column", Any]]:
        """The texts, each with its value in `column`, if one is named."""
        from plainly.files.reading import open_table

        is_piped = any(source.is_pipe for source in self.sources)
        size = None if is_piped else sum(source.size for source in self.sources)
        shown = not self._quiet and os.isatty(2) and not (is_piped and os.isatty(0))
        with progress_bar(size, shown) as progress:
            for source in self.sources:
                with open_table(source, self._options, self.note) as table:
                    before = 0.0
                    for rows in table.batches():
                        yield rows.texts, table.labels(rows, column) if column else None
                        share = source.share_read()
                        progress(len(rows.texts), (share - before) * source.size)
                        before = share

    def texts(self) -> Iterator[str]:
        """Without the missing and the empty ones."""
        from plainly.files.values import as_list

        for batch in self.batches():
            yield from filter(None, as_list(batch))
