import itertools
import random

import numpy as np
import pytest

from plainly.language.feature_table import LEVELS, find_feature, is_sound, label_of
from plainly.language.standalone import predict
from plainly.training.language import assembly
from plainly.training.language.balance import letter_scores
from plainly.training.language.letter_model import letter_model
from plainly.training.language.lexicon import count_source, lexicon_of, with_loans
from plainly.training.language.likeness import mislabelled
from plainly.training.language.packing import weights_table
from plainly.training.language.scripts import shipped_alphabet
from plainly.training.language.shipped import made_quick
from plainly.training.language.sources import TextSource
from plainly.training.language.texting import texted_forms
from plainly.training.language.tuning import Hyperparameters, tuned
from plainly.training.language.vocabulary import grams_of, read_words

ALPHABET = shipped_alphabet()
LETTERS = {"en": "thwoeri", "fi": "kaltuis", "de": "schnber", "ru": "привета", "bg": "щъмнока"}


def words_in(label, seed, count=4000):
    chance = random.Random(seed)
    return ["".join(chance.sample(LETTERS[label], chance.randint(2, 5))) for _ in range(count)]


def counted(label, seed):
    return count_source(ALPHABET, TextSource("made up", words_in(label, seed, 20_000)))


@pytest.mark.parametrize("size", [1, 15, 16, 17, 3000])
@pytest.mark.parametrize("entries_per_bucket", [1, 8, 100])
def test_a_table_gives_back_each_feature_best_first(size, entries_per_bucket):
    chance = np.random.default_rng(size)
    # Distinct fingerprints, the lowest and the highest among them.
    features = np.linspace(-(1 << 14), (1 << 14) - 1, size // 5 + 1).astype(np.int64) << 49
    features |= chance.integers(1 << 32, size=len(features))
    codes, labels = chance.choice(features, size), chance.integers(1, 300, size)
    table = weights_table(codes, labels, chance.normal(size=size), entries_per_bucket)
    assert is_sound(table, 300, rows=False)
    for code in features.tolist():
        entries = table.entries[slice(*find_feature(table, code))]
        assert sorted(map(label_of, entries.tolist())) == sorted(labels[codes == code])
        assert (np.diff(table.weights[entries % LEVELS]) <= 0).all()


@pytest.mark.parametrize("least_gain", [0.0, 3.0])
def test_a_letter_model_sums_to_one_over_all_words(least_gain):
    chance = random.Random(0)
    seen = ["".join(chance.sample("abc", chance.choice([1, 1, 2, 3]))) for _ in range(300)]
    model = letter_model(read_words(ALPHABET, seen)[0], np.ones(300), (1, 1, 1), 4, least_gain)
    weights = dict(zip(model.codes.tolist(), model.weights, strict=True))
    every = ["".join(word) for n in range(1, 7) for word in itertools.product("abc", repeat=n)]
    words = read_words(ALPHABET, [w for w in every if not any(c * 3 in w for c in "abc")])[0]
    steps = [model.per_letter + sum(weights.get(g, 0) for g in row) for row in grams_of(words, 3)]
    logs = [model.per_word + sum(steps[a + 1 : b]) for a, b in itertools.pairwise(words.offsets)]
    assert np.exp(logs).sum() == pytest.approx(1, abs=0.06)


def test_the_tables_score_letters_as_each_labels_own_model_does(monkeypatch):
    """Enough labels share these n-grams for them to become rows, some with negative costs."""
    chance = random.Random(0)
    stems = ["".join(chance.sample("abcdefghijkl", 7)) for _ in range(60)]
    lexicons = {}
    for label in ("en", "de", "fr", "it", "nl", "pl", "sv"):
        made = [chance.choice(stems) + chance.choice(stems)[:3] for _ in range(3000)]
        lexicons[label] = lexicon_of(
            [count_source(ALPHABET, TextSource("made up", made))], ALPHABET
        )
    monkeypatch.setattr(assembly, "balanced", lambda model, *_: model)
    identifier = assembly.assemble(lexicons, ALPHABET, 3, 20_000)
    assert len(identifier.model.rows)
    words = read_words(ALPHABET, stems)[0]
    own, _ = assembly._spelling(lexicons["de"], 3)
    weights = dict(zip(own.codes.tolist(), own.weights, strict=True))
    steps = [own.per_letter + sum(weights.get(g, 0) for g in row) for row in grams_of(words, 5)]
    exact = np.array([sum(steps[a + 1 : b]) for a, b in itertools.pairwise(words.offsets)])
    found = letter_scores(identifier.model, words)[:, identifier.labels.index("de")]
    assert np.ptp(found - assembly._LETTER_SCALE * exact) < 0.8


def test_texted_forms_combine_up_to_two_habits():
    assert {"workin", "wrking", "wrkin"} <= set(texted_forms("working"))
    assert "working" not in texted_forms("working")
    assert texted_forms("on") == []


def test_a_mislabelled_source_is_found():
    counts = {label: {"a": counted(label, 1), "b": counted(label, 2)} for label in LETTERS}
    counts["fi"]["c"] = counted("de", 3)
    assert mislabelled(counts) == {("fi", "c"): "de"}


def test_a_word_that_a_borrower_uses_no_more_than_its_lender_is_the_lenders():
    def lexicon(text):
        return lexicon_of([count_source(ALPHABET, TextSource("made up", [text] * 50))], ALPHABET)

    lender = lexicon("i know my way")
    words, probabilities = with_loans(lexicon("i i dey sabi"), [(lender, 0.25)])
    found = dict(zip(words.to_list(), probabilities, strict=True))
    assert found["know"] < found["i"] < lender.probabilities.min()
    assert found["dey"] > found["i"]


def test_an_assembled_model_tells_made_up_languages_apart():
    lexicons = {label: lexicon_of([counted(label, 1)], ALPHABET) for label in LETTERS}
    identifier = made_quick(
        tuned(assembly.assemble(lexicons, ALPHABET, 3, 10_000), Hyperparameters()), lexicons
    )
    texts = [" ".join(words_in(label, 9, 6)) for label in LETTERS]
    found = predict(identifier, texts, identifier.log_prior()).labels
    assert [identifier.labels[label] for label in found] == list(LETTERS)
