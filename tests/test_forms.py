"""Model-written inputs in the forms that real text takes: code, markup and odd Unicode."""

import json
from pathlib import Path

import pytest

import plainly

LINES = Path(__file__).with_name("forms.jsonl").read_text("utf-8").split("\n")
CASES = [json.loads(line) for line in LINES if line]
KNOWN_FAILURES = ["lemma-fr-verb"]


def cases(field):
    def param(case):
        marks = [pytest.mark.xfail(strict=True)] * (case["id"] in KNOWN_FAILURES)
        return pytest.param(case, id=case["id"], marks=marks)

    return pytest.mark.parametrize("case", [param(case) for case in CASES if field in case])


def by_token(case, attribute):
    doc = plainly.analyze(case["text"], lang=case.get("lang"))
    return {token.text: getattr(token, attribute) for token in doc.tokens}


def test_every_field_is_checked():
    given = {"id", "kind", "text", "lang", "steps"}
    checked = {name.removeprefix("test_") for name in globals() if name.startswith("test_")}
    assert {field for case in CASES for field in case} - given <= checked
    assert set(KNOWN_FAILURES) <= {case["id"] for case in CASES}


@cases("tokens_include")
def test_tokens_include(case):
    assert set(case["tokens_include"]) <= set(plainly.tokenize(case["text"], lang=case.get("lang")))


@cases("kinds")
def test_kinds(case):
    assert case["kinds"].items() <= by_token(case, "kind").items()


@cases("lemmas")
def test_lemmas(case):
    assert case["lemmas"].items() <= by_token(case, "lemma").items()


@cases("parts")
def test_parts(case):
    found = by_token(case, "parts")
    assert {word: list(found[word]) for word in case["parts"]} == case["parts"]


@cases("sentences")
def test_sentences(case):
    assert plainly.split_sentences(case["text"], lang=case.get("lang")) == case["sentences"]


@cases("language")
def test_language(case):
    assert plainly.detect(case["text"]).partition("-")[0] == case["language"]


@cases("und_at")
def test_und_at(case):
    assert plainly.detect(case["text"], min_confidence=case["und_at"]) == "und"


@cases("normalized")
def test_normalized(case):
    assert plainly.normalize(case["text"], lang=case.get("lang")) == case["normalized"]


@cases("unchanged")
def test_unchanged(case):
    assert plainly.normalize(case["text"], lang=case.get("lang")) == case["text"]


@cases("expanded")
def test_expanded(case):
    assert plainly.expand(case["text"], lang=case.get("lang")) == case["expanded"]


@cases("output")
def test_output(case):
    pipeline = plainly.Pipeline(case["steps"])
    assert pipeline.normalize(case["text"], lang=case.get("lang")) == case["output"]
