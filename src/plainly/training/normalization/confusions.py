"""The real words that writers put for each other: by the recipe's sets, and as labels show."""

from collections import Counter
from collections.abc import Iterator, Mapping

import numpy as np
from rapidfuzz.distance import OSA

from plainly.normalization import lexicon
from plainly.normalization.alphabet import LETTERS, encode_all
from plainly.normalization.shipped import parts_of
from plainly.training.normalization.alphabets import recipe_of
from plainly.training.normalization.edits import Pair
from plainly.training.normalization.vocabulary import TrainingVocabulary

_COMMON = 7 * lexicon.STEPS  # about once in a million words
#: A confusion is seen this often, in at most this share of the written word's uses.
_LEAST_USES, _MOST_SHARE = 2, 0.5
#: A confusion of the recipe counts as seen this often, and none as more.
WELL_KNOWN = 20


def confusable_pairs(
    language: str,
    vocabulary: TrainingVocabulary,
    marked: Counter[Pair],
    deliberate: Mapping[str, bool],
) -> dict[Pair, int]:
    """The uses of each, with the written word first. `marked` counts labels by our standard."""
    alphabet, words, traits, _ = vocabulary
    is_common = (traits[:, lexicon.STANDING] == lexicon.STANDARD) & (
        traits[:, lexicon.IN_PROSE] > 0
    )
    is_common &= traits[:, lexicon.FREQUENCY] > _COMMON
    common = {words[at] for at in np.flatnonzero(is_common).tolist() if " " not in words[at]}
    groups = _groups(language, vocabulary, common)
    pairs = {
        (a, b): WELL_KNOWN for group in groups for a in group for b in group if a != b and a and b
    }
    bases, uses = [base or None for base in alphabet.bases[:LETTERS].tolist()], Counter[str]()
    for (written, _), count in marked.items():
        uses[written] += count
    for (written, meant), count in marked.items():
        if written in common and meant in common and written[1:] and not deliberate.get(written):
            edits = OSA.distance(written.translate(bases), meant.translate(bases))
            is_mistake = _LEAST_USES <= count <= _MOST_SHARE * uses[written] + _LEAST_USES
            if is_mistake and 0 < edits <= 2:
                pairs.setdefault((written, meant), min(count, WELL_KNOWN))
    return pairs


def _groups(language: str, vocabulary: TrainingVocabulary, common: set[str]) -> Iterator[list[str]]:
    for recipe in map(recipe_of, parts_of(language)):
        for group in recipe["confusions"].split():
            yield encode_all(vocabulary.alphabet, group.split("/"))
        for endings in recipe["endings"].split():
            first, second = encode_all(vocabulary.alphabet, endings.split("/"))
            pairs = ([w, w.removesuffix(first) + second] for w in common if w.endswith(first))
            yield from (pair for pair in pairs if pair[1] in common and len(pair[0]) > 3)
