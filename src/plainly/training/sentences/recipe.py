"""Builds the shipped sentence model."""

from collections.abc import Iterator, Mapping
from itertools import islice
from pathlib import Path
from random import Random

import regex

from plainly.engine.model_file import save_model
from plainly.engine.word_table import words_of
from plainly.sentences.model import KIND, VERSION
from plainly.text_file import read_lines
from plainly.tokens.conventions import ABBREVIATION, BINDING, column_of, conventions
from plainly.training.sentences import variations
from plainly.training.sentences.lexicon import lexicon_of, word_traits
from plainly.training.sentences.trainer import SentenceRun, train_model
from plainly.training.treebanks import GoldSentence, paragraphs, read_treebank

TREEBANKS = [
    "ar.pud", "da.ddt", "de.empirist", "de.gsd", "de.pud", "en.ewt", "en.pud", "es.ancora",
    "es.gsd", "fr.gsd", "hi.pud", "hr.set", "id.gsd", "it.pud", "ja.gsd", "ko.gsd", "nl.alpino",
    "pl.pud", "pt.bosque", "ru.taiga", "sl.ssj", "sv.talbanken", "th.tud", "tr.boun", "zh.gsdsimp",
]  # fmt: skip
_CLEAN_SOURCES = {"tatoeba", "ntrex", "tico19", "commonvoice", "seed", "udhr"}
_CLEAN_FILES = (
    "*.tatoeba",
    "*.commonvoice",
    "*.xed",
    "en.selfdialogue",
    "en.goemotions",
    "en.semeval",
)
_LINES_PER_FILE = 60_000
_WORDS = 120_000
_RUN = 10  # sentences, where a treebank marks no paragraphs
_UNSPACED = ("ja", "zh")
_MADE_UP_WEIGHT = 0.4
_OPENER = regex.compile(r"([A-Za-z]+), ")  # such as `Yeah`, which can stand alone too
_POSTS = ("en.semeval", "en.pan15", "en.pan19", "en.crowdflower", "en.tweeteval", "es.pan19")
_SINGLE_SENTENCE = regex.compile(
    r"((?:RT @\w+: )?(?:(?!https?:)[\w ,'’#@&%$/-]|: (?=\w)|\.\.+|…){12,}?[.!?]*)"
    r"((?: (?:#\w+|https?://\S+))*)"
)
_SIGN_OF_POST = regex.compile(r"[@#]\pL|://")
_LONGEST_REMARK = 70  # characters


def build(data: Path, models: Path) -> None:
    treebanks = {
        name: read_passages(data / f"treebanks/{name}.train.conllu.xz") for name in TREEBANKS
    }
    lexicon = lexicon_of(*word_traits(clean_lines(data), _WORDS))
    model = train_model(list(passages_of(treebanks, data)), lexicon)
    save_model(models / "sentences.plainly", KIND, VERSION, model)


def read_passages(path: Path) -> list[list[str]]:
    """A treebank's paragraphs, or runs of sentences; each sentence has its following space."""
    sentences = read_treebank(path)
    groups = paragraphs(sentences)
    if len(groups) in (1, len(sentences)):
        groups = [sentences[at : at + _RUN] for at in range(0, len(sentences), _RUN)]

    def space(sentence: GoldSentence) -> str:
        return " " if sentence.space_after or path.name.startswith("th.") else ""

    return [[sentence.text + space(sentence) for sentence in group] for group in groups]


def clean_lines(data: Path) -> Iterator[str]:
    for path in sorted(data.glob("langid/train/*.tsv.xz")):
        rows = (line.partition("\t") for line in read_lines(path))
        yield from (text for source, _, text in rows if source in _CLEAN_SOURCES)
    for pattern in _CLEAN_FILES:
        for path in sorted(data.glob(f"raw/{pattern}.txt.xz")):
            yield from islice(read_lines(path), _LINES_PER_FILE)


def passages_of(treebanks: Mapping[str, list[list[str]]], data: Path) -> Iterator[SentenceRun]:
    random = Random(0)
    for name, passages in treebanks.items():
        language = name[:2]
        short = _abbreviations(language)
        for passage in passages:
            yield SentenceRun(passage, language)
            sentences = [sentence.strip() for sentence in passage]
            made = [variations.as_lines(sentences, random)] if random.random() < 0.3 else []
            if random.random() < 0.3:
                made.append(variations.wrapped(passage, random))
            # Where a treebank's ends are not in the text, a variation would only add noise.
            sentences = [sentence for sentence in sentences if not sentence[-1].isalnum()]
            if language not in (*_UNSPACED, "th", "ko", "hi", "ar"):
                made.append(variations.with_hard_ends(sentences, short, random))
                made.append(variations.as_post(sentences[:3], random))
            if language == "ja" and random.random() < 0.3:
                made.append(variations.with_corner_quotes(sentences, random))
            yield from (SentenceRun(each, language, _MADE_UP_WEIGHT) for each in made)
    talk = [
        line for line in read_lines(data / "raw/en.selfdialogue.txt.xz") if _is_one_sentence(line)
    ]
    for _ in range(8000):
        post = variations.as_post(random.sample(talk, random.randint(1, 3)), random)
        yield SentenceRun(post, "en", _MADE_UP_WEIGHT)
    remarks = [
        line for line in read_lines(data / "raw/en.goemotions.txt.xz") if _is_one_sentence(line)
    ]
    remarks = [line for line in remarks if len(line) < _LONGEST_REMARK and "[" not in line]
    openers = [f"{found[1]}." for found in map(_OPENER.match, remarks) if found]
    for _ in range(36_000):
        chosen = [variations.clipped(line, random) for line in random.sample(remarks, 2)]
        chosen[0] = random.choice(openers) if random.random() < 0.15 else chosen[0]
        yield SentenceRun(variations.as_post(chosen, random), "en", _MADE_UP_WEIGHT)
    posts = list(_single_sentence_posts(data))
    for _ in range(20_000):
        chosen_posts = random.sample(posts, random.choice([1, 1, 2]))
        yield SentenceRun(variations.joined_posts(chosen_posts, random), "en", _MADE_UP_WEIGHT)
    for _ in range(1000):
        passage = variations.with_hard_ends(random.sample(talk, 5), _abbreviations("en"), random)
        yield SentenceRun(passage, "en", _MADE_UP_WEIGHT)


def _abbreviations(language: str) -> list[str]:
    """Those that can end a sentence."""
    tables = conventions()
    lists = tables.lists[:, column_of(language)] & (ABBREVIATION | BINDING)
    words = [
        w for w, member in zip(words_of(tables.words), lists, strict=True) if member == ABBREVIATION
    ]
    return [f"{casing(word)}." for word in words for casing in (str, str.capitalize)]


def _is_one_sentence(line: str) -> bool:
    return line[:1].isupper() and line[-1] in ".!?" and not any(mark in line[:-1] for mark in ".!?")


def _single_sentence_posts(data: Path) -> Iterator[tuple[str, str]]:
    """Real posts with no mark or picture inside, each as its sentence and its tail.

    An ellipsis does not count: in posts it is a pause, or where a headline was cut short.
    """
    for name in _POSTS:
        for line in islice(read_lines(data / f"raw/{name}.txt.xz"), _LINES_PER_FILE):
            found = _SINGLE_SENTENCE.fullmatch(line)
            if found and "RT @" not in line[1:] and _SIGN_OF_POST.search(line):
                yield found[1], found[2].strip()
