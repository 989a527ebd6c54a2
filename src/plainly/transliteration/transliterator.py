"""A transliteration model, ready for the tokens of a chunk."""

from functools import cache, partial
from os import PathLike
from typing import NamedTuple

import numpy as np

from plainly.engine.arrays import I32, U8
from plainly.engine.lexemes import Attribute, NewWords
from plainly.engine.model_file import SHIPPED, open_model
from plainly.engine.text_buffer import TextBuffer
from plainly.engine.texts import Texts
from plainly.engine.workspace import Workspace
from plainly.tokens.scanner import Tokens
from plainly.traits import languages_with
from plainly.transliteration.candidates import CANDIDATES, NativeCandidates, generate_candidates
from plainly.transliteration.context import choose_words
from plainly.transliteration.model import KIND, VERSION, TransliterationModel, checked_model
from plainly.transliteration.runs import empty_runs, find_runs, write_tokens, written_size

LANGUAGES = languages_with("transliterated")


class Natives(NamedTuple):
    tokens: I32  # in rising order
    spellings: Texts


class Transliterator:
    def __init__(self, model: TransliterationModel) -> None:
        self.model = model
        self._candidates = Attribute(partial(_candidates, model))

    def transliterate(
        self, workspace: Workspace, buffer: TextBuffer, tokens: Tokens, count: int, wanted: U8
    ) -> Natives:
        """The native spellings of those wanted tokens that have letters from a to z."""
        _, lexicon, bigrams = self.model
        store, runs = workspace.lexemes, workspace.buffers(empty_runs)
        store.intern(find_runs, buffer, tokens, count, wanted, runs)
        size = runs.used.item()
        rows, candidates = store.look_up(self._candidates, runs.lexemes[:size])

        chosen, shape = np.empty(size, np.int32), (size, CANDIDATES)
        scores, backpointers = np.empty(shape, np.float32), np.empty(shape, np.uint8)
        choose_words(bigrams, lexicon.weights, candidates, runs, rows, scores, backpointers, chosen)

        spellings = runs, rows, chosen, lexicon.words, candidates.unlisted
        changed, room = written_size(tokens, *spellings)
        out = Texts(np.empty(room, np.uint8), np.empty(changed + 1, np.int64))
        natives = Natives(np.empty(changed, np.int32), out)
        write_tokens(buffer.data, tokens, *spellings, *natives)
        return natives


def _candidates(model: TransliterationModel, words: NewWords) -> NativeCandidates:
    return generate_candidates(model, words.spellings)


def load_transliterator(path: str | PathLike[str]) -> Transliterator:
    return Transliterator(checked_model(open_model(path, KIND, VERSION)))


@cache
def shipped_transliterator(language: str) -> Transliterator:
    return load_transliterator(SHIPPED / f"transliteration.{language}.plainly")
