"""Counts which endings and beginnings of a lexicon's words take each other's place."""

from collections.abc import Iterator, Sequence

import numpy as np
import pyarrow as pa

from plainly.normalization.alphabet import EDGE
from plainly.normalization.analogy import LONGEST_AFFIX, SHORTEST_STEM
from plainly.normalization.replacement_table import StoredRules, store_rules

#: The most affixes, and the most rules for each.
_ENDINGS, _BEGINNINGS = (2200, 6), (500, 3)
_LEAST_STEMS, _LEAST_CHANCE = 6, 0.04
#: A rule is worth its look-up if it finds a relative for this share of its affix's words.
_LEAST_COVERAGE = 0.05


def learn_affixes(words: Sequence[str]) -> StoredRules:
    """`words` are standard and encoded. A rule's chance is that the relative has this form too."""
    words, edge = [word for word in words if word.isascii() and " " not in word], chr(EDGE)
    chances = {
        (own + edge, other + edge): chance for own, other, chance in _swaps(words, *_ENDINGS)
    }
    for own, other, chance in _swaps([word[::-1] for word in words], *_BEGINNINGS):
        chances[edge + own[::-1], edge + other[::-1]] = chance
    return store_rules(chances, _ENDINGS[1])


def _swaps(words: Sequence[str], most: int, most_each: int) -> Iterator[tuple[str, str, int]]:
    """An ending, another that the same stems take, and in percent how many of those take both."""
    from scipy.sparse import csr_array

    stems, endings = list[str](), list[str]()
    for size in range(LONGEST_AFFIX + 1):
        long_enough = [word for word in words if len(word) >= SHORTEST_STEM + size]
        stems += [word[: len(word) - size] for word in long_enough]
        endings += [word[len(word) - size :] for word in long_enough]
    if not stems:
        return
    stem_ids, ending_ids = (pa.array(x, pa.string()).dictionary_encode() for x in (stems, endings))
    counts = np.bincount(ending_ids.indices.to_numpy())
    common = np.argsort(-counts, kind="stable")[: 4 * most]
    places = stem_ids.indices.to_numpy(), ending_ids.indices.to_numpy()
    takes = csr_array((np.ones(len(stems), np.int32), places))[:, common]
    names, counts = ending_ids.dictionary.take(common).to_pylist(), counts[common]
    for own, shared in enumerate((takes[:, :most].T @ takes).toarray()):
        chances = shared / (counts + _LEAST_STEMS)
        worth = shared * np.sqrt(chances) * (chances >= _LEAST_CHANCE)
        worth[shared < max(_LEAST_STEMS, _LEAST_COVERAGE * counts[own])] = worth[own] = 0
        for other in np.argsort(-worth, kind="stable")[: most_each if names[own] else 0].tolist():
            if worth[other]:
                yield names[own], names[other], 4 * round(25 * chances[other])
