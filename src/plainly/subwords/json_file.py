"""Reads and writes the JSON files of tokenizers and vocabularies."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

from plainly.errors import InputError, ModelError
from plainly.whole_file import whole_file

Made = TypeVar("Made")


def read_json(path: Path, kind: str, make: Callable[[Any], Made]) -> Made:
    """`make` of the file's content. Whatever is wrong with that becomes a one-line error."""
    try:
        return make(json.loads(path.read_bytes()))
    except OSError as error:
        raise ModelError(f"cannot read {path}: {error.strerror}") from error
    except ModelError as error:
        raise ModelError(f"{path}: {error}") from error
    except KeyError as error:
        raise ModelError(f"{path} is not a valid {kind}: it lacks {error}") from error
    except (
        ValueError,
        TypeError,
        AttributeError,
        IndexError,
        OverflowError,
        RecursionError,
    ) as error:
        raise ModelError(f"{path} is not a valid {kind}: {error}") from error


def write_json(path: Path, content: Any) -> None:
    if path.exists() and not path.is_file():  # a device or a pipe must not be replaced
        raise InputError(f"cannot write {path}: it is not an ordinary file")
    try:
        with whole_file(path.resolve()) as draft:
            draft.write_text(json.dumps(content, ensure_ascii=False), "utf-8", "backslashreplace")
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from error
