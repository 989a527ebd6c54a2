import pickle
import random
import subprocess
import sys

import pyarrow as pa
import pytest

import plainly
from plainly.stages import scanning

WORDS = "Dr. U.S. the It und am Mai 12. 1. 2) b. ca. No. I a.m. 3.5 www.a.com #a @b :) 😂 ... . ! ?"
PIECES = [
    *WORDS.split(),
    *"\"'“”„«»()[]「」。？।;:,-•*…",
    *["Ελλάδα", "Այո", "今天", "です", "ไป", "했다", "\u0301", "\u200b", "\ud800", "\0", "x" * 70],
]
SPACES = ["", "", " ", " ", " ", "  ", "\n", "\r\n", "\n\n", "\u00a0", "\u2029"]


def random_texts(count):
    chance = random.Random(6)
    return [
        "".join(chance.choice(SPACES) + chance.choice(PIECES) for _ in range(chance.randrange(25)))
        for _ in range(count)
    ]


def test_only_white_space_between_sentences_is_left_out():
    texts = random_texts(3000)
    for text, doc in zip(texts, plainly.analyze(texts), strict=True):
        at = 0
        for sentence in doc.sentences:
            assert sentence.start >= at
            assert not text[at : sentence.start].strip()
            assert (
                sentence.text == text[sentence.start : sentence.end] == sentence.text.strip() != ""
            )
            at = sentence.end
        assert not text[at:].strip()


def test_every_way_of_asking_agrees():
    texts = random_texts(1500)
    together = plainly.split_sentences(texts)
    assert together == [plainly.split_sentences(text) for text in texts]
    assert together == [[s.text for s in doc.sentences] for doc in plainly.analyze(texts)]


def test_shapes():
    expected = [["Go.", "Now."], None, [], []]
    assert plainly.split_sentences(["Go. Now.", None, "", " \n"]) == expected
    assert plainly.split_sentences(pa.array(["Go. Now.", None, "", " \n"])).to_pylist() == expected
    assert plainly.split_sentences([]) == []
    rows = plainly.analyze(["Ça va? Oui."]).to_arrow()["sentences"].to_pylist()
    assert rows == [
        [{"text": "Ça va?", "start": 0, "end": 6}, {"text": "Oui.", "start": 7, "end": 11}]
    ]


def test_the_language_is_sought_only_where_it_matters(monkeypatch):
    asked, identify = [], scanning.identify

    def record(chunk, wanted):
        asked.extend(wanted.tolist())
        identify(chunk, wanted)

    monkeypatch.setattr(scanning, "identify", record)
    plainly.split_sentences(["It rains. We stay in.", "Ho parlato con il geom. Della Valle."])
    assert asked == [0, 1]


@pytest.mark.parametrize("unit", [". ", "(", "a. ", "A ", "\n", '" ', "1. ", "!a", "😂 A", "。"])
def test_long_repeats_lose_nothing(unit):
    text = unit * 110_000
    assert "".join("".join(plainly.split_sentences(text)).split()) == "".join(text.split())


def test_a_users_abbreviations():
    text = "Send it to Regt. The Rifles today. It is urgent."
    own = pickle.loads(pickle.dumps(plainly.Pipeline(abbreviations=["regt."])))
    expected = ["Send it to Regt. The Rifles today.", "It is urgent."]
    assert own.split_sentences(text) == expected
    assert [sentence.text for sentence in own.analyze(text).sentences] == expected
    assert "Regt." in own.tokenize(text)
    assert len(plainly.split_sentences(text)) == 3
    assert "Regt." not in plainly.tokenize(text)


@pytest.mark.parametrize("given", ["approx.", 3, [""], ["."], ["z. B."], [None], ["x" * 50]])
def test_bad_abbreviations_are_refused(given):
    with pytest.raises(plainly.InputError, match="abbreviation"):
        plainly.Pipeline(abbreviations=given)


def test_the_command_gives_a_line_for_each_line():
    command = [sys.executable, "-m", "plainly", "sentences"]
    lines = "Hi Dr. Rao. Come\tin.\n\nNo.\n"
    done = subprocess.run(command, input=lines, capture_output=True, text=True, check=True)
    assert done.stdout == "Hi Dr. Rao.\tCome in.\n\nNo.\n"
