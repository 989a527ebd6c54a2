"""Lets the normalizers see the word inside a given token that has punctuation on it."""

import numpy as np

from plainly.engine.spans import gather
from plainly.engine.text_buffer import TextBuffer
from plainly.engine.unicode import APOSTROPHE, HYPHEN, PUNCTUATION, UNSPACED
from plainly.engine.word_table import ABSENT
from plainly.normalization.norms import KEPT, Norms, with_room
from plainly.tokens.ascii import DOT
from plainly.tokens.kinds import WORD
from plainly.tokens.scanner import Tokens


def word_cores(buffer: TextBuffer, tokens: Tokens) -> Tokens:
    """The tokens, with the punctuation after each word cut off; but `U.S.` keeps its dots."""
    ends = tokens.ends.copy()
    is_word = (tokens.kinds == WORD) & (buffer.classes[tokens.starts] <= UNSPACED)
    for token in np.flatnonzero(is_word & (buffer.classes[ends - 1] == PUNCTUATION)).tolist():
        classes = buffer.classes[tokens.starts[token] : ends[token]]
        marks = (classes > APOSTROPHE) & (classes != HYPHEN)
        may_be_abbreviation = (
            len(classes) <= 3 and buffer.data[ends[token] - 1] == DOT and marks.sum() == 1
        )
        if not may_be_abbreviation and marks.any() and marks[marks.argmax() :].all():
            ends[token] = tokens.starts[token] + marks.argmax()
    words = np.where(ends == tokens.ends, tokens.words, np.int32(ABSENT))
    return tokens._replace(ends=ends, words=words)


def with_punctuation(buffer: TextBuffer, tokens: Tokens, cores: Tokens, norms: Norms) -> Norms:
    """Norms of `cores` as norms of the whole `tokens`."""
    cut = np.flatnonzero((cores.ends != tokens.ends) & (norms.reasons != KEPT))
    if len(cut) == 0:
        return norms
    # A merged word is written on the token before, so that is where its punctuation goes.
    written = cut - (norms.reasons[cut] < KEPT)
    at = norms.used.item()
    data = np.concatenate((norms.data[:at], buffer.data[: tokens.ends[-1]]))
    starts = np.stack((norms.starts[written], cores.ends[cut] + at), axis=1).ravel()
    ends = np.stack((norms.ends[written], tokens.ends[cut] + at), axis=1).ravel()
    whole = gather(data, starts, ends)
    norms = with_room(norms, len(whole.data))
    norms.data[at:], norms.used[0] = whole.data, at + len(whole.data)
    norms.starts[written], norms.ends[written] = at + whole.offsets[:-1:2], at + whole.offsets[2::2]
    return norms
