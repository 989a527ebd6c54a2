"""Counts a language's words in its texts and word lists, and gives each its traits."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from itertools import chain, compress
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from plainly.engine.arrays import F64, I32, U8, U8Matrix
from plainly.normalization import lexicon
from plainly.normalization.alphabet import Alphabet, decode_all, encode_all
from plainly.normalization.lexicon import STEPS
from plainly.normalization.shipped import parts_of
from plainly.tokens.kinds import WORD
from plainly.training.normalization import hunspell, word_lists
from plainly.training.normalization.alphabets import make_alphabet, recipe_of
from plainly.training.normalization.corpus import Corpus, as_logarithm
from plainly.traits import lingua_franca, lower_case_of

#: A word of the raw posts is kept only if it is seen this often, so that no post can be told.
LEAST_IN_POSTS = 3
_PHRASES, _FOREIGN_WORDS = 6000, 6000
#: A word in no dictionary earns its place by being this many times commoner than one in it.
_UNLISTED_HANDICAP = 2.5
#: And one in a dictionary is worth this many times more if it could be taken for a common one.
_AT_RISK, _COMMON = 12, 3e-7
_SHARP_S_SHARE = 1e-4  # of the words, in a language that spells with ß
_UNATTESTED = 6e-9  # the frequency of a dictionary's word that nothing else has


class TrainingVocabulary(NamedTuple):
    alphabet: Alphabet
    words: list[str]  # encoded and sorted; some are two words
    traits: U8Matrix
    #: The words that are here only because the prose has them once.
    singletons: frozenset[str] = frozenset()


class _Counts(NamedTuple):
    shares: dict[str, float]  # of all words, by encoded word or phrase
    capitals: Counter[str]  # inside a sentence
    inside: Counter[str]
    total: int


def word_ids(corpus: Corpus, alphabet: Alphabet) -> tuple[list[str], I32]:
    """The distinct encoded words, and each type's index among them. 0 is for what is no word."""
    is_word = (corpus.kinds == WORD).tolist()
    types = [word if wanted else "" for word, wanted in zip(corpus.types, is_word, strict=True)]
    ids = {"": 0}
    of_types = [ids.setdefault(word, len(ids)) for word in encode_all(alphabet, types)]
    return list(ids), np.array(of_types, np.int32)


def _count(corpus: Corpus, alphabet: Alphabet, least: int) -> _Counts:
    words, of_types = word_ids(corpus, alphabet)
    ids = of_types[corpus.tokens]
    counts, total = np.bincount(ids, minlength=len(words)), int(np.count_nonzero(ids)) or 1
    follows = np.zeros(len(ids) + 1, bool)
    follows[1:] = ids > 0
    follows[corpus.firsts] = False
    follows = follows[:-1] & (ids > 0)
    is_capital = np.array([word[:1].isupper() for word in corpus.types], bool)[corpus.tokens]
    capitals, inside = (
        Counter(
            dict(zip(words, np.bincount(ids[mask], minlength=len(words)).tolist(), strict=True))
        )
        for mask in (follows & is_capital, follows)
    )
    kept = np.flatnonzero(counts[1:] >= least) + 1
    shares = {words[at]: (counts.item(at) - 0.4) / total for at in kept.tolist()}
    places = np.flatnonzero(follows)
    pairs, seen = np.unique(
        ids[places - 1] * np.int64(len(words)) + ids[places], return_counts=True
    )
    for pair, count in zip(pairs[seen >= 3].tolist(), seen[seen >= 3].tolist(), strict=True):
        first, second = words[pair // len(words)], words[pair % len(words)]
        shares[first + " " * (first[-1] != "'") + second] = count / total
    return _Counts(shares, capitals, inside, int(total))


def _encoded(alphabet: Alphabet, values: Mapping[str, float]) -> dict[str, float]:
    sums = defaultdict[str, float](float)
    for word, value in zip(encode_all(alphabet, list(values)), values.values(), strict=True):
        sums[word] += value
    sums.pop("", None)
    return sums


def _unfolded(listed: dict[str, float], counts: Mapping[str, float], forms: Iterable[str]) -> None:
    """wordfreq writes ß as ss. Give such a word's frequency back to its standard spelling."""
    for word in {form.lower() for form in forms if "ß" in form}:
        folded = word.replace("ß", "ss")
        if folded in listed and word not in listed and counts.get(word, 0) >= counts.get(folded, 0):
            listed[word] = listed[folded]
            listed[folded] *= 0.1 if word in counts else 0.5


def build_vocabulary(
    language: str,
    prose: Corpus,
    posts: Corpus,
    *,
    size: int = 0,
    standard: Iterable[str] = (),
    spellers: bool = False,
) -> TrainingVocabulary:
    """`standard` holds words that are standard, whatever the dictionaries say."""
    parts, lower, recipe = parts_of(language), lower_case_of(language), recipe_of(language)
    size, given = size or recipe["words"], set(map(lower, standard))
    written = defaultdict[str, float](float, dict.fromkeys(given, 1e-6))
    for corpus in (prose, posts) if len(prose.tokens) < 1000 else (prose,):
        for word, count in zip(corpus.types, np.bincount(corpus.tokens).tolist(), strict=True):
            written[lower(word)] += count / len(corpus.tokens)
    listed, guessed, judges = defaultdict[str, float](float), dict[str, float](), []
    for part in parts:
        own = word_lists.frequencies(part, "best" if size > 50_000 else "small")
        is_english = spellers and recipe_of(part)["spellers"] == "scowl"
        forms = {} if is_english or size < 30_000 else word_lists.lemmas(part)
        if sum(share for word, share in written.items() if "ß" in word) > _SHARP_S_SHARE:
            _unfolded(own, written, [*written, *forms])
        for word, share in own.items():
            listed[word] += share / len(parts)
        paradigms = ((form.lower(), lemma) for form, lemma in forms.items())
        listing = (
            [recipe_of(part)["paradigms"]] if spellers and "paradigms" in recipe_of(part) else []
        )
        guessed |= word_lists.inflections(
            chain(paradigms, *map(hunspell.forms, listing)), own, written
        )
        if is_english:
            guessed |= dict.fromkeys(word_lists.scowl_words(), _UNATTESTED)
        judges.append(word_lists.standing_judge(part, forms, spellers and size >= 30_000))
    if recipe.get("romanized"):
        judges.append(word_lists.standing_judge(lingua_franca(), {}, spellers))
    alphabet = make_alphabet(language, {**written, **dict(list(listed.items())[:30_000])})

    in_prose, in_posts = _count(prose, alphabet, 1), _count(posts, alphabet, LEAST_IN_POSTS)
    foreign = _encoded(alphabet, word_lists.foreign_frequencies(language) if listed else {})
    given = set(encode_all(alphabet, list(given))) - {""}
    estimates = _encoded(alphabet, guessed) | dict.fromkeys(given, 1e-6)
    known = _encoded(alphabet, listed)
    guests = sorted(foreign, key=lambda word: -foreign[word])[: min(_FOREIGN_WORDS, size // 25)]
    words = list({*known, *estimates, *in_prose.shares, *in_posts.shares, *guests})
    words = sorted(word for word in words if len(word.encode()) < 32)

    def column(values: Mapping[str, float]) -> F64:
        return np.array([values.get(word, 0) for word in words], np.float64)

    shares = column(in_prose.shares), column(in_posts.shares)
    frequency = _blend(column(known), column(estimates), *shares, in_prose.total, in_posts.total)
    is_phrase = np.array([" " in word for word in words], bool)
    worth = np.where(is_phrase, _phrase_worth(words, frequency, is_phrase, size), frequency)
    always = given.union(guests)
    worth[[word in always for word in words]] = 1
    # Dictionaries are slow to ask, so only about the words that may be kept.
    risks = np.where(_are_near_common(words, frequency), _AT_RISK, 1)
    asked = _best(worth * risks, size * 3 // 2 + 30_000)
    standing = np.zeros(len(words), np.uint8)
    for at, word in zip(asked, decode_all(alphabet, [words[at] for at in asked]), strict=True):
        standing[at] = min(max(judge(piece) for judge in judges) for piece in word.split(" "))
    if recipe.get("casual"):  # its dictionary holds spoken forms too
        standing[shares[0] == 0] = np.minimum(standing[shares[0] == 0], lexicon.RARE_FORM)
    if not standing.any():  # without a dictionary, what recurs in prose is standard
        standing[shares[0] * in_prose.total > 2] = lexicon.STANDARD
    standing[[word in given for word in words]] = lexicon.STANDARD
    worth[(standing == lexicon.UNLISTED) & ~is_phrase] /= _UNLISTED_HANDICAP
    worth = np.minimum(
        worth * np.where(standing > lexicon.UNLISTED, risks, 1), np.maximum(worth, 0.01)
    )
    is_guess = (column(known) + shares[0] + shares[1] == 0) & (worth < 0.1)
    worth[is_guess & (standing == lexicon.UNLISTED)] = 0
    kept = sorted(np.array(asked)[_best(worth[asked], size)].tolist())

    traits = np.zeros((len(words), lexicon.TRAITS), np.uint8)
    traits[:, lexicon.FREQUENCY] = _coarse(frequency)
    traits[:, lexicon.IN_PROSE], traits[:, lexicon.IN_POSTS] = map(_coarse, shares)
    traits[:, lexicon.STANDING] = standing
    # Posts capitalize at will, so they count only where prose has no use of the word.
    uses, capitals = (
        np.where(column(in_prose.inside) > 0, column(own), column(other) * (shares[1] > 0))
        for own, other in (
            (in_prose.inside, in_posts.inside),
            (in_prose.capitals, in_posts.capitals),
        )
    )
    traits[:, lexicon.CAPITALIZED] = (uses > 0) * (1.5 + 4 * capitals / np.maximum(uses, 1))
    ratio = np.maximum(column(foreign), 1e-12) / np.maximum(frequency, 1e-8)
    traits[:, lexicon.FOREIGNNESS] = np.clip(np.log(ratio), 0, 6)
    is_singleton = (column(known) + column(estimates) + shares[1] == 0) & (worth < 0.1)
    is_singleton &= shares[0] * in_prose.total < 1
    singletons = frozenset(words[at] for at in kept if is_singleton[at])
    return TrainingVocabulary(alphabet, [words[at] for at in kept], traits[kept], singletons)


def _are_near_common(words: list[str], frequency: F64) -> NDArray[np.bool_]:
    """The rare words that are about one slip from a common one, as SymSpell would find them."""

    def deletions(word: str) -> list[str]:
        return [word, *(word[:at] + word[at + 1 :] for at in range(len(word)))]

    is_common = (frequency > _COMMON).tolist()
    keys = {key for word in compress(words, is_common) for key in deletions(word)}
    is_near = [not keys.isdisjoint(deletions(word)) for word in words]
    return np.asarray(np.array(is_near, bool) & (frequency <= _COMMON))


def _blend(listed: F64, estimated: F64, prose: F64, posts: F64, *totals: int) -> F64:
    """A word that the list lacks is rarer than a small corpus makes it look."""
    counted = (prose * totals[0] + posts * totals[1] / 2) / (totals[0] + totals[1] / 2)
    if not listed.any():
        return np.maximum(counted, estimated)
    once = 1 / (totals[0] + totals[1] / 2)
    unlisted = np.where(counted > 3 * once, counted / 2, counted / 6)
    return np.where(listed > 0, 0.85 * listed + 0.15 * counted, np.maximum(unlisted, estimated))


def _phrase_worth(words: list[str], frequency: F64, is_phrase: NDArray[np.bool_], size: int) -> F64:
    """Phrases are kept if they are common, or if their letters also make one word."""
    frequency[is_phrase] *= 2  # they are in no list
    singles = {word for word, kept in zip(words, frequency > 1e-7, strict=True) if kept}
    worth = frequency * is_phrase
    worth[[" " in word and word.replace(" ", "") in singles for word in words]] *= 30
    chosen = np.zeros(len(words))
    chosen[_best(worth, _PHRASES if size >= 30_000 else 0)] = 1
    return chosen


def _best(worth: F64, count: int) -> list[int]:
    order = np.argsort(-worth, kind="stable")[:count]
    return list(order[worth[order] > 0].tolist())


def _coarse(shares: F64) -> U8:
    """Per billion words. Fewer levels for rare words, which are most, make the file smaller."""
    steps = as_logarithm(shares * 1e9)
    step = np.where(steps < 8 * STEPS, 6, 3)
    return np.asarray(np.ceil(steps / step) * step, np.uint8)
