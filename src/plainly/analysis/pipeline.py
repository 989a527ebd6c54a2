"""`Pipeline`: the library's functions, bound to a choice of models."""

from collections.abc import Iterable
from functools import lru_cache, partial
from os import PathLike
from pathlib import Path
from typing import Any, overload

from plainly.analysis.detection import detect_piece
from plainly.analysis.doc import Doc
from plainly.analysis.docs import Docs
from plainly.analysis.pieces import analyze_piece, normalize_piece, tokenize_piece
from plainly.analysis.plan import Plan, make_plan
from plainly.analysis.shapes import apply, batch_of, is_missing
from plainly.analysis.token_lists import analyze_token_lists
from plainly.errors import InputError
from plainly.language.identifier import load_identifier, shipped_identifier
from plainly.normalization.normalizer import Normalizer, load_normalizer, shipped_normalizer

Languages = Iterable[str] | None
ModelPath = str | PathLike[str] | None


class Pipeline:
    """Runs plainly with your own models in place of the shipped ones.

    Every method takes one text, an iterable or a column, and answers in the same shape.
    `lang` fixes the language, `languages` limits the choice, and `threads` limits the cores.
    """

    def __init__(self, *, language: ModelPath = None, normalizer: ModelPath = None) -> None:
        self.language = None if language is None else Path(language).absolute()
        self.normalizer = None if normalizer is None else Path(normalizer).absolute()
        self._identifier = self.language and load_identifier(self.language)
        self._normalizer = self.normalizer and load_normalizer(self.normalizer)
        self._plans = lru_cache(maxsize=64)(self._make_plan)

    def __reduce__(self) -> tuple[Any, ...]:
        return partial(Pipeline, language=self.language, normalizer=self.normalizer), ()

    def detect(self, texts: Any, *, languages: Languages = None, threads: int | None = None) -> Any:
        """The language of each text, as a BCP 47 code; `und` if it has none."""
        return apply(partial(detect_piece, self._plan(None, languages)), texts, threads)

    def tokenize(
        self,
        texts: Any,
        *,
        lang: str | None = None,
        languages: Languages = None,
        threads: int | None = None,
    ) -> Any:
        """The tokens of each text, exactly as they are written."""
        return apply(partial(tokenize_piece, self._plan(lang, languages)), texts, threads)

    def normalize(
        self,
        texts: Any,
        *,
        lang: str | None = None,
        languages: Languages = None,
        threads: int | None = None,
    ) -> Any:
        """Each text with its non-standard words repaired, and all else as it was."""
        return apply(partial(normalize_piece, self._plan(lang, languages)), texts, threads)

    @overload
    def analyze(
        self,
        texts: str,
        *,
        lang: str | None = None,
        languages: Languages = None,
        threads: int | None = None,
    ) -> Doc: ...

    @overload
    def analyze(
        self,
        texts: Iterable[Any],
        *,
        lang: str | None = None,
        languages: Languages = None,
        threads: int | None = None,
    ) -> Docs: ...

    def analyze(
        self,
        texts: Any,
        *,
        lang: str | None = None,
        languages: Languages = None,
        threads: int | None = None,
    ) -> Any:
        """A `Doc` for a text; for many, a sequence of them that has `to_arrow()`."""
        work = partial(analyze_piece, self._plan(lang, languages))
        if isinstance(texts, str) or is_missing(texts):
            return apply(work, texts, threads)
        batch = batch_of(texts)
        return Docs(batch.map(work, threads), batch.missing)

    def analyze_tokens(
        self,
        token_lists: Iterable[Iterable[str] | None],
        *,
        lang: str | None = None,
        languages: Languages = None,
        threads: int | None = None,
    ) -> Docs:
        """Like `analyze`, but keeps the given tokens one to one, with a space between them."""
        return analyze_token_lists(self._plan(lang, languages), token_lists, threads)

    def _plan(self, lang: str | None, languages: Languages) -> Plan:
        if lang is None and languages is None:
            return self._plans(None, None)
        if isinstance(languages, str):
            languages = [languages]
        codes = None if languages is None else tuple(languages)
        for code in (*(codes or ()), "" if lang is None else lang):
            if not isinstance(code, str):
                raise InputError(f"a language is a code such as 'en', not {code!r:.40}")
        return self._plans(lang, codes)

    def _make_plan(self, lang: str | None, languages: tuple[str, ...] | None) -> Plan:
        identifier = self._identifier or shipped_identifier()
        return make_plan(identifier, self._normalizer_of, lang, languages)

    def _normalizer_of(self, language: str) -> Normalizer | None:
        if self._normalizer and self._normalizer.language == language:
            return self._normalizer
        return shipped_normalizer(language)
