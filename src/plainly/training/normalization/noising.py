"""Runs the learned rewrite rules forwards over clean text, to make more examples."""

import math
import random
from collections import Counter
from collections.abc import Sequence

from plainly.normalization import rewriting
from plainly.normalization.alphabet import unspell
from plainly.normalization.model import Knowledge
from plainly.training.normalization.alphabets import spell_all
from plainly.training.normalization.edits import align
from plainly.training.normalization.letters import rules_in
from plainly.training.normalization.rankers import Example
from plainly.training.normalization.seen import Seen

_END = chr(rewriting.WORD_END)
_NOISY_WORDS = 0.25
_STRETCHED = 0.03


def noised(posts: Sequence[Sequence[str]], knowledge: Knowledge, seen: Seen) -> list[Example]:
    """Posts with some words written as the pairs' authors might; only those are labelled."""
    alphabet, chance = knowledge.alphabet, random.Random(0)
    pairs = [(word, form, 1.0) for word, forms in seen.items() for form in forms if form != word]
    uses = Counter(rule for steps, _ in align(alphabet, pairs) for rule in rules_in(steps))
    changed = _END.join([form for _, form, _ in pairs] + [""]).encode()
    rates = [
        (standard.decode(), written.decode(), count / (changed.count(standard) + 2))
        for (written, standard), count in uses.items()
        if count > 1 and standard
    ]

    def write(word: str) -> str:
        if chance.random() < _STRETCHED:
            at = chance.choice([len(word) - 1, chance.randrange(len(word))])
            return word[:at] + word[at] * chance.randint(1, 2) + word[at:]
        word += _END
        for standard, written, rate in rates:
            # A rule comes with up to three forms of context, which share its rate.
            if standard in word and chance.random() < rate / math.sqrt(len(standard)) ** 3:
                word = word.replace(standard, written)
        return word.replace(_END, "")

    examples: list[Example] = []
    for post in posts:
        tokens: list[tuple[str, str | None]] = []
        for token, word in zip(post, spell_all(alphabet, post), strict=True):
            if (
                len(word) > 3
                and token.isalpha()
                and token.islower()
                and chance.random() < _NOISY_WORDS
            ):
                written = unspell(alphabet, write(word)) or token
                tokens.append((written, token if written != token else None))
            else:
                tokens.append((token, None))
        examples.append(tokens)
    return examples
