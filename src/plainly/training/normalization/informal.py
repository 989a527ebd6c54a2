"""Examples of informal text, and of the names and acronyms that look like its short forms."""

import re
from collections import Counter, defaultdict
from collections.abc import Container, Iterator, Sequence
from random import Random

import numpy as np

from plainly.normalization import lexicon as lex
from plainly.normalization.alphabet import decode_all
from plainly.normalization.lexicon import IN_POSTS, STEPS
from plainly.training.normalization.confusions import WELL_KNOWN
from plainly.training.normalization.examples import Example, Repair
from plainly.training.normalization.readings import Readings
from plainly.training.normalization.synthetic import WORD, NoiseMaker, changed
from plainly.training.normalization.vocabulary import TrainingVocabulary

_TWO_WORDS = re.compile(f"{WORD.pattern} {WORD.pattern}")
#: In a careless text: how much commoner a spelling of posts is, and the chances of other faults.
_CARELESSNESS, _CONFUSION_RATE, _SLIP_RATE, _HALF_SPACE_RATE = (2, 4, 20), 0.08, 0.02, 0.4
_UNSEEN_SPELLINGS, _SLANG_SHARE = 0.1, 0.6
#: The lexicon counts no numbers, so a digit is taken to have this share of its word's uses.
_DIGIT_SHARE = 0.06
_HARDLY_KEPT, _MOST_PER_FORM = 0.05, 2
_LONGEST_POST, _POSTS_SEARCHED = 160, 12
#: Where a short form is an acronym, a unit, the first word of a name, or a numeral after a name.
_ACRONYM = re.compile(r"(?<=[^\W\d_] )[A-Z]{2,4}(?=[ .,])")
_UNIT = re.compile(r"(?<=\d )[^\W\d_]{2,}\b")
_FIRST_NAME = re.compile(r"(?<!\S)[A-Z][a-z]{2,}(?= [A-Z][a-z]{3,})")
_LAST_NAME = re.compile(r"(?<= [A-Z][a-z]{4} )[A-Z][a-z]+|(?<= [A-Z][a-z]{5} )[A-Z][a-z]+")


def _spellings_in_posts(
    vocabulary: TrainingVocabulary, readings: Readings
) -> dict[str, dict[str, float]]:
    """For a standard form, how often a careless writer uses each spelling, its own included."""
    counts = np.exp(vocabulary.traits[:, IN_POSTS] / STEPS).tolist()
    in_posts, shares = dict(zip(vocabulary.words, counts, strict=True)), readings.shares()
    by_standard = defaultdict[str, dict[str, float]](dict)
    for written, standard in sorted(readings.slang):
        if written not in shares and in_posts.get(written, 1) <= in_posts.get(standard, 1):
            by_standard[standard][written] = _SLANG_SHARE
    for written, own in shares.items():
        for standard, share in own.items():
            if written != standard and share > 0.03:
                by_standard[standard][written] = share
    found = {}
    for standard, own in by_standard.items():
        uses = in_posts.get(standard, 1) * shares.get(standard, {}).get(standard, 1)
        # Our posts are of few genres, so a known spelling that they lack is not ruled out.
        least = _UNSEEN_SPELLINGS * uses / len(own)
        weights = [share * max(in_posts.get(w, 0), least) for w, share in own.items()]
        weights = [
            _DIGIT_SHARE * uses * own[w] if w.isdigit() else x
            for w, x in zip(own, weights, strict=True)
        ]
        meant, *forms = decode_all(vocabulary.alphabet, [standard, *own])
        found[meant] = dict(zip(forms, weights, strict=True)) | {meant: uses}
    return found


def _with_phrases(text: str, phrases: Container[str]) -> Iterator[re.Match[str]]:
    """The words of a text; but two at once, if they are among the `phrases`."""
    at = 0
    while word := WORD.search(text, at):
        pair = _TWO_WORDS.match(text, word.start())
        found = pair if pair and pair[0] in phrases else word
        at = found.end()
        yield found


def clean_posts(
    vocabulary: TrainingVocabulary, readings: Readings, posts: Sequence[str], count: int
) -> list[str]:
    """Short posts whose words are all standard. Where diacritics are usual, they have some."""
    alphabet, words, traits, _ = vocabulary
    shares = readings.shares()
    standard = {words[at] for at in np.flatnonzero(traits[:, lex.STANDING] >= lex.NAME).tolist()}
    standard -= {word for word, own in shares.items() if own.get(word, 0) < 0.6}
    standard |= {word for word, own in shares.items() if own.get(word, 0) > 0.9}
    allowed, found = set(decode_all(alphabet, list(standard))), []
    doubtful = {word for word, own in shares.items() if word.isdigit() and len(own) > 1}
    for post in Random(0).sample(posts, min(_POSTS_SEARCHED * count, len(posts))):
        own = WORD.findall(post.replace("’", "'").lower()) if len(post) < _LONGEST_POST else []
        if own and allowed.issuperset(own) and doubtful.isdisjoint(post.split()):
            found.append(post)
    accented = [post for post in found if re.search("[\u00c0-\u024f]", post)]
    return (accented if 4 * len(accented) > len(found) else found)[:count]


class CarelessWriter:
    """Types sentences with several kinds of fault at once."""

    def __init__(
        self, maker: NoiseMaker, vocabulary: TrainingVocabulary, readings: Readings
    ) -> None:
        self._maker, self._random = maker, Random(0)
        self._spellings = _spellings_in_posts(vocabulary, readings)
        noise = [form for form, own in readings.shares().items() if own.get(form, 0) < _HARDLY_KEPT]
        self._noise = set(decode_all(vocabulary.alphabet, noise))
        names = (vocabulary.traits[:, lex.CAPITALIZED] > 2) | (
            vocabulary.traits[:, lex.STANDING] == lex.NAME
        )
        self._names = set(
            decode_all(
                vocabulary.alphabet,
                [
                    vocabulary.words[at]
                    for at in np.flatnonzero(names).tolist()
                    if len(vocabulary.words[at]) < 6
                ],
            )
        )

    def write(self, sentences: Sequence[str], count: int) -> list[Example]:
        random, examples = self._random, []
        for text in random.choices(sentences, k=count) if sentences and self._spellings else ():
            text = " ".join(text.replace("İ", "I").replace("’", "'").split(" ")[:20])
            style = random.random()
            text = (
                text.lower().rstrip(".,") if style < 0.5 else text.upper() if style < 0.55 else text
            )
            rates = (
                random.choice(x) for x in (_CARELESSNESS, (0, 0, 0.1, 0.5, 1), (0, 0, 0.1, 0.25))
            )
            carelessness, stripping, misspelling = rates
            changes = []
            for word in _with_phrases(text, self._spellings):
                is_name = word[0].istitle() and word[0][:2] not in ("I", "I'") and word.start() > 0
                if is_name and text[word.start() - 2] not in ".!?":
                    continue
                written = self._spoil(word[0].lower(), carelessness, stripping, misspelling)
                if (word[0].isupper() and (len(word[0]) > 1 or text.isupper())) or (
                    len(written) == 1 and style > 0.86
                ):
                    written = written.upper()
                elif word[0][0].isupper():
                    written = written[:1].upper() + written[1:]
                changes += [(word, written)] * (written.lower() != word[0].lower())
            examples.append(changed(text, changes))
        return examples

    def _spoil(self, word: str, carelessness: float, stripping: float, misspelling: float) -> str:
        maker, random = self._maker, self._random
        if word in maker.misspelt and len(word) > 3 and random.random() < misspelling:
            return random.choice(maker.misspelt[word])
        if spellings := self._spellings.get(word):
            weights = [
                uses * (1 if form == word else carelessness) for form, uses in spellings.items()
            ]
            [form] = random.choices(list(spellings), weights) if any(weights) else [word]
            if form != word:
                return form
        if word in maker.confusions and random.random() < _CONFUSION_RATE:
            written = maker.confusion_of(word)
            is_known = random.random() * WELL_KNOWN < maker.confusions[word][written]
            return written if is_known and maker.uses[word] < 8 * maker.uses[written] else word
        if word.count("\u200c") == 1 and random.random() < _HALF_SPACE_RATE:
            return word.replace("\u200c", " ")
        if len(word) > 4 and " " not in word and random.random() < _SLIP_RATE:
            return maker.slip(word)
        return word.translate(maker.plain) if random.random() < stripping else word

    def lone_forms(self, sentences: Sequence[str], count: int) -> list[Example]:
        """Good sentences but for one known short form or misspelling, which is surely noise."""
        random, examples, made = self._random, list[Example](), Counter[str]()
        for text in random.choices(sentences, k=6 * count) if sentences else ():
            options = [
                (word, form)
                for word in _with_phrases(text, self._spellings)
                for form in self._spellings.get(word[0], ())
                if form in self._noise and len(form) > 2 and made[form] < _MOST_PER_FORM
            ]
            if options and len(examples) < count:
                word, form = random.choice(options)
                made[form] += 1
                examples.append(changed(text, [(word, form)]))
        return examples

    def lookalikes(self, sentences: Sequence[str], count: int) -> list[Example]:
        """Sentences in which a short form is an acronym, a unit or part of a name."""
        uses = {
            form: weight**0.5
            for standard, own in self._spellings.items()
            for form, weight in own.items()
            if form != standard and len(form) < 6 and form.isalpha() and form.isascii()
        }
        examples, names = [], [form for form in uses if form in self._names and form[1:]]
        for pattern, cased, forms in (
            (_ACRONYM, str.upper, [form for form in uses if 1 < len(form) < 4]),
            (_UNIT, str.upper, [form for form in uses if 1 < len(form) < 4]),
            (_FIRST_NAME, str.title, names),
            (_LAST_NAME, str.title, names),
            (_LAST_NAME, str.upper, [form for form in uses if not form.strip("ivx")]),
        ):
            places = list(filter(None, map(pattern.search, sentences))) if forms else []
            weights, most = [uses[x] + 1 for x in forms], min(count, 2 * len(places))
            chosen = self._random.choices(forms, weights, k=most) if places else []
            for place, form in zip(
                self._random.choices(places, k=len(chosen)), map(cased, chosen), strict=True
            ):
                text, start = place.string, place.start()
                repair = Repair(start, start + len(form), form)
                examples.append(Example(text[:start] + form + text[place.end() :], [repair], False))
        return examples
