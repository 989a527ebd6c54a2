"""Runs every subword kernel once."""

from plainly.subwords.description import SPLIT_BEFORE_SPACES, VERSION
from plainly.subwords.sources import train
from plainly.subwords.tokenizer import Tokenizer


def warm_subwords(sample: list[str]) -> None:
    train(sample, "bpe", merges=1).offsets(sample)
    train(sample, "wordpiece", merges=1).encode(sample)
    # Learning a unigram model would need SentencePiece.
    model = {"type": "Unigram", "unk_id": 0, "vocab": [["<unk>", 0.0]]}
    unigram = Tokenizer({"version": VERSION, "pre_tokenizer": SPLIT_BEFORE_SPACES, "model": model})
    unigram.encode(sample)
