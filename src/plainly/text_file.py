"""Reads a small text file whole: a word list, or data to train on."""

import gzip
import lzma
from pathlib import Path

from plainly.errors import InputError


def read_lines(path: Path) -> list[str]:
    """The lines of a UTF-8 file, which may be compressed, without their endings."""
    opener = {".xz": lzma.open, ".gz": gzip.open}.get(path.suffix, open)
    try:
        with opener(path, "rt", encoding="utf-8-sig") as file:  # type: ignore[operator]
            return str(file.read()).removesuffix("\n").split("\n")
    except UnicodeDecodeError as error:
        raise InputError(f"{path} is not UTF-8 text: save it as UTF-8") from error
    except (OSError, EOFError, lzma.LZMAError) as error:
        cause = getattr(error, "strerror", None) or error
        raise InputError(f"cannot read {path}: {cause}") from error
