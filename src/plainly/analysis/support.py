"""What plainly can do for a language, beyond detecting it, cutting it up and tagging its words."""

from collections.abc import Callable

from plainly.forms.dictionary import dictionary_codes
from plainly.forms.lemmas import shipped_lemma_model
from plainly.forms.stop_words import stop_languages
from plainly.normalization.normalizer import shipped_normalizer
from plainly.normalization.repair_kinds import DISGUISED, KIND_NAMES, ROMANIZED, SLIP, STRETCHED
from plainly.normalization.shipped import kinds_for, name_for
from plainly.segmentation.model import SHIPPED_LANGUAGES
from plainly.tagging.languages import is_romanized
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


#: The languages whose repairs were scored on more than noise that was put into clean text.
_MEASURED_ON = {
    "a public corpus": "cs da de en es fa hi-Latn hr id it nl pl pt ru sl sr tl tr uk vi",
    "model-labelled posts": "ar cs de en es fa fr hi-Latn it ms nl pl pt ro ru sv tl uk ur-Latn vi",
}


def repairs(label: str) -> list[str]:
    """The kinds that `normalize` makes, by their names in `leave`. Disguises need no model."""
    kinds = (_repairs(label) | DISGUISED) & ~(0 if is_romanized(label) else ROMANIZED)
    return [name for bit, name in enumerate(KIND_NAMES) if kinds >> bit & 1]


def checks(label: str) -> str:
    """How the language's repairs were measured; nothing, if it has no normalizer."""
    if not _repairs(label):
        return ""
    name = name_for(label) if label == "sr-Latn" else label
    sets = [title for title, names in _MEASURED_ON.items() if name in names.split()]
    return f"on {' and '.join(sets) or 'generated noise'}; by no native speaker"


def supported(label: str) -> list[str]:
    return [feature for feature, has in _FEATURES.items() if has(label)]
