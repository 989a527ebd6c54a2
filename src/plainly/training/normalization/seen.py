"""Counts the standard forms that training pairs give each word."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence

from plainly.normalization.alphabet import Alphabet
from plainly.training.normalization.alphabets import spell_all
from plainly.training.normalization.pairs import Example, is_counted

Seen = dict[str, Counter[str]]

_WORD = re.compile(r"['’]?\w[^\s./@#]*\.?|w/o?")
# A standard form with marks in it, but for an abbreviation's dot, would add to the punctuation.
_WORDS = re.compile(r"[^.,;:!?@#\[\]\"]+")


def count_pairs(alphabet: Alphabet, posts: Sequence[Example]) -> Seen:
    """Each spelled word's standard forms. Merges are left out: they are not about one word."""
    pairs = [
        (written, standard)
        for post in posts
        for (written, standard), (_, following) in zip(post, [*post[1:], ("", "x")], strict=True)
        if standard is not None and following != ""
        if _WORD.fullmatch(written) and is_counted(written, standard)
        if standard in (written, written + ".") or _WORDS.fullmatch(standard)
    ]
    written, standard = (spell_all(alphabet, (pair[side] for pair in pairs)) for side in (0, 1))
    seen: Seen = defaultdict(Counter)
    for word, form in zip(written, standard, strict=True):
        if word and form:
            seen[word][form] += 1
    return seen
