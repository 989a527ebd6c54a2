import numpy as np
import pytest

from plainly.engine.unicode import CASELESS, END, LOWER, UPPER, unicode_tables
from plainly.engine.word_shape import word_shape


@pytest.mark.parametrize(
    ("word", "shape"),
    [
        ("", (END, 0, 0, 0, 0, 0)),
        ("iPhone15", (LOWER, 8, 5, 1, 1, 2)),
        ("Jean-Luc", (UPPER, 8, 5, 2, 0, 0)),
        ("E\u0301TE\u0301", (UPPER, 3, 0, 3, 2, 0)),
        ("שלום", (CASELESS, 4, 0, 0, 0, 0)),
    ],
)
def test_counts(word, shape):
    data = np.frombuffer(word.encode(), np.uint8)
    assert word_shape(unicode_tables().classes, data, 0, len(data)) == shape
