"""Trains the hashtag segmenter: counts from word lists and posts, weights from cut hashtags."""

import math
import re
from collections import Counter
from itertools import pairwise
from pathlib import Path

import numpy as np
import wordfreq

from plainly.engine.arrays import F32, U8
from plainly.engine.model_file import save_model
from plainly.engine.texts import from_strings
from plainly.forms import hashtags
from plainly.forms.hashtags import STEPS, HashtagModel, Stored
from plainly.training.corpora import read_rows
from plainly.training.forms.english import english_posts

_WORDS = 90_000
_LEAST_COUNT = 5
_NOT_WORDS = re.compile(r"[@#]\w+|\w+://\S+")
_TOKEN = re.compile(r"[a-z]+|[^a-z ]")
# fmt: off
_FIRST_WEIGHTS = (
    1, 1, 2, 2, 1, 0, 9, 0, 0.7, 7, -1, -0.7, 0,
    0, -12, -8, -8, 0, 10, 6, 10,
)
# fmt: on


def build(data: Path, models: Path) -> None:
    text = _NOT_WORDS.sub(".", "".join(dict.fromkeys(english_posts(data))).lower().replace("'", ""))
    tokens = _TOKEN.findall(text)
    counts = Counter(tokens)
    shares = Counter({w: n / len(tokens) / 2 for w, n in counts.items() if n >= _LEAST_COUNT})
    for word, share in wordfreq.get_frequency_dict("en").items():
        shares[word.replace("'", "")] += share / 2
    plain = (word for word, _ in shares.most_common() if word.isascii() and word.isalpha())
    words = ["", *sorted([word for word in plain if len(word) <= hashtags.LONGEST_WORD][:_WORDS])]
    numbers = {word: number for number, word in enumerate(words)}
    pairs = sorted(
        (numbers[left], numbers[right], math.log(n * len(tokens) / counts[left] / counts[right]))
        for (left, right), n in Counter(pairwise(tokens)).items()
        if n >= _LEAST_COUNT and left in numbers and right in numbers
        if n * len(tokens) > counts[left] * counts[right]
    )
    firsts, seconds, affinities = map(np.array, zip(*pairs, strict=True))
    steps = np.where(np.diff(firsts, prepend=-1) != 0, seconds, np.diff(seconds, prepend=0))
    spellings = from_strings(words)
    stored = Stored(
        spellings.data,
        np.diff(spellings.offsets).astype(np.uint8),
        np.array([2 * round(-STEPS / 2 * math.log(shares[w] or 1)) for w in words], np.uint8),
        np.bincount(firsts, minlength=len(words)).astype(np.int32),
        steps.astype(np.int32),
        (np.round(affinities * 2).clip(0, 30) * STEPS // 2).astype(np.int8),
        _letter_costs(words),
        np.array(_FIRST_WEIGHTS, np.float32),
    )
    examples = read_rows(data / "hashtags/en.train.tsv.xz")
    stored = stored._replace(weights=_fit(hashtags.unpack(stored), examples))
    save_model(models / "hashtags.plainly", hashtags.KIND, hashtags.VERSION, stored)


def _letter_costs(words: list[str]) -> U8:
    counts = np.zeros((32, 32, 32))
    letters = np.frombuffer("  ".join(["", *words, ""]).encode(), np.uint8) & 31
    np.add.at(counts, (letters[:-2], letters[1:-1], letters[2:]), 1)
    counts[:, 0, 0] = 0
    shorter = counts.sum(0) + 0.5
    counts += 10 * shorter / shorter.sum(1, keepdims=True)
    costs: U8 = np.round(-STEPS * np.log(counts / counts.sum(2, keepdims=True))).astype(np.uint8)
    return costs.ravel()


def _fit(model: HashtagModel, examples: list[list[str]]) -> F32:
    """Move one weight at a time, in ever smaller steps, while more tags come out right."""
    tags, wanted = map(list, zip(*examples, strict=True))

    def score(weights: F32) -> int:
        cut = hashtags.split_hashtags(tags, [True] * len(tags), model._replace(weights=weights))
        return sum(words.lower() == gold for words, gold in zip(cut, wanted, strict=True))

    scales = np.ones(hashtags.WEIGHTS, np.float32)
    scales[[hashtags.RARITY, hashtags.SPELLING]] = 0.05
    scales[[hashtags.PER_LETTER, hashtags.AFFINITY]] = 0.15
    weights, best = model.weights, score(model.weights)
    for step in (4, 2, 1, 3, 1.5, 0.7):
        for move in np.concatenate((np.diag(scales * step), np.diag(scales * -step))):
            while (found := score(weights + move)) > best:
                weights, best = weights + move, found
    return weights
