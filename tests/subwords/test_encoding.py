import pickle
import random
import weakref
from itertools import pairwise

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from plainly import InputError, subwords
from plainly.engine import lexemes
from plainly.engine.lexemes import forget_words

LOSSLESS = [
    "bpe",
    "bpe between spaces",
    "bpe by longest match",
    "unigram",
    "unigram between spaces",
]


def plain_bpe(word, merges):
    ranks, pieces = {pair: rank for rank, pair in enumerate(merges)}, list(word)
    while found := [(ranks[pair], at) for at, pair in enumerate(pairwise(pieces)) if pair in ranks]:
        _, at = min(found)
        pieces[at : at + 2] = [pieces[at] + pieces[at + 1]]
    return pieces


@pytest.mark.parametrize("seed", range(20))
def test_merges_apply_in_the_order_of_learning(seed):
    chance = random.Random(seed)
    letters = "abc"[: 1 + seed % 3]
    words = ["".join(chance.choices(letters, k=size)) for size in [*range(1, 60), 241, 300]]
    tokenizer = subwords.train(words[:30], merges=50, score=("frequency", "likelihood")[seed % 2])
    assert tokenizer.pieces(words) == [plain_bpe(word, tokenizer.merges) for word in words]


@pytest.mark.parametrize("name", LOSSLESS)
def test_odd_texts_decode_to_themselves(trained, texts, name):
    assert trained[name].decode(trained[name].encode(texts)) == texts


@settings(max_examples=200, deadline=None, derandomize=True, database=None)
@given(text=st.text(st.characters(exclude_categories=())))
def test_any_text_decodes_to_itself(trained, text):
    for name in LOSSLESS:
        assert trained[name].decode(trained[name].encode(text + "\udc80")) == text + "\udc80"


@pytest.mark.parametrize("name", LOSSLESS)
def test_offsets_cover_the_text_and_hold_their_pieces(trained, texts, name):
    tokenizer = trained[name]
    for text in texts[:300]:
        spans = tokenizer.offsets(text)
        assert {at for span in spans for at in range(*span)} == set(range(len(text)))
        for id, (start, end) in zip(tokenizer.encode(text), spans, strict=True):
            piece = tokenizer.decode([id])
            assert piece == text[start:end] or "\ufffd" in piece


def test_a_result_depends_on_nothing_but_its_text(tokenizer, texts):
    forget_words()
    alone = [tokenizer.encode(text) for text in texts]
    forget_words()
    assert tokenizer.encode(texts[::-1] * 5, threads=3) == alone[::-1] * 5


@pytest.mark.parametrize("threads", [1, 3])
def test_more_words_than_are_remembered(trained, monkeypatch, threads):
    monkeypatch.setattr(lexemes, "MOST_LEXEMES", 30_000)
    tokenizer = trained["bpe"]
    words = [f" {number} The" for number in range(120_000)]
    lines = ["".join(words[at : at + 100]) for at in range(0, len(words), 100)] * 2
    assert tokenizer.decode(tokenizer.encode(lines, threads=threads)) == lines


def test_a_discarded_tokenizer_leaves_the_lexeme_store(corpus, texts):
    tokenizer = subwords.train(corpus, merges=5)
    tokenizer.encode(texts)
    attribute = weakref.ref(tokenizer._encoder._attributes[0])
    assert attribute() in lexemes.shared_store()._columns
    del tokenizer
    assert attribute() is None


@pytest.mark.parametrize("text", ["ab" * 300_000, "a " * 300_000, " " * 600_000], ids=len)
def test_long_texts(trained, text):
    for name in ("bpe", "unigram"):
        assert trained[name].decode(trained[name].encode(text)) == text


def test_shapes(trained):
    tokenizer, texts = trained["bpe"], ["The a", None, "", "é"]
    ids = tokenizer.encode(texts)
    assert ids[1:3] == [None, []]
    assert tokenizer.encode(iter(texts)) == ids
    assert tokenizer.encode(None) is tokenizer.decode(None) is None
    assert tokenizer.encode([]) == []
    assert tokenizer.decode([]) == ""
    assert tokenizer.decode(ids) == texts
    assert tokenizer.decode(np.array(ids[0])) == "The a"
    assert tokenizer.decode(np.array([ids[0]] * 2)) == ["The a"] * 2
    column = tokenizer.encode(pa.array(["x", *texts]).slice(1))
    assert column.type == pa.list_(pa.int32())
    assert column.to_pylist() == ids
    assert tokenizer.decode(column).to_pylist() == texts
    assert isinstance(tokenizer.decode(pa.chunked_array([column])), pa.ChunkedArray)
    assert tokenizer.pieces(pa.array(texts)).to_pylist() == tokenizer.pieces(texts)
    assert tokenizer.offsets(pa.array(["a"])).to_pylist() == [[{"start": 0, "end": 1}]]


def test_series_come_back_as_they_were(trained):
    tokenizer, texts = trained["bpe"], [None, "The a", "", "é"]
    for series in (pd.Series(texts, [7, 5, 3, 1], name="post"), pl.Series("post", texts)):
        back = tokenizer.decode(tokenizer.encode(series))
        assert back.equals(series)
        assert back.name == "post"
        assert subwords.train(series).vocab == subwords.train(texts).vocab


def test_special_tokens_are_whole_and_left_out_of_the_text(trained):
    tokenizer = trained["bpe with special tokens"]
    assert tokenizer.pieces("a<s><mask>b") == ["a", "<s>", "<mask>", "b"]
    assert tokenizer.decode(tokenizer.encode("a<s>b")) == "ab"
    assert tokenizer.decode(tokenizer.encode("a<s>b"), special_tokens=True) == "a<s>b"


def test_half_a_character_decodes_to_a_replacement(trained):
    assert trained["bpe"].decode(trained["bpe"].encode("文")[:1]) == "\ufffd"


@pytest.mark.parametrize(
    ("ids", "cause"),
    [
        ([450], "id 450 is not"),
        ([[1], [-1]], "id -1 is not"),
        ([2**70], "is not in the vocabulary"),
        ([1, 2.5], "whole number, not float"),
        ("text", "list of ids, not str"),
        (5, "list of ids, not int"),
    ],
)
def test_bad_ids_are_named(trained, ids, cause):
    with pytest.raises(InputError, match=cause):
        trained["bpe"].decode(ids)


def test_a_tokenizer_can_be_sent_to_another_process(tokenizer, texts):
    assert pickle.loads(pickle.dumps(tokenizer)).encode(texts) == tokenizer.encode(texts)
