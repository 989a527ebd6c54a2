"""Reads the texts and word lists that the shipped model learns from."""

import lzma
import zlib
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

from plainly.engine.arrays import F64

#: Sources of informal writing, which is what the model mostly meets.
_SOCIAL = {"afrisenti", "banglatlit", "brighter", "cmtet", "dravidiancodemix", "rushold", "umsab"}
#: Corpora of posts in `raw/`, by label. Those under a GNU licence are left out.
_POSTS = {
    "de": "de.flausch de.mozetic de.brighter",
    "en": "en.sentiment140 en.crowdflower en.semeval en.tweeteval en.pan19 en.nussms "
    "en.emocontext en.goemotions",
    "es": "es.pan19",
    "hi-Latn": "hi-Latn.sentimix",
    "hr": "hr.mozetic hr.smg",
    "id": "id.indolem id.indonlu id.idsa id.stif",
    "it": "it.pan15",
    "nl": "nl.pan15",
    "sl": "sl.mozetic",
    "sr-Latn": "sr.mozetic sr.smg",
    "bs": "sr.smg-ba-me",
    "tr": "tr.boun tr.kulcu",
}
_MOST_POSTS = 60_000  # from one corpus
_WORDFREQ_CODES = {"tl": "fil"}
_WORDFREQ_WORDS = 300_000
_HELD_OUT_ONE_IN = 25


class Source(NamedTuple):
    name: str
    texts: list[str]
    counts: F64 | None = None  # for a list of words
    social: bool = False
    private: bool = False  # its rare words must not be shipped


def labels_in(data: Path) -> list[str]:
    files = (data / "langid").glob("[tw]*/*.tsv.xz")
    return sorted({file.name.removesuffix(".tsv.xz") for file in files})


def is_held_out(text: str) -> bool:
    """Whether a line is kept out of the counts, to fit the model's few free weights on."""
    return zlib.crc32(text.encode()) % _HELD_OUT_ONE_IN == 0


def read_lines(path: Path) -> list[str]:
    return lzma.decompress(path.read_bytes()).decode().split("\n")[:-1] if path.exists() else []


def running_text(data: Path, label: str) -> Iterator[Source]:
    by_source = defaultdict(list)
    for line in read_lines(data / "langid" / "train" / f"{label}.tsv.xz"):
        name, text = line.split("\t")
        by_source[name].append(text)
    for name, texts in by_source.items():
        yield Source(name, texts, social=name in _SOCIAL)
    posts = []
    for corpus in _POSTS.get(label, "").split():
        lines = read_lines(data / "raw" / f"{corpus}.txt.xz")
        posts += lines[:: len(lines) // _MOST_POSTS + 1]
    if posts:
        yield Source("posts", posts, social=True, private=True)


def word_lists(data: Path, label: str) -> Iterator[Source]:
    import wordfreq

    if lines := read_lines(data / "langid" / "words" / f"{label}.tsv.xz"):
        words, counts = zip(*(line.split("\t") for line in lines), strict=True)
        yield Source("words", list(words), np.array(counts, np.float64))
    path = wordfreq.available_languages().get(_WORDFREQ_CODES.get(label, label))
    if path:
        bands = wordfreq.read_cBpack(path)  # band i holds the words of frequency 10 ** (-i / 100)
        listed = [word for band in bands for word in band][:_WORDFREQ_WORDS]
        per_billion = np.repeat(10 ** (9 - np.arange(len(bands)) / 100), list(map(len, bands)))
        yield Source("wordfreq", listed, per_billion[: len(listed)])
