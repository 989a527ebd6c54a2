"""Model-written inputs of kinds that break other tools."""

import json
from pathlib import Path

import pytest

import plainly

LINES = Path(__file__).with_name("cases.jsonl").read_text("utf-8").split("\n")
CASES = [json.loads(line) for line in LINES if line]


def cases(field):
    chosen = [case for case in CASES if field in case]
    return pytest.mark.parametrize("case", chosen, ids=[case["id"] for case in chosen])


@cases("tokens_include")
def test_tokens(case):
    assert set(case["tokens_include"]) <= set(plainly.tokenize(case["text"], lang=case.get("lang")))


@cases("kinds")
def test_kinds(case):
    doc = plainly.analyze(case["text"], lang=case.get("lang"))
    assert case["kinds"].items() <= {token.text: token.kind for token in doc.tokens}.items()


@cases("language")
def test_language(case):
    assert plainly.detect(case["text"]).partition("-")[0] == case["language"]


@cases("normalized")
def test_normalized(case):
    assert plainly.normalize(case["text"], lang=case.get("lang")) == case["normalized"]


@cases("unchanged")
def test_unchanged(case):
    assert plainly.normalize(case["text"], lang=case.get("lang")) == case["text"]
