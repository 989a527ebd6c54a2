"""The kinds of token, and their traits. Stages ask for a trait, never for the order of kinds."""

import numpy as np

from plainly.engine.arrays import U8
from plainly.engine.kernel import inline_kernel

#: A word or a number: what languages are detected from, and normalizers read.
LEXICAL = 1
#: Stands for a quantity or a point in time.
NUMERIC = 2
#: Punctuation and symbols.
SIGN = 4
#: Names or points to something, and is no part of the sentence's grammar.
REFERENCE = 8
PICTURE = 16
#: Has a folded form, a lemma and a stem. Any other token is its own.
INFLECTED = 32
#: Can identify a person. `mask` hides these by default.
PERSONAL = 64
#: Written for a machine, so that any repair would break it.
VERBATIM = 128

#: Each kind's traits, and the kind that learned models read it as: they know the first 14 only.
#: Models store a kind's place here, so a new kind goes last.
_KINDS = {
    "word": (LEXICAL | INFLECTED, "word"),
    "number": (LEXICAL | INFLECTED | NUMERIC, "number"),
    "punct": (SIGN | INFLECTED, "punct"),
    "symbol": (SIGN | INFLECTED, "symbol"),
    "url": (REFERENCE | PERSONAL, "url"),
    "email": (REFERENCE | PERSONAL, "email"),
    "mention": (REFERENCE | PERSONAL, "mention"),
    "hashtag": (REFERENCE | INFLECTED, "hashtag"),
    "emoji": (PICTURE, "emoji"),
    "emoticon": (PICTURE, "emoticon"),
    "phone": (NUMERIC | PERSONAL, "phone"),
    "date": (NUMERIC, "date"),
    "time": (NUMERIC, "time"),
    "money": (NUMERIC, "money"),
    "code": (REFERENCE | VERBATIM, "url"),
    "markup": (SIGN | VERBATIM, "punct"),
    "path": (REFERENCE | VERBATIM, "url"),
    "card": (NUMERIC | PERSONAL, "phone"),
    "iban": (NUMERIC | PERSONAL, "phone"),
    "ip": (REFERENCE | PERSONAL, "url"),
    "id": (NUMERIC | PERSONAL, "phone"),
    "fragment": (INFLECTED, "word"),  # either part of a word that is hyphenated at a line's end
}
KIND_NAMES = tuple(_KINDS)
KIND_TRAITS: U8 = np.array([traits for traits, _ in _KINDS.values()], np.uint8)
#: Per kind: what to give a learned model in its place.
MODEL_KINDS: U8 = np.array([KIND_NAMES.index(name) for _, name in _KINDS.values()], np.uint8)

WORD, NUMBER, PUNCT, SYMBOL, URL, EMAIL, MENTION = range(7)
HASHTAG, EMOJI, EMOTICON, PHONE, DATE, TIME, MONEY = range(7, 14)
CODE, MARKUP, PATH, CARD, IBAN, IP, ID, FRAGMENT = range(14, 22)


def kinds_with(traits: int) -> tuple[str, ...]:
    """The names of the kinds that have any of these traits."""
    return tuple(name for name, (own, _) in _KINDS.items() if own & traits)


@inline_kernel
def kind_is(kind: int, traits: int) -> bool:
    """Whether the kind has any of these traits. For an array, use `KIND_TRAITS[kinds] & traits`."""
    return bool(KIND_TRAITS[kind] & traits)
