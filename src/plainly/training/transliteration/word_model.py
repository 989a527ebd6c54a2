"""What running text and word counts say about native words."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from plainly.engine.arrays import F32, F64, I64, U8
from plainly.transliteration.model import BONUS_STEP, PAUSE, PLACEHOLDERS, UNLISTED, Bigrams

_DISCOUNT, _PRIOR_USES = 0.9, 20.0
_OWN_CLASSES, _CLASSES, _CLASS_PRIOR = 180, 256, 2.0
_ORDER = 3


def surprises(words: Sequence[str], examples: Iterable[str]) -> F64:
    """The negative log probability of each word's letters, by a trigram model of `examples`."""

    def grams(word: str) -> list[str]:
        marked = " " * (_ORDER - 1) + word + " "
        return [marked[at : at + _ORDER] for at in range(len(word) + 1)]

    counts: Counter[str] = Counter()
    totals: Counter[str] = Counter()
    for gram, uses in Counter(gram for word in examples for gram in grams(word)).items():
        for start in range(_ORDER):
            counts[gram[start:]] += uses
            totals[gram[start:-1]] += uses

    def cost(gram: str) -> float:
        probability = 0.01
        for start in reversed(range(_ORDER)):
            probability = (counts[gram[start:]] + 10 * probability) / (totals[gram[start:-1]] + 10)
        return -float(np.log(probability))

    costs = {gram: cost(gram) for gram in {gram for word in words for gram in grams(word)}}
    return np.array([sum(map(costs.__getitem__, grams(word))) for word in words])


def bonuses(zipfs: F64, surprise: F64, weights: tuple[float, float, float]) -> U8:
    """The letter model already favours usual letters, so a word gains more if it has others."""
    listed, per_zipf, per_surprise = weights
    bonus = listed + per_zipf * zipfs + per_surprise * surprise
    return np.clip(np.rint(bonus / BONUS_STEP), 0, 255).astype(np.uint8)


def bigrams(sentences: Iterable[Sequence[str]], word_ids: Mapping[str, int]) -> Bigrams:
    ids = [PAUSE]
    for sentence in sentences:
        ids += [*(word_ids.get(word, UNLISTED) for word in sentence), PAUSE]
    stream = np.array(ids, np.int64)
    uses = np.bincount(stream, minlength=len(word_ids))
    classes = _classes(list(word_ids), uses)
    return Bigrams(*_word_gains(stream, uses), classes, _class_gains(classes[stream]))


def _word_gains(stream: I64, uses: I64) -> tuple[I64, F32, F32]:
    """Absolute discounting. Pairs seen once are left to the words' own frequencies."""
    pairs, counts = np.unique(stream[:-1] << 32 | stream[1:], return_counts=True)
    firsts, seconds, kept = pairs >> 32, pairs & 0xFFFFFFFF, counts > 1
    own = kept * (counts - _DISCOUNT) / (uses[firsts] + _PRIOR_USES)
    left_over = 1 - np.bincount(firsts, own, len(uses))
    gains = np.log(own * len(stream) / (uses[seconds] + _PRIOR_USES) + left_over[firsts])
    return pairs[kept], _coarse(gains[kept]), _coarse(np.log(left_over))


def _classes(words: list[str], uses: I64) -> U8:
    frequent = {
        *np.argsort(-uses, kind="stable")[:_OWN_CLASSES].tolist(),
        *range(len(PLACEHOLDERS)),
    }
    keys = [f" {word}" if at in frequent else word[-1] for at, word in enumerate(words)]
    ranked = sorted(set(keys), key=lambda key: (len(key) == 1, key))
    ids = {key: min(rank, _CLASSES - 1) for rank, key in enumerate(ranked)}
    return np.array([ids[key] for key in keys], np.uint8)


def _class_gains(stream: U8) -> F32:
    counts = np.zeros((_CLASSES, _CLASSES))
    np.add.at(counts, (stream[:-1], stream[1:]), 1)
    expected = np.outer(counts.sum(axis=1), counts.sum(axis=0)) / max(counts.sum(), 1)
    return _coarse(np.log((counts + _CLASS_PRIOR) / (expected + _CLASS_PRIOR)))


def _coarse(values: F64) -> F32:
    """Rounded to eighths, which compress well."""
    return (np.rint(8 * values) / 8).astype(np.float32)
