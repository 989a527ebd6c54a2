"""Trains and scores a user's own normalizer."""

import re
from collections.abc import Iterable, Sequence
from os import PathLike
from pathlib import Path
from typing import Any

from plainly.analysis.defaults import detect
from plainly.analysis.pipeline import Pipeline
from plainly.errors import InputError
from plainly.extras import needs_extra
from plainly.files.options import Note, counted
from plainly.language.identifier import shipped_identifier
from plainly.normalization.context_network import no_network
from plainly.normalization.forest import followed_by
from plainly.normalization.model import NormalizerModel, save, shipped_ranker
from plainly.normalization.normalizer import shipped_normalizer
from plainly.normalization.repair_kinds import ALL_KINDS
from plainly.normalization.shipped import parts_of
from plainly.training.normalization import trainer
from plainly.training.normalization.adapting import adapted
from plainly.training.normalization.alphabets import recipe_of
from plainly.training.normalization.assembly import Assembly
from plainly.training.normalization.corpus import read_corpus
from plainly.training.normalization.examples import Example, Repair, example_of
from plainly.training.normalization.marks import (
    Mark,
    is_review_table,
    language_of_marks,
    marks_in,
    read_marks,
)
from plainly.training.normalization.network import NetworkSize, train_network
from plainly.training.normalization.pairs import Post, read_pairs
from plainly.training.normalization.ranking import after
from plainly.training.normalization.raw_text import split_prose
from plainly.training.normalization.readings import count_readings
from plainly.training.normalization.refining import Refinement
from plainly.training.normalization.sources import Annotations
from plainly.training.normalization.vocabulary import build_vocabulary

#: A context network needs this many tokens of text to be of use.
_LEAST_TOKENS = 50_000
#: Runs of trees and their rate. A user's pairs may follow another standard than ours.
_RUNS, _RATE = 6, 0.2
#: Trees fitted to fewer posts than this would harm the words that those lack.
_ENOUGH_POSTS = 500


def train_normalizer(
    pairs: str | PathLike[str] | Sequence[Post] | Any,
    output: str | PathLike[str],
    *,
    lang: str | None = None,
    texts: Iterable[str] = (),
    words: Iterable[str] = (),
    posts: Iterable[str] = (),
) -> list[tuple[str, str]]:
    """Learn a normalizer from pairs, and save it.

    `pairs` is a file in MultiLexNorm's format or its posts; or a marked table of `review`, as a
    file, an Arrow table or a data frame. For a language that has a shipped normalizer, they refine
    that one. With well-written `texts` or standard `words`, or for any other language, it is built
    anew. Raw `posts` then add what is usual in informal text, and with those the pairs may be
    empty.

    Of marks, or a few pairs, it returns the words and forms that it could not learn.
    """
    return train(pairs, Path(output), lang, list(texts), list(words), list(posts))[1]


def train(
    pairs: Any,
    output: Path,
    lang: str | None,
    prose: list[str],
    known: list[str],
    raw: list[str],
    note: Note = lambda _: None,
) -> tuple[str, list[tuple[str, str]]]:
    """The language, and what was not learned."""
    labelled, marks = _read(pairs, note)
    if not (labelled or marks or prose or raw):
        raise InputError("there is nothing to learn from: give pairs, texts or posts")
    samples = [*prose[:500], *raw[:500], *(mark.before + mark.after for mark in marks)]
    lang = lang or language_of_marks(marks) or language_of(labelled or [[(x, x) for x in samples]])
    language = language_name(lang)
    shipped = None if prose or known or raw else shipped_normalizer(language)
    if marks:
        if not (shipped or prose or raw):
            raise InputError(
                f"marks refine a shipped normalizer: for {language}, or with words of your own, "
                "also give texts or posts to build one from"
            )
        examples = list(map(_example_of_mark, marks_in(marks, language)))
        if others := len(marks) - len(examples):
            note(f"left out {counted(others, 'marked row')} in other languages than {language}")
    elif shipped and shipped.kinds == ALL_KINDS and len(labelled) < _ENOUGH_POSTS:
        examples = list(map(example_of, labelled))
    else:
        save(output, _trained(language, labelled, prose, known, raw), language)
        return language, []
    base = shipped.model if shipped else _trained(language, [], prose, known, raw)
    save(output, adapted(base, language, examples), language)
    return language, _not_learned(output, language, examples)


def _read(pairs: Any, note: Note) -> tuple[Sequence[Post], list[Mark]]:
    if isinstance(pairs, str | PathLike):
        path = Path(pairs)
        return ([], read_marks(path, note)) if is_review_table(path) else (read_pairs(path), [])
    return ([], read_marks(pairs)) if hasattr(pairs, "columns") else (pairs, [])


def _example_of_mark(mark: Mark) -> Example:
    """Nothing is known of the other words in its context."""
    before, written, after, standard, _ = mark
    repairs = [Repair(len(before), len(before) + len(written), standard)]
    if standard == written:  # two words that are not to be joined stay each by itself
        words = re.finditer(r"\S+", " " * len(before) + written)
        repairs = [Repair(*word.span(), word[0]) for word in words]
    return Example(before + written + after, repairs, is_whole=False)


def _not_learned(path: Path, language: str, examples: Sequence[Example]) -> list[tuple[str, str]]:
    def plain(form: str) -> str:
        return form.lower().replace("’", "'")

    missed = []
    docs: Any = Pipeline(normalizer=path).analyze([x.text for x in examples], **_told(language))
    for (text, repairs, _), doc in zip(examples, docs, strict=True):
        for start, end, standard in repairs:
            written = text[start:end]
            edits = (it for it in doc.edits if it.start < end and start < it.end)
            made = " ".join(edit.replacement for edit in edits) or written
            if standard and (plain(made) != plain(standard) or made.islower() > standard.islower()):
                missed.append((written, standard))
    return list(dict.fromkeys(missed))


def _trained(
    language: str, labelled: Sequence[Post], prose: list[str], known: list[str], raw: list[str]
) -> NormalizerModel:
    """With trees of its own."""
    with needs_extra("train"):
        import lightgbm  # noqa: F401
        import wordfreq  # noqa: F401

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
    return model._replace(trees=followed_by(trees, model.trees))


def language_name(lang: str) -> str:
    """The identifier's label for a code, or two labels joined by a hyphen for a mix."""
    identifier, parts = shipped_identifier(), lang.split("-")
    is_mix = len(parts) == 2 and all(part in identifier.labels for part in parts)
    return lang if is_mix else identifier.labels[identifier.label_index(lang)]


def _told(lang: str) -> dict[str, Any]:
    parts = parts_of(language_name(lang))
    return {"languages": parts} if len(parts) > 1 else {"lang": lang}


def norms_of(pipeline: Any, posts: Sequence[Post], lang: str) -> list[list[str]]:
    """What `pipeline` makes of each token, told the language or the two of a mix."""
    tokens = [[written for written, _ in post] for post in posts]
    docs = pipeline.analyze_tokens(tokens, **_told(lang))
    return [[token.norm for token in doc.tokens] for doc in docs]


def language_of(posts: Sequence[Post]) -> str:
    """The language of the standard forms of the first posts."""
    return str(detect(" ".join(form for post in posts[:500] for _, form in post)))
