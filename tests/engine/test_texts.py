from hypothesis import given, settings
from hypothesis import strategies as st

from plainly.engine.texts import from_strings


@settings(derandomize=True, deadline=None)
@given(st.lists(st.text(st.characters(exclude_categories=()) | st.sampled_from("\0\ud83d\ude00"))))
def test_any_strings_come_back(strings):
    texts = from_strings(strings)
    assert texts.to_list() == strings
    half = len(strings) // 2
    assert texts.rows(half, len(strings)).to_list() == strings[half:]
