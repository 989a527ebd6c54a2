import lzma
import random

import pytest
from simplemma.strategies.dictionaries import DefaultDictionaryFactory
from simplemma.strategies.dictionaries.dictionary_factory import DATA_FOLDER

from plainly.errors import ModelError
from plainly.forms.front_coded import FrontCoded


@pytest.mark.parametrize("code", ["ms", "fa"])
def test_agrees_with_simplemma(code):
    ours = FrontCoded(DATA_FOLDER / f"{code}.plzma")
    theirs = dict(DefaultDictionaryFactory().get_dictionary(code))
    assert dict(ours) == theirs
    near = [edit for word in list(theirs)[::9] for edit in (word[:-1], word[1:], word + "a")]
    for word in [*near, "", "\0", "\U0010ffff", "\ud800", "a" * 1024, "a" * 5000]:
        assert ours.get(word) == theirs.get(word)


def test_a_dictionary_that_is_stored_backwards():
    assert FrontCoded(DATA_FOLDER / "sw.plzma")["ninasoma"] == "soma"


def test_a_damaged_stream_is_refused_or_stays_in_bounds(tmp_path):
    stream, chance = lzma.decompress((DATA_FOLDER / "ms.plzma").read_bytes()), random.Random(0)
    refused = 0
    for _ in range(20):
        at = chance.randrange(len(stream))
        damaged = stream[:at] + chance.randbytes(4) + stream[at + chance.choice([4, 99999]) :]
        (tmp_path / "ms.plzma").write_bytes(lzma.compress(damaged, preset=0))
        try:
            assert FrontCoded(tmp_path / "ms.plzma").get("no such word") is None
        except ModelError:
            refused += 1
    assert refused > 5
