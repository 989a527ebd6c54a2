"""The standard words that a word, taken alone, may stand for."""

from collections.abc import Sequence

import numpy as np

from plainly.engine.texts import from_strings
from plainly.normalization import features as f
from plainly.normalization.alphabet import decode_all
from plainly.normalization.guarded_words import is_offensive
from plainly.normalization.lexicon import FREQUENCY, STEPS
from plainly.normalization.normalizer import LearnedNormalizer
from plainly.normalization.own_words import cased_like
from plainly.normalization.screening import screen_words

#: A guess that the lexicon lacks is offered only with these log odds.
_LIKELY = f.EVEN - STEPS


def suggestions(normalizer: LearnedNormalizer, words: Sequence[str], limit: int) -> list[list[str]]:
    """For each word, up to `limit` other words, best first."""
    words = [word.strip() if len(word.split()) == 1 else "" for word in words]
    alphabet = normalizer.model.alphabet
    found = screen_words(normalizer.tables, normalizer.wide_screen, from_strings(words))
    (features, _, spellings), offsets = found.candidates
    features, owners = features[: offsets[-1]], np.repeat(np.arange(len(words)), np.diff(offsets))
    is_known = (features[:, FREQUENCY] > 0) | (features[:, f.SOURCE] == f.LISTED)
    offered = is_known | (features[:, f.PRIOR] > _LIKELY)
    pronoun = chr(alphabet.capital_pronoun)
    lists: list[list[str]] = [[] for _ in words]
    for row in np.lexsort((~features[:, f.SCORE], ~features[:, f.PRIOR])).tolist():
        owner = owners[row]
        if offered[row] and len(lists[owner]) < limit:
            [word] = decode_all(
                alphabet, [spellings[row, : features[row, f.SIZE]].tobytes().decode()]
            )
            parts = [
                p.capitalize() if p.partition("'")[0] == pronoun else p for p in word.split(" ")
            ]
            if is_known[row] or not is_offensive(word, normalizer.language):
                lists[owner].append(cased_like(words[owner], " ".join(parts)))
    return lists
