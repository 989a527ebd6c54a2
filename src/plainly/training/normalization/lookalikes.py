"""Examples in which a word that usually stands for another one means itself.

Such uses ("a rite of passage", "here r is the radius", "Da Silva", "2 open positions") are too
rare in any corpus to learn from. So these words take the places of rare words, names and numbers
in clean sentences.
"""

import random
from collections.abc import Sequence

import numpy as np

from plainly.engine.word_table import words_of
from plainly.normalization import lexicon as traits
from plainly.normalization.alphabet import unspell
from plainly.normalization.hashed import STEPS
from plainly.normalization.model import Knowledge
from plainly.training.normalization.examples import is_tidy
from plainly.training.normalization.pairs import Example
from plainly.training.normalization.vocabulary import SURE

_RARE, _OFTEN = 6 * STEPS, 4 * STEPS  # counts of about 400 and 50


def lookalikes(posts: Sequence[Sequence[str]], knowledge: Knowledge) -> list[Example]:
    table, kept = knowledge.lexicon.traits, knowledge.lexicon.traits[:, traits.LABEL_KEPT]
    words = [unspell(knowledge.alphabet, word) for word in words_of(knowledge.lexicon.words)]

    def those(chosen: np.typing.NDArray[np.bool_]) -> list[str]:
        return [words[word] for word in np.flatnonzero(chosen)]

    is_word = table[:, traits.STANDING] >= traits.UNCOMMON
    digits = [word for word in those((kept > 1) & (kept < SURE)) if word.isdigit()]
    letters = [w for w in those((kept > 5) & (kept < SURE)) if w.isalpha() and len(w) == 1]
    may_be_word = (kept > np.where(is_word, 1, 5)) & (kept < SURE)
    nouns = [word for word in those(may_be_word) if len(word) > 1 and word.isalpha()]
    usual = those((kept > 0) & (kept < SURE) & (table[:, traits.IN_POSTS] > _OFTEN))
    names = [word.title() for word in usual if word.isalpha() and 1 < len(word) < 5]
    acronyms = [name.upper() for name in names]
    rare = set(those(is_word & (table[:, traits.IN_POSTS] < _RARE)))
    clean = set(those((table[:, traits.STANDING] >= traits.NAME) & ((kept == 0) | (kept >= SURE))))
    capitalized = set(those(table[:, traits.CAPITALIZED] > 70))
    chance = random.Random(0)

    def stand_in(token: str, following: str) -> tuple[str, str | None]:
        choices: list[str] = []
        if token.isdigit():
            choices = digits
        elif token in rare:
            choices = chance.choice((nouns, nouns, letters))
        elif token.istitle() and token.lower() in capitalized and len(token) > 2:
            choices = names if following.istitle() else [letter.upper() for letter in letters]
        elif token.isupper() and token.lower() in capitalized and len(token) > 2:
            choices = acronyms
        if choices and chance.random() < (0.9 if choices is digits else 0.4):
            return (word := chance.choice(choices)), word
        return token, None

    return [
        list(map(stand_in, post, [*post[1:], ""]))
        for post in posts
        if is_tidy(post)
        and sum(t.isalpha() and t.lower() not in clean for t in post) <= len(post) // 12
    ]
