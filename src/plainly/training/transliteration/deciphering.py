"""Learns the commonest words of a language from romanized text that has no native spellings.

The word pairs are mostly long, rare words, so the letter model misreads short, frequent ones,
and may take two for the same native word. That word would then be more frequent than it is in
native text. Iterative scaling of each native word, until its count fits, settles that.
"""

from collections import Counter
from collections.abc import Mapping

import numpy as np

from plainly.engine.texts import from_strings
from plainly.engine.word_table import padded, words_of
from plainly.training.transliteration.corpus import Pair
from plainly.transliteration.candidates import generate_candidates
from plainly.transliteration.model import UNLISTED, TransliterationModel

_LEAST_USES = 5
_LEAST_SHARE = 0.25
_ROUNDS, _MEMORY = 40, 0.9
_MOST_SCALE = 5.0  # in nats, up or down
_SLACK = 30.0  # uses: a smaller difference between the two texts is taken for chance


def decipher(
    model: TransliterationModel, uses: Counter[str], zipfs: Mapping[str, float]
) -> dict[Pair, float]:
    """The share of each frequent romanized word's `uses` that each native word has."""
    romanized = [word for word, count in uses.items() if count >= _LEAST_USES]
    found = generate_candidates(model, padded(from_strings(romanized)))
    natives = words_of(model.lexicon.words)
    expected = uses.total() * 10 ** np.array([zipfs.get(word, 0) - 9 for word in natives])
    counts = np.array([uses[word] for word in romanized])[:, None]
    scales = np.zeros(len(natives))
    for _ in range(_ROUNDS):
        shares = np.exp(found.scores + scales[found.words])
        shares /= np.maximum(shares.sum(axis=1, keepdims=True), 1e-30)
        seen = np.bincount(found.words.ravel(), (shares * counts).ravel(), len(natives))
        scales = _MEMORY * scales + np.log((expected + _SLACK) / (seen + _SLACK))
        scales = scales.clip(-_MOST_SCALE, _MOST_SCALE)
    return {
        (romanized[row], natives[found.words[row, rank]]): float(shares[row, rank])
        for row, rank in np.argwhere((shares >= _LEAST_SHARE) & (found.words != UNLISTED)).tolist()
    }
