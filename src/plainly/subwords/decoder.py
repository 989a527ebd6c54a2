"""Turns ids back into text. Every supported decoder gives each id a fixed run of bytes."""

import codecs
from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import cast

import numpy as np
import pyarrow as pa

from plainly.engine.arrays import I64
from plainly.engine.texts import SURROGATES
from plainly.subwords.byte_letters import byte_piece, to_bytes
from plainly.subwords.components import Json, unsupported
from plainly.subwords.stages import prepend_scheme

# Where a piece stands in its text; a lone piece is both.
_FIRST, _LAST = 1, 2
_PLACES = 4
_BYTE_PIECES = {byte_piece(byte): bytes([byte]) for byte in range(256)}
# As BERT's decoder tidies a piece with the space before it.
_TIDYING = (
    *((f" {mark}", mark) for mark in ".?!,"),
    (" ' ", "'"),
    *((f" {ending}", ending) for ending in ("n't", "'m", "'s", "'ve", "'re")),
    (" do not", " don't"),
)
_LENIENT = "plainly.surrogates-or-replace"

DecodingRule = Callable[[str, int], bytes]


def _pass_surrogates_or_replace(error: UnicodeError) -> tuple[str | bytes, int]:
    try:
        return codecs.lookup_error(SURROGATES)(cast(UnicodeDecodeError, error))
    except UnicodeError:
        return codecs.replace_errors(error)


codecs.register_error(_LENIENT, _pass_surrogates_or_replace)


def decoding_rule(steps: list[Json]) -> DecodingRule:
    """The bytes of a piece, given its place."""
    match steps:
        case []:
            return lambda piece, place: (piece if place & _FIRST else f" {piece}").encode()
        case [{"type": "ByteLevel"}]:
            return lambda piece, _: to_bytes(piece) or piece.encode()
        case [{"type": "ByteFallback"}] | [{"type": "ByteFallback"}, {"type": "Fuse"}]:
            return lambda piece, _: _BYTE_PIECES.get(piece) or piece.encode()
        case [{"type": "Metaspace", "replacement": str(mark)} as step]:
            opening = " " if prepend_scheme(step) == "never" else ""
            return lambda piece, place: piece.replace(
                mark, opening if place & _FIRST else " "
            ).encode()
        case [{"type": "Replace", "pattern": {"String": str(old)}, "content": str(new)}, _, *_]:
            rest = decoding_rule(steps[1:])
            return lambda piece, place: rest(piece.replace(old, new), place)
        case [*_, {"type": "Fuse"}, {"type": "Strip", "content": str(edge), "start": 1, "stop": 0}]:
            fused, cut = decoding_rule(steps[:-1]), edge.encode()
            return lambda piece, place: fused(piece, place).removeprefix(cut * (place & _FIRST))
        case [{"type": "BPEDecoder", "suffix": str(mark)}]:
            return lambda piece, place: piece.replace(mark, "" if place & _LAST else " ").encode()
        case [{"type": "WordPiece", "prefix": str(prefix), "cleanup": tidy}]:
            return lambda piece, place: _join_wordpiece(piece, place, prefix, tidy).encode()
    raise unsupported(f"the decoder {' + '.join(step['type'] for step in steps)}")


def _join_wordpiece(piece: str, place: int, prefix: str, tidy: bool) -> str:
    if not place & _FIRST:
        piece = piece[len(prefix) :] if piece.startswith(prefix) else f" {piece}"
    for old, new in _TIDYING if tidy else ():
        piece = piece.replace(old, new)
    return piece


class SubwordDecoder:
    def __init__(self, pieces: Sequence[str], rule: DecodingRule) -> None:
        forms = [rule(piece, place) for piece in pieces for place in range(_PLACES)]
        self._forms = pa.array(forms, pa.large_binary())

    def decode(self, ids: I64, offsets: I64) -> list[str]:
        """The text of each `ids[offsets[i]:offsets[i + 1]]`. Broken characters become U+FFFD."""
        forms = ids * _PLACES
        filled = offsets[:-1] < offsets[1:]
        forms[offsets[:-1][filled]] += _FIRST
        forms[offsets[1:][filled] - 1] += _LAST
        _, ends, data = self._forms.take(forms).buffers()
        view = memoryview(data or b"")
        spans = pairwise(np.frombuffer(ends, np.int64, len(ids) + 1)[offsets].tolist())
        return [str(view[start:end], "utf-8", _LENIENT) for start, end in spans]
