"""What a normalizer is taught: its knowledge, and the exercises for each of its rankers."""

from collections.abc import Sequence
from typing import NamedTuple

from plainly.normalization.choosing import Task
from plainly.normalization.model import Knowledge
from plainly.normalization.reasons import is_spelling_error
from plainly.training.normalization.background import Background
from plainly.training.normalization.careless import careless, good_posts, without_overruled
from plainly.training.normalization.evidence import (
    listed_pairs,
    with_edits,
    with_listings,
    with_room_for,
)
from plainly.training.normalization.examples import (
    Labeller,
    cleaned,
    good_words,
    misspelled,
    unchanged,
    veiled,
)
from plainly.training.normalization.lookalikes import lookalikes
from plainly.training.normalization.pairs import Example, Post
from plainly.training.normalization.rankers import (
    CORRECTING,
    NORMALIZING,
    SUGGESTING,
    Exercise,
)
from plainly.training.normalization.seen import count_pairs
from plainly.training.normalization.sources import Sources

FOLDS = 5
_PROSE_WEIGHT = 0.3
_CARELESS_WEIGHT = 0.3
_PAIRS_AMONG_LABELLED = 2
_LABELLED_WEIGHT = 0.12
_SENTENCES_WEIGHT = 1.5
_MOST_SUGGESTIONS = 12_000


class Fold(NamedTuple):
    """A pair's own counts must not be among its features, or rankers would trust counts blindly."""

    blind: Knowledge  # has learned from the other folds only
    posts: Sequence[Example]


class Course(NamedTuple):
    knowledge: Knowledge
    folds: list[Fold]
    background: Background
    sources: Sources


def prepare(background: Background, sources: Sources, pairs: Sequence[Post]) -> Course:
    alphabet = background.knowledge.alphabet
    good = good_words(background.knowledge) if sources.labels_are_complete else set()
    posts = cleaned(pairs, good)
    seen = count_pairs(alphabet, posts)
    base = with_room_for(background.knowledge, seen, sources.language)
    listed = listed_pairs(base)
    base = with_edits(base, seen, listed)
    folds = []
    for fold in range(FOLDS):
        rest = count_pairs(alphabet, [p for row, p in enumerate(posts) if row % FOLDS != fold])
        blind = with_listings(with_edits(base, rest, listed), rest)
        folds.append(Fold(blind, posts[fold::FOLDS]))
    return Course(with_listings(base, seen), folds, background, sources)


def normalizing(course: Course) -> list[Exercise]:
    """The folds' exercises come first, in order."""
    knowledge, folds, background, sources = course
    weight = _PAIRS_AMONG_LABELLED if sources.labels_are_complete else 1
    exercises = [Exercise(blind, NORMALIZING, posts, weight) for blind, posts in folds]
    exercises += _good_text(course, NORMALIZING)
    if sources.labels_are_complete:
        posts = Labeller(knowledge, spelling_only=False).label(background.posts)
        exercises.append(Exercise(veiled(knowledge), NORMALIZING, posts, _LABELLED_WEIGHT))
    return exercises


def correcting(course: Course) -> list[Exercise]:
    knowledge, folds, background, sources = course
    exercises = _good_text(course, CORRECTING)
    if sources.pairs_are_lenient:
        alphabet = knowledge.alphabet
        posts = careless(good_posts(background.posts, knowledge), alphabet)
        exercises.append(Exercise(knowledge, CORRECTING, posts, _CARELESS_WEIGHT))
        labels = sources.labels
        folds = [Fold(blind, without_overruled(own, alphabet, labels)) for blind, own in folds]
    if not sources.labels_are_complete:
        return exercises + [Exercise(blind, CORRECTING, _slips(posts)) for blind, posts in folds]
    hidden = veiled(knowledge)
    posts = Labeller(knowledge, spelling_only=True).label(background.posts[::2])
    posts += misspelled(background.prose, sources.misspellings, 0.1)
    sentences = cleaned(sources.misspelled_sentences, set())
    return [
        *exercises,
        Exercise(hidden, CORRECTING, posts, _LABELLED_WEIGHT, hides_errors=True),
        Exercise(hidden, CORRECTING, sentences, _SENTENCES_WEIGHT),
    ]


def suggesting(course: Course) -> list[Exercise]:
    knowledge, folds, _, sources = course
    exercises = []
    for blind, posts in folds:
        changes = {(w, s) for post in posts for w, s in post if s and w.lower() != s.lower()}
        exercises.append(Exercise(blind, SUGGESTING, [[pair] for pair in sorted(changes)]))
    if sources.labels_are_complete:
        words = sources.misspellings[:: 1 + len(sources.misspellings) // _MOST_SUGGESTIONS]
        words += [
            (written, max(forms, key=forms.__getitem__))
            for written, forms in sources.labels.items()
            if written not in forms and " " not in written
        ]
        exercises.append(Exercise(veiled(knowledge), SUGGESTING, [[pair] for pair in words]))
    return exercises


def _good_text(course: Course, task: Task) -> list[Exercise]:
    knowledge, _, background, sources = course
    exercises = [Exercise(knowledge, task, unchanged(background.prose), _PROSE_WEIGHT)]
    if sources.labels_are_complete:
        posts = lookalikes(background.prose + background.posts, knowledge)
        exercises.append(Exercise(knowledge, task, posts, _PROSE_WEIGHT, is_contrived=True))
    return exercises


def _slips(posts: Sequence[Example]) -> list[Example]:
    return [
        [(w, s if s is None or is_spelling_error(w, s) else w) for w, s in post] for post in posts
    ]
