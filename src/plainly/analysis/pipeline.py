"""`Pipeline`: the library's functions, bound to a choice of models."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from os import PathLike
from pathlib import Path
from typing import Any, Literal, overload

import numpy as np

from plainly.analysis import outputs
from plainly.analysis.annotation import annotate
from plainly.analysis.answers import Answer, Lists
from plainly.analysis.configs import Configs, Lang, Languages
from plainly.analysis.detection import detect_chunk, rank_chunk
from plainly.analysis.doc import DOC_FIELDS, Doc, checked_fields
from plainly.analysis.docs import Docs, as_table
from plainly.analysis.fields import docs_of
from plainly.analysis.shapes import apply, batch_of, is_missing, takes_expressions
from plainly.analysis.token_lists import analyze_token_lists
from plainly.analysis.views import Views
from plainly.analysis.word_lists import Replacements, Words, read_replacements, read_words
from plainly.engine.texts import Texts, from_strings
from plainly.errors import InputError
from plainly.forms.expansions import Expander
from plainly.language.identifier import load_identifier
from plainly.normalization.named import normalizer_names, open_normalizer
from plainly.normalization.normalizer import LearnedNormalizer, RepairSettings
from plainly.normalization.own_words import OwnWords
from plainly.normalization.repair_kinds import kinds_except
from plainly.normalization.suggestions import suggestions
from plainly.segmentation.model import load_segmenter
from plainly.stages.chunk import Chunk, GivenTokens
from plainly.stages.config import Config
from plainly.stages.glossary import labels_by_language
from plainly.stages.normalizing import Normalizing
from plainly.steps import Expand, Normalize, SplitParts, Step
from plainly.steps.listing import read_steps
from plainly.steps.pipeline_file import load_pipeline, save_pipeline
from plainly.steps.presets import preset_steps
from plainly.tagging.tagger import load_tagger
from plainly.tokens.conventions import listed_abbreviations

ModelPath = str | PathLike[str] | None

_NORMALIZE, _EXPAND = (Normalize(),), (Expand(),)


class Pipeline:
    """Runs plainly with your own models in place of the shipped ones, or with your own steps.

    Every method takes one text, an iterable or a column, and answers in the same shape.
    `lang` fixes the language, of all texts or of each. `languages` limits the choice, and `threads`
    limits the cores.
    """

    def __init__(
        self,
        steps: Iterable[Any] | None = None,
        *,
        language: ModelPath = None,
        normalizer: ModelPath | Iterable[str | PathLike[str]] = None,
        segmenter: ModelPath = None,
        abbreviations: Iterable[str] = (),
        tagger: ModelPath = None,
        replacements: Replacements | None = None,
        keep: Words | None = None,
        threshold: float = 0.5,
        strict: bool = False,
        leave: Iterable[str] = (),
        expansions: Mapping[str, str] | None = None,
    ) -> None:
        """`language`, `normalizer` and `tagger` are trained models.

        `normalizer` may be a list, of one for each language; "han-baldwin" is that method.
        `replacements` are your own: a mapping, one for each language, or a file. The words in
        `keep` never change. An edit needs a confidence of at least `threshold`. With `strict`, only
        words outside the dictionary change, each to one word. The kinds of repair in `leave`, such
        as `texting`, are not made. `expansions` add to `expand`'s.
        `segmenter` is a trained one. `abbreviations` keep their dot, and end no sentence.
        With `steps`, `normalize`, `tokenize`, `tag` and the `analyze` methods run exactly those.
        """
        self.steps = None if steps is None else read_steps(steps)
        if not isinstance(threshold, int | float) or not 0 <= threshold <= 1:
            raise InputError(f"threshold must be a number from 0 to 1, not {threshold!r}")
        self.language = None if language is None else Path(language).absolute()
        self.tagger = None if tagger is None else Path(tagger).absolute()
        normalizers = normalizer_names(normalizer)
        self.normalizer = normalizers if normalizers[1:] else next(iter(normalizers), None)
        self.replacements = {} if replacements is None else read_replacements(replacements)
        self.keep = [] if keep is None else read_words(keep)
        self.threshold, self.strict = float(threshold), bool(strict)
        self.leave = [leave] if isinstance(leave, str) else list(leave)
        self.segmenter = None if segmenter is None else Path(segmenter).absolute()
        self.abbreviations = listed_abbreviations(abbreviations)
        expander = Expander(expansions, self.keep)
        self.expansions = expander.additions
        has_own_words = self.replacements or self.keep
        own_words = OwnWords(self.replacements, self.keep) if has_own_words else None
        self._configs = Configs(
            load_identifier(self.language) if self.language else None,
            load_tagger(self.tagger) if self.tagger else None,
            Normalizing(
                tuple(map(open_normalizer, normalizers)),
                RepairSettings(self.threshold, self.strict, kinds_except(self.leave)),
            ),
            self.abbreviations,
            segmenter=load_segmenter(self.segmenter) if self.segmenter else None,
            expander=expander,
            own_words=own_words,
            reads_hashtags=any(
                isinstance(step, SplitParts) and "hashtag" in step.kinds for step in self._steps
            ),
        )
        if own_words:  # refuses an unknown language now
            labels_by_language(own_words, self._configs.identifier)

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

    @takes_expressions
    def run(
        self,
        texts: Any,
        *,
        lang: Lang = None,
        languages: Languages = None,
        threads: int | None = None,
    ) -> Any:
        """For each text the steps' `output`, and its `tokens` with their offsets in the input."""
        return self._answer(outputs.results, self._steps, texts, lang, languages, threads)

    @takes_expressions
    def trace(
        self,
        texts: Any,
        *,
        lang: Lang = None,
        languages: Languages = None,
        threads: int | None = None,
    ) -> Any:
        """For each text its tokens as `input`, and after each step under that step's name."""
        trace = partial(outputs.trace, self._steps)
        return self._answer(trace, (), texts, lang, languages, threads)

    @takes_expressions
    def detect(
        self,
        texts: Any,
        *,
        languages: Languages = None,
        min_confidence: float = 0.0,
        threads: int | None = None,
    ) -> Any:
        """Each text's BCP 47 language code; `und` if it has none, or none that is likely enough."""
        work = partial(detect_chunk, self._configs.of(None, languages), min_confidence)
        return apply(work, texts, threads)

    @takes_expressions
    def rank_languages(
        self,
        texts: Any,
        *,
        top: int | None = 5,
        languages: Languages = None,
        threads: int | None = None,
    ) -> Any:
        """For each text, its `top` languages (None for all) with their confidences, best first."""
        return apply(partial(rank_chunk, self._configs.of(None, languages), top), texts, threads)

    @takes_expressions
    def tokenize(
        self,
        texts: Any,
        *,
        by: Literal["word", "character"] = "word",
        lang: Lang = None,
        languages: Languages = None,
        threads: int | None = None,
    ) -> Any:
        """The tokens of each text, exactly as they are written."""
        if by not in ("word", "character"):
            raise InputError(f"by must be 'word' or 'character', not {by!r:.40}")
        output = outputs.tokens if by == "word" else outputs.characters
        return self._answer(output, self.steps or (), texts, lang, languages, threads)

    @takes_expressions
    def split_sentences(
        self,
        texts: Any,
        *,
        lang: Lang = None,
        languages: Languages = None,
        threads: int | None = None,
    ) -> Any:
        """The sentences of each text. Only the white space between them is left out."""
        return self._answer(outputs.sentences, (), texts, lang, languages, threads)

    @takes_expressions
    def normalize(
        self,
        texts: Any,
        *,
        lang: Lang = None,
        languages: Languages = None,
        threads: int | None = None,
    ) -> Any:
        """Each text with its non-standard words repaired, and all else as it was."""
        output = outputs.normalized if self.steps is None else Chunk.output
        return self._answer(output, self.steps or (), texts, lang, languages, threads)

    @takes_expressions
    def correct(
        self,
        texts: Any,
        *,
        lang: Lang = None,
        languages: Languages = None,
        threads: int | None = None,
    ) -> Any:
        """Each text with its spelling errors repaired. Slang and texting forms stay."""
        return self._answer(outputs.corrected, (), texts, lang, languages, threads)

    @takes_expressions
    def expand(
        self,
        texts: Any,
        *,
        lang: Lang = None,
        languages: Languages = None,
        threads: int | None = None,
    ) -> Any:
        """Each text with its contractions, abbreviations and slang spelled out."""
        return self._answer(Chunk.output, _EXPAND, texts, lang, languages, threads)

    @takes_expressions
    def suggest(
        self, words: Any, *, lang: str = "en", limit: int = 10, threads: int | None = None
    ) -> Any:
        """For each word, the other words that it may stand for, best first."""
        config = self._configs.of(lang, None)
        label = config.identifier.labels[config.label or 0]
        normalizer = config.normalizing.require_spelling(label, "suggestions")
        if not isinstance(normalizer, LearnedNormalizer):
            raise InputError(f"there is no learned normalizer for {lang!r}, so no suggestions")
        return apply(partial(_suggest, normalizer, limit), words, threads)

    @takes_expressions
    def tag(
        self,
        texts: Any,
        *,
        lang: Lang = None,
        languages: Languages = None,
        threads: int | None = None,
    ) -> Any:
        """For each text, the language of each token that `tokenize` gives."""
        return self._answer(outputs.tags, self.steps or (), texts, lang, languages, threads)

    @takes_expressions
    def transliterate(
        self,
        texts: Any,
        *,
        lang: Lang = None,
        languages: Languages = None,
        threads: int | None = None,
    ) -> Any:
        """Each text with its romanized words in their own script: hi, bn, ta, te or ur.

        With `lang`, every word is taken to be of that language. Without it, English words and
        names stay as they are.
        """
        return self._answer(outputs.transliterated, (), texts, lang, languages, threads)

    @overload
    def analyze(
        self,
        texts: str,
        *,
        lang: Lang = None,
        languages: Languages = None,
        threads: int | None = None,
    ) -> Doc: ...

    @overload
    def analyze(
        self,
        texts: Iterable[Any],
        *,
        lang: Lang = None,
        languages: Languages = None,
        threads: int | None = None,
    ) -> Docs: ...

    def analyze(
        self,
        texts: Any,
        *,
        lang: Lang = None,
        languages: Languages = None,
        threads: int | None = None,
    ) -> Any:
        """A `Doc` for a text; for many, a sequence of them that has `to_arrow()`."""
        work = self._analysis(lang, languages, DOC_FIELDS)
        if isinstance(texts, str) or is_missing(texts):
            return apply(work, texts, threads)
        batch = batch_of(texts)
        return Docs(batch.map(work, threads, lambda docs: docs), batch.missing, threads)

    def analyze_table(
        self,
        texts: Any,
        fields: Iterable[str] | None = None,
        *,
        lang: Lang = None,
        languages: Languages = None,
        threads: int | None = None,
    ) -> Any:
        """The `fields` of `analyze(texts).to_arrow()`. Only the stages that they need are run."""
        chosen = checked_fields(fields)
        work, batch = self._analysis(lang, languages, chosen), batch_of(texts)
        chunks = batch.map(work, threads, lambda docs: docs.to_arrow(chosen))
        return as_table(chunks, batch.missing)

    def analyze_tokens(
        self,
        token_lists: Iterable[Iterable[str] | None],
        *,
        lang: Lang = None,
        languages: Languages = None,
        threads: int | None = None,
    ) -> Docs:
        """Like `analyze`, but keeps the given tokens one to one, with a space between them."""
        return analyze_token_lists(
            self._analysis(lang, languages, DOC_FIELDS), token_lists, threads
        )

    @property
    def _steps(self) -> Sequence[Step]:
        """What `run` and `trace` run."""
        return _NORMALIZE if self.steps is None else self.steps

    def _answer(
        self,
        output: Callable[[Chunk], Answer],
        steps: Sequence[Step],
        texts: Any,
        lang: Lang,
        languages: Languages,
        threads: int | None,
    ) -> Any:
        return apply(
            self._configs.work(outputs.answer, lang, languages, output, steps), texts, threads
        )

    def _analysis(self, lang: Lang, languages: Languages, fields: tuple[str, ...]) -> Any:
        return self._configs.work(_analyze, lang, languages, self.steps, fields)


def _analyze(
    config: Config,
    steps: Sequence[Step] | None,
    fields: tuple[str, ...],
    texts: Texts,
    given: GivenTokens | None = None,
) -> Views:
    return docs_of(annotate(config, steps, fields, texts, given))


def _suggest(normalizer: LearnedNormalizer, limit: int, words: Texts) -> Lists:
    lists = suggestions(normalizer, words.to_list(), limit)
    firsts = np.cumsum([0, *map(len, lists)], dtype=np.int32)
    return Lists(from_strings([word for found in lists for word in found]), firsts)
