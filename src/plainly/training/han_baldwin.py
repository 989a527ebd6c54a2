"""Trains Han and Baldwin's method on parsed text, without any labelled pairs."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from random import Random
from typing import Any, NamedTuple

import numpy as np

from plainly.engine.arrays import F32, F32Matrix
from plainly.engine.model_file import save_model
from plainly.engine.word_table import table_of
from plainly.normalization.guarded_words import is_offensive
from plainly.normalization.han_baldwin.bank import REACH, Bank, triple_key
from plainly.normalization.han_baldwin.evidence import ContextWord, TokenReader, window_at
from plainly.normalization.han_baldwin.hashed import ID_BITS, STEPS, value_table
from plainly.normalization.han_baldwin.model import FILE_NAME, KIND, VERSION, HanBaldwinModel
from plainly.normalization.han_baldwin.trigrams import TRIPLE, Trigrams
from plainly.normalization.lexicon import STANDARD
from plainly.normalization.noise import Noise
from plainly.normalization.normalizer import LearnedNormalizer, load_normalizer
from plainly.normalization.packed_words import pack_words
from plainly.normalization.shipped import FOLDER
from plainly.normalization.token_classes import FIRST_WORD, TEXT_EDGE, UNKNOWN, class_of
from plainly.tokens.kinds import NUMBER, PUNCT, WORD
from plainly.training.normalization.corpus import Corpus, as_logarithm, read_corpus
from plainly.training.normalization.raw_text import raw_text
from plainly.training.treebanks import GoldSentence, read_treebank

#: A sentence's exemplars are described by the bank of the other folds, as new text will be.
FOLDS = 10
#: A negative exemplar holds one of this many candidates, the likest.
RIVALS = 5
#: The shares of words that teach the detector, that are made noisy, and of names that stay.
DETECTING, NOISY, STAYING = 0.04, 0.025, 0.2
#: The sizes of the trigram model.
WORDS, NGRAMS = 40_000, 130_000


class _Fold(NamedTuple):
    sentences: Sequence[GoldSentence]
    others: Bank


def build(data: Path, models: Path) -> None:
    paths = sorted(data.glob("treebanks/en.*.train.conllu.xz"))
    sentences = [sentence for path in paths for sentence in read_treebank(path)]
    english, raw = load_normalizer(models / FOLDER.name / "en.plainly"), raw_text(data, "en")
    corpus = read_corpus([*raw.prose[::4], *raw.posts], "en")
    trigrams = count_trigrams(corpus, english.standard_words(STANDARD))
    save_model(models / FILE_NAME, KIND, VERSION, train(sentences, trigrams, english))


def count_trigrams(corpus: Corpus, standard: set[str]) -> Trigrams:
    """Over the commonest `standard` words. Any other word is unknown, and breaks an n-gram."""
    forms = [form.lower().replace("’", "'") for form in corpus.types]
    uses = Counter[str]()
    for form, count in zip(forms, np.bincount(corpus.tokens).tolist(), strict=True):
        uses[form] += count * (form in standard)
    words = sorted(word for word, count in uses.most_common(WORDS) if count > 2)
    id_of = {word: at for at, word in enumerate(words, FIRST_WORD)}
    kinds = corpus.kinds.tolist()
    of_types = [
        id_of.get(form) or class_of(kind, form) for form, kind in zip(forms, kinds, strict=True)
    ]
    ids = np.insert(np.array(of_types)[corpus.tokens], np.repeat(corpus.firsts, 2), TEXT_EDGE)
    pairs, known = ids[:-1] << ID_BITS | ids[1:], ids != UNKNOWN
    triples = TRIPLE | pairs[:-1] << ID_BITS | ids[2:]
    keys, counts = [], []
    for grams in (pairs[known[:-1] & known[1:]], triples[known[:-2] & known[1:-1] & known[2:]]):
        unique, seen = np.unique(grams, return_counts=True)
        kept = np.argsort(-seen, kind="stable")[:NGRAMS]
        keys.append(unique[kept])
        counts.append(seen[kept])
    return Trigrams(
        pack_words(words),
        as_logarithm(np.bincount(ids, minlength=FIRST_WORD + len(words)), STEPS),
        np.array([0] * FIRST_WORD + [not is_offensive(word, "en") for word in words], np.uint8),
        value_table(np.concatenate(keys), as_logarithm(np.concatenate(counts), STEPS)),
        int(as_logarithm(len(ids), STEPS)),
    )


def train(
    sentences: Sequence[GoldSentence], trigrams: Trigrams, english: LearnedNormalizer
) -> HanBaldwinModel:
    """Sentences without a tree are left out."""
    from sklearn.svm import LinearSVC

    parsed = [sentence for sentence in sentences if sentence.words[0].head is not None]
    uses = Counter(form for sentence in parsed for form in _forms(sentence))
    words = sorted(w for w, count in uses.items() if count > 1 and w.replace("'", "").isalpha())
    ids = {word: at for at, word in enumerate(words)}
    parts = [parsed[fold::FOLDS] for fold in range(FOLDS)]
    counts = [
        Counter(key for sentence in part for key in _triples(sentence, ids)) for part in parts
    ]
    total = sum(counts, Counter[int]())
    folds = [_Fold(part, _bank(total - own, ids)) for part, own in zip(parts, counts, strict=True)]

    exemplars = _Exemplars(TokenReader(trigrams, words, english.lacks))
    pairs = [pair for fold in folds for pair in exemplars.for_detection(fold)]
    svm = LinearSVC(dual=False).fit(np.concatenate(pairs), np.tile([1, 0], len(pairs)))
    detector, bias = svm.coef_[0].astype(np.float32), float(svm.intercept_[0])
    choices = [case for fold in folds for case in exemplars.for_selection(fold, detector, bias)]
    return HanBaldwinModel(_bank(total, ids), trigrams, detector, bias, _fit_selector(choices))


def _forms(sentence: GoldSentence) -> list[str]:
    return [token.form.lower().replace("’", "'") for token in sentence.tokens]


def _triples(sentence: GoldSentence, ids: dict[str, int]) -> Iterator[int]:
    """Dependencies between surface tokens, since those are what a normalizer meets."""
    forms = _forms(sentence)
    token_of = [at for at, token in enumerate(sentence.tokens) for _ in token.words]
    for word, at in zip(sentence.words, token_of, strict=True):
        first, second = sorted((at, token_of[word.head - 1] if word.head else at))
        if 0 < second - first <= REACH and forms[first] in ids and forms[second] in ids:
            yield triple_key(ids[forms[first]], ids[forms[second]], second - first)


def _bank(counts: Counter[int], ids: dict[str, int]) -> Bank:
    keys = np.array(list(counts), np.int64)
    return Bank(table_of(list(ids)), value_table(keys, as_logarithm(list(counts.values()), STEPS)))


class _Exemplars:
    def __init__(self, reader: TokenReader) -> None:
        self._reader, self._random, self._noise = reader, Random(0), Noise("en")
        self._row_of = reader.dictionary.row_of
        self._as_unknown = cache(reader.as_unknown)

    def for_detection(self, fold: _Fold) -> Iterator[F32Matrix]:
        """Two rows each: a word in its place, and one of its confusion candidates there."""
        for sentence in fold.sentences:
            for at, form in enumerate(_forms(sentence)):
                if form not in self._row_of or self._random.random() >= DETECTING:
                    continue
                if confusions := self._as_unknown(form).confusions:
                    likest = np.argsort(-confusions.likeness.sum(axis=1), kind="stable")[:RIVALS]
                    rival = self._random.choice(confusions.rows[likest].tolist())
                    rows = np.array([self._row_of[form], rival], np.int32)
                    yield self._reader.evidence(fold.others, self._window(sentence, at), rows).fit

    def for_selection(self, fold: _Fold, detector: F32, bias: float) -> Iterator[tuple[Any, Any]]:
        """The scores of a token's candidates, and which of them, if any, is right."""
        for sentence in fold.sentences:
            for at, token, answer in self._unknown_words(sentence):
                if token.confusions:
                    rows = token.confusions.rows
                    evidence = self._reader.evidence(fold.others, self._window(sentence, at), rows)
                    yield evidence.scores(token, evidence.fit @ detector + bias), rows == answer

    def _unknown_words(self, sentence: GoldSentence) -> Iterator[tuple[int, ContextWord, int]]:
        """Words made noisy, with their rows in the dictionary; and names, which have no answer."""
        for at, (form, token) in enumerate(zip(_forms(sentence), sentence.tokens, strict=True)):
            chance = self._random.random()
            if token.words[0].upos == "PROPN":
                if chance < STAYING and form.isalpha():
                    yield at, self._as_unknown(form), -1
            elif chance < NOISY and form in self._row_of:
                written = self._noise.word(form, self._random).written
                yield at, self._reader.read([written], [WORD])[0], self._row_of[form]

    def _window(self, sentence: GoldSentence, at: int) -> list[ContextWord]:
        first = max(at - REACH, 0)
        forms = _forms(sentence)[first : at + REACH + 1]
        kinds = [WORD if f[0].isalpha() else NUMBER if f[0].isdigit() else PUNCT for f in forms]
        return window_at(self._reader.read(forms, kinds), at - first)


def _fit_selector(choices: Sequence[tuple[Any, Any]]) -> F32:
    """Logistic regression over each token's candidates and, with a score of 0, its staying."""
    from scipy.optimize import minimize

    scores, right = (np.concatenate(side) for side in zip(*choices, strict=True))
    owners = np.repeat(np.arange(len(choices)), [len(rows) for rows, _ in choices])
    scores = scores.astype(np.float64)
    observed = scores[right].sum(axis=0)

    def loss(weights: Any) -> tuple[float, Any]:
        odds = np.exp(np.minimum(scores @ weights, 200))
        totals = 1 + np.bincount(owners, odds)
        value = np.log(totals).sum() - observed @ weights + weights @ weights / 100
        return value, (odds / totals[owners]) @ scores - observed + weights / 50

    weights: F32 = minimize(loss, np.zeros(scores.shape[1]), jac=True).x.astype(np.float32)
    return weights
