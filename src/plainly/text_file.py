"""Names the encoding of a text file, and reads a small one whole: a list, or data to train on."""

import gzip
import logging
import lzma
import re
from pathlib import Path

from plainly.errors import InputError

#: In order of preference. Left to choose among all, detectors misread small files.
_ENCODINGS = ["utf_8", "utf_16", "cp1252"]
#: From the first byte that is not ASCII, up to a place where none of them splits a character.
_SAMPLE = re.compile(
    rb"(?=[\x80-\xff])(?:(?:..){1,32}(?=[^\x80-\xbf\xdc-\xdf][^\xdc-\xdf])|.{1,66})", re.DOTALL
)


def encoding_of(data: bytes) -> str:
    if data.isascii() or not (sample := _SAMPLE.search(data)):
        return _ENCODINGS[0]
    from charset_normalizer import from_bytes  # slow to import

    # Noisy text is the subject here, so no reading is refused for looking messy.
    matches = from_bytes(sample[0], cp_isolation=_ENCODINGS, threshold=float("inf"))
    possible = [name for match in matches for name in match.could_be_from_charset]
    return min(possible, key=_ENCODINGS.index, default=_ENCODINGS[0])


def read_lines(path: Path) -> list[str]:
    """The lines of a file, which may be compressed, without their endings."""
    opener = {".xz": lzma.open, ".gz": gzip.open}.get(path.suffix, open)
    try:
        with opener(path, "rb") as file:  # type: ignore[operator]
            data: bytes = file.read()
        text = data.decode(encoding := encoding_of(data))
    except UnicodeDecodeError as error:
        raise InputError(f"{path} is not UTF-8 text: save it as UTF-8") from error
    except (OSError, EOFError, lzma.LZMAError) as error:
        cause = getattr(error, "strerror", None) or error
        raise InputError(f"cannot read {path}: {cause}") from error
    if encoding == "cp1252":
        logging.getLogger("plainly").warning("%s: read as cp1252; if it is not, use UTF-8", path)
    text = text.removeprefix("\N{BYTE ORDER MARK}").replace("\r\n", "\n").replace("\r", "\n")
    return text.removesuffix("\n").split("\n")
