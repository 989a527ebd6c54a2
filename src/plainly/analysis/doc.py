"""What `analyze` says about one text. Offsets count characters, as Python's slices do."""

from dataclasses import dataclass


@dataclass(slots=True)
class Token:
    text: str
    start: int
    end: int
    #: word, number, punct, symbol, url, email, mention, hashtag, emoji, emoticon, phone, date,
    #: time or money
    kind: str
    #: The standard form. It may hold spaces; it is empty if merged into the token before.
    norm: str


@dataclass(slots=True)
class Edit:
    start: int
    end: int
    original: str
    replacement: str
    #: How the standard form became the written one.
    reason: str
    confidence: float


@dataclass(slots=True)
class Doc:
    #: The input, untouched.
    text: str
    lang: str
    #: The probability that `lang` is right.
    confidence: float
    #: `text` with the edits applied, and everything between them as it was.
    normalized: str
    tokens: list[Token]
    edits: list[Edit]
