"""A lexicon in a form that is easy to change, and back."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from plainly.engine.arrays import U8, U8Matrix
from plainly.engine.word_table import table_of, words_of
from plainly.errors import InputError
from plainly.normalization import lexicon as traits
from plainly.normalization.lexicon import EVIDENCE, ID_BITS, TRAITS, Lexicon, look_up

#: Words rarer than this in the posts stay out of a model: they may be someone's private data.
LEAST_COUNT = 3
SURE = 90  # percent
#: How many listed replacements a word keeps.
_MOST_LISTED = 4


@dataclass
class Vocabulary:
    ids: dict[str, int]  # of spelled words
    targets: int
    traits: U8Matrix
    rare_forms: U8
    listed: dict[int, dict[int, list[int]]]  # written id, standard id: the evidence

    @classmethod
    def of(cls, lexicon: Lexicon) -> "Vocabulary":
        replacements, evidence = lexicon.replacements.tolist(), lexicon.evidence.tolist()
        listed = {
            word: dict(zip(replacements[start:end], evidence[start:end], strict=True))
            for word, (start, end) in enumerate(pairwise(lexicon.firsts.tolist()))
            if start < end
        }
        ids = {word: index for index, word in enumerate(words_of(lexicon.words))}
        return cls(ids, lexicon.targets, lexicon.traits.copy(), lexicon.rare_forms, listed)

    def add(self, words: Iterable[str]) -> None:
        """Give ids to the new ones among `words`, with the standing that they had without one."""
        new = [word for word in dict.fromkeys(words) if word not in self.ids]
        if len(self.ids) + len(new) >= 1 << ID_BITS:
            raise InputError(f"a normalizer can hold {1 << ID_BITS:,} distinct words, and no more")
        rows = np.zeros((len(new), TRAITS), np.uint8)
        unlisted = Vocabulary({}, 0, rows, self.rare_forms, {}).lexicon()
        for row, word in enumerate(new):
            self.ids[word] = len(self.ids)
            letters = np.frombuffer(word.encode() + bytes(8), np.uint8)
            rows[row, traits.STANDING] = look_up(unlisted, letters, 0, len(letters) - 8)[1]
        self.traits = np.concatenate((self.traits, rows))

    def note(self, written: str, standard: str, column: int, value: int) -> None:
        row = self.listed.setdefault(self.ids[written], {})
        row.setdefault(self.ids[standard], [0] * EVIDENCE)[column] = value

    def lexicon(self) -> Lexicon:
        sizes = np.zeros(len(self.ids) + 1, np.int32)
        rows: list[list[int]] = []
        for word in sorted(self.listed):
            best = sorted(self.listed[word].items(), key=lambda item: -sum(item[1]))
            kept = [[standard, *evidence] for standard, evidence in best if any(evidence)]
            rows += kept[:_MOST_LISTED]
            sizes[word + 1] = len(kept[:_MOST_LISTED])
        table = np.array(rows, np.int32).reshape(-1, 1 + EVIDENCE)
        return Lexicon(
            table_of(list(self.ids)),
            self.targets,
            self.traits,
            self.rare_forms,
            np.cumsum(sizes, dtype=np.int32),
            table[:, 0].copy(),
            table[:, 1:].astype(np.uint8),
        )
