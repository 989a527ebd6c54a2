"""The kinds of file, and how a name's ending tells them apart."""

from enum import StrEnum
from pathlib import Path

from plainly.errors import InputError
from plainly.files.compression import compression_of


class Format(StrEnum):
    TXT = "txt"
    CSV = "csv"
    TSV = "tsv"
    JSONL = "jsonl"
    JSON = "json"
    PARQUET = "parquet"
    XLSX = "xlsx"
    CONLLU = "conllu"

    @property
    def is_binary(self) -> bool:
        return self in (Format.PARQUET, Format.XLSX)

    @property
    def has_header(self) -> bool:
        """Whether every column must be known before the first row is written."""
        return self not in (Format.TXT, Format.JSONL, Format.JSON, Format.CONLLU)


_ENDINGS = {f".{kind}": kind for kind in Format} | {
    ".text": Format.TXT,
    ".tab": Format.TSV,
    ".ndjson": Format.JSONL,
    ".pq": Format.PARQUET,
}


def format_of(path: Path | None, option: str) -> Format | None:
    """None for a name without an ending. `option` is how the user can name the format."""
    if path is None:
        return None
    ending = (path.with_suffix("") if compression_of(path) else path).suffix.lower()
    if ending and ending not in _ENDINGS:
        known = " ".join(f".{kind}" for kind in Format)
        raise InputError(f"{path}: unknown ending {ending}; use one of {known}, or give {option}")
    return _ENDINGS.get(ending)
