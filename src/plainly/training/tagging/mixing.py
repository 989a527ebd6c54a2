"""Makes code-mixed posts out of sentences in one language each."""

import random
import re
import unicodedata
from collections.abc import Sequence

from plainly.tagging.model import NAME, OTHER
from plainly.training.tagging.monolingual import Sentence, Word
from plainly.traits import lingua_franca

_CLITIC = re.compile(r"(\w+?)(n['’]t|['’](?:s|m|d|re|ve|ll))")
_SHORTEST_LOAN = 4  # letters: function words are seldom borrowed alone


def mix(host: Sentence, guests: Sequence[Sentence], rng: random.Random) -> Sentence:
    """Switch language between clauses, or for a phrase, or for a few single words."""
    kind = rng.random()
    if kind < 0.4:
        guest, size = rng.choice(guests), rng.choice((2, 3, 4, rng.randint(2, 12)))
        clause = guest[:size] if rng.random() < 0.5 else guest[-size:]
        mixed = host[: rng.randint(2, 16)]
        mixed = clause + mixed if kind > 0.28 else mixed + clause
        return mixed + host[-rng.randint(2, 8) :] if kind < 0.1 else mixed
    mixed = list(host)
    for _ in range(rng.choice((1, 1, 2, 3))):
        guest = [word for word in rng.choice(guests) if word[1] != (OTHER,)]
        if kind < 0.6:
            start = rng.randint(0, max(len(guest) - 2, 0))
            borrowed = guest[start : start + rng.randint(2, 4)]
        else:
            shortest = _SHORTEST_LOAN - (rng.random() < 0.3)
            loans = [word for word in guest if len(word[0]) >= shortest and NAME not in word[1]]
            borrowed = [rng.choice(loans)] if loans else []
        at = rng.randint(0, len(mixed))
        mixed[at : at + 1] = borrowed
    return mixed or host


def roughen(sentence: Sentence, rng: random.Random) -> Sentence:
    """As people type: some without capitals or with nothing else, some without accents.

    Some shorten or misspell words.
    """
    if rng.random() < 0.15:
        sentence = [part for word in sentence for part in _split_clitic(word)]
    kind, tokens = rng.random(), [token for token, _ in sentence]
    if kind < 0.2:
        tokens = [token.lower() for token in tokens]
    elif kind < 0.3:
        tokens = tokens[:1] + [token.lower() for token in tokens[1:]]
    elif kind < 0.33:
        tokens = [token.upper() for token in tokens]
    elif kind < 0.35:
        tokens = [token.capitalize() for token in tokens]
    if rng.random() < 0.2:
        tokens = [_misspelled(t, rng) if rng.random() < 0.15 else t for t in tokens]
    if rng.random() < 0.15:
        tokens = list(map(_without_accents, tokens))
    return [(token, labels) for token, (_, labels) in zip(tokens, sentence, strict=True)]


def _split_clitic(word: Word) -> Sentence:
    """Many corpora, and so many users' tokens, have `it's` as `it` and `'s`."""
    token, labels = word
    found = _CLITIC.fullmatch(token)
    if not found or labels == (OTHER,):
        return [word]
    return [(found[1], labels), (found[2], (lingua_franca(),))]


def _misspelled(token: str, rng: random.Random) -> str:
    if len(token) < _SHORTEST_LOAN or not token.isalpha():
        return token
    kind, at = rng.random(), rng.randrange(1, len(token))
    if kind < 0.6:
        kept = (letter for letter in token[1:] if letter not in "aeiou" or rng.random() < 0.4)
        return token[0] + "".join(kept)
    return token[:at] + token[at + 1 :] if kind < 0.85 else token + token[-1] * rng.randint(1, 3)


def _without_accents(token: str) -> str:
    bare = unicodedata.normalize("NFD", token).encode("ascii", "ignore").decode()
    return bare if len(bare) == len(token) else token
