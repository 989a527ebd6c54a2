"""Noisy, multilingual text in; plain, annotated text out."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from plainly import forking as forking  # its hooks must be in place before the first call

if TYPE_CHECKING:
    from plainly.analysis.defaults import analyze as analyze
    from plainly.analysis.defaults import analyze_table as analyze_table
    from plainly.analysis.defaults import analyze_tokens as analyze_tokens
    from plainly.analysis.defaults import correct as correct
    from plainly.analysis.defaults import detect as detect
    from plainly.analysis.defaults import expand as expand
    from plainly.analysis.defaults import normalize as normalize
    from plainly.analysis.defaults import rank_languages as rank_languages
    from plainly.analysis.defaults import split_sentences as split_sentences
    from plainly.analysis.defaults import suggest as suggest
    from plainly.analysis.defaults import tag as tag
    from plainly.analysis.defaults import tokenize as tokenize
    from plainly.analysis.defaults import transliterate as transliterate
    from plainly.analysis.detection import Guess as Guess
    from plainly.analysis.doc import Doc as Doc
    from plainly.analysis.doc import Edit as Edit
    from plainly.analysis.doc import Sentence as Sentence
    from plainly.analysis.doc import Token as Token
    from plainly.analysis.docs import Docs as Docs
    from plainly.analysis.noising import add_noise as add_noise
    from plainly.analysis.pipeline import Pipeline as Pipeline
    from plainly.corpus.reporting import Report as Report
    from plainly.corpus.reporting import report as report
    from plainly.corpus.reviewing import review as review
    from plainly.corpus.statistics import Stats as Stats
    from plainly.corpus.statistics import stats as stats
    from plainly.errors import InputError as InputError
    from plainly.errors import ModelError as ModelError
    from plainly.errors import PlainlyError as PlainlyError
    from plainly.normalization.distance import align as align
    from plainly.normalization.distance import edit_distance as edit_distance
    from plainly.normalization.edit_classes import count_edit_classes as count_edit_classes
    from plainly.training.language.classifier import LanguageClassifier as LanguageClassifier
    from plainly.training.normalization.own import train_normalizer as train_normalizer
    from plainly.vocabulary import Vocabulary as Vocabulary
    from plainly.warm import warmup as warmup

# Names are imported on first use, so that `plainly --help` does not wait for Numba.
_EXPORTS = {
    "analysis.defaults": "analyze analyze_table analyze_tokens correct detect expand normalize"
    " suggest tokenize rank_languages split_sentences tag transliterate",
    "analysis.doc": "Doc Edit Sentence Token",
    "analysis.detection": "Guess",
    "analysis.docs": "Docs",
    "analysis.noising": "add_noise",
    "analysis.pipeline": "Pipeline",
    "corpus.reporting": "Report report",
    "corpus.reviewing": "review",
    "corpus.statistics": "Stats stats",
    "errors": "InputError ModelError PlainlyError",
    "normalization.distance": "align edit_distance",
    "normalization.edit_classes": "count_edit_classes",
    "training.language.classifier": "LanguageClassifier",
    "vocabulary": "Vocabulary",
    "training.normalization.own": "train_normalizer",
    "warm": "warmup",
}
_SUBMODULES = ("steps", "subwords", "sklearn", "spark", "spacy")
_MODULE_OF = {name: module for module, names in _EXPORTS.items() for name in names.split()}
__all__ = list(_MODULE_OF)


def __getattr__(name: str) -> Any:
    if name in _SUBMODULES:
        return import_module(f"plainly.{name}")
    if name == "__version__":
        return import_module("importlib.metadata").version("plainly")
    if name not in _MODULE_OF:
        raise AttributeError(f"module 'plainly' has no attribute {name!r}")
    value = globals()[name] = getattr(import_module(f"plainly.{_MODULE_OF[name]}"), name)
    return value


def __dir__() -> list[str]:
    return sorted({*__all__, *globals()})
