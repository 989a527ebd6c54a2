"""Teaches the diacritics that a language's pairs do not restore, from texts that have them."""

from collections.abc import Mapping, Sequence

from plainly.engine.word_table import words_of
from plainly.normalization.alphabet import BLANK, Alphabet, unspell
from plainly.normalization.model import Knowledge
from plainly.training.normalization.pairs import Example

Labels = Mapping[str, Mapping[str, int]]


def good_posts(posts: Sequence[Sequence[str]], knowledge: Knowledge) -> list[Sequence[str]]:
    """Those that have a diacritic, and no lower-case word that the dictionary lacks."""
    alphabet, lexicon = knowledge[:2]
    bare = _without_diacritics(alphabet)
    known = {unspell(alphabet, word) for word in words_of(lexicon.words)[: lexicon.targets]}
    return [
        post
        for post in posts
        if any(token != token.translate(bare) for token in post)
        and all(token in known for token in post if token.isalpha() and token.islower())
    ]


def careless(texts: Sequence[Sequence[str]], alphabet: Alphabet) -> list[Example]:
    """The texts as they would be written without diacritics."""
    bare = _without_diacritics(alphabet)
    return [[(token.translate(bare), token) for token in text] for text in texts]


def without_overruled(
    posts: Sequence[Example], alphabet: Alphabet, labels: Labels
) -> list[Example]:
    """The posts without their verdict on the words that the list gives a diacritic."""
    bare = _without_diacritics(alphabet)
    doubtful = {
        written
        for written, readings in labels.items()
        if any(form != written == form.translate(bare) for form in readings)
    }
    return [[(w, None if w == s and w in doubtful else s) for w, s in post] for post in posts]


def _without_diacritics(alphabet: Alphabet) -> dict[int, int]:
    return {
        int(points[byte]): int(points[alphabet.bases[byte]])
        for points in (alphabet.points, alphabet.capitals)
        for byte in range(1, BLANK)
    }
