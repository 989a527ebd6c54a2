import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from plainly.engine.word_table import (
    ABSENT,
    add_word,
    empty_table,
    find_word,
    is_sound,
    table_of,
    words_of,
)


def span(word):
    return np.frombuffer(word.encode() + bytes(8), np.uint8), 0, len(word.encode())


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.lists(st.text("ab\0é", max_size=20), max_size=60))
def test_ids_are_those_of_a_dict(words):
    table, reference = empty_table(60, 3000, seed=5), {}
    for word in words:
        assert find_word(table, *span(word)) == reference.get(word, ABSENT)
        assert add_word(table, *span(word)) == reference.setdefault(word, len(reference))
    assert words_of(table) == list(reference)


def test_a_full_table_refuses_new_words_and_keeps_the_old():
    table = table_of(["one", "two"])
    assert [add_word(table, *span(word)) for word in ("three", "two")] == [ABSENT, 1]


def test_a_table_that_points_outside_itself_is_unsound():
    table = table_of(["one", "two"])
    assert is_sound(table)
    assert not is_sound(table._replace(offsets=np.array([0, 3, 99], np.int32)))
    assert not is_sound(table._replace(slots=np.ones_like(table.slots)))
