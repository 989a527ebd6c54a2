"""Builds the command from its table, and turns every expected failure into one line."""

import atexit
import ctypes
import gc
import io
import os
import signal
import sys
from collections.abc import Callable, Sequence
from functools import wraps
from types import FrameType
from typing import Annotated, Any, NoReturn

import typer

from plainly.cli import table
from plainly.cli.options import with_groups
from plainly.errors import PlainlyError

_HELP = """Noisy, multilingual text in; plain, annotated text out.

\b
Examples:
  plainly normalize "c u tmrw"
  cat posts.txt | plainly detect
  plainly normalize -i posts.csv --column text -o clean.csv
"""
#: A shell reports a process that a signal ended as this plus the signal's number.
_SIGNALLED = 128
_SIGPIPE = 13
_TRIM_THRESHOLD, _MMAP_THRESHOLD = -1, -3


def main(arguments: Sequence[str] | None = None) -> None:
    """Run the command and exit with its status."""
    _give_memory_back()
    _write_any_text()
    # Imports make many lasting objects. Looking them over, then and at exit, slows every start.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    for name in ("SIGTERM", "SIGHUP"):
        number = getattr(signal, name, None)
        if number and signal.getsignal(number) == signal.SIG_DFL:  # nohup stays in force
            signal.signal(number, _unwind)
    try:
        build_app()(arguments, prog_name="plainly")
    except PlainlyError as error:
        _fail(str(error))
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno else str(error)
        _fail(f"{error.filename}: {cause}" if error.filename else cause)


def _write_any_text() -> None:
    """Files and pipes get UTF-8, like all data; a terminal gets escapes for what it cannot show."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        encoding = sys.stdout.encoding if sys.stdout.isatty() else "utf-8"
        sys.stdout.reconfigure(encoding=encoding, errors="backslashreplace")


def _give_memory_back() -> None:
    """Arrow's allocator and the C library's would each keep some 50 MB that has been freed."""
    os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")
    if sys.platform == "linux" and (mallopt := getattr(ctypes.CDLL(None), "mallopt", None)):
        mallopt(_MMAP_THRESHOLD, 1 << 20)
        mallopt(_TRIM_THRESHOLD, 1 << 23)


def build_app() -> typer.Typer:
    app = _group(_HELP, table.COMMANDS)
    app.callback()(_global_options)
    app.add_typer(_group("Train a model on your own data.", table.TRAIN), name="train")
    app.add_typer(_group("Score a model on labelled data.", table.EVALUATE), name="evaluate")
    return app


def _group(summary: str, commands: table.Commands) -> typer.Typer:
    group = typer.Typer(
        help=summary,
        no_args_is_help=True,
        add_completion=False,
        rich_markup_mode=None,  # importing Rich would double the time that --help takes
        pretty_exceptions_enable=False,
        context_settings={
            "help_option_names": ["-h", "--help"],
            "max_content_width": 100,
            # Typer would import Pydantic to check a flag without a value: thrice the time.
            "default_map": {"help": False},
        },
    )
    for name, command in commands.items():
        group.command(name)(_ending_on_a_closed_pipe(with_groups(command)))
    return group


def _ending_on_a_closed_pipe(command: Callable[..., None]) -> Callable[..., None]:
    """End quietly and with the status of other tools, where Typer would report a failure."""

    @wraps(command)
    def run(**arguments: Any) -> None:
        try:
            command(**arguments)
            sys.stdout.flush()
        except BrokenPipeError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), 1)  # Python flushes once more as it exits
            sys.exit(_SIGNALLED + _SIGPIPE)

    return run


def _show_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"plainly {version('plainly')}")
        raise typer.Exit


def _global_options(
    version: Annotated[
        bool,
        typer.Option(
            "--version", help="Show the version and exit.", callback=_show_version, is_eager=True
        ),
    ] = False,
) -> None:
    """The options act through their callbacks."""


def _unwind(number: int, _frame: FrameType | None) -> NoReturn:
    """Leave by an exception, so that a half-written file is removed on the way."""
    sys.exit(_SIGNALLED + number)


def _fail(message: str) -> NoReturn:
    print(f"plainly: {message}", file=sys.stderr)
    sys.exit(1)
