"""Subword tokenizers: BPE, WordPiece and unigram, stored as Hugging Face's `tokenizer.json`."""

from plainly.subwords.sources import load, train
from plainly.subwords.tokenizer import Span, Tokenizer

__all__ = ["Span", "Tokenizer", "load", "train"]
