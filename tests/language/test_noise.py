"""Strings that are in no language."""

import base64
import hashlib
import random
import string
import uuid

import pytest

import plainly

ALPHANUMERIC = string.ascii_letters + string.digits
MAKERS = {
    "base64": lambda rng: base64.b64encode(rng.randbytes(rng.randint(12, 300))).decode(),
    "base32": lambda rng: base64.b32encode(rng.randbytes(20)).decode(),
    "hash": lambda rng: hashlib.sha1(rng.randbytes(8)).hexdigest(),
    "uuid": lambda rng: str(uuid.UUID(bytes=rng.randbytes(16))),
    "id": lambda rng: "".join(rng.choices(ALPHANUMERIC, k=rng.randint(16, 40))),
    "mash": lambda rng: "".join(rng.choices("asdfghjkl", k=rng.randint(14, 30))),
    "cyrillic mash": lambda rng: "".join(rng.choices("фывапролджэ", k=rng.randint(20, 30))),
}


def samples(kind):
    rng = random.Random(0)
    return [MAKERS[kind](rng) for _ in range(100)]


@pytest.mark.parametrize("kind", MAKERS)
def test_noise_has_no_language(kind):
    rankings = plainly.rank_languages(samples(kind), top=1)
    assert rankings.count([]) >= 85
    assert all(guess.confidence < 0.9 for ranking in rankings for guess in ranking)


def test_encoded_prose_is_noise_too():
    encoded = base64.b64encode(b"The parcel arrives on Tuesday before noon").decode()
    assert plainly.detect(encoded) == plainly.detect(encoded, languages=["en", "es"]) == "und"
    assert plainly.analyze(encoded).confidence == 0


@pytest.mark.parametrize("kind", ["base32", "hash", "uuid", "id"])
def test_the_words_beside_an_id_decide(kind):
    assert set(plainly.detect([f"mi pedido es {noise}" for noise in samples(kind)])) == {"es"}


@pytest.mark.parametrize(
    "text",
    [
        "Rindfleischetikettierungsüberwachungsaufgabenübertragungsgesetz",
        "čtvrthrst",
        "ma3aya 7aga 2awi",
        "covid19",
        "ọ̀pọ̀lọpọ̀",
        "hahahahahahahaha",
        "支持 802.11a、802.11b 和 802.11g 这三种无线标准",
    ],
)
def test_odd_words_are_no_noise(text):
    assert plainly.detect(text) != "und"
