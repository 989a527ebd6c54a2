"""Cuts the texts of a buffer into tokens."""

from typing import Any, NamedTuple

import numpy as np

from plainly.engine.arrays import I32, U8
from plainly.engine.kernel import inline_kernel, kernel
from plainly.engine.unicode import (
    APOSTROPHE,
    CURRENCY,
    DIGIT,
    EMOJI_MODIFIER,
    END,
    HYPHEN,
    MARK,
    SPACE,
    UNSPACED,
    UPPER,
    width,
)
from plainly.engine.word_table import ABSENT
from plainly.tokens import kinds
from plainly.tokens.addresses import ADDRESS_GOES_ON, address_at
from plainly.tokens.ascii import OPEN
from plainly.tokens.numbers import money_end, month_first_date_end, number_at
from plainly.tokens.pictures import emoji_end, emoticon_end
from plainly.tokens.scan import LANGUAGE, NO_MATCH, QUOTE_OPEN, UNDECIDED, Scan, run_end
from plainly.tokens.signs import sign_at
from plainly.tokens.words import unspaced_end, word_end

#: In place of a text's language: keep the tokens that it has.
AS_BEFORE = -1
_CAPITAL_D = ord("D")


class Tokens(NamedTuple):
    """The tokens of text `i` are those from `firsts[i]` up to `firsts[i + 1]`."""

    starts: I32  # in the buffer
    ends: I32
    kinds: U8
    words: I32  # the id in the word table, or ABSENT
    firsts: I32
    undecided: U8  # per text: whether its tokens depend on its language

    def copy(self, count: int) -> "Tokens":
        """Those of the first `count` texts."""
        columns: tuple[Any, ...] = self
        sizes = [self.firsts.item(count)] * 4 + [count + 1, count]
        return Tokens(*[column[:size].copy() for column, size in zip(columns, sizes, strict=True)])


def empty_tokens(room: int) -> Tokens:
    starts, ends, words, firsts = (np.empty(room + 1, np.int32) for _ in range(4))
    return Tokens(starts, ends, np.empty(room, np.uint8), words, firsts, np.empty(room, np.uint8))


@kernel
def _word_at(scan: Scan, start: int, end: int) -> tuple[int, int]:
    """The token whose first run of letters and digits ends at `end`."""
    data, classes = scan.data, scan.classes
    if ADDRESS_GOES_ON[data[end]] and classes[end + 1] < SPACE:
        address_end, kind = address_at(scan, start, end)
        if address_end:
            return address_end, kind
    face_end = emoticon_end(data, classes, start) if end - start <= 4 else NO_MATCH
    if face_end:
        return face_end, kinds.EMOTICON
    if classes[start] == DIGIT:
        if classes[start + 1] == EMOJI_MODIFIER and data[start + 1] < 0xF0:
            return emoji_end(data, classes, start), kinds.EMOJI
        end, kind = number_at(scan, start)
        after = end + width(data[end])
        compound = classes[end] in (HYPHEN, APOSTROPHE) and classes[after] <= MARK
        if kind != kinds.WORD and not (kind == kinds.NUMBER and compound):
            return end, kind
        whole_end = word_end(scan, start, end)
        return whole_end, kinds.WORD if whole_end > end else kind
    if classes[end] == CURRENCY and classes[end - 1] == UPPER and end - start <= 2:
        sum_end = money_end(scan, end)
        if sum_end:
            return sum_end, kinds.MONEY
        return end + width(data[end]), kinds.SYMBOL
    date_end = month_first_date_end(scan, start, end)
    if date_end:
        return date_end, kinds.DATE
    return word_end(scan, start, end), kinds.WORD


@inline_kernel
def _token_at(scan: Scan, start: int) -> tuple[int, int]:
    classes = scan.classes
    if classes[start] == UNSPACED:
        if scan.data[start + 3] == OPEN:
            face_end = emoticon_end(scan.data, classes, start)
            if face_end:
                return face_end, kinds.EMOTICON
        return unspaced_end(classes, start), kinds.WORD
    if classes[start] > DIGIT or classes[start] == MARK:
        return sign_at(scan, start)
    end = run_end(classes, start)
    # Letters before a space are a word, unless they are a month before its day, or `xD`.
    ordinary = classes[start] != DIGIT and scan.data[start + 1] != _CAPITAL_D
    if ordinary and classes[end] >= SPACE and classes[end + 1] != DIGIT:
        return end, kinds.WORD
    return _word_at(scan, start, end)


@inline_kernel
def _put(tokens: Tokens, token: int, start: int, end: int, kind: int, word: int) -> None:
    tokens.starts[token], tokens.ends[token] = start, end
    tokens.kinds[token], tokens.words[token] = kind, word


@kernel
def scan_texts(
    scan: Scan, starts: I32, count: int, languages: I32, before: Tokens, tokens: Tokens
) -> None:
    """Cut each text by the conventions in its column `languages[text]`, or AS_BEFORE."""
    classes = scan.classes
    token = 0
    for text in range(count):
        tokens.firsts[text] = token
        if languages[text] == AS_BEFORE:
            for old in range(before.firsts[text], before.firsts[text + 1]):
                start, end = before.starts[old], before.ends[old]
                _put(tokens, token, start, end, before.kinds[old], before.words[old])
                token += 1
            continue
        scan.state[LANGUAGE], scan.state[UNDECIDED], scan.state[QUOTE_OPEN] = languages[text], 0, 0
        at = starts[text] + 0
        while classes[at] != END:
            if classes[at] == SPACE:
                at += 1
                continue
            end, kind = _token_at(scan, at)
            _put(tokens, token, at, end, kind, ABSENT)
            token += 1
            at = end + (classes[end] == SPACE)
        tokens.undecided[text] = scan.state[UNDECIDED]
    tokens.firsts[count] = token
