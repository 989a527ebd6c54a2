"""Detects ill-formed words by their context, and selects a replacement for each."""

from collections.abc import Iterator
from functools import cache

import numpy as np

from plainly.engine.arrays import U8
from plainly.engine.model_file import SHIPPED
from plainly.engine.spans import gather
from plainly.engine.word_table import words_of
from plainly.normalization.free_words import free_words
from plainly.normalization.han_baldwin.evidence import ContextWord, TokenReader, window_at
from plainly.normalization.han_baldwin.model import FILE_NAME, HanBaldwinModel, load
from plainly.normalization.normalizer import (
    LearnedNormalizer,
    Passage,
    RepairSettings,
    load_normalizer,
)
from plainly.normalization.norms import Norms, with_replacements
from plainly.normalization.own_words import cased_like
from plainly.normalization.reasons import is_spelling_error
from plainly.normalization.repair_kinds import SLIP, TEXTING
from plainly.normalization.shipped import FOLDER
from plainly.normalization.token_classes import A_STOP
from plainly.tokens.kinds import WORD

#: What selects this method, in place of a model's path.
HAN_BALDWIN = "han-baldwin"
_LONGEST_ACRONYM = 5


class HanBaldwinNormalizer:
    """Changes only words outside the dictionary, each to one word.

    A word is ill-formed when at least `least_fitting` of its candidates fit the context.
    """

    language, kinds = "en", SLIP | TEXTING

    def __init__(
        self, model: HanBaldwinModel, english: LearnedNormalizer, least_fitting: int = 1
    ) -> None:
        self._model, self._least_fitting = model, least_fitting
        self.reader = TokenReader(model.trigrams, words_of(model.bank.words), english.lacks)

    def normalize(self, passage: Passage, settings: RepairSettings, norms: Norms) -> Norms:
        buffer, tokens = passage.buffer, passage.tokens
        free = free_words(buffer, tokens, len(passage.doubts)) & passage.editable
        edits = []
        for text in passage.texts.tolist():
            own = slice(*tokens.firsts[text : text + 2].tolist())
            forms = gather(buffer.data, tokens.starts[own], tokens.ends[own]).to_list()
            for at, standard, score in self._edits(forms, tokens.kinds[own].tolist(), free[own]):
                asked = settings.kinds & (
                    SLIP if is_spelling_error(forms[at], standard) else TEXTING
                )
                if asked and score >= settings.threshold:
                    edits.append((own.start + at, _cased(forms[at], standard), score))
        if not edits:
            return norms
        edited, standards, scores = map(list, zip(*edits, strict=True))
        norms = with_replacements(norms, dict(zip(edited, standards, strict=True)))
        norms.confidences[edited] = scores
        return norms

    def is_ill_formed(self, words: list[str], at: int) -> bool:
        """The detector's verdict on one of a text's words."""
        return self._select(self.reader.read(words, [WORD] * len(words)), at) is not None

    def _edits(
        self, forms: list[str], kinds: list[int], free: U8
    ) -> Iterator[tuple[int, str, float]]:
        post = self.reader.read(forms, kinds)
        shouting = 2 * sum(map(str.isupper, forms)) > max(kinds.count(WORD), 2)
        for at in np.flatnonzero(free).tolist():
            starts_sentence = at == 0 or post[at - 1].in_ngrams == A_STOP
            is_name = _looks_like_name(forms[at], starts_sentence, shouting)
            if not is_name and (choice := self._select(post, at)):
                yield at, *choice

    def _select(self, post: list[ContextWord], at: int) -> tuple[str, float] | None:
        """The best candidate for a token and its confidence; None if the token is well-formed."""
        if (confusions := post[at].confusions) is None:
            return None
        model = self._model
        evidence = self.reader.evidence(model.bank, window_at(post, at), confusions.rows)
        margins = evidence.fit @ model.detector + model.bias
        if np.count_nonzero(margins > 0) < self._least_fitting:
            return None
        log_odds = evidence.scores(post[at], margins) @ model.selector
        best = log_odds.argmax()
        # Rivals count half: a wrong word for an ill-formed one does less harm than for a good one.
        against = np.logaddexp.reduce(np.delete(log_odds, best) - np.log(2), initial=0)
        confidence = np.exp(-np.logaddexp(0, against - log_odds[best]))
        return self.reader.dictionary.words[confusions.rows[best]], float(confidence)


def _looks_like_name(written: str, starts_sentence: bool, shouting: bool) -> bool:
    if written.islower():
        return False
    if written.isupper() and len(written) > 1:
        return len(written) <= _LONGEST_ACRONYM and not shouting
    return not (starts_sentence and written == written.capitalize())


def _cased(written: str, standard: str) -> str:
    is_pronoun = standard.partition("'")[0] == "i"
    return cased_like(written, standard.capitalize() if is_pronoun else standard)


@cache
def shipped_han_baldwin() -> HanBaldwinNormalizer:
    english = load_normalizer(FOLDER / "en.plainly")
    return HanBaldwinNormalizer(load(SHIPPED / FILE_NAME), english)
