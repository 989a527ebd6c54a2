import random

import pytest

from plainly import subwords

ODD = [
    *"ab1 '.,!_#\n\t\r\x0b\x85\xa0\u2003\u3000\0é≠İΣ中文한ी😂\u200d\u0301٣▁\ufffd",
    *["  ", " ", " ", "'s", "'ll", "'re", "'S", "The", "ing", "aaaaa", "ab" * 20, "x" * 101],
    *["<mask>", "[MASK]", "<s>", "<unk>", "[UNK]", "<0xC3>", "##", "Ġ"],
]
KINDS = {
    "bpe": {},
    "bpe between spaces": {"split": "spaces"},
    "bpe by longest match": {"encoder": "longest"},
    "unigram": {"algorithm": "unigram"},
    "unigram between spaces": {"algorithm": "unigram", "split": "spaces"},
    "classic": {"end_of_word": "_"},
    "classic by longest match": {"end_of_word": "▁", "encoder": "longest"},
    "wordpiece": {"algorithm": "wordpiece"},
    "wordpiece between spaces": {"algorithm": "wordpiece", "split": "spaces", "score": "frequency"},
    "bpe with special tokens": {"special_tokens": ["<s>", "<mask>"]},
    "unigram with special tokens": {"algorithm": "unigram", "special_tokens": ["<s>", "<unk>"]},
    "wordpiece with special tokens": {"algorithm": "wordpiece", "special_tokens": ["[UNK]", "<s>"]},
}


def odd_texts(seed, count, parts=ODD):
    chance = random.Random(seed)
    return ["".join(chance.choices(parts, k=chance.randint(0, 12))) for _ in range(count)]


@pytest.fixture(scope="session")
def corpus():
    """It lacks some characters of `texts`."""
    return odd_texts(0, 600, [part for part in ODD if part not in "文٣#"])


@pytest.fixture(scope="session")
def texts():
    return odd_texts(1, 1500)


@pytest.fixture(scope="session")
def texts_with():
    """Odd texts that hold some more parts, and lack others."""

    def make(seed, count, more, without=()):
        return odd_texts(seed, count, [part for part in ODD + more if part not in without])

    return make


@pytest.fixture(scope="session")
def trained(corpus):
    return {name: subwords.train(corpus, vocab_size=450, **how) for name, how in KINDS.items()}


@pytest.fixture(params=KINDS)
def tokenizer(request, trained):
    return trained[request.param]
