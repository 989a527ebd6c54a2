"""A tagger, ready to label the tokens of a chunk."""

from collections.abc import Callable, Sequence
from functools import cache, partial
from os import PathLike
from typing import NamedTuple

import numpy as np

from plainly.engine.arrays import F32, I32, U8, F32Matrix, I8Matrix
from plainly.engine.lexemes import Attribute, LexemeStore, NewWords, language_id
from plainly.engine.model_file import SHIPPED, open_model
from plainly.engine.simd import LANES
from plainly.engine.text_buffer import TextBuffer
from plainly.engine.workspace import Workspace
from plainly.errors import ModelError
from plainly.tagging.decoding import (
    DecoderScratch,
    crf_of,
    decode_texts,
    decoder_scratch,
    word_emissions,
)
from plainly.tagging.languages import TaggerLanguages, shipped_languages
from plainly.tagging.model import GENERAL, KIND, VERSION, TaggerModel, checked_model
from plainly.tagging.observations import UNWANTED, Observations, observe
from plainly.tagging.roles import RolePolicy
from plainly.tagging.words import WordColumns, word_columns
from plainly.tokens.folded import folded_tokens
from plainly.tokens.scanner import Tokens

_USUAL_TOKENS = 512  # of a text; a longer one gets scratch space of its own


class Tags(NamedTuple):
    """By token. Those of a text that was not tagged have the label 0 and no confidence."""

    names: Sequence[str]
    labels: I32
    confidences: F32


class Tagger:
    def __init__(self, model: TaggerModel, languages: TaggerLanguages) -> None:
        self.model, self.languages = model, languages
        #: What a token's label is an index into.
        self.names = model.labels + (languages.codes if model.role_labels else [])
        self.label_of = {name: label for label, name in reversed(list(enumerate(self.names)))}
        #: By name: whether it is the code of a language that this tagger tells from others.
        self.is_language = np.isin(self.names, [*filter(None, model.languages or languages.codes)])
        self._fixed_roles = languages.labels_of(model.languages or ())[None]
        self._weights = cache(model.weights)
        self._crfs = [
            crf_of(model.transitions(number), model.role_labels, languages.capital_nouns)
            for number in range(1 + len(model.specialties))
        ]
        self._crf_of = np.full((len(languages.codes),) * 2, GENERAL, np.uint8)
        for number, (firsts, second) in enumerate(model.specialties, 1):
            self._crf_of[
                np.ix_(languages.labels_of(firsts), languages.labels_of([None, second]))
            ] = number
        # The store keeps a specialist's emissions under its first language. The last is UNWANTED's.
        keys = [language_id(specialty.firsts[0]) for specialty in model.specialties]
        self._keys = np.array([0, *keys, 0], np.uint16)
        self._words = Attribute(partial(_general_columns, languages, self._weights))
        self._emissions = Attribute(partial(_special_emissions, [0, *keys], self._weights))

    def tag(
        self,
        workspace: Workspace,
        buffer: TextBuffer,
        tokens: Tokens,
        wanted: U8,
        text_labels: I32,
        policy: RolePolicy,
        *,
        with_confidences: bool = True,
    ) -> Tags:
        """Label the tokens of the wanted texts. It is faster if their words have their ids."""
        if self.model.languages is not None:
            policy = RolePolicy(self._fixed_roles, np.zeros(1, np.float32), policy.priors)
            text_labels = np.zeros_like(text_labels)
        buffer, tokens = folded_tokens(workspace.lexemes, buffer, tokens, len(text_labels))
        observed, rows, words = observe(
            workspace, buffer.data, tokens, wanted, text_labels, policy, self._words, self._crf_of
        )
        labels = np.zeros(len(rows), np.int32)
        confidences = np.zeros(len(rows) if with_confidences else 0, np.float32)
        scratch, own_labels = self._scratch(workspace, observed), len(self.model.labels)
        numbers = set(observed.crfs.tolist()) - {UNWANTED}
        general = special = rows, words.emissions
        if numbers - {GENERAL}:
            special = self._look_up_special(workspace.lexemes, observed)
        for number in numbers:
            decode_texts(
                self._crfs[number],
                self._weights(number),
                number,
                observed,
                *(general if number == GENERAL else special),
                scratch,
                own_labels,
                labels,
                confidences,
            )
        return Tags(self.names, labels, confidences)

    def crf_for(self, first: str | None, second: str | None) -> int:
        return int(self._crf_of[tuple(self.languages.labels_of((first, second)))])

    def _look_up_special(self, store: LexemeStore, observed: Observations) -> tuple[I32, F32Matrix]:
        keys = self._keys.take(observed.crfs).repeat(observed.sizes())
        return store.look_up(self._emissions, observed.lexemes * (keys > 0), keys)

    def _scratch(self, workspace: Workspace, observed: Observations) -> DecoderScratch:
        longest, labels = len(observed.lexemes), self.model.width
        if longest > _USUAL_TOKENS:
            longest = int(observed.sizes().max())
        if longest > _USUAL_TOKENS or labels > LANES:
            return decoder_scratch(longest, labels)
        return workspace.buffers(_usual_scratch)


def _usual_scratch(_room: int) -> DecoderScratch:
    return decoder_scratch(_USUAL_TOKENS, LANES)


def _general_columns(
    languages: TaggerLanguages, weights: Callable[[int], I8Matrix], words: NewWords
) -> WordColumns:
    facts, costs, _ = word_columns(languages.scorer, words.spellings)
    return WordColumns(facts, costs, word_emissions(weights(GENERAL), words.spellings))


def _special_emissions(
    keys: list[int], weights: Callable[[int], I8Matrix], words: NewWords
) -> F32Matrix:
    parts, start = [], 0
    while start < len(words.ids):
        key = words.languages.item(start)
        stop = int(words.languages.searchsorted(key, "right"))
        parts.append(word_emissions(weights(keys.index(key)), words.spellings.rows(start, stop)))
        start = stop
    return np.concatenate(parts)


def load_tagger(path: str | PathLike[str]) -> Tagger:
    model, languages = checked_model(open_model(path, KIND, VERSION)), shipped_languages()
    if model.word_scores != languages.fingerprint:
        raise ModelError(
            f"{path} was trained on the word scores of another language model than the one "
            "that is installed: train it again"
        )
    return Tagger(model, languages)


@cache
def shipped_tagger() -> Tagger:
    """A test checks its fingerprint, which spares every start the hashing."""
    model = checked_model(open_model(SHIPPED / "tagger.plainly", KIND, VERSION))
    return Tagger(model, shipped_languages())
