"""Lists the candidate lemmas of words, from a treebank, a dictionary and rules for endings."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cache, lru_cache
from typing import NamedTuple
from zlib import crc32

import numpy as np

from plainly.engine.texts import from_strings
from plainly.forms.dictionary import LemmaDictionary
from plainly.forms.lemma_model import (
    AS_WRITTEN,
    CLASS_SHIFT,
    EVIDENCE_SHIFT,
    FIRST_GRADE,
    LONGEST_ENDING,
    STOP_TAG,
    STOPS,
    TAGS,
    Rules,
    StoredLemmas,
)
from plainly.forms.regular_forms import regular_lemmas
from plainly.traits import has_trait

_TAG_OF = {tag: number for number, tag in enumerate(TAGS.split())}
#: What speaks for a candidate. The bits above these hold the treebank's evidence.
_SAME, _CAPITAL, _LISTED, _LISTED_CAPITAL, _DERIVED, _IS_LEMMA, _FIRST_GUESS, _GUESS, _SEEN = (
    1 << bit for bit in range(9)
)
_GRADES = 7
_CLASSES = {"VERB": 1, "AUX": 1, "NOUN": 2, "PROPN": 2, "ADJ": 3}
#: A word seen this often has no lemmas but those that the treebank gave it.
_WELL_KNOWN = 12
_LEAST_ENDING_WORDS = 4
_LEAST_FREQUENCY = 2e-7
_VERB_FORM = re.compile("(..+)(?:ing|ed)")
_DOUBLES = re.compile("(?:qu|[^aeiou])*[aeiou][^aeiouwxy]")


class LemmaExample(NamedTuple):
    form: str
    folded: str
    lemma: str
    upos: str


class Rule(NamedTuple):
    front_cut: int
    back_cut: int
    front: str
    back: str
    key: int


class TreebankEvidence:
    """What a treebank says about words and about endings, and how frequent words are."""

    def __init__(self, examples: Iterable[LemmaExample], frequencies: Mapping[str, float]) -> None:
        self.frequencies = frequencies
        self.lemmas: dict[str, Counter[str]] = defaultdict(Counter)
        self.tags: dict[str, Counter[str]] = defaultdict(Counter)
        self._classes: dict[tuple[str, str], Counter[int]] = defaultdict(Counter)
        for (_, folded, lemma, upos), count in Counter(examples).items():
            self.lemmas[folded][lemma] += count
            self.tags[folded][upos] += count
            word_class, kept = _CLASSES.get(upos, 0), lemma.lower()
            for pair in ((folded, kept), ("", kept), _change(folded, kept)):
                self._classes[pair][word_class] += count if pair[0] == folded else 1
        self.known_lemmas = {lemma.lower() for lemmas in self.lemmas.values() for lemma in lemmas}
        changes: dict[str, Counter[tuple[str, str]]] = defaultdict(Counter)
        self.ending_tags: dict[str, Counter[str]] = defaultdict(Counter)
        for word, lemmas in self.lemmas.items():
            own = {_change(word, lemma.lower()) for lemma in lemmas if " " not in lemma}
            tag = self.tags[word].most_common(1)[0][0]
            for ending in _endings(word):
                self.ending_tags[ending][tag] += 1
                changes[ending].update(sorted(c for c in own if len(c[0]) <= len(ending)))
        self.changes = {
            ending: [
                (change, count / counts.total())
                for change, count in counts.most_common(4)
                if count >= max(2, 0.03 * counts.total())
            ]
            for ending, counts in changes.items()
            if counts.total() >= _LEAST_ENDING_WORDS and ending
        }

    def endings_of(self, word: str) -> list[str]:
        """The word's endings that have rules, longest first."""
        return [ending for ending in _endings(word) if ending in self.changes]

    def word_class(self, word: str, lemma: str) -> int:
        """As bits of a source: the class of the pair, else of the change, else of the lemma."""
        lemma = lemma.lower()
        for pair in ((word, lemma), _change(word, lemma), ("", lemma)):
            if pair != ("", "") and (counts := self._classes.get(pair)):
                return counts.most_common(1)[0][0] << CLASS_SHIFT
        return _CLASSES["NOUN" if word == lemma else "VERB"] << CLASS_SHIFT

    def tag(self, word: str) -> int:
        if word in STOPS:
            return STOP_TAG
        ending = next(iter(self.endings_of(word)), "")
        return _tag(self.tags.get(word) or self.ending_tags[ending])


def build_lexicon(
    words: Iterable[str],
    evidence: TreebankEvidence,
    dictionary: LemmaDictionary,
    slots: int,
    is_complete: bool,
) -> StoredLemmas:
    """A model of these folded words, with no weights yet."""
    listed, endings = sorted({"", *words}), sorted({"", *evidence.changes})
    entries = [_word_entry(word, evidence, dictionary) for word in listed]
    entries += [_ending_entry(ending, evidence) for ending in endings]
    used = Counter(rule for entry in entries for rule, _ in entry if rule != _UNCHANGED)
    rules = [_UNCHANGED, *(rule for rule, _ in used.most_common())]
    assert rules[AS_WRITTEN] == _UNCHANGED
    numbers = {rule: number for number, rule in enumerate(rules)}
    spellings = from_strings(listed + endings)
    tags = [*map(evidence.tag, listed), *(_tag(evidence.ending_tags[end]) for end in endings)]
    return StoredLemmas(
        spellings.data,
        np.diff(spellings.offsets).astype(np.uint8),
        len(listed),
        np.array(tags, np.uint8),
        np.array(list(map(len, entries)), np.uint8),
        np.array([numbers[rule] for entry in entries for rule, _ in entry], np.int32),
        np.array([source for entry in entries for _, source in entry], np.uint16),
        Rules(
            np.array([rule.front_cut for rule in rules], np.uint8),
            np.array([rule.back_cut for rule in rules], np.uint8),
            from_strings([affix for rule in rules for affix in (rule.front, rule.back)]),
            np.array([rule.key for rule in rules], np.int32),
        ),
        np.zeros(slots, np.int8),
        int(is_complete),
    )


def _word_entry(
    word: str, evidence: TreebankEvidence, dictionary: LemmaDictionary
) -> list[tuple[Rule, int]]:
    if not any(map(str.isalpha, word)) and word not in evidence.lemmas:
        return [(_UNCHANGED, _SAME)]
    seen = evidence.lemmas.get(word, Counter())
    total = seen.total()
    sources = {
        lemma: (1 + (count > 1) + (count > 4) + 3 * int(3.99 * count / total)) << EVIDENCE_SHIFT
        for lemma, count in seen.most_common(5)
        if count >= 0.02 * total
    }
    proposals = _proposals(word, evidence, dictionary)
    for lemma, source in proposals:
        if lemma in sources or total < _WELL_KNOWN:
            sources[lemma] = sources.get(lemma, 0) | source
    entry = []
    for lemma, source in sources.items():
        lower = lemma.lower()
        source |= _SAME * (lower == word) | _CAPITAL * (lower != lemma) | _SEEN * (total > 0)
        if lemma not in seen:
            source |= _support(word, lemma, evidence, dictionary)
        is_lemma = lower in evidence.known_lemmas or dictionary.entries.get(lemma) == lemma
        entry.append(
            (_rule(word, lemma), source | _IS_LEMMA * is_lemma | evidence.word_class(word, lemma))
        )
    # `saw` is a lemma too, since it has a plural.
    has_forms = len(word) > 2 and dictionary.entries.get(f"{word}s") == word
    has_forms &= evidence.frequencies.get(f"{word}s", 0) > _LEAST_FREQUENCY
    may_stay = has_forms or (total < _WELL_KNOWN and not _is_irregular(word, dictionary))
    if may_stay and not any(source & _SAME for _, source in entry):
        is_name = not dictionary.entries.get(word.capitalize(), word).islower()
        is_ordinary = word in dictionary.entries and not is_name
        same = _rule(word, word) if is_ordinary else _UNCHANGED
        source = _SAME | _SEEN * (total > 0) | _IS_LEMMA * has_forms
        source |= _support(word, word, evidence, dictionary)
        entry.append((same, source | evidence.word_class(word, word)))
    return entry or [(_UNCHANGED, _SAME)]


def _support(word: str, lemma: str, evidence: TreebankEvidence, dictionary: LemmaDictionary) -> int:
    """As bits of a source: how frequent the lemma's other forms are, beside the word.

    A form that is rarer than the rest of its verb is likely that verb, whatever a treebank lacks.
    """
    ratio = support_ratio(word, lemma, evidence, dictionary)
    grade = ratio and min(max(round(math.log(ratio, 4)) + 3, 1), _GRADES - 1)
    return int(FIRST_GRADE + grade) << EVIDENCE_SHIFT


def support_ratio(
    word: str, lemma: str, evidence: TreebankEvidence, dictionary: LemmaDictionary
) -> float:
    frequency = evidence.frequencies.get
    others = {form.lower() for form in paradigms(dictionary).get(lemma, ())} - {word}
    return math.fsum(frequency(form, 0) for form in others) / frequency(word, _LEAST_FREQUENCY / 10)


@lru_cache(1)
def paradigms(dictionary: LemmaDictionary) -> dict[str, list[str]]:
    """The forms of each lemma."""
    forms = defaultdict(list)
    for form, lemma in dictionary.entries.items():
        forms[lemma].append(form)
    return dict(forms)


def _is_irregular(word: str, dictionary: LemmaDictionary) -> bool:
    """Such a form is no adjective or name unless something says so."""
    return _shared(word, dictionary.entries.get(word, word).lower()) < min(2, len(word) - 2)


def _proposals(
    word: str, evidence: TreebankEvidence, dictionary: LemmaDictionary
) -> list[tuple[str, int]]:
    entries = dictionary.entries
    found = [(entries.get(word), _LISTED), (entries.get(word.capitalize()), _LISTED_CAPITAL)]
    found.append((dictionary.second_lemmas.get(word), _LISTED))
    is_listed = any(lemma for lemma, _ in found)
    if regular := regular_lemmas(dictionary, [word]).get(0):
        found.append((regular, _DERIVED | _LISTED))
    elif not is_listed and (derived := dictionary.lemma(word)) != word:
        found.append((derived, _DERIVED))
    for rank, ending in enumerate(evidence.endings_of(word)[:3]):
        for place, ((cut, added), _) in enumerate(evidence.changes[ending]):
            lemma, is_first = word[: len(word) - len(cut)] + added, rank == place == 0
            if lemma == word and (not is_listed or _is_irregular(word, dictionary)):
                continue
            casings = [form for form in (lemma, lemma.capitalize()) if entries.get(form) == form]
            if not casings and (lemma in evidence.known_lemmas or (is_first and not is_listed)):
                casings = [lemma]
            found += [(form, _FIRST_GUESS if is_first else _GUESS) for form in casings[:1]]
    if has_trait(dictionary.code, "silent_e"):
        found = [(_right_twin(word, it or "", evidence, dictionary), why) for it, why in found]
    return [
        (_usual_spelling(word, lemma, evidence, dictionary), source)
        for lemma, source in found
        if lemma and len(lemma) < 60
    ]


def _right_twin(
    word: str, lemma: str, evidence: TreebankEvidence, dictionary: LemmaDictionary
) -> str:
    """The verb of a form in -ed or -ing: `tape` for `tap`, `sing` for `singe`, and so on."""
    form, frequency = _VERB_FORM.fullmatch(word), evidence.frequencies.get
    if form is None or lemma not in (bare := form[1], with_e := f"{form[1]}e"):
        return lemma
    if _DOUBLES.fullmatch(bare):
        return with_e if with_e in dictionary.entries else lemma
    # The dictionary also has old spellings: mixe, modell, panick, exemplifie.
    shorter = f"{lemma[:-2]}y" if lemma.endswith("ie") else lemma[:-1]
    is_variant = lemma.endswith(("e", "ck", lemma[-1] * 2)) and len(shorter) > 2
    if not is_variant or dictionary.entries.get(shorter) != shorter:
        return lemma
    margin = 1 if shorter in _verbs(dictionary) else 10
    is_rare = frequency(lemma, 0) < min(frequency(word, 0) / margin, frequency(shorter, 0) / 20)
    return shorter if is_rare else lemma


@cache
def _verbs(dictionary: LemmaDictionary) -> set[str]:
    """The lemmas that have another form than a plural."""
    forms = dictionary.entries.items()
    return {lemma for form, lemma in forms if form != lemma and not form.endswith("s")}


def _usual_spelling(
    word: str, lemma: str, evidence: TreebankEvidence, dictionary: LemmaDictionary
) -> str:
    """The dictionary files some plurals under a rare variant of the singular, a letter longer."""
    shorter, frequency = lemma[:-1], evidence.frequencies.get
    is_variant = word[:-1] == lemma and len(shorter) > 3 and shorter in dictionary.entries
    is_variant &= (word[-2:], "") in dict(evidence.changes.get(word[-3:], ()))
    is_rare = 5 * frequency(lemma, 0) < frequency(word, 0) < frequency(shorter, 0)
    return shorter if is_variant and is_rare else lemma


def _ending_entry(ending: str, evidence: TreebankEvidence) -> list[tuple[Rule, int]]:
    shares = {("", ""): 0.0} | dict(evidence.changes.get(ending, []))
    return [
        (
            Rule(0, len(cut.encode()), "", added, _key(cut, added)) if cut or added else _UNCHANGED,
            (16 + int(5.99 * share)) << EVIDENCE_SHIFT
            | _SAME * (not cut and not added)
            | evidence.word_class(cut, added),
        )
        for (cut, added), share in shares.items()
    ]


def _rule(word: str, lemma: str) -> Rule:
    """The rule that keeps most of the word. It may change the first letters too."""
    kept, cut, added = max(
        ((_shared(word[c:], lemma[a:]), c, a) for c, a in ((0, 0), (1, 1), (2, 0))),
        key=lambda choice: choice[0],
    )
    tail, back = word[cut + kept :], lemma[added + kept :]
    key = _key(tail, back) + lemma[0].isupper()
    return Rule(len(word[:cut].encode()), len(tail.encode()), lemma[:added], back, key)


def _key(cut: str, added: str) -> int:
    return crc32(f"{cut[-5:]}>{added[-5:]}".encode()) >> 2


_UNCHANGED = Rule(0, 0, "", "", 1)


def _shared(word: str, lemma: str) -> int:
    """The length of their common start."""
    differences = (at for at, (a, b) in enumerate(zip(word, lemma, strict=False)) if a != b)
    return next(differences, min(len(word), len(lemma)))


def _change(word: str, lemma: str) -> tuple[str, str]:
    kept = _shared(word, lemma)
    return word[kept:], lemma[kept:]


def _endings(word: str) -> Sequence[str]:
    endings = (
        word[start:] for start in range(max(min(2, len(word)), len(word) - 6), len(word) + 1)
    )
    return [ending for ending in endings if len(ending.encode()) <= LONGEST_ENDING]


def _tag(counts: Counter[str]) -> int:
    return _TAG_OF.get(counts.most_common(1)[0][0] if counts else "X", _TAG_OF["X"])
