"""Reads the texts and word lists that the shipped model learns from."""

import gzip
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

from plainly.engine.arrays import F64
from plainly.training.corpora import read_blocks, read_rows
from plainly.training.treebanks import read_treebank
from plainly.traits import has_trait, language_info

#: Sources of informal writing, which is what the model mostly meets.
_SOCIAL = {"afrisenti", "banglatlit", "brighter", "cmtet", "dravidiancodemix", "rushold", "umsab"}
#: Corpora of posts in `raw/`, by label. Those under a GNU licence are left out.
_POSTS = {
    "de": "de.flausch de.mozetic de.brighter",
    "en": "en.sentiment140 en.crowdflower en.semeval en.tweeteval en.pan19 en.goemotions",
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
#: Text messages are counted apart, or the far larger corpora of tweets would drown their words.
_MESSAGES = {"en": "en.nussms en.emocontext"}
#: Posts in `codemix/`, of which only the words in the label's language are read.
_MIXED = {"hi-Latn": "hi-en.icon", "bn-Latn": "bn-en.icon", "ar-Latn": "ar-en.arabizi"}
#: Labels with no list of frequencies, whose word forms simplemma has.
_ONLY_FORMS = ("nn", "se")
_SERBIAN_LETTERS = str.maketrans("abcčćdđefghijklmnoprsštuvzž", "абцчћдђефгхијклмнопрсштувзж")
_MOST_POSTS = 60_000  # from one corpus
#: wordfreq has one list for these, which cannot tell them apart.
_SHARED_LIST = ("bs", "hr", "sr-Latn")
_WORDFREQ_WORDS = 300_000
_HELD_OUT_ONE_IN = 25


class TextSource(NamedTuple):
    name: str
    texts: list[str]
    counts: F64 | None = None  # for a list of words
    social: bool = False
    private: bool = False  # its rare words must not be shipped
    trust: float = 2.0  # in a list, beside running text with as many words


def labels_in(data: Path) -> list[str]:
    files = (data / "langid").glob("[tw]*/*.tsv.xz")
    return sorted({file.name.removesuffix(".tsv.xz") for file in files})


def is_held_out(text: str) -> bool:
    """Whether a line is kept out of the counts, to fit the model's few free weights on."""
    return zlib.crc32(text.encode()) % _HELD_OUT_ONE_IN == 0


def is_unread_post(row: int, size: int) -> bool:
    """Of a large corpus of posts only every few lines are read; the rest can measure the model."""
    return row % (size // _MOST_POSTS + 1) != 0


def _rows_if_any(path: Path) -> list[list[str]]:
    return read_rows(path) if path.exists() else []


def running_text(data: Path, label: str) -> Iterator[TextSource]:
    by_source = defaultdict(list)
    for name, text in _rows_if_any(data / f"langid/train/{label}.tsv.xz"):
        by_source[name].append(text)
    for name, texts in by_source.items():
        yield TextSource(name, texts, social=name in _SOCIAL)
    for name, corpora in (("posts", _POSTS), ("messages", _MESSAGES)):
        posts = []
        for corpus in corpora.get(label, "").split():
            lines = [text for *_, text in _rows_if_any(data / f"raw/{corpus}.txt.xz")]
            posts += [line for row, line in enumerate(lines) if not is_unread_post(row, len(lines))]
        if posts:
            yield TextSource(name, posts, social=True, private=True)
    if label in _MIXED:
        yield TextSource("mixed", _unmixed(data, label), social=True, private=True)
    if label == "zh":  # its other sources are mostly in simplified characters
        yield TextSource("ud-gsd", _traditional_chinese(data))


def _unmixed(data: Path, label: str) -> list[str]:
    posts = read_blocks(data / f"codemix/{_MIXED[label]}.train.tsv.xz")
    own = ([row[0] for row in rows if row[-1] == label.partition("-")[0]] for _, rows in posts)
    return [" ".join(words) for words in own if words]


def _in_cyrillic(word: str) -> str:
    for digraph, letter in (("lj", "љ"), ("nj", "њ"), ("dž", "џ")):
        word = word.replace(digraph, letter)
    return word.translate(_SERBIAN_LETTERS)


def _traditional_chinese(data: Path) -> list[str]:
    return [it.text for it in read_treebank(data / "treebanks/zh.gsd.train.conllu.xz")]


def _in_traditional(words: list[str], sample: str) -> list[str]:
    """Each character in the traditional form that is commonest in `sample`."""
    import msgpack
    from wordfreq.util import data_path

    packed = gzip.decompress(Path(data_path("_chinese_mapping.msgpack.gz")).read_bytes())
    simplified = msgpack.unpackb(packed, strict_map_key=False)
    rarest_first = reversed(Counter(sample).most_common())
    table = {ord(simplified.get(ord(form), form)): form for form, _ in rarest_first}
    return [word.translate(table) for word in words]


def word_lists(data: Path, label: str) -> Iterator[TextSource]:
    import wordfreq
    from simplemma.strategies.dictionaries import DefaultDictionaryFactory

    if rows := _rows_if_any(data / f"langid/words/{label}.tsv.xz"):
        words, counts = zip(*rows, strict=True)
        yield TextSource("words", list(words), np.array(counts, np.float64))
    if label in _ONLY_FORMS:
        forms = sorted(DefaultDictionaryFactory().get_dictionary(label))
        yield TextSource("forms", forms, np.ones(len(forms)), trust=0.03)
    path = wordfreq.available_languages().get(language_info(label).wordfreq)
    if path and label not in _SHARED_LIST:
        bands = wordfreq.read_cBpack(path)  # band i holds the words of frequency 10 ** (-i / 100)
        listed = [word for band in bands for word in band][:_WORDFREQ_WORDS]
        per_billion = np.repeat(10 ** (9 - np.arange(len(bands)) / 100), list(map(len, bands)))
        if label == "sr":
            listed = list(map(_in_cyrillic, listed))
        source = TextSource("wordfreq", listed, per_billion[: len(listed)])
        if has_trait(
            label, "segmented"
        ):  # their texts are read as whole clauses, not as these words
            source = source._replace(trust=0.3)
        yield source
        if label == "zh":
            traditional = _in_traditional(listed, "".join(_traditional_chinese(data)))
            yield source._replace(name="wordfreq-traditional", texts=traditional)
