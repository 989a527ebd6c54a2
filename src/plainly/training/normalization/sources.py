"""Gathers what is known of a language from word lists and corpora, without any pairs."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cache
from importlib.resources import files
from pathlib import Path

from plainly.errors import InputError
from plainly.normalization.lexicon import COMMON, NAME, RARE_FORM, UNCOMMON
from plainly.text_file import read_lines
from plainly.training.normalization.alphabets import traits_of
from plainly.training.normalization.pairs import Post, read_pairs
from plainly.training.treebanks import read_treebank

SCOWL = Path("/usr/share/dict/scowl")
_SCOWL_LIST = re.compile(r"(english|american|british|british_z|canadian|variant_1)-([\w-]+)\.(\d+)")
_CLEAN_SOURCES = ("tatoeba", "commonvoice", "xed", "rog")
_EDITED_SOURCES = ("ntrex", "seed", "tico19", "udhr", "wikimedia-ui")
_SOCIAL_TREEBANKS = ("ark", "empirist", "twittiro", "ewt", "markit")
_MOST_FORMS = 400_000
_KIN = {
    "de": ["tr-de"],
    "tr": ["tr-de"],
    "tr-de": ["tr", "de"],
    "hr": ["sr"],
    "sr": ["hr"],
    "id": ["id-en"],
    "id-en": ["id", "en"],
}
_NEIGHBOURS = ("en", "es", "pt", "fr", "de", "it", "nl", "id", "fil", "tr", "sv", "pl", "sh")


@dataclass
class Sources:
    """Words are in lower case."""

    language: str
    frequencies: dict[str, float] = field(default_factory=dict)
    elsewhere: dict[str, float] = field(default_factory=dict)  # in the likeliest other language
    standings: dict[str, int] = field(default_factory=dict)
    posts: list[str] = field(default_factory=list)
    prose: list[str] = field(default_factory=list)  # edited
    #: Readings of written words, in percent; the word itself is a reading too.
    labels: dict[str, dict[str, int]] = field(default_factory=dict)
    deliberate: set[str] = field(default_factory=set)  # labelled words that are not mistakes
    #: Whether the labels cover every frequent word of the posts, and so can label posts.
    labels_are_complete: bool = False
    #: Whether the pairs leave out diacritics that are due.
    pairs_are_lenient: bool = False
    #: Pairs of a related corpus, whose conventions may differ.
    kindred_pairs: list[Post] = field(default_factory=list)
    misspellings: list[tuple[str, str]] = field(default_factory=list)
    misspelled_sentences: list[Post] = field(default_factory=list)


def word_lists(language: str) -> Sources:
    """What the packages of the `train` extra know; for some languages that is nothing."""
    sources = Sources(language)
    parts = language.split("-")
    own = [traits_of(part).get("frequencies", part) for part in parts]
    for part, name in zip(parts, own, strict=True):
        frequencies = _frequencies(name, "best")
        _keep_highest(sources.frequencies, frequencies)
        _keep_highest(sources.standings, _dictionary(part, frequencies, _MOST_FORMS // len(parts)))
    for name in _NEIGHBOURS:
        if name not in own:
            _keep_highest(sources.elsewhere, _frequencies(name, "small"))
    return sources


def shipped_sources(data: Path, language: str) -> Sources:
    sources = word_lists(language)
    for part in language.split("-"):
        # The English half of a mix needs no more posts than the other half has.
        share = 8 if part == "en" != language else 1
        for path in sorted(data.glob(f"raw/{part}.*.txt.xz")):
            is_clean = path.name.split(".")[1] in _CLEAN_SOURCES
            (sources.prose if is_clean else sources.posts).extend(read_lines(path)[::share])
        sources.prose += _edited_prose(data, part)
        if part != "en" or language == "en":  # too many of its forms are words in a mix
            labels, deliberate = _labels(part)
            sources.labels, sources.deliberate = (
                labels | sources.labels,
                deliberate | sources.deliberate,
            )
    sources.pairs_are_lenient = traits_of(language).get("lenient_pairs", False)
    sources.prose = list(dict.fromkeys(sources.prose))
    for kin in _KIN.get(language, ()):
        sources.kindred_pairs += read_pairs(data / f"lexnorm/{kin}.train.norm.xz")
    if language == "en":
        _scowl()  # the word list is optional for users' models, but not for this one
        sources.labels_are_complete = True
        hindi = [line for path in _hindi_posts(data) for line in read_lines(path)]
        counts = Counter(re.findall(r"[a-z]+", " ".join(hindi).lower()))
        total = counts.total()
        _keep_highest(sources.elsewhere, {w: n / total for w, n in counts.items() if n > 5})
        sources.misspellings = read_columns(data / "spelling/words.train.tsv.xz")
        sources.misspelled_sentences = read_sentences(data / "spelling/context.train.tsv.xz")
        slips = Counter(
            (w.lower(), s.lower()) for post in sources.misspelled_sentences for w, s in post
        )
        sources.misspellings += [
            pair
            for pair, count in slips.items()
            if count > 2 and pair[0] != pair[1] and all(map(str.isalpha, pair))
        ]
    return sources


def _hindi_posts(data: Path) -> list[Path]:
    """All but the source whose repository is under the GPL."""
    return [path for path in sorted(data.glob("raw/hi-Latn.*")) if ".sarcasm." not in path.name]


def read_columns(path: Path) -> list[tuple[str, str]]:
    return [line.partition("\t")[::2] for line in read_lines(path)]


def read_sentences(path: Path) -> list[Post]:
    pairs = read_columns(path)
    return [list(zip(noisy.split(" "), clean.split(" "), strict=True)) for noisy, clean in pairs]


def _keep_highest(
    into: dict[str, float] | dict[str, int], more: dict[str, float] | dict[str, int]
) -> None:
    for word, value in more.items():
        if value > into.get(word, 0):
            into[word] = value  # type: ignore[assignment]


@cache
def _frequencies(name: str, size: str) -> dict[str, float]:
    import wordfreq

    if name not in wordfreq.available_languages(size):
        return {}
    return dict(wordfreq.get_frequency_dict(name, size))


def _dictionary(language: str, frequencies: dict[str, float], most: int) -> dict[str, int]:
    """simplemma's forms of the words that are in use. English has a better list."""
    from simplemma.strategies.dictionaries import DefaultDictionaryFactory

    if language == "en" and SCOWL.is_dir():
        return _scowl()
    try:
        forms = DefaultDictionaryFactory().get_dictionary(
            traits_of(language).get("forms", language)
        )
    except ValueError:
        return {}
    lemmas = dict(forms.items())
    use = Counter[str]()
    for form, lemma in lemmas.items():
        use[lemma] += round(1e9 * frequencies.get(form.casefold(), 0))
    # The likeliest forms first: those in use, then the short ones of common words.
    ranked = sorted(
        lemmas,
        key=lambda form: (
            form.casefold() not in frequencies,
            -use[lemmas[form]] / 4 ** (len(form) - len(lemmas[form])),
        ),
    )
    return {form.lower(): RARE_FORM for form in ranked[:most] if use[lemmas[form]]}


@cache
def _scowl() -> dict[str, int]:
    if not SCOWL.is_dir():
        raise InputError(f"the English word lists are not in {SCOWL}: install Debian's scowl")
    standings: dict[str, int] = {}
    for path in sorted(SCOWL.iterdir()):
        found = _SCOWL_LIST.fullmatch(path.name)
        if not found or (level := int(found[3])) > 80:
            continue
        if found[2] in ("words", "contractions"):
            standing = COMMON if level <= 35 else UNCOMMON if level <= 60 else RARE_FORM
        elif found[2] == "abbreviations" and level > 60:
            continue
        else:
            standing = NAME if level <= 60 else RARE_FORM
        _keep_highest(standings, dict.fromkeys(path.read_text("utf-8").lower().split(), standing))
    return standings


def _edited_prose(data: Path, language: str) -> Iterable[str]:
    label = "sr-Latn" if language == "sr" else language
    for source, text in read_columns(data / f"langid/train/{label}.tsv.xz"):
        if source in _EDITED_SOURCES or source in _CLEAN_SOURCES:
            yield text
    for path in sorted(data.glob(f"treebanks/{language}.*.train.conllu.xz")):
        if path.name.split(".")[1] not in _SOCIAL_TREEBANKS:
            yield from (sentence.text for sentence in read_treebank(path))


def _labels(language: str) -> tuple[dict[str, dict[str, int]], set[str]]:
    """The model-labelled word list: `written<TAB>kind<TAB>reading:percent|...`."""
    labels, deliberate = {}, set()
    file = files(__package__).joinpath(f"words.{language}.tsv")
    for line in file.read_text("utf-8").splitlines() if file.is_file() else ():
        if not line.startswith("#"):
            written, kind, readings = line.split("\t")
            shares = (reading.partition(":") for reading in readings.split("|"))
            labels[written] = {form or written: int(share or 100) for form, _, share in shares}
            if kind == "deliberate":
                deliberate.add(written)
    return labels, deliberate
