"""Makes training examples from unlabelled text, the word lists and artificial noise."""

import random
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

import numpy as np

from plainly.engine.word_table import words_of
from plainly.normalization import lexicon as traits
from plainly.normalization.alphabet import unspell
from plainly.normalization.contexts import UNLABELLED, merge_label
from plainly.normalization.hashed import STEPS
from plainly.normalization.model import Knowledge
from plainly.training.normalization.alphabets import spell_all
from plainly.training.normalization.pairs import Example, Post, is_counted
from plainly.training.normalization.vocabulary import SURE, Vocabulary

_RARE = 3.5 * STEPS  # a count of about 30
_SECOND_READING, _TEACHABLE = 5, 20  # percent
_WORD_IN_MARKS = re.compile(r"([^\w@#]*)(\w[\w'’-]*?)([^\w]*)")


def good_words(knowledge: Knowledge) -> set[str]:
    """Dictionary words that the labels never change, such as British spellings."""
    table, words = knowledge.lexicon.traits, words_of(knowledge.lexicon.words)
    is_good = (table[:, traits.STANDING] >= traits.UNCOMMON) & (
        table[:, traits.LABEL_KEPT] % 101 == 0
    )
    return {
        unspell(knowledge.alphabet, words[i]) for i in np.flatnonzero(is_good) if len(words[i]) > 3
    }


def cleaned(posts: Iterable[Post], good: set[str]) -> list[Post]:
    """Pairs as plainly would cut and keep them.

    Punctuation is set apart from its word. What must never be rewritten counts as kept, and so
    does a `good` word that a corpus merely respells or expands.
    """
    result = []
    for post in posts:
        tokens: Post = []
        for (written, standard), (_, following) in zip(post, [*post[1:], ("", "x")], strict=True):
            if "_" not in written:  # one corpus writes a space so
                standard = standard.replace("_", " ")
            # A mere change of case would be spelled as one of letters: ich for Ich, in Turkish.
            is_recased = written.lower() == standard.lower() and "I" not in written
            if (
                is_recased
                or not is_counted(written, standard)
                or (written.lower() in good and standard and following)
            ):
                standard = written
            parts = _WORD_IN_MARKS.fullmatch(written)
            if (
                parts
                and standard.startswith(parts[1])
                and standard.endswith(parts[3])
                and not parts[3].startswith("'")
            ):
                core = standard.removeprefix(parts[1]).removesuffix(parts[3])
                pieces = [(parts[1], parts[1]), (parts[2], core), (parts[3], parts[3])]
                tokens += [piece for piece in pieces if piece[0]]
            else:
                tokens.append((written, standard))
        result.append(tokens)
    return result


def is_tidy(post: Sequence[str]) -> bool:
    """Whether a post starts and ends as an edited sentence does."""
    return len(post) > 2 and post[0].istitle() and post[-1] in (".", "?")


def unchanged(posts: Iterable[Sequence[str]]) -> list[Example]:
    return [[(token, token) for token in post] for post in posts]


def unlabelled(*tokens: str) -> list[tuple[str, str | None]]:
    return [(token, None) for token in tokens]


def _is_sure(shares: Iterable[int]) -> bool:
    """Whether a word's readings, itself aside, come down to one."""
    best, second, *_ = *sorted(shares, reverse=True), 0, 0
    return best >= SURE and second < _SECOND_READING


def veiled(knowledge: Knowledge, seed: int = 0) -> Knowledge:
    """`knowledge` with most rare words' labels and counts hidden, so that they pass for new."""
    vocabulary = Vocabulary.of(knowledge.lexicon)
    table = vocabulary.traits
    is_rare = (table[:, traits.IN_POSTS] < _RARE) & (table[:, traits.STANDING] < traits.NAME)
    hidden = is_rare & (np.random.default_rng(seed).random(len(table)) < 0.7)
    hidden[: traits.FIRST_WORD] = False
    for column in (traits.IN_POSTS, traits.IN_CONTEXTS, traits.CAPITALIZED, traits.LABEL_KEPT):
        table[hidden, column] = 0
    table[hidden, traits.WORD_CLASS] = 0
    table[:, traits.MISSPELLED] -= table[:, traits.MISSPELLED] > 0  # not counting the one in hand
    table[hidden, traits.FLAGS] &= 255 - traits.DELIBERATE
    # A word that the posts hardly hold is rarer at large too, and often in no list.
    rarer = table[hidden, traits.FREQUENCY].astype(int) - 1.5 * STEPS
    table[hidden, traits.FREQUENCY] = np.where(rarer > 3.3 * STEPS, rarer, 0)
    vocabulary.listed = {word: row for word, row in vocabulary.listed.items() if not hidden[word]}
    return knowledge._replace(lexicon=vocabulary.lexicon())


class Labeller:
    """Labels raw posts with the word list, and writes the list's doubtful words into them."""

    def __init__(self, knowledge: Knowledge, *, spelling_only: bool) -> None:
        self._knowledge, self._spelling_only = knowledge, spelling_only
        self._vocabulary = Vocabulary.of(knowledge.lexicon)
        self._words = [unspell(knowledge.alphabet, word) for word in self._vocabulary.ids]
        self._random = random.Random(0)
        self._merges = list(self._find_merges())
        self._often_joined = {pair for _, pair, share in self._merges if share >= 50}

    def label(self, posts: Sequence[Sequence[str]]) -> list[Example]:
        types = list({token for post in posts for token in post})
        spelled = dict(zip(types, spell_all(self._knowledge.alphabet, types), strict=True))
        ids = {
            token: self._vocabulary.ids.get(word, traits.UNKNOWN) for token, word in spelled.items()
        }
        readings = {token: self._reading(token, word) for token, word in ids.items()}
        counts = Counter(ids[token] for post in posts for token in post)
        counts.update(self._phrases_in(posts, spelled))
        noise = self._noise(counts)
        examples: list[Example] = []
        for post in posts:
            is_noisy = any(readings[token] not in (None, token) for token in post)
            lean = 2.5 if is_noisy else 0.2 if is_tidy(post) and not self._spelling_only else 0.5
            tokens: list[tuple[str, str | None]] = []
            padded, at = [".", *post, ""], 0
            while at < len(post):
                before, token, after = padded[at : at + 3]
                reading = readings[token]
                if token != token.lower() and before.islower() and before.isalpha():
                    if ids[token] == traits.UNKNOWN:
                        reading = token
                    elif reading != token and not token.isupper():
                        reading = None
                phrase = self._vocabulary.ids.get(f"{spelled[token]} {spelled.get(after)}", 0)
                if (ids[token], ids.get(after)) in self._often_joined:
                    new, read = unlabelled(token, after), 2
                elif reading != token:
                    new, read = [(token, reading)], 1
                elif new := self._noisy(token, noise.get(phrase, ()), lean):
                    read = 2
                else:
                    new = self._noisy(token, noise.get(ids[token], ()), lean) or [(token, token)]
                    read = 1
                tokens += new
                at += read
            examples.append(tokens)
        return examples

    def _phrases_in(self, posts: Sequence[Sequence[str]], spelled: dict[str, str]) -> Iterator[int]:
        """The ids of the standard forms of two words, such as "want to", wherever they stand."""
        ids = self._vocabulary.ids
        phrases = (f"{spelled[a]} {spelled[b]}" for post in posts for a, b in pairwise(post))
        return (ids[phrase] for phrase in phrases if phrase in ids)

    def _reading(self, token: str, word: int) -> str | None:
        """The token's standard form wherever it stands, if the lists are sure of one."""
        row = self._vocabulary.traits[word].tolist()
        kept = row[traits.LABEL_KEPT] - 1
        if self._spelling_only and row[traits.FLAGS] & traits.DELIBERATE:
            return token
        if kept < 0:
            is_name = row[traits.CAPITALIZED] > 70 and row[traits.IN_POSTS]
            return token if row[traits.STANDING] or is_name or token.isdigit() else None
        if kept >= SURE:
            return token
        if token.isupper() and len(token) < 4 and row[traits.CAPITALIZED] > 50:
            return None
        listed = self._vocabulary.listed.get(word, {})
        shares = {form: evidence[traits.LABEL_SHARE] for form, evidence in listed.items()}
        if _is_sure(shares.values()):
            return self._words[max(shares, key=shares.__getitem__)]
        return None

    def _noise(self, counts: Counter[int]) -> dict[int, list[tuple[str, str, float]]]:
        """For a word: what else may be written in its place, the standard form, and how often.

        Natural uses of a doubtful word have no label. So its other readings are written into
        the places of the words that they stand for, and a doubtful digit or letter as itself
        into the places of those that are never words.
        """
        noise: defaultdict[int, list[tuple[str, str, float]]] = defaultdict(list)
        table, words = self._vocabulary.traits, self._words
        for word, listed in self._vocabulary.listed.items():
            written, kept = words[word], int(table[word, traits.LABEL_KEPT]) - 1
            deliberate = table[word, traits.FLAGS] & traits.DELIBERATE
            shares = {form: evidence[traits.LABEL_SHARE] for form, evidence in listed.items()}
            if kept < 0 or _is_sure(shares.values()) or (self._spelling_only and deliberate):
                continue
            for form, share in shares.items():
                # A second reading is made less rare, so that there is enough of it to learn from.
                weight = max(share, _TEACHABLE) if share >= _SECOND_READING else share
                rate = counts[word] * weight / 100 / (counts[form] + 1)
                noise[form].append((written, words[form], min(rate, 0.4)))
            if len(written) == 1 and kept < SURE:
                stand_ins = "35679" if written.isdigit() else "ghjpqx"
                places = [self._vocabulary.ids.get(mark, traits.UNKNOWN) for mark in stand_ins]
                rate = counts[word] * kept / 100 / (sum(counts[place] for place in places) + 1)
                for place in places:
                    noise[place].append(
                        (written, written, min(rate, 0.5 if written.isdigit() else 0.08))
                    )
        for word, (first, second), share in self._merges:
            noise[word].append(
                (f"{words[first]} {words[second]}", words[word], 0.01 + share / 3000)
            )
        return noise

    def _find_merges(self) -> Iterator[tuple[int, tuple[int, int], int]]:
        """Words, the pairs that they may be split into, and how often the list joins those."""
        ids, contexts = self._vocabulary.ids, self._knowledge.contexts
        for word, index in list(ids.items())[: self._vocabulary.targets]:
            for cut in range(2, len(word) - 1):
                first, second = ids.get(word[:cut]), ids.get(word[cut:])
                if first and second and (label := merge_label(contexts, first, second)):
                    yield index, (first, second), 0 if label == UNLABELLED else label - 1

    def _noisy(
        self, token: str, options: Iterable[tuple[str, str, float]], lean: float
    ) -> list[tuple[str, str | None]]:
        for written, standard, rate in options:
            if self._random.random() < rate * (1 if written == standard else lean):
                shouts = len(written) == 1 != len(token) and self._random.random() < 0.1
                if shouts or (token.isupper() and token != "I"):
                    written = written.upper()
                elif token[0].isupper():
                    written = written.capitalize()
                first, *rest = written.split(" ")
                return [(first, standard), *((part, "") for part in rest)]
        return []


def misspelled(
    posts: Sequence[Sequence[str]], misspellings: Iterable[tuple[str, str]], rate: float
) -> list[Example]:
    """Clean posts with some words misspelled; only those tokens are labelled."""
    wrong: defaultdict[str, list[str]] = defaultdict(list)
    for written, standard in misspellings:
        wrong[standard].append(written)
    chance = random.Random(0)
    return [
        [
            (chance.choice(wrong[token]), token)
            if token in wrong and chance.random() < rate * min(len(token) / 8, 1) ** 2
            else (token, None)
            for token in post
        ]
        for post in posts
    ]
