import gc
import random
import time
import weakref
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import numpy as np
import pytest

from plainly.engine import lexemes
from plainly.engine.lexemes import Attribute, LexemeStore, language_id, language_names
from plainly.engine.ragged import Ragged, offsets_of
from plainly.engine.texts import Texts, from_strings


class Letters(NamedTuple):
    upper: Texts
    points: Ragged


def letters_of(words):
    written = words.spellings.to_list()
    points = np.array([ord(letter) for word in written for letter in word], np.int32)
    sizes = np.array([len(word) for word in written])
    return Letters(from_strings([w.upper() for w in written]), Ragged(points, offsets_of(sizes)))


def test_ids_outlast_the_growth_of_the_store():
    store, words = LexemeStore(), [f"w{n}" for n in range(150_000)] + ["x" * 5_000_000]
    first = store.add_strings(words[:10])
    ids = store.add_strings(words)
    assert ids[:10].tolist() == first.tolist()
    assert store.spellings(ids).to_list() == words
    sizes = Attribute(lambda new: np.diff(new.spellings.offsets))
    assert store.values(sizes, ids).tolist() == list(map(len, words))


def test_threads_share_the_work_on_each_word():
    store, seen = LexemeStore(), Counter()

    def compute(words):
        seen.update(words.spellings.to_list())
        time.sleep(0.001)
        return letters_of(words)

    attribute = Attribute(compute)

    def check(seed):
        chance = random.Random(seed)
        words = [f"é{chance.randrange(3000)}" for _ in range(400)]
        rows, (upper, points) = store.look_up(attribute, store.add_strings(words))
        for word, row in zip(words, rows.tolist(), strict=True):
            assert upper.rows(row, row + 1).to_list() == [word.upper()]
            assert "".join(map(chr, points.items[slice(*points.offsets[row : row + 2])])) == word

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(check, range(24)))
    del seen[""]
    assert set(seen.values()) == {1}


def test_a_word_has_a_row_in_each_language_and_no_word_has_row_zero():
    store = LexemeStore()
    attribute = Attribute(lambda words: words.languages.copy())
    ids = np.append(store.add_strings(["die", "die", "die", ""]), np.int32(-1))
    languages = np.array([language_id(code) for code in ("en", "de", "en", "de", "de")], np.uint16)
    found = store.values(attribute, ids, languages)
    assert [language_names()[code] for code in found] == ["en", "de", "en", "und", "und"]


def test_a_failure_leaves_no_word_claimed():
    store, failures = LexemeStore(), [ValueError("once")]

    def compute(words):
        if words.ids[0] and failures:
            raise failures.pop()
        return words.ids

    attribute, ids = Attribute(compute), store.add_strings(["a", "b"])
    with pytest.raises(ValueError, match="once"):
        store.look_up(attribute, ids)
    assert store.values(attribute, ids).tolist() == ids.tolist()


def test_the_rows_of_a_discarded_attribute_are_freed():
    store, attribute = LexemeStore(), Attribute(lambda words: words.ids)
    values = weakref.ref(store.look_up(attribute, store.add_strings(["a"]))[1])
    del attribute
    gc.collect()
    assert values() is None


def test_a_full_store_is_replaced(monkeypatch):
    store = lexemes.shared_store()
    ids = store.add_strings(["kept"])
    monkeypatch.setattr(lexemes, "MOST_LEXEMES", 3)
    assert lexemes.shared_store() is not store
    assert store.spellings(ids).to_list() == ["kept"]
