"""Trains and scores a user's own normalizer."""

import re
from collections.abc import Iterable, Sequence
from os import PathLike
from pathlib import Path
from typing import Any

from plainly.analysis.defaults import detect
from plainly.errors import InputError
from plainly.extras import needs_extra
from plainly.language.identifier import shipped_identifier
from plainly.normalization.context_network import no_network
from plainly.normalization.forest import followed_by
from plainly.normalization.model import save, shipped_ranker
from plainly.normalization.normalizer import shipped_normalizer
from plainly.normalization.repair_kinds import ALL_KINDS
from plainly.normalization.shipped import parts_of
from plainly.training.normalization import trainer
from plainly.training.normalization.alphabets import recipe_of
from plainly.training.normalization.assembly import Assembly
from plainly.training.normalization.corpus import read_corpus
from plainly.training.normalization.examples import example_of
from plainly.training.normalization.network import NetworkSize, train_network
from plainly.training.normalization.pairs import Post, read_pairs
from plainly.training.normalization.ranking import after
from plainly.training.normalization.readings import count_readings
from plainly.training.normalization.refining import Refinement
from plainly.training.normalization.sources import Annotations, split_prose
from plainly.training.normalization.vocabulary import build_vocabulary

#: A context network needs this many tokens of text to be of use.
_LEAST_TOKENS = 50_000
#: Runs of trees and their rate. A user's pairs may follow another standard than ours.
_RUNS, _RATE = 6, 0.2


def train_normalizer(
    pairs: str | PathLike[str] | Sequence[Post],
    output: str | PathLike[str],
    *,
    lang: str,
    texts: Iterable[str] = (),
    words: Iterable[str] = (),
    posts: Iterable[str] = (),
) -> None:
    """Learn a normalizer from pairs, a file in MultiLexNorm's format or its posts, and save it.

    For a language that has a shipped normalizer, the pairs refine that one. With well-written
    `texts` or standard `words`, or for any other language, it is built anew. Raw `posts` then
    add what is usual in informal text, and with those the pairs may be empty.
    """
    with needs_extra("train"):
        import lightgbm  # noqa: F401
        import wordfreq  # noqa: F401

    labelled = read_pairs(Path(pairs)) if isinstance(pairs, str | PathLike) else pairs
    language, prose, known, raw = language_name(lang), list(texts), list(words), list(posts)
    if not (labelled or prose or raw):
        raise InputError("there is nothing to learn from: give pairs, texts or posts")
    sources = Annotations(pairs=list(map(example_of, labelled)))
    shipped = shipped_normalizer(language)
    if shipped and shipped.kinds == ALL_KINDS and not (prose or known or raw):
        assembly: Assembly = Refinement(language, shipped.model, sources)
        model, held_out = assembly.model(shipped.model.network), list[str]()
    else:
        # Without prose, the posts whose words are all standard stand in for it.
        listed = set(map(str.lower, known))
        prose = prose or [x for x in raw if listed.issuperset(re.findall(r"[^\W\d_]+", x.lower()))]
        prose, held_out = split_prose(prose)
        known += [word for post in labelled for _, form in post for word in form.split()]
        prose += [" ".join(form for _, form in post if form) for post in labelled]
        corpora = read_corpus(prose or [""], language), read_corpus(raw or [""], language)
        vocabulary = build_vocabulary(language, *corpora, standard=known)
        readings, network = count_readings(language, vocabulary, sources), no_network()
        if sum(len(corpus.tokens) for corpus in corpora) > _LEAST_TOKENS + 2 * sum(
            map(len, labelled)
        ):
            size = NetworkSize(*recipe_of(language)["network"])
            network = train_network(vocabulary, readings, *corpora, size)
        assembly = Assembly(language, vocabulary, readings)
        model = assembly.model(network)
    ranker, examples = shipped_ranker(), trainer.TrainingSet(assembly, model)
    examples.add_lessons(assembly, held_out, sources, raw)
    rows = after(examples.context_rows(ranker.screen), model.trees)
    trees = trainer.train_own(rows, ranker.in_context, _RUNS, _RATE, least=0.05)
    save(Path(output), model._replace(trees=followed_by(model.trees, trees)), language)


def language_name(lang: str) -> str:
    """The identifier's label for a code, or two labels joined by a hyphen for a mix."""
    identifier, parts = shipped_identifier(), lang.split("-")
    is_mix = len(parts) == 2 and all(part in identifier.labels for part in parts)
    return lang if is_mix else identifier.labels[identifier.label_index(lang)]


def norms_of(pipeline: Any, posts: Sequence[Post], lang: str) -> list[list[str]]:
    """What `pipeline` makes of each token, told the language or the two of a mix."""
    parts = parts_of(language_name(lang))
    choice = {"languages": parts} if len(parts) > 1 else {"lang": lang}
    docs = pipeline.analyze_tokens([[written for written, _ in post] for post in posts], **choice)
    return [[token.norm for token in doc.tokens] for doc in docs]


def language_of(posts: Sequence[Post]) -> str:
    """The language of the standard forms of the first posts."""
    return str(detect(" ".join(form for post in posts[:500] for _, form in post)))
