"""What `analyze` says about one text. Offsets count characters, as Python's slices do."""

from collections.abc import Iterable
from dataclasses import dataclass

from plainly.analysis.drawing import draw
from plainly.analysis.runs import Run, runs_of, shares_of
from plainly.analysis.views import View, viewed
from plainly.errors import InputError


@viewed
@dataclass(init=False)
class Token(View):
    """A view of a row of the token table. A field is worked out when it is first read."""

    text: str
    start: int
    end: int
    #: One of `tokens.kinds.KIND_NAMES`: word, number, url, emoji and so on.
    kind: str
    #: The standard form. It may hold spaces; it is empty if merged into the token before.
    norm: str
    #: A language's code without its script, or name, other, mixed or unk.
    lang: str
    #: The probability that `lang` is right.
    confidence: float
    #: A romanized word in its own script.
    native: str | None
    #: The words that the standard form is made of; empty for a simple word.
    parts: list[str]
    lemma: str
    stem: str
    #: Negations are not stop words.
    is_stop: bool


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
class Sentence:
    text: str
    start: int
    end: int


@viewed
@dataclass(init=False)
class Doc(View):
    #: The input, untouched.
    text: str
    lang: str
    #: The probability that `lang` is right.
    confidence: float
    #: `text` with the edits applied, and everything between them as it was.
    normalized: str
    tokens: list[Token]
    edits: list[Edit]
    sentences: list[Sentence]

    @property
    def runs(self) -> list[Run]:
        """The stretches of the text that are in one language."""
        return runs_of(self.text, self.tokens)

    @property
    def shares(self) -> dict[str, float]:
        """Each language's share of the words that have one, the largest first."""
        return shares_of(self.tokens)

    def _repr_html_(self) -> str:
        return draw(self)


DOC_FIELDS = tuple(Doc.__annotations__)
#: Those that a table of texts lacks.
ADDED_FIELDS = DOC_FIELDS[1:]


def checked_fields(fields: Iterable[str] | None) -> tuple[str, ...]:
    if fields is None:
        return DOC_FIELDS
    chosen = (fields,) if isinstance(fields, str) else tuple(dict.fromkeys(fields))
    unknown = [name for name in chosen if name not in DOC_FIELDS]
    if unknown or not chosen:
        fault = f"there is no field {unknown[0]!r}" if unknown else "no field is chosen"
        raise InputError(f"{fault}; there are {', '.join(DOC_FIELDS)}")
    return chosen
