"""Fits a built model to a few marked words, and changes it no more than they demand.

The ranker stays as it is. The weights of `normalization/adaptation.py` are the smallest that put
each example on its right side by a margin, under a variance for each feature: a support vector
machine with offsets, solved by dual coordinate descent (Hsieh et al., 2008). The variances decide
whether a mark holds for a word everywhere, or only beside the same neighbours.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from plainly.engine.arrays import F32, U8, U8Matrix
from plainly.engine.spans import gather
from plainly.engine.workspace import Workspace
from plainly.normalization import adaptation as ad
from plainly.normalization import features as f
from plainly.normalization import lexicon as lex
from plainly.normalization.alphabet import LOWER_CASE, MIXED_CASE, encode_all
from plainly.normalization.choosing import SURE
from plainly.normalization.model import NormalizerModel
from plainly.normalization.normalizer import LearnedNormalizer, RepairSettings
from plainly.normalization.replacement_table import as_rows, store_replacements
from plainly.training.normalization.assembly import Assembly
from plainly.training.normalization.edits import Pair
from plainly.training.normalization.examples import Example, align
from plainly.training.normalization.ranking import labels_of, passage_of
from plainly.training.normalization.readings import PairCounts, Readings, count_pairs, total
from plainly.training.normalization.refining import vocabulary_of

#: One example settles a word that has at most this many uses in a million words of prose; a
#: commoner word needs more in proportion. Short forms have many meanings, so for those with a known
#: one their uses in posts count too.
_PROSE_USES, _POST_USES, _SHORT = 10, 50, 3
#: A dictionary word that is already repaired by its context needs this many times more.
_IF_LISTED = 10
#: Margins in log odds. A settled word must also come out right in less favourable contexts.
_MARGIN, _SETTLED_CHANGE, _SETTLED_STAY = 3.0, 9.0, 14.0
# Variances: of a settled word; of an unsettled one at most; of a neighbour that says much, and of
# a sign or function word; and of both neighbours together.
_SETTLED, _UNSETTLED, _TELLING, _UNTELLING, _BOTH = 40.0, 1.0, 4.0, 0.3, 1.0
_FUNCTION_WORD = 14 * lex.STEPS  # about once in 800 words
#: Away from its examples, a new repair of an unsettled word starts from these log odds.
_UNLIKELY = -3.0
#: The shares, in percent, with which such a repair is listed until the screen lets it through.
_SHARES = (10, 40, 100)
_PASSES, _MOST_PULL = 60, 20.0


class _KnownOptions(NamedTuple):
    """The options of the tokens whose standard form is known."""

    pairs: list[Pair]  # the written word and the candidate
    keys: Any
    features: U8Matrix
    labels: U8
    log_odds: F32

    def right_ones(self, least: float = -math.inf) -> PairCounts:
        chosen = np.flatnonzero((self.labels > 0) & (self.log_odds > least))
        return Counter(self.pairs[at] for at in chosen.tolist())


def adapted(model: NormalizerModel, language: str, examples: Sequence[Example]) -> NormalizerModel:
    examples = list({(x.text, *x.repairs): x for x in examples}.values())
    counts = total(count_pairs(examples, language, model.alphabet))
    changes = {pair for pair in counts if pair[0] != pair[1]}
    table = _OfferedRepairs(model, language, changes)
    support, rows = table.support(counts), _rows_of(model, language, examples)
    made, offered = rows.right_ones(0), rows.right_ones()
    settled = {pair for pair in changes if support[pair[0]] >= 1}
    for pair in sorted(settled):
        if made[pair] < counts[pair]:
            table.settle(pair)
    missing = {pair for pair in changes - settled if offered[pair] < counts[pair]}
    listed = {pair for pair in missing if pair[1] not in table.evidence.get(pair[0], ())}
    for share in _SHARES:
        for pair in sorted(missing):
            table.add(pair, share)
        model = model._replace(replacements=store_replacements(table.seen, table.evidence))
        rows = _rows_of(model, language, examples)
        if not (missing := missing - set(rows.right_ones())):
            break
    return model._replace(adaptation=_fitted(rows, support, listed))


class _OfferedRepairs:
    """A model's known replacements, which must offer a repair before any weight can choose it."""

    def __init__(self, model: NormalizerModel, language: str, changes: Collection[Pair]) -> None:
        self.seen, self.evidence = as_rows(model.replacements)
        readings = Readings(listed=dict.fromkeys(changes, 100))
        self._assembly = Assembly(language, vocabulary_of(model), readings)
        self._assembly.splits = set()
        self._new_seen, self._new_evidence = as_rows(self._assembly.replacements())

    def support(self, counts: PairCounts) -> dict[str, float]:
        """By word: its examples, as a share of those that would settle it. 0 if they disagree."""
        readings, support = (
            Counter(written for written, _ in counts),
            defaultdict[str, float](float),
        )
        for (word, _), count in counts.items():
            in_prose, in_posts = (
                math.exp(self._assembly.trait(word, trait) / lex.STEPS) / 1000
                for trait in (lex.IN_PROSE, lex.IN_POSTS)
            )
            needed = in_prose / _PROSE_USES
            if self.evidence.get(word):
                is_standard = self._assembly.trait(word, lex.STANDING) == lex.STANDARD
                needed *= _IF_LISTED if is_standard else 1
                needed = max(needed, in_posts / _POST_USES * (len(word) <= _SHORT))
            # The lexicon has no counts for numbers and phrases.
            is_counted = len(word) > 1 and not word.isdigit() and " " not in word
            support[word] = count / needed if readings[word] == 1 and is_counted else 0
        return support

    def settle(self, pair: Pair) -> None:
        self.evidence[pair[0]], self.seen[pair[0]] = {}, self._new_seen[pair[0]]
        self.add(pair, 100)

    def add(self, pair: Pair, share: int) -> None:
        written, standard = pair
        for form in pair:
            self.seen.setdefault(form, self._new_seen[form])
        others = self.evidence.get(written, {})
        row = others.get(standard) or self._new_evidence[written].get(standard)
        if row:
            row[lex.LIST_SHARE], self.seen[written][lex.LIST_KEPT] = 1 + share, 101 - share
            self.evidence[written] = {standard: row} | others


def _rows_of(model: NormalizerModel, language: str, examples: Sequence[Example]) -> _KnownOptions:
    normalizer, workspace = LearnedNormalizer(model, language), Workspace()
    pairs: list[Pair] = []
    parts = []
    for chunk in align(examples, language):
        data, tokens = chunk.buffer.data, chunk.tokens
        for options, proposals in normalizer.options(
            passage_of(workspace, chunk), RepairSettings()
        ):
            normalizer.rank(options, RepairSettings())
            labels, _, known = labels_of(normalizer, chunk, options, proposals)
            keys = ad.feature_keys(data, tokens, options, proposals)
            parts.append([it[known] for it in (keys, options.features, labels, options.log_odds)])
            firsts = options.tokens[known]
            written = gather(data, tokens.starts[firsts], tokens.ends[firsts + proposals.span - 1])
            spellings = proposals.candidates.spellings[options.candidates[known]]
            sizes = options.features[known, f.WORD_FEATURES + f.SIZE]
            candidates = (x[:n].tobytes().decode() for x, n in zip(spellings, sizes, strict=True))
            pairs += zip(encode_all(model.alphabet, written.to_list()), candidates, strict=True)
    return _KnownOptions(pairs, *map(np.concatenate, zip(*parts, strict=True)))


def _variances(row: U8, support: float) -> list[float]:
    own = _SETTLED if support >= 1 else _UNSETTLED * math.sqrt(support)
    # A name or an acronym is another word than the same letters in lower case.
    cased = own if ad.telling_casing(row) == LOWER_CASE else _SETTLED
    sides = (
        _TELLING
        if row[f.LEFT_CLASS + side] <= MIXED_CASE and row[f.LEFT_FREQUENCY + side] < _FUNCTION_WORD
        else _UNTELLING
        for side in range(2)
    )
    return [own, cased, own, *sides, _BOTH]


def _fitted(
    rows: _KnownOptions, support: Mapping[str, float], listed: Collection[Pair]
) -> ad.Adaptation:
    """`listed` are the repairs of unsettled words that the model did not offer before."""
    if not rows.pairs:
        return ad.NO_ADAPTATION
    keys, places = np.unique(rows.keys, return_inverse=True)
    places, is_right = places.reshape(rows.keys.shape), rows.labels > 0
    supports = [support[written] for written, _ in rows.pairs]
    variances, weights = np.zeros((2, len(keys)))
    variances[places] = list(map(_variances, rows.features, supports))
    # A feature without the candidate may only say that a word stays, or it would favour any rival.
    variances[places[is_right][:, [ad.WORD, ad.CASED_WORD]]] = 0
    for at in (at for at, pair in enumerate(rows.pairs) if pair in listed):
        place = places[at, ad.PAIR]
        weights[place] = min(weights[place], _UNLIKELY - rows.log_odds[at])
    signs, firm = np.where(is_right, 1, -1), np.where(is_right, _SETTLED_CHANGE, _SETTLED_STAY)
    # An edit that was marked wrong must not come back where the ranker is surer of it.
    log_odds = np.where(~is_right & (rows.log_odds > 0), rows.log_odds.clip(SURE), rows.log_odds)
    wanted = np.where(np.array(supports) >= 1, firm, _MARGIN) - signs * log_odds
    pulls, norms = np.zeros(len(signs)), variances[places].sum(axis=1)
    for _ in range(_PASSES):
        is_short = signs * weights[places].sum(axis=1) < wanted - 0.01
        for at in np.flatnonzero(is_short | (pulls > 0)).tolist():
            own = places[at]
            lack = wanted[at] - signs[at] * weights[own].sum()
            step = min(max(lack / norms[at], -pulls[at]), _MOST_PULL - pulls[at])
            pulls[at] += step
            weights[own] += step * signs[at] * variances[own]
    kept = np.abs(weights) > 0.01
    return ad.Adaptation(keys[kept], weights[kept].astype(np.float32))
