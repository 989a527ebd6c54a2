"""Sentences in one language, with the labels that each token may have.

A treebank marks its names. In plain text, a word is a name or not only where its case and the
name lexicon agree; elsewhere it may be either.
"""

import random
from collections import Counter, defaultdict
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from plainly.analysis.defaults import tokenize
from plainly.engine.arrays import I32Matrix
from plainly.tagging.languages import TaggerLanguages, code_of, is_romanized, shipped_languages
from plainly.tagging.model import NAME, OTHER
from plainly.tagging.roles import ENGLISH, FIRST, VACANT
from plainly.tagging.spelling import (
    ACRONYM,
    CASELESS,
    INITIAL,
    LIKELY_NAME,
    NUMERAL,
    SMALL,
    STOP,
    TITLE,
    WITH_DIGIT,
)
from plainly.tagging.words import COSTS, LENGTH, NAME_CLASS, RARITY, SHAPE, UNITS
from plainly.training.corpora import read_texts
from plainly.training.tagging.names import DATES
from plainly.training.tagging.observing import observe_all
from plainly.training.treebanks import read_treebank
from plainly.traits import has_trait, lingua_franca

#: A token, and the labels that it may have.
Word = tuple[str, tuple[str, ...]]
Sentence = list[Word]

#: The sources of social text, and how many lines to take of each language.
_POSTS = {
    "en": "sentiment140 crowdflower tweeteval pan19 semeval nussms goemotions emocontext",
    "es": "pan19",
    "de": "flausch mozetic brighter",
    "tr": "boun kulcu reviews",
    "hi-Latn": "sentimix",
    "id": "idsa indolem",
    "it": "pan15",
    "nl": "pan15",
    "hr": "smg",
    "sl": "mozetic",
}
_POST_LINES = {"en": 48_000, "es": 30_000, "de": 9_000, "tr": 6_000, "hi-Latn": 8_000}
_OTHER_POST_LINES, _EDITED_LINES, _TREEBANK_LINES = 1_500, 250, 3_000
_LONGEST = 40
_OTHER_WORDS = ("ja", "ko", "th", "zh")  # the words of these treebanks are not our tokens
RETWEET = "RT"
_TITLES = ("mr", "mrs", "ms", "dr", "prof")  # treebanks count them as part of the name
_AGREEMENT = 0.7
#: Name classes: at most a fifth of uses have a capital; at least 70% do.
_ORDINARY, MOSTLY_NAME = range(1, 5), range(9, ACRONYM)
_IN_BETWEEN = 5
_COMMON, _NATIVE_LEAD = 10 * UNITS, 3 * UNITS
_SHORT, _SHORT_LOAN_LEAD, _RAREST_LOAN = 5, 4 * UNITS, 15 * UNITS


def read_sentences(data: Path, languages: TaggerLanguages) -> dict[str, list[Sentence]]:
    """By language."""
    rng = random.Random(0)
    found: dict[str, list[Sentence]] = defaultdict(list)

    def some(lines: list[str], count: int) -> list[str]:
        return rng.sample(lines, min(count, len(lines)))

    for path in sorted(data.glob("langid/train/*.tsv.xz")):
        label = path.name.partition(".")[0]
        if code_of(label) in languages.index:
            lines = some(read_texts(path), _EDITED_LINES)
            found[code_of(label)] += _labelled(
                languages, lines, label, informal=_mixes_often(languages, label)
            )
    for label, sources in _POSTS.items():
        share = _POST_LINES.get(label, _OTHER_POST_LINES) // len(sources.split())
        for source in sources.split():
            lines = some(read_texts(data / f"raw/{label}.{source}.txt.xz"), share)
            found[code_of(label)] += _labelled(languages, lines, label, informal=True)
    for path in sorted(data.glob("treebanks/*.train.conllu.xz")):
        language = path.name.partition(".")[0]
        if language in languages.index and language not in _OTHER_WORDS:
            sentences = _treebank(path, language)
            found[language] += rng.sample(sentences, min(_TREEBANK_LINES, len(sentences)))
    return {code: [s[:_LONGEST] for s in sentences if s] for code, sentences in found.items()}


def settle_loans(sentences: list[Sentence], language: str, posts: list[Sentence]) -> list[Sentence]:
    """Where a word may be English or not, go by labelled `posts` if they agree about it."""
    uses = Counter(token.lower() for post in posts for token, _ in post)
    english = Counter(
        token.lower() for post in posts for token, labels in post if lingua_franca() in labels
    )

    def settled(token: str, labels: tuple[str, ...]) -> Word:
        word = token.lower()
        if labels[:2] != (language, lingua_franca()) or word not in uses:
            return token, labels
        if english[word] >= _AGREEMENT * uses[word]:
            return token, labels[1:]
        return token, labels if english[word] else (language, *labels[2:])

    return [[settled(*word) for word in sentence] for sentence in sentences]


def _mixes_often(languages: TaggerLanguages, label: str) -> bool:
    return is_romanized(label) or languages.mixing[languages.index[code_of(label)]] > 1


def _treebank(path: Path, language: str) -> list[Sentence]:
    def labels(form: str, tag: str | None) -> tuple[str, ...]:
        if not any(map(str.isalpha, form)):
            return (OTHER,)
        if form.lower() in DATES or form.lower().rstrip(".") in _TITLES:
            return (language,)
        if tag in ("X", "SYM", "NUM", None) or (tag != "PROPN" and form[0].isupper()):
            return language, NAME  # the `New` of `New York` is an adjective
        return (NAME,) if tag == "PROPN" else (language,)

    return [
        [
            (token.form, labels(token.form, token.words[0].upos))
            if place or token.words[0].upos == "PROPN"
            else (token.form, labels(token.form.lower(), token.words[0].upos))
            for place, token in enumerate(sentence.tokens)
        ]
        for sentence in read_treebank(path)
    ]


def _may_be_english(facts: I32Matrix, romanized: bool) -> NDArray[np.bool_]:
    """The identifier learned romanized languages from mixed posts, so it cannot tell for those."""
    if romanized:
        return facts[:, RARITY] + facts[:, COSTS + ENGLISH] < _RAREST_LOAN
    leads = facts[:, COSTS + FIRST] - facts[:, COSTS + ENGLISH]
    return leads > np.where(facts[:, LENGTH] <= _SHORT, _SHORT_LOAN_LEAD, 0)


def _homonyms(facts: I32Matrix) -> NDArray[np.bool_]:
    """The lexicon pools languages, so a name may be a common word in this one: Hindi `maine`."""
    own = facts[:, COSTS + FIRST]
    common = (facts[:, RARITY] + own < _COMMON) & (facts[:, COSTS + ENGLISH] - own > _NATIVE_LEAD)
    names = np.isin(facts[:, NAME_CLASS], MOSTLY_NAME) & (facts[:, SHAPE] == SMALL)
    found: NDArray[np.bool_] = common & names
    return found


def _labelled(
    languages: TaggerLanguages, lines: list[str], label: str, *, informal: bool
) -> list[Sentence]:
    """Informal text has English words in it, whatever its language."""
    language, romanized = code_of(label), is_romanized(label)
    token_lists = tokenize(lines, lang=language if language in shipped_languages().index else None)
    roles = np.array([languages.index[language], VACANT, languages.english], np.int32)
    facts = observe_all(languages, token_lists, np.tile(roles, (len(lines), 1))).observed.facts
    loans = _may_be_english(facts, romanized) & informal
    names = np.where(_homonyms(facts), _IN_BETWEEN, facts[:, NAME_CLASS])
    rows = zip(facts[:, SHAPE].tolist(), names.tolist(), loans.tolist(), strict=True)
    sentences = []
    for tokens in token_lists:
        sentence, opens = [], True
        shouts = 2 * sum(map(str.islower, tokens)) <= sum(map(str.isalpha, tokens))
        for token, (shape, name, loan) in zip(tokens, rows, strict=False):
            own = (language, lingua_franca()) if loan else (language,)
            plain = opens or shouts or has_trait(language, "capital_nouns")
            labels = _labels(shape, name, own, capital_is_plain=plain)
            sentence.append((token, (OTHER,) if token == RETWEET else labels))
            opens = shape >= STOP
        sentences.append(sentence)
    return sentences


def _labels(
    shape: int, name: int, own: tuple[str, ...], *, capital_is_plain: bool
) -> tuple[str, ...]:
    if shape >= NUMERAL:
        return (OTHER,)
    if shape == WITH_DIGIT:
        return *own, NAME
    if shape in (CASELESS, INITIAL):
        return own
    if name in MOSTLY_NAME:
        return (NAME,)
    if shape == SMALL:
        return own if name <= _ORDINARY[-1] else (*own, NAME)
    if shape == TITLE and not capital_is_plain:
        return (NAME,) if name >= LIKELY_NAME else (*own, NAME)
    return own if name in _ORDINARY else (*own, NAME)
