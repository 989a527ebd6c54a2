"""Builds the shipped tagger: a field for any languages, and one each for some common mixes."""

import random
from collections.abc import Collection, Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from plainly.engine.arrays import U8Matrix
from plainly.engine.model_file import save_model
from plainly.tagging.choice import english_hurdles
from plainly.tagging.features import TABLE_ROWS
from plainly.tagging.field import Source
from plainly.tagging.languages import shipped_languages
from plainly.tagging.model import (
    KIND,
    NAME,
    NOT_LANGUAGES,
    OTHER,
    UNKNOWN,
    VERSION,
    Model,
    Specialty,
)
from plainly.tagging.roles import FIRST, OPEN, ROLES, VACANT
from plainly.tagging.words import NAME_CLASS
from plainly.tokens.kinds import NUMBER, WORD
from plainly.training.corpora import read_labelled_posts
from plainly.training.tagging.descent import Settings, Weights, fit
from plainly.training.tagging.mixing import mix, roughen
from plainly.training.tagging.monolingual import (
    MOSTLY_NAME,
    RETWEET,
    Sentence,
    read_sentences,
    settle_loans,
)
from plainly.training.tagging.packing import pack
from plainly.training.tagging.posts import describe

_ANY, _OPEN = "any", "open"


class Corpus(NamedTuple):
    name: str
    first: str
    second: str | None = None
    #: What a word's label may really be, where the corpus has other conventions than ours.
    readings: Mapping[str, tuple[str, ...]] = {}


class Example(NamedTuple):
    words: Sentence
    first: str
    second: str | None = None
    real: bool = False
    english: str | None = "en"  # open: it must clear its hurdle


class Plan(NamedTuple):
    """A specialist learns from the corpora of its first language and from synthetic posts."""

    specialty: Specialty
    synthetic: int
    repeats: int = 3  # of the corpora


_LOOSE_ICON = {OTHER: (_ANY,), UNKNOWN: (NAME, "en")}
CORPORA = (
    Corpus("hi-en.hiencs", "hi", None, _LOOSE_ICON),
    Corpus("hi-en.icon", "hi", None, _LOOSE_ICON),
    Corpus("bn-en.icon", "bn", "hi"),
    Corpus("te-en.icon15", "te", None, _LOOSE_ICON),
    Corpus("te-en.icon16", "te", None, _LOOSE_ICON),
    Corpus("de-en.denglisch", "de"),
    Corpus("ar-en.arabizi", "ar", "fr", {NAME: (NAME, "ar")}),
    Corpus("id-jv-en.ijelid", "id", "jv", {UNKNOWN: (NAME, UNKNOWN)}),
)
PLANS = (
    Plan(Specialty(["hi", "ur"], None), 14_000, repeats=2),
    Plan(Specialty(["bn"], "hi"), 1_500),
    Plan(Specialty(["te"], None), 1_500),
    Plan(Specialty(["de"], None), 4_000),
    Plan(Specialty(["ar"], "fr"), 1_500),
    Plan(Specialty(["id"], "jv"), 4_000, repeats=1),
)
_GENERAL_POSTS, _MOST_FROM_A_CORPUS = 100_000, 2_500


def build(data: Path, models: Path, leave_out: Collection[str] = ()) -> None:
    """`leave_out` names languages to treat as if they had no labelled data."""
    corpora = {c.name: read_corpus(data, c) for c in CORPORA if c.first not in leave_out}
    model = train(corpora, read_sentences(data), leave_out)
    save_model(models / "tagger.plainly", KIND, VERSION, model.stored, model.facts())


def read_corpus(data: Path, corpus: Corpus) -> list[Example]:
    examples: list[Example] = []
    for post in read_labelled_posts(data / f"codemix/{corpus.name}.train.tsv.xz"):
        labels = [
            (OTHER,) if token == RETWEET else corpus.readings.get(label, (label,))
            for token, label in zip(*post, strict=True)
        ]
        # The second role is vacant in half of the posts that do without it, as it is in use.
        second = corpus.second if corpus.second in post.labels or len(examples) % 2 else None
        examples.append(
            Example(list(zip(post.tokens, labels, strict=True)), corpus.first, second, True)
        )
    return examples


def train(
    corpora: Mapping[str, list[Example]],
    sentences: Mapping[str, list[Sentence]],
    leave_out: Collection[str] = (),
) -> Model:
    chance, width = random.Random(0), ROLES + len(NOT_LANGUAGES)
    sentences = dict(sentences)
    for specialty, _, _ in PLANS:
        posts = [e.words for c in corpora.values() for e in c if e.first == specialty.firsts[0]]
        for code in specialty.firsts:
            sentences[code] = settle_loans(sentences[code], code, posts)
    examples = list(_any_posts(sentences, chance))
    for corpus in corpora.values():
        examples += corpus[:_MOST_FROM_A_CORPUS]
    blank = Weights(np.zeros((TABLE_ROWS, width), np.float32), np.zeros((width,) * 2, np.float32))
    fields = [_fit(examples, blank, Settings(epochs=4, dropout=0.5, tie_roles=True))]
    plans = [plan for plan in PLANS if plan.specialty.firsts[0] not in leave_out]
    for specialty, synthetic, repeats in plans:
        first = specialty.firsts[0]
        examples = [_pair_post(sentences, first, "en", chance) for _ in range(synthetic)]
        if specialty.second:
            examples += [
                _pair_post(sentences, first, specialty.second, chance)._replace(
                    second=specialty.second
                )
                for _ in range(synthetic // 2)
            ]
        for corpus in corpora.values():
            examples += corpus * repeats * (corpus[0].first == first)
        fields.append(_fit(examples, fields[0], Settings(epochs=4, rate=0.035)))
    specialties = [plan.specialty for plan in plans]
    return Model(pack(fields, smallest=0.05), list(NOT_LANGUAGES), None, specialties)


def _any_posts(sentences: Mapping[str, list[Sentence]], chance: random.Random) -> Iterator[Example]:
    """Posts in one, two or three languages. Those with more text, and more users, weigh more."""
    languages = shipped_languages()
    codes = [code for code in sentences if code != "en"]
    usage = np.exp(0.5 * languages.prior[[languages.index[code] for code in codes]])
    weights = np.cumsum(usage * np.sqrt([min(len(sentences[code]), 6_000) for code in codes]))
    firsts, seconds = (
        chance.choices(codes, cum_weights=weights.tolist(), k=_GENERAL_POSTS) for _ in range(2)
    )
    for first, second in zip(firsts, seconds, strict=True):
        kind = chance.random()
        if kind < 0.15:
            yield Example(roughen(chance.choice(sentences["en"]), chance), _OPEN)
        elif kind < 0.3:
            yield Example(
                roughen(chance.choice(sentences[first]), chance), first, _OPEN, english=_OPEN
            )
        elif kind < 0.65 or first == second:
            yield _pair_post(sentences, first, "en", chance)
        else:
            words = _pair_post(sentences, first, second, chance).words
            if kind > 0.95:
                words = mix(words, sentences["en"], chance)
            yield Example(words, first, second, english=None if kind < 0.82 else "en")


def _pair_post(
    sentences: Mapping[str, list[Sentence]], first: str, other: str, chance: random.Random
) -> Example:
    host, guest = chance.sample((first, other), 2)
    words = chance.choice(sentences[host])
    if chance.random() < 0.55:
        words = mix(words, sentences[guest], chance)
    return Example(roughen(words, chance), first, english=chance.choice(("en", "en", "en", _OPEN)))


def _fit(examples: Sequence[Example], start: Weights, settings: Settings) -> Weights:
    languages = shipped_languages()
    label_of = {"": VACANT, _OPEN: OPEN} | languages.index
    casts = [(e.first, e.second or "", "en" if e.english else "") for e in examples]
    roles = np.array([[label_of[code] for code in cast] for cast in casts], np.int32)
    doubted = np.array([example.english == _OPEN for example in examples])
    hurdles = np.where(doubted, english_hurdles(languages)[roles[:, FIRST]], np.float32(0))
    source = describe([[token for token, _ in e.words] for e in examples], roles, hurdles)
    texts = np.arange(len(examples), dtype=np.int32)
    allowed = _allowed(examples, source)
    return fit(source, allowed, texts, start, ROLES, languages.capital_nouns, settings)


def _allowed(examples: Sequence[Example], source: Source) -> U8Matrix:
    """By token and label of the field: whether the token may have it."""
    codes, masks = shipped_languages().codes, []
    for example, roles in zip(examples, source.described.roles.tolist(), strict=True):
        names = [*(codes[label] for label in roles), *NOT_LANGUAGES]
        bits = {name: 1 << place for place, name in enumerate(names)} | {_ANY: 0xFF}
        masks += [sum({bits.get(label, 0) for label in labels}) for _, labels in example.words]
    allowed = np.unpackbits(np.array(masks, np.uint8)[:, None], 1, len(names), "little")
    name, kinds = names.index(NAME), source.tokens.kinds
    in_name = (kinds == NUMBER) & (allowed.sum(axis=1) == allowed[:, name])
    allowed[(kinds != WORD) & ~in_name] = np.array(names) == OTHER
    # The corpora leave many a name unmarked.
    real = np.repeat([example.real for example in examples], np.diff(source.tokens.firsts))
    allowed[real & np.isin(source.described.facts[:, NAME_CLASS], MOSTLY_NAME), name] = 1
    return allowed
