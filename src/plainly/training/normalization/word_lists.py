"""What word lists and dictionaries know of a language: frequencies, and what is standard."""

import re
from collections.abc import Callable, Iterable, Mapping
from functools import cache
from pathlib import Path

import numpy as np
import pyarrow as pa

from plainly.errors import InputError
from plainly.normalization.lexicon import NAME, RARE_FORM, STANDARD, UNLISTED
from plainly.training.normalization import hunspell
from plainly.training.normalization.alphabets import recipe_of
from plainly.traits import has_trait, language_info, lingua_franca, lower_case_of

SCOWL = Path("/usr/share/dict/scowl")
_SCOWL_LIST = re.compile(r"(english|american|british|british_z|canadian|variant_1)-([\w-]+)\.(\d+)")
#: English text is often mixed with these.
_NEIGHBOURS = ("es", "pt", "fr", "de", "it", "nl", "id", "tl")
#: wordfreq's short lists end at this frequency.
_SHORT_LIST = 1e-6
_MOST_INFLECTIONS = 600_000


def frequencies(language: str, size: str = "best") -> dict[str, float]:
    """wordfreq's list, if it has one. Its words are case-folded."""
    import wordfreq

    name = language_info(language).wordfreq
    if name not in wordfreq.available_languages(size):
        return {}
    found = wordfreq.get_frequency_dict(name, size).items()
    # Numbers are stored with zeros for their digits.
    return {re.sub("σ$", "ς", w) if w[-1] == "σ" else w: f for w, f in found if "00" not in w}


def foreign_frequencies(language: str) -> dict[str, float]:
    """Of each word, in the likeliest of the languages that are mixed into this one."""
    highest: dict[str, float] = {}
    for other in _NEIGHBOURS if language == lingua_franca() else (lingua_franca(),):
        for word, frequency in frequencies(other, "small").items():
            highest[word] = max(frequency, highest.get(word, 0))
    return highest


def lemmas(language: str) -> Mapping[str, str]:
    """simplemma's forms, each with its lemma."""
    from simplemma.strategies.dictionaries import DefaultDictionaryFactory

    try:
        return DefaultDictionaryFactory().get_dictionary(language_info(language).simplemma)
    except ValueError:
        return {}


def inflections(
    forms: Iterable[tuple[str, str]], known: Mapping[str, float], counted: Mapping[str, float]
) -> dict[str, float]:
    """Estimated frequencies of the forms that a short list lacks, from their lemma and ending.

    `forms` are in lower case, each with its lemma. `counted` holds shares in our own texts.
    """
    if not known or min(known.values()) < _SHORT_LIST / 2:
        return {}
    words, lemmas = zip(*forms, strict=True) if (forms := list(forms)) else ((), ())
    endings = [f"{word[-3:]}{len(word) - len(lemma)}" for word, lemma in forms]
    lemma_ids, ending_ids = (
        pa.array(x, pa.string()).dictionary_encode().indices.to_numpy() for x in (lemmas, endings)
    )
    seen = np.array(
        [known.get(word) or min(counted.get(word, 0), _SHORT_LIST) / 4 for word in words]
    )
    # A form that is also a common word of its own says little about its lemma.
    seen = np.minimum(seen, 30 * _SHORT_LIST)
    use = np.bincount(lemma_ids, seen)[lemma_ids]
    is_used = use > 0
    shares = np.bincount(ending_ids, seen / np.maximum(use, 1e-12)) + 0.02
    shares /= np.bincount(ending_ids, is_used) + 5
    estimates = np.minimum((use + _SHORT_LIST / 5) * shares[ending_ids], _SHORT_LIST / 2)
    order = np.argsort(estimates)[-_MOST_INFLECTIONS:].tolist()
    return {words[at]: estimates.item(at) for at in order if words[at] not in known}


def standing_judge(language: str, forms: Mapping[str, str], spellers: bool) -> Callable[[str], int]:
    """Tells a lower-case word's standing. `spellers` asks for the system's dictionaries too."""
    if spellers and recipe_of(language)["spellers"] == "scowl":
        listed = _scowl()
        return lambda word: listed.get(word, UNLISTED)
    checks = [
        hunspell.checker(name) for name in recipe_of(language)["spellers"].split() if spellers
    ]
    lower = lower_case_of(language)
    capitalized = STANDARD if has_trait(language, "capital_nouns") else NAME

    def standing(word: str) -> int:
        if any(check(word) for check in checks):
            return STANDARD
        if word in forms:
            return RARE_FORM if checks else STANDARD
        title = ("İ" if word[0] == "i" and lower("I") != "i" else word[0].upper()) + word[1:]
        return capitalized if title in forms or (checks and checks[0](title)) else UNLISTED

    return standing


@cache
def _scowl() -> dict[str, int]:
    if not SCOWL.is_dir():
        raise InputError(f"the English word lists are not in {SCOWL}: install Debian's scowl")
    standings: dict[str, int] = {}
    for path in sorted(SCOWL.iterdir()):
        found = _SCOWL_LIST.fullmatch(path.name)
        if not found or (level := int(found[3])) > (60 if found[2] == "abbreviations" else 80):
            continue
        is_word = found[2] in ("words", "contractions")
        standing = RARE_FORM if level > 60 else STANDARD if is_word else NAME
        for word in path.read_text("utf-8").lower().split():
            standings[word] = max(standing, standings.get(word, UNLISTED))
    return standings


def scowl_words() -> list[str]:
    """Without possessives, which any noun has."""
    return [word for word in _scowl() if not word.endswith("'s")]
