import random

import pyarrow as pa
import pytest
import regex

import plainly

# One or more of each kind that the rules of UAX #29 tell apart.
SAMPLES = "aé姚\0\u200b\u0301\u0903\u0600\u200c\u200d\ufe0f"
SAMPLES += "कष\u094d\u093c😀👩❤🏽🇩🇪각가\u1100\u1161\u11a8กำ"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("姚明进入总决赛", list("姚明进入总决赛")),
        ("ne\u0301 a\r\nb", ["n", "e\u0301", "a", "b"]),
        ("👩🏽‍💻🇩🇪🇫🇷", ["👩🏽‍💻", "🇩🇪", "🇫🇷"]),
        ("น้ำดี", ["น้ำ", "ดี"]),
        (" \u0301", ["\u0301"]),
        ("\ud800a", ["\ud800", "a"]),
        ("", []),
    ],
)
def test_characters(text, expected):
    assert plainly.tokenize(text, by="character") == expected


def test_clusters_are_those_of_the_regex_library():
    chance = random.Random(29)
    texts = ["".join(chance.choices(SAMPLES, k=chance.randrange(9))) for _ in range(20_000)]
    found = plainly.tokenize(pa.array(texts), by="character").to_pylist()
    for text, clusters in zip(texts, found, strict=True):
        assert clusters == regex.findall(r"\X", text), ascii(text)


def test_an_unknown_unit_is_refused():
    with pytest.raises(plainly.InputError, match="'word' or 'character'"):
        plainly.tokenize("a", by="letter")
