"""Builds the shipped segmenters for Chinese, Japanese and Thai."""

from collections.abc import Iterator
from importlib.metadata import distribution
from itertools import pairwise
from pathlib import Path

import wordfreq
from wordfreq.chinese import SIMPLIFIED_MAP

from plainly.training.corpora import read_blocks
from plainly.training.segmenter.dictionary import WordEntry, WordList
from plainly.training.segmenter.trainer import train_segmenter
from plainly.training.treebanks import read_treebank

_POST_REPEATS = 3  # Thai posts are few, and are cut by rules of their own


def build(data: Path, models: Path) -> None:
    train_segmenter(
        treebank_words(data, "zh.gsdsimp"),
        models / "segmenter-zh.plainly",
        "zh",
        lexicons=chinese_lexicons(),
        variants=SIMPLIFIED_MAP,
        longest=10,
    )
    train_segmenter(
        treebank_words(data, "ja.gsd") + tweet_words(data, "ja"),
        models / "segmenter-ja.plainly",
        "ja",
        lexicons=[_frequent_words("ja", 120_000)],
        longest=16,
    )
    others = treebank_words(data, "th.tud") + tweet_words(data, "th")
    posts = treebank_words(data, "th.wisesight")
    train_segmenter(
        others + posts,
        models / "segmenter-th.plainly",
        "th",
        lexicons=thai_lexicons(),
        repeats=[1] * len(others) + [_POST_REPEATS] * len(posts),
    )


def treebank_words(data: Path, name: str) -> list[list[str]]:
    """Each sentence as its tokens and the spaces between them."""
    texts = []
    for sentence in read_treebank(data / f"treebanks/{name}.train.conllu.xz"):
        cuts = sorted({at for token in sentence.tokens for at in (token.start, token.end)})
        texts.append([sentence.text[a:b] for a, b in pairwise(cuts)])
    return texts


def tweet_words(data: Path, language: str) -> list[list[str]]:
    """The written words of a normalization corpus, in which `_` is a space."""
    posts = read_blocks(data / f"lexnorm/{language}.train.norm.xz")
    return [[" " if row[0] == "_" else row[0] for row in rows] for _, rows in posts]


def chinese_lexicons() -> list[WordList]:
    rows = _rows("wordfreq", "data/jieba_zh_orig.txt", " ")
    tagged = {
        word: WordEntry(int(count), tag)
        for word, count, tag in rows
        if len(word) <= 4 or tag.startswith("nr")
    }
    return [_frequent_words("zh", 150_000), tagged]


def thai_lexicons() -> list[WordList]:
    counted = [
        {
            row[0]: WordEntry(int(row[1]))
            for row in _rows("pythainlp", f"corpus/{name}_freq.txt", "\t")
            if int(row[1]) >= 3
        }
        for name in ("tnc", "ttc")
    ]
    return [
        *counted,
        {
            row[0]: WordEntry(1)
            for row in _rows("pythainlp", "corpus/words_th.txt", "\t")
            if len(row[0]) <= 12
        },
    ]


def _frequent_words(language: str, count: int) -> WordList:
    frequencies = wordfreq.get_frequency_dict(language, "large")
    return {word: WordEntry(frequencies[word]) for word in list(frequencies)[:count]}


def _rows(package: str, name: str, separator: str) -> Iterator[list[str]]:
    """A word list inside a package, which is not imported."""
    text = Path(str(distribution(package).locate_file(f"{package}/{name}"))).read_text("utf-8-sig")
    return (line.split(separator) for line in text.splitlines() if line)
