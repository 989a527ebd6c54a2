"""Names the encoding of a text file, and reads a small one whole: a list, or data to train on."""

import codecs
import gzip
import logging
import lzma
from itertools import filterfalse, islice
from pathlib import Path

from plainly.errors import InputError

#: Left to choose among all, detectors misread small files.
_ENCODINGS = ["utf_8", "cp1252"]
_SAMPLE_LINES, _SMALL_SAMPLE_BYTES = 2000, 100


def encoding_of(sample: bytes) -> str | None:
    """UTF-8, UTF-16 with a byte-order mark, or cp1252; None if it is none of them."""
    if is_utf8(sample):
        return "utf_8"
    from charset_normalizer import from_bytes  # slow to import

    if sample.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf_16"
    # Lines of ASCII read well in any encoding, and would outweigh the few that do not.
    telling = islice(filterfalse(bytes.isascii, sample.splitlines()), _SAMPLE_LINES)
    sample = b"\n".join(telling) if len(sample) > _SMALL_SAMPLE_BYTES else sample
    match = from_bytes(sample, cp_isolation=_ENCODINGS).best()
    return match.encoding if match else None


def is_utf8(sample: bytes) -> bool:
    """But for stray bytes, which are then errors at their lines and garble no other line."""
    text = sample.decode("utf-8", "ignore")
    stray = len(sample) - len(text.encode())
    return stray == 0 or stray <= len(text) - len(text.encode("ascii", "ignore"))


def read_lines(path: Path) -> list[str]:
    """The lines of a file, which may be compressed, without their endings."""
    not_text = f"{path} is not UTF-8 text: save it as text or CSV, in UTF-8"
    opener = {".xz": lzma.open, ".gz": gzip.open}.get(path.suffix, open)
    try:
        with opener(path, "rb") as file:  # type: ignore[operator]
            data: bytes = file.read()
        text = data.decode(encoding := encoding_of(data) or "utf_8")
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
