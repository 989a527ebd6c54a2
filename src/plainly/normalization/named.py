"""The normalizers that a user names: their own files, or the classic method."""

from collections.abc import Iterable
from os import PathLike
from pathlib import Path

from plainly.normalization.han_baldwin.normalizer import HAN_BALDWIN, shipped_han_baldwin
from plainly.normalization.normalizer import Repairer, load_normalizer

Name = str | PathLike[str]


def normalizer_names(given: Name | Iterable[Name] | None) -> list[Path | str]:
    names = [] if given is None else [given] if isinstance(given, str | PathLike) else given
    return [HAN_BALDWIN if str(name) == HAN_BALDWIN else Path(name).absolute() for name in names]


def open_normalizer(name: Path | str) -> Repairer:
    return load_normalizer(name) if isinstance(name, Path) else shipped_han_baldwin()
