import pickle

import pytest

import plainly
from plainly.normalization.guarded_words import is_offensive
from plainly.normalization.han_baldwin.normalizer import shipped_han_baldwin
from plainly.normalization.han_baldwin.phonemes import phonemes


@pytest.fixture(scope="module")
def pipeline():
    return plainly.Pipeline(normalizer="han-baldwin")


def candidates(word):
    dictionary = shipped_han_baldwin().reader.dictionary
    return [dictionary.words[row] for row in dictionary.confusion_set(word).rows]


@pytest.mark.parametrize(
    "words", [("syco", "sicko"), ("nite", "night", "knight"), ("b4", "before"), ("enuf", "enough")]
)
def test_words_that_sound_alike(words):
    assert len(set(map(phonemes, words))) == 1


def test_confusion_sets():
    assert "earthquake" in candidates("earthquick")
    assert "cool" in candidates("coooooool")
    assert not any(is_offensive(word, "en") for w in ("shyt", "nigr") for word in candidates(w))


def test_detection():
    normalizer = shipped_han_baldwin()
    assert normalizer.is_ill_formed(["way", "yu", "lookin", "shuld", "be", "a", "sin"], 2)
    assert not normalizer.is_ill_formed(["article", "poster", "by", "runderobb"], 3)


@pytest.mark.xfail(reason="`looking` is chosen with a confidence just under 0.5", strict=True)
def test_a_detected_word_is_changed_though_two_candidates_are_close(pipeline):
    text = "way yu lookin shuld be a sin"
    assert pipeline.normalize(text, lang="en") == "way you looking should be a sin"


def test_repairs_in_the_tokens_casing(pipeline):
    text = "Yuu shuld know that im sickk"
    assert pipeline.normalize(text, lang="en") == "You should know that I'm sick"


@pytest.mark.parametrize(
    "text",
    [
        "Ask Tharindu about the HSA lol",
        "@shuld #shuld http://shuld.com their is 4 of them",
        "",
        "a" * 5000,
    ],
)
def test_leaves_alone(pipeline, text):
    assert pipeline.normalize(text, lang="en") == text


def test_settings_apply():
    for options in {"keep": ["shuld"]}, {"threshold": 1}:
        pipeline = plainly.Pipeline(normalizer="han-baldwin", **options)
        assert pipeline.normalize("it shuld be", lang="en") == "it shuld be"


def test_edits_are_one_to_one_and_texts_independent(pipeline):
    clean = "We are looking for people who should know about the weather tomorrow."
    texts = [plainly.add_noise(clean, seed=seed, rate=0.3) for seed in range(30)]
    docs = pipeline.analyze(texts, lang="en")
    copy = pickle.loads(pickle.dumps(pipeline))
    assert [doc.normalized for doc in docs] == [copy.normalize(t, lang="en") for t in texts]
    edits = [edit for doc in docs for edit in doc.edits]
    assert len(edits) > 30
    assert all(" " not in e.replacement and e.reason and 0.5 <= e.confidence <= 1 for e in edits)
