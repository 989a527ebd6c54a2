"""Trains the German compound splitter.

A dictionary's nouns show how often each string serves as a modifier or as a head. A linear model,
fitted on cut compounds, weighs that; its sums are stored for each string.
"""

import math
from collections import Counter
from pathlib import Path

import numpy as np
import wordfreq
from sklearn.feature_extraction import DictVectorizer

from plainly.engine.arrays import I8
from plainly.engine.model_file import save_model
from plainly.engine.texts import from_strings
from plainly.forms.compounds import KIND, NEVER, SHORTEST_PART, VERSION, Compounds, CompoundScores
from plainly.forms.dictionary import dictionary_of
from plainly.training.corpora import read_rows
from plainly.training.forms.choices import fit_choices
from plainly.training.treebanks import read_treebank

Features = dict[str, float]

_LINKS = (("", ""), ("s", ""), ("n", ""), ("en", ""), ("es", ""), ("", "en"), ("", "n"), ("", "e"))
_LEAST_ZIPF = 2.2
_LENGTHS = 16
_STEP = 0.2
_NOT_A_NOUN = 126


class _Statistics:
    def __init__(self) -> None:
        dictionary = dictionary_of("de")
        assert dictionary is not None
        entries = dict(dictionary.entries)
        shares = wordfreq.get_frequency_dict("de")
        self.zipf = {
            word: math.log10(share) + 9 for word, share in shares.items() if word.isalpha()
        }
        self.nouns = {w.lower(): lemma.lower() for w, lemma in entries.items() if lemma.istitle()}
        self.others = {word: lemma for word, lemma in entries.items() if lemma.islower()}
        self.noun_forms = Counter(self.nouns.values())
        self.modifiers, self.heads = Counter[str](), Counter[str]()
        self.starts, self.ends = Counter[str](), Counter[str]()
        for noun in self.noun_forms:
            for cut in range(SHORTEST_PART, len(noun) - SHORTEST_PART + 1):
                left, right = noun[:cut], noun[cut:]
                if right in self.nouns:
                    self.ends[right] += 1
                    self.heads[right] += len(left) > 3 and self.source(left)[0] > 2.5
                if self.source(left)[0]:
                    self.starts[left] += 1
                    is_head = right in self.noun_forms and self.zipf.get(right, 0) > 2.5
                    self.modifiers[left] += len(right) > 3 and is_head
        self.other_ends = Counter(
            word[cut:]
            for word in filter(self.is_no_noun, self.others)
            for cut in range(SHORTEST_PART, len(word) - SHORTEST_PART + 1)
            if word[cut:] in self.nouns
        )

    def is_no_noun(self, word: str) -> bool:
        """The dictionary also lists every adjective as a noun: das Dogmatische."""
        other = self.others.get(word)
        return other is not None and self.nouns.get(word) in (None, f"{other}e")

    def source(self, left: str) -> tuple[float, str]:
        """The frequency of the word that a modifier comes from, and how it does."""
        for link, added in _LINKS:
            word = left.removesuffix(link) + added if left.endswith(link) else ""
            if word in self.zipf and (word in self.nouns or word in self.others):
                return self.zipf[word], f"{link}>{added} {word in self.nouns}"
        return 0, "none"

    def is_head(self, word: str) -> bool:
        is_common = self.zipf.get(word, 0) > _LEAST_ZIPF
        return word in self.nouns and (is_common or self.heads[self.nouns[word]] > 0)

    def is_modifier(self, word: str) -> bool:
        return self.modifiers[word] > 1 or self.source(word)[0] > _LEAST_ZIPF + 0.6

    def is_whole(self, word: str) -> bool:
        return self.zipf.get(word, 0) > _LEAST_ZIPF

    def as_head(self, word: str) -> Features:
        lemma = self.nouns[word]
        return {
            "head zipf": self.zipf.get(word, 0) / 2,
            "head uses": math.log1p(self.heads[lemma]),
            "head share": (self.heads[lemma] + 0.5) / (self.ends[lemma] + 2) * 3,
            "head inflected": float(word not in self.noun_forms),
            "head forms": min(self.noun_forms[lemma], 3) / 2,
            "head other": float(word in self.others),
            f"head length {min(len(word), 8)}": 1,
            f"head start {word[:2]}": 0.5,
            f"head {lemma}": 1,
        }

    def as_lower_head(self, word: str) -> Features:
        """In a word without a capital, which may be an adjective: `tischen` in `dogmatischen`."""
        share = self.other_ends[word] / (self.ends[self.nouns[word]] + 2)
        own = {"lower": 1, "lower ends others": math.log1p(share), f"lower {word}": 1}
        return self.as_head(word) | own

    def as_modifier(self, word: str) -> Features:
        if not self.is_modifier(word):
            return _unlisted("modifier", len(word))
        zipf, link = self.source(word)
        return {
            "modifier zipf": zipf / 2,
            "modifier uses": math.log1p(self.modifiers[word]),
            "modifier share": (self.modifiers[word] + 0.3) / (self.starts[word] + 2) * 3,
            f"modifier link {link}": 1,
            f"modifier length {min(len(word), 8)}": 1,
            f"modifier end {word[-2:]}": 0.5,
            f"modifier {word}": 1,
        }

    def as_whole(self, word: str) -> Features:
        if not self.is_whole(word) or self.is_no_noun(word):  # those stand in for unlisted ones
            return _unlisted("whole", len(word))
        return {
            "whole": 1,
            "whole zipf": self.zipf[word] / 2,
            "whole uses": math.log1p(self.heads[self.nouns.get(word, word)]),
            "whole length": min(len(word), _LENGTHS) / 4,
            "whole forms": min(self.noun_forms[self.nouns.get(word, "")], 3) / 2,
            f"whole end {word[-3:]}": 0.5,
        }


def _unlisted(role: str, length: int) -> Features:
    return {f"unlisted {role}": 1, f"unlisted {role} length": min(length, _LENGTHS) / 4}


def build(data: Path, models: Path) -> None:
    rows = read_rows(data / "compounds/de.train.tsv.xz")
    cuts = {word.lower(): max(parts.find(" "), 0) for word, parts in rows}
    known, adjectives = _Statistics(), {}
    inflected = {lemma: form for form, lemma in sorted(known.nouns.items()) if form != lemma}
    for noun, cut in list(cuts.items()):  # the lists have only lemmas, but texts do not
        if (form := inflected.get(noun)) and form[:cut] == noun[:cut]:
            cuts.setdefault(form, cut)
    # Names of people and places, and adjectives, that only look like compounds.
    for path in sorted((data / "treebanks").glob("de.*.train.conllu.xz")):
        for word in (word for sentence in read_treebank(path) for word in sentence.words):
            if word.upos == "PROPN" and word.form.isalpha() and len(word.form) < 11:
                cuts.setdefault(word.form.lower(), 0)
            elif word.upos == "ADJ" and word.form.isalpha():
                adjectives[word.form.lower()] = 0
    capitalized = {word.capitalize(): cut for word, cut in cuts.items()}
    stored = train_compounds(known, capitalized | adjectives | cuts)
    save_model(models / "compounds-de.plainly", KIND, VERSION, stored)


def train_compounds(known: _Statistics, cuts: dict[str, int]) -> CompoundScores:
    features, groups, right = [], [], []
    for group, (written, wanted) in enumerate(cuts.items()):
        word = written.lower()
        as_head = known.as_lower_head if word == written else known.as_head
        for cut in (0, *range(SHORTEST_PART, len(word) - SHORTEST_PART + 1)):
            if cut == 0:
                features.append(known.as_whole(word))
            elif known.is_head(word[cut:]):
                features.append(known.as_modifier(word[:cut]) | as_head(word[cut:]))
            else:
                continue
            groups.append(group)
            right.append(cut == wanted)
    vectorizer = DictVectorizer()
    fitted = fit_choices(vectorizer.fit_transform(features), np.array(groups), np.array(right), 0.5)
    weights = dict(zip(vectorizer.feature_names_, fitted.tolist(), strict=True))

    def score(own: Features) -> int:
        total = sum(weights.get(name, 0) * value for name, value in own.items())
        return int(max(-100, min(100, round(total / _STEP))))

    def whole(word: str) -> int:
        if known.is_no_noun(word):
            return _NOT_A_NOUN
        return score(known.as_whole(word)) if known.is_whole(word) else NEVER

    def column(scores: list[int]) -> I8:
        return np.array(scores, np.int8)

    def scores_of(words: list[str]) -> CompoundScores:
        spellings = from_strings(words)
        return CompoundScores(
            spellings.data,
            np.diff(spellings.offsets).astype(np.uint8),
            column([score(known.as_modifier(w)) if known.is_modifier(w) else NEVER for w in words]),
            column([score(known.as_head(w)) if known.is_head(w) else NEVER for w in words]),
            column([score(known.as_lower_head(w)) if known.is_head(w) else NEVER for w in words]),
            column(list(map(whole, words))),
            column([score(_unlisted("modifier", length)) for length in range(_LENGTHS + 1)]),
            column([score(_unlisted("whole", length)) for length in range(_LENGTHS + 1)]),
        )

    strings = sorted(filter(str.isalpha, {*known.zipf, *known.nouns, *known.modifiers}))
    words = [w for w in strings if known.is_head(w) or known.is_modifier(w) or known.is_whole(w)]
    # Of the rare words that are no nouns, only those that would be cut need a row.
    others = list(filter(known.is_no_noun, known.others))
    splitter = Compounds(scores_of(words))
    miscut = splitter.parts(others, others) | splitter.parts(list(map(str.title, others)), others)
    return scores_of(sorted({*words, *(others[row] for row in miscut)}))
