"""What follows the model: truncation, the special tokens around a text, and padding."""

from typing import NamedTuple

import numpy as np

from plainly.engine.arrays import I32
from plainly.engine.kernel import inline_kernel, kernel
from plainly.errors import InputError
from plainly.subwords.components import Json, checked_id, components_of, unsupported
from plainly.subwords.encoder import Encoded

_NO_LIMIT = 1 << 62
_NO_IDS = np.empty(0, np.int32)
_MOST_IDS = 2**31 - 1  # in the lists of one Arrow array


class _Frame(NamedTuple):
    opening: I32
    closing: I32
    kept: int  # pieces of the text, at most
    keeps_end: bool
    padded_size: int
    multiple: int
    pad_id: int
    pads_left: bool

    def of_spans(self) -> "_Frame":
        """What is put around a text has an empty span."""
        return self._replace(opening=self.opening * 0, closing=self.closing * 0, pad_id=0)


class PostProcessor:
    def __init__(self, description: Json) -> None:
        opening: list[int] = []
        closing: list[int] = []
        self.trims_offsets = self.spares_prefix_space = False
        for step in components_of(description, "post_processor"):
            if step["type"] in ("BertProcessing", "RobertaProcessing"):
                opening, closing = [step["cls"][1], *opening], [*closing, step["sep"][1]]
            elif step["type"] == "TemplateProcessing":
                before, after = _read_single(step)
                opening, closing = before + opening, closing + after
            elif step["type"] != "ByteLevel":
                raise unsupported(f"the post-processor {step['type']}")
            if step.get("trim_offsets"):
                self.trims_offsets = True
                self.spares_prefix_space = bool(step.get("add_prefix_space"))
        truncation, padding = description.get("truncation"), description.get("padding")
        #: Every id that may be put around a text.
        self.ids = list(
            map(checked_id, opening + closing + ([padding["pad_id"]] if padding else []))
        )
        self._frames = [
            _read_frame(before, after, truncation or {}, padding or {})
            if before or after or truncation or padding
            else None
            for before, after in (([], []), (opening, closing))
        ]

    def finish(self, encoded: Encoded, *, special_tokens: bool, spans: bool) -> Encoded:
        if (frame := self._frames[bool(special_tokens)]) is None:
            return encoded
        firsts = np.empty_like(encoded.firsts)
        if (total := _measure(frame, encoded.firsts, firsts)) > _MOST_IDS:
            raise InputError("padding makes too many ids: load the tokenizer with padding=False")

        def framed(frame: _Frame, column: I32) -> I32:
            out = np.empty(total, np.int32)
            _put_in_frame(frame, column, encoded.firsts, out, firsts)
            return out

        ids = framed(frame, encoded.ids)
        if not spans:
            return Encoded(ids, _NO_IDS, _NO_IDS, firsts)
        frame = frame.of_spans()
        return Encoded(ids, framed(frame, encoded.starts), framed(frame, encoded.ends), firsts)


def _read_single(step: Json) -> list[list[int]]:
    sides: list[list[int]] = [[]]
    for item in step["single"]:
        if "Sequence" in item:
            sides.append([])
        else:
            sides[-1] += step["special_tokens"][item["SpecialToken"]["id"]]["ids"]
    if len(sides) != 2:
        raise unsupported("a TemplateProcessing that does not hold the text once")
    return sides


def _read_frame(opening: list[int], closing: list[int], truncation: Json, padding: Json) -> _Frame:
    if truncation.get("strategy") == "OnlySecond":
        raise unsupported("the truncation strategy OnlySecond, which is for pairs of texts,")
    limit = min(int(truncation["max_length"]), _NO_LIMIT) if truncation else _NO_LIMIT
    if limit < len(opening) + len(closing):
        raise ValueError(f"the max_length {limit} leaves no room for the special tokens")
    # A text's ids never depend on its neighbours, so the longest of its batch is itself.
    strategy = padding.get("strategy", "BatchLongest")
    return _Frame(
        np.array(opening, np.int32),
        np.array(closing, np.int32),
        limit - len(opening) - len(closing),
        truncation.get("direction") == "Left",
        0 if strategy == "BatchLongest" else checked_id(strategy["Fixed"], "padded length"),
        checked_id(padding.get("pad_to_multiple_of") or 1, "pad_to_multiple_of"),
        padding.get("pad_id", 0),
        padding.get("direction") == "Left",
    )


@kernel
def _measure(frame: _Frame, firsts: I32, new_firsts: I32) -> int:
    total = new_firsts[0] = 0
    padded_size = -(-frame.padded_size // frame.multiple) * frame.multiple
    for text in range(len(firsts) - 1):
        size = min(firsts[text + 1] - firsts[text], frame.kept)
        size += len(frame.opening) + len(frame.closing)
        if frame.padded_size == 0:
            padded_size = -(-size // frame.multiple) * frame.multiple
        total = new_firsts[text + 1] = total + max(size, padded_size)
    return total


@inline_kernel
def _put(source: I32, start: int, size: int, out: I32, at: int) -> int:
    for step in range(size):
        out[at + step] = source[start + step]
    return at + size


@kernel
def _put_in_frame(frame: _Frame, column: I32, firsts: I32, out: I32, new_firsts: I32) -> None:
    opening, closing = frame.opening, frame.closing
    for text in range(len(firsts) - 1):
        kept = min(firsts[text + 1] - firsts[text], frame.kept)
        start = firsts[text + 1] - kept if frame.keeps_end else firsts[text] + 0
        at, size = new_firsts[text] + 0, len(opening) + kept + len(closing)
        pads = new_firsts[text + 1] - at - size
        first_pad, at = (at, at + pads) if frame.pads_left else (at + size, at)
        for pad in range(first_pad, first_pad + pads):
            out[pad] = frame.pad_id
        at = _put(column, start, kept, out, _put(opening, 0, len(opening), out, at))
        _put(closing, 0, len(closing), out, at)
