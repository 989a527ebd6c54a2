"""What `Pipeline.run` says about one text. Offsets count characters, as Python's slices do."""

from dataclasses import dataclass


@dataclass(slots=True)
class Term:
    """A token that the steps left."""

    text: str
    #: Where it came from in the input. Words that came from one token share its offsets.
    start: int
    end: int
    kind: str


@dataclass(slots=True)
class Result:
    #: The input, untouched.
    text: str
    lang: str
    #: The text after the last step.
    output: str
    tokens: list[Term]
