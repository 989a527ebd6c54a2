"""Trains the context network on prose, and on posts with their known repairs made.

Each word is told from a sample of other words (sampled softmax, Jean et al. 2015), and from one
rival that it is easily confused with. Both are drawn by frequency, so that scores are PMI.
"""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from plainly.engine.arrays import F32, I32, I64, U8, F32Matrix, I32Matrix
from plainly.engine.kernel import kernel
from plainly.engine.texts import Texts, from_strings
from plainly.engine.word_table import WordTable, table_of
from plainly.normalization import context_network as net
from plainly.normalization import lexicon
from plainly.normalization.alphabet import ROW, Alphabet, encode, encode_all
from plainly.normalization.context_network import PARTS, REACH, StoredNetwork
from plainly.normalization.packed_words import pack_words
from plainly.tokens.kinds import KIND_TRAITS, LEXICAL, SIGN
from plainly.training.normalization.corpus import Corpus
from plainly.training.normalization.cues import find_cues
from plainly.training.normalization.readings import Readings, variants
from plainly.training.normalization.vocabulary import LEAST_IN_POSTS, TrainingVocabulary

_BATCH, _SAMPLED = 512, 96
_ROW_RATE, _DENSE_RATE = 0.12, 0.003
#: The share of context words that are hidden, so that endings learn to stand in for rare words.
_DROPOUT = 0.08
_MOST_PASSES = 6
#: Commoner words than this are sampled less, unless they have rivals.
_COMMON = 1e-3
#: Vectors are stored in steps of this share of their spread, which deflates to about four bits.
_STEP = 0.3
#: In place of the standard form of a word that is surely noise, but may stand for several.
_NOISE = " "
_PLACES = np.array([*range(-REACH, 0), *range(1, REACH + 1)])


class NetworkSize(NamedTuple):
    words: int
    dimensions: int
    units: int
    millions: float  # of examples


class _Text(NamedTuple):
    types: I32  # per token, with REACH edges of type 0 around each text
    targets: I32  # per token: the standard word to predict there, or 0
    input_rows: I32Matrix  # per type
    output_rows: I32Matrix  # per target


def train_network(
    vocabulary: TrainingVocabulary,
    readings: Readings,
    prose: Corpus,
    posts: Corpus,
    size: NetworkSize,
) -> StoredNetwork:
    alphabet = vocabulary.alphabet
    written = ["", *prose.types, *posts.types]
    kinds = np.concatenate([[0], prose.kinds, posts.kinds]).astype(np.uint8)
    is_lexical = (KIND_TRAITS[kinds] & LEXICAL > 0).tolist()
    words = encode_all(
        alphabet, [w if wanted else "" for w, wanted in zip(written, is_lexical, strict=True)]
    )
    tokens = np.concatenate([prose.tokens + 1, posts.tokens + 1 + len(prose.types)])
    firsts = np.concatenate([prose.firsts[:-1], posts.firsts + len(prose.tokens)]).astype(np.int64)

    groups = _rival_groups(vocabulary, readings)
    standard, of_types, is_noise = _standard_forms(
        vocabulary, readings, words, 1 + len(prose.types)
    )
    targets = of_types[tokens]
    # Whoever writes one word carelessly may have written a real word for its rival too.
    text_of = np.repeat(np.arange(len(firsts) - 1, dtype=np.int32), np.diff(firsts))
    is_careless = np.bincount(text_of[is_noise[tokens]], minlength=len(firsts)) > 0
    has_rival = np.array([word in groups for word in standard], bool)
    targets[is_careless[text_of] & has_rival[targets] & ~is_noise[tokens]] = 0

    bases = [base or None for base in alphabet.bases[:128].tolist()]
    inputs = _commonest([word.translate(bases) for word in words], tokens, size.words)
    outputs = _commonest(standard, targets, size.words * (2 if size.dimensions > 48 else 1))
    edges = np.repeat(firsts, REACH)
    text = _Text(
        np.insert(tokens, edges, 0).astype(np.int32),
        np.insert(targets, edges, 0),
        np.zeros((len(written), PARTS), np.int32),
        np.zeros((len(standard), PARTS), np.int32),
    )
    word, draft = np.zeros((2, ROW), np.uint8)
    _fill_inputs(
        alphabet, table_of(inputs), from_strings(written), kinds, word, draft, text.input_rows
    )
    _fill_outputs(table_of(outputs), from_strings([*standard, " " * 8]), text.output_rows)
    trainer = _Trainer(text, _Rivals(standard, groups, targets), len(inputs), len(outputs), size)
    trainer.train(has_rival)
    return trainer.stored(inputs, outputs, find_cues(readings.confusable, words, text.types))


def _rival_groups(vocabulary: TrainingVocabulary, readings: Readings) -> dict[str, list[str]]:
    """Each word's rivals, and itself."""
    in_prose, groups = (
        vocabulary.traits[:, lexicon.IN_PROSE].tolist(),
        defaultdict[str, list[str]](list),
    )
    for group in variants(vocabulary):
        words = [vocabulary.words[at] for at in group if in_prose[at]]
        groups.update({word: list(words) for word in words if len(words) > 1})
    for word, rival in sorted(readings.confusable):
        groups[word] = list(dict.fromkeys([*groups[word], word, rival]))
    return groups


def _standard_forms(
    vocabulary: TrainingVocabulary, readings: Readings, words: list[str], first_of_posts: int
) -> tuple[list[str], I32, NDArray[np.bool_]]:
    """The standard words; each type's, or 0 if in doubt; and whether a type is plainly noise."""
    traits = vocabulary.traits.astype(int)
    bias = traits[:, lexicon.IN_POSTS] - np.maximum(traits[:, lexicon.IN_PROSE], 7 * lexicon.STEPS)
    is_standard = (traits[:, lexicon.STANDING] > 0) | (traits[:, lexicon.IN_PROSE] > 0)
    is_standard &= (bias < 4 * lexicon.STEPS) | (traits[:, lexicon.STANDING] == lexicon.STANDARD)
    meant = {word: word for word, kept in zip(vocabulary.words, is_standard, strict=True) if kept}
    for group in variants(vocabulary):
        best = max(group, key=lambda at: traits[at, lexicon.IN_PROSE])
        for at in group:
            rarer = traits[best, lexicon.IN_PROSE] - traits[at, lexicon.IN_PROSE]
            if rarer > 3 * lexicon.STEPS and traits[at, lexicon.STANDING] < lexicon.STANDARD:
                meant[vocabulary.words[at]] = vocabulary.words[best] if len(group) == 2 else _NOISE
    for word, shares in readings.shares().items():
        best_form = max(shares, key=lambda form: shares[form])
        if shares[best_form] >= 0.85 and (best_form, word) not in readings.confusable:
            meant[word] = best_form
        elif not any((word, form) in readings.confusable for form in shares):
            meant[word] = _NOISE if shares.get(word, 0) < 0.2 else ""
    forms = [*words[:first_of_posts], *(meant.get(word, "") for word in words[first_of_posts:])]
    ids = {"": 0}
    of_types = [0 if " " in form else ids.setdefault(form, len(ids)) for form in forms]
    is_noise = [form not in ("", word) for word, form in zip(words, forms, strict=True)]
    return list(ids), np.array(of_types, np.int32), np.array(is_noise, bool)


def _commonest(forms: Sequence[str], tokens: I32, most: int) -> list[str]:
    counts = defaultdict[str, int](int)
    for form, count in zip(forms, np.bincount(tokens, minlength=len(forms)).tolist(), strict=True):
        counts[form] += count
    ranked = sorted((form for form in counts if form), key=lambda form: -counts[form])
    return sorted(form for form in ranked[:most] if counts[form] > LEAST_IN_POSTS)


@kernel
def _fill_inputs(
    alphabet: Alphabet,
    words: WordTable,
    types: Texts,
    kinds: U8,
    word: U8,
    draft: U8,
    out: I32Matrix,
) -> None:
    for at in range(1, len(out)):
        start, traits = types.offsets[at], KIND_TRAITS[kinds[at]]
        if traits & LEXICAL:
            size, casing, _ = encode(alphabet, types.data, start, types.offsets[at + 1], word)
            net.input_rows(words, alphabet.bases, word, 0, size, casing, draft, out[at])
        else:
            out[at, 0] = net.sign_row(kinds[at], traits & SIGN > 0, types.data[start])


@kernel
def _fill_outputs(words: WordTable, forms: Texts, out: I32Matrix) -> None:
    for at in range(len(out)):
        net.output_rows(words, forms.data, forms.offsets[at], forms.offsets[at + 1], out[at])


class _Rivals:
    """Draws for each target another word of its group, by frequency; or itself, if it has none."""

    def __init__(self, standard: list[str], groups: dict[str, list[str]], targets: I32) -> None:
        counts = np.bincount(targets, minlength=len(standard)).tolist()
        id_of = {word: at for at, word in enumerate(standard)}
        members, ends, self._share = [], [], np.zeros(len(standard))
        for at, word in enumerate(standard):
            others = [id_of[x] for x in groups.get(word, ()) if x in id_of and x != word] or [at]
            weights = np.cumsum([counts[x] + 1 for x in others]) if others[1:] else [1]
            members += others
            ends += [at + weight / weights[-1] for weight in weights]
            self._share[at] = sum(counts[x] + 1 for x in others)
        self._members, self._ends = np.array(members, np.int32), np.array(ends)

    def draw(self, targets: I32, random: np.random.Generator) -> tuple[I32, F32]:
        """The rivals, and the log odds by which leaving the target out of the draw favours it."""
        places = np.searchsorted(self._ends, targets + random.random(len(targets)), side="right")
        rivals = self._members[np.minimum(places, len(self._members) - 1)]
        return rivals, np.log(self._share[rivals] / self._share[targets]).astype(np.float32)


class _Embeddings:
    """Vectors that are trained a few at a time, by Adagrad with one accumulator a row."""

    def __init__(self, count: int, size: int, random: np.random.Generator) -> None:
        self.vectors = random.normal(0, 0.03, (count, size)).astype(np.float32)
        self._squares = np.full(count, 0.02, np.float32)

    def sums(self, rows: I32Matrix) -> F32Matrix:
        out = np.zeros((len(rows), self.vectors.shape[1]), np.float32)
        _add_rows(self.vectors, rows, out)
        return out

    def step(self, rows: I32Matrix, gradients: F32Matrix, rate: float) -> None:
        squares = np.einsum("ij,ij->i", gradients, gradients) / np.float32(gradients.shape[1])
        _adagrad(self.vectors, self._squares, rows, gradients, squares, rate)

    def quantized(self) -> tuple[NDArray[np.int8], float]:
        step = float(_STEP * self.vectors.std())
        return np.clip((self.vectors / step).round(), -127, 127).astype(np.int8), step


@kernel
def _add_rows(vectors: F32Matrix, rows: I32Matrix, out: F32Matrix) -> None:
    for item in range(len(rows)):
        for row in rows[item]:
            for at in range(out.shape[1]):
                out[item, at] += vectors[row, at]


@kernel
def _adagrad(
    vectors: F32Matrix, sums: F32, rows: I32Matrix, gradients: F32Matrix, squares: F32, rate: float
) -> None:
    for item in range(len(rows)):
        for row in rows[item]:
            sums[row] += squares[item]
            step = np.float32(rate) / np.sqrt(sums[row])
            for at in range(gradients.shape[1]):
                vectors[row, at] -= step * gradients[item, at]


class _Trainer:
    def __init__(
        self, text: _Text, rivals: _Rivals, inputs: int, outputs: int, size: NetworkSize
    ) -> None:
        self._text, self._rivals, self._size = text, rivals, size
        self._random = random = np.random.default_rng(0)
        self._inputs = _Embeddings(net.RARE_INPUT + 1 + inputs, size.dimensions, random)
        self._outputs = _Embeddings(net.RARE_OUTPUT + 1 + outputs, size.dimensions, random)
        shapes = (2 * REACH * size.dimensions, size.units), (size.units, size.dimensions)
        self._dense = [random.normal(0, n**-0.5, (n, m)).astype(np.float32) for n, m in shapes]
        self._dense += [np.zeros(m, np.float32) for _, m in shapes]
        self._moments = [[np.zeros_like(x), np.zeros_like(x)] for x in self._dense]
        self.losses: list[float] = []

    def train(self, has_rival: NDArray[np.bool_]) -> None:
        targets, random = self._text.targets, self._random
        places = np.flatnonzero(targets).astype(np.int32)
        shares = np.bincount(targets, minlength=len(has_rival)) / max(len(places), 1)
        chances = np.sqrt(_COMMON * np.where(has_rival, 8, 1) / np.maximum(shares, 1e-12))
        wanted, passes = int(self._size.millions * 1e6), list[I32]()
        while len(passes) < _MOST_PASSES and sum(map(len, passes)) < wanted:
            kept = (
                random.random(len(places), np.float32) < chances.astype(np.float32)[targets[places]]
            )
            passes.append(random.permutation(places[kept]))
        order = np.concatenate(passes)[:wanted]
        for step, start in enumerate(range(0, len(order) - _BATCH + 1, _BATCH), 1):
            slowing = min(1.0, step / 50, 0.05 + 2 * (1 - start / len(order)))
            self._step(order[start : start + _BATCH].astype(np.int64), step, slowing)

    def _step(self, places: I64, step: int, slowing: float) -> None:
        text, (hidden, projection, hidden_bias, projection_bias) = self._text, self._dense
        rows = text.input_rows.take(text.types.take((places[:, None] + _PLACES).ravel()), axis=0)
        dropped = self._random.integers(len(rows), size=int(_DROPOUT * len(rows)))
        rows[dropped, 0] = np.minimum(rows[dropped, 0], net.RARE_INPUT)
        contexts = self._inputs.sums(rows).reshape(len(places), -1)
        units = np.maximum(contexts @ hidden + hidden_bias, 0)
        vectors = units @ projection + projection_bias

        targets = text.targets[places]
        rivals, head_start = self._rivals.draw(targets, self._random)
        word_rows = text.output_rows.take(np.concatenate([targets, rivals]), axis=0)
        words = self._outputs.sums(word_rows)
        own, rival, sampled = words[:_BATCH], words[_BATCH:], words[:_SAMPLED]
        scores = np.einsum("ij,ij->i", vectors, own)
        odds = np.exp(np.minimum(vectors @ sampled.T - scores[:, None], 30))
        np.fill_diagonal(odds, 0)
        right = 1 / (1 + odds.sum(axis=1))
        odds *= right[:, None]
        lead = scores - np.einsum("ij,ij->i", vectors, rival) + head_start
        missed = (rivals != targets) / (1 + np.exp(np.minimum(lead, 30)))
        self.losses.append(float(-np.log(right).mean()))

        pull = (right - 1 - missed)[:, None]
        by_vector = pull * own + missed[:, None] * rival + odds @ sampled
        by_word = np.concatenate([pull * vectors, missed[:, None] * vectors])
        by_word[:_SAMPLED] += odds.T @ vectors
        by_unit = (by_vector @ projection.T) * (units > 0)
        self._outputs.step(word_rows, by_word, _ROW_RATE * slowing)
        self._inputs.step(rows, (by_unit @ hidden.T).reshape(len(rows), -1), _ROW_RATE * slowing)
        gradients = contexts.T @ by_unit, units.T @ by_vector, by_unit.sum(0), by_vector.sum(0)
        self._adam(gradients, _DENSE_RATE * slowing * (1 - 0.99**step) ** 0.5)

    def _adam(self, gradients: Sequence[F32], rate: float) -> None:
        for weights, gradient, (mean, square) in zip(
            self._dense, gradients, self._moments, strict=True
        ):
            mean += 0.1 * (gradient - mean)
            square += 0.01 * (gradient * gradient - square)
            weights -= rate * mean / (np.sqrt(square) + 1e-6)

    def stored(
        self, input_words: list[str], output_words: list[str], cues: list[str]
    ) -> StoredNetwork:
        (inputs, input_step), (outputs, output_step) = (
            rows.quantized() for rows in (self._inputs, self._outputs)
        )
        hidden, projection, hidden_bias, projection_bias = self._dense
        hidden_step, projection_step = (float(np.abs(x).max()) / 127 for x in (hidden, projection))
        return StoredNetwork(
            pack_words(input_words),
            pack_words(output_words),
            inputs,
            outputs,
            np.ascontiguousarray((hidden.T / hidden_step).round().astype(np.int8)),
            hidden_bias,
            (projection / projection_step).round().astype(np.int8),
            projection_bias * np.float32(output_step),
            hidden_step * input_step,
            projection_step * output_step,
            pack_words(cues),
        )
