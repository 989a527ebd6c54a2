"""`Pipeline`: the library's functions, bound to a choice of models."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from functools import lru_cache, partial
from os import PathLike
from pathlib import Path
from typing import Any, Literal, overload

from plainly.analysis.answers import Records
from plainly.analysis.cuts import characters_piece, sentences_piece
from plainly.analysis.detection import detect_piece, rank_piece
from plainly.analysis.doc import DOC_FIELDS, Doc, checked_fields
from plainly.analysis.docs import Docs, as_table
from plainly.analysis.expansion import expand_piece, expansion_norms
from plainly.analysis.natives import checked_language
from plainly.analysis.normalizing import Normalizing
from plainly.analysis.pieces import (
    analyze_piece,
    normalize_piece,
    suggest_piece,
    tag_piece,
    tokenize_piece,
    transliterate_piece,
)
from plainly.analysis.plan import Plan, make_plan
from plainly.analysis.shapes import apply, batch_of, is_missing
from plainly.analysis.stepped_docs import analyze_with_steps
from plainly.analysis.stepping import Runner
from plainly.analysis.token_lists import analyze_token_lists
from plainly.analysis.word_lists import Replacements, Words, read_replacements, read_words
from plainly.engine.texts import Texts
from plainly.errors import InputError
from plainly.forms.expansions import Expander
from plainly.language.identifier import load_identifier, shipped_identifier
from plainly.normalization.han_baldwin.normalizer import HAN_BALDWIN, shipped_han_baldwin
from plainly.normalization.normalizer import LearnedNormalizer, Settings, load_normalizer
from plainly.normalization.own_words import OwnWords
from plainly.segmentation.model import load_segmenter
from plainly.steps.listing import read_steps
from plainly.steps.pipeline_file import load_pipeline, save_pipeline
from plainly.steps.presets import preset_steps
from plainly.tagging.tagger import load_tagger
from plainly.tokens.conventions import conventions, listed_abbreviations

Languages = Iterable[str] | None
ModelPath = str | PathLike[str] | None


class Pipeline:
    """Runs plainly with your own models in place of the shipped ones, or with your own steps.

    Every method takes one text, an iterable or a column, and answers in the same shape.
    `lang` fixes the language, `languages` limits the choice, and `threads` limits the cores.
    """

    def __init__(
        self,
        steps: Iterable[Any] | None = None,
        *,
        language: ModelPath = None,
        normalizer: ModelPath = None,
        segmenter: ModelPath = None,
        abbreviations: Iterable[str] = (),
        tagger: ModelPath = None,
        replacements: Replacements | None = None,
        keep: Words | None = None,
        threshold: float = 0.5,
        strict: bool = False,
        expansions: Mapping[str, str] | None = None,
    ) -> None:
        """`language`, `normalizer` and `tagger` are trained models.

        `normalizer="han-baldwin"` selects that method for English.
        `replacements` are your own, as a mapping or a TSV file; the words in `keep` never
        change. An edit needs a confidence of at least `threshold`. With `strict`, only words
        outside the dictionary change, each to one word. `expansions` add to those of `expand`.
        `segmenter` is a trained one. `abbreviations` keep their dot, and end no sentence.
        With `steps`, `normalize`, `tokenize` and `analyze` run exactly those, as `run` does.
        """
        self.steps = None if steps is None else read_steps(steps)
        if not isinstance(threshold, int | float) or not 0 <= threshold <= 1:
            raise InputError(f"threshold must be a number from 0 to 1, not {threshold!r}")
        self.language = None if language is None else Path(language).absolute()
        self.tagger = None if tagger is None else Path(tagger).absolute()
        classic = str(normalizer) == HAN_BALDWIN
        path = None if normalizer is None or classic else Path(normalizer).absolute()
        self.normalizer = HAN_BALDWIN if classic else path
        self.replacements = {} if replacements is None else read_replacements(replacements)
        self.keep = [] if keep is None else read_words(keep)
        self.threshold, self.strict = float(threshold), bool(strict)
        self._identifier = self.language and load_identifier(self.language)
        self._tagger = load_tagger(self.tagger) if self.tagger else None
        self._normalizing = Normalizing(
            shipped_han_baldwin() if classic else load_normalizer(path) if path else None,
            OwnWords(self.replacements, self.keep) if self.replacements or self.keep else None,
            Settings(self.threshold, self.strict),
        )
        self._expander = Expander(expansions, self.keep)
        self.expansions = self._expander.additions
        self.segmenter = None if segmenter is None else Path(segmenter).absolute()
        self._segmenter = None if segmenter is None else load_segmenter(segmenter)
        self.abbreviations = listed_abbreviations(abbreviations)
        self._plans = lru_cache(maxsize=64)(self._make_plan)

    @property
    def options(self) -> dict[str, Any]:
        """The arguments that make this pipeline again."""
        return {name: value for name, value in vars(self).items() if not name.startswith("_")}

    def __reduce__(self) -> tuple[Any, ...]:
        return partial(Pipeline, **self.options), ()

    @classmethod
    def preset(cls, name: str, **options: Any) -> "Pipeline":
        """A pipeline with the steps for `reading`, `search` or `training`."""
        return cls(preset_steps(name), **options)

    @classmethod
    def load(cls, path: str | PathLike[str], *, allow_imports: bool = False) -> "Pipeline":
        """Read a pipeline file. A function that it names is imported only if you allow that."""
        return load_pipeline(cls, path, allow_imports)

    def save(self, path: str | PathLike[str]) -> None:
        """Write the options and steps as TOML. Models and functions are saved by name."""
        save_pipeline(self, path)

    def run(
        self,
        texts: Any,
        *,
        lang: str | None = None,
        languages: Languages = None,
        threads: int | None = None,
    ) -> Any:
        """For each text the steps' `output`, and its `tokens` with their offsets in the input."""
        return apply(self._runner(lang, languages).results, texts, threads)

    def trace(
        self,
        texts: Any,
        *,
        lang: str | None = None,
        languages: Languages = None,
        threads: int | None = None,
    ) -> Any:
        """For each text its tokens as `input`, and after each step under that step's name."""
        return apply(self._runner(lang, languages).trace, texts, threads)

    def detect(
        self,
        texts: Any,
        *,
        languages: Languages = None,
        min_confidence: float = 0.0,
        threads: int | None = None,
    ) -> Any:
        """Each text's BCP 47 language code; `und` if it has none, or none that is likely enough."""
        work = partial(detect_piece, self._plan(None, languages), min_confidence)
        return apply(work, texts, threads)

    def rank_languages(
        self,
        texts: Any,
        *,
        top: int | None = 5,
        languages: Languages = None,
        threads: int | None = None,
    ) -> Any:
        """For each text, its `top` languages (None for all) with their confidences, best first."""
        return apply(partial(rank_piece, self._plan(None, languages), top), texts, threads)

    def tokenize(
        self,
        texts: Any,
        *,
        by: Literal["word", "character"] = "word",
        lang: str | None = None,
        languages: Languages = None,
        threads: int | None = None,
    ) -> Any:
        """The tokens of each text, exactly as they are written."""
        if by not in ("word", "character"):
            raise InputError(f"by must be 'word' or 'character', not {by!r:.40}")
        if self.steps is not None:
            runner = self._runner(lang, languages)
            return apply(runner.tokens if by == "word" else runner.characters, texts, threads)
        words = partial(tokenize_piece, self._plan(lang, languages))
        return apply(words if by == "word" else characters_piece, texts, threads)

    def split_sentences(
        self,
        texts: Any,
        *,
        lang: str | None = None,
        languages: Languages = None,
        threads: int | None = None,
    ) -> Any:
        """The sentences of each text. Only the white space between them is left out."""
        return apply(partial(sentences_piece, self._plan(lang, languages)), texts, threads)

    def normalize(
        self,
        texts: Any,
        *,
        lang: str | None = None,
        languages: Languages = None,
        threads: int | None = None,
    ) -> Any:
        """Each text with its non-standard words repaired, and all else as it was."""
        if self.steps is not None:
            return apply(self._runner(lang, languages).output, texts, threads)
        return apply(partial(normalize_piece, self._plan(lang, languages)), texts, threads)

    def correct(
        self,
        texts: Any,
        *,
        lang: str | None = None,
        languages: Languages = None,
        threads: int | None = None,
    ) -> Any:
        """Each text with its spelling errors repaired. Slang and texting forms stay."""
        plan = self._plan(lang, languages)
        settings = plan.normalizing.settings._replace(spelling_only=True)
        plan = replace(plan, normalizing=replace(plan.normalizing, settings=settings))
        return apply(partial(normalize_piece, plan), texts, threads)

    def expand(
        self,
        texts: Any,
        *,
        lang: str | None = None,
        languages: Languages = None,
        threads: int | None = None,
    ) -> Any:
        """Each text with its contractions, abbreviations and slang spelled out."""
        work = partial(expand_piece, self._plan(lang, languages), self._expander)
        return apply(work, texts, threads)

    def suggest(
        self, words: Any, *, lang: str = "en", limit: int = 10, threads: int | None = None
    ) -> Any:
        """For each word, the other words that it may stand for, best first."""
        plan = self._plan(lang, None)
        normalizer = plan.normalizing.for_language(plan.identifier.labels[plan.label or 0])
        if not isinstance(normalizer, LearnedNormalizer):
            raise InputError(f"there is no learned normalizer for {lang!r}, so no suggestions")
        return apply(partial(suggest_piece, normalizer, limit), words, threads)

    def tag(
        self,
        texts: Any,
        *,
        lang: str | None = None,
        languages: Languages = None,
        threads: int | None = None,
    ) -> Any:
        """For each text, the language of each token that `tokenize` gives."""
        return apply(partial(tag_piece, self._plan(lang, languages)), texts, threads)

    def transliterate(
        self,
        texts: Any,
        *,
        lang: str | None = None,
        languages: Languages = None,
        threads: int | None = None,
    ) -> Any:
        """Each text with its romanized words in their own script: hi, bn, ta, te or ur.

        With `lang`, every word is taken to be of that language. Without it, English words and
        names stay as they are.
        """
        plan = self._plan(lang, languages)
        code = None if plan.label is None else checked_language(plan.identifier.labels[plan.label])
        return apply(partial(transliterate_piece, plan, code), texts, threads)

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
        work = self._analysis(lang, languages, DOC_FIELDS)
        if isinstance(texts, str) or is_missing(texts):
            return apply(work, texts, threads)
        batch = batch_of(texts)
        return Docs(batch.map(work, threads), batch.missing, threads)

    def analyze_table(
        self,
        texts: Any,
        fields: Iterable[str] | None = None,
        *,
        lang: str | None = None,
        languages: Languages = None,
        threads: int | None = None,
    ) -> Any:
        """The `fields` of `analyze(texts).to_arrow()`. Only the stages that they need are run."""
        chosen = checked_fields(fields)
        work, batch = self._analysis(lang, languages, chosen), batch_of(texts)
        pieces = batch.map(lambda piece: work(piece).select(chosen).to_arrow(), threads)
        return as_table(pieces, batch.missing)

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

    def _analysis(
        self, lang: str | None, languages: Languages, fields: tuple[str, ...]
    ) -> Callable[[Texts], Records]:
        if self.steps is not None:
            return partial(analyze_with_steps, self._runner(lang, languages))
        return partial(analyze_piece, self._plan(lang, languages), fields=fields)

    def _runner(self, lang: str | None, languages: Languages) -> Runner:
        plan = self._plan(lang, languages)
        return Runner(self.steps, plan, partial(expansion_norms, plan, self._expander))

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
        plan = make_plan(identifier, self._normalizing, lang, languages, self._tagger)
        return replace(plan, conventions=conventions(self.abbreviations), segmenter=self._segmenter)
