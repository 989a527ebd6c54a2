import random
import re

import numpy as np

from plainly.tagging.spelling import _is_short_and_plain


def test_all_bytes_at_once_agree_with_a_pattern():
    rng = random.Random(0)
    for _ in range(5000):
        word, after = (
            "".join(rng.choices("az" * 9 + "`{AZ0é\x7f", k=rng.randrange(11))) for _ in "12"
        )
        data = np.frombuffer((word + after).encode() + bytes(8), np.uint8)
        expected = bool(re.fullmatch("[a-z]{1,8}", word))
        assert _is_short_and_plain(data, 0, len(word.encode())) == expected, word
