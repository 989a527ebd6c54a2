"""Makes examples from clean text: as it is, and with slips, lost diacritics and more put in."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import compress
from random import Random
from typing import NamedTuple

import numpy as np

from plainly.normalization.alphabet import LETTERS, VOWEL, decode_all
from plainly.normalization.lexicon import STANDARD, STANDING
from plainly.training.normalization.alphabets import letter_pairs, recipe_of
from plainly.training.normalization.edits import are_alike
from plainly.training.normalization.examples import Example, Repair
from plainly.training.normalization.readings import Readings
from plainly.training.normalization.vocabulary import TrainingVocabulary

SENTENCE_END = re.compile(r"(?<=[^\W\d]{3}[.!?؟।]) (?=\w)")
WORD = re.compile(
    r"(?<![\w'’@#./-])[^\W\d_](?:[^\W_]|[\u0900-\u0963\u0981-\u09e3\u0b82-\u0bcd\u0d01-\u0d63\u200c]|['’-](?=\w))*"
)
_LONGEST_SENTENCE = 400
#: The shares of sentences that are cut to a few words, and that are written in lower case.
_CUT, _UNCASED = 0.15, 0.2
#: A real word is put in wrongly at most so many times for each known use, and for a share of the
#: right uses.
_PER_KNOWN_USE, _CONFUSED_SHARE = 4, 0.1
_DIGRAPH_SHARE = 0.35
#: A long, formal sentence has mostly been reread, so it keeps only this share of its wrong words.
_MANY_WORDS, _REREAD = 14, 0.15

Change = Callable[[str], str]


class Lesson(NamedTuple):
    """Examples, and how much each counts."""

    name: str
    examples: Sequence[Example]
    weight: float = 1.0
    #: How many times more it counts that a dictionary's word or a name stays.
    caution: float = 1.0


def sentences_of(paragraphs: Sequence[str], most: int) -> list[str]:
    """A sample. Some are cut short or uncased, so that neither marks a text as noisy."""
    random = Random(0)
    paragraphs = random.sample(paragraphs, min(most, len(paragraphs)))
    found = [
        x for text in paragraphs for x in SENTENCE_END.split(text) if len(x) < _LONGEST_SENTENCE
    ]
    sample = []
    for sentence in random.sample(found, min(most, len(found))):
        chance = random.random()
        if chance < _CUT and sentence.count(" ") > 10:
            sentence = " ".join(sentence.split(" ")[: random.randint(4, 9)]).rstrip(",;:") + "."
        if _CUT / 2 < chance < _CUT / 2 + _UNCASED:
            sentence = sentence.replace("İ", "i").lower().removesuffix(".")
        sample.append(sentence)
    return sample


def _folded(word: str) -> str:
    return word.lower().replace("’", "'")


def with_rare_words(sentences: Sequence[str], common: set[str]) -> list[Example]:
    """The sentences that have any other word, which stays. Nothing is said of the common ones."""
    examples = []
    for text in sentences:
        words = [x for x in WORD.finditer(text) if _folded(x[0]) not in common]
        if words:
            examples.append(Example(text, [Repair(*word.span(), word[0]) for word in words], False))
    return examples


def changed(text: str, changes: Sequence[tuple[re.Match[str], str]]) -> Example:
    pieces, repairs, read, shift = list[str](), list[Repair](), 0, 0
    for word, written in changes:
        if written and written != word[0]:
            pieces += [text[read : word.start()], written]
            start = word.start() + shift
            repairs += _repairs(start, written, word[0])
            read, shift = word.end(), shift + len(written) - len(word[0])
    return Example("".join([*pieces, text[read:]]), repairs)


def _repairs(start: int, written: str, standard: str) -> Iterator[Repair]:
    """Scanners differ in where they cut at a hyphen or an apostrophe, so each part is given too."""
    yield Repair(start, start + len(written), standard)
    parts = [re.findall(r"[^'’-]+['’]?|.", word) for word in (written, standard)]
    if len(parts[0]) == len(parts[1]) > 1:
        for part, meant in zip(*parts, strict=True):
            yield Repair(start, start + len(part), meant)
            start += len(part)


class NoiseMaker:
    def __init__(
        self,
        language: str,
        vocabulary: TrainingVocabulary,
        readings: Readings,
        sentences: Sequence[str],
    ) -> None:
        alphabet, self._sentences, self._random = vocabulary.alphabet, sentences, Random(0)
        letters = {at: chr(alphabet.points[at]) for at in range(LETTERS) if alphabet.points[at]}
        common = Counter("".join(sentences[:3000]).lower())
        in_use = [
            at for at, x in letters.items() if x.isalpha() and common[x] > common.total() / 2000
        ]
        self._letters = [letters[at] for at in in_use]
        self._vowels = [letters[at] for at in in_use if alphabet.sounds[at, VOWEL] == VOWEL]
        keys = [at for at in in_use if alphabet.bases[at] == at]
        self._near = {
            x: [letters[k] for k in keys if alphabet.adjacent[at, k]] for at, x in letters.items()
        }
        plain = {
            x: letters.get(alphabet.bases[at], "") for at, x in letters.items() if not x.isascii()
        }
        plain |= {
            x.upper(): base.upper() for x, base in plain.items() if len(x.upper()) == 1 and x != "ı"
        }
        self.plain = str.maketrans(plain | {"ß": "ss", "İ": "I", "œ": "oe"})
        self._digraphs = str.maketrans(letter_pairs(recipe_of(language)["digraphs"]))
        digits = np.flatnonzero(alphabet.lookalikes).tolist()
        self._digits = {letters[alphabet.lookalikes[digit]]: str(digit) for digit in digits}

        self.confusions = defaultdict[str, dict[str, int]](dict)  # by the word that is meant
        for pair, count in sorted(readings.confusable.items()):
            written, standard = decode_all(alphabet, pair)
            self.confusions[standard][written] = count
        self.misspelt = defaultdict[str, list[str]](list)
        for pair in sorted(pair for pair in readings.misspellings if are_alike(*pair)):
            written, standard = decode_all(alphabet, pair)
            self.misspelt[standard].append(written)
        is_word = vocabulary.traits[:, STANDING] == STANDARD
        self._words = set(decode_all(alphabet, list(compress(vocabulary.words, is_word))))
        self._rivals = {word for words in self.confusions.values() for word in words}
        self._confused = Counter[str]()
        self.uses = Counter(" ".join(sentences).lower().replace("’", "'").split())

    def one_word(
        self, count: int, wanted: Callable[[str], object], change: Change
    ) -> list[Example]:
        """Up to `count` sentences, in each of which one wanted word is changed."""
        examples: list[Example] = []
        for text in self._draw(count):
            if words := [word for word in WORD.finditer(text) if wanted(word[0])]:
                word = self._random.choice(words)
                examples += filter(lambda x: x.repairs, [changed(text, [(word, change(word[0]))])])
            if len(examples) == count:
                break
        return examples

    def _draw(self, count: int) -> list[str]:
        return self._random.choices(self._sentences, k=8 * count) if self._sentences else []

    def slips(self, count: int) -> list[Example]:
        """Most in long words, where a slip seldom makes another word."""
        return [
            *self.one_word(count * 7 // 10, lambda w: len(w) > 6 and w.islower(), self.slip),
            *self.one_word(count * 3 // 10, lambda w: len(w) > 3 and w.islower(), self.slip),
            *self.one_word(count // 40, lambda w: len(w) > 5 and w.istitle(), self.slip),
        ]

    def slip(self, word: str) -> str:
        random = self._random
        at, kind = random.randrange(len(word)), random.random()
        before, letter, after = word[:at], word[at], word[at + 1 :]
        if not letter.islower() and letter.isalpha() and letter.upper() != letter.lower():
            return word
        key = random.choice(self._near.get(letter) or self._letters or [letter])
        if kind < 0.22:
            return before + after[:1] + letter + after[1:]
        if kind < 0.46:
            return before + after
        if kind < 0.66:
            return before + random.choice([key + letter, letter + key]) + after
        if kind < 0.86:
            return before + key + after
        if kind < 0.89:
            return before + letter + random.choice(word) + after
        if kind < 0.93:
            return before + letter * 2 + after
        return (
            before
            + random.choice(self._vowels if letter in self._vowels else self._letters or [key])
            + after
        )

    def uncased_slips(self, count: int) -> list[Example]:
        """For scripts without case."""
        return self.one_word(count, lambda w: len(w) > 4 and w.upper() == w.lower(), self.slip)

    def misspellings(self, count: int) -> list[Example]:
        """A good writer's lone misspelling is hardly ever another word."""
        known = {
            x: own
            for x, forms in self.misspelt.items()
            if (own := [w for w in forms if w not in self._words])
        }
        return self.one_word(
            min(count, 2 * len(known)),
            lambda w: len(w) > 4 and w in known,
            lambda w: self._random.choice(known[w]),
        )

    def stripped(self, count: int) -> list[Example]:
        """Sentences that have lost all their diacritics. Names alone do not show that."""
        examples = []
        for text in self._draw(count)[:count]:
            digraphs = self._digraphs if self._random.random() < _DIGRAPH_SHARE else {}
            words = WORD.finditer(text)
            examples.append(
                changed(text, [(x, x[0].translate(digraphs).translate(self.plain)) for x in words])
            )
        return [x for x in examples if any(not x.text[r.start].isupper() for r in x.repairs)]

    def one_stripped(self, count: int) -> list[Example]:
        def strip(word: str) -> str:
            return re.sub("['’]", "", word.translate(self.plain))

        def is_wanted(word: str) -> bool:
            is_name = word[0].isupper() and _folded(word) not in self._words
            return strip(word) != word and not is_name and not word.endswith(("'s", "’s"))

        return self.one_word(count, is_wanted, strip)

    def stretched(self, count: int) -> list[Example]:
        def stretch(word: str) -> str:
            at = self._random.choice([self._random.randrange(len(word))] * 3 + [len(word) - 1])
            times = self._random.choice([3, 4, 4, 5, 6, 7]) if word[at].isalpha() else 1
            times += times == 3 and word.isupper()  # three are usual in acronyms and numerals
            word = word[:at] + word[at] * times + word[at + 1 :]
            return stretch(word) if len(word) < 16 and self._random.random() < 0.25 else word

        return self.one_word(count, lambda word: len(word) > 1 + word.isupper(), stretch)

    def disguised(self, count: int) -> list[Example]:
        def disguise(word: str) -> str:
            letter = self._random.choice(word[1:])
            return word[0] + word[1:].replace(letter, self._digits.get(letter, letter))

        return self.one_word(count, lambda word: len(word) > 3 and word.islower(), disguise)

    def confusion_of(self, word: str) -> str:
        rivals = self.confusions[word]
        return self._random.choices(list(rivals), list(rivals.values()))[0]

    def confused(self, count: int) -> list[Example]:
        def confuse(word: str) -> str:
            meant = _folded(word)
            self._confused[meant] += 1
            written = self.confusion_of(meant)
            return written.capitalize() if word[0].isupper() and meant[:2] != "i'" else written

        def is_wanted(word: str) -> bool:
            meant = _folded(word)
            rarest = max((self.uses[x] for x in self.confusions.get(meant, ())), default=0)
            known = max(self.confusions.get(meant, {}).values(), default=0)
            most = min(
                _PER_KNOWN_USE * known, _CONFUSED_SHARE * min(2 * rarest, self.uses[meant] + 10)
            )
            return self._confused[meant] < most

        return self.one_word(count if self.confusions else 0, is_wanted, confuse)

    def seldom_if_long(self, examples: list[Example]) -> list[Example]:
        random = self._random.random
        return [x for x in examples if x.text.count(" ") < _MANY_WORDS or random() < _REREAD]

    def doubting_confusions(self, text: str) -> Example:
        """A post whose words are all standard may still have one real word for another."""
        words = (x for x in WORD.finditer(text) if _folded(x[0]) in self._rivals)
        return Example(text, [Repair(*word.span(), None) for word in words])

    def joined(self, count: int) -> list[Example]:
        examples = []
        for text in self._draw(count)[:count]:
            if pairs := list(re.finditer(r"(?<= )[^\W\d_]+ [^\W\d_]+(?= )", text)):
                pair = self._random.choice(pairs)
                if pair[0].islower():
                    examples.append(changed(text, [(pair, pair[0].replace(" ", ""))]))
        return examples

    def split(self, count: int, splits: dict[str, str]) -> list[Example]:
        """`splits` has the two words that a word may be written as."""
        made = Counter[str]()

        def cut(word: str) -> str:
            made[word] += 1
            return splits[word]

        return self.one_word(count if splits else 0, lambda w: w in splits and made[w] < 3, cut)


def synthetic_lessons(
    maker: NoiseMaker, splits: dict[str, str], scale: float, slips: float
) -> list[Lesson]:
    """The weights set how readily each kind of repair is made, beside `CLEAN_SENTENCES`."""

    def some(count: int) -> int:
        return int(count * scale)

    return [
        Lesson("slips", maker.slips(some(4000)) or maker.uncased_slips(some(1500)), slips),
        Lesson("misspellings", maker.misspellings(some(1000)), 0.9),
        Lesson("stripped", maker.stripped(some(2000)), 1.8),
        Lesson("one stripped", maker.one_stripped(some(800)), 0.3),
        Lesson("stretched", maker.stretched(some(1200)), 1.5),
        Lesson("disguised", maker.disguised(some(100)), 0.5),
        Lesson("confused", maker.seldom_if_long(maker.confused(some(1000))), 0.6),
        Lesson("joined", maker.seldom_if_long(maker.joined(some(600))), 0.4),
        Lesson("split", maker.seldom_if_long(maker.split(some(400), splits)), 0.4),
    ]
