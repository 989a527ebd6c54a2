"""Turns the bytes of a source into blocks of whole lines."""

import codecs
import os
import select
import time
from collections.abc import Generator, Iterable, Iterator
from io import BufferedReader

from plainly.engine.texts import MAX_CHARACTERS
from plainly.errors import InputError
from plainly.files.options import Caution, Note
from plainly.files.source import ByteSource
from plainly.text_file import encoding_of, is_utf8

#: A block keeps every core busy, and bounds the memory that a run takes.
BLOCK_BYTES = 2 << 20
#: In characters: room for the longest text in JSON's escapes. No longer line is held in memory.
LONGEST_LINE = 7 * MAX_CHARACTERS
_PIPE_PAUSE_SECONDS = 0.002
_PIPE_PATIENCE_SECONDS = 0.05


class TextDecoder:
    def __init__(self, source: ByteSource, encoding: str | None, note: Note) -> None:
        self._source, self._encoding, self._note = source, encoding, note
        try:
            "".encode(encoding or "utf-8")
        except LookupError as error:
            raise InputError(f"unknown encoding: {encoding}") from error

    def blocks(self, texts: Iterable[str] | None = None) -> Generator[str]:
        """Each block but the last ends a line. A pipe's lines come as soon as they are written.

        `texts` stands for `self.texts()`, for a caller that has looked at their start.
        """
        unfinished: list[str] = []
        held = 0
        for text in texts or self.texts():
            if held > LONGEST_LINE:
                fault = f"a line has over {LONGEST_LINE:,} characters"
                raise InputError(
                    f"{self._source.name}: {fault}; a text may have {MAX_CHARACTERS:,}"
                )
            # A carriage return at the very end may be the first half of a line's end.
            end = text.rfind("\n") + 1 or text.rfind("\r", 0, -1) + 1
            if end:
                yield "".join([*unfinished, text[:end]])
                unfinished, held = [], 0
            unfinished.append(text[end:])
            held += len(text) - end
        if rest := "".join(unfinished):
            yield rest

    def lines(self, texts: Iterable[str] | None = None) -> Generator[list[str]]:
        """Blocks of lines without their ends. A lone CR ends a line unless an LF parts two."""
        has_line_feeds = False
        for block in self.blocks(texts):
            block = block.replace("\r\n", "\n")
            ends_in_one = block.endswith("\n")
            if not has_line_feeds and "\n" not in block.rstrip("\n"):
                block = block.replace("\r", "\n")
            has_line_feeds |= ends_in_one
            yield block.removesuffix("\n").split("\n")

    def texts(self) -> Iterator[str]:
        """The characters, cut anywhere."""
        encoding, lines, started = self._encoding, 0, False
        decoder = codecs.getincrementaldecoder(encoding or "utf-8")()
        with self._source.open() as stream:
            for chunk in self._chunks(stream):
                if not encoding and not chunk.isascii():  # until here, all the choices agree
                    encoding = self._detect(chunk, lines)
                    decoder = codecs.getincrementaldecoder(encoding)()
                elif (
                    encoding == "cp1252" != self._encoding
                    and not chunk.isascii()
                    and is_utf8(chunk)
                ):
                    raise self._unknown("has UTF-8 after bytes that are not; repair those, or")
                try:
                    text = decoder.decode(chunk, final=not chunk)
                except UnicodeError as error:
                    raise self._undecodable(error, encoding or "utf-8", lines) from error
                if text and not started:
                    text, started = text.removeprefix("\N{BYTE ORDER MARK}"), True
                    if "\0" in text[:2]:
                        raise InputError(
                            f"{self._source.name} starts with a NUL byte: if it is text, "
                            "give its --encoding, such as utf-16-le"
                        )
                lines += text.count("\n")
                yield text

    def _chunks(self, stream: BufferedReader) -> Iterator[bytes]:
        """The last chunk is empty. The others end with a character, if they are UTF-8."""
        waits = self._source.is_pipe and not self._source.compression
        while chunk := _what_has_come(stream) if waits else stream.read(BLOCK_BYTES):
            for _ in range(3):
                if codecs.utf_8_decode(chunk[-3:], "ignore")[1] < len(chunk[-3:]):
                    chunk += stream.read(1)
            yield chunk
        yield b""

    def _detect(self, chunk: bytes, lines: int) -> str:
        encoding = encoding_of(chunk)
        if encoding is None:
            line = lines + next(
                at for at, it in enumerate(chunk.split(b"\n"), 1) if not it.isascii()
            )
            raise self._unknown(f"is not UTF-8, UTF-16 or cp1252 from about line {line:,} on;")
        if encoding == "cp1252":
            self._note(
                Caution(f"{self._source.name}: read as cp1252; give --encoding if it is not")
            )
        return encoding

    def _unknown(self, fault: str) -> InputError:
        fix = "give its --encoding, such as cp1250, cp1251, cp1252, gbk or shift_jis"
        return InputError(f"{self._source.name} {fault} {fix}")

    def _undecodable(self, error: UnicodeError, encoding: str, lines: int) -> InputError:
        if isinstance(error, UnicodeDecodeError):
            lines += error.object[: error.start].decode(encoding, "replace").count("\n")
        return InputError(
            f"{self._source.name}, line {lines + 1}: not valid {codecs.lookup(encoding).name}; "
            "repair the line, give the file's --encoding, or check that its ending fits it"
        )


def _what_has_come(pipe: BufferedReader) -> bytes:
    """Wait for some bytes, then take more only while they keep coming."""
    chunk = bytearray(pipe.read1(BLOCK_BYTES))
    deadline = time.monotonic() + _PIPE_PATIENCE_SECONDS
    while (
        os.name == "posix"  # elsewhere `select` takes only sockets
        and 0 < len(chunk) < BLOCK_BYTES
        and time.monotonic() < deadline
        and not pipe.isatty()  # a terminal reports the end of input only once
        and select.select([pipe], [], [], _PIPE_PAUSE_SECONDS)[0]
        and (more := pipe.read1(BLOCK_BYTES))
    ):
        chunk += more
    return bytes(chunk)
