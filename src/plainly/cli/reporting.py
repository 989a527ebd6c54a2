"""What the command says on standard error while it works: notes and a progress bar."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from plainly.files.options import Caution


def notes(quiet: bool) -> Callable[[str], None]:
    """Prints each note once, since a file may be read more than once."""
    said: set[int] = set()

    def note(message: str) -> None:
        if (not quiet or isinstance(message, Caution)) and hash(message) not in said:
            said.add(hash(message))
            print(f"plainly: {message}", file=sys.stderr)

    return note


@contextmanager
def progress_bar(size: int | None, shown: bool) -> Iterator[Callable[[int, float], None]]:
    """Yields a function that takes more rows and bytes as done. `size` is in bytes, if known."""
    if not shown:
        yield lambda rows, size: None
        return
    from rich import progress
    from rich.console import Console

    bar = progress.Progress(
        progress.BarColumn(),
        progress.TaskProgressColumn(),
        progress.TextColumn("{task.fields[rows]:,} texts"),
        progress.TimeElapsedColumn(),
        progress.TimeRemainingColumn(),
        console=Console(stderr=True, soft_wrap=True),
        redirect_stdout=False,
        refresh_per_second=4,
    )
    task = bar.add_task("", total=size, rows=0)

    def advance(rows: int, size: float) -> None:
        bar.update(task, advance=size, rows=bar.tasks[0].fields["rows"] + rows)

    with bar:
        yield advance
        bar.update(task, total=1, completed=1)
