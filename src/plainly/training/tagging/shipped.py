"""Builds the shipped tagger: a CRF for any languages, and one each for some common mixes."""

import random
from collections.abc import Collection, Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from plainly.engine.arrays import U8Matrix
from plainly.tagging.features import TABLE_ROWS
from plainly.tagging.languages import TaggerLanguages
from plainly.tagging.model import (
    NAME,
    NOT_LANGUAGES,
    OTHER,
    UNKNOWN,
    Specialty,
    TaggerModel,
)
from plainly.tagging.observations import Observations
from plainly.tagging.policy import english_thresholds
from plainly.tagging.roles import FIRST, OPEN, ROLES, VACANT
from plainly.tagging.words import KIND, NAME_CLASS
from plainly.tokens.kinds import NUMBER, WORD
from plainly.training.corpora import read_labelled_posts
from plainly.training.tagging.mixing import mix, roughen
from plainly.training.tagging.monolingual import (
    MOSTLY_NAME,
    RETWEET,
    Sentence,
    read_sentences,
    settle_loans,
)
from plainly.training.tagging.observing import languages_in, observe_all
from plainly.training.tagging.quantizing import pack
from plainly.training.tagging.sgd import CrfWeights, SgdSettings, fit
from plainly.traits import lingua_franca

_ANY, _OPEN, _ENGLISH = "any", "open", lingua_franca()


class MixedCorpus(NamedTuple):
    name: str
    first: str
    second: str | None = None
    #: What a word's label may really be, where the corpus has other conventions than ours.
    readings: Mapping[str, tuple[str, ...]] = {}


class TrainingPost(NamedTuple):
    words: Sentence
    first: str
    second: str | None = None
    real: bool = False
    english: str | None = _ENGLISH  # open: it must clear its threshold


class SpecialistPlan(NamedTuple):
    """A specialist learns from the corpora of its first language and from synthetic posts."""

    specialty: Specialty
    synthetic: int
    repeats: int = 3  # of the corpora


_LOOSE_ICON = {OTHER: (_ANY,), UNKNOWN: (NAME, _ENGLISH)}
CORPORA = (
    MixedCorpus("hi-en.hiencs", "hi", None, _LOOSE_ICON),
    MixedCorpus("hi-en.icon", "hi", None, _LOOSE_ICON),
    MixedCorpus("bn-en.icon", "bn", "hi"),
    MixedCorpus("te-en.icon15", "te", None, _LOOSE_ICON),
    MixedCorpus("te-en.icon16", "te", None, _LOOSE_ICON),
    MixedCorpus("de-en.denglisch", "de"),
    MixedCorpus("ar-en.arabizi", "ar", "fr", {NAME: (NAME, "ar")}),
    MixedCorpus("id-jv-en.ijelid", "id", "jv", {UNKNOWN: (NAME, UNKNOWN)}),
)
PLANS = (
    SpecialistPlan(Specialty(["hi", "ur"], None), 14_000, repeats=2),
    SpecialistPlan(Specialty(["bn"], "hi"), 1_500),
    SpecialistPlan(Specialty(["te"], None), 1_500),
    SpecialistPlan(Specialty(["de"], None), 4_000),
    SpecialistPlan(Specialty(["ar"], "fr"), 1_500),
    SpecialistPlan(Specialty(["id"], "jv"), 4_000, repeats=1),
)
_GENERAL_POSTS, _MOST_FROM_A_CORPUS = 100_000, 2_500


def build(data: Path, models: Path, leave_out: Collection[str] = ()) -> None:
    """`leave_out` names languages to treat as if they had no labelled data."""
    corpora = {c.name: read_corpus(data, c) for c in CORPORA if c.first not in leave_out}
    languages = languages_in(models)
    model = train(languages, corpora, read_sentences(data, languages), leave_out)
    model.save(models / "tagger.plainly")


def read_corpus(data: Path, corpus: MixedCorpus) -> list[TrainingPost]:
    examples: list[TrainingPost] = []
    for post in read_labelled_posts(data / f"codemix/{corpus.name}.train.tsv.xz"):
        labels = [
            (OTHER,) if token == RETWEET else corpus.readings.get(label, (label,))
            for token, label in zip(*post, strict=True)
        ]
        # The second role is vacant in half of the posts that do without it, as it is in use.
        second = corpus.second if corpus.second in post.labels or len(examples) % 2 else None
        examples.append(
            TrainingPost(list(zip(post.tokens, labels, strict=True)), corpus.first, second, True)
        )
    return examples


def train(
    languages: TaggerLanguages,
    corpora: Mapping[str, list[TrainingPost]],
    sentences: Mapping[str, list[Sentence]],
    leave_out: Collection[str] = (),
) -> TaggerModel:
    rng, width = random.Random(0), ROLES + len(NOT_LANGUAGES)
    sentences = dict(sentences)
    for specialty, _, _ in PLANS:
        posts = [e.words for c in corpora.values() for e in c if e.first == specialty.firsts[0]]
        for code in specialty.firsts:
            sentences[code] = settle_loans(sentences[code], code, posts)
    examples = list(_any_posts(languages, sentences, rng))
    for corpus in corpora.values():
        examples += corpus[:_MOST_FROM_A_CORPUS]
    blank = CrfWeights(
        np.zeros((TABLE_ROWS, width), np.float32), np.zeros((width,) * 2, np.float32)
    )
    crfs = [_fit(languages, examples, blank, SgdSettings(epochs=4, dropout=0.5, tie_roles=True))]
    plans = [plan for plan in PLANS if plan.specialty.firsts[0] not in leave_out]
    for specialty, synthetic, repeats in plans:
        first = specialty.firsts[0]
        examples = [_pair_post(sentences, first, _ENGLISH, rng) for _ in range(synthetic)]
        if specialty.second:
            examples += [
                _pair_post(sentences, first, specialty.second, rng)._replace(
                    second=specialty.second
                )
                for _ in range(synthetic // 2)
            ]
        for corpus in corpora.values():
            examples += corpus * repeats * (corpus[0].first == first)
        crfs.append(_fit(languages, examples, crfs[0], SgdSettings(epochs=4, learning_rate=0.035)))
    specialties = [plan.specialty for plan in plans]
    return TaggerModel(
        pack(crfs, smallest=0.05), list(NOT_LANGUAGES), None, specialties, languages.fingerprint
    )


def _any_posts(
    languages: TaggerLanguages, sentences: Mapping[str, list[Sentence]], rng: random.Random
) -> Iterator[TrainingPost]:
    """Posts in one, two or three languages. Those with more text, and more users, weigh more."""
    codes = [code for code in sentences if code != _ENGLISH]
    usage = np.exp(0.5 * languages.prior[[languages.index[code] for code in codes]])
    weights = np.cumsum(usage * np.sqrt([min(len(sentences[code]), 6_000) for code in codes]))
    firsts, seconds = (
        rng.choices(codes, cum_weights=weights.tolist(), k=_GENERAL_POSTS) for _ in range(2)
    )
    for first, second in zip(firsts, seconds, strict=True):
        kind = rng.random()
        if kind < 0.15:
            yield TrainingPost(roughen(rng.choice(sentences[_ENGLISH]), rng), _OPEN)
        elif kind < 0.3:
            yield TrainingPost(
                roughen(rng.choice(sentences[first]), rng), first, _OPEN, english=_OPEN
            )
        elif kind < 0.65 or first == second:
            yield _pair_post(sentences, first, _ENGLISH, rng)
        else:
            words = _pair_post(sentences, first, second, rng).words
            if kind > 0.95:
                words = mix(words, sentences[_ENGLISH], rng)
            yield TrainingPost(words, first, second, english=None if kind < 0.82 else _ENGLISH)


def _pair_post(
    sentences: Mapping[str, list[Sentence]], first: str, other: str, rng: random.Random
) -> TrainingPost:
    host, guest = rng.sample((first, other), 2)
    words = rng.choice(sentences[host])
    if rng.random() < 0.55:
        words = mix(words, sentences[guest], rng)
    return TrainingPost(
        roughen(words, rng), first, english=rng.choice((_ENGLISH, _ENGLISH, _ENGLISH, _OPEN))
    )


def _fit(
    languages: TaggerLanguages,
    examples: Sequence[TrainingPost],
    start: CrfWeights,
    settings: SgdSettings,
) -> CrfWeights:
    label_of = {"": VACANT, _OPEN: OPEN} | languages.index
    casts = [(e.first, e.second or "", _ENGLISH if e.english else "") for e in examples]
    roles = np.array([[label_of[code] for code in cast] for cast in casts], np.int32)
    doubted = np.array([example.english == _OPEN for example in examples])
    thresholds = np.where(doubted, english_thresholds(languages)[roles[:, FIRST]], np.float32(0))
    token_lists = [[token for token, _ in example.words] for example in examples]
    texts = observe_all(languages, token_lists, roles, thresholds)
    allowed = _allowed(languages.codes, examples, texts.observed)
    return fit(texts, allowed, start, ROLES, languages.capital_nouns, settings)


def _allowed(
    codes: list[str], examples: Sequence[TrainingPost], observed: Observations
) -> U8Matrix:
    """By token and label of the CRF: whether the token may have it."""
    masks = []
    for example, roles in zip(examples, observed.roles.tolist(), strict=True):
        names = [*(codes[label] for label in roles), *NOT_LANGUAGES]
        bits = {name: 1 << place for place, name in enumerate(names)} | {_ANY: 0xFF}
        masks += [sum({bits.get(label, 0) for label in labels}) for _, labels in example.words]
    allowed = np.unpackbits(np.array(masks, np.uint8)[:, None], 1, len(names), "little")
    name, kinds = names.index(NAME), observed.facts[:, KIND]
    in_name = (kinds == NUMBER) & (allowed.sum(axis=1) == allowed[:, name])
    allowed[(kinds != WORD) & ~in_name] = np.array(names) == OTHER
    # The corpora leave many a name unmarked.
    real = np.repeat([example.real for example in examples], observed.sizes())
    allowed[real & np.isin(observed.facts[:, NAME_CLASS], MOSTLY_NAME), name] = 1
    return allowed
