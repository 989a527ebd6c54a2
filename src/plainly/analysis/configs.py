"""A pipeline's models, and the `Config` that they give for each choice of languages."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial
from typing import Any

from plainly.analysis.by_language import ByLanguage
from plainly.analysis.shapes import batch_of
from plainly.errors import InputError, NotTextError
from plainly.language.identifier import Identifier, shipped_identifier
from plainly.stages.config import Config, make_config
from plainly.stages.normalizing import Normalizing
from plainly.tagging.tagger import Tagger
from plainly.tokens.conventions import conventions

Lang = str | Iterable[str | None] | None
Languages = Iterable[str] | None

_MOST_CONFIGS = 300


class Configs:
    def __init__(
        self,
        identifier: Identifier | None,
        tagger: Tagger | None,
        normalizing: Normalizing,
        abbreviations: tuple[str, ...],
        **fields: Any,
    ) -> None:
        """A shipped model stands in for None, once it is needed. `fields` are those of `Config`."""
        self._identifier, self._tagger, self._normalizing = identifier, tagger, normalizing
        self._abbreviations, self._fields = abbreviations, fields
        self._made: dict[tuple[Any, Any], Config] = {}

    @property
    def identifier(self) -> Identifier:
        return self._identifier or shipped_identifier()

    def of(self, lang: str | None, languages: Languages) -> Config:
        codes = None
        if languages is not None:
            codes = (languages,) if isinstance(languages, str) else tuple(languages)
        try:
            return self._made[lang, codes]
        except (KeyError, TypeError):  # the second for what cannot be hashed
            pass
        for code in (*(codes or ()), "" if lang is None else lang):
            if not isinstance(code, str):
                raise InputError(f"a language is a code such as 'en', not {code!r:.40}")
        if len(self._made) >= _MOST_CONFIGS:
            self._made = {}
        config = make_config(self.identifier, self._normalizing, lang, codes, self._tagger)
        config = replace(config, conventions=conventions(self._abbreviations), **self._fields)
        return self._made.setdefault((lang, codes), config)

    def work(
        self, function: Callable[..., Any], lang: Lang, languages: Languages, *arguments: Any
    ) -> Callable[..., Any]:
        """`function` with a `Config` and the arguments, waiting for a chunk's texts."""
        if lang is None or isinstance(lang, str) or not isinstance(lang, Iterable):
            return partial(function, self.of(lang, languages), *arguments)
        try:
            codes = batch_of(lang).texts.to_list()
        except NotTextError as error:
            wanted = "lang takes a code such as 'en', or one for each text"
            raise InputError(f"{wanted}: {error}") from error
        return ByLanguage(
            codes, lambda code: self.work(function, code, None if code else languages, *arguments)
        )
