import sys

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from plainly.engine.texts import Texts, from_strings


@settings(derandomize=True, deadline=None)
@given(st.lists(st.text(st.characters(exclude_categories=()) | st.sampled_from("\0\ud83d\ude00"))))
def test_any_strings_come_back(strings):
    texts = from_strings(strings)
    assert texts.to_list() == strings
    half = len(strings) // 2
    assert texts.rows(half, len(strings)).to_list() == strings[half:]


def test_only_the_list_holds_its_strings():
    strings, made_by_python = from_strings(["two words"]).to_list(), [b"two words".decode()]
    counts = sys.getrefcount(strings[0]), sys.getrefcount(made_by_python[0])
    assert counts[0] == counts[1]


def test_bytes_that_are_no_text_are_an_error():
    with pytest.raises(ValueError, match="not UTF-8"):
        Texts(np.frombuffer(b"a\xff", np.uint8), np.array([0, 1, 2])).to_list()
