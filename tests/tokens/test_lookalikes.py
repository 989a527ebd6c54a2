"""Tokens that look like another kind."""

import random

import pytest

import plainly


def of_kind(kind, text, lang=None):
    return [token.text for token in plainly.analyze(text, lang=lang).tokens if token.kind == kind]


@pytest.mark.parametrize(
    "face",
    [r"¯\_(ツ)_/¯", "ಠ_ಠ", "◕‿◕", "( ͡° ͜ʖ ͡°)", "ヽ(´▽`)/", "(´・ω・`)", "٩(◕‿◕)۶", "（＾ω＾）"],
)
def test_a_kaomoji_is_an_emoticon_and_shows_no_language(face):
    assert of_kind("emoticon", f"nice {face} indeed") == [face]
    assert plainly.analyze(f"nice {face}").lang == plainly.analyze("nice").lang


@pytest.mark.parametrize("text", ["(月・水・金)", "(α_i)", "(°C)", "(да да)", "(ω)", "(20°, 30°)"])
def test_other_brackets_are_no_faces(text):
    assert of_kind("emoticon", text) == []


def test_pieces_of_faces_lose_no_character():
    choose = random.Random(0).choices
    texts = ["".join(choose("()（）_\\/¯ツヽಠω・ ‿a#北1\n", k=size % 12)) for size in range(3000)]
    for text, tokens in zip(texts, plainly.tokenize(texts), strict=True):
        assert "".join("".join(tokens).split()) == "".join(text.split())


@pytest.mark.parametrize(
    ("text", "phones"),
    [
        ("Это стоит 2 000 000 000 рублей", []),
        ("Kostet 1 050 000 000 Euro", []),
        ("about 12 034 567 890 123 stars", []),
        ("电话：138-1234-5678", ["138-1234-5678"]),
        ("call 159 8765 4321 or 020 794 095", ["159 8765 4321", "020 794 095"]),
        ("room 5 020 7946 0958", ["020 7946 0958"]),
    ],
)
def test_amounts_and_phones(text, phones):
    assert of_kind("phone", text) == phones


def test_a_version_is_no_date():
    assert of_kind("date", "macOS 10.15.17 on 15.10.17 or 10/15/17") == ["15.10.17", "10/15/17"]


def test_closed_and_chained_hashtags():
    assert of_kind("hashtag", "#北京#今天天气很好") == ["#北京#"]
    assert of_kind("hashtag", "我在#北京##上海#玩") == ["#北京#", "#上海#"]
    assert of_kind("hashtag", "楽しかった #東京#旅行") == ["#東京", "#旅行"]
    assert of_kind("hashtag", "#one#two") == ["#one", "#two"]


def test_french_pronouns_in_a_row():
    tokens = plainly.tokenize("Donne-le-moi sur-le-champ à Aix-les-Bains, prends-les", lang="fr")
    assert " ".join(tokens) == "Donne -le -moi sur-le-champ à Aix-les-Bains , prends -les"
