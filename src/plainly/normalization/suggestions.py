"""The standard words that a word, taken alone, may stand for."""

from collections.abc import Sequence

import numpy as np

from plainly.engine.workspace import borrow_workspace
from plainly.normalization import features as f
from plainly.normalization.alphabet import unspell
from plainly.normalization.candidates import WIDE
from plainly.normalization.choosing import Task
from plainly.normalization.guarded_words import is_offensive
from plainly.normalization.lexicon import NOT_STANDARD, STANDING
from plainly.normalization.normalizer import LearnedNormalizer
from plainly.normalization.own_words import cased_like
from plainly.normalization.weighing import weigh


def suggestions(normalizer: LearnedNormalizer, words: Sequence[str], limit: int) -> list[list[str]]:
    """For each word, up to `limit` other words, best first."""
    words = [word.strip() if len(word.split()) == 1 else "" for word in words]
    alphabet = normalizer.model.knowledge.alphabet
    task = Task(normalizer.model.suggesting, 1.0, False, WIDE)
    with borrow_workspace() as workspace:
        found = weigh(normalizer, task, [[word] for word in words], workspace)
    # A guess that no dictionary holds is offered only when it is likely.
    is_known = found.features[:, f.WORD_FEATURES + STANDING] != NOT_STANDARD
    offered = is_known | (found.log_odds > -1)
    pronoun = chr(alphabet.capital_pronoun)
    lists: list[list[str]] = [[] for _ in words]
    for row in np.argsort(-found.log_odds, kind="stable").tolist():
        token = found.tokens[row]
        if offered[row] and len(lists[token]) < limit:
            parts = unspell(alphabet, found.spellings[row]).split(" ")
            parts = [p.capitalize() if p.partition("'")[0] == pronoun else p for p in parts]
            if is_known[row] or not is_offensive(" ".join(parts), normalizer.language):
                lists[token].append(cased_like(words[token], " ".join(parts)))
    return lists
