"""Trains the German compound splitter.

A dictionary's nouns show how often each string serves as a modifier or as a head. A linear model,
fitted on cut compounds, weighs that; its sums are stored for each string.
"""

import lzma
import math
from collections import Counter
from pathlib import Path

import numpy as np
import wordfreq
from sklearn.feature_extraction import DictVectorizer

from plainly.engine.arrays import I8
from plainly.engine.model_file import save_model
from plainly.forms.compounds import KIND, NEVER, SHORTEST_PART, VERSION, Stored
from plainly.forms.dictionary import dictionary_of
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
        if not self.is_whole(word):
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
    with lzma.open(data / "compounds/de.train.tsv.xz", "rt", encoding="utf-8") as file:
        rows = [line.rstrip("\n").lower().split("\t") for line in file]
    cuts = {word: max(parts.find(" "), 0) for word, parts in rows}
    # Names of people and places that only look like compounds.
    for path in sorted((data / "treebanks").glob("de.*.train.conllu.xz")):
        for word in (word for sentence in read_treebank(path) for word in sentence.words):
            if word.upos == "PROPN" and word.form.isalpha() and len(word.form) < 11:
                cuts.setdefault(word.form.lower(), 0)
    stored = train_compounds(_Statistics(), cuts)
    save_model(models / "compounds-de.plainly", KIND, VERSION, stored)


def train_compounds(known: _Statistics, cuts: dict[str, int]) -> Stored:
    features, groups, right = [], [], []
    for group, (word, wanted) in enumerate(cuts.items()):
        for cut in (0, *range(SHORTEST_PART, len(word) - SHORTEST_PART + 1)):
            if cut == 0:
                features.append(known.as_whole(word))
            elif known.is_head(word[cut:]):
                features.append(known.as_modifier(word[:cut]) | known.as_head(word[cut:]))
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
        if word in known.others and word not in known.nouns:
            return _NOT_A_NOUN
        return score(known.as_whole(word))

    def column(scores: list[int]) -> I8:
        return np.array(scores, np.int8)

    strings = sorted(filter(str.isalpha, {*known.zipf, *known.nouns, *known.modifiers}))
    words = [w for w in strings if known.is_head(w) or known.is_modifier(w) or known.is_whole(w)]
    return Stored(
        np.frombuffer("\n".join(words).encode(), np.uint8),
        column([score(known.as_modifier(w)) if known.is_modifier(w) else NEVER for w in words]),
        column([score(known.as_head(w)) if known.is_head(w) else NEVER for w in words]),
        column([whole(w) if known.is_whole(w) else NEVER for w in words]),
        column([score(_unlisted("modifier", length)) for length in range(_LENGTHS + 1)]),
        column([score(_unlisted("whole", length)) for length in range(_LENGTHS + 1)]),
    )
