"""What holds for every text."""

import random
from concurrent.futures import ThreadPoolExecutor

import pyarrow as pa
import pytest

import plainly
from plainly.engine import lexemes

WORDS = """u r c tmrw sooooo goood dont wierd im the a is you see be some thing 2 4 b4 I U Dr l' qué
das ist 中文 ไทย किताब İ ß http://a.b/( www. .com a@b.cc :) <3 Mar 11 1983 +44 (800) 19:45 pm w/"""
MARKS = ".,;:!?'’\"-/_@#$€%&*()[]<>^=+x019😂🏽🇧…"
UNSEEN = "\0\t\n\r\x1f\xa0\u200b\u200c\u200d\u0301\ufe0f\u20e3\ud83c"
PIECES = [*WORDS.split(), *MARKS, *UNSEEN, *[" "] * 40]


def random_texts(count, seed=0):
    chance = random.Random(seed)
    return ["".join(chance.choices(PIECES, k=chance.randrange(30))) for _ in range(count)]


TEXTS = random_texts(4000)


@pytest.mark.parametrize("lang", [None, "en", "fr", "de"])
def test_tokens_and_edits_agree_with_the_text(lang):
    docs = plainly.analyze(TEXTS, lang=lang)
    answers = plainly.tokenize(TEXTS, lang=lang), plainly.normalize(TEXTS, lang=lang)
    for text, doc, tokens, normalized in zip(TEXTS, docs, *answers, strict=True):
        assert (doc.text, doc.normalized) == (text, normalized)
        assert [text[t.start : t.end] for t in doc.tokens] == [t.text for t in doc.tokens] == tokens
        assert all(token and token == token.strip() for token in tokens)
        assert "".join("".join(tokens).split()) == "".join(text.split())
        for edit in reversed(doc.edits):
            assert text[edit.start : edit.end] == edit.original != edit.replacement
            assert edit.reason
            assert 0.5 <= edit.confidence <= 1
            text = text[: edit.start] + edit.replacement + text[edit.end :]
        assert text == normalized


def test_a_text_does_not_depend_on_its_neighbours_the_threads_or_the_lexeme_store(monkeypatch):
    texts = TEXTS[:1500] * 4
    expected = [plainly.analyze(text) for text in texts[:1500]] * 4
    assert plainly.analyze(texts[::-1], threads=3) == expected[::-1]
    monkeypatch.setattr(lexemes, "MOST_LEXEMES", 64)
    lexemes.forget_words()
    assert plainly.analyze(texts, threads=2) == expected
    assert [plainly.analyze(text) for text in texts[:300]] == expected[:300]
    lexemes.forget_words()


def test_callers_threads_do_not_disturb_each_other():
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(plainly.normalize, TEXTS)) == plainly.normalize(TEXTS)


def test_the_table_holds_what_the_docs_hold():
    texts = [text for text in TEXTS[:500] if "\ud83c" not in text]
    docs = plainly.analyze(pa.array(texts))
    for doc, row in zip(docs, docs.to_arrow().to_pylist(), strict=True):
        assert (row["text"], row["lang"], row["normalized"]) == (doc.text, doc.lang, doc.normalized)
        for name in ("tokens", "edits"):
            for item, record in zip(getattr(doc, name), row[name], strict=True):
                assert (item.start, item.end) == (record["start"], record["end"])
        assert [token["norm"] for token in row["tokens"]] == [token.norm for token in doc.tokens]


@pytest.mark.parametrize(
    "unit", [*".@!1a中😂\u0301", "#a", ":)", "a.", "1-", "a@", "u ", "(1", "a-", "-_"]
)
def test_long_runs_lose_nothing(unit):
    text = unit * (170_000 // len(unit))
    assert "".join(plainly.tokenize(text)) == text.replace(" ", "")
    assert len(plainly.normalize(text)) >= len(text.strip())


@pytest.mark.parametrize("fields", [None, "lang", ["normalized", "lang"], ["edits"], ["sentences"]])
def test_a_table_of_some_fields_is_part_of_the_whole(fields):
    texts = [None, *TEXTS[:500]]
    whole, part = plainly.analyze(texts).to_arrow(), plainly.analyze_table(texts, fields)
    names = [fields] if isinstance(fields, str) else fields or whole.column_names
    assert part == whole.select(names)


def test_the_fields_of_a_text_that_outgrows_the_scratch_space():
    doc = plainly.analyze("Modi ke dogs bark. " * 36_000, lang="hi")
    assert doc.tokens[-5:] != doc.tokens[:5]
    assert [t.stem for t in doc.tokens[-5:]] == [t.stem for t in doc.tokens[5:10]]
    assert (doc.tokens[-4].native, len(doc.sentences)) == ("के", 36_000)
