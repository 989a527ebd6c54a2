import random

import pytest

import plainly
from plainly.engine.workspace import forget_words

EXAMPLE = "Modi ke speech se India inspired ho gaya #namo"


def test_the_example_of_the_methods():
    tokens = plainly.analyze(EXAMPLE).tokens
    assert " ".join(token.lang for token in tokens) == "name hi en hi name en hi hi other"
    assert [token.native for token in tokens] == [
        None,
        "के",
        None,
        "से",
        None,
        None,
        "हो",
        "गया",
        None,
    ]


@pytest.mark.parametrize(
    ("text", "labels"),
    [
        ("no puedo ir because I have to work", "es es es en en en en en"),
        ("ich habe keine Ahnung , but that is fine", "de de de de other en en en en"),
        ("amar khub bhalo laglo , thanks for sharing", "bn bn bn bn other en en en"),
        ("bugün çok yorgunum ama ich muss noch lernen", "tr tr tr tr de de de de"),
        ("nous sommes très fatigués but it was fun", "fr fr fr fr en en en en"),
        ("это был really good фильм", "ru ru en en ru"),
        ("मुझे यह movie बहुत पसंद है", "hi hi en hi hi hi"),
        ("we met sachin and obama in london", "en en name en name en name"),
        ("I'm sure it's Monday", "en en en en"),
    ],
)
def test_the_pair_need_not_be_given(text, labels):
    assert " ".join(plainly.tag(text)) == labels


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("me and a friend do not want to die on the main road", "en"),
        ("lol u r sooo funny, c u l8r", "en"),
        ("no me dio pan con sal a mi", "es"),
        ("was will der Mann also in der Stadt", "de"),
        ("on a du pain pour le chat", "fr"),
        ("is het water in de bad warm", "nl"),
        ("ben on gün sonra eve gideceğim", "tr"),
    ],
)
def test_a_post_in_one_language_sprouts_no_other(text, language):
    assert plainly.analyze(text).shares == {language: 1}


def test_languages_limit_the_labels():
    text = "bugün çok yorgunum but ich muss noch lernen"
    assert set(plainly.tag(text, languages=["tr", "de"])) == {"tr", "de"}
    assert set(plainly.tag(text, languages=["de"])) <= {"de", "name", "unk", "mixed"}
    assert plainly.tag("kal milte hain", languages=["hi-Latn", "en"]) == ["hi"] * 3


def test_given_clitics_are_words():
    [doc] = plainly.analyze_tokens([["it", "'s", "fine", ",", "I", "'ll", "go"]])
    assert [token.lang for token in doc.tokens] == ["en", "en", "en", "other", "en", "en", "en"]


def test_runs_and_shares():
    doc = plainly.analyze(EXAMPLE)
    assert [(run.lang, run.text) for run in doc.runs] == [
        ("hi", "ke"),
        ("en", "speech"),
        ("hi", "se"),
        ("en", "inspired"),
        ("hi", "ho gaya"),
    ]
    assert all(doc.text[run.start : run.end] == run.text for run in doc.runs)
    assert doc.shares == pytest.approx({"hi": 4 / 6, "en": 2 / 6})
    assert (plainly.analyze("123 :)").runs, plainly.analyze("").shares) == ([], {})


@pytest.mark.parametrize(
    ("text", "normalized"),
    [
        ("kal tmrw milte hain, pls aa jana", "kal tomorrow milte hain, please aa jana"),
        ("mujhe 2 din ka kaam h, wo b nhi hua", "mujhe 2 din ka kaam h, wo b nhi hua"),
        (
            "i will c u tmrw at the station, tum bhi aa jana yaar",
            "i will see you tomorrow at the station, tum bhi aa jana yaar",
        ),
    ],
)
def test_normalization_follows_each_words_language(text, normalized):
    assert plainly.normalize(text).lower() == normalized
    assert plainly.analyze(text).normalized == plainly.normalize(text)


def test_a_fixed_language_runs_no_other_normalizer():
    text = "en tiedä mitä tehdä, pls call me tmrw"
    assert plainly.normalize(text, lang="fi") == text


def test_a_result_depends_on_nothing_but_its_text():
    chance = random.Random(0)
    words = (
        f"{EXAMPLE} tmrw pls porque tengo nicht çok amar это 姚明 , ! 4 😂 @a \ud800 {'na' * 50}"
    )
    texts = [" ".join(chance.choices(words.split(), k=chance.randrange(12))) for _ in range(300)]
    together = list(plainly.analyze(texts))
    forget_words()
    assert [plainly.analyze(text) for text in reversed(texts)] == together[::-1]
    assert plainly.normalize(texts) == [doc.normalized for doc in together]
    assert plainly.tag(texts) == [[token.lang for token in doc.tokens] for doc in together]
    for token in (token for doc in together for token in doc.tokens):
        assert 0 < token.confidence <= 1
        assert token.kind == "word" or token.lang in ("other", "name")


def test_the_table_has_the_same_tags():
    docs = plainly.analyze(["hello there", None, EXAMPLE])
    rows = docs.to_arrow()["tokens"].to_pylist()[2]
    assert [(row["lang"], row["native"]) for row in rows] == [
        (token.lang, token.native) for token in docs[2].tokens
    ]
