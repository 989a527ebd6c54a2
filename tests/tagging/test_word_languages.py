import random

import pytest

import plainly
from plainly.engine import lexemes
from plainly.engine.lexemes import forget_words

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
        ("non lo so ma I think it is fine", "it it it it en en en en en"),
        ("I wanted to go mas não dá", "en en en en pt pt pt"),
        ("wir sehen uns morgen tamam mı", "de de de de tr tr"),
        ("ana mchit l dar parce que je suis fatigué", "ar ar ar ar fr fr fr fr fr"),
        ("hindi ko alam but I will ask her", "tl tl tl en en en en en"),
        ("sijui but I will come kesho asubuhi", "sw en en en en sw sw"),
        ("I really like 我们的学校", "en en en zh zh zh"),
        ("das war wirklich очень gut", "de de de ru de"),
    ],
)
def test_the_pair_need_not_be_given(text, labels):
    assert " ".join(plainly.tag(text)) == labels


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("me and a friend do not want to die on the main road", "en"),
        ("lol u r sooo funny, c u l8r", "en"),
        ("so my ma said the non stop flight is a no go", "en"),
        ("hindi ko alam kung may pasok at saan ang bahay", "tl"),
        ("技術的な意義と社会的な環境を自己の問題として考える", "ja"),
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
        ("mujhe 2 din ka kaam h, wo b nhi hua", "mujhe 2 din ka kaam hai, wo bhi nahi hua"),
        (
            "i will c u tmrw at the station, tum bhi aa jana yaar",
            "i will see you tomorrow at the station, tum bhi aa jana yaar",
        ),
    ],
)
def test_normalization_follows_each_words_language(text, normalized):
    assert plainly.normalize(text).lower() == normalized
    assert plainly.analyze(text).normalized == plainly.normalize(text)


@pytest.mark.parametrize(
    "text",
    [
        "dat is niet zo you know that",
        "ik wil dat but you said no",
        "ich habe keine Zeit dafür bu ne ya",
        "ik weet het niet but it is okay",
    ],
)
def test_a_few_small_words_are_not_repaired_into_the_other_language(text):
    assert plainly.normalize(text) == text
    [doc] = plainly.analyze_tokens([text.split()])
    assert [token.norm for token in doc.tokens] == text.split()


def test_given_tokens_are_normalized_by_their_language():
    text = "eu tô em casa agora , pls come tmrw"
    [doc] = plainly.analyze_tokens([text.split()])
    norms = [token.norm for token in doc.tokens]
    assert norms == ["eu", "estou", "em", "casa", "agora", ",", "please", "come", "tomorrow"]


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


def test_tags_stay_the_same_while_the_notes_grow():
    chance = random.Random(0)
    odd = ["".join(chance.choices("aeiklmnorstu", k=7)) for _ in range(20_000)]
    texts = [f"{word} ho gaya ... {word.title()} is fine !!" for word in odd]
    forget_words()
    together = plainly.tag(texts, threads=1)
    forget_words()
    assert [plainly.tag(text) for text in texts[::-97]] == together[::-97]
    assert plainly.tag(" ".join(texts)).count("other") == 2 * len(texts)


def test_tags_stay_the_same_when_the_store_grows_and_starts_afresh(monkeypatch):
    chance = random.Random(0)
    signs = ("".join(chance.choices("!?.", k=9)) for _ in range(600))
    texts = [f"Kal {sign} KAL milte {'ha' * chance.randrange(60)} is fine" for sign in signs]
    expected = plainly.tag(texts)
    monkeypatch.setattr(lexemes, "_FIRST_LEXEMES", 16)
    monkeypatch.setattr(lexemes, "MOST_LEXEMES", 100)
    forget_words()
    try:
        assert [plainly.tag(text) for text in texts] == expected
        assert plainly.tag(texts) == expected
    finally:
        forget_words()


def test_given_tokens_do_not_depend_on_those_met_before():
    lists = [["x", "marks", "it"], ["'", "s", "'s", ""], ["it", "'s", "1st", "1", "x"]]
    alone = []
    for tokens in lists:
        forget_words()
        alone += plainly.analyze_tokens([tokens])
    assert list(plainly.analyze_tokens(lists[::-1])) == alone[::-1]


def test_the_table_has_the_same_tags():
    docs = plainly.analyze(["hello there", None, EXAMPLE])
    rows = docs.to_arrow()["tokens"].to_pylist()[2]
    assert [(row["lang"], row["native"]) for row in rows] == [
        (token.lang, token.native) for token in docs[2].tokens
    ]
