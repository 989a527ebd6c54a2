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

#: Models store a kind's place here, so a new kind goes last.
_KINDS = {
    "word": LEXICAL | INFLECTED,
    "number": LEXICAL | INFLECTED | NUMERIC,
    "punct": SIGN | INFLECTED,
    "symbol": SIGN | INFLECTED,
    "url": REFERENCE,
    "email": REFERENCE,
    "mention": REFERENCE,
    "hashtag": REFERENCE | INFLECTED,
    "emoji": PICTURE,
    "emoticon": PICTURE,
    "phone": NUMERIC,
    "date": NUMERIC,
    "time": NUMERIC,
    "money": NUMERIC,
}
KIND_NAMES = tuple(_KINDS)
KIND_TRAITS: U8 = np.array(list(_KINDS.values()), np.uint8)

WORD, NUMBER, PUNCT, SYMBOL, URL, EMAIL, MENTION = range(7)
HASHTAG, EMOJI, EMOTICON, PHONE, DATE, TIME, MONEY = range(7, 14)


@inline_kernel
def kind_is(kind: int, traits: int) -> bool:
    """Whether the kind has any of these traits. For an array, use `KIND_TRAITS[kinds] & traits`."""
    return bool(KIND_TRAITS[kind] & traits)
