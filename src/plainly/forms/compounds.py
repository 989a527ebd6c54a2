"""Cuts compounds. A cut scores by how well its sides serve as a modifier and as a head."""

from functools import cache
from typing import NamedTuple

from plainly.engine.arrays import I8, U8
from plainly.engine.model_file import SHIPPED, open_model

KIND, VERSION = "compounds", 1
SHORTEST_PART = 2
SHORTEST_COMPOUND = 5
#: The score of a string that never plays this role.
NEVER = -128


class Stored(NamedTuple):
    words: U8  # in lower case, with a line feed between them
    as_modifier: I8
    as_head: I8
    as_whole: I8
    unlisted_modifier: I8  # by length; the last is for all longer ones
    unlisted_whole: I8


class Compounds:
    def __init__(self, stored: Stored) -> None:
        words = stored.words.tobytes().decode().split("\n")
        self._modifiers, self._heads, self._wholes = (
            {
                word: score
                for word, score in zip(words, scores.tolist(), strict=True)
                if score > NEVER
            }
            for scores in (stored.as_modifier, stored.as_head, stored.as_whole)
        )
        self._unlisted_modifier = stored.unlisted_modifier.tolist()
        self._unlisted_whole = stored.unlisted_whole.tolist()

    def parts(self, written: str, folded: str) -> list[str]:
        """A linking element stays with the part before it: Arbeits, schutz."""
        if len(folded) < SHORTEST_COMPOUND or len(written) != len(folded):
            return []
        if not folded.isalpha() or not (cut := self._best_cut(folded)):
            return []
        sides = (written[:cut], folded[:cut]), (written[cut:], folded[cut:])
        return [part for side in sides for part in self.parts(*side) or side[:1]]

    def _best_cut(self, word: str) -> int:
        """0 if the word is best left whole."""
        best, found = self._wholes.get(word, _by_length(self._unlisted_whole, len(word))), 0
        for cut in range(SHORTEST_PART, len(word) - SHORTEST_PART + 1):
            if (score := self._heads.get(word[cut:])) is not None:
                score += self._modifiers.get(word[:cut], _by_length(self._unlisted_modifier, cut))
                if score > best:
                    best, found = score, cut
        return found


def _by_length(scores: list[int], length: int) -> int:
    return scores[min(length, len(scores) - 1)]


@cache
def compounds_of(language: str) -> Compounds:
    file = open_model(SHIPPED / f"compounds-{language}.plainly", KIND, VERSION)
    return Compounds(file.tables(Stored))
