import math
import pickle
import random
from collections import Counter

import numpy as np
import pytest

import plainly
from plainly import InputError, LanguageClassifier, ModelError
from plainly.engine.model_file import save_model
from plainly.language.identifier import load_identifier
from plainly.language.model import KIND, VERSION

TEXTS = [
    "English Wikipedia editor",
    "free English Wikipedia",
    "Wikipedia editor",
    "español de Wikipedia",
]
LABELS = ["en", "en", "en", "es"]
SANSKRIT = (
    "kshetra kshama moksha raksha prakriti pratima priya dharma karma shanti satya vidya "
    "samata mitrata kshatriya shiksha chitra putra yatra mantra sundara namaskara ananda"
)
ENGLISH = (
    "quickly window morning weather through kitchen friendly walking brought little should "
    "people yellow garden thinking because between another evening flower bridge strength knowledge"
)


def word_classifier(method, features="ngrams"):
    sanskrit, english = SANSKRIT.split(), ENGLISH.split()
    labels = ["sa"] * len(sanskrit) + ["en"] * len(english)
    return LanguageClassifier(method, features).fit(sanskrit + english, labels)


def test_the_worked_example_of_naive_bayes():
    classifier = LanguageClassifier("bayes", "words").fit(TEXTS, LABELS)
    scores = classifier.scores("Wikipedia español el")
    joint = {label: round(math.exp(score), 6) for label, score in scores.items()}
    assert joint == {"en": 0.001093, "es": 0.001372}
    assert classifier.predict("Wikipedia español el") == "es"


def test_without_smoothing_an_unseen_word_rules_a_label_out():
    classifier = LanguageClassifier("bayes", "words", alpha=0).fit(TEXTS, LABELS)
    assert classifier.scores("Wikipedia español el") == {"en": -math.inf, "es": -math.inf}
    assert classifier.predict(["Wikipedia español el", "Wikipedia el"]) == ["und", "und"]
    assert classifier.rank("Wikipedia español") == [("es", pytest.approx(1))]


@pytest.mark.parametrize("features", ["ngrams", "both"])
@pytest.mark.parametrize("method", ["bayes", "maxent", "svm"])
def test_character_ngrams_classify_a_single_word(method, features):
    classifier = word_classifier(method, features)
    best = classifier.rank("kshiprata")[0]
    assert best.lang == "sa"
    assert best.confidence > 0.9
    assert classifier.predict("thoughtfully") == "en"


def features_of(text, features, shortest, longest):
    found = []
    for word in text.split():
        marked = f"${word}$"
        if features != "ngrams":
            found.append(("word", word))
        for n in range(shortest, longest + 1) if features != "words" else ():
            found += [marked[at : at + n] for at in range(len(marked) - n + 1)]
    return found


@pytest.mark.parametrize("features", ["words", "ngrams", "both"])
@pytest.mark.parametrize(("alpha", "ngrams"), [(1, (2, 5)), (0.1, (1, 3)), (2, (4, 8))])
def test_naive_bayes_equals_its_definition(features, alpha, ngrams):
    chance = random.Random(1)

    def text():
        syllables = ["ka", "to", "mi", "na", "жу", "é"]
        return " ".join("".join(chance.sample(syllables, chance.randint(1, 3))) for _ in range(4))

    texts, labels = [text() for _ in range(30)], chance.choices("abc", k=30)
    counts = {label: Counter() for label in "abc"}
    for one, label in zip(texts, labels, strict=True):
        counts[label].update(features_of(one, features, *ngrams))
    size = len(sum(counts.values(), Counter()))
    classifier = LanguageClassifier("bayes", features, ngrams=ngrams, alpha=alpha)
    classifier.fit(texts, labels)
    for one in (text() + " zq" for _ in range(10)):
        expected = {
            label: math.log(labels.count(label) / len(labels))
            + sum(
                math.log((seen[feature] + alpha) / (seen.total() + alpha * size))
                for feature in features_of(one, features, *ngrams)
            )
            for label, seen in counts.items()
        }
        assert classifier.scores(one) == pytest.approx(expected, rel=1e-5)


def test_maximum_entropy_equals_scikit_learn():
    from sklearn.feature_extraction.text import CountVectorizer
    from sklearn.linear_model import LogisticRegression

    words = f"{SANSKRIT} {ENGLISH}".split()
    labels = [str(row * 3 // len(words)) for row in range(len(words))]
    vectorizer = CountVectorizer(analyzer=lambda text: features_of(text, "ngrams", 2, 5))
    reference = LogisticRegression().fit(vectorizer.fit_transform(words), labels)
    ranked = LanguageClassifier("maxent", "ngrams").fit(words, labels).rank("kshiprata window")
    expected = reference.predict_proba(vectorizer.transform(["kshiprata window"]))[0]
    assert [confidence for _, confidence in sorted(ranked)] == pytest.approx(expected, abs=0.01)


def test_a_saved_model_gives_the_same_answers(tmp_path):
    classifier, path = word_classifier("svm"), tmp_path / "my.model"
    classifier.save(path)
    expected, pipeline = classifier.rank("kshiprata"), plainly.Pipeline(language=path)
    assert LanguageClassifier.load(path).rank("kshiprata") == expected
    assert pickle.loads(pickle.dumps(classifier)).rank("kshiprata") == expected
    assert pipeline.rank_languages("kshiprata") == expected
    assert pipeline.detect("kshiprata", languages=["en"]) == "en"
    with pytest.raises(InputError, match="en, sa"):
        pipeline.detect("kshiprata", languages=["de"])


@pytest.mark.parametrize(
    ("misuse", "cause"),
    [
        (lambda: LanguageClassifier("forest"), "bayes, maxent, svm"),
        (lambda: LanguageClassifier(ngrams=(3, 2)), "ngrams"),
        (lambda: LanguageClassifier(alpha=-1), "alpha"),
        (lambda: LanguageClassifier().predict("a"), "fit"),
        (lambda: LanguageClassifier().fit(TEXTS, LABELS[1:]), "4 texts but 3 labels"),
        (lambda: LanguageClassifier().fit(TEXTS, ["en"] * 4), "not 1"),
        (lambda: LanguageClassifier().fit(["a", None], ["x", "y"]), "index 1"),
        (lambda: LanguageClassifier().fit(["a", "b"], ["x", "und"]), "und"),
        (lambda: LanguageClassifier().fit(["1", "?"], ["x", "y"]), "no words"),
    ],
)
def test_misuse_is_named(misuse, cause):
    with pytest.raises(InputError, match=cause):
        misuse()


@pytest.mark.parametrize(
    "damage",
    [
        lambda m: m._replace(prior=m.prior[:-1]),
        lambda m: m._replace(lift=m.lift * np.nan),
        lambda m: m._replace(scripts=m.scripts + 9),
        lambda m: m._replace(words=m.words._replace(buckets=m.words.buckets[::-1].copy())),
        lambda m: m._replace(words=m.words._replace(entries=m.words.entries | 0x4000)),
        lambda m: m._replace(grams=m.grams._replace(weights=m.grams.weights[:5])),
        lambda m: m._replace(alphabet=m.alphabet._replace(letters=m.alphabet.letters | 1 << 29)),
        lambda m: m._replace(heirs=m.heirs._replace(firsts=m.heirs.firsts + 1)),
        lambda m: m._replace(ready_slots=m.ready_slots + 1),
    ],
)
def test_tables_that_would_lead_a_kernel_astray_are_refused(tmp_path, damage):
    path = tmp_path / "my.model"
    word_classifier("bayes", "both").save(path)
    good = load_identifier(path)
    save_model(tmp_path / "bad.model", KIND, VERSION, damage(good.model), {"labels": good.labels})
    with pytest.raises(ModelError, match="damaged"):
        load_identifier(tmp_path / "bad.model")
