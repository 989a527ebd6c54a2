import subprocess
import sys
from importlib.metadata import version

import pytest

from plainly.cli import table

EVERY_COMMAND = [
    [],
    ["train"],
    ["evaluate"],
    *([name] for name in table.COMMANDS),
    *(["train", name] for name in table.TRAIN),
    *(["evaluate", name] for name in table.EVALUATE),
]


def run(*arguments):
    return subprocess.run([sys.executable, *arguments], capture_output=True, text=True, check=True)


@pytest.mark.parametrize("command", EVERY_COMMAND, ids=" ".join)
def test_help_imports_nothing_heavy(command):
    done = run("-X", "importtime", "-m", "plainly", *command, "--help")
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert done.stdout.startswith(" ".join(["Usage: plainly", *command]))
    assert "typer" in imported
    assert not imported & {"numba", "numpy", "pyarrow", "pydantic", "rich"}


def test_version():
    assert run("-m", "plainly", "--version").stdout == f"plainly {version('plainly')}\n"
