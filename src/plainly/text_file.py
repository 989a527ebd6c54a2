"""Names the encoding of a text file, and reads a small one whole: a list, or data to train on."""

import gzip
import logging
import lzma
import re
from pathlib import Path

from plainly.errors import InputError

#: In order of preference. Left to choose among all, detectors misread small files.
_ENCODINGS = ["utf_8", "utf_16", "cp1252"]
#: The first character that is not ASCII decides, so that one bad row does not garble the others.
_SAMPLE = re.compile(
    rb"\xff\xfe|\xfe\xff|[\xc0-\xdf].?|[\xe0-\xef].?.?|[\x80-\xff].?.?.?", re.DOTALL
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
    not_text = f"{path} is not UTF-8 text: save it as text or CSV, in UTF-8"
    opener = {".xz": lzma.open, ".gz": gzip.open}.get(path.suffix, open)
    try:
        with opener(path, "rb") as file:  # type: ignore[operator]
            data: bytes = file.read()
        text = data.decode(encoding := encoding_of(data))
    except UnicodeDecodeError as error:
        raise InputError(not_text) from error
    except (OSError, EOFError, lzma.LZMAError) as error:
        cause = getattr(error, "strerror", None) or error
        raise InputError(f"cannot read {path}: {cause}") from error
    if "\0" in text[:8]:  # a workbook, or UTF-16 without a byte-order mark
        raise InputError(not_text)
    if encoding == "cp1252":
        logging.getLogger("plainly").warning("%s: read as cp1252; if it is not, use UTF-8", path)
    text = text.removeprefix("\N{BYTE ORDER MARK}").replace("\r\n", "\n").replace("\r", "\n")
    return text.removesuffix("\n").split("\n")
