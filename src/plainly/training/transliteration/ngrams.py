"""A trie of graphone n-grams, with modified Kneser-Ney smoothing (Chen and Goodman, 1999)."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from plainly.engine.arrays import F64, I64, U8, U16
from plainly.transliteration.letters import COST_STEP

#: By order: the uses that an n-gram needs to be kept.
_LEAST_USES = (1, 1, 1, 1, 2, 2)
_DISCOUNTS = np.array([0, 0.85, 1.4, 1.9])  # for a count of 0, 1, 2, and 3 or more


class Trie(NamedTuple):
    graphones: U16
    costs: U8
    backoffs: U8
    children: U16


class _Level(NamedTuple):
    """The n-grams of one order. Parents and suffixes are indexes into the level before."""

    parents: I64
    graphones: I64
    suffixes: I64
    uses: I64
    opens_word: I64


def estimate(words: Sequence[Sequence[int]]) -> Trie:
    """Graphones are numbered from 1, without gaps; 0 is added at both edges of each word."""
    levels = _count(words)
    lower, kept_before = np.full(1, 1 / len(levels[0].uses)), np.ones(1, bool)
    graphones, costs, backoffs, children = [np.zeros(1, np.int64)], [np.ones(1)], [], []
    for order, level in enumerate(levels):
        counts = level.uses
        if order + 1 < len(levels):
            contexts = np.bincount(levels[order + 1].suffixes, minlength=len(counts))
            counts = np.where(level.opens_word, counts, contexts)
        kept = level.uses >= _LEAST_USES[order]
        totals = np.maximum(np.bincount(level.parents, counts, len(lower)), 1)
        own = kept * (counts - _DISCOUNTS[np.minimum(counts, 3)]) / totals[level.parents]
        left_over = 1 - np.bincount(level.parents, own, len(lower))
        backoffs.append(left_over[kept_before])
        children.append(np.bincount(level.parents[kept], minlength=len(lower))[kept_before])
        lower, kept_before = own + left_over[level.parents] * lower[level.suffixes], kept
        graphones.append(level.graphones[kept])
        costs.append(lower[kept])
    leaves = np.ones(len(costs[-1]))
    return Trie(
        np.concatenate(graphones).astype(np.uint16),
        _quantized(np.concatenate(costs)),
        _quantized(np.concatenate([*backoffs, leaves])),
        np.concatenate([*children, 0 * leaves]).astype(np.uint16),
    )


def _count(words: Sequence[Sequence[int]]) -> list[_Level]:
    stream = np.array([graphone for word in words for graphone in (0, *word, 0)])
    places = np.concatenate([np.arange(len(word) + 2) for word in words])
    ending_at, levels = np.zeros(len(stream), np.int64), []
    for order in range(len(_LEAST_USES)):
        ends = np.flatnonzero(places >= order)
        keys = ending_at[ends - 1] << 16 | stream[ends]
        keys, examples, ids, uses = np.unique(keys, True, True, True)
        opens_word = (places[ends[examples]] == order) & (order > 0)
        levels.append(
            _Level(keys >> 16, keys & 0xFFFF, ending_at[ends[examples]], uses, opens_word)
        )
        ending_at[ends] = ids
    return levels


def _quantized(probabilities: F64) -> U8:
    return np.clip(np.rint(-np.log(probabilities) / COST_STEP), 0, 255).astype(np.uint8)
