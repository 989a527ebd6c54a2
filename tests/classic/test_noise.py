from random import Random

import pandas as pd
import pytest

from plainly.analysis.noising import add_noise
from plainly.errors import InputError
from plainly.normalization.guarded_words import is_offensive
from plainly.normalization.noise import Noise
from plainly.normalization.noise_operators import OPERATORS
from plainly.normalization.reasons import reason_for

TEXT = "Tomorrow we are going to tell people about the evaluation, because it's really funny."
EXAMPLES = [
    ("double letter dropped", "tomorrow", "tomorow"),
    ("wrong letter doubled", "tomorrow", "tommorow"),
    ("letter doubled", "tomorrow", "tommorrow"),
    ("substitution", "tomorrow", "tpmorrow"),
    ("swap", "tomorrow", "tomrorow"),
    ("deletion", "tomorrow", "tmorrow"),
    ("insertion", "tomorrow", "tomnorrow"),
    ("sound", "psycho", "syco"),
    ("sound", "then", "den"),
    ("syllable", "today", "2day"),
    ("syllable", "see", "c"),
    ("vowels dropped", "message", "mssg"),
    ("vowels dropped", "about", "abt"),
    ("tail cut", "introduction", "intro"),
    ("tail cut", "evaluation", "eval"),
    ("head cut", "because", "cause"),
    ("abbreviation", "text back", "tb"),
    ("informal", "going to", "gonna"),
    ("repetition", "funny", "funnyyyy"),
    ("apostrophe", "don't", "dont"),
    ("diacritics", "café", "cafe"),
]


@pytest.mark.parametrize(("operator", "standard", "written"), EXAMPLES)
def test_operators_mirror_reasons(operator, standard, written):
    assert written in Noise().forms(standard, operator)
    assert reason_for(written, standard) == operator


def test_several_syllables_at_once():
    assert "b4" in Noise().forms("before", "syllable")


def test_every_operator_has_an_example():
    assert {operator for operator, _, _ in EXAMPLES} == set(OPERATORS)


def test_noise_depends_on_text_and_seed_alone():
    texts = [f"{TEXT} {number}" for number in range(20)]
    noisy = add_noise(texts, seed=3, rate=0.5)
    assert noisy == [add_noise(text, seed=3, rate=0.5) for text in texts]
    assert noisy == add_noise(texts[::-1], seed=3, rate=0.5, threads=1)[::-1]
    assert noisy != add_noise(texts, seed=4, rate=0.5)


def test_rate_is_the_share_of_words():
    assert add_noise(TEXT, rate=0) == TEXT
    words = add_noise("window " * 2000, rate=0.3, lang="en").split()
    assert 1350 < words.count("window") < 1450


def test_shapes():
    column = add_noise(pd.Series(["see you", None], index=[5, 7]), operators="syllable", rate=1)
    assert column.index.tolist() == [5, 7]
    assert column.isna().tolist() == [False, True]
    assert add_noise([]) == []
    assert add_noise(["", None, "\ud800"], rate=1) == ["", None, "\ud800"]


def test_only_words_change():
    text = "@someone  https://example.com/hello #holiday 12,000\tmp3 me@example.com 😀 a_name 10:30"
    assert {add_noise(text, rate=1, seed=seed, lang="en") for seed in range(20)} == {text}


def test_phrases_casing_and_own_abbreviations():
    options = {"rate": 1, "lang": "en", "operators": ["abbreviation"]}
    assert add_noise("Text back, text, back", **options) == "Tb, text, back"
    assert add_noise("in Kharagpur", abbreviations={"Kharagpur": "kgp"}, **options) == "in Kgp"
    assert add_noise("İyi", rate=1, lang="tr", operators="swap") == "İiy"


def test_never_offensive():
    noise, random = Noise(), Random(0)
    for word in ("bigger", "Niger", "snigger", "duck", "shirt", "count", "flag", "funk", "pitch"):
        for _ in range(200):
            noisy = noise.word(word, random)
            assert not (noisy.operators and is_offensive(noisy.written))
    assert sorted(noise.forms("shirt", "deletion")) == ["shir", "shrt", "sirt"]
    assert "t-shit" not in noise.forms("t-shirt", "deletion")
    assert is_offensive("SHIIIIT")


@pytest.mark.parametrize("lang", ["da", "de", "es", "hr", "id", "it", "nl", "sl", "sr", "tr", "fi"])
def test_every_language_has_noise(lang):
    assert Noise(lang).word("telefon", Random(0)).written != "telefon"


@pytest.mark.parametrize(
    "options",
    [
        {"rate": 2},
        {"seed": "x"},
        {"operators": ["typo"]},
        {"operators": {"swap": -1}},
        {"abbreviations": {"a": ""}},
        {"lang": "xx-nothing"},
    ],
)
def test_bad_settings(options):
    with pytest.raises(InputError):
        add_noise([], **options)
