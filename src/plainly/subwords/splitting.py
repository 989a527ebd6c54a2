"""Turns chunks of text into words: finds added tokens, rewrites characters, and splits."""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from plainly.engine.arrays import I32, U8
from plainly.engine.kernel import inline_kernel, kernel
from plainly.engine.unicode import code_point, put_code_point, width
from plainly.subwords.characters import (
    ALONE,
    SPACE,
    STOP,
    Cleaning,
    Rewrites,
    kinds_table,
    rewrites_of,
)
from plainly.subwords.trie import NO_PIECE, Trie, longest_match, trie_of

# Styles of splitting. The last two drop white space.
GPT2, BEFORE_SPACES, AT_WHITE_SPACE, BERT = range(4)

BLANK = ord(" ")
_APOSTROPHE = ord("'")
_S, _T, _M, _D = b"stmd"
_RE, _VE, _LL = (int.from_bytes(ending) for ending in (b"re", b"ve", b"ll"))
_GROWTH = 4  # no rewriting or marking makes a text longer than this many times


@dataclass(frozen=True)
class AddedToken:
    """A string that is one piece wherever it stands."""

    text: str
    id: int
    takes_spaces: bool = False  # those before it
    special: bool = False  # decoding leaves it out


@dataclass(frozen=True)
class Scheme:
    """Everything that happens to a text before the model sees its words."""

    style: int
    cleaning: Cleaning = field(default_factory=Cleaning)
    prefix_space: bool = False
    end_mark: str = ""
    added: tuple[AddedToken, ...] = ()


class Splitter(NamedTuple):
    style: int
    prefix_space: bool
    end_mark: int  # a code point, or STOP
    kinds: U8
    rewrites: Rewrites
    opens_added: U8  # per byte: whether an added token starts with it
    added: Trie  # its ids are positions in the next two
    added_ids: I32
    takes_spaces: U8


class Draft(NamedTuple):
    """Rewritten chunks, end to end, which splitter and model tile with pieces.

    The piece that starts at a byte has its id and its end there. Gaps have the id NO_PIECE.
    """

    data: U8
    kinds: U8
    origins: I32  # per byte: where its character starts in the source
    piece_ids: I32
    piece_ends: I32
    word_starts: I32  # of the words that are left to the model
    word_ends: I32
    chunk_ends: I32


def splitter_of(scheme: Scheme) -> Splitter:
    strings = {token.text.encode(): place for place, token in enumerate(scheme.added)}
    opens_added = np.zeros(256, np.uint8)
    opens_added[[string[0] for string in strings]] = True
    kinds = kinds_table(
        by_category=scheme.style == GPT2,
        part_punctuation=scheme.style == BERT,
        part_chinese=scheme.cleaning.part_chinese,
    )
    return Splitter(
        scheme.style,
        scheme.prefix_space,
        ord(scheme.end_mark) if scheme.end_mark else STOP,
        kinds,
        rewrites_of(scheme.cleaning),
        opens_added,
        trie_of(strings),
        np.array([token.id for token in scheme.added], np.int32),
        np.array([token.takes_spaces for token in scheme.added], np.uint8),
    )


def draft_room(size: int) -> int:
    """The most that chunks can take in a draft, if their bytes and number add up to `size`."""
    return _GROWTH * size + 16


def empty_draft(size: int) -> Draft:
    room = draft_room(size)
    data, kinds = np.empty((2, room), np.uint8)
    return Draft(data, kinds, *(np.empty(room, np.int32) for _ in range(6)))


@inline_kernel
def _put(draft: Draft, at: int, point: int, kind: int, origin: int) -> int:
    end = put_code_point(draft.data, at, point)
    while at < end:
        draft.kinds[at], draft.origins[at] = kind, origin
        at += 1
    return end


@inline_kernel
def _rewrite(splitter: Splitter, data: U8, start: int, end: int, draft: Draft, at: int) -> int:
    """Write text that holds no added token to the draft, and return where it ends there."""
    kinds, rewrites = splitter.kinds, splitter.rewrites
    if splitter.prefix_space and start < end and data[start] != BLANK:
        at = _put(draft, at, BLANK, SPACE, start)
    while start < end:
        origin, point = start, code_point(data, start)
        start += width(data[start])
        new, kind = rewrites.starts[point] + 0, kinds[point]
        if new == 0:
            at = _put(draft, at, point, kind, origin)
        else:
            while rewrites.points[new] != STOP:
                at = _put(draft, at, rewrites.points[new], kinds[rewrites.points[new]], origin)
                new += 1
        marked = splitter.end_mark != STOP and kind != SPACE
        if marked and (start == end or kinds[code_point(data, start)] == SPACE):
            at = _put(draft, at, splitter.end_mark, kind, origin)
    return at


@inline_kernel
def _character_start(data: U8, end: int) -> int:
    """Where the character that ends at `end` starts."""
    end -= 1
    while data[end] & 0xC0 == 0x80:
        end -= 1
    return end


@inline_kernel
def _contraction_size(data: U8, start: int, end: int) -> int:
    if data[start] != _APOSTROPHE or start + 1 == end:
        return 0
    one = data[start + 1] + 0
    if one == _S or one == _T or one == _M or one == _D:
        return 2
    two = (one << 8) | data[start + 2] if start + 2 < end else 0
    return 3 if two == _RE or two == _VE or two == _LL else 0


@inline_kernel
def _word_end(style: int, data: U8, kinds: U8, start: int, end: int) -> int:
    r"""GPT-2's pattern is `'(s|t|re|ve|m|ll|d)| ?letter+| ?number+| ?other+|\s+(?!\S)|\s+`."""
    at = start + width(data[start])
    if style == BEFORE_SPACES:
        while at < end and data[at] != BLANK:
            at += 1
        return at
    kind = kinds[start]
    if style == GPT2:
        size = _contraction_size(data, start, end)
        if size > 0:
            return start + size
        if data[start] == BLANK and at < end:
            kind = kinds[at]
    while at < end and kinds[at] == kind and kind != ALONE:
        at += 1
    if style == GPT2 and kind == SPACE and at < end and _character_start(data, at) > start:
        return _character_start(data, at)
    return at


@inline_kernel
def _next_added(splitter: Splitter, data: U8, start: int, end: int) -> tuple[int, int, int]:
    """The first added token with its start and end; failing that, NO_PIECE at `end`."""
    for at in range(start, end):
        if not splitter.opens_added[data[at]]:
            continue
        token, token_end = longest_match(splitter.added, data, at, end)
        if token == NO_PIECE:
            continue
        while splitter.takes_spaces[token] and at > start:
            before = _character_start(data, at)
            if splitter.kinds[code_point(data, before)] != SPACE:
                break
            at = before
        return token, at, token_end
    return NO_PIECE, end, end


@kernel
def split_chunks(splitter: Splitter, data: U8, bounds: I32, draft: Draft) -> tuple[int, int]:
    """Draft the chunks between `bounds`. Returns the number of words, and the longest's bytes."""
    at = words = longest = 0
    for chunk in range(len(bounds) - 1):
        start, end = bounds[chunk] + 0, bounds[chunk + 1] + 0
        while start < end:
            token, token_start, token_end = _next_added(splitter, data, start, end)
            written = _rewrite(splitter, data, start, token_start, draft, at)
            while at < written:
                word_end = _word_end(splitter.style, draft.data, draft.kinds, at, written)
                if splitter.style >= AT_WHITE_SPACE and draft.kinds[at] == SPACE:
                    draft.piece_ids[at], draft.piece_ends[at] = NO_PIECE, word_end
                else:
                    draft.word_starts[words], draft.word_ends[words] = at, word_end
                    words += 1
                    longest = max(longest, word_end - at)
                at = word_end
            if token != NO_PIECE:  # two bytes stand for its first and last characters
                draft.piece_ids[at], draft.piece_ends[at] = splitter.added_ids[token], at + 2
                draft.origins[at] = token_start
                draft.origins[at + 1] = _character_start(data, token_end)
                at += 2
            start = token_end
        draft.chunk_ends[chunk] = at
    return words, longest
