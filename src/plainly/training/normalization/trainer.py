"""Trains a normalizer from a background and pairs."""

from collections.abc import Sequence
from typing import NamedTuple

from plainly.normalization.forest import Forest
from plainly.normalization.model import Knowledge, Model
from plainly.normalization.reasons import is_spelling_error
from plainly.training.normalization.background import Background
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
from plainly.training.normalization.pairs import Post
from plainly.training.normalization.rankers import (
    CORRECTING,
    NO_TREES,
    NORMALIZING,
    SUGGESTING,
    Example,
    Rows,
    join,
    rows_of,
    train_forest,
    without_natural_errors,
)
from plainly.training.normalization.seen import count_pairs
from plainly.training.normalization.sources import Sources

FOLDS = 5
_PROSE_WEIGHT = 0.3
_LABELLED_WEIGHT = 0.12
_SENTENCES_WEIGHT = 1.5
_MOST_SUGGESTIONS = 12_000


class Lessons(NamedTuple):
    """Everything but the rankers, and the rows to train each on."""

    knowledge: Knowledge
    normalizing: Rows
    correcting: Rows
    suggesting: Rows


def prepare(background: Background, sources: Sources, pairs: Sequence[Post]) -> Lessons:
    alphabet = background.knowledge.alphabet
    good = good_words(background.knowledge) if sources.labels_are_complete else set()
    pairs = cleaned(pairs, good)
    sentences = cleaned(sources.misspelled_sentences, set())
    seen = count_pairs(alphabet, pairs)
    base = with_room_for(background.knowledge, seen, sources.language)
    listed = listed_pairs(base)
    base = with_edits(base, seen, listed)
    knowledge = with_listings(base, seen)

    normalizing, correcting, suggesting = [], [], []
    # A pair's own counts must not be among its features, or the rankers would trust counts blindly.
    for fold in range(FOLDS):
        own = pairs[fold::FOLDS]
        rest = count_pairs(
            alphabet, [post for row, post in enumerate(pairs) if row % FOLDS != fold]
        )
        blind = with_listings(base if background.posts else with_edits(base, rest, listed), rest)
        normalizing.append(rows_of(blind, NORMALIZING, own))
        if not background.posts:
            correcting.append(rows_of(blind, CORRECTING, _spelling_only(own)))
        changes = {pair for post in own for pair in post if pair[0].lower() != pair[1].lower()}
        suggesting.append(rows_of(blind, SUGGESTING, [[pair] for pair in sorted(changes)]))

    prose = unchanged(background.prose)
    if sources.labels_are_complete:
        prose += lookalikes(background.prose + background.posts, knowledge)
    normalizing.append(rows_of(knowledge, NORMALIZING, prose, _PROSE_WEIGHT))
    correcting.append(rows_of(knowledge, CORRECTING, prose, _PROSE_WEIGHT))
    if background.posts:
        hidden = veiled(knowledge)
        posts = Labeller(knowledge, spelling_only=False).label(background.posts)
        normalizing.append(rows_of(hidden, NORMALIZING, posts, _LABELLED_WEIGHT))
        posts = Labeller(knowledge, spelling_only=True).label(background.posts[::2])
        posts += misspelled(background.prose, sources.misspellings, 0.1)
        correcting.append(
            without_natural_errors(rows_of(hidden, CORRECTING, posts, _LABELLED_WEIGHT))
        )
        correcting.append(rows_of(hidden, CORRECTING, sentences, _SENTENCES_WEIGHT))
        words = sources.misspellings[:: 1 + len(sources.misspellings) // _MOST_SUGGESTIONS]
        words += [
            (written, max(forms, key=forms.__getitem__))
            for written, forms in sources.labels.items()
            if written not in forms
        ]
        suggesting.append(rows_of(hidden, SUGGESTING, [[pair] for pair in words]))
    return Lessons(knowledge, join(*normalizing), join(*correcting), join(*suggesting))


def _spelling_only(posts: Sequence[Post]) -> list[Example]:
    return [[(w, s if is_spelling_error(w, s) else w) for w, s in post] for post in posts]


def finish(lessons: Lessons, runs: int, shared: Sequence[Forest] = (NO_TREES,) * 3) -> Model:
    """Train the three rankers, each going on from a `shared` one if there is one."""
    rate = 0.05 if len(shared[0].floors) else 0.1
    rankers = [
        train_forest(rows, runs, rate, start)
        for rows, start in zip(
            (lessons.normalizing, lessons.correcting, lessons.suggesting), shared, strict=True
        )
    ]
    return Model(lessons.knowledge, *rankers)
