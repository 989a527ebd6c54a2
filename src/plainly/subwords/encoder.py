"""Encodes a chunk of a batch. The pieces of a pre-token are an attribute in the lexeme store."""

from functools import partial
from typing import NamedTuple, TypeAlias

import numpy as np

from plainly.engine.arrays import I32
from plainly.engine.kernel import inline_kernel, kernel
from plainly.engine.lexemes import Attribute, NewWords, shared_store
from plainly.engine.machine import prefetch
from plainly.engine.ragged import Ragged
from plainly.engine.simd import BLOCK
from plainly.engine.texts import Texts
from plainly.engine.workspace import LARGE_CHUNK_BYTES
from plainly.subwords.models.bpe import Bpe
from plainly.subwords.models.unigram import Unigram
from plainly.subwords.models.wordpiece import WordPiece
from plainly.subwords.pre_tokens import NOWHERE, PreTokens, cut, empty_pre_tokens
from plainly.subwords.recent import PiecePlaces, RecentPreTokens, empty_places
from plainly.subwords.scheme import Scheme
from plainly.subwords.splits import ADDED, END, SOURCE, START, Splits, Tiling
from plainly.subwords.trie import NO_PIECE

SubwordModel: TypeAlias = Bpe | WordPiece | Unigram

_ROOM = 2 * LARGE_CHUNK_BYTES
#: Spelling fewer bytes than this costs less than the calls that would look them up.
FEW_BYTES = 1 << 10
_FEW_PIECES = 4
_NO_SPANS = np.empty(0, np.int32)


class Encoded(NamedTuple):
    """The pieces of some texts, end to end. Spans are in characters, and empty if not wanted."""

    ids: I32
    starts: I32
    ends: I32
    firsts: I32  # per text, and one more: where its pieces start


class _SpannedPieces(NamedTuple):
    ids: I32
    starts: I32
    ends: I32


class _EncoderScratch(NamedTuple):
    recent: RecentPreTokens
    pre_tokens: PreTokens
    places: PiecePlaces


class SubwordEncoder:
    def __init__(self, scheme: Scheme, model: SubwordModel) -> None:
        self._scheme, self._model = scheme, model
        # Both are indexed by whether spans are wanted.
        self._attributes = [Attribute(partial(_row, scheme, model, s)) for s in (False, True)]
        self._idle: tuple[list[_EncoderScratch], ...] = ([], [])

    def encode(self, texts: Texts, *, spans: bool) -> Encoded:
        size = texts.offsets.item(-1) - texts.offsets.item(0)
        if size < FEW_BYTES or self._scheme.cut_rules.level == NOWHERE:
            return _spell(self._scheme, self._model, texts, spans)
        idle, room = self._idle[spans], size + texts.size
        try:
            scratch = idle.pop()
        except IndexError:
            scratch = _EncoderScratch(RecentPreTokens(self._attributes[spans]), *_buffers(_ROOM))
        pre_tokens, places = _buffers(room) if room > _ROOM else scratch[1:]
        count = cut(self._scheme.cut_rules, texts, pre_tokens)
        items = scratch.recent.locate(shared_store(), pre_tokens, count, places)
        total = int(np.add.reduce(places.sizes[:count], dtype=np.int32))
        ids = _gathered(items.ids if spans else items, places, count, total)
        firsts = places.firsts.take(pre_tokens.firsts[: texts.size + 1])
        encoded = Encoded(ids, _NO_SPANS, _NO_SPANS, firsts)
        if spans:
            starts, ends = (_gathered(column, places, count, total) for column in items[1:])
            encoded = Encoded(ids, starts, ends, firsts)
            _shift_spans(pre_tokens, places.sizes, encoded)
        idle.append(scratch)
        return encoded


def _buffers(room: int) -> tuple[PreTokens, PiecePlaces]:
    return empty_pre_tokens(room), empty_places(room)


def _row(scheme: Scheme, model: SubwordModel, spans: bool, words: NewWords) -> Ragged:
    ids, starts, ends, firsts = _spell(scheme, model, words.spellings, spans)
    return Ragged(_SpannedPieces(ids, starts, ends) if spans else ids, firsts.astype(np.int64))


def _spell(scheme: Scheme, model: SubwordModel, texts: Texts, spans: bool) -> Encoded:
    splits = scheme.split(texts, aligned=spans)
    room = len(splits.data) + 1
    tiling = Tiling(np.empty(room, np.int32), np.empty(room, np.int32))
    model.spell(splits, tiling)
    ids, firsts = np.empty(room, np.int32), np.empty(texts.size + 1, np.int32)
    if not spans:
        count = _collect(splits, tiling, Encoded(ids, _NO_SPANS, _NO_SPANS, firsts))
        return Encoded(ids[:count], _NO_SPANS, _NO_SPANS, firsts)
    out = Encoded(ids, np.empty(room, np.int32), np.empty(room, np.int32), firsts)
    count = _collect(splits, tiling, out)
    _count_characters(texts, out)
    return Encoded(ids[:count], out.starts[:count], out.ends[:count], firsts)


@kernel
def _collect(splits: Splits, tiling: Tiling, out: Encoded) -> int:
    """List the pieces. For now a span holds a byte of its first character and one of its last."""
    count = text = out.firsts[0] = 0
    for row in range(len(splits.rows)):
        while text < splits.rows[row, SOURCE]:
            text += 1
            out.firsts[text] = count
        at, last = splits.rows[row, START] + 0, splits.rows[row, END]
        if splits.rows[row, ADDED] != NO_PIECE:
            tiling.ids[at], tiling.ends[at] = splits.rows[row, ADDED], last
        while at < last:
            end, out.ids[count] = tiling.ends[at] + 0, tiling.ids[at]
            if len(out.starts):
                out.starts[count], out.ends[count] = splits.origins[at], splits.origins[end - 1]
            count += tiling.ids[at] != NO_PIECE
            at = end
    for rest in range(text + 1, len(out.firsts)):
        out.firsts[rest] = count
    return int(np.int64(count))


@inline_kernel
def _opens_character(byte: int) -> bool:
    return byte & 0xC0 != 0x80


@kernel
def _count_characters(texts: Texts, out: Encoded) -> None:
    """Turn what `_collect` leaves into spans of characters."""
    for bounds, past in ((out.starts, 0), (out.ends, 1)):
        for text in range(len(texts.offsets) - 1):
            at, character = texts.offsets[text], -1
            for piece in range(out.firsts[text], out.firsts[text + 1]):
                while at <= texts.offsets[text] + bounds[piece]:
                    at, character = at + 1, character + _opens_character(texts.data[at])
                bounds[piece] = character + past


def _gathered(column: I32, places: PiecePlaces, count: int, total: int) -> I32:
    out = np.empty(total + BLOCK, np.int32)
    _gather(column, places, count, out)
    return out[:total]


@kernel
def _gather(column: I32, places: PiecePlaces, count: int, out: I32) -> None:
    total = 0
    for token in range(count):
        start, size = places.starts[token] + 0, places.sizes[token] + 0
        prefetch(column, places.starts[token + BLOCK - 1])
        if size <= _FEW_PIECES and start + _FEW_PIECES <= len(column):
            for piece in range(_FEW_PIECES):  # cheaper than a loop whose length varies
                out[total + piece] = column[start + piece]
        else:
            for piece in range(size):
                out[total + piece] = column[start + piece]
        total = places.firsts[token + 1] = total + size


@kernel
def _shift_spans(pre_tokens: PreTokens, sizes: I32, out: Encoded) -> None:
    """Count spans from the start of their text, not of their pre-token."""
    piece = 0
    for text in range(len(out.firsts) - 1):
        characters = 0
        for token in range(pre_tokens.firsts[text], pre_tokens.firsts[text + 1]):
            for _ in range(sizes[token]):
                out.starts[piece] += characters
                out.ends[piece] += characters
                piece += 1
            for at in range(pre_tokens.bounds[token], pre_tokens.bounds[token + 1]):
                characters += _opens_character(pre_tokens.data[at])
