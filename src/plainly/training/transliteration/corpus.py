"""Reads what a transliteration model learns from."""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from string import ascii_lowercase

import numpy as np
import regex

from plainly.training.corpora import read_blocks, read_rows, read_texts
from plainly.training.treebanks import read_treebank
from plainly.transliteration.letters import MAX_LETTERS
from plainly.transliteration.model import FOREIGN, PAUSE, PLACEHOLDERS

_SCRIPTS = {"bn": "Beng", "hi": "Deva", "ta": "Taml", "te": "Telu", "ur": "Arab"}
_LEXICON_WORDS = 70_000
#: Word lists have loose signs and, in Arabic script, loose letters. They are no words.
_FRAGMENT = regex.compile(r"\p{M}.*|[^\P{scx=Arab}وآ]")
_POST_WEIGHT = 2  # a pair of words in a post counts as this many in edited text
_POST_SHARE = 0.3  # of a word's frequency comes from the posts

Pair = tuple[str, str]


@dataclass
class TransliterationCorpus:
    pairs: list[Pair]  # a pair may repeat, to weigh more
    zipfs: dict[str, float]
    #: Native words in their order, with placeholders for whatever stands between them.
    sentences: list[list[str]] = field(default_factory=list)
    #: How often each romanized word was each native word, in running text.
    attested: dict[Pair, float] = field(default_factory=dict)


def is_usable(roman: str, native: str) -> bool:
    fits = 0 < len(roman) <= MAX_LETTERS and 0 < len(native) <= MAX_LETTERS
    return fits and not roman.strip(ascii_lowercase) and max(native) <= "\uffff"


def _composed(rows: Iterable[list[str]]) -> list[list[str]]:
    return [[unicodedata.normalize("NFC", cell) for cell in row] for row in rows]


def read_corpus(data: Path, language: str) -> TransliterationCorpus:
    word = regex.compile(rf"[\p{{scx={_SCRIPTS[language]}}}&&[\p{{L}}\p{{M}}]]+", regex.V1)
    pairs = [
        (roman, native)
        for path in sorted((data / "translit").glob(f"{language}.*train.tsv.xz"))
        if "context" not in path.name
        for roman, native, count in _composed(read_rows(path))
        for _ in range(min(int(count), 2))
    ]
    texts = read_texts(data / f"langid/train/{language}.tsv.xz")
    for path in sorted(data.glob(f"treebanks/{language}.*.train.conllu.xz")):
        texts += [sentence.text for sentence in read_treebank(path)]
    texts = [unicodedata.normalize("NFC", text) for text in texts]
    sentences = [
        [
            token if word.fullmatch(token) else PLACEHOLDERS[PAUSE]
            for token in regex.findall(r"[\p{L}\p{M}]+|\S", regex.sub(r"\p{Cf}", "", text))
        ]
        for text in texts
    ]
    zipfs = _zipfs(data, language, sentences)
    words = (
        native for native in zipfs if word.fullmatch(native) and not _FRAGMENT.fullmatch(native)
    )
    frequent = sorted(words, key=lambda native: (-zipfs[native], native))[:_LEXICON_WORDS]
    corpus = TransliterationCorpus(pairs, {native: zipfs[native] for native in frequent}, sentences)
    if (posts := data / f"translit/{language}.context.train.tsv.xz").exists():
        _add_posts(corpus, posts)
    return corpus


def _zipfs(data: Path, language: str, sentences: list[list[str]]) -> dict[str, float]:
    import wordfreq

    listed = data / f"langid/words/{language}.tsv.xz"
    if listed.exists():
        counts = {word: float(count) for word, count in _composed(read_rows(listed))}
    else:
        counts = wordfreq.get_frequency_dict(language)
    shares: dict[str, float] = defaultdict(float)
    total = sum(counts.values())
    for word, count in counts.items():
        shares[unicodedata.normalize("NFC", word)] += count / total
    zipfs = {word: float(np.log10(share)) + 9 for word, share in shares.items()}
    rarest = min(zipfs.values())
    return dict.fromkeys((word for sentence in sentences for word in sentence), rarest) | zipfs


def romanized_uses(data: Path, language: str) -> Counter[str]:
    texts = read_texts(data / f"langid/train/{language}-Latn.tsv.xz")
    words = (word for text in texts for word in regex.findall(r"\w+", text.lower()))
    return Counter(word for word in words if is_usable(word, word))


def _add_posts(corpus: TransliterationCorpus, path: Path) -> None:
    """Learn chat spellings and context from posts whose rows are token, label and native form."""
    attested: Counter[Pair] = Counter()
    for _, rows in read_blocks(path):
        sentence = []
        for token, label, native in _composed(rows):
            if native != "_" and is_usable(token.lower(), native) and not native.isascii():
                attested[token.lower(), native] += 1
                sentence.append(native)
            else:
                sentence.append(PLACEHOLDERS[PAUSE if label == "other" else FOREIGN])
        corpus.sentences += [sentence] * _POST_WEIGHT
    corpus.attested.update(attested)
    corpus.pairs += [pair for pair, count in attested.items() for _ in range(min(count, 3))]
    uses = Counter(native for _, native in attested.elements())
    total = uses.total()
    for native, count in uses.items():
        elsewhere = 10 ** corpus.zipfs.get(native, 2)
        here = 1e9 * (count - 0.9) / total
        corpus.zipfs[native] = float(np.log10(elsewhere + _POST_SHARE * here))
