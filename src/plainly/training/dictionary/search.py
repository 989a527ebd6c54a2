"""Tries every kind of context and measure against known pairs."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import product
from typing import NamedTuple

from plainly.errors import InputError
from plainly.training.dictionary.contexts import count_contexts, ngrams_of
from plainly.training.dictionary.mining import Entry, Miner
from plainly.training.dictionary.posts import Posts, folded
from plainly.training.dictionary.settings import MEASURES, WIDEST_WINDOW, Settings


class Trial(NamedTuple):
    """Shares from 0 to 1, over the listed words that are frequent enough to be mined."""

    settings: Settings
    precision: float
    recall: float
    f: float


def search_settings(
    posts: Posts,
    pairs: Mapping[str, str] | Iterable[tuple[str, str]],
    settings: Settings | None = None,
) -> list[Trial]:
    """A trial of each setting, with the `min_score` that suits it; the best first.

    `pairs` are written words with their standard forms. Pair a word with itself to say that it
    must stay: without such pairs, the search cannot tell how much a low `min_score` damages.
    """
    settings, answers = settings or Settings(), _commonest(pairs)
    miner = Miner(posts, settings, answers)
    words = [posts.words[word] for word in miner.unknown]
    needed = sum(answers[word] != word for word in words)
    if not needed:
        raise InputError(
            f"no known pair is about an unknown word with {settings.min_length} or more "
            f"characters and {settings.min_count} or more uses in the posts"
        )
    trials = [
        _best_cut(tried, entries, answers, needed)
        for tried, entries in _mine_every_way(posts, miner, settings)
    ]
    return sorted(trials, key=lambda trial: -trial.f)


def _commonest(pairs: Mapping[str, str] | Iterable[tuple[str, str]]) -> dict[str, str]:
    seen: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for written, standard in pairs.items() if isinstance(pairs, Mapping) else pairs:
        seen[folded(written)][folded(standard)] += 1
    return {written: forms.most_common(1)[0][0] for written, forms in seen.items()}


def _mine_every_way(
    posts: Posts, miner: Miner, settings: Settings
) -> Iterator[tuple[Settings, list[Entry]]]:
    for ngram, only in product(range(1, WIDEST_WINDOW + 1), (False, True)):
        grams = ngrams_of(posts, ngram, only)
        for window, positional in product(range(ngram, WIDEST_WINDOW + 1), (True, False)):
            kind = replace(
                settings, window=window, ngram=ngram, positional=positional, dictionary_only=only
            )
            contexts = count_contexts(posts, grams, miner.words, kind)
            for measure in MEASURES:
                yield replace(kind, measure=measure), miner.entries(contexts, measure)


def _best_cut(
    settings: Settings, entries: list[Entry], answers: Mapping[str, str], needed: int
) -> Trial:
    best, right = Trial(settings, 0, 0, 0), 0
    for kept, entry in enumerate(entries, 1):
        right += answers[entry.written] == entry.standard
        can_cut = kept == len(entries) or entries[kept].score < entry.score
        if can_cut and (f := 2 * right / (kept + needed)) > best.f:
            best = Trial(replace(settings, min_score=entry.score), right / kept, right / needed, f)
    return best
