"""Puts a language's vocabulary, readings and network together as a model."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property, partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from rapidfuzz.distance import OSA

from plainly.engine.arrays import U8, U8Matrix
from plainly.engine.word_table import words_of
from plainly.normalization import features as f
from plainly.normalization import lexicon as lex
from plainly.normalization import repair_kinds
from plainly.normalization.alphabet import LETTERS, ZERO, decode_all, encode_all
from plainly.normalization.context_network import StoredNetwork
from plainly.normalization.forest import NO_TREES
from plainly.normalization.guarded_words import guarded_pattern
from plainly.normalization.lexicon import STEPS
from plainly.normalization.model import NormalizerModel
from plainly.normalization.packed_words import pack_words, unpacked
from plainly.normalization.replacement_table import (
    EvidenceRows,
    StoredReplacements,
    StoredRules,
    store_replacements,
)
from plainly.normalization.shipped import parts_of
from plainly.training.normalization import word_lists
from plainly.training.normalization.affixes import learn_affixes
from plainly.training.normalization.alphabets import letter_pairs, recipe_of
from plainly.training.normalization.confusions import WELL_KNOWN
from plainly.training.normalization.edits import Pair, learn_costs, learn_rules
from plainly.training.normalization.examples import FOLDS, Example
from plainly.training.normalization.readings import PairCounts, Readings, total, variants
from plainly.training.normalization.vocabulary import TrainingVocabulary
from plainly.traits import has_trait, lingua_franca, lower_case_of

#: A word that no dictionary and no prose has is a target only if it is this common.
_COMMON_ENOUGH = 5 * STEPS
_HALF_SPACE = 0x200C
#: Two words that are not this much rarer than their joined form are a spelling of their own.
_RARER_APART = 3 * STEPS
#: With fewer known misspellings, their number would give away the examples that they came from.
_FEWEST_WAYS = 3
#: Of the folds, this many lack each misspelling, since most that new text has are not known.
_HIDING_FOLDS = 3
#: A known misspelling is an accident, whatever a list says, if it is this much rarer than its word.
_UNPOPULAR = 11 * STEPS // 2


def guard_flags(words: Sequence[str], language: str) -> U8:
    """For words in lower case. English slurs and obscenities count in every language."""
    column, flags = pa.array(words, pa.string()), np.zeros(len(words), np.uint8)
    for kind, flag in (
        ("slurs", lex.SLUR),
        ("obscenities", lex.OBSCENE),
        ("negations", lex.NEGATION),
    ):
        pattern = guarded_pattern(kind, language, with_english=flag != lex.NEGATION)
        flags[pc.match_substring_regex(column, pattern).to_numpy(zero_copy_only=False)] |= flag
    return flags


class Assembly:
    def __init__(self, language: str, vocabulary: TrainingVocabulary, readings: Readings) -> None:
        self.language, self.vocabulary, self.readings = language, vocabulary, readings
        self._id_of = {word: at for at, word in enumerate(vocabulary.words)}
        self._bases = [base or None for base in vocabulary.alphabet.bases[:LETTERS].tolist()]
        lookalikes = vocabulary.alphabet.lookalikes.tolist()
        self._lookalikes = {ZERO + digit: x for digit, x in enumerate(lookalikes) if x}
        self._is_romanized = recipe_of(language).get("romanized", False)
        in_posts = vocabulary.traits[:, lex.IN_POSTS]
        self._least_in_posts = int(in_posts[in_posts > 0].min(initial=255))
        self._kinds: dict[Pair, int] = {}
        self._fold_of = {
            pair: Example(decode_all(vocabulary.alphabet, pair)[0]).fold
            for pair in readings.misspellings
        }

    def model(self, network: StoredNetwork, kinds: int = repair_kinds.ALL_KINDS) -> NormalizerModel:
        """Without trees of its own."""
        alphabet, words, *_ = self.vocabulary
        is_good = (self.traits[:, [lex.STANDING, lex.IN_PROSE]] > 0).any(axis=1)
        is_good &= (self.traits[:, lex.CAPITALIZED] < 5) | (
            self.traits[:, lex.STANDING] == lex.STANDARD
        )
        is_good &= bool(kinds & repair_kinds.SLIP)
        return NormalizerModel(
            alphabet,
            pack_words(words),
            np.ascontiguousarray(self.traits.T),
            self.replacements(),
            self.rules(),
            learn_affixes([words[at] for at in np.flatnonzero(is_good).tolist()]),
            learn_costs(alphabet, self._word_pairs(None)),
            network,
            self._priors(network),
            kinds,
            NO_TREES,
        )

    @cached_property
    def traits(self) -> U8Matrix:
        alphabet, words, traits, _ = self.vocabulary
        traits, shares = traits.copy(), self.readings.shares()
        standing, in_prose = traits[:, lex.STANDING], traits[:, lex.IN_PROSE].astype(int)
        if self._is_romanized:  # what others are changed into is the standard
            targets = {form for word, own in shares.items() for form in own if form != word}
            usual = (form for form in targets if shares.get(form, {form: 1}).get(form, 0) > 0.5)
            standing[self._ids(usual)] = lex.STANDARD
        is_attested = (in_prose > 0) | (traits[:, lex.FREQUENCY] > _COMMON_ENOUGH)
        if not recipe_of(self.language)["spellers"]:  # many good forms are in no dictionary then
            is_attested |= traits[:, lex.FREQUENCY] >= 3 * STEPS
        no_target = ~is_attested
        no_target |= (traits[:, lex.FOREIGNNESS] > 2) & (in_prose == 0)
        no_target |= [
            any(a == b == c for a, b, c in zip(w, w[1:], w[2:], strict=False)) for w in words
        ]
        for group in variants(self.vocabulary):
            if standing[group].max() == lex.STANDARD:
                no_target[group] |= in_prose[group] <= max(in_prose[group].max() - 2 * STEPS, 0)
        no_target &= standing == lex.UNLISTED
        no_target[self._ids(self._foreign_capitals)] = True
        changed = self._ids(word for word, own in shares.items() if own.get(word, 0) < 0.2)
        no_target[changed] |= (standing[changed] < lex.STANDARD) | (in_prose[changed] == 0)
        flags = guard_flags(decode_all(alphabet, words), self.language)
        traits[:, lex.FLAGS] = flags | no_target * np.uint8(lex.NO_TARGET)
        ways = Counter(form for written, form in self._word_pairs(None) if written != form)
        counts = np.array([ways[word] for word in words])
        traits[:, lex.MISSPELT] = np.log2(np.maximum(counts / _FEWEST_WAYS, 0.5)) + 1
        return traits

    @cached_property
    def _foreign_capitals(self) -> set[str]:
        """Words that a language's own lower case makes of foreign names: Turkish `fıfa` of FIFA."""
        lower, alphabet = lower_case_of(self.language), self.vocabulary.alphabet
        if lower("I") == "i":
            return set()
        english = word_lists.frequencies(lingua_franca(), "small")
        names = {lower(name) for word in english for name in (word.upper(), word.title())}
        found = encode_all(alphabet, sorted(names - english.keys()))
        return {word for word in found if self.trait(word, lex.STANDING) < lex.STANDARD}

    def _ids(self, words: Iterable[str]) -> list[int]:
        return [self._id_of[word] for word in words if word in self._id_of]

    def trait(self, word: str, trait: int) -> int:
        at = self._id_of.get(word)
        return 0 if at is None else int(self.vocabulary.traits.item(at, trait))

    def _priors(self, network: StoredNetwork) -> U8:
        alphabet, words, traits, _ = self.vocabulary
        weights = np.exp(traits[:, lex.FREQUENCY] / STEPS) * [" " not in word for word in words]
        weights *= traits[:, lex.CAPITALIZED] < 4
        accented = {
            chr(at) for at, base in enumerate(alphabet.bases[:LETTERS]) if base not in (0, at)
        }
        priors = np.zeros(f.PRIORS, np.uint8)
        for prior, chosen in (
            (f.UNKNOWN_RATE, traits[:, lex.STANDING] == lex.UNLISTED),
            (f.DIACRITICS_RATE, np.array([not accented.isdisjoint(word) for word in words], bool)),
        ):
            priors[prior] = 250 * weights[chosen].sum() / max(weights.sum(), 1)
        priors[f.HAS_NETWORK] = len(network.hidden) > 0
        priors[f.CAPITAL_NOUNS] = any(
            has_trait(x, "capital_nouns") for x in parts_of(self.language)
        )
        return priors

    def _counts(self, left_out: int | None) -> tuple[PairCounts, PairCounts, set[Pair]]:
        """Of the pairs and the labels, and the misspellings that are left out, for one fold."""
        pairs, labels = (
            total(fold for at, fold in enumerate(folds) if at != left_out)
            for folds in (self.readings.pairs, self.readings.labels)
        )
        hidden = {
            pair
            for pair, fold in self._fold_of.items()
            if left_out is not None and (fold - left_out) % FOLDS < _HIDING_FOLDS
        }
        return pairs, labels, hidden

    def _word_pairs(self, left_out: int | None) -> set[Pair]:
        """The forms that no dictionary has, each with its readings."""
        pairs, labels, hidden = self._counts(left_out)
        listed = {pair for pair, percent in self.readings.listed.items() if percent >= 50}
        found = {
            *pairs,
            *labels,
            *listed,
            *self._spelled_out,
            *(self.readings.misspellings - hidden),
            *(p for p in self.readings.slang if p[0] in self._id_of),
        }
        return {p for p in found if all(p) and self.trait(p[0], lex.STANDING) != lex.STANDARD}

    @cached_property
    def _spelled_out(self) -> list[Pair]:
        """Common words as they are typed with digraphs, from which those rules are learned."""
        alphabet, words, traits, _ = self.vocabulary
        digraphs = str.maketrans(letter_pairs(recipe_of(self.language)["digraphs"]))
        common = [words[at] for at in np.flatnonzero(traits[:, lex.IN_PROSE] > 9 * STEPS).tolist()]
        typed = encode_all(alphabet, [x.translate(digraphs) for x in decode_all(alphabet, common)])
        pairs = zip(typed, common, strict=True)
        return [pair for pair in pairs if pair[0] != pair[1]][::3]

    def rules(self, left_out: int | None = None) -> StoredRules:
        return learn_rules(self.vocabulary.alphabet, self._word_pairs(left_out))

    @cached_property
    def splits(self) -> set[Pair]:
        """Two words that may be one: those seen so, and those that a hyphen or half-space joins."""
        alphabet, words, traits, _ = self.vocabulary
        joiners = ["-", *(chr(at) for at in range(LETTERS) if alphabet.points[at] == _HALF_SPACE)]
        pairs = [(word, word.replace(" ", "")) for word in words if word.count(" ") == 1]
        pairs = [pair for pair in pairs if self.trait(pair[1], lex.STANDING) == lex.STANDARD]
        is_known = (traits[:, lex.STANDING] > 0) | (traits[:, lex.IN_PROSE] > 0)
        for at in np.flatnonzero(is_known).tolist():
            for mark in joiners:
                parts = words[at].split(mark)
                is_usual = mark != "-" or traits.item(at, lex.FREQUENCY) > 8 * STEPS
                if len(parts) == 2 and all(parts) and is_usual and " " not in words[at]:
                    pairs.append((" ".join(parts), words[at]))
        in_prose = partial(self.trait, trait=lex.IN_PROSE)
        return {
            (two, one)
            for two, one in pairs
            if in_prose(one) > in_prose(two) + _RARER_APART or joiners[1:]
        }

    def replacements(self, left_out: int | None = None) -> StoredReplacements:
        readings, (pairs, labels, hidden) = self.readings, self._counts(left_out)
        rows = defaultdict[Pair, list[int]](lambda: [0] * lex.EVIDENCE_COLUMNS)
        seen = defaultdict[str, list[int]](lambda: [0] * lex.FORM_COLUMNS)
        for counts, in_all, column in (
            (pairs, lex.IN_PAIRS, lex.PAIR_SHARE),
            (labels, lex.IN_LABELS, lex.LABEL_SHARE),
        ):
            uses = Counter[str]()
            for (written, _), count in counts.items():
                uses[written] += count
            for (written, standard), count in counts.items():
                kept = counts[written, written]
                if kept < uses[written] or self.trait(written, lex.STANDING) < lex.NAME:
                    seen[written][in_all : in_all + 2] = (
                        _steps(uses[written]),
                        1 + 100 * kept // uses[written],
                    )
                if written != standard:
                    rows[written, standard][column] = 1 + 100 * count // uses[written]
        for pair in rows:
            rows[pair][lex.PAIR_COUNT] = _steps(pairs[pair] + labels[pair])
        for (written, standard), percent in readings.listed.items():
            seen[written][lex.LIST_KEPT] = 1 + readings.listed.get((written, written), 0)
            rows[written, standard][lex.LIST_SHARE] = 1 + percent
        for pair, percent in (dict.fromkeys(self.splits, 10) | readings.suggested).items():
            is_used = (
                pair[0] in self._id_of
                or pair in readings.misspellings
                or len(readings.suggested) < 20_000
            )
            if percent >= 10 and is_used and pair not in hidden:
                rows[pair][lex.SUGGESTED] = percent
        for pair, count in readings.confusable.items():
            rows[pair][lex.CONFUSABLE] = 1 + (count == WELL_KNOWN)
        evidence = EvidenceRows()
        for pair in sorted(
            rows, key=lambda pair: (-sum(rows[pair]) - 50 * rows[pair][lex.CONFUSABLE], pair)
        ):
            if all(pair) and pair[0] != pair[1] and pair[1] not in self._foreign_capitals:
                rows[pair][lex.LISTED_KIND] = self._kinds.get(pair) or self._kind(pair)
                evidence.setdefault(pair[0], {})[pair[1]] = rows[pair]
        stored = store_replacements(seen, evidence)
        forms = decode_all(self.vocabulary.alphabet, words_of(unpacked(stored.forms)))
        stored.forms_seen[lex.FORM_FLAGS] = guard_flags(forms, self.language)
        return stored

    def _kind(self, pair: Pair) -> int:
        """A slip is a small edit that few writers make. What many write, they mean to."""
        (written, standard), readings = pair, self.readings
        in_posts = max(self.trait(written, lex.IN_POSTS), self._least_in_posts)
        is_unpopular = self.trait(standard, lex.IN_POSTS) - in_posts > _UNPOPULAR
        rarer = self.trait(standard, lex.IN_POSTS) - self.trait(written, lex.IN_POSTS)
        is_popular = self.trait(written, lex.IN_POSTS) > 0 and rarer <= 3 * STEPS
        if written[2:] and written.translate(self._lookalikes) == standard:
            return repair_kinds.DISGUISED
        if pair in readings.confusable or (pair in readings.misspellings and is_unpopular):
            is_slip = True
        elif written in readings.deliberate and readings.listed.get((written, written)) != 100:
            is_slip = not readings.deliberate[written]
        elif pair in readings.misspellings and not is_popular:
            is_slip = True
        else:
            edits = OSA.distance(written.translate(self._bases), standard.translate(self._bases))
            is_rare = not is_popular or (len(written) > 6 and rarer > STEPS)
            is_rare &= self.trait(written, lex.STANDING) != lex.RARE_FORM
            is_small = edits <= 1 + (len(written) > 6 and len(standard) - len(written) < 2)
            is_slip = (
                is_rare and is_small and len(written) > 3 and not any(map(str.isdigit, written))
            )
        on_purpose = repair_kinds.ROMANIZED if self._is_romanized else repair_kinds.TEXTING
        return self._kinds.setdefault(pair, repair_kinds.SLIP if is_slip else on_purpose)


def _steps(count: int) -> int:
    return min(round(1 + STEPS * math.log(count)), 255) if count else 0
