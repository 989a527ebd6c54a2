"""A transliteration model, ready for the tokens of a piece."""

from functools import cache
from os import PathLike
from typing import NamedTuple

import numpy as np

from plainly.engine.arrays import I32, U8
from plainly.engine.model_file import SHIPPED, open_model
from plainly.engine.text_buffer import TextBuffer
from plainly.engine.texts import Texts
from plainly.engine.workspace import Workspace
from plainly.tokens.scanner import Tokens
from plainly.transliteration.candidates import (
    CANDIDATES,
    empty_candidates,
    empty_pool,
    find_candidates,
)
from plainly.transliteration.context import choose_words
from plainly.transliteration.letters import MAX_LETTERS
from plainly.transliteration.model import KIND, VERSION, Model, checked_model
from plainly.transliteration.runs import empty_runs, find_runs, write_tokens

LANGUAGES = ("bn", "hi", "ta", "te", "ur")
_KEPT_WORDS, _KEPT_LETTERS = 1 << 17, 1 << 20


class Natives(NamedTuple):
    tokens: I32  # in rising order
    spellings: Texts


class _Memory:
    """The candidates of the words that one thread has met."""

    def __init__(self, model: Model) -> None:
        self.pool = empty_pool(model.letters)
        self.folded = np.zeros(MAX_LETTERS + 8, np.uint8)
        self.candidates = empty_candidates(_KEPT_WORDS, _KEPT_LETTERS)

    def make_room(self, words: int, letters: int) -> None:
        table = self.candidates.romanized
        used = table.used.item()
        if used + words >= len(table.offsets) or table.offsets.item(used) + letters + 8 > len(
            table.data
        ):
            self.candidates = empty_candidates(max(words, _KEPT_WORDS), max(letters, _KEPT_LETTERS))


class Transliterator:
    def __init__(self, model: Model) -> None:
        self.model = model
        self._word_bytes = np.diff(model.lexicon.words.offsets)

    def transliterate(
        self, workspace: Workspace, buffer: TextBuffer, tokens: Tokens, count: int, wanted: U8
    ) -> Natives:
        """The native spellings of those wanted tokens that have letters from a to z."""
        letters, lexicon, bigrams = self.model
        sizes = (tokens.ends[: len(wanted)] - tokens.starts[: len(wanted)])[wanted.view(bool)]
        total_bytes = int(sizes.sum())
        most_runs = (total_bytes + len(sizes)) // 2
        memory = workspace.notes(self, lambda _: _Memory(self.model))
        memory.make_room(most_runs, total_bytes)
        candidates, runs = memory.candidates, empty_runs(most_runs)
        known = candidates.romanized.used.item()
        size = find_runs(buffer, tokens, count, wanted, candidates.romanized, memory.folded, runs)
        find_candidates(letters, lexicon, known, memory.pool, candidates)

        chosen, shape = np.empty(size, np.int32), (size, CANDIDATES)
        totals, links = np.empty(shape, np.float32), np.empty(shape, np.uint8)
        choose_words(bigrams, lexicon.weights, candidates, runs, totals, links, chosen)

        changed, words = np.unique(runs.tokens[:size]), runs.words[:size]
        unlisted = candidates.unlisted_offsets[words + 1] - candidates.unlisted_offsets[words]
        room = total_bytes + int(unlisted.sum() + self._word_bytes[chosen].sum())
        out = Texts(np.empty(room, np.uint8), np.empty(len(changed) + 1, np.int64))
        write_tokens(buffer.data, tokens, runs, chosen, lexicon.words, candidates, out)
        return Natives(changed, out)


def load_transliterator(path: str | PathLike[str]) -> Transliterator:
    return Transliterator(checked_model(open_model(path, KIND, VERSION)))


@cache
def shipped_transliterator(language: str) -> Transliterator:
    return load_transliterator(SHIPPED / f"transliteration.{language}.plainly")
