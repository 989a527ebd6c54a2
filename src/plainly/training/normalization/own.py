"""Trains and scores a user's own normalizer."""

from collections.abc import Iterable, Sequence
from os import PathLike
from pathlib import Path
from typing import Any

from plainly.analysis.defaults import detect
from plainly.extras import needs_extra
from plainly.language.identifier import shipped_identifier
from plainly.normalization.lexicon import COMMON
from plainly.normalization.model import save
from plainly.normalization.normalizer import shipped_normalizer
from plainly.training.normalization.background import USUAL_SIZE, Background, build_background
from plainly.training.normalization.course import prepare
from plainly.training.normalization.pairs import Post, read_pairs
from plainly.training.normalization.sources import Sources, word_lists
from plainly.training.normalization.trainer import refined, train_models


def train_normalizer(
    pairs: str | PathLike[str] | Sequence[Post],
    output: str | PathLike[str],
    *,
    lang: str,
    texts: Iterable[str] = (),
    words: Iterable[str] = (),
) -> None:
    """Learn a normalizer from pairs, a file in MultiLexNorm's format or its posts, and save it.

    For a language that has a shipped normalizer, the pairs refine that one. With well-written
    `texts` or standard `words`, or for any other language, it is built anew.
    """
    with needs_extra("train"):
        import lightgbm  # noqa: F401
        import wordfreq  # noqa: F401

    posts = read_pairs(Path(pairs)) if isinstance(pairs, str | PathLike) else pairs
    language, prose, known = language_name(lang), list(texts), list(words)
    shipped = shipped_normalizer(language)
    if shipped and not prose and not known:
        background = Background(shipped.model.knowledge, [], [])
        model = refined(shipped.model, prepare(background, Sources(language), posts))
    else:
        sources = word_lists(language)
        sources.standings |= dict.fromkeys(map(str.lower, known), COMMON)
        sources.prose = prose or [" ".join(form for _, form in post if form) for post in posts]
        [model] = train_models([prepare(build_background(sources, USUAL_SIZE), sources, posts)])
    save(Path(output), model, language)


def language_name(lang: str) -> str:
    """The identifier's label for a code, or two labels joined by a hyphen for a mix."""
    identifier, parts = shipped_identifier(), lang.split("-")
    is_mix = len(parts) == 2 and all(part in identifier.labels for part in parts)
    return lang if is_mix else identifier.labels[identifier.label_index(lang)]


def norms_of(pipeline: Any, posts: Sequence[Post], lang: str) -> list[list[str]]:
    """What `pipeline` makes of each token, told the language or the two of a mix."""
    first, _, second = language_name(lang).partition("-")
    choice = {"languages": [first, second]} if second.islower() else {"lang": lang}
    docs = pipeline.analyze_tokens([[written for written, _ in post] for post in posts], **choice)
    return [[token.norm for token in doc.tokens] for doc in docs]


def language_of(posts: Sequence[Post]) -> str:
    """The language of the standard forms of the first posts."""
    return str(detect(" ".join(form for post in posts[:500] for _, form in post)))
