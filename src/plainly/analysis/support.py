"""What plainly can do for a language, beyond detecting it, cutting it up and tagging its words."""

from collections.abc import Callable

from plainly.forms.dictionary import dictionary_codes
from plainly.forms.lemmas import shipped_lemma_model
from plainly.forms.stop_words import stop_languages
from plainly.normalization.normalizer import shipped_normalizer
from plainly.normalization.repair_kinds import SLIP, STRETCHED
from plainly.normalization.shipped import kinds_for
from plainly.segmentation.model import SHIPPED_LANGUAGES
from plainly.tokens.conventions import COMMON, column_of
from plainly.traits import language_info
from plainly.transliteration.transliterator import LANGUAGES


def _has_dictionary(label: str) -> bool:
    """Without loading it, which takes a second."""
    return language_info(label).simplemma in dictionary_codes()


def _repairs(label: str) -> int:
    normalizer = shipped_normalizer(label)
    return normalizer.kinds & kinds_for(label) if normalizer else 0


#: Each asks the stage itself, so that the answer follows the models that are installed.
_FEATURES: dict[str, Callable[[str], object]] = {
    "own token rules": lambda label: column_of(label) != COMMON,
    "word segmentation": lambda label: label in SHIPPED_LANGUAGES,
    "normalization": lambda label: _repairs(label) & SLIP,
    "stretched letters": lambda label: _repairs(label) & (SLIP | STRETCHED) == STRETCHED,
    "transliteration": lambda label: label in (f"{code}-Latn" for code in LANGUAGES),
    "lemmas": lambda label: shipped_lemma_model(label) or _has_dictionary(label),
    "Snowball stems": lambda label: language_info(label).stemmer,
    "stop words": lambda label: label in stop_languages(),
}


def supported(label: str) -> list[str]:
    return [feature for feature, has in _FEATURES.items() if has(label)]
