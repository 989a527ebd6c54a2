import random
from collections import Counter
from fractions import Fraction
from itertools import pairwise

import pyarrow as pa
import pytest

from plainly import InputError, subwords

TEXTBOOK = ["low"] * 5 + ["lowest"] * 2 + ["newer"] * 6 + ["wider"] * 3 + ["new"] * 2


def plain_merges(words, most, by_likelihood, min_count):
    """Recounts everything at every step."""
    words, merges = [(list(word), count) for word, count in Counter(words).items()], []
    while len(merges) < most:
        symbols, pairs = Counter(), Counter()
        for word, count in words:
            for symbol in word:
                symbols[symbol] += count
            for pair in pairwise(word):
                pairs[pair] += count
        scores = {
            (a, b): Fraction(count, symbols[a] * symbols[b] if by_likelihood else 1)
            for (a, b), count in pairs.items()
            if count >= min_count
        }
        if not scores:
            break
        merges.append(max(scores, key=scores.get))
        for word, _ in words:
            for at in range(len(word)):
                if tuple(word[at : at + 2]) == merges[-1]:
                    word[at : at + 2] = ["".join(merges[-1])]
    return merges


def test_the_textbook_example():
    tokenizer = subwords.train(TEXTBOOK, merges=8, end_of_word="_")
    assert list(map("".join, tokenizer.merges)) == [
        "er",
        "er_",
        "ne",
        "new",
        "lo",
        "low",
        "newer_",
        "low_",
    ]
    assert tokenizer.pieces("lower") == ["low", "er_"]
    assert tokenizer.pieces("lo?") == ["lo", "[UNK]", "_"]


def test_end_marks_decode_to_spaces():
    words = "the high est range in Seattle the in range Seattle est"
    tokenizer = subwords.train([words, "higher"], merges=100, end_of_word="_")
    ids = [
        tokenizer.vocab[piece] for piece in ["the_", "high", "est_", "range_", "in_", "Seattle_"]
    ]
    assert tokenizer.decode(ids) == "the highest range in Seattle"


def test_the_two_encoders_can_differ():
    words = ["bc"] * 3 + ["ab"] * 2
    assert subwords.train(words, merges=2).pieces("abc") == ["a", "bc"]
    assert subwords.train(words, merges=2, encoder="longest").pieces("abc") == ["ab", "c"]


def test_wordpiece_merges_the_likeliest_pair_and_not_the_commonest():
    words = ["hug"] * 10 + ["pug"] * 5 + ["pun"] * 12 + ["bun"] * 4 + ["hugs"] * 5
    assert list(subwords.train(words, "wordpiece", merges=3).vocab)[-3:] == ["##gs", "hu", "hugs"]
    assert list(subwords.train(words, "wordpiece", merges=1, score="frequency").vocab)[-1] == "##ug"


@pytest.mark.parametrize("score", ["frequency", "likelihood"])
@pytest.mark.parametrize("seed", range(40))
def test_incremental_counts_give_the_merges_of_a_full_recount(seed, score):
    chance = random.Random(seed)
    letters, min_count = "abcd"[: chance.randint(1, 4)], chance.randint(1, 3)
    distinct = ["".join(chance.choices(letters, k=chance.randint(1, 14))) for _ in range(25)]
    words = chance.choices(distinct, k=80)
    learned = subwords.train(words, merges=60, score=score, min_count=min_count)
    assert learned.merges == plain_merges(words, 60, score == "likelihood", min_count)


@pytest.mark.parametrize("algorithm", ["bpe", "wordpiece", "unigram"])
def test_the_size_is_met_and_the_corpus_may_have_any_shape(corpus, algorithm):
    learned = subwords.train(corpus, algorithm, 300)
    assert sorted(learned.vocab.values()) == list(range(300))
    for same in (iter([None, *corpus]), pa.array([*corpus, None])):
        assert subwords.train(same, algorithm=algorithm, vocab_size=300).vocab == learned.vocab


def test_the_first_limit_reached_stops_learning(corpus):
    assert len(subwords.train(corpus, vocab_size=300, merges=10).merges) == 10
    assert len(subwords.train(corpus, vocab_size=260, merges=10).merges) == 4
    assert subwords.train(corpus, merges=0).vocab_size == 256


def test_counts_survive_the_growth_of_the_table():
    chance = random.Random(0)
    noise = ("".join(chance.choices("abcdefghijklmnopqrstuvw", k=6)) for _ in range(60_000))
    stream = (word for part in (["xy"] * 5001, noise, ["yz"] * 5000) for word in part)
    assert subwords.train(stream, merges=2).merges == [("x", "y"), ("y", "z")]


def test_one_long_word_makes_no_endless_pieces():
    tokenizer = subwords.train("a" * 100_000)
    assert max(map(len, tokenizer.vocab)) <= 100


@pytest.mark.parametrize("algorithm", ["bpe", "wordpiece", "unigram"])
@pytest.mark.parametrize("text", ["a", "\ud800 b\udfff c", "\t.", "中"])
def test_tiny_and_odd_corpora_give_files_that_load(tmp_path, algorithm, text):
    tokenizer = subwords.train([text], algorithm)
    tokenizer.save(tmp_path)
    assert subwords.load(tmp_path).encode(text) == tokenizer.encode(text) != []


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"algorithm": "lzw"}, "algorithm must be one of bpe, wordpiece, unigram"),
        ({"vocab_size": 100}, "alphabet alone needs 256"),
        ({"vocab_size": 100, "algorithm": "unigram"}, "alphabet alone needs 257"),
        ({"vocab_size": 2.5}, "vocab_size must be a whole number"),
        ({"merges": -1}, "merges must be a whole number"),
        ({"merges": 5, "algorithm": "unigram"}, "merges is not an option of unigram"),
        ({"end_of_word": "</w>"}, "one visible character"),
        ({"special_tokens": ["a b"]}, "special token"),
        ({"texts": []}, "no text"),
        ({"texts": ["", None]}, "no text"),
        ({"texts": 5}, "not int"),
        ({"texts": iter(["a"] * 5000 + [7])}, "after 4,096 texts"),
    ],
)
def test_bad_options_are_named(options, cause):
    with pytest.raises(InputError, match=cause):
        subwords.train(**{"texts": TEXTBOOK, **options})
