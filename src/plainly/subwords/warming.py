"""Runs every subword kernel once."""

import base64

from plainly.subwords.components import VERSION
from plainly.subwords.encoder import FEW_BYTES
from plainly.subwords.sources import train
from plainly.subwords.tokenizer import Tokenizer

_EMPTY_CHARSMAP = base64.b64encode(bytes([4, 0, 0, 0]) + bytes(4)).decode()


def warm_subwords(sample: list[str]) -> None:
    train(sample, "bpe", merges=1, special_tokens="<s>").offsets([*sample, "a " * FEW_BYTES])
    train(sample, "wordpiece", merges=1).encode(sample)
    normalizers = [
        {"type": "Precompiled", "precompiled_charsmap": _EMPTY_CHARSMAP},
        {"type": "NFD"},
    ]
    # Learning a unigram model would need SentencePiece.
    description = {
        "version": VERSION,
        "truncation": {"max_length": 8},
        "normalizer": {"type": "Sequence", "normalizers": normalizers},
        "model": {"type": "Unigram", "unk_id": 0, "vocab": [["<unk>", 0.0]]},
    }
    Tokenizer(description).encode([*sample, "é"])
