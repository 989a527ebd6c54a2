"""The `plainly` command. The commands are listed in `table.py`."""

from plainly.cli.app import main

__all__ = ["main"]
