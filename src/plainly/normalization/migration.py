"""Opens the normalizers that users trained with release 0.1, in format 1.

Their words, replacement counts and rewrite rules are converted. Their trees read features that no
longer exist, so the shared ranker takes their place, with one tree that trusts the user's pairs.
"""

import math
from typing import Any

import numpy as np

from plainly.engine.model_file import ModelFile
from plainly.engine.word_table import WordTable, is_sound, words_of
from plainly.normalization import alphabet as letters
from plainly.normalization import features as f
from plainly.normalization import lexicon as lex
from plainly.normalization.alphabet import LAST_POINT, LETTERS, Alphabet, encode_all
from plainly.normalization.context_network import no_network
from plainly.normalization.edit_costs import as_costs, plain_chances
from plainly.normalization.forest import LEAVES, NO_TREES, RUN, Forest, followed_by
from plainly.normalization.model import NormalizerModel
from plainly.normalization.packed_words import pack_words, unpacked
from plainly.normalization.reasons import is_spelling_error
from plainly.normalization.repair_kinds import ALL_KINDS, SLIP, TEXTING
from plainly.normalization.replacement_table import (
    EvidenceRows,
    FormRows,
    StoredReplacements,
    overlaid,
    store_replacements,
    store_rules,
)

# Format 1: the steps in a nat, the first id of a word, and columns of its traits and its evidence.
_STEPS, _FIRST_WORD = 12, 103
_FREQUENCY, _STANDING, _CAPITALIZED, _SEEN, _SEEN_KEPT, _FLAGS, _TRAITS = 0, 3, 4, 7, 8, 12, 14
_PAIR_SEEN, _PAIR_SHARE, _EVIDENCE = 0, 1, 6
_GUARDS = lex.SLUR | lex.OBSCENE | lex.NEGATION
_RULE_SIZE, _STANDARD_SIDE = 11, 6


class _OldModel:
    def __init__(self, file: ModelFile) -> None:
        self._file = file
        table = file.tables(WordTable, "knowledge.lexicon.words.")
        file.require(is_sound(table), "its lexicon is wrong")
        self.words = words_of(table)
        self.traits = self.array("lexicon.traits", len(self.words), _TRAITS)
        self.points = self.array("alphabet.points", LETTERS)

    def array(self, name: str, *shape: int) -> Any:
        """A -1 in `shape` stands for any size."""
        found: Any = self._file.arrays.get(f"knowledge.{name}")
        fits = found is not None and found.ndim == len(shape)
        fits = fits and all(size in (-1, own) for size, own in zip(shape, found.shape, strict=True))
        self._file.require(fits, f"{name} is missing or mistyped")
        return found

    def replacements(self, alphabet: Alphabet, kept: set[str]) -> StoredReplacements:
        """The counts of its pairs. The words in `kept` are marked as staying."""
        firsts = self.array("lexicon.firsts", len(self.words) + 1).tolist()
        targets = self.array("lexicon.replacements", -1).tolist()
        counts = self.array("lexicon.evidence", len(targets), _EVIDENCE).tolist()
        self._file.require(all(0 <= at < len(self.words) for at in targets), "its lexicon is wrong")
        plain = [word.translate(self.points.tolist()) for word in self.words]
        forms, seen, evidence = encode_all(alphabet, plain), FormRows(), EvidenceRows()
        for at, own in enumerate(self.traits.tolist()):
            if own[_SEEN] or forms[at] in kept:
                uses, staying = (
                    own[_SEEN] * lex.STEPS // _STEPS + 1,
                    own[_SEEN_KEPT] if own[_SEEN] else 100,
                )
                seen[forms[at]] = [uses, 1 + min(staying, 100), 0, 0, 0, own[_FLAGS] & _GUARDS]
            for target, pair in zip(
                *(x[firsts[at] : firsts[at + 1]] for x in (targets, counts)), strict=True
            ):
                if pair[_PAIR_SEEN] and forms[at] and forms[target] and forms[at] != forms[target]:
                    row = evidence.setdefault(forms[at], {})[forms[target]] = [
                        0
                    ] * lex.EVIDENCE_COLUMNS
                    row[lex.PAIR_COUNT] = round(1 + lex.STEPS * math.log(pair[_PAIR_SEEN]))
                    row[lex.PAIR_SHARE] = 1 + min(pair[_PAIR_SHARE], 100)
                    row[lex.LISTED_KIND] = (
                        SLIP if is_spelling_error(plain[at], plain[target]) else TEXTING
                    )
                    seen.setdefault(
                        forms[target], [0] * 5 + [int(self.traits[target, _FLAGS]) & _GUARDS]
                    )
        return store_replacements(seen, evidence)

    def alphabet(self) -> Alphabet:
        """It gives each letter the byte that it had."""
        capitals = self.array("alphabet.capitals", LETTERS)
        in_range = (np.minimum(self.points, capitals) > 0) & (
            np.maximum(self.points, capitals) <= LAST_POINT
        )
        in_range[ord("A") : ord("Z") + 1] = in_range[letters.EDGE] = False
        own = np.flatnonzero(in_range)
        codes, is_capital = np.zeros((2, LAST_POINT + 1), np.uint8)
        codes[capitals[own]] = codes[self.points[own]] = own
        is_capital[capitals[own]] = capitals[own] != self.points[own]
        codes[0x2019] = letters.APOSTROPHE
        numbers = self.array("alphabet.numbers", 256)[:LETTERS] % 64
        return Alphabet(
            codes,
            is_capital,
            self.points * in_range,
            capitals * in_range,
            self.array("alphabet.bases", 256),
            np.ascontiguousarray(self.array("alphabet.sounds", 64, 64)[numbers][:, numbers]),
            np.zeros((LETTERS, LETTERS), np.uint8),
            self.array("alphabet.syllables", 10, 8),
            np.zeros(10, np.uint8),
            int(self.array("alphabet.repeat_mark")),
            int(self.array("alphabet.capital_pronoun")),
        )

    def converted(self) -> NormalizerModel:
        alphabet = self.alphabet()
        self._file.require(letters.is_sound(alphabet), "its alphabet is wrong")
        ids = sorted(range(_FIRST_WORD, len(self.words)), key=self.words.__getitem__)
        old, traits = self.traits[ids].T.astype(int), np.zeros((lex.TRAITS, len(ids)), np.uint8)
        traits[lex.STANDING] = np.minimum(old[_STANDING], lex.STANDARD)
        traits[lex.FREQUENCY] = old[_FREQUENCY] * lex.STEPS // _STEPS
        traits[lex.IN_PROSE] = traits[lex.FREQUENCY] * (old[_STANDING] > 0)
        traits[lex.CAPITALIZED] = 1 + old[_CAPITALIZED] // 25
        is_target = np.array(ids) < self.array("lexicon.targets")
        traits[lex.FLAGS] = old[_FLAGS] & _GUARDS | ~is_target * lex.NO_TARGET
        chances = {
            (
                bytes(rule[2:][: rule[1]]).decode("latin-1"),
                bytes(rule[7:][: rule[_STANDARD_SIDE]]).decode("latin-1"),
            ): round(100 * math.exp(-rule[0] / _STEPS))
            for rule in self.array("rewriter.rules", -1, _RULE_SIZE).tolist()
        }
        priors = np.zeros(f.PRIORS, np.uint8)
        priors[f.DIACRITICS_RATE] = 20 * (
            not self.array("alphabet.few_forms") and self.points[1] > 0
        )
        return NormalizerModel(
            alphabet,
            pack_words([self.words[at] for at in ids]),
            traits,
            self.replacements(alphabet, set()),
            store_rules(
                {
                    rule: chance
                    for rule, chance in chances.items()
                    if chance and "".join(rule).isascii()
                }
            ),
            store_rules({}),
            as_costs(plain_chances(alphabet)),
            no_network(),
            priors,
            ALL_KINDS,
            NO_TREES,
        )


def _trust() -> Forest:
    """Adds log odds to what the pairs nearly always do, or mostly do to a non-word."""
    share = f.WORD_FEATURES + f.FIRST_EVIDENCE + lex.PAIR_SHARE
    features, thresholds = np.zeros(RUN * LEAVES, np.uint8), np.full(RUN * LEAVES, 255, np.uint8)
    leaves = np.zeros(RUN * LEAVES, np.float32)
    features[[1, 3, 6]], thresholds[[1, 3, 6]] = (share, share, lex.STANDING), (51, 95, lex.NAME)
    leaves[[32, 48]] = 4, 6  # the first leaves under the nodes 12 and 7
    return Forest(features, thresholds, leaves)


def from_version_1(file: ModelFile, shipped: NormalizerModel | None) -> NormalizerModel:
    """With a `shipped` model of its language, the old one's pairs and words refine that."""
    old = _OldModel(file)
    if shipped is None or shipped.kinds != ALL_KINDS:
        return old.converted()._replace(trees=_trust())
    standard = np.flatnonzero(old.traits[:, _STANDING] >= lex.STANDARD).tolist()
    own = encode_all(
        shipped.alphabet, [old.words[at].translate(old.points.tolist()) for at in standard]
    )
    replacements = old.replacements(
        shipped.alphabet, set(own) - set(words_of(unpacked(shipped.words)))
    )
    return shipped._replace(
        replacements=overlaid(shipped.replacements, replacements),
        trees=followed_by(_trust(), shipped.trees),
    )
