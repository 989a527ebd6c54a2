"""Trains the lemma models on treebanks, with frequent words worked out ahead."""

from collections.abc import Mapping, Sequence
from functools import partial
from itertools import islice
from pathlib import Path

import numpy as np
import wordfreq
from scipy.sparse import csr_matrix

import plainly
from plainly.engine.arrays import I32
from plainly.engine.lexemes import Attribute
from plainly.engine.model_file import save_model
from plainly.engine.ragged import ranges
from plainly.engine.spans import take
from plainly.forms import lemma_model
from plainly.forms.dictionary import dictionary_of
from plainly.forms.lemma_model import FEATURES, StoredLemmas
from plainly.forms.lemmas import candidates_of
from plainly.forms.words import words_from
from plainly.training.corpora import read_texts
from plainly.training.forms.augmentation import silver_texts, with_regular_forms
from plainly.training.forms.choices import fit_choices
from plainly.training.forms.lemma_lexicon import LemmaExample, TreebankEvidence, build_lexicon
from plainly.training.treebanks import GoldSentence, Word, read_treebank
from plainly.traits import has_trait, lower_case_of

#: How many frequent words each model lists. English also lists its whole dictionary.
FREQUENT = {"en": 40_000, **dict.fromkeys(["de", "es", "fr", "it", "pt", "ru"], 40_000)}
FREQUENT |= dict.fromkeys(["da", "ga", "hi", "hr", "id", "nl", "pl", "sl", "sv", "tr"], 5_000)
_COMPLETE = {"en"}
_WORDFREQ_CODES = {"hr": "sh", "ga": None}
_FOLDS = 5
#: Everyday text, for languages whose treebanks are small and have few verbs of the first person.
#: French is left out, since it lost 0.1 of treebank accuracy by this.
_RAW = {"it": ["raw/it.commonvoice", "raw/it.xed", "raw/it.more"]}
_RAW_LINES = 15_000  # of each
#: What an example counts for: one from each fold, and from each part of `_silver_records`.
_IMPORTANCE = (*[1.0] * _FOLDS, 0.5, 0.75)
#: The features that say nothing of which word it is.
_CONTEXT_FEATURES = [*range(15, 21), *range(23, 28)]
_RULE_BIAS = 5  # the feature that is the rule alone
_ALONE_EVERY = 7
_SLOTS = _NO_SLOT = 1 << 17
_PENALTY = 2.0
_WEIGHT_STEP = 0.05


def build(data: Path, models: Path, languages: Sequence[str] = tuple(FREQUENT)) -> None:
    (models / "lemmas").mkdir(exist_ok=True)
    for language in languages:
        paths = sorted((data / "treebanks").glob(f"{language}.*.train.conllu.xz"))
        sentences = [sentence for path in paths for sentence in read_treebank(path)]
        code = _WORDFREQ_CODES.get(language, language)
        frequencies = wordfreq.get_frequency_dict(code) if code else {}
        files = (data / f"{name}.txt.xz" for name in _RAW.get(language, ()))
        raw = [line for file in files for line in read_texts(file)[:_RAW_LINES]]
        stored = train_lemmas(
            language, sentences, frequencies, plainly.tokenize(raw, lang=language)
        )
        path = models / "lemmas" / f"{language}.plainly"
        save_model(path, lemma_model.KIND, lemma_model.VERSION, stored)


def train_lemmas(
    language: str,
    sentences: Sequence[GoldSentence],
    frequencies: Mapping[str, float],
    raw: Sequence[list[str]] = (),
) -> StoredLemmas:
    """`frequencies` has the most frequent words first."""
    is_complete = language in _COMPLETE
    dictionary = dictionary_of(language)
    assert dictionary is not None
    texts = [_readings(language, sentence) for sentence in sentences]
    texts = [readings for readings in texts if readings]
    listed = set(filter(_is_plain, islice(frequencies, FREQUENT[language])))
    if is_complete:
        listed |= {
            word.lower()
            for word in dictionary.entries
            if _is_plain(word) and word.lower() in frequencies
        }

    # Each fold is described by the evidence of the others, as new text will be.
    records, rights = [], []
    for fold in range(_FOLDS):
        start, stop = (len(texts) * edge // _FOLDS for edge in (fold, fold + 1))
        evidence = _evidence(texts[:start] + texts[stop:], frequencies)
        held = [reading for readings in texts[start:stop] for reading in readings]
        # Some words stand alone, as they do in word lists and queries.
        held += [[example] for reading in held for example in reading][::_ALONE_EVERY]
        held += [new for reading in held for new in with_regular_forms(dictionary, reading)]
        words = {example.folded for reading in held for example in reading}
        words = {word for word in words if word in listed or word in evidence.lemmas}
        stored = build_lexicon(words, evidence, dictionary, _SLOTS, is_complete)
        record, right = _candidates(language, stored, held)
        record[:, FEATURES] += fold << 24
        records.append(record)
        rights.append(right)
    evidence = _evidence(texts, frequencies)
    stored = build_lexicon(listed | set(evidence.lemmas), evidence, dictionary, _SLOTS, is_complete)
    if raw:
        silver = silver_texts(raw, evidence, dictionary)
        for part, (record, right) in enumerate(_silver_records(language, stored, silver, evidence)):
            record[:, FEATURES] += _FOLDS + part << 24
            records.append(record)
            rights.append(right)

    record = np.concatenate(records)
    slots, columns = np.unique(record[:, :FEATURES], return_inverse=True)
    rows = np.arange(len(record) + 1) * FEATURES
    features = csr_matrix((1.0 * (record[:, :FEATURES] != _NO_SLOT).ravel(), columns.ravel(), rows))
    importance = np.take(_IMPORTANCE, record[:, FEATURES] >> 24) if raw else None
    weights = fit_choices(
        features, record[:, FEATURES], np.concatenate(rights), _PENALTY, importance
    )
    steps = np.clip(np.round(weights / _WEIGHT_STEP), -127, 127)
    stored.weights[slots[slots < _SLOTS]] = steps[slots < _SLOTS]
    return stored


def _silver_records(
    language: str, stored: StoredLemmas, texts: list[list[LemmaExample]], evidence: TreebankEvidence
) -> list[tuple[I32, I32]]:
    """The words that the treebank lacks; then all by their context alone.

    What labelled these words would explain them, and leave the context nothing to teach about
    homographs. So the second time it is hidden, behind a bias that the model does not keep.
    """
    record, right = _candidates(language, stored, texts)
    examples = [example for text in texts for example in text]
    is_labelled = np.array([bool(example.lemma) for example in examples])[record[:, FEATURES]]
    record, right = record[is_labelled], right[is_labelled]
    is_new = np.array([one.folded not in evidence.lemmas for one in examples])[record[:, FEATURES]]
    masked = np.full_like(record, _NO_SLOT)
    masked[:, [*_CONTEXT_FEATURES, FEATURES]] = record[:, [*_CONTEXT_FEATURES, FEATURES]]
    masked[:, 0] = record[:, _RULE_BIAS] + _NO_SLOT + 1
    return [(record[is_new], right[is_new]), (masked, right)]


def _is_plain(word: str) -> bool:
    """Numbers, handles and addresses stay out of the lexicon."""
    is_address = len(word) > 1 and (word[0] in "@#" or "@" in word or "/" in word[2:])
    is_address |= len(word) > 6 and "." in word[:-1]
    return len(word) < 40 and " " not in word and not is_address and not any(map(str.isdigit, word))


def _evidence(
    texts: Sequence[list[list[LemmaExample]]], frequencies: Mapping[str, float]
) -> TreebankEvidence:
    examples = (
        example
        for readings in texts
        for number, reading in enumerate(readings)
        for example in reading
        if _is_plain(example.folded) and (number == 0 or " " in example.lemma)
    )
    return TreebankEvidence(examples, frequencies)


def _readings(language: str, sentence: GoldSentence) -> list[list[LemmaExample]]:
    """The sentence as syntactic words and, if it has fused forms, as it is written."""
    if all(word.lemma is None for word in sentence.words):
        return []
    lower = lower_case_of(language)

    def example(word: Word) -> LemmaExample:
        is_word = any(map(str.isalpha, word.form))
        lemma = word.lemma if word.lemma and is_word and "|" not in word.lemma else word.form
        if "_" not in word.form:  # some treebanks mark the joints of compounds
            lemma = lemma.replace("_", "") or word.form
        return LemmaExample(word.form, lower(word.form).replace("’", "'"), lemma, word.upos or "X")

    words, written = list(map(example, sentence.words)), []
    for token in sentence.tokens:
        inner = list(map(example, token.words))
        if len(inner) > 1 and inner[0].upos == "ADP" and not has_trait(language, "contractions"):
            lemma = " ".join(word.lemma.lower() for word in inner)
            inner = [example(Word(token.form, lemma, "ADP", None, None))]
        written += inner
    return [words] if written == words else [words, written]


def _candidates(
    language: str, stored: StoredLemmas, texts: list[list[LemmaExample]]
) -> tuple[I32, I32]:
    """The features and the place of each candidate, and whether it is right."""
    model = lemma_model.unpack(stored)
    words = words_from([[example.form for example in text] for text in texts], language)
    ids, (facts, (spelled, firsts)) = words.look_up(
        Attribute(partial(candidates_of, lambda _: model))
    )
    sizes = np.diff(firsts)[ids]
    places = np.flatnonzero(sizes > 1).astype(np.int32)
    rows = ranges(firsts[ids[places]], sizes[places])
    slots, unused = np.full((len(rows), FEATURES), _NO_SLOT, np.int32), np.zeros_like(ids)
    lemma_model.choose(model.choices, facts, ids, words.firsts, places, unused, slots)
    lemmas, places = take(spelled, rows).to_list(), places.repeat(sizes[places])
    gold = [example.lemma for text in texts for example in text]
    pairs = list(zip(lemmas, (gold[place] for place in places), strict=True))
    exact = np.array([lemma == wanted for lemma, wanted in pairs])
    caseless = np.array([lemma.lower() == wanted.lower() for lemma, wanted in pairs])
    right = np.where(np.bincount(places, exact)[places] > 0, exact, caseless)
    return np.column_stack((slots, places)), right.astype(np.int32)
