"""Encodes a piece of a batch: spells the chunks that are new, and copies the ids of all."""

from typing import NamedTuple, TypeAlias
from weakref import WeakKeyDictionary

import numpy as np

from plainly.engine.arrays import I32
from plainly.engine.kernel import kernel
from plainly.engine.machine import prefetch
from plainly.engine.simd import BLOCK, copy_block
from plainly.engine.texts import Texts
from plainly.engine.unicode import count_characters
from plainly.engine.word_table import empty_table
from plainly.engine.workspace import TABLE_WORDS, Workspace, borrow_workspace
from plainly.subwords.chunks import Chunks, cut, cutter_of, empty_chunks, identify, no_recent_chunks
from plainly.subwords.models.bpe import Bpe
from plainly.subwords.models.unigram import Unigram
from plainly.subwords.models.wordpiece import WordPiece
from plainly.subwords.splitting import (
    Draft,
    Scheme,
    draft_room,
    empty_draft,
    split_chunks,
    splitter_of,
)
from plainly.subwords.trie import NO_PIECE

Model: TypeAlias = Bpe | WordPiece | Unigram

_BYTES_PER_CHUNK = 16


class Encoded(NamedTuple):
    """The pieces of some texts, end to end. Spans are in characters, and empty if not wanted."""

    ids: I32
    starts: I32
    ends: I32
    firsts: I32  # per text, and one more: where its pieces start


class _Spellings(NamedTuple):
    """The pieces of chunk `i` are those from `firsts[i]` to `firsts[i + 1]`."""

    firsts: I32
    ids: I32
    starts: I32  # with spans: the bytes of the chunk at which its first and last characters start
    lasts: I32


class _Memory:
    """The chunks that one encoder has met in one workspace."""

    def __init__(self, chunks: int, size: int, seed: int, *, spans: bool) -> None:
        chunks = max(chunks, TABLE_WORDS)
        self.table = empty_table(chunks, max(size, TABLE_WORDS * _BYTES_PER_CHUNK), seed)
        self.recent = no_recent_chunks()
        firsts = np.zeros(chunks + 1, np.int32)
        room = max(draft_room(size), len(self.table.data))
        starts, lasts = np.empty((2, room if spans else 0), np.int32)
        self.spellings = _Spellings(firsts, np.empty(room + BLOCK, np.int32), starts, lasts)

    def takes(self, chunks: int, size: int) -> bool:
        used = self.table.used[0]
        return bool(
            used + chunks < len(self.table.offsets)
            and self.table.offsets[used] + size + 8 <= len(self.table.data)
            and self.spellings.firsts[used] + draft_room(size) + BLOCK <= len(self.spellings.ids)
        )


def _no_memories(_capacity: int) -> "WeakKeyDictionary[Encoder, dict[bool, _Memory]]":
    return WeakKeyDictionary()


def _empty_output(size: int) -> Encoded:
    ids, starts, ends = (np.empty(draft_room(size) + BLOCK, np.int32) for _ in range(3))
    return Encoded(ids, starts, ends, np.zeros(size + 1, np.int32))


class Encoder:
    def __init__(self, scheme: Scheme, model: Model) -> None:
        self._splitter = splitter_of(scheme)
        self._cutter = cutter_of(scheme, self._splitter.kinds)
        self._model = model

    def encode(self, texts: Texts, opening: I32, closing: I32, *, spans: bool) -> Encoded:
        """Each text's pieces, between the ids in `opening` and those in `closing`."""
        size = int(texts.offsets[-1] - texts.offsets[0]) + texts.size
        with borrow_workspace() as workspace:
            workspace.make_room(size + texts.size * (len(opening) + len(closing)))
            chunks, out = workspace.buffers(empty_chunks), workspace.buffers(_empty_output)
            count = cut(self._cutter, texts, chunks)
            memory = self._memory(workspace, count, size, spans)
            known = memory.table.used[0]
            identify(memory.table, memory.recent, count, chunks)
            if memory.table.used[0] > known:
                self._spell_new(memory, known, workspace.buffers(empty_draft))
            total = _gather(memory.spellings, texts.size, chunks, opening, closing, out)
            spanned = total if spans else 0
            if spans:
                _gather_spans(memory.spellings, texts.size, chunks, len(opening), out)
            return Encoded(
                out.ids[:total].copy(),
                out.starts[:spanned].copy(),
                out.ends[:spanned].copy(),
                out.firsts[: texts.size + 1].copy(),
            )

    def _memory(self, workspace: Workspace, chunks: int, size: int, spans: bool) -> _Memory:
        """Chunks hold spaces and depend on the scheme, so they have a table of their own."""
        memories = workspace.notes(Encoder, _no_memories).setdefault(self, {})
        if spans not in memories or not memories[spans].takes(chunks, size):
            memories[spans] = _Memory(chunks, size, workspace.table.seed, spans=spans)
        return memories[spans]

    def _spell_new(self, memory: _Memory, known: int, draft: Draft) -> None:
        bounds = memory.table.offsets[known : memory.table.used[0] + 1]
        words, longest = split_chunks(self._splitter, memory.table.data, bounds, draft)
        self._model.spell(draft, words, longest)
        _remember(draft, bounds, known, memory.spellings)


@kernel
def _remember(draft: Draft, bounds: I32, known: int, spellings: _Spellings) -> None:
    at, count = 0, spellings.firsts[known] + 0
    for chunk in range(len(bounds) - 1):
        while at < draft.chunk_ends[chunk]:
            end = draft.piece_ends[at] + 0
            spellings.ids[count] = draft.piece_ids[at]
            if len(spellings.starts) > 0:
                spellings.starts[count] = draft.origins[at] - bounds[chunk]
                spellings.lasts[count] = draft.origins[end - 1] - bounds[chunk]
            count += draft.piece_ids[at] != NO_PIECE
            at = end
        spellings.firsts[known + chunk + 1] = count


@kernel
def _gather(
    spellings: _Spellings, texts: int, chunks: Chunks, opening: I32, closing: I32, out: Encoded
) -> int:
    reads, stops = out.starts, out.ends  # free until the spans are gathered
    for place in range(chunks.firsts[texts]):  # a loop of its own overlaps these slow reads
        chunk = chunks.ids[place] + 0
        reads[place], stops[place] = spellings.firsts[chunk], spellings.firsts[chunk + 1]
    total = 0
    for text in range(texts):
        for id in opening:
            out.ids[total] = id
            total += 1
        for place in range(chunks.firsts[text], chunks.firsts[text + 1]):
            read, stop = reads[place] + 0, stops[place]
            prefetch(spellings.ids, reads[place + BLOCK])
            while True:  # copying too much is cheaper than a loop whose length varies
                copy_block(spellings.ids, read, out.ids, total)
                total += min(stop - read, BLOCK)
                read += BLOCK
                if read >= stop:
                    break
        for id in closing:
            out.ids[total] = id
            total += 1
        out.firsts[text + 1] = total
    return total


@kernel
def _gather_spans(
    spellings: _Spellings, texts: int, chunks: Chunks, opening: int, out: Encoded
) -> None:
    """Add spans to the gathered ids. Those around a text have an empty one."""
    data = chunks.data
    for text in range(texts):
        for piece in range(out.firsts[text], out.firsts[text + 1]):
            out.starts[piece] = out.ends[piece] = 0
        piece = out.firsts[text] + opening
        at = chunks.bounds[chunks.firsts[text]] + 0
        characters = 0  # before `at`
        for place in range(chunks.firsts[text], chunks.firsts[text + 1]):
            chunk, start = chunks.ids[place], chunks.bounds[place]
            for kept in range(spellings.firsts[chunk], spellings.firsts[chunk + 1]):
                characters += count_characters(data, at, start + spellings.starts[kept])
                out.starts[piece] = characters
                at = start + spellings.lasts[kept]
                characters += count_characters(data, start + spellings.starts[kept], at)
                out.ends[piece] = characters + 1
                piece += 1
