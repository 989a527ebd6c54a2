import re

import pytest

import plainly
from plainly.cli.explain import explained, explanations
from plainly.normalization.edit_classes import count_edit_classes, edit_class


@pytest.mark.parametrize(
    ("written", "standard", "expected"),
    [
        ("b4", "before", "letter and number"),
        ("shuld", "should", "letter"),
        ("c", "see", "letter"),
        ("4", "for", "number substitution"),
        ("lol", "laughing out loud", "slang"),
        ("gonna", "going to", "slang"),
        ("sucha", "such a", "other"),
        ("to gether", "together", "other"),
    ],
)
def test_classes(written, standard, expected):
    assert edit_class(written, standard) == expected


def analyzed():
    pipeline = plainly.Pipeline(replacements={"abt": "about", "b4": "before"})
    return pipeline.analyze("Talk abt it  b4 noon 😀", lang="en")


def test_counts_take_edits_and_pairs():
    counts = count_edit_classes([*analyzed().edits, ("shuld", "should")])
    assert list(counts.values()) == [1, 2, 0, 0, 0]


def test_explanations():
    doc = analyzed()
    plain, coloured = explained(doc), explained(doc, coloured=True)
    assert plain.startswith("Talk [abt → about: vowels dropped] it  [b4 → before: ")
    assert plain.endswith("] noon 😀")
    assert coloured != plain == re.sub(r"\x1b\[[\d;]*m", "", coloured)
    assert explanations(plainly.Pipeline(), [None, ""], {}, to_stdout=False) == [None, ""]
